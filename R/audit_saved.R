# A saved lme4 fit, taken apart for `audit`. Its formula is only printed here, never evaluated:
# the variables come from the model frame that the fit carries.

audit_read_saved <- function(path) {
  audit_in_utf8(audit_saved_fit(readRDS(path)))
}

# deparse() spells out Chinese names only in a UTF-8 locale.
audit_in_utf8 <- function(code) {
  locale <- Sys.getlocale("LC_CTYPE")
  on.exit(Sys.setlocale("LC_CTYPE", locale))
  for (utf8 in c("C.UTF-8", "en_US.UTF-8")) {
    if (!l10n_info()$`UTF-8`) suppressWarnings(Sys.setlocale("LC_CTYPE", utf8))
  }
  code
}

audit_saved_fit <- function(fit) {
  kind <- class(fit)[[1L]]
  if (!isS4(fit) || !kind %in% c("lmerMod", "lmerModLmerTest", "glmerMod")) {
    return(list(kind = kind))
  }
  text <- function(code) deparse1(code, backtick = TRUE, control = NULL) # as in a term's name
  frame <- fit@frame
  variables <- as.list(attr(attr(frame, "terms"), "variables"))[-1L]
  formula <- attr(frame, "formula")
  attributes(formula) <- NULL
  x <- lme4::getME(fit, "X")
  used <- attr(x, "contrasts")
  others <- Filter(function(v) is.name(v) && !all.vars(v) %in% all.vars(formula[[2L]]), variables)
  # lmer() starts from a structure's own parameters, and a GLMM's deviance is given lme4's theta.
  own <- if (kind != "glmerMod") unlist(lapply(attr(fit, "reCovs"), attr, "par"))
  structured <- length(own) && any(vapply(attr(fit, "reCovs"), class, "") != "Covariance.us")
  list(
    kind = if (kind == "glmerMod") kind else "lmerMod",
    family = if (kind == "glmerMod") audit_saved_family(fit),
    formula = text(formula),
    variables = I(vapply(variables, text, "")),
    others = I(vapply(others, text, "")), # what a dot stands for
    columns = lapply(seq_along(variables), function(index) {
      name <- names(frame)[[index]]
      audit_variable(frame[[index]], used[[name]], is.null(fit@call$contrasts))
    }),
    weights = frame[["(weights)"]],
    offset = frame[["(offset)"]],
    recentred = !is.null(attr(x, "scaled:center")) &&
      !attr(stats::terms.formula(audit_fixed_part(formula), allowDotAsName = TRUE), "intercept"),
    reml = lme4::isREML(fit),
    theta = I(unname(if (structured) own else fit@theta)),
    stored = audit_figures(fit),
    df = if (kind == "lmerModLmerTest") audit_saved_df(fit),
    said = I(as.character(unlist(c(fit@optinfo$conv$lme4$messages, fit@optinfo$warnings))))
  )
}

audit_saved_df <- function(fit) {
  test <- function(row) lmerTest::contest1D(fit, row)$df
  tryCatch(I(apply(diag(length(fit@beta)), 1L, test)), error = function(error) NULL)
}

audit_saved_family <- function(fit) {
  family <- stats::family(fit)
  negative <- startsWith(family$family, "Negative Binomial")
  list(
    name = if (negative) "negative binomial" else family$family,
    link = family$link,
    size = if (negative) as.numeric(lme4::getME(fit, "glmer.nb.theta")),
    nodes = as.integer(fit@devcomp$dims[["nAGQ"]])
  )
}

# What summary() of the fit prints. After `autoscale`, a restricted likelihood is that of the scaled
# columns, so it is brought back to the user's units too.
audit_figures <- function(fit) {
  map <- audit_unscaling(lme4::getME(fit, "X"))
  covariance <- if (inherits(fit, "lmerModLmerTest")) {
    fit@vcov_beta
  } else if (lme4::isGLMM(fit)) {
    audit_glmm_vcov(fit)
  } else {
    stats::sigma(fit)^2 * map %*% chol2inv(fit@pp$RX()) %*% t(map)
  }
  estimate <- as.vector(map %*% fit@beta)
  if (inherits(fit, "lmerModLmerTest") && any(map != diag(ncol(map)))) {
    # lmerTest 3.2 prints the scaled columns' estimates, beside SEs in the user's units.
    estimate <- apply(diag(ncol(map)), 1L, function(row) lmerTest::contest1D(fit, row)$Estimate)
  }
  list(
    terms = I(colnames(map)),
    effects = I(unlist(fit@cnms, use.names = FALSE)),
    estimate = I(estimate),
    se = I(unname(sqrt(diag(covariance)))),
    sigma = stats::sigma(fit),
    loglik = as.numeric(stats::logLik(fit)) + lme4::isREML(fit) * sum(log(diag(map)))
  )
}

# With most covariance structures, vcov() leaves out the variances' uncertainty, or fails.
audit_glmm_vcov <- function(fit) {
  if (!length(unlist(lapply(attr(fit, "reCovs"), attr, "par"))) %in% c(0L, length(fit@theta))) {
    map <- audit_unscaling(lme4::getME(fit, "X"))
    return(map %*% fit@pp$unsc() %*% t(map))
  }
  as.matrix(stats::vcov(fit, correlation = FALSE))
}

# Takes the effects of columns that lme4 scaled to those of the user's columns.
audit_unscaling <- function(x) {
  map <- structure(diag(ncol(x)), dimnames = list(colnames(x), colnames(x)))
  scales <- attr(x, "scaled:scale")
  for (name in names(scales)) {
    shift <- if (is.null(attr(x, "scaled:center"))) 0 else attr(x, "scaled:center")[[name]]
    map[, name] <- (map[, name] - shift * (colnames(x) == "(Intercept)")) / scales[[name]]
  }
  map
}
