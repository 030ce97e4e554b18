# lme4's covariance structures, for `audit`.
#
# lme4 bounds their parameters, and its factor is undefined at a correlation's lower limit or at 1.
# lmerTest's numerical steps cross those limits from a correlation of 0.91. So a structured term is
# fitted as an unstructured one whose theta follows from parameters without bounds: SDs, and then
# an angle for the correlation.

# Each random term's group, names, columns and structure. diag() is a term for each effect.
audit_terms <- function(random) {
  terms <- lapply(seq_along(random$cnms), function(index) {
    names <- random$cnms[[index]]
    zt <- random$Ztlist[[index]]
    k <- length(names)
    effect <- rep_len(seq_len(k), nrow(zt))
    columns <- vapply(seq_len(k), function(j) as.numeric((1 * (effect == j)) %*% zt), zt[1L, ])
    given <- random$reCovs[[index]] # NULL before lme4 2.0
    kind <- if (is.null(given)) "us" else sub("Covariance.", "", class(given), fixed = TRUE)
    restricted <- kind != "us" && length(given@par) < choose(k + 1, 2)
    apart <- restricted && kind == "diag" && !given@hom
    lapply(if (apart) seq_len(k) else list(seq_len(k)), function(own) {
      list(
        group = names(random$cnms)[[index]],
        levels = random$flist[[attr(random$flist, "assign")[[index]]]],
        names = names[own],
        columns = unname(columns[, own, drop = FALSE]),
        place = random$Gp[[index]] + own,
        structure = if (restricted && !apart) audit_structure(kind, given@hom, columns)
      )
    })
  })
  unlist(terms, recursive = FALSE)
}

audit_structure <- function(kind, hom, columns) {
  scales <- sqrt(colMeans(columns^2))
  list(
    kind = kind, hom = hom, size = (if (hom) 1L else length(scales)) + (kind != "diag"),
    units = 1 / if (hom) rep(max(scales), length(scales)) else unname(scales),
    lowest = if (kind == "cs") -1 / (length(scales) - 1) else -1
  )
}

# A part is an unstructured term's factor, or a structured one's parameters. This is the second
# kind's covariance, in the user's units.
audit_structured_covariance <- function(structure, part) {
  lags <- abs(outer(seq_along(structure$units), seq_along(structure$units), `-`))
  rho <- 0
  if (structure$kind != "diag") rho <- 1 - (1 - structure$lowest) * sin(part[[length(part)]])^2
  sds <- structure$units * if (structure$hom) part[[1L]] else part[-length(part)]^2
  tcrossprod(sds) * rho^(if (structure$kind == "ar1") lags else sign(lags))
}

# The parameters for these SDs, in standard units, and this correlation.
audit_structured_part <- function(structure, sds, rho) {
  share <- min(max((1 - rho) / (1 - structure$lowest), 0), 1)
  c(if (structure$hom) sds[[1L]] else sqrt(sds), if (structure$kind != "diag") asin(sqrt(share)))
}

# A part's factor in standard units, with as many columns as its rank.
audit_part_factor <- function(part, structure, z_map) {
  if (is.null(structure)) {
    return(part)
  }
  covariance <- audit_structured_covariance(structure, part)
  sds <- sqrt(diag(covariance))
  axes <- eigen(covariance / tcrossprod(replace(sds, sds == 0, 1)), symmetric = TRUE)
  kept <- axes$values > 1e-13
  root <- axes$vectors[, kept, drop = FALSE] %*% diag(sqrt(axes$values[kept]), sum(kept))
  backsolve(z_map, sds * root)
}

audit_part_factors <- function(parts, standard) {
  Map(audit_part_factor, parts, standard$structures, standard$z_maps)
}

# The parts for lme4's own theta, which is in the user's units.
audit_given_parts <- function(theta, standard) {
  lambda <- standard$lambda
  lambda@x <- as.numeric(theta)[standard$lambda_index]
  Map(function(term, z_map) {
    factor <- t(as.matrix(lambda[term$place, term$place, drop = FALSE]))
    if (is.null(term$structure)) {
      return(backsolve(z_map, factor))
    }
    sds <- sqrt(rowSums(factor^2))
    correlations <- tcrossprod(factor / sds)
    lags <- row(correlations) - col(correlations)
    known <- which(lags > 0L & is.finite(correlations))
    # The nearest pair, and in ar1() one that shows the sign, unless their variances are zero.
    pair <- known[order(lags[known] %% 2L == 0L, lags[known])][1L]
    rho <- if (is.na(pair)) 0 else correlations[[pair]]
    if (term$structure$kind == "ar1" && rho != 0) rho <- sign(rho) * abs(rho)^(1 / lags[[pair]])
    audit_structured_part(term$structure, sds / term$structure$units, rho)
  }, standard$terms, standard$z_maps)
}

# A chart for a structured term, as audit_chart() makes for the others: a parameter is 1 at `part`,
# or 0 if it is held at a limit, because that changes no variance by a noticeable amount.
audit_structured_chart <- function(part, structure, z_map) {
  covariance <- function(part) tcrossprod(audit_part_factor(part, structure, z_map))
  last <- length(part)
  free <- rep(TRUE, last)
  for (index in seq_len(last)) {
    for (limit in c(0, if (index == last && structure$kind != "diag") pi / 2)) {
      held <- replace(part, index, limit)
      if (norm(covariance(held) - covariance(part), "2") < zero_variance_share) {
        part <- held
        free[[index]] <- FALSE
      }
    }
  }
  units <- pmax(abs(part), 0.1)
  if (structure$kind != "diag") {
    from_limit <- abs(part[[last]] - round(part[[last]] / (pi / 2)) * pi / 2)
    units[[last]] <- max(from_limit, 0.1 / sqrt(max(1, covariance(part))))
  }
  list(origin = part - units * free, units = units * free, par = 1 * free)
}

# The fit with what lmerTest's tests need, differentiated by the chart's parameters. The residual
# variance is profiled out of the deviance, and its logarithm is one more parameter.
audit_structured_tests <- function(chart, par) {
  fit <- audit_at(lme4::lmer, audit_matrix_arguments(chart), audit_lme4_theta(par, chart))
  devfun <- audit_devfun(chart)
  state <- attr(devfun, "state")
  dof <- nrow(chart$x) - chart$given$REML * ncol(chart$x)
  free <- which(chart$par != 0)
  nearby <- function(step) devfun(replace(par, free, par[free] + step))
  covariance <- function(step) {
    nearby(step)
    state$pp$unsc() * (state$resp$wrss() + state$pp$sqrL(1)) / dof
  }
  loadNamespace("lmerTest")
  fit <- methods::as(fit, "lmerModLmerTest")
  fit@sigma <- stats::sigma(fit)
  fit@vcov_beta <- covariance(0)
  fit@Jac_list <- c(list(fit@vcov_beta), lapply(seq_along(free), function(index) {
    step <- 1e-3 * (seq_along(free) == index)
    (covariance(step) - covariance(-step)) / 2e-3
  }))
  fit@vcov_varpar <- diag(2 / dof, length(free) + 1L)
  if (length(free)) {
    fit@vcov_varpar[-1L, -1L] <- 2 * audit_inverse(audit_extrapolated(nearby, length(free))$hessian)
  }
  fit
}
