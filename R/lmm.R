# One linear mixed model in lme4, optimised until a second engine can be held to 1e-5.

# A random-effect variance below this share of the total counts as zero. There the likelihood is
# flat, lmerTest's numerical df wander, and isSingular() can still say no.
zero_variance_share <- 1e-5

lmm_optimisers <- list(
  nloptwrap = list(xtol_abs = 1e-10, xtol_rel = 1e-10, ftol_abs = 1e-13, maxeval = 1e5),
  bobyqa = list(rhoend = 1e-10, maxfun = 1e5),
  Nelder_Mead = list(FtolAbs = 1e-13, XtolRel = 1e-10, maxfun = 1e5)
)

# Run `expr`, and keep what R says meanwhile. lme4 reports a singular fit as a message.
with_conditions <- function(expr) {
  said <- character()
  keep <- function(restart) {
    function(condition) {
      said <<- c(said, trimws(conditionMessage(condition)))
      invokeRestart(restart)
    }
  }
  value <- withCallingHandlers(
    expr,
    warning = keep("muffleWarning"),
    message = keep("muffleMessage")
  )
  list(value = value, said = unique(said))
}

# Returns list(value = the lmerTest fit, said = R's warnings and messages).
# With `thorough`, every optimiser runs and the best likelihood is kept.
fit_lmm <- function(formula, data, reml = TRUE, thorough = FALSE) {
  attempt <- function(optimiser) {
    control <- lme4::lmerControl(optimizer = optimiser, optCtrl = lmm_optimisers[[optimiser]])
    with_conditions(lmerTest::lmer(formula, data = data, REML = reml, control = control))
  }
  best <- attempt("nloptwrap")
  for (optimiser in if (thorough) names(lmm_optimisers)[-1L]) {
    other <- tryCatch(attempt(optimiser), error = function(error) best)
    if (stats::logLik(other$value) > stats::logLik(best$value)) best <- other
  }
  best
}

# One coefficient of a model whose only random term is (1 | essay), by REML.
fit_coefficient <- function(formula, data, position, thorough = FALSE) {
  fitted <- fit_lmm(formula, data, thorough = thorough)
  model <- fitted$value
  ratio <- lme4::getME(model, "theta")[[1L]]^2
  singular <- ratio / (1 + ratio) < zero_variance_share
  if (singular) {
    plain <- stats::lm(stats::update(formula, . ~ . - (1 | essay)), data)
    figures <- c(stats::coef(summary(plain))[position, 1:2], plain$df.residual)
    variances <- c(0, stats::sigma(plain)^2)
  } else {
    contrast <- replace(numeric(length(lme4::fixef(model))), position, 1)
    figures <- unlist(lmerTest::contest1D(model, contrast)[c("Estimate", "Std. Error", "df")])
    variances <- c(ratio, 1) * stats::sigma(model)^2
  }
  estimate <- figures[[1L]]
  se <- figures[[2L]]
  df <- figures[[3L]]
  half_width <- stats::qt(0.975, df) * se
  list(
    estimate = estimate, se = se, df = df,
    ci_low = estimate - half_width, ci_high = estimate + half_width,
    p_value = 2 * stats::pt(-abs(estimate / se), df),
    var_essay = variances[[1L]], var_residual = variances[[2L]],
    loglik = as.numeric(stats::logLik(model)), singular = singular,
    said = paste(fitted$said, collapse = "\n"), fit = model
  )
}
