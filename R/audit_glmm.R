# The lme4 side of `audit` for a GLMM.
#
# glmer's default finds the random effects' mode only roughly, so its deviance is off by 1e-4 or
# more, and its numerical Hessian is rough too. Here the same deviance function finds the mode
# precisely, with the matrices in well-scaled units.

audit_family <- function(family) {
  if (is.null(family$size)) {
    return(getExportedValue("stats", family$name)(link = family$link))
  }
  lme4::negative.binomial(family$size)
}

audit_glmm_arguments <- function(arguments, family) {
  arguments$REML <- NULL
  c(arguments, list(family = audit_family(family), nAGQ = max(family$nodes, 1L)))
}

# Of theta and beta. Under quadrature lme4 leaves out a constant, which is put back. `rough` is the
# length of glmer's first search, which gives a start for beta and for the mode.
audit_glmm_devfun <- function(standard, family, rough = 30L) {
  control <- lme4::glmerControl(
    optimizer = "nloptwrap", optCtrl = list(maxeval = rough), check.nobs.vs.nRE = "ignore"
  )
  given <- audit_glmm_arguments(audit_matrix_arguments(standard), family)
  given <- c(given, list(devFunOnly = TRUE, control = control))
  devfun <- with_conditions(do.call(lme4::glmer, given))$value
  state <- environment(devfun)
  constant <- if (family$nodes > 1L) state$resp$aic() - state$resp$resDev() else 0
  offset <- state$baseOffset
  first <- last <- state$lp0 + offset
  theta <- state$dpars

  # At every step lme4 factorises X, though it takes X beta as an offset. So it gets one column.
  whole <- state$pp
  beta <- whole$beta(1)
  state$pp <- lme4::merPredD$new(
    X = whole$X[, 1L, drop = FALSE], Zt = whole$Zt, Lambdat = whole$Lambdat, Lind = whole$Lind,
    theta = whole$theta, n = nrow(whole$X)
  )
  covariance <- function() { # of beta, given the last theta
    whole$setTheta(state$pp$theta)
    whole$updateXwts(state$resp$sqrtWrkWt())
    whole$updateDecomp()
    whole$unsc()
  }

  canonical <- family$nodes <= 1L && is.null(family$size) && family$link %in% c("logit", "log")
  precise <- function(par) {
    state$baseOffset <- offset + c(standard$x %*% par[-theta])
    from <- function(predictor, settled, tolerance) {
      state$lp0 <- predictor - state$baseOffset
      state$tolPwrss <- tolerance
      settled(devfun, c(par[theta], 0))
    }
    value <- tryCatch(
      from(last, if (canonical) audit_caught_up else audit_settled, 1e-13),
      error = function(error) from(first, audit_settled, 1e-9)
    )
    last <<- state$resp$eta + 0
    constant + value
  }
  structure(
    audit_guarded(precise, standard),
    constant = constant, beta = beta, covariance = covariance, state = state
  )
}

# lme4 stops when the penalised deviance settles, and its determinant is then one step behind. So
# it starts again from the mode that it found, until the whole deviance settles.
audit_settled <- function(devfun, par) {
  state <- environment(devfun)
  value <- Inf
  change <- Inf
  for (again in 1:20) {
    before <- c(value = value, change = change)
    value <- devfun(par)
    state$lp0 <- state$resp$eta - state$baseOffset
    change <- abs(value - before[["value"]])
    if (change < 1e-9 || change > before[["change"]]) break
  }
  value
}

# With a canonical link lme4's steps are Newton's, so its mode is precise, and only the determinant
# has to catch up.
audit_caught_up <- function(devfun, par) {
  state <- environment(devfun)
  value <- devfun(par)
  behind <- state$pp$ldL2()
  state$pp$updateXwts(state$resp$sqrtWrkWt())
  state$pp$updateDecomp()
  value - behind + state$pp$ldL2()
}

audit_glmm <- function(arguments, model, effort, refine, saved) {
  given <- audit_glmm_arguments(arguments, model$family)
  parsed <- do.call(lme4::glFormula, given[names(given) != "nAGQ"])
  standard <- audit_standardise(parsed, FALSE, linear = FALSE)
  combinations <- audit_combinations(parsed, arguments$data, model$grids)
  plain <- if (refine && effort < 2) audit_glmm_saved(saved, parsed, standard)
  if (is.null(plain)) {
    plain <- audit_default_fit(lme4::glmer, given, standard)
    if (length(plain$parts)) plain$beta <- plain$value@beta
  }
  found <- if (refine) {
    audit_glmm_optimum(standard, model$family, plain, effort, combinations)
  } else if (length(plain$parts)) {
    list(
      random = audit_random(standard, plain$parts, 1), predictor = plain$value@resp$eta,
      beta = plain$beta, covariance = suppressWarnings(audit_glmm_vcov(plain$value)),
      map = diag(length(plain$beta)), loglik = plain$loglik, default_loglik = plain$loglik
    )
  } else {
    stop(paste(plain$said, collapse = " "), call. = FALSE)
  }
  map <- combinations %*% found$map
  fit <- list(
    terms = I(colnames(parsed$X)),
    fixed = data.frame(
      estimate = as.vector(map %*% found$beta),
      se = sqrt(rowSums(map %*% found$covariance * map))
    ),
    anova = lapply(audit_hypotheses(parsed, model$added), function(rows) {
      audit_wald(rows %*% found$map, found$beta, found$covariance)
    }),
    kenward_roger = NULL,
    random = found$random,
    predictor = I(found$predictor),
    clustered = as.list(found$clustered),
    sigma = 1,
    loglik = found$loglik,
    # A saved fit is judged by its stored figures.
    default_loglik = if (isTRUE(plain$saved)) found$loglik else found$default_loglik,
    said = I(plain$said)
  )
  c(fit, list(indices = audit_indices(fit, parsed, standard, model$family)))
}

