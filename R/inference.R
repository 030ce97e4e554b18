# The interval that holds for a mean, and the p-value that inverts it.

interval_levels <- c(ci = 0.95, ci90 = 0.9) # by the prefix of their columns

# The mean of the judges' mean differences, from an essay-by-judge matrix with NA for no pair.
mean_effect <- function(d, step, noise) {
  model <- mean_of_judges(d, noise)
  sparse <- is_sparse(d, 10 * noise)
  utils::modifyList(model, interval_and_p(contributions(d), model, step, largest_weight(d), sparse))
}

# `values` has one value for each independent unit, and their mean is the estimate. A score moves by
# `step` at a time, and a move of one point changes a value by at most `weight`. `model` has the
# estimate, and its se and df unless the values do not vary.
interval_and_p <- function(values, model, step, weight = 1, sparse = FALSE, clustered = FALSE) {
  se <- c(model[["se"]], NA_real_)[[1L]]
  df <- c(model[["df"]], NA_real_)[[1L]]
  estimate <- model[["estimate"]]
  thin <- sparse || is.na(se)
  seen <- if (is.na(se)) 0 else mean(scale(values, scale = spread_of(values))^3)
  skew <- if (thin) NA_real_ else seen
  # Cochran's rule: the t interval needs more than 25 x skewness^2 essays.
  skewed <- !thin && !clustered && length(values) < 25 * skew^2
  row <- list(sparse = sparse, skewed = skewed, skewness = skew, ci_method = "t")
  p <- 2 * stats::pt(-abs(estimate / se), df)
  lean <- (if (clustered) seen else feared_skewness(seen, df)) / sqrt(length(values))
  bounds <- NULL
  if (thin || skewed) {
    centre <- stats::median(values)
    reach <- max(abs(values - centre), 2 * step * weight)
    # A bound that reaches twice as far as any value allows for a long tail already.
    if (reach >= 1.999999 * max(abs(values - centre))) lean <- 0
    bounds <- list(
      low = mean_bound(-c(values, centre - reach)), high = mean_bound(c(values, centre + reach))
    )
    p <- max(p, 2 * min(bounds$low$above_zero, bounds$high$above_zero), na.rm = TRUE)
    row[c("ci_method", "sparse_reach")] <- list("sparse", reach / weight)
  }
  # Mild skewness costs a 95% interval on one side what it gains on the other. The 90% interval
  # serves one-sided tests, so its end on the long side gets Johnson's (1978) correction.
  tails <- (1 + interval_levels) / 2
  for (side in c("low", "high")) {
    sign <- if (side == "low") -1 else 1
    ends <- sign * estimate + se * stats::qt(tails, df)
    if (length(bounds)) ends <- pmax(ends, bounds[[side]]$quantile(tails), na.rm = TRUE)
    stretch <- max(sign * lean * se, 0, na.rm = TRUE) * (2 * stats::qnorm(0.95)^2 + 1) / 6
    ends <- c(ends[[1L]], min(ends + c(0, stretch)))
    row[paste(names(tails), side, sep = "_")] <- as.list(sign * ends)
  }
  p <- min(max(p, smallest_p), 1)
  c(row, p_value = p, p_skew = p_skew(p, df, -base::sign(estimate) * lean))
}

spread_of <- function(x) {
  sqrt(mean((x - mean(x))^2))
}

# A sample misleads when it has missed the long tail, and then shows little of the skewness.
feared_skewness <- function(seen, df) {
  sign(seen) * min(abs(seen) * (1 + 80 / df), 5)
}

# `p` for Holm's stricter levels. `lean` is the skewness that points back to 0, over the root of n.
# Of Johnson's correction to a quantile q, lean x q^2 / 3, the part beyond the 5% level is added.
p_skew <- function(p, df, lean) {
  if (!isTRUE(lean > 0 && p < 0.05)) {
    return(p)
  }
  reached <- lean * stats::qt(0.025, df)^2 / 3 - stats::qt(p / 2, df)
  max(p, 2 * stats::pt(-reached / (0.5 + sqrt(0.25 + lean * reached / 3)), df))
}

# The mean under flat Dirichlet weights, as the beta distribution of that mean and variance. With
# one unseen value at the top, its quantile is Gaffke's upper bound.
mean_bound <- function(x) {
  gaps <- abs(range(x) - mean(x))
  shapes <- (prod(gaps) * (length(x) + 1) / spread_of(x)^2 - 1) * gaps / sum(gaps)
  list(
    quantile = function(p) min(x) + sum(gaps) * stats::qbeta(p, shapes[[1L]], shapes[[2L]]),
    above_zero = stats::pbeta(max(x) / sum(gaps), shapes[[2L]], shapes[[1L]])
  )
}
