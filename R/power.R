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

# The same figures for the permutation test, from a pilot's differences. An effect changes each of
# them by whole `steps`. `variance` is theirs before any effect.
stepped_figures <- function(differences, steps, variance, effect, n, level, target_power, most) {
  se <- stats::sd(differences) / sqrt(length(differences))
  if (mean(differences) < -1.96 * se) differences <- -differences
  power <- function(effect, n) stepped_power(differences, steps, variance, effect, n, level)
  # Power is a saw-tooth in places, so the way of halving is part of the definition.
  few <- 2
  enough <- most + 1
  while (few < enough) {
    middle <- (few + enough) %/% 2
    if (power(abs(effect), middle) >= target_power) enough <- middle else few <- middle + 1
  }
  detectable <- NA_real_
  if (2^(1 - n) <= level) {
    missed <- 0
    detectable <- sqrt(variance + mean(steps^2))
    while (power(detectable, n) < target_power) detectable <- 2 * detectable
    while (detectable - missed > 1e-7 * detectable) {
      middle <- (missed + detectable) / 2
      if (power(middle, n) >= target_power) detectable <- middle else missed <- middle
    }
  }
  list(
    power = power(abs(effect), n),
    n_required = if (enough > most) NA_real_ else enough,
    detectable_effect = detectable
  )
}

# The same with `calls` calls for each text. `before` and `after` are the pilot's calls, essay after
# essay, with NA after a text's last one. A call's variance needs `fewest` texts with repeats.
repeat_figures <- function(before, after, differences, steps, calls, fewest, n, ...) {
  sides <- lapply(list(before, after), matrix, nrow = length(differences), byrow = TRUE)
  counts <- lapply(sides, function(side) rowSums(!is.na(side)))
  within <- mapply(function(side, count) {
    each <- apply(side, 1L, stats::var, na.rm = TRUE)[count > 1]
    if (length(each) < fewest) NA_real_ else stats::weighted.mean(each, count[count > 1] - 1)
  }, sides, counts)
  within <- ifelse(is.na(within), rev(within), within)
  noise <- within * vapply(counts, function(count) mean(1 / count), 0)
  scores <- rowMeans(sides[[1L]], na.rm = TRUE)
  spread <- function(x) {
    if (diff(range(x)) > 1e-11 * max(abs(c(scores, x)))) stats::var(x) else 0
  }
  reliability <- function(between, within) between / (between + within / calls)
  between <- max(spread(differences) - sum(noise), 0)
  variance <- if (is.na(between)) spread(differences) else between + sum(within) / calls
  figures <- stepped_figures(differences, steps, variance, n = max(n, 2), ...)
  list(
    sd_between_texts = sqrt(between),
    sd_between_calls = sqrt(sum(within)),
    reliability_score = reliability(max(spread(scores) - noise[[1L]], 0), within[[1L]]),
    reliability_difference = reliability(between, sum(within)),
    power = if (n < 2) NA_real_ else figures$power,
    n_required = figures$n_required
  )
}

stepped_power <- function(differences, steps, variance, effect, n, level) {
  pairs <- length(differences)
  wanted <- effect + (differences - mean(differences)) * sqrt(pairs / (pairs - 1))
  taken <- (wanted - differences) / steps
  chance <- taken - floor(taken)
  variance <- variance + mean(steps^2 * chance * (1 - chance))
  if (effect == 0) {
    return(level * (variance > 0))
  }
  rises <- function(taken) differences + taken * steps > 1e-6 * effect
  rising <- mean((1 - chance) * rises(floor(taken)) + chance * rises(floor(taken) + 1))
  square <- variance + effect^2
  step <- min(sqrt(mean(steps^2)), square / effect)
  moving <- square / step^2
  min(
    paired_t_power(effect / sqrt(variance), n, level),
    stats::pbinom(ceiling(-log2(level)), n, min(rising, 1), lower.tail = FALSE),
    if (moving < 1 && n * moving < 2000) {
      sign_test_power(n, moving, max(0, 0.5 - 0.5 * effect * step / square), level)
    }
  )
}

sign_test_power <- function(n, moving, against, level) {
  moved <- 0:min(n, 3000)
  allowed <- stats::qbinom(level / 2, moved, 0.5)
  allowed <- allowed - (2 * stats::pbinom(allowed, moved, 0.5) > level * (1 + 1e-9))
  sum(stats::dbinom(moved, n, moving) * stats::pbinom(allowed, moved, against))
}