# A saved fit stands for glmer's default one, which would repeat its work. NULL if it cannot.
audit_glmm_saved <- function(saved, parsed, standard) {
  sizes <- c(length(parsed$reTrms$theta), ncol(parsed$X))
  if (identical(unname(lengths(saved)), sizes) && isTRUE(max(abs(saved$theta)) < 1e3)) {
    parts <- audit_given_parts(saved$theta, standard)
    list(parts = parts, beta = saved$beta, said = character(), saved = TRUE)
  }
}

# `parts` are in standard units, and `beta` is in the user's.
audit_glmm_parameters <- function(standard, parts, beta) {
  parts <- lapply(parts, function(part) if (is.matrix(part)) audit_triangle(part) else part)
  c(audit_par(parts), backsolve(standard$x_map, beta))
}

audit_glmm_optimum <- function(standard, family, plain, effort, combinations) {
  devfun <- audit_glmm_devfun(standard, family)
  found <- list(parts = plain$parts, beta = attr(devfun, "beta"))
  default_loglik <- NULL
  if (length(plain$parts)) {
    found$beta <- backsolve(standard$x_map, plain$beta)
    default_loglik <- -devfun(audit_glmm_parameters(standard, plain$parts, plain$beta)) / 2
  }
  # Along these axes the fixed effects are all but uncorrelated, so Newton's steps need few of the
  # second derivatives. Only the SEs need them all.
  turn <- diag(length(found$beta))
  axes <- tryCatch(eigen(attr(devfun, "covariance")(), TRUE)$vectors, error = function(error) turn)
  standard[c("x", "x_map")] <- list(standard$x %*% axes, standard$x_map %*% axes)
  found$beta <- c(found$beta %*% axes)
  if (effort > 0 || is.null(found$parts) || any(vapply(found$parts, audit_near_zero, NA))) {
    theta <- seq_len(sum(audit_sizes(standard)))
    turned <- function(par) devfun(c(par[theta], axes %*% par[-theta]))
    found <- audit_optimum(turned, standard, found$parts, effort, found$beta)
  }
  chart <- audit_chart(standard, found$parts)
  devfun <- audit_glmm_devfun(chart, family, rough = 2L)
  theta <- seq_along(chart$par)
  free <- c(which(chart$par != 0), length(theta) + seq_along(found$beta))
  fixed <- free > length(theta)
  par <- c(chart$par, found$beta)
  derivatives <- if (effort > 1) audit_extrapolated else audit_derivatives
  for (coupled in c(sum(!fixed), length(free))) { # with them all, if the few did not arrive
    enough <- if (coupled < length(free)) 1e-4 else 1e-6
    par <- audit_newton(devfun, par, free, coupled, enough)
    slopes <- derivatives(function(step) devfun(replace(par, free, par[free] + step)), length(free))
    inverse <- audit_inverse(slopes$hessian)
    step <- c(inverse %*% slopes$gradient)
    if (max(abs(step)) < 3e-5) {
      par[free] <- par[free] - step
      break
    }
  }
  deviance <- devfun(par)
  rows <- attr(devfun, "state")$resp
  offset <- if (is.null(chart$given$offset)) 0 else chart$given$offset
  marginal <- rows$eta - offset + rows$wrkResids() - c(chart$x %*% par[-theta])
  parts <- audit_parts(par, chart)
  list(
    predictor = rows$eta,
    clustered = audit_clustered(chart, parts, combinations, marginal, 1, rows$sqrtWrkWt()),
    random = audit_random(chart, parts, 1),
    beta = par[-theta],
    covariance = 2 * inverse[fixed, fixed, drop = FALSE],
    map = chart$x_map,
    loglik = -deviance / 2,
    default_loglik = default_loglik
  )
}

# An optimiser can stick at a zero variance, and Newton's steps alone cannot leave one.
audit_near_zero <- function(part) {
  is.matrix(part) && min(svd(part)$d) < 0.01
}

# The log-likelihood at a saved fit's own parameters, and the SEs that take its variances as known.
audit_glmm_figures <- function(arguments, family, theta, beta) {
  given <- audit_glmm_arguments(arguments, family)
  parsed <- do.call(lme4::glFormula, given[names(given) != "nAGQ"])
  standard <- audit_standardise(parsed, FALSE, linear = FALSE)
  devfun <- audit_glmm_devfun(standard, family)
  loglik <- -devfun(audit_glmm_parameters(standard, audit_given_parts(theta, standard), beta)) / 2
  covariance <- attr(devfun, "covariance")()
  list(
    terms = I(colnames(parsed$X)),
    effects = I(unlist(parsed$reTrms$cnms, use.names = FALSE)),
    estimate = I(beta),
    se = I(sqrt(rowSums(standard$x_map %*% covariance * standard$x_map))),
    sigma = 1,
    loglik = loglik,
    left_out = -attr(devfun, "constant") / 2
  )
}
