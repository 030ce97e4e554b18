# The lme4 side of `audit`: a mixed model, fitted to its optimum.
#
# lmer's default stops some 1e-4 short of the optimum, and lmerTest's numerical derivatives fail
# on columns of wild scale. So lme4 builds the matrices from the formula, and then fits the same
# model with those matrices in well-scaled units.

# `model` comes from Python: a formula rebuilt from the allow-list, and columns with ASCII names.
# `effort` is 0 to polish lmer's default optimum, 1 to search from it, 2 to search from more starts.
audit_fit <- function(model, effort = 1, kenward_roger = FALSE, refine = TRUE) {
  arguments <- audit_arguments(model)
  if (!is.null(model$family)) {
    return(audit_glmm(arguments, model$family, effort, refine))
  }
  parsed <- do.call(lme4::lFormula, arguments)
  standard <- audit_standardise(parsed, model$reml)
  plain <- audit_default_fit(lme4::lmer, arguments, standard)
  factors <- plain$factors
  if (effort > 0 || is.null(factors)) {
    factors <- audit_optimum(audit_devfun(standard), standard, factors, effort)$factors
  }
  chart <- audit_chart(standard, lapply(factors, audit_without_zeros))
  theta <- audit_newton(audit_devfun(chart), chart$theta, which(chart$theta != 0))
  fit <- audit_at(lmerTest::lmer, audit_matrix_arguments(chart), theta)

  to_user <- chart$y_unit * chart$x_map
  coefficients <- function(ddf) {
    lengths <- sqrt(rowSums(to_user^2))
    tests <- do.call(rbind, lapply(seq_along(lengths), function(row) {
      lmerTest::contest1D(fit, to_user[row, ] / lengths[row], ddf = ddf)
    }))
    data.frame(
      term = colnames(parsed$X),
      estimate = chart$ols + lengths * tests$Estimate,
      se = lengths * tests$`Std. Error`,
      df = tests$df
    )
  }
  sigma <- stats::sigma(fit) * chart$y_unit
  factors <- Map(`%*%`, chart$z_maps, audit_factors(theta, chart$z))
  adjusted <- if (kenward_roger) with_conditions(coefficients("Kenward-Roger"))
  list(
    fixed = coefficients("Satterthwaite"),
    anova = lapply(audit_hypotheses(parsed), function(rows) {
      contrasts <- rows %*% to_user
      test <- audit_wald(contrasts, fit@beta, fit@vcov_beta, rows %*% chart$ols)
      c(test, den_df = lmerTest::contestMD(fit, contrasts / max(abs(contrasts)), eps = 0)$DenDF)
    }),
    # lmerTest falls back on Satterthwaite with no more than a warning.
    kenward_roger = if (!any(grepl("Unable to compute", adjusted$said))) adjusted$value,
    random = audit_random(parsed$reTrms$cnms, factors, sigma),
    sigma = sigma,
    loglik = as.numeric(stats::logLik(fit)) + chart$loglik_shift,
    default_loglik = plain$loglik,
    said = I(plain$said)
  )
}

# The log-likelihood of a model without random terms, for a likelihood-ratio test.
audit_plain_loglik <- function(model) {
  arguments <- audit_arguments(model)
  arguments$REML <- NULL
  if (is.null(model$family)) {
    return(as.numeric(stats::logLik(do.call(stats::lm, arguments), REML = model$reml)))
  }
  more <- list(family = audit_family(model$family), control = list(epsilon = 1e-13, maxit = 100L))
  as.numeric(stats::logLik(do.call(stats::glm, c(arguments, more))))
}

# The figures that a saved fit with these parameters should have stored.
audit_figures_again <- function(model, theta, beta) {
  arguments <- audit_arguments(model)
  if (is.null(model$family)) {
    return(audit_figures(audit_at(lme4::lmer, arguments, theta)))
  }
  audit_glmm_figures(arguments, model$family, theta, beta)
}

