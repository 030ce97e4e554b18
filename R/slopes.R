# A regression of the cell means within essays, for each judge. A slope is a list of:
#   name, conditions
#   terms           essay-by-condition matrices, NA to leave a cell out. The last one is tested
# The SE is the CR2 sandwich, clustered by essay or by task, with Bell and McCaffrey's df.

empty_slope <- list(
  judge = NA_character_, condition = NA_character_, n_essays = NA_integer_, n_moved = NA_integer_,
  estimate = NA_real_, se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_,
  p_value = NA_real_, degenerate = FALSE
)

slope_effects <- function(design, slopes) {
  cluster <- if (design$clustered) design$cluster else seq_along(design$essays)
  rows <- lapply(slopes, function(slope) {
    own <- sapply(design$judges, simplify = FALSE, function(judge) {
      y <- do.call(cbind, lapply(slope$conditions, cell_means, design = design, judges = judge))
      judge_slope(y, slope$terms, cluster)
    })
    lapply(names(design$members), function(judge) {
      parts <- Filter(length, own[design$members[[judge]]])
      if (length(parts) > !judge %in% design$judges) {
        c(list(judge = judge, condition = slope$name), mean_of_slopes(parts))
      }
    })
  })
  as_rows(Filter(length, do.call(c, unname(rows))), empty_slope)
}

# Whether few essays or clusters decide each slope, so that its interval may be too narrow.
is_sparse_slope <- function(rows) {
  (rows$n_moved < sparse_below | rows$df < sparse_below) %in% TRUE
}

# NULL if the data do not fix the slope, or if it rests on one cluster alone.
judge_slope <- function(y, terms, cluster) {
  seen <- !is.na(y + Reduce(`+`, terms))
  seen <- seen & rowSums(seen) > 1L
  centred <- function(x) (x - rowMeans(replace(x, !seen, NA), na.rm = TRUE))[seen]
  p <- length(terms)
  if (!any(seen)) {
    return(NULL)
  }
  fit <- stats::lm.fit(do.call(cbind, lapply(terms, centred)), centred(y))
  if (fit$rank < p) {
    return(NULL)
  }
  # The slope is v'Q'y, so a cluster enters only through its own p x p part of Q'Q.
  q <- qr.Q(fit$qr)
  v <- replace(numeric(p), p, 1 / qr.R(fit$qr)[p, p])
  owner <- factor(cluster, unique(cluster))[row(y)[seen]]
  parts <- vapply(split(seq_along(owner), owner), function(rows) {
    own <- q[rows, , drop = FALSE]
    leverage <- eigen(crossprod(own), symmetric = TRUE)
    free <- leverage$values < 1 - 1e-9
    loadings <- drop(v %*% leverage$vectors)
    a <- own %*% leverage$vectors %*% (free * loadings / sqrt(1 - free * leverage$values))
    c(sum(a * fit$residuals[rows]), sum(a^2), sum(loadings[!free]^2), crossprod(own, a))
  }, numeric(3L + p))
  if (sum(parts[3L, ]) > 1e-9 * sum(v^2)) {
    return(NULL)
  }
  links <- parts[-(1:3), , drop = FALSE]
  shares <- parts[2L, ] - colSums(links^2)
  squares <- sum(shares^2) + sum(tcrossprod(links)^2) - sum(colSums(links^2)^2)
  noise <- 10 * rounding_error(y, 0)
  list(
    estimate = fit$coefficients[[p]], scores = parts[1L, ], df = sum(shares)^2 / squares,
    noise = noise * abs(v[[p]]) * sqrt(sum(seen)), essays = rowSums(seen) > 0L,
    moved = rowSums(replace(seen, seen, abs(centred(y)) > noise)) > 0L
  )
}

# A pool is the mean of its judges' slopes, with Welch's df, and no more than its best judge has.
mean_of_slopes <- function(parts) {
  each <- function(name) do.call(cbind, lapply(parts, `[[`, name))
  row <- list(n_essays = sum(rowSums(each("essays")) > 0L))
  row$n_moved <- sum(rowSums(each("moved")) > 0L)
  se <- sqrt(sum(rowMeans(each("scores"))^2))
  if (se <= max(each("noise"))) {
    return(c(row, estimate = mean(each("estimate")), degenerate = TRUE))
  }
  own <- colSums(each("scores")^2)
  df <- min(sum(own)^2 / sum(own^2 / each("df")), max(each("df")))
  c(row, t_figures(mean(each("estimate")), se, df))
}
