# One condition against the baseline. `before` and `after` are essay-by-judge matrices of mean
# scores, NA where a cell is lost.

fewest_pairs <- 2L

# Two means closer than this differ by rounding alone.
rounding_error <- function(before, after) {
  1e-11 * max(abs(before), abs(after), 0, na.rm = TRUE)
}

# The effect for the judges with enough pairs, pooled if `pool`; else the reason why there is none.
fit_contrast <- function(before, after, pool, thorough) {
  noise <- rounding_error(before, after)
  d <- after - before
  d[which(abs(d) <= noise)] <- 0
  judges <- colSums(!is.na(d)) >= fewest_pairs
  if (sum(judges) < 1L + pool) {
    return(if (pool) "fewer than two judges have enough pairs" else "too few complete pairs")
  }
  essays <- rowSums(!is.na(d[, judges, drop = FALSE])) > 0L
  d <- d[essays, judges, drop = FALSE]
  before <- replace(before[essays, judges, drop = FALSE], is.na(d), NA)
  model <- tryCatch(
    if (pool) fit_pooled(before, d, noise, thorough) else fit_pairs(before, d, noise, thorough),
    error = function(error) list(error = conditionMessage(error))
  )
  if (is.character(model)) {
    return(model)
  }
  pairs <- colSums(!is.na(d))
  totals <- colSums(t(d) * round(4 * max(pairs) / pairs), na.rm = TRUE)
  test <- sign_flip_test(replace(totals, abs(totals) <= 10 * noise, 0))
  c(model, list(
    n_essays = nrow(d), n_moved = sum(rowSums(d != 0, na.rm = TRUE) > 0L),
    p_permutation = test$p_value, permutation = test$method
  ))
}

fit_pairs <- function(before, d, noise, thorough) {
  if (diff(range(d)) <= noise) {
    return(list(estimate = mean(d), degenerate = TRUE, model = "paired"))
  }
  n <- length(d)
  # Centring changes no figure reported here, and spares lme4 a loss of digits.
  data <- data.frame(
    score = c(before, before + d) - mean(before),
    condition = rep(0:1, each = n),
    essay = factor(rep(seq_len(n), 2L))
  )
  c(fit_coefficient(score ~ condition + (1 | essay), data, 2L, thorough), model = "paired")
}

fit_pooled <- function(before, d, noise, thorough) {
  seen <- !is.na(d)
  data <- data.frame(d = d[seen], judge = factor(col(d)[seen]), essay = factor(row(d)[seen]))
  coding <- stats::contr.sum(ncol(d))
  stats::contrasts(data$judge) <- coding

  # What is left within essays once each judge has a constant of its own.
  centred <- function(x) {
    x - (rowsum(x, data$essay) / rowSums(seen))[data$essay, , drop = FALSE]
  }
  within <- stats::lm.fit(centred(coding[data$judge, , drop = FALSE]), centred(data$d))
  additive <- max(abs(within$residuals)) <= 10 * noise
  if (within$df.residual - nrow(d) < 1L || (additive && within$rank < ncol(coding))) {
    return("the judges share too few essays")
  }
  if (additive) {
    levelled <- sweep(d, 2L, coding %*% within$coefficients)
    means <- fit_pairs(
      rowMeans(before, na.rm = TRUE), rowMeans(levelled, na.rm = TRUE), 10 * noise, thorough
    )
    return(replace(means, "model", "essay means"))
  }
  c(fit_coefficient(d ~ judge + (1 | essay), data, 1L, thorough), model = "pooled")
}
