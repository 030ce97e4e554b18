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
fit_lmm <- function(formula, data, reml = TRUE, thorough = FALSE, start = NULL) {
  attempt <- function(optimiser) {
    control <- lme4::lmerControl(optimizer = optimiser, optCtrl = lmm_optimisers[[optimiser]])
    with_conditions(lmerTest::lmer(formula, data, REML = reml, control = control, start = start))
  }
  best <- attempt("nloptwrap")
  for (optimiser in if (thorough) names(lmm_optimisers)[-1L]) {
    other <- tryCatch(attempt(optimiser), error = function(error) best)
    if (stats::logLik(other$value) > stats::logLik(best$value)) best <- other
  }
  best
}

# The start that lme4 would choose for (1 | essay). It takes the essays' means one by one, and
# lmerTest has it do so twice.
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
  ratio <- lme4::getME(model, "theta")[[1L]]^2
  singular <- ratio / (1 + ratio) < zero_variance_share
  if (singular) {
    plain <- stats::lm(stats::update(formula, . ~ . - (1 | essay)), data)
    figures <- c(stats::coef(summary(plain))[position, 1:2], plain$df.residual)
    variances <- c(0, stats::sigma(plain)^2)
  } else {
    contrast <- replace(numeric(length(lme4::fixef(model))), position, 1)
    figures <- unlist(lmerTest::contest1D(model, contrast)[c("Estimate", "Std. Error", "df")])
    if (ratio < 0.01) figures[[3L]] <- near_boundary_df(formula, data, ratio, position)
    variances <- c(ratio, 1) * stats::sigma(model)^2
  }
  c(t_figures(figures[[1L]], figures[[2L]], figures[[3L]]), list(
    var_essay = variances[[1L]], var_residual = variances[[2L]],
    loglik = as.numeric(stats::logLik(model)), singular = singular,
    said = paste(fitted$said, collapse = "\n"), fit = model
  ))
}

# Satterthwaite's df near a zero variance. lmerTest's numerical steps shrink with the variance
# until rounding moves its df by over 1e-3; here lme4's deviance is differentiated at a fixed step.
near_boundary_df <- function(formula, data, ratio, position, step = 0.002) {
  deviance <- lme4::lmer(formula, data, devFunOnly = TRUE)
  state <- environment(deviance)
  parts <- t(vapply(ratio + step * 0:5, function(at) {
    deviance(sqrt(at))
    c(
      volume = state$pp$ldL2() + state$pp$ldRX2(),
      squares = state$resp$wrss() + state$pp$sqrL(1),
      unscaled = state$pp$unsc()[position, position]
    )
  }, numeric(3L)))
  # Rows: the value, and its first and second derivatives by the ratio.
  taylor <- (solve(outer(0:5, 0:5, `^`), parts) * factorial(0:5) / step^(0:5))[1:3, ]
  residual_df <- nrow(data) - ncol(state$pp$X)
  squares <- residual_df * taylor[, "squares"] / taylor[1L, "squares"]
  # The parameters are the ratio and the log of the residual variance.
  hessian <- matrix(c(taylor[3L, "volume"] + squares[[3L]], -squares[c(2L, 2L)], residual_df), 2L)
  gradient <- c(taylor[2L, "unscaled"] / taylor[1L, "unscaled"], 1)
  1 / sum(gradient * solve(hessian, gradient))
}
