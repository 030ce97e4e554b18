# Power of the two-sided paired t test, computed apart from statsmodels' to check it.

power_figures <- function(effect, sd, n, correlation, comparisons, alpha, target_power, most) {
  if (!is.null(correlation)) sd <- sd * sqrt(2 - 2 * correlation)
  size <- abs(effect) / sd
  shortfall <- function(size, n) paired_t_power(size, n, alpha / comparisons) - target_power
  n_required <- if (shortfall(size, most) < 0) {
    NA_real_
  } else if (shortfall(size, 2) >= 0) {
    2
  } else {
    ceiling(stats::uniroot(function(n) shortfall(size, n), c(2, most), tol = 1e-9)$root)
  }
  detectable <- stats::uniroot(shortfall, c(0, 1 / sqrt(n)), n = n, extendInt = "upX", tol = 1e-14)
  list(
    power = paired_t_power(size, n, alpha / comparisons),
    n_required = n_required,
    detectable_effect = detectable$root * sd
  )
}

paired_t_power <- function(size, n, level) {
  shift <- size * sqrt(n)
  if (shift < 37) {
    test <- stats::power.t.test(n, size, sig.level = level, type = "paired", strict = TRUE)
    return(test$power)
  }
  # Past a noncentrality of 37.62 pt() is only approximate, and badly so with few essays.
  critical <- stats::qt(level / 2, n - 1, lower.tail = FALSE)
  rejects <- function(z) {
    stats::dnorm(z) * stats::pchisq((n - 1) * ((z + shift) / critical)^2, n - 1)
  }
  stats::integrate(rejects, -9, 9, rel.tol = 1e-10)$value
}
