# The search for the optimum of lme4's deviance function, for `audit`. A term's covariance,
# relative to the residual variance, is tcrossprod() of its factor.

# Past this, the deviance is rounding error, and can look better than the optimum.
audit_largest_theta <- 1e6

audit_devfun <- function(standard) {
  more <- list(devFunOnly = TRUE, control = audit_lmer_control())
  devfun <- do.call(lme4::lmer, c(audit_matrix_arguments(standard), more))
  structure(audit_guarded(devfun, standard), state = environment(devfun))
}

audit_guarded <- function(devfun, standard) {
  force(devfun)
  force(standard)
  function(par) {
    tryCatch(error = function(error) Inf, {
      theta <- audit_lme4_theta(par, standard)
      if (isTRUE(max(abs(theta)) < audit_largest_theta)) devfun(theta) else Inf
    })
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
  parts <- audit_given_parts(lme4::getME(plain$value, "theta"), standard)
  if (!isTRUE(max(abs(unlist(parts))) <= audit_largest_theta / 10)) {
    return(plain["said"])
  }
  c(plain, list(parts = parts, loglik = as.numeric(stats::logLik(plain$value))))
}

audit_starts <- function(standard, default, effort) {
  # A structured term starts at three correlations. With zero variances, it could not leave one.
  level <- lapply(c(0, if (any(lengths(standard$structures))) c(0.8, -0.8)), function(rho) {
    Map(function(z, structure) {
      if (is.null(structure)) {
        return(diag(ncol(z)))
      }
      audit_structured_part(structure, rep(1, ncol(z)), max(rho, 0.8 * structure$lowest))
    }, standard$z, standard$structures)
  })
  # Scattered without the random number generator, whose state belongs to the caller.
  scattered <- lapply(seq_len(if (effort > 1) 12 else 0), function(start) {
    lapply(seq_along(standard$z), function(term) {
      k <- ncol(standard$z[[term]])
      structure <- standard$structures[[term]]
      values <- sin((start + term * seq_len(k^2))^2)
      factor <- exp(3 * sin(start * (term + 0.7)^2)) * matrix(values, k)
      if (is.null(structure)) {
        return(factor)
      }
      audit_structured_part(structure, abs(factor[, 2L]), values[[1L]])
    })
  })
  c(if (length(default)) list(default), level, scattered)
}

# Unbounded, because an optimiser that is held at theta >= 0 can stick to that bound.
# A GLMM's deviance also takes the fixed effects, which start at `beta`.
audit_optimum <- function(devfun, standard, default, effort, beta = NULL) {
  found <- lapply(audit_starts(standard, default, effort), function(parts) {
    # Zero is a stationary point, so start just off it.
    inside <- lapply(parts, function(part) {
      if (is.matrix(part)) t(chol(tcrossprod(part) + diag(1e-3, nrow(part)))) else part + 0.03
    })
    start <- c(audit_par(inside), beta)
    stats::nlminb(start, devfun, scale = 1 / pmax(abs(start), 1), control = list(eval.max = 1000))
  })
  best <- found[[which.min(vapply(found, `[[`, 0, "objective"))]]
  theta <- seq_len(length(best$par) - length(beta))
  par <- audit_newton(devfun, best$par, seq_along(best$par), length(theta))
  list(parts = audit_parts(par, standard), beta = par[-theta])
}

# Newton's steps in par[free]. Wide differences see a gradient that rounding hides from
# optimisers which compare neighbouring deviances. After a small step, the Hessian is kept.
# `coupled` is as in audit_derivatives().
audit_newton <- function(devfun, par, free, coupled = length(free), enough = 1e-6) {
  step <- Inf
  for (iteration in seq_len(if (length(free)) 25 else 0)) {
    fresh <- max(abs(step)) > 3e-3
    if (fresh) unit <- pmax(abs(par[free]), 0.1)
    moved <- function(step) replace(par, free, par[free] + unit * step)
    slopes <- audit_derivatives(function(step) devfun(moved(step)), length(free), fresh * coupled)
    if (!all(is.finite(slopes$hessian))) break
    if (fresh) inverse <- audit_inverse(slopes$hessian)
    step <- -as.vector(inverse %*% slopes$gradient)
    allowed <- slopes$value + 1e-11 * abs(slopes$value)
    share <- Find(function(share) isTRUE(devfun(moved(share * step)) <= allowed), 4^-(0:4))
    if (is.null(share)) break
    par <- moved(share * step)
    if (max(abs(step)) < enough) break
  }
  par
}

# Flat directions, along which variances trade off, are left out.
audit_inverse <- function(hessian) {
  curvature <- eigen(hessian, symmetric = TRUE)
  sizes <- abs(curvature$values)
  curvature$vectors %*% (ifelse(sizes > 1e-6, 1 / sizes, 0) * t(curvature$vectors))
}

# At zero, by central differences; the gradient and the diagonal to the fourth order. Between
# two coordinates that both come after the first `coupled`, the Hessian is left at zero.
audit_derivatives <- function(f, size, coupled = size, h = 5e-3) {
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
    for (j in seq_len(min(i - 1L, coupled))) {
      both <- f(steps[, i] + steps[, j]) + f(-steps[, i] - steps[, j]) - 2 * value
      hessian[i, j] <- hessian[j, i] <- (both - bend[i] - bend[j]) / 2
    }
  }
  gradient <- (8 * (up - down) - (far_up - far_down)) / (12 * h)
  list(value = value, gradient = gradient, hessian = hessian / h^2)
}

# With Richardson's extrapolation, for a Hessian that is nearly singular.
audit_extrapolated <- function(f, size) {
  slopes <- audit_derivatives(f, size)
  wide <- audit_derivatives(f, size, h = 2 * formals(audit_derivatives)$h)
  replace(slopes, "hessian", list((4 * slopes$hessian - wide$hessian) / 3))
}

# The principal axes whose variance is not negligible beside the residual variance.
audit_without_zeros <- function(factor) {
  axes <- svd(factor)
  (axes$u %*% diag(axes$d, length(axes$d)))[, axes$d^2 >= zero_variance_share, drop = FALSE]
}

# The same model with each Z turned and stretched so that its factor becomes a theta of ones, with
# columns of zeros where the rank falls short. lmerTest's steps are relative to theta, so they are
# then accurate, and its df are those of the model without the zero variances.
audit_chart <- function(standard, parts) {
  for (term in seq_along(parts)) {
    structure <- standard$structures[[term]]
    if (!is.null(structure)) {
      chart <- audit_structured_chart(parts[[term]], structure, standard$z_maps[[term]])
      standard$structures[[term]]$chart <- chart
      parts[[term]] <- chart$par
      next
    }
    factor <- audit_without_zeros(parts[[term]])
    k <- nrow(factor)
    zero <- seq_len(k) > ncol(factor)
    ones <- 1 * lower.tri(diag(k), diag = TRUE)
    rest <- svd(cbind(factor, 0), nu = k)$u[, zero, drop = FALSE]
    turn <- cbind(factor, 0.1 * rest) %*% solve(ones)
    standard$z[[term]] <- standard$z[[term]] %*% turn
    standard$z_maps[[term]] <- standard$z_maps[[term]] %*% turn
    ones[, zero] <- 0
    parts[[term]] <- ones
  }
  c(standard, list(par = audit_par(parts)))
}
