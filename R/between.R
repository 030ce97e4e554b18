# The difference between an effect in one study and in another. The design holds both studies, with
# an essay that they share under one id. A question is a list of:
#   name
#   sides           for each study, its `judges` and its `condition`
#   step            how far a score moves at a time; NULL to take it from the baseline's scores

empty_between <- list(
  judge = "1", condition = NA_character_, n_a = NA_integer_, n_b = NA_integer_,
  n_shared = NA_integer_, estimate_a = NA_real_, estimate_b = NA_real_, estimate = NA_real_,
  se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_, p_value = NA_real_,
  degenerate = FALSE, sparse = FALSE, skewed = FALSE, ci_method = NA_character_,
  sparse_reach = NA_real_, p_skew = NA_real_
)

bridge_between <- function(..., questions) {
  design <- paired_design(...)
  as_rows(Filter(length, lapply(questions, one_between, design = design)), empty_between)
}

one_between <- function(design, question) {
  judges <- lapply(question$sides, function(side) unlist(side$judges))
  pairs <- Map(function(side, own) {
    means <- lapply(c(design$baseline, side$condition), cell_means, design = design, judges = own)
    baseline <- if (!side$condition %in% design$outside_holm) means[[1L]]
    pair_up(means[[1L]], means[[2L]], length(own) > 1L, NULL, baseline)
  }, question$sides, judges)
  if (any(vapply(pairs, is.character, NA))) {
    return(NULL)
  }
  step <- question$step
  if (is.null(step)) {
    scored <- unlist(Map(function(own, pair) own[pair$judges], judges, pairs))
    step <- max(vapply(scored, function(j) usual_move(design$cells$repeats(j, design$baseline)), 0))
  }
  c(condition = question$name, effect_difference(pairs[[1L]], pairs[[2L]], step))
}

# Each effect is the mean of its pairs' `values`, as in the study's own table.
effect_difference <- function(a, b, step) {
  noise <- 10 * max(a$noise, b$noise)
  own <- lapply(list(a, b), estimate_effect, step = step, model = NULL, settings = list())
  each <- function(name) unlist(lapply(own, `[[`, name))
  shared <- a$essays & b$essays
  # Weighted so that the mean of the columns' means is the second effect less the first.
  both <- cbind(-a$values / ncol(a$d), b$values / ncol(b$d))
  both <- both[rowSums(!is.na(both)) > 0L, , drop = FALSE] * ncol(both)
  row <- mean_of_judges(both, noise)
  if (length(row[["se"]])) {
    welch <- sum(each("se")^2)^2 / sum(each("se")^4 / each("df"))
    row$df <- min(welch, nrow(both) - 1, na.rm = TRUE)
  }
  sparse <- any(each("sparse"))
  if (2L * sum(shared) > sum(a$essays | b$essays)) { # two runs may differ on only a few essays
    shared_means <- function(pairs) rowMeans(pairs$d, na.rm = TRUE)[shared[pairs$essays]]
    gaps <- shared_means(b) - shared_means(a)
    sparse <- sparse || is_sparse(cbind(gaps * (abs(gaps) > noise)), noise)
  }
  weight <- nrow(both) / min(nrow(a$d), nrow(b$d))
  row <- utils::modifyList(row, interval_and_p(contributions(both), row, step, weight, sparse))
  if (row$ci_method == "t" && any(a$adjusted, b$adjusted)) row$ci_method <- "jackknife"
  c(row, list(
    n_a = nrow(a$d), n_b = nrow(b$d), n_shared = sum(shared), estimate_a = own[[1L]]$estimate,
    estimate_b = own[[2L]]$estimate
  ))
}
