# What R computes from the differences in closed form. `d` has a row for each essay (or cluster)
# and a column for each judge, with NA for a lost pair.

sparse_below <- 20L

t_figures <- function(estimate, se, df) {
  half_width <- stats::qt(0.975, df) * se
  list(
    estimate = estimate, se = se, df = df,
    ci_low = estimate - half_width, ci_high = estimate + half_width,
    p_value = 2 * stats::pt(-abs(estimate / se), df)
  )
}

# The mean of the judges' means, with a sandwich SE clustered by row and Welch's df. Each judge has
# a variance of its own. Without gaps this is the t test on the rows' means. `free` has each
# judge's df.
mean_of_judges <- function(d, noise, free = n - 1) {
  n <- colSums(!is.na(d))
  means <- colMeans(d, na.rm = TRUE)
  se <- sqrt(sum(row_influence(d)^2))
  if (se <= noise) {
    return(list(estimate = mean(means), degenerate = TRUE))
  }
  own <- apply(d, 2L, stats::var, na.rm = TRUE) / n
  t_figures(mean(means), se, min(sum(own)^2 / sum(own^2 / free), nrow(d) - 1))
}

# Each row's part in the error of the mean of the judges' means. The squares add up to its variance.
row_influence <- function(d) {
  n <- colSums(!is.na(d))
  rowSums(scale(d, colMeans(d, na.rm = TRUE), ncol(d) * sqrt(n * (n - 1))), na.rm = TRUE)
}

# One value a row, whose mean is the mean of the judges' means.
contributions <- function(d) {
  means <- colMeans(d, na.rm = TRUE)
  mean(means) + rowSums(scale(d, means, ncol(d) * colMeans(!is.na(d))), na.rm = TRUE)
}

# The most that a move of one point changes a row's contribution.
largest_weight <- function(d) {
  max((!is.na(d)) %*% (1 / colMeans(!is.na(d)))) / ncol(d)
}

# Whole numbers, as the exact test needs, that weigh the judges' means equally. They are refined
# until their error is small beside an SE; else judges with opposite effects add up to an effect.
judge_weights <- function(pairs) {
  size <- 4
  repeat {
    ideal <- size * (max(pairs) / pairs)
    if (max(abs(round(ideal) / ideal - 1)) <= 0.2 / sqrt(max(pairs))) {
      return(round(ideal))
    }
    size <- size + 1
  }
}

# Whether too few essays moved, or moved unlike the rest, to show the spread. A judge with few of a
# pool's essays carries most of its variance, so it counts alone too.
is_sparse <- function(d, noise) {
  few <- function(part) {
    essays <- function(marked) sum(rowSums(marked, na.rm = TRUE) > 0L)
    unlike <- abs(sweep(part, 2L, apply(part, 2L, stats::median, na.rm = TRUE))) > noise
    essays(part != 0) < sparse_below || essays(unlike) < min(sparse_below, nrow(part) / 2)
  }
  small <- which(2 * colSums(!is.na(d)) <= nrow(d))
  few(d) || any(vapply(small, function(j) few(d[!is.na(d[, j]), j, drop = FALSE]), NA))
}
