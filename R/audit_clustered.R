# The clustered variance of each fixed effect, for `audit`: Bell and McCaffrey's (2002) CR2, for
# the regression that the fitted covariance whitens. Python computes the same by itself.

# `marginal` is y less the fixed effects. A GLMM gives its working response, and its rows are scaled
# by `root`, the root of their working weights. Factors too large to check quickly are left out.
# `combinations` has a row for each effect, marginal mean or contrast.
audit_clustered <- function(standard, parts, combinations, marginal, variance = 1, root = 1) {
  factors <- audit_part_factors(parts, standard)
  z <- unname(Map(function(term, columns, factor) {
    values <- root * (columns %*% factor)
    places <- (as.integer(term$levels) - 1L) * ncol(values) + col(values)
    Matrix::sparseMatrix(c(row(values)), c(places), x = c(values))
  }, standard$terms, standard$z, lapply(factors, cbind, 0)))
  all <- do.call(cbind, z)
  system <- Matrix::Cholesky(Matrix::crossprod(all), Imult = 1)
  given <- cbind(root * standard$x, root * marginal)
  left <- given - as.matrix(all %*% Matrix::solve(system, Matrix::crossprod(all, given)))
  fixed <- seq_len(ncol(standard$x))
  weighted <- left[, fixed, drop = FALSE]
  wanted <- t(combinations %*% standard$x_map)
  contrasts <- solve(crossprod(given[, fixed], weighted), wanted, tol = 0)
  total <- colSums(contrasts * wanted)

  groups <- lapply(standard$terms, `[[`, "levels")
  names(groups) <- vapply(standard$terms, `[[`, "", "group")
  sizes <- vapply(groups, nlevels, 0L)
  inside <- function(inner, outer) all(outer == outer[match(inner, inner)])
  covered <- vapply(seq_along(groups), function(term) {
    any(vapply(groups[sizes >= 10L & sizes < sizes[[term]]], inside, NA, inner = groups[[term]]))
  }, NA)
  quick <- sizes * max(length(wanted), 400) <= 2e7
  lapply(unique(names(groups)[quick & !covered]), function(group) {
    within <- do.call(cbind, z[vapply(groups, inside, NA, outer = groups[[group]])])
    # X and the residuals, less what the terms that cross the clusters take.
    own <- left + as.matrix(within %*% Matrix::crossprod(within, left))
    found <- audit_cr2(
      own[, fixed, drop = FALSE], weighted, own[, -fixed], groups[[group]], contrasts
    )
    shown <- ifelse(found$expected > found$lost, 1, NA)
    ratio <- (found$variance / variance + pmax(total - found$expected, 0)) / total
    list(group = group, ratio = I(shown * ratio), df = I(shown * found$df))
  })
}

# For each column of `contrasts`: the variance, its mean if the model is right, its df, and the
# variance that rests on one cluster alone.
audit_cr2 <- function(x, weighted, residuals, clusters, contrasts) {
  whole <- eigen(crossprod(x, weighted), symmetric = TRUE)
  kept <- whole$values > 1e-9^1.5 * whole$values[[1L]]
  roots <- sqrt(whole$values[kept])
  axes <- whole$vectors[, kept, drop = FALSE]
  x <- x %*% sweep(axes, 2L, roots, `/`)
  weighted <- weighted %*% sweep(axes, 2L, roots, `/`)
  residuals <- residuals - x %*% crossprod(weighted, residuals)
  contrasts <- roots * crossprod(axes, contrasts)
  each <- lapply(split(seq_along(clusters), clusters), function(rows) {
    mine <- weighted[rows, , drop = FALSE]
    own <- eigen(crossprod(x[rows, , drop = FALSE], mine), symmetric = TRUE)
    free <- own$values < 1 - 1e-9
    loadings <- crossprod(own$vectors, contrasts)
    adjusted <- loadings * free / sqrt(ifelse(free, 1 - own$values, 1))
    list(
      score = colSums(adjusted * c(residuals[rows] %*% mine %*% own$vectors)),
      share = colSums(loadings^2 * own$values * free),
      lost = colSums(loadings^2 * !free),
      link = own$vectors %*% (adjusted * own$values)
    )
  })
  stacked <- function(name) do.call(rbind, lapply(each, function(own) c(own[[name]])))
  shares <- stacked("share")
  links <- array(stacked("link"), c(length(each), dim(contrasts)))
  # Two clusters' scores have the covariance -link'link. A long link would drown the others.
  between <- vapply(seq_len(ncol(contrasts)), function(term) {
    link <- matrix(links[, , term], length(each))
    long <- rowSums(link^2) > shares[, term]
    short <- link[!long, , drop = FALSE]
    products <- tcrossprod(link[long, , drop = FALSE])
    sum(crossprod(short)^2) - sum(rowSums(short^2)^2) + 2 * sum(products[lower.tri(products)]^2) +
      2 * sum(tcrossprod(short, link[long, , drop = FALSE])^2)
  }, 0)
  list(
    variance = colSums(stacked("score")^2),
    expected = colSums(shares),
    df = colSums(shares)^2 / (colSums(shares^2) + between),
    lost = colSums(stacked("lost"))
  )
}
