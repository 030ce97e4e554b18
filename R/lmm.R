# One linear mixed model in lme4, optimised until a second engine can be held to 1e-5.

# A random-effect variance below this share of the total counts as zero. There the likelihood is
# flat, the df wander, and isSingular() can still say no.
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

# Returns list(value = the lme4 fit, said = R's warnings and messages).
# With `thorough`, every optimiser runs and the best likelihood is kept.
fit_lmm <- function(formula, data, reml = TRUE, thorough = FALSE, start = NULL) {
  attempt <- function(optimiser) {
    control <- lme4::lmerControl(optimizer = optimiser, optCtrl = lmm_optimisers[[optimiser]])
    with_conditions(lme4::lmer(formula, data, REML = reml, control = control, start = start))
  }
  best <- attempt("nloptwrap")
  for (optimiser in if (thorough) names(lmm_optimisers)[-1L]) {
    other <- tryCatch(attempt(optimiser), error = function(error) best)
    if (stats::logLik(other$value) > stats::logLik(best$value)) best <- other
  }
  best
}

# The start that lme4 would choose for (1 | essay). It is slow, as it takes the essays' means one
# by one.
usual_start <- function(y, essay) {
  between <- stats::var((rowsum(y, essay) / tabulate(essay))[essay])
  within <- stats::var(y) - between
  if (within > 0) sqrt(between / within) else 1
}

# One coefficient of a model whose only random term is (1 | essay), by REML.
fit_coefficient <- function(formula, data, position, thorough = FALSE) {
  start <- usual_start(data[[formula[[2L]]]], as.integer(data$essay))
  fitted <- fit_lmm(formula, data, thorough = thorough, start = start)
  model <- fitted$value
  theta <- lme4::getME(model, "theta")[[1L]]
  singular <- theta^2 / (1 + theta^2) < zero_variance_share
  if (singular) {
    plain <- stats::lm(stats::update(formula, . ~ . - (1 | essay)), data)
    figures <- c(stats::coef(summary(plain))[position, 1:2], plain$df.residual)
    variances <- c(0, stats::sigma(plain)^2)
  } else {
    figures <- c(lme4::fixef(model)[[position]], satterthwaite(model, position))
    variances <- c(theta^2, 1) * stats::sigma(model)^2
  }
  c(t_figures(figures[[1L]], figures[[2L]], figures[[3L]]), list(
    var_essay = variances[[1L]], var_residual = variances[[2L]],
    loglik = as.numeric(stats::logLik(model)), singular = singular,
    said = paste(fitted$said, collapse = "\n"), theta = theta
  ))
}

# A coefficient's SE and Satterthwaite's df, from the derivatives of lme4's deviance. They are
# lmerTest's, except near a zero variance, where its steps shrink until rounding moves its df.
#
# The parameters are the logs of the residual variance and of ratio + 1 / m, for an essay's most
# rows m. By these the deviance is smooth at any ratio, so one fixed step serves.
satterthwaite <- function(model, position, step = 0.02) {
  theta <- lme4::getME(model, "theta")[[1L]]
  deviance <- lme4::getME(model, "devfun")
  on.exit(deviance(theta)) # it works on the model's own state
  state <- environment(deviance)
  origin <- theta^2 + 1 / max(tabulate(lme4::getME(model, "flist")[[1L]]))
  parts <- t(vapply(theta^2 + origin * expm1(step * 0:5), function(ratio) {
    deviance(sqrt(ratio))
    c(
      volume = state$pp$ldL2() + state$pp$ldRX2(),
      squares = state$resp$wrss() + state$pp$sqrL(1),
      unscaled = state$pp$unsc()[position, position]
    )
  }, numeric(3L)))
  # Rows: the value, and its first and second derivatives.
  taylor <- (solve(outer(0:5, 0:5, `^`), parts) * factorial(0:5) / step^(0:5))[1:3, ]
  residual_df <- stats::nobs(model) - length(lme4::fixef(model))
  squares <- residual_df * taylor[, "squares"] / taylor[1L, "squares"]
  hessian <- matrix(c(taylor[3L, "volume"] + squares[[3L]], -squares[c(2L, 2L)], residual_df), 2L)
  gradient <- c(taylor[2L, "unscaled"] / taylor[1L, "unscaled"], 1)
  c(
    se = stats::sigma(model) * sqrt(parts[[1L, "unscaled"]]),
    df = 1 / sum(gradient * solve(hessian, gradient))
  )
}

# A coefficient's figures. For a user of R, who is given the `models`, they have the `fit` too:
# lmerTest's at the same optimum. `shift` is taken from the outcome while the optimum is sought,
# which changes no figure reported here, and spares lme4 a loss of digits.
paired_model <- function(formula, data, position, settings, shift = 0) {
  outcome <- as.character(formula[[2L]])
  centred <- replace(data, outcome, data[[outcome]] - shift)
  figures <- fit_coefficient(formula, centred, position, settings$thorough)
  if (settings$models) {
    figures$fit <- with_conditions(lmerTest::lmer(
      formula, data,
      start = figures$theta, control = lme4::lmerControl(optimizer = NULL)
    ))$value
  }
  figures
}
