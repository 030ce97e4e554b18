# A script's likelihood-ratio tests, read from the tables that it gets. A table is NULL if the
# function failed.

# Each row of anova()'s table tests a model against the one above it.
audit_anova <- function(log, table, models, refit) {
  if (!"Chisq" %in% names(table)) {
    return()
  }
  models <- Filter(function(model) inherits(model, c("merMod", "lm")), models)
  models <- models[order(vapply(models, function(model) attr(stats::logLik(model), "df"), 0))]
  for (row in which(table$Df > 0)) {
    pair <- models[row - 1:0]
    reml <- vapply(pair, function(model) !refit && isS4(model) && lme4::isREML(model), NA)
    # Restricted likelihoods compare only models with the same fixed effects.
    valid <- all(reml) && do.call(setequal, lapply(unname(pair), function(x) names(lme4::fixef(x))))
    tested <- Map(audit_tested, list(log), unname(pair), table$logLik[row - 1:0])
    audit_test(log, tested, table$Chisq[[row]], table$Df[[row]], valid, any(reml) && !valid)
  }
}

# Both drop1() and ranova() have just fitted a smaller model for each row but the first.
audit_drop1 <- function(log, table, model) {
  terms <- rownames(table)[-1L]
  smaller <- lapply(utils::tail(log$fitted, length(terms)), function(key) list(key = key))
  audit_dropped(log, model, smaller, terms, table[["LRT"]][-1L], table[["npar"]][-1L], FALSE)
}

# Without its last random term, a model is a plain regression.
audit_ranova <- function(log, table, model) {
  if (is.null(table)) {
    return()
  }
  formulas <- vapply(attr(table, "formulae"), deparse1, "")
  smaller <- Map(list, key = list(NULL), formula = unname(formulas), loglik = table$logLik[-1L])
  mixed <- grep("|", formulas, fixed = TRUE)
  smaller[mixed] <- lapply(utils::tail(log$fitted, length(mixed)), function(key) list(key = key))
  audit_dropped(log, model, smaller, names(formulas), table$LRT[-1L], table$Df[-1L], TRUE)
}

audit_dropped <- function(log, model, smaller, terms, chisq, df, keeps_reml) {
  for (row in which(df > 0)) {
    pair <- list(smaller[[row]], audit_tested(log, model))
    audit_event(log, "dropped", key = pair[[1L]]$key, from = pair[[2L]]$key, term = terms[[row]])
    if (!is.null(chisq)) {
      audit_test(log, pair, chisq[[row]], df[[row]], keeps_reml && lme4::isREML(model))
    }
  }
}

# A mixed model is known by its key, and a plain regression by its formula and log-likelihood.
audit_tested <- function(log, model, loglik = NULL) {
  key <- if (isS4(model)) audit_keep(log, model, audit_place(log))
  list(key = key, formula = audit_formula_text(model), loglik = loglik)
}

audit_test <- function(log, models, chisq, df, reml, misuses_reml = FALSE) {
  audit_event(
    log, "test",
    place = audit_place(log), models = models, chisq_stored = chisq, df = df,
    reml = reml, misuses_reml = misuses_reml
  )
}
