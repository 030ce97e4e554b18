# The lme4 side of `audit`: a mixed model, fitted to its optimum.
#
# lmer's default stops some 1e-4 short of the optimum, and lmerTest's numerical derivatives fail
# on columns of wild scale. So lme4 builds the matrices from the formula, and then fits the same
# model with those matrices in well-scaled units.

# `model` comes from Python: a formula rebuilt from the allow-list, and columns with ASCII names.
# `effort` is 0 to polish lmer's default optimum, 1 to search from it, 2 to search from more starts.
# `saved` has the parameters of a saved fit.
audit_fit <- function(model, effort = 1, kenward_roger = FALSE, refine = TRUE, saved = NULL) {
  arguments <- audit_arguments(model)
  if (!is.null(model$family)) {
    return(audit_glmm(arguments, model, effort, refine, saved))
  }
  parsed <- do.call(lme4::lFormula, arguments)
  standard <- audit_standardise(parsed, model$reml)
  # A saved fit has made lmer's search already. If Python finds a better optimum, `effort` is 2.
  parts <- if (effort < 2) audit_saved_parts(saved$theta, parsed, standard)
  if (is.null(parts)) {
    plain <- audit_default_fit(lme4::lmer, arguments, standard)
    parts <- plain$parts
  } else {
    plain <- list(saved = TRUE, said = character())
    effort <- as.numeric(any(vapply(parts, audit_near_zero, NA)))
  }
  if (effort > 0 || is.null(parts)) {
    parts <- audit_optimum(audit_devfun(standard), standard, parts, effort)$parts
  }
  chart <- audit_chart(standard, parts)
  par <- audit_newton(audit_devfun(chart), chart$par, which(chart$par != 0))
  fit <- if (any(lengths(chart$structures))) {
    audit_structured_tests(chart, par)
  } else {
    audit_at(lmerTest::lmer, audit_matrix_arguments(chart), par)
  }

  to_user <- chart$y_unit * chart$x_map
  combinations <- audit_combinations(parsed, arguments$data, model$grids)
  coefficients <- function(ddf, rows) {
    contrasts <- rows %*% to_user
    lengths <- sqrt(rowSums(contrasts^2))
    tests <- do.call(rbind, lapply(seq_along(lengths), function(row) {
      lmerTest::contest1D(fit, contrasts[row, ] / lengths[row], ddf = ddf)
    }))
    data.frame(
      estimate = c(rows %*% chart$ols) + lengths * tests$Estimate,
      se = lengths * tests$`Std. Error`,
      df = tests$df
    )
  }
  sigma <- stats::sigma(fit) * chart$y_unit
  adjusted <- if (kenward_roger) with_conditions(coefficients("Kenward-Roger", diag(nrow(to_user))))
  loglik <- as.numeric(stats::logLik(fit)) + chart$loglik_shift
  found <- list(
    terms = I(colnames(parsed$X)),
    fixed = coefficients("Satterthwaite", combinations),
    anova = lapply(audit_hypotheses(parsed, model$added), function(rows) {
      contrasts <- rows %*% to_user
      test <- audit_wald(contrasts, fit@beta, fit@vcov_beta, rows %*% chart$ols)
      c(test, den_df = lmerTest::contestMD(fit, contrasts / max(abs(contrasts)), eps = 0)$DenDF)
    }),
    # lmerTest falls back on Satterthwaite with no more than a warning.
    kenward_roger = if (!any(grepl("Unable to compute", adjusted$said))) adjusted$value,
    random = audit_random(chart, audit_parts(par, chart), sigma),
    clustered = audit_clustered(
      chart, audit_parts(par, chart), combinations,
      chart[["y"]] - c(chart$x %*% fit@beta), stats::sigma(fit)^2
    ),
    sigma = sigma,
    loglik = loglik,
    default_loglik = if (isTRUE(plain$saved)) loglik else plain$loglik,
    said = I(plain$said)
  )
  c(found, list(indices = audit_indices(found, parsed, standard)))
}

# NULL where a saved fit's theta is no safe start.
audit_saved_parts <- function(theta, parsed, standard) {
  if (length(theta) == length(parsed$reTrms$theta) && !any(lengths(standard$structures))) {
    parts <- audit_given_parts(theta, standard)
    if (isTRUE(max(abs(unlist(parts))) < 1e3)) parts
  }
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
  arguments$control <- audit_lmer_control(optimizer = NULL, calc.derivs = FALSE)
  do.call(lmer, c(arguments, list(start = list(theta = unname(theta)))))
}

# A structured term may have as many effects as there are rows. Python refuses any other that has.
audit_lmer_control <- function(...) {
  lme4::lmerControl(check.nobs.vs.nRE = "ignore", ...)
}

audit_random <- function(standard, parts, sigma) {
  unname(Map(function(term, z_map, factor) {
    list(
      group = term$group,
      names = I(term$names),
      covariance = I(as.vector(sigma^2 * tcrossprod(z_map %*% factor))),
      per_row = sigma^2 * mean(rowSums((term$columns %*% (z_map %*% factor))^2)),
      rank = sum(colSums(factor != 0) > 0)
    )
  }, standard$terms, standard$z_maps, audit_part_factors(parts, standard)))
}

# The number of each random term's parameters.
audit_sizes <- function(standard) {
  unlist(Map(function(structure, z) {
    if (is.null(structure)) choose(ncol(z) + 1, 2) else structure$size
  }, standard$structures, standard$z))
}

# A vector of parameters as a part for each random term: a lower triangle, or a structure's own.
audit_parts <- function(par, standard) {
  widths <- vapply(standard$z, ncol, 0L)
  sizes <- audit_sizes(standard)
  values <- split(par[seq_len(sum(sizes))], rep(seq_along(sizes), sizes))
  Map(function(values, k, structure) {
    if (is.null(structure)) {
      return(replace(diag(k), lower.tri(diag(k), diag = TRUE), values))
    }
    chart <- structure$chart
    if (is.null(chart)) values else chart$origin + chart$units * values
  }, values, widths, standard$structures)
}

audit_par <- function(parts) {
  values <- lapply(parts, function(part) {
    if (is.matrix(part)) part[lower.tri(part, diag = TRUE)] else part
  })
  unlist(values, use.names = FALSE)
}

# What lme4's deviance takes for `par`. A GLMM's fixed effects stay at the end.
audit_lme4_theta <- function(par, standard) {
  if (!any(lengths(standard$structures))) {
    return(par)
  }
  parts <- audit_parts(par, standard)
  triangles <- lapply(audit_part_factors(parts, standard), audit_triangle)
  c(audit_par(triangles), par[-seq_along(audit_par(parts))])
}

# The lower triangle that gives the same covariance as `factor`.
audit_triangle <- function(factor) {
  t(qr.R(qr(t(factor %*% diag(1, ncol(factor), nrow(factor))), tol = 0)))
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
  terms <- audit_terms(parsed$reTrms)
  z <- lapply(terms, function(term) orthogonal(term$columns))
  x <- orthogonal(parsed$X)
  standard <- list(
    x = x$columns,
    z = unname(lapply(z, `[[`, "columns")),
    terms = terms,
    structures = lapply(terms, `[[`, "structure"),
    lambda = parsed$reTrms$Lambdat,
    lambda_index = parsed$reTrms$Lind,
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
    data[[paste0("g", term)]] <- standard$terms[[term]]$levels
  }
  random <- sprintf("(0 + z%d | g%d)", index, index)
  c(list(formula = stats::reformulate(c("0", "x", random), "y"), data = data), standard$given)
}
