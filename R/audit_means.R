# Marginal means and their contrasts, for `audit`, as combinations of the fixed effects.

# A row for each fixed effect, and then those of each grid: its `weights` for the cells of its
# `factors`.
audit_combinations <- function(parsed, data, grids) {
  own <- lapply(grids, function(grid) {
    cells <- audit_cell_rows(parsed, data, grid$factors)
    matrix(grid$weights, ncol = nrow(cells)) %*% cells
  })
  unname(do.call(rbind, c(list(diag(ncol(parsed$X))), own)))
}

# A row of X for each cell of `factors`, the last varying fastest. As in emmeans, the levels of the
# other factors count equally, and a number is at its mean unless it has only two values. Each term
# is averaged over its own factors alone, as the grid of all factors can be huge.
audit_cell_rows <- function(parsed, data, factors) {
  terms <- stats::terms(audit_fixed_part(parsed$formula[-2L]))
  uses <- attr(terms, "factors") > 0L
  discrete <- function(column) is.factor(column) || length(unique(c(column))) == 2L
  values <- lapply(Filter(discrete, Filter(Negate(is.matrix), data)), function(x) sort(unique(x)))
  typical <- data[1L, ]
  for (name in setdiff(names(data), names(values))) {
    column <- data[[name]]
    typical[[name]] <- if (is.matrix(column)) t(colMeans(column)) else mean(column)
  }
  cells <- prod(lengths(values[factors]))
  columns <- lapply(c(0L, seq_len(ncol(uses))), function(term) {
    varied <- union(rev(factors), intersect(rownames(uses)[uses[, term]], names(values)))
    grid <- expand.grid(values[varied])
    frame <- typical[rep(1L, nrow(grid)), ]
    frame[varied] <- grid
    x <- stats::model.matrix(terms, frame, attr(parsed$X, "contrasts"))
    own <- x[, attr(x, "assign") == term, drop = FALSE]
    rowsum(own, rep_len(seq_len(cells), nrow(grid))) * cells / nrow(grid)
  })
  do.call(cbind, columns)[, colnames(parsed$X), drop = FALSE]
}
