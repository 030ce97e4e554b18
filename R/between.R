# The difference between an effect in one study and in another. The design holds both studies, with
# an essay that they share under one id. A question is a list of:
#   name
#   sides           for each study, its `judges` and its `condition`
#   step            how far a score moves at a time; NULL to take it from the baseline's scores

empty_between <- list(
  judge = "1", condition = NA_character_, n_a = NA_integer_, n_b = NA_integer_,
  n_shared = NA_integer_, estimate_a = NA_real_, estimate_b = NA_real_, estimate = NA_real_,
  se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_, p_value = NA_real_,
  degenerate = FALSE, sparse = FALSE, skewed = FALSE, ci_low_sparse = NA_real_,
  ci_high_sparse = NA_real_, sparse_reach = NA_real_
)

bridge_between <- function(..., questions) {
  design <- paired_design(...)
  as_rows(Filter(length, lapply(questions, one_between, design = design)), empty_between)
}

one_between <- function(design, question) {
  judges <- lapply(question$sides, function(side) unlist(side$judges))
  pairs <- Map(function(side, own) {
    means <- lapply(c(design$baseline, side$condition), cell_means, design = design, judges = own)
    pair_up(means[[1L]], means[[2L]], length(own) > 1L, NULL)
  }, question$sides, judges)
  if (any(vapply(pairs, is.character, NA))) {
    return(NULL)
  }
  step <- question$step
  if (is.null(step)) {
    scored <- unlist(Map(function(own, pair) own[pair$judges], judges, pairs))
    step <- max(vapply(scored, function(j) score_step(design$cells$repeats(j, design$baseline)), 0))
  }
  d <- lapply(pairs, function(pair) pair$d[match(seq_along(pair$essays), which(pair$essays)), ])
  noise <- 10 * max(pairs[[1L]]$noise, pairs[[2L]]$noise)
  c(condition = question$name, effect_difference(cbind(d[[1L]]), cbind(d[[2L]]), step, noise))
}

# `a` and `b` are essay-by-judge matrices of differences, with the same rows.
effect_difference <- function(a, b, step, noise) {
  has <- function(d) rowSums(!is.na(d)) > 0L
  sides <- lapply(list(a, b), function(d) d[has(d), , drop = FALSE])
  own <- lapply(sides, mean_of_judges, noise = noise)
  shared <- has(a) & has(b)
  # Weighted so that the mean of the columns' means is the second effect less the first.
  both <- cbind(-a / ncol(a), b / ncol(b))[has(a) | has(b), , drop = FALSE] * (ncol(a) + ncol(b))
  row <- mean_of_judges(both, noise)
  degenerate <- isTRUE(row$degenerate)
  if (!degenerate) {
    variances <- unlist(lapply(own, `[[`, "se"))^2
    welch <- sum(variances)^2 / sum(variances^2 / unlist(lapply(own, `[[`, "df")))
    row <- t_figures(row$estimate, row$se, min(welch, nrow(both) - 1, na.rm = TRUE))
  }
  if (2L * sum(shared) > nrow(both)) {
    gaps <- (rowMeans(b, na.rm = TRUE) - rowMeans(a, na.rm = TRUE))[shared]
    sides <- c(sides, list(cbind(gaps * (abs(gaps) > noise))))
  }
  sparse <- any(vapply(sides, is_sparse, NA, noise = noise))
  skewed <- !sparse && !degenerate && nrow(both) < 25 * skewness(both)^2
  if (sparse || skewed || degenerate) {
    weight <- nrow(both) / min(sum(has(a)), sum(has(b)))
    wide <- sparse_interval(cbind(contributions(both)), step * weight, row[["se"]], row[["df"]])
    row <- c(row, replace(wide, "sparse_reach", wide$sparse_reach / weight))
  }
  c(row, list(
    n_a = sum(has(a)), n_b = sum(has(b)), n_shared = sum(shared), estimate_a = own[[1L]]$estimate,
    estimate_b = own[[2L]]$estimate, sparse = sparse, skewed = skewed
  ))
}
