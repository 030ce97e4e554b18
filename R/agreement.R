# Agreement between two sets of scores, computed apart from scikit-learn's to check it.

agreement_figures <- function(human, machine, second_human = NULL) {
  paired <- !is.na(human) & !is.na(machine)
  human <- human[paired]
  machine <- machine[paired]
  varies <- function(x) length(human) > 1L && any(x != x[1L])
  list(
    qwk = if (varies(c(human, machine))) quadratic_kappa(human, machine) else NA_real_,
    correlation = if (varies(human) && varies(machine)) stats::cor(human, machine) else NA_real_,
    smd = if (varies(human)) mean(machine - human) / stats::sd(human) else NA_real_,
    prmse = true_score_prmse(human, second_human[paired], machine)
  )
}

# The weights are squared distances between scores, so a level that nobody used still counts.
# Chance pairs each human score with every machine score.
quadratic_kappa <- function(human, machine) {
  centre <- mean(machine)
  chance <- mean((human - centre)^2) + mean((machine - centre)^2)
  1 - mean((human - machine)^2) / chance
}

# The share of true-score variance that the machine explains. `second` may have gaps.
true_score_prmse <- function(first, second, machine) {
  twice <- !is.na(second)
  if (!any(twice)) {
    return(NA_real_)
  }
  count <- 1 + twice
  level <- ifelse(twice, (first + second) / 2, first)
  error <- mean((first - second)[twice]^2) / 2
  between <- sum(count * (level - stats::weighted.mean(level, count))^2)
  true_variance <- (between - (length(level) - 1) * error) /
    (sum(count) - stats::weighted.mean(count, count))
  if (all(level == level[1L]) || true_variance <= 1e-12 * error) {
    return(NA_real_)
  }
  1 - stats::weighted.mean((level - machine)^2 - error / count, count) / true_variance
}
