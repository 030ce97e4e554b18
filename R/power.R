# Power of the test of one contrast, computed apart from Python's to check it.

power_figures <- function(effect, sd, n, correlation, comparisons, alpha, target_power, most) {
  if (!is.null(correlation)) sd <- sd * sqrt(2 - 2 * correlation)
  power <- function(effect, n) normal_power(effect, sd, n, alpha / comparisons, n < sparse_below)
  solve_power(power, abs(effect), n, sd, target_power, most)
}

# Power is a saw-tooth in places, so the way of halving is part of the definition.
solve_power <- function(power, effect, n, scale, target_power, most) {
  few <- 2
  enough <- most + 1
  while (few < enough) {
    middle <- (few + enough) %/% 2
    if (power(effect, middle) >= target_power) enough <- middle else few <- middle + 1
  }
  detectable <- NA_real_
  if (!is.null(scale) && power(1e9 * scale, n) >= target_power) {
    missed <- 0
    detectable <- scale
    while (power(detectable, n) < target_power) detectable <- 2 * detectable
    while (detectable - missed > 1e-7 * detectable) {
      middle <- (missed + detectable) / 2
      if (power(middle, n) >= target_power) detectable <- middle else missed <- middle
    }
  }
  list(
    power = power(effect, n),
    n_required = if (enough > most) NA_real_ else enough,
    detectable_effect = detectable
  )
}

# For normal differences. `sparse` is the chance that the interval is the sparse one.
normal_power <- function(effect, sd, n, level, sparse, step = 0) {
  finest <- 2^(1 - min(n, 60)) # the exact test's p-values are multiples of this
  if (finest > level) {
    return(0)
  }
  most <- if (2 * finest > level) sum(stats::pnorm(c(-1, 1) * effect / sd)^n) else 1
  wider <- sd * (1 + 0.5 / n) # for samples with a far value
  by_t <- wider / sqrt(n) * stats::qt(max(level, 0.001) / 2, n - 1, lower.tail = FALSE)
  samples <- rle(needed_p(max(level, 0.001), n))
  powers <- vapply(samples$values, FUN.VALUE = 0, function(needed) {
    power <- min(paired_t_power(effect / sd, n, min(finest * floor(level / finest), needed)), most)
    if (sparse < 1e-6) {
      return(power)
    }
    least <- pmax(vapply(c(step, 0), least_mean, 0, sd = wider, n = n, needed = needed), by_t)
    spread <- sqrt(sd^2 / n + least[[2L]]^2 / (2 * n - 2))
    power - sparse * max(power - sum(stats::pnorm(c(-1, 1) * effect, least[[1L]], spread)), 0)
  })
  stats::weighted.mean(powers, samples$lengths)
}

# The mean at which the p-value of a typical sample's bound is the one `needed`.
least_mean <- function(step, sd, n, needed) {
  typical <- sd * c(scale(stats::qnorm(stats::ppoints(n, 0.7))))
  excess <- function(mean) {
    interval_and_p(typical + mean, list(estimate = mean), step, sparse = TRUE)$p_value - needed
  }
  ends <- c(0, 2 * step + 10 * sd)
  stats::uniroot(excess, ends, tol = 1e-10 * (step + sd), extendInt = "downX")$root
}

