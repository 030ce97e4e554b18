# The variance of scores, split over essay, judge, essay:judge and call.

# A row a call, and every judge has scored every essay. One judge gives essay and call only.
variance_components <- function(essay, judge, score, thorough = FALSE) {
  noise <- rounding_error(score, score)
  spread <- function(x) if (diff(range(x)) > noise) stats::var(x) else 0
  calls <- table(essay, judge)
  means <- tapply(score, list(essay, judge), mean)
  within <- score - stats::ave(score, essay, judge)
  call <- if (max(abs(within)) > noise) sum(within^2) / sum(calls - 1) else 0

  if (ncol(means) == 1L) {
    if (call == 0) {
      return(list(essay = spread(c(means)), call = 0))
    }
    data <- data.frame(score = score - mean(score), essay = factor(essay))
    fit <- fit_coefficient(score ~ 1 + (1 | essay), data, 1L, thorough)
    return(list(essay = fit$var_essay, call = fit$var_residual))
  }

  fit <- list(var_essay = spread(rowMeans(means)), var_residual = 0)
  if (any(apply(means - rowMeans(means), 2L, spread) > 0)) {
    data <- data.frame(
      score = c(means) - mean(means), essay = factor(row(means)), judge = factor(col(means))
    )
    fit <- fit_coefficient(score ~ judge + (1 | essay), data, 1L, thorough)
  }
  split <- list(
    essay = fit$var_essay,
    judge = max(spread(colMeans(means)) - fit$var_residual / nrow(means), 0),
    `essay:judge` = max(fit$var_residual - call * mean(1 / calls), 0)
  )
  if (any(calls > 1L)) c(split, call = call) else split
}