# The fit at `theta`, with no optimisation.
audit_at <- function(lmer, arguments, theta) {
  control <- lme4::lmerControl(optimizer = NULL, calc.derivs = FALSE)
  do.call(lmer, c(arguments, list(start = list(theta = unname(theta)), control = control)))
}

audit_random <- function(effects, factors, sigma) {
  unname(Map(function(group, names, factor) {
    list(
      group = group,
      names = I(names),
      covariance = I(as.vector(sigma^2 * tcrossprod(factor))),
      rank = sum(colSums(factor != 0) > 0)
    )
  }, names(effects), effects, factors))
}

# lme4's theta as a lower triangle for each random term; `z` has a matrix for each.
audit_factors <- function(theta, z) {
  widths <- vapply(z, ncol, 0L)
  parts <- split(theta, rep(seq_along(z), choose(widths + 1, 2)))
  Map(function(values, k) replace(diag(k), lower.tri(diag(k), diag = TRUE), values), parts, widths)
}

audit_theta <- function(triangles) {
  unlist(lapply(triangles, function(m) m[lower.tri(m, diag = TRUE)]), use.names = FALSE)
}

# X and each term's Z with orthogonal columns of mean square 1, and y as its OLS residual. The
# offset and the weights are folded in. Each `map` takes effects back to the user's units.
# A GLMM's response, weights and offset are kept as they are, under `given`.
audit_standardise <- function(parsed, reml, linear = TRUE) {
  n <- nrow(parsed$fr)
  weights <- stats::model.weights(parsed$fr)
  root <- if (is.null(weights) || !linear) rep(1, n) else sqrt(weights)
  offset <- stats::model.offset(parsed$fr)
  response <- stats::model.response(parsed$fr)
  orthogonal <- function(columns) {
    parts <- qr(columns * root, tol = 0)
    list(
      columns = qr.Q(parts) * sqrt(n),
      map = backsolve(qr.R(parts), diag(sqrt(n), ncol(columns)))
    )
  }
  terms <- parsed$reTrms
  z <- Map(function(zt, k) {
    effect <- rep_len(seq_len(k), nrow(zt))
    orthogonal(vapply(seq_len(k), function(j) as.numeric((1 * (effect == j)) %*% zt), numeric(n)))
  }, terms$Ztlist, lengths(terms$cnms))
  x <- orthogonal(parsed$X)
  standard <- list(
    x = x$columns,
    z = unname(lapply(z, `[[`, "columns")),
    groups = unname(terms$flist[attr(terms$flist, "assign")]),
    x_map = x$map,
    z_maps = unname(lapply(z, `[[`, "map"))
  )
  if (!linear) {
    return(c(standard, list(y = response, given = list(weights = weights, offset = offset))))
  }
  y <- as.vector(response - if (is.null(offset)) 0 else offset) * root
  fitted <- crossprod(x$columns, y) / n
  y <- as.vector(y - x$columns %*% fitted)
  y_unit <- sqrt(mean(y^2))
  c(standard, list(
    y = y / y_unit,
    given = list(REML = reml),
    ols = as.vector(x$map %*% fitted),
    y_unit = y_unit,
    loglik_shift = sum(log(root)) - (n - reml * ncol(x$map)) * log(y_unit) +
      reml * sum(log(abs(diag(x$map))))
  ))
}

audit_matrix_arguments <- function(standard) {
  data <- data.frame(row = seq_len(nrow(standard$x)))
  data$y <- standard[["y"]]
  data$x <- standard$x
  index <- seq_along(standard$z)
  for (term in index) {
    data[[paste0("z", term)]] <- standard$z[[term]]
    data[[paste0("g", term)]] <- standard$groups[[term]]
  }
  random <- sprintf("(0 + z%d | g%d)", index, index)
  c(list(formula = stats::reformulate(c("0", "x", random), "y"), data = data), standard$given)
}
