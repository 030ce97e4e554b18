# The search for the optimum of lme4's deviance function, for `audit`. A term's covariance,
# relative to the residual variance, is tcrossprod() of its factor.

# Past this, the deviance is rounding error, and can look better than the optimum.
audit_largest_theta <- 1e6

audit_devfun <- function(standard) {
  devfun <- do.call(lme4::lmer, c(audit_matrix_arguments(standard), devFunOnly = TRUE))
  function(theta) {
    sane <- isTRUE(max(abs(theta)) < audit_largest_theta)
    if (sane) tryCatch(devfun(theta), error = function(error) Inf) else Inf
  }
}

# What lmer() with its defaults says, and its optimum in standard units unless it fails.
audit_default_fit <- function(arguments, standard) {
  plain <- with_conditions(tryCatch(do.call(lme4::lmer, arguments), error = function(error) {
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
  list(said = plain$said, factors = factors, loglik = as.numeric(stats::logLik(plain$value)))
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
audit_optimum <- function(standard, starts) {
  devfun <- audit_devfun(standard)
  found <- lapply(starts, function(factors) {
    # Zero is a stationary point, so start just off it.
    inside <- lapply(factors, function(f) t(chol(tcrossprod(f) + diag(1e-3, nrow(f)))))
    theta <- audit_theta(inside)
    stats::nlminb(theta, devfun, scale = 1 / pmax(abs(theta), 1), control = list(eval.max = 1000))
  })
  best <- found[[which.min(vapply(found, `[[`, 0, "objective"))]]
  audit_factors(audit_newton(devfun, best$par, seq_along(best$par)), standard$z)
}

# Newton's steps in theta[free]. Wide differences see a gradient that rounding hides from
# optimisers which compare neighbouring deviances.
audit_newton <- function(devfun, theta, free) {
  for (iteration in seq_len(if (length(free)) 25 else 0)) {
    unit <- pmax(abs(theta[free]), 0.1)
    moved <- function(step) replace(theta, free, theta[free] + unit * step)
    slopes <- audit_derivatives(function(step) devfun(moved(step)), length(free))
    if (!all(is.finite(slopes$hessian))) break
    curvature <- eigen(slopes$hessian, symmetric = TRUE)
    axes <- curvature$vectors
    inverse <- ifelse(abs(curvature$values) > 1e-6, 1 / abs(curvature$values), 0)
    step <- -as.vector(axes %*% (inverse * crossprod(axes, slopes$gradient)))
    allowed <- slopes$value + 1e-11 * abs(slopes$value)
    share <- Find(function(share) isTRUE(devfun(moved(share * step)) <= allowed), 4^-(0:4))
    if (is.null(share)) break
    theta <- moved(share * step)
    if (max(abs(step)) < 1e-6) break
  }
  theta
}

# At zero, by central differences; the gradient and the diagonal to the fourth order.
audit_derivatives <- function(f, size, h = 5e-3) {
  steps <- diag(h, size)
  along <- function(times) apply(times * steps, 2L, f)
  value <- f(numeric(size))
  up <- along(1)
  down <- along(-1)
  far_up <- along(2)
  far_down <- along(-2)
  bend <- up + down - 2 * value
  hessian <- diag((16 * bend - (far_up + far_down - 2 * value)) / 12, size)
  for (i in seq_len(size)) {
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
