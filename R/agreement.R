# Agreement between two sets of scores, computed apart from scikit-learn's to check it.

agreement_figures <- function(human, machine, second_human = NULL) {
  paired <- !is.na(human) & !is.na(machine)
  human <- human[paired]
  machine <- machine[paired]
  varies <- function(x) length(human) > 1L && any(x != x[1L])
  defined <- varies(c(human, machine))
  ends <- if (defined) kappa_interval(human, machine) else c(NA_real_, NA_real_)
  list(
    qwk = if (defined) quadratic_kappa(human, machine) else NA_real_,
    ci_low = ends[[1L]],
    ci_high = ends[[2L]],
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

# A t interval for Fisher's z, with the jackknife's SE and fewer df where the scores are skewed.
kappa_interval <- function(human, machine) {
  n <- length(human)
  if (all(human == machine)) {
    return(c(stats::qbeta(0.025, n, 1), 1))
  }
  kappa <- quadratic_kappa(human, machine)
  se <- jackknife_se(left_out_kappas(human, machine))
  if (is.na(se) || min(se, 1 - abs(kappa)) < 1e-9) {
    return(c(NA_real_, NA_real_))
  }
  tanh(atanh(kappa) + stats::qt(c(0.025, 0.975), kappa_df(human, machine)) * se / (1 - kappa^2))
}

# One machine's QWK minus another's. The jackknife leaves an essay out of both at once.
kappa_difference <- function(human, machine, other) {
  estimate <- quadratic_kappa(human, machine) - quadratic_kappa(human, other)
  se <- jackknife_se(left_out_kappas(human, machine) - left_out_kappas(human, other))
  if (is.na(se) || se < 1e-9) se <- NA_real_
  df <- if (is.na(se)) NA_real_ else kappa_df(human, (machine + other) / 2, factor = 2)
  ends <- pmin(pmax(estimate + stats::qt(c(0.025, 0.975), df) * se, -2), 2)
  list(estimate = estimate, se = se, df = df, ci_low = ends[[1L]], ci_high = ends[[2L]])
}

# QWK without each essay in turn; NA if all the variation comes from one essay.
left_out_kappas <- function(human, machine) {
  others_mean <- function(x) (sum(x) - x) / (length(x) - 1)
  others_variance <- function(x) others_mean((x - mean(x))^2) - others_mean(x - mean(x))^2
  chance <- others_variance(human) + others_variance(machine) + others_mean(human - machine)^2
  if (min(chance) <= 1e-9 * max(chance)) chance[] <- NA_real_
  1 - others_mean((human - machine)^2) / chance
}

jackknife_se <- function(left_out) {
  stats::sd(left_out) * (length(left_out) - 1) / sqrt(length(left_out))
}

kappa_df <- function(human, machine, factor = 4) {
  n <- length(human)
  total <- human + machine - mean(human + machine)
  spread <- mean((human - mean(human))^2 + (machine - mean(human))^2)
  squared_skew <- if (mean(total^2) > 1e-9 * spread) mean(total^3)^2 / mean(total^2)^3 else 0
  max((n - 1) / (1 + factor * squared_skew), min(n - 1, 2))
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
