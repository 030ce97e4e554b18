# One paired effect. `before` and `after` are essay-by-judge matrices of mean
# scores, NA where a cell is lost. `settings` is the design.

fewest_pairs <- 2L

# Two means closer than this differ by rounding alone.
rounding_error <- function(before, after) {
  1e-11 * max(abs(before), abs(after), 0, na.rm = TRUE)
}

# The differences of the judges with enough pairs, or the reason why there are none. `units` are
# the independent rows: the differences themselves, or their clusters' means. `values` has a row
# for every essay or cluster. With `baseline`, they allow for the essays that have only that score.
pair_up <- function(before, after, pool, cluster, baseline = NULL) {
  noise <- rounding_error(before, after)
  d <- after - before
  d[which(abs(d) <= noise)] <- 0
  units <- d
  if (!is.null(cluster)) {
    units <- rowsum(d, cluster, na.rm = TRUE) / rowsum(1 * !is.na(d), cluster)
  }
  judges <- colSums(!is.na(units)) >= fewest_pairs
  if (sum(judges) < 1L + pool) {
    few <- if (is.null(cluster)) "too few complete pairs" else "too few clusters"
    return(if (pool) "fewer than two judges have enough pairs" else few)
  }
  adjusted <- lapply(which(judges), function(j) {
    if (length(baseline)) jackknife_values(d[, j], baseline[, j], cluster, noise)
  })
  values <- units[, judges, drop = FALSE]
  values[, lengths(adjusted) > 0L] <- as.numeric(unlist(adjusted))
  filled <- function(x) rowSums(!is.na(x[, judges, drop = FALSE])) > 0L
  list(
    d = d[filled(d), judges, drop = FALSE], units = units[filled(units), judges, drop = FALSE],
    essays = filled(d), judges = judges, noise = noise, clustered = !is.null(cluster),
    values = values, adjusted = lengths(adjusted) > 0L
  )
}

# The effect, with the mixed model's own figures for the checks; or the reason why there is none.
fit_paired <- function(before, pairs, step, settings) {
  d <- pairs$d
  before <- replace(before[pairs$essays, pairs$judges, drop = FALSE], is.na(d), NA)
  model <- tryCatch(
    if (pairs$clustered) {
      list(model = "cluster means", n_clusters = nrow(pairs$units))
    } else if (ncol(d) > 1L) {
      fit_pooled(before, d, pairs$noise, settings)
    } else {
      fit_pairs(before, d, pairs$noise, settings)
    },
    error = function(error) list(error = conditionMessage(error))
  )
  if (is.character(model)) {
    return(model)
  }
  figures <- intersect(names(model), c("estimate", "se", "df", "ci_low", "ci_high"))
  own <- stats::setNames(model[figures], sprintf("model_%s", figures))
  holds <- isFALSE(model[["singular"]]) && !any(pairs$adjusted)
  row <- estimate_effect(pairs, step, if (holds) model[c("estimate", "se", "df")], settings)
  moved <- sum(rowSums(d != 0, na.rm = TRUE) > 0L)
  counts <- list(n_essays = nrow(d), n_moved = moved, share_moved = moved / nrow(d))
  utils::modifyList(model[setdiff(names(model), figures)], c(own, row, counts))
}

# The estimate, its intervals and its p. Without a mixed `model`, they are in closed form.
estimate_effect <- function(pairs, step, model, settings) {
  used <- rowSums(!is.na(pairs$values)) > 0L
  own <- pairs$values[used, , drop = FALSE]
  free <- colSums(!is.na(pairs$units)) - 1 - pairs$adjusted * !pairs$clustered
  row <- if (length(model)) model else mean_of_judges(own, pairs$noise, free)
  # Judges share a task's effect, so their df do not add up.
  if (pairs$clustered && length(row[["df"]])) row$df <- min(row$df, free)
  weight <- largest_weight(pairs$units) * nrow(own) / nrow(pairs$units)
  sparse <- is_sparse(pairs$d, 10 * pairs$noise)
  values <- contributions(own)
  row <- utils::modifyList(row, interval_and_p(values, row, step, weight, sparse, pairs$clustered))
  if (any(pairs$adjusted) && row$ci_method == "t") row$ci_method <- "jackknife"
  if (is.null(settings$human)) {
    return(row)
  }
  parts <- replace(numeric(length(used)), used, values - mean(values))
  c(row, in_human_sd(row, parts, settings$human, settings$cluster))
}

# Nothing if lost pairs have moved the estimate: the test is one of the complete pairs.
permutation_figures <- function(row, pairs) {
  shift <- row$estimate - mean(colMeans(pairs$units, na.rm = TRUE))
  if (abs(shift) > max(row[["se"]], 0) / 4 + 10 * pairs$noise) {
    return(NULL)
  }
  totals <- colSums(t(pairs$units) * judge_weights(colSums(!is.na(pairs$units))), na.rm = TRUE)
  test <- sign_flip_test(replace(totals, abs(totals) <= 10 * pairs$noise, 0))
  list(p_permutation = test$p_value, permutation = test$method)
}

fit_pairs <- function(before, d, noise, settings) {
  if (diff(range(d)) <= noise) {
    return(list(model = "paired"))
  }
  n <- length(d)
  formula <- score ~ condition + (1 | essay)
  data <- data.frame(
    score = c(before, before + d), condition = rep(0:1, each = n),
    essay = factor(rep(seq_len(n), 2L))
  )
  c(paired_model(formula, data, 2L, settings, shift = mean(before)), model = "paired")
}

fit_pooled <- function(before, d, noise, settings) {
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
  # The mixed model gives every judge one variance. That is harmless only without gaps.
  if (!all(seen)) {
    return(list(model = "sandwich"))
  }
  if (additive) {
    levelled <- sweep(d, 2L, coding %*% within$coefficients)
    means <- fit_pairs(
      rowMeans(before, na.rm = TRUE), rowMeans(levelled, na.rm = TRUE), 10 * noise, settings
    )
    return(replace(means, "model", "essay means"))
  }
  model <- paired_model(d ~ judge + (1 | essay), data, 1L, settings)
  c(model, model = if (model$singular) "sandwich" else "pooled")
}
