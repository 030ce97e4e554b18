# The two-sided sign-flip permutation test. Sums of doubles break ties at random, so the
# differences are scaled to whole numbers and their distribution is counted exactly.

exact_work_limit <- 1e8
smallest_p <- 1e-300

sign_flip_test <- function(differences, draws = 9999L, seed = 1L) {
  if (!is.numeric(differences) || !all(is.finite(differences))) {
    stop("`differences` must be finite numbers.", call. = FALSE)
  }
  moved <- differences[abs(differences) > 1e-10 * max(abs(differences), 0)]
  if (!length(moved)) {
    return(list(p_value = 1, method = "exact"))
  }
  steps <- whole_steps(moved)
  if (!is.null(steps)) {
    smaller_side <- min(sum(steps[steps > 0]), -sum(steps[steps < 0]))
    if (smaller_side * length(steps) <= exact_work_limit) {
      p <- 2 * subset_sum_at_most(abs(steps), smaller_side)
      return(list(p_value = min(1, max(p, smallest_p)), method = "exact"))
    }
    moved <- steps
  }
  list(p_value = monte_carlo_p(moved, draws, seed), method = "monte-carlo")
}

# The values as whole multiples of their largest common step, or NULL if they have none.
whole_steps <- function(values) {
  ratios <- values / min(abs(values))
  off_lattice <- function(x) abs(x - round(x)) > 1e-9 * abs(x)
  multiple <- 1
  while (multiple * max(abs(ratios)) <= 1e6) {
    off <- ratios[off_lattice(multiple * ratios)]
    if (!length(off)) {
      return(round(multiple * ratios))
    }
    factors <- which(!off_lattice(seq_len(10000L) * multiple * off[[1L]]))
    if (!length(factors)) break
    multiple <- multiple * factors[[1L]]
  }
  NULL
}

# P(a random subset of `sizes` sums to at most `limit`), by convolution.
subset_sum_at_most <- function(sizes, limit) {
  mass <- 1
  for (size in sort(sizes)) {
    if (size > limit) {
      mass <- mass / 2
    } else {
      gap <- numeric(size)
      mass <- (c(mass, gap) + c(gap, mass)) / 2
      if (length(mass) > limit + 1) length(mass) <- limit + 1
    }
  }
  sum(mass)
}

monte_carlo_p <- function(values, draws, seed) {
  callers_seed <- globalenv()[[".Random.seed"]]
  on.exit(
    if (is.null(callers_seed)) {
      rm(".Random.seed", envir = globalenv())
    } else {
      list2env(list(.Random.seed = callers_seed), globalenv())
    }
  )
  set.seed(seed, kind = "Mersenne-Twister")
  runs <- rle(sort(abs(values)))
  sums <- numeric(draws)
  for (i in seq_along(runs$values)) {
    count <- runs$lengths[[i]]
    sums <- sums + runs$values[[i]] * (2 * stats::rbinom(draws, count, 0.5) - count)
  }
  hits <- sum(abs(sums) >= abs(sum(values)) - 1e-12 * sum(abs(values)))
  (hits + 1) / (draws + 1)
}
