# The search for the optimum of lme4's deviance function, for `audit`. A term's covariance,
# relative to the residual variance, is tcrossprod() of its factor.

# Past this, the deviance is rounding error, and can look better than the optimum.
audit_largest_theta <- 1e6

audit_devfun <- function(standard) {
  audit_guarded(do.call(lme4::lmer, c(audit_matrix_arguments(standard), devFunOnly = TRUE)))
}

audit_guarded <- function(devfun) {
  force(devfun)
  function(theta) {
    sane <- isTRUE(max(abs(theta)) < audit_largest_theta)
    if (sane) tryCatch(devfun(theta), error = function(error) Inf) else Inf
  }
}

# What lmer() or glmer() with its defaults says, and its optimum in standard units unless it fails.
audit_default_fit <- function(lmer, arguments, standard) {
  plain <- with_conditions(tryCatch(do.call(lmer, arguments), error = function(error) {
    warning(conditionMessage(error))
    NULL
  }))
  if (is.null(plain$value)) {
    return(plain)
  }
  found <- audit_factors(lme4::getME(plain$value, "theta"), standard$z)
  factors <- Map(backsolve, standard$z_maps, found)
  if (max(abs(unlist(factors))) > audit_largest_theta / 10) {
    return(plain["said"])
  }
  c(plain, list(factors = factors, loglik = as.numeric(stats::logLik(plain$value))))
}

audit_starts <- function(standard, default, effort) {
  identity <- lapply(standard$z, function(z) diag(ncol(z)))
  # Scattered without the random number generator, whose state belongs to the caller.
  scattered <- lapply(seq_len(if (effort > 1) 12 else 0), function(start) {
    lapply(seq_along(standard$z), function(term) {
      k <- ncol(standard$z[[term]])
      exp(3 * sin(start * (term + 0.7)^2)) * matrix(sin((start + term * seq_len(k^2))^2), k)
    })
  })
  c(if (length(default)) list(default), list(identity), scattered)
}

# Unbounded, because an optimiser that is held at theta >= 0 can stick to that bound.
# A GLMM's deviance also takes the fixed effects, which start at `beta`.
audit_optimum <- function(devfun, standard, default, effort, beta = NULL) {
  found <- lapply(audit_starts(standard, default, effort), function(factors) {
    # Zero is a stationary point, so start just off it.
    inside <- lapply(factors, function(f) t(chol(tcrossprod(f) + diag(1e-3, nrow(f)))))
    start <- c(audit_theta(inside), beta)
    stats::nlminb(start, devfun, scale = 1 / pmax(abs(start), 1), control = list(eval.max = 1000))
  })
  best <- found[[which.min(vapply(found, `[[`, 0, "objective"))]]
  par <- audit_newton(devfun, best$par, seq_along(best$par))
  theta <- seq_len(length(par) - length(beta))
  list(factors = audit_factors(par[theta], standard$z), beta = par[-theta])
}

# Newton's steps in par[free]. Wide differences see a gradient that rounding hides from
# optimisers which compare neighbouring deviances. After a small step, the Hessian is kept.
audit_newton <- function(devfun, par, free) {
  step <- Inf
  for (iteration in seq_len(if (length(free)) 25 else 0)) {
    fresh <- max(abs(step)) > 3e-3
    if (fresh) unit <- pmax(abs(par[free]), 0.1)
    moved <- function(step) replace(par, free, par[free] + unit * step)
    slopes <- audit_derivatives(function(step) devfun(moved(step)), length(free), fresh)
    if (!all(is.finite(slopes$hessian))) break
    if (fresh) inverse <- audit_inverse(slopes$hessian)
    step <- -as.vector(inverse %*% slopes$gradient)
    allowed <- slopes$value + 1e-11 * abs(slopes$value)
    share <- Find(function(share) isTRUE(devfun(moved(share * step)) <= allowed), 4^-(0:4))
    if (is.null(share)) break
    par <- moved(share * step)
    if (max(abs(step)) < 1e-6) break
  }
  par
}

# Flat directions, along which variances trade off, are left out.
audit_inverse <- function(hessian) {
  curvature <- eigen(hessian, symmetric = TRUE)
  sizes <- abs(curvature$values)
  curvature$vectors %*% (ifelse(sizes > 1e-6, 1 / sizes, 0) * t(curvature$vectors))
}

# At zero, by central differences; the gradient and the diagonal to the fourth order.
audit_derivatives <- function(f, size, whole = TRUE, h = 5e-3) {
  steps <- diag(h, size)
  along <- function(times) apply(times * steps, 2L, f)
  value <- f(numeric(size))
  up <- along(1)
  down <- along(-1)
  far_up <- along(2)
  far_down <- along(-2)
  bend <- up + down - 2 * value
  hessian <- diag((16 * bend - (far_up + far_down - 2 * value)) / 12, size)
  for (i in seq_len(if (whole) size else 0L)) {
    for (j in seq_len(i - 1L)) {
      both <- f(steps[, i] + steps[, j]) + f(-steps[, i] - steps[, j]) - 2 * value
      hessian[i, j] <- hessian[j, i] <- (both - bend[i] - bend[j]) / 2
    }
  }
  gradient <- (8 * (up - down) - (far_up - far_down)) / (12 * h)
  list(value = value, gradient = gradient, hessian = hessian / h^2)
}

# The principal axes whose variance is not negligible beside the residual variance.
audit_without_zeros <- function(factor) {
  axes <- svd(factor)
  (axes$u %*% diag(axes$d, length(axes$d)))[, axes$d^2 >= zero_variance_share, drop = FALSE]
}

# The same model with each Z turned and stretched so that `factors` become a theta of ones, with
# columns of zeros where the rank falls short. lmerTest's steps are relative to theta, so they are
# then accurate, and its df are those of the model without the zero variances.
audit_chart <- function(standard, factors) {
  triangles <- list()
  for (term in seq_along(factors)) {
    factor <- factors[[term]]
    k <- nrow(factor)
    zero <- seq_len(k) > ncol(factor)
    ones <- 1 * lower.tri(diag(k), diag = TRUE)
    rest <- svd(cbind(factor, 0), nu = k)$u[, zero, drop = FALSE]
    turn <- cbind(factor, 0.1 * rest) %*% solve(ones)
    standard$z[[term]] <- standard$z[[term]] %*% turn
    standard$z_maps[[term]] <- standard$z_maps[[term]] %*% turn
    ones[, zero] <- 0
    triangles[[term]] <- ones
  }
  c(standard, list(theta = audit_theta(triangles)))
}
