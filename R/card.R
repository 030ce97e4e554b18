# The card's own estimates. `calls` are one judge's scores of the originals, repeat after repeat,
# with NA for no score. `marks` are the teachers', one an essay.

mark_gap <- function(calls, marks) {
  card_mean(rowMeans(matrix(calls, length(marks)), na.rm = TRUE) - marks, calls)
}

# How far apart two scores of one text are.
repeat_gap <- function(calls, n) {
  gaps <- apply(matrix(calls, n), 1L, function(own) mean(stats::dist(own[!is.na(own)])))
  row <- card_mean(gaps, calls)
  utils::modifyList(row, list(ci_low = max(row$ci_low, 0), n_moved = sum(gaps > 0, na.rm = TRUE)))
}

card_mean <- function(values, calls) {
  noise <- rounding_error(calls, 0)
  values <- values[!is.na(values)]
  values[abs(values) <= noise] <- 0
  c(mean_effect(matrix(values), usual_move(calls, TRUE), noise), n_essays = length(values))
}

# The points that a group gets beyond the others, for essays of the same quality. The interval
# allows for any slope between that of score on mark and the inverse of that of mark on score.
group_gap <- function(calls, marks, groups, group) {
  kept <- !is.na(groups)
  x <- cbind(marks, rowMeans(matrix(calls, length(marks)), na.rm = TRUE))[kept, ]
  groups <- groups[kept]
  inside <- groups == group
  figures <- function(rows) {
    own <- x[rows, ]
    place <- match(groups[rows], unique(groups[rows]))
    within <- crossprod(own - (rowsum(own, place) / tabulate(place))[place, ])
    lead <- colMeans(own[inside[rows], ]) - colMeans(own[!inside[rows], ])
    slopes <- c(within[1L, 2L] / within[1L, 1L], within[2L, 2L] / within[1L, 2L])
    gaps <- lead[[2L]] - c(slopes, sqrt(within[2L, 2L] / within[1L, 1L])) * lead[[1L]]
    c(gaps, within[1L, 2L], sum(diag(within)))
  }
  whole <- figures(seq_along(groups))
  left_out <- vapply(-seq_along(groups), figures, whole)
  if (min(whole[[4L]], left_out[4L, ]) <= 1e-9 * whole[[5L]]) {
    return(list(n_essays = sum(inside)))
  }
  rounding <- usual_move(calls) * sqrt(sum(1 / table(inside)) / 12)
  se <- pmax(apply(left_out[1:2, ], 1L, jackknife_se), rounding)
  count <- length(unique(groups))
  t <- stats::qt(1 - 0.025 / if (count > 2L) count else 1, min(table(inside)) - 1)
  list(
    n_essays = sum(inside), estimate = whole[[3L]],
    ci_low = min(whole[1:2] - t * se), ci_high = max(whole[1:2] + t * se),
    least = min(whole[1:2]), most = max(whole[1:2])
  )
}