# What p_value must reach, so that p_skew reaches `level`, in samples that are equally likely. By
# chance, half of all normal samples have a skewness that points back to 0.
needed_p <- function(level, n) {
  if (level >= 0.05 || n >= 50) {
    return(level)
  }
  seen <- stats::qnorm(stats::ppoints(6L, 0.5), sd = sqrt(6 * (n - 2) / ((n + 1) * (n + 3))))
  lean <- vapply(pmax(seen, 0), feared_skewness, 0, df = n - 1) / sqrt(n)
  q <- stats::qt(c(level, 0.05) / 2, n - 1)
  2 * stats::pt(q[[1L]] + lean * diff(q^2) / 3, n - 1)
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

# The same figures from a pilot's `differences`, which an effect changes by whole `step`s.
# `variance` is theirs before any effect, and `kept` the share of pairs that are complete.
stepped_figures <- function(pilot, effect, n, level, target_power, most, detect = TRUE) {
  se <- stats::sd(pilot$differences) / sqrt(length(pilot$differences))
  if (mean(pilot$differences) < -1.96 * se) pilot$differences <- -pilot$differences
  known <- new.env()
  power <- function(effect, n) {
    stepped_power(pilot, effect, floor(n * pilot$kept + 1e-9), level, known)
  }
  scale <- if (detect) sqrt(pilot$variance + pilot$step^2)
  solve_power(power, abs(effect), n, scale, target_power, most)
}

# The same with `calls` calls for each text. `before` and `after` are the pilot's calls, essay after
# essay, with NA after a text's last one. A call's variance needs `fewest` texts with repeats.
repeat_figures <- function(before, after, pilot, calls, fewest, n, ...) {
  sides <- lapply(list(before, after), matrix, nrow = length(pilot$differences), byrow = TRUE)
  counts <- lapply(sides, function(side) rowSums(!is.na(side)))
  within <- mapply(function(side, count) {
    each <- apply(side, 1L, stats::var, na.rm = TRUE)[count > 1]
    if (length(each) < fewest) NA_real_ else stats::weighted.mean(each, count[count > 1] - 1)
  }, sides, counts)
  within <- ifelse(is.na(within), rev(within), within)
  noise <- within * vapply(counts, function(count) mean(1 / count), 0)
  scores <- rowMeans(sides[[1L]], na.rm = TRUE)
  differences <- rowMeans(sides[[2L]], na.rm = TRUE) - scores
  spread <- function(x) {
    if (diff(range(x)) > 1e-11 * max(abs(c(scores, x)))) stats::var(x) else 0
  }
  reliability <- function(between, within) between / (between + within / calls)
  between <- max(spread(differences) - sum(noise), 0)
  pilot$variance <- if (is.na(between)) spread(differences) else between + sum(within) / calls
  figures <- stepped_figures(pilot, n = max(n, 2), detect = FALSE, ...)
  list(
    sd_between_texts = sqrt(between),
    sd_between_calls = sqrt(sum(within)),
    reliability_score = reliability(max(spread(scores) - noise[[1L]], 0), within[[1L]]),
    reliability_difference = reliability(between, sum(within)),
    power = if (n < 2) NA_real_ else figures$power,
    n_required = figures$n_required
  )
}

# `known` keeps the results of losses_allowed().
stepped_power <- function(pilot, effect, n, level, known) {
  differences <- pilot$differences
  pairs <- length(differences)
  wanted <- effect + (differences - mean(differences)) * sqrt(pairs / (pairs - 1))
  taken <- (wanted - differences) / pilot$step
  chance <- taken - floor(taken)
  unseen <- (any(differences != 0) && mean(differences != 0) < 0.5) / pairs # one more move
  variance <- pilot$variance + pilot$step^2 * (mean(chance * (1 - chance)) + unseen)
  if (effect == 0 || 2^(1 - n) > level) {
    return(level * (variance > 0 && 2^(1 - n) <= level))
  }
  share <- function(size) {
    moves <- function(taken) size(differences + taken * pilot$step) > 1e-6 * effect
    min(mean((1 - chance) * moves(floor(taken)) + chance * moves(floor(taken) + 1)), 1)
  }
  gap <- max(pilot$gap, 0.6 * pilot$gap + 3 * pilot$score_sd / n)
  square <- variance + effect^2
  step <- min(pilot$step, square / effect, sqrt(square / share(abs)))
  moving <- min(square / step^2, 1)
  quiet <- square < pilot$step^2 * (1 - 1e-9)
  sparse <- if (quiet) 0 else stats::pbinom(sparse_below - 1, n, share(abs))
  min(
    normal_power(effect, max(sqrt(variance), 1e-9 * effect), n, level, sparse, gap),
    stats::pbinom(ceiling(-log2(level)), n, share(identity), lower.tail = FALSE),
    if (quiet && n * moving < 2000) {
      against <- max(0, 0.5 - 0.5 * effect * step / square)
      sign_test_power(n, moving, against, level, ceiling(4 * gap / step - 1e-6) / 4, known)
    }
  )
}

sign_test_power <- function(n, moving, against, level, gap, known) {
  moved <- 0:min(n, 3000)
  allowed <- stats::qbinom(level / 2, moved, 0.5)
  allowed <- allowed - (2 * stats::pbinom(allowed, moved, 0.5) > level * (1 + 1e-9))
  if (n * moving < 90) {
    key <- paste(min(n, 500), gap)
    if (is.null(known[[key]])) known[[key]] <- losses_allowed(min(n, 500), max(level, 0.001), gap)
    few <- seq_along(known[[key]])
    allowed[few] <- pmin(allowed[few], known[[key]])
  }
  sum(stats::dbinom(moved, n, moving) * stats::pbinom(allowed, moved, against))
}

# For 0 to 30 moves, how many may be down while the interval leaves out zero.
losses_allowed <- function(n, level, gap) {
  Reduce(function(allowed, moved) {
    counts <- c(moved - allowed - 1, allowed + 1, n - moved)
    d <- matrix(rep(c(1, -1, 0), counts))
    allowed + (counts[[1L]] > counts[[2L]] && mean_effect(d, gap, 1e-9)$p_skew <= level)
  }, seq_len(min(n, 30)), -1, accumulate = TRUE)
}
