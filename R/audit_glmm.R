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

# Of theta and beta. Under quadrature lme4 leaves out a constant, which is put back.
audit_glmm_devfun <- function(arguments, family) {
  control <- lme4::glmerControl(tolPwrss = 1e-13, optimizer = "nloptwrap", optCtrl = list(maxeval = 30L))
  more <- list(devFunOnly = TRUE, control = control)
  devfun <- with_conditions(do.call(lme4::glmer, c(audit_glmm_arguments(arguments, family), more)))$value
  state <- environment(devfun)
  at_zero <- devfun(c(0 * state$pp$theta, state$pp$beta(1)))
  constant <- state$resp$aic() - at_zero
  structure(audit_guarded(function(par) devfun(par) + constant), constant = constant, beta = state$pp$beta(1))
}

audit_glmm <- function(arguments, family, effort, refine) {
  given <- audit_glmm_arguments(arguments, family)
  parsed <- do.call(lme4::glFormula, given[names(given) != "nAGQ"])
  standard <- audit_standardise(parsed, FALSE, linear = FALSE)
  plain <- audit_default_fit(lme4::glmer, given, standard)
  found <- if (refine) {
    audit_glmm_optimum(standard, family, plain, effort)
  } else if (length(plain$factors)) {
    covariance <- as.matrix(suppressWarnings(stats::vcov(plain$value, correlation = FALSE)))
    factors <- Map(`%*%`, standard$z_maps, plain$factors)
    list(factors = factors, beta = plain$value@beta, covariance = covariance, loglik = plain$loglik)
  } else {
    stop(paste(plain$said, collapse = " "), call. = FALSE)
  }
  map <- if (refine) standard$x_map else diag(length(found$beta))
  list(
    fixed = data.frame(
      term = colnames(parsed$X),
      estimate = as.vector(map %*% found$beta),
      se = sqrt(rowSums(map %*% found$covariance * map))
    ),
    anova = lapply(if (refine) audit_hypotheses(parsed), function(rows) {
      audit_wald(rows %*% map, found$beta, found$covariance)
    }),
    kenward_roger = NULL,
    random = audit_random(parsed$reTrms$cnms, found$factors, 1),
    sigma = 1,
    loglik = found$loglik,
    default_loglik = if (refine) found$default_loglik else plain$loglik,
    said = I(plain$said)
  )
}

audit_glmm_optimum <- function(standard, family, plain, effort) {
  devfun <- audit_glmm_devfun(audit_matrix_arguments(standard), family)
  found <- list(factors = plain$factors, beta = attr(devfun, "beta"))
  default_loglik <- NULL
  if (length(plain$factors)) {
    found$beta <- backsolve(standard$x_map, plain$value@beta)
    triangles <- lapply(plain$factors, function(f) t(qr.R(qr(t(f), tol = 0))))
    default_loglik <- -devfun(c(audit_theta(triangles), found$beta)) / 2
  }
  if (effort > 0 || is.null(found$factors)) {
    found <- audit_optimum(devfun, standard, found$factors, effort, found$beta)
  }
  chart <- audit_chart(standard, lapply(found$factors, audit_without_zeros))
  devfun <- audit_glmm_devfun(audit_matrix_arguments(chart), family)
  theta <- seq_along(chart$theta)
  free <- c(which(chart$theta != 0), length(theta) + seq_along(found$beta))
  par <- audit_newton(devfun, c(chart$theta, found$beta), free)
  slopes <- audit_derivatives(function(step) devfun(replace(par, free, par[free] + step)), length(free))
  fixed <- free > length(theta)
  list(
    factors = Map(`%*%`, chart$z_maps, audit_factors(par[theta], chart$z)),
    beta = par[-theta],
    covariance = 2 * audit_inverse(slopes$hessian)[fixed, fixed, drop = FALSE],
    loglik = -slopes$value / 2,
    default_loglik = default_loglik
  )
}

# The log-likelihood at a saved fit's own parameters.
audit_glmm_figures <- function(arguments, family, theta, beta) {
  given <- audit_glmm_arguments(arguments, family)
  parsed <- do.call(lme4::glFormula, given[names(given) != "nAGQ"])
  devfun <- audit_glmm_devfun(arguments, family)
  list(
    terms = I(colnames(parsed$X)),
    effects = I(unlist(parsed$reTrms$cnms, use.names = FALSE)),
    estimate = I(beta),
    se = I(rep(NA_real_, length(beta))),
    sigma = 1,
    loglik = -devfun(c(theta, beta)) / 2,
    left_out = -attr(devfun, "constant") / 2
  )
}
