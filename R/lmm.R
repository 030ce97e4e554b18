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

# lme4's REML `deviance` as a function of theta, and its `checks`; see ?lme4::modular. The first
# column is the outcome. To set a model up takes longer than to fit it, and most of a table's models
# differ only in their outcome. So the last one of each formula is kept, and is given the new one.
reml_model <- local({
  kept <- list()
  function(formula, data) {
    name <- format(formula)
    if (!identical(kept[[name]]$design, data[-1L])) {
      parts <- c(lme4::lFormula(formula, data), start = 1)
      kept[[name]] <<- list(
        design = data[-1L], deviance = do.call(lme4::mkLmerDevfun, parts),
        checks = lme4::lmerControl()$checkConv
      )
    }
    environment(kept[[name]]$deviance)$resp$setResp(as.numeric(data[[1L]]))
    kept[[name]]
  }
})

# lmer's optimisation and its checks. Returns list(value = the optimum, said = R's warnings and
# messages). With `thorough`, every optimiser runs and the best likelihood is kept.
reml_optimum <- function(model, start, thorough) {
  attempt <- function(optimiser) {
    with_conditions({
      found <- lme4::optimizeLmer(
        model$deviance, optimiser,
        start = start, control = lmm_optimisers[[optimiser]],
        calc.derivs = nrow(model$design) < 1e4 # as in lmer: with more rows the gradient misleads
      )
      lme4::checkConv(attr(found, "derivs"), found$par, model$checks, lbound = 0)
      found
    })
  }
  best <- attempt("nloptwrap")
  for (optimiser in if (thorough) names(lmm_optimisers)[-1L]) {
    other <- tryCatch(attempt(optimiser), error = function(error) best)
    if (other$value$fval < best$value$fval) best <- other
  }
  best
}

# The start that lmer would choose for (1 | essay).
usual_start <- function(y, essay) {
  between <- stats::var((rowsum(y, essay) / tabulate(essay))[essay])
  within <- stats::var(y) - between
  if (within > 0) sqrt(between / within) else 1
}

# One coefficient of a model whose only random term is (1 | essay), by REML.
fit_coefficient <- function(formula, data, position, thorough = FALSE) {
  data <- data[all.vars(formula)]
  essay <- as.integer(data$essay)
  model <- reml_model(formula, data)
  fitted <- reml_optimum(model, usual_start(data[[1L]], essay), thorough)
  theta <- fitted$value$par[[1L]]
  singular <- theta^2 / (1 + theta^2) < zero_variance_share
  if (singular) {
    plain <- stats::lm(stats::update(formula, . ~ . - (1 | essay)), data)
    figures <- c(stats::coef(summary(plain))[position, 1:2], plain$df.residual)
    variances <- c(0, stats::sigma(plain)^2)
  } else {
    figures <- satterthwaite(model$deviance, theta^2, position, max(tabulate(essay)))
    variances <- c(theta^2, 1) * figures[["variance"]]
  }
  c(t_figures(figures[[1L]], figures[[2L]], figures[[3L]]), list(
    var_essay = variances[[1L]], var_residual = variances[[2L]],
    loglik = -fitted$value$fval / 2, singular = singular,
    said = paste(fitted$said, collapse = "\n"), theta = theta
  ))
}

# At this ratio of the variances: a coefficient, its SE and Satterthwaite's df, and the residual
# variance. The df are lmerTest's, except near a zero variance, where its numerical steps shrink
# until rounding moves its df by over 1e-3.
#
# The deviance is differentiated by the logs of the residual variance and of ratio + 1 / most_rows,
# where no essay has more rows than that. By these it is smooth at any ratio, so one step serves.
satterthwaite <- function(deviance, ratio, position, most_rows, step = 0.02) {
  state <- environment(deviance)
  parts <- t(vapply(ratio + (ratio + 1 / most_rows) * expm1(step * 0:5), function(at) {
    deviance(sqrt(at))
    c(
      volume = state$pp$ldL2() + state$pp$ldRX2(),
      squares = state$resp$wrss() + state$pp$sqrL(1),
      unscaled = state$pp$unsc()[position, position],
      estimate = state$pp$beta(1)[[position]]
    )
  }, numeric(4L)))
  # Rows: the value, and its first and second derivatives.
  taylor <- (solve(outer(0:5, 0:5, `^`), parts) * factorial(0:5) / step^(0:5))[1:3, ]
  residual_df <- nrow(state$pp$X) - ncol(state$pp$X)
  variance <- parts[[1L, "squares"]] / residual_df
  squares <- taylor[, "squares"] / variance
  hessian <- matrix(c(taylor[3L, "volume"] + squares[[3L]], -squares[c(2L, 2L)], residual_df), 2L)
  gradient <- c(taylor[2L, "unscaled"] / taylor[1L, "unscaled"], 1)
  c(
    estimate = parts[[1L, "estimate"]], se = sqrt(variance * parts[[1L, "unscaled"]]),
    df = 1 / sum(gradient * solve(hessian, gradient)), variance = variance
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
