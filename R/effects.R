# The paired analysis of a whole table: every judge and pool, every condition.

empty_effect <- c(
  list(
    judge = NA_character_, condition = NA_character_, n_essays = NA_integer_,
    estimate = NA_real_, se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_,
    p_value = NA_real_, p_permutation = NA_real_, p_holm = NA_real_, permutation = NA_character_,
    call_sd = NA_real_, n_moved = NA_integer_, singular = FALSE, sparse = FALSE,
    degenerate = FALSE, model = NA_character_, var_essay = NA_real_, var_residual = NA_real_,
    loglik = NA_real_, said = "", error = NA_character_, skewed = FALSE, n_clusters = NA_integer_
  ),
  sapply(c(
    "ci_low_sparse", "ci_high_sparse", "ci90_low_sparse", "ci90_high_sparse", "sparse_reach",
    "share_moved", "share_moved_by_chance", "share_at_ceiling", "share_at_floor",
    "estimate_adjusted", "baseline_kept", "baseline_lost", "p_loss", "task_f", "p_task", "skewness"
  ), function(name) NA_real_, simplify = FALSE)
)

fit_effects <- function(scores, baseline = "original", human_sd = NULL, pools = NULL,
                        outside_holm = character(), thorough = FALSE, cluster = NULL,
                        trait = NULL, scale = NULL) {
  if (!is.null(human_sd) && !isTRUE(is.finite(human_sd) & human_sd > 0)) {
    stop("`human_sd` must be one positive number.", call. = FALSE)
  }
  parts <- list(scores)
  if (!is.null(trait)) {
    if (!isTRUE(trait %in% names(scores)) || anyNA(scores[[trait]])) {
      stop("`trait` must name a column of `scores` that has no missing value.", call. = FALSE)
    }
    parts <- split(as.data.frame(scores), factor(scores[[trait]], unique(scores[[trait]])))
  }
  fits <- lapply(
    parts, paired_effects, baseline, pools, outside_holm, thorough, cluster, scale,
    models = TRUE
  )
  part <- function(name) unname(lapply(fits, `[[`, name))
  effects <- do.call(rbind, part("effects"))
  for (name in if (!is.null(human_sd)) c("estimate", "ci_low", "ci_high")) {
    effects[[paste0(name, "_sd")]] <- effects[[name]] / human_sd
  }
  if (!is.null(trait)) effects$trait <- rep(names(fits), vapply(part("effects"), nrow, 0L))
  structure(
    list(
      effects = effects, notes = as.character(unlist(part("left_out"))),
      cautions = effect_notes(effects), baseline = baseline, models = do.call(c, part("models")),
      n_calls = sum(unlist(part("n_calls"))), n_essays = length(unique(unlist(part("essays"))))
    ),
    class = "probestats_fit"
  )
}

# `steps` gives judges' score steps where the calls do not show them. `method` 1 is that of the
# first release, by which its bundles are verified.
paired_effects <- function(scores, baseline, pools, outside_holm, thorough, cluster, scale,
                           steps = list(), method = 2L, models = FALSE) {
  scores <- checked_scores(scores, baseline, cluster)
  if (length(scale) && !isTRUE(all(scores$score >= scale[1L] & scores$score <= scale[2L]))) {
    stop("`scale` must be the lowest and the highest score that can be given.", call. = FALSE)
  }
  judges <- levels(scores$judge)
  if (is.null(pools)) pools <- if (length(judges) > 1L) list(pooled = judges)
  if (!all(unlist(pools) %in% judges) || any(names(pools) %in% judges)) {
    stop("A pool must hold judges of the table, and not be named like one.", call. = FALSE)
  }
  members <- c(stats::setNames(as.list(judges), judges), pools)
  cells <- cell_summaries(scores)
  settings <- list(
    baseline = baseline, outside_holm = outside_holm, thorough = thorough, scale = scale,
    clustered = !is.null(cluster), steps = steps, method = method, models = models
  )
  rows <- list()
  left_out <- character()
  for (judge in names(members)) {
    for (condition in setdiff(levels(scores$condition), baseline)) {
      row <- one_effect(cells, members[[judge]], condition, !judge %in% judges, settings)
      if (is.character(row)) {
        left_out <- c(left_out, sprintf("%s, %s: left out, %s.", judge, condition, row))
      } else {
        rows[[length(rows) + 1L]] <- c(list(judge = judge, condition = condition), row)
      }
    }
  }
  list(
    effects = effect_table(rows, outside_holm), left_out = left_out,
    models = lapply(rows, `[[`, "fit"), n_calls = nrow(scores), essays = levels(scores$essay)
  )
}

# A row of the effects, or the reason why there is none.
one_effect <- function(cells, judges, condition, pool, settings) {
  slice <- function(part, condition) matrix(cells[[part]][, judges, condition], nrow(cells$mean))
  before <- slice("mean", settings$baseline)
  after <- slice("mean", condition)
  pairs <- pair_up(before, after, pool, if (settings$clustered) cells$task)
  row <- if (is.character(pairs)) pairs else fit_contrast(before, pairs, settings)
  if (is.character(row)) {
    return(row)
  }
  row$call_sd <- sqrt(sum(slice("squares", condition)) / sum(slice("df", condition)))
  if (settings$method == 1L) {
    return(c(row, sparse = row$n_moved < sparse_below))
  }
  c(
    row, call_diagnostics(cells, judges[pairs$judges], condition, row, pairs, settings),
    if (!condition %in% settings$outside_holm) { # a side arm has few essays by design
      kept <- function(x) x[, pairs$judges, drop = FALSE]
      compare_losses(kept(before), kept(after - before), row[["estimate"]], pairs$noise)
    },
    if (length(cells$task)) {
      task_test(contributions(pairs$d), cells$task[pairs$essays], 10 * pairs$noise)
    }
  )
}

# The figures that need the single calls, and not only their means.
call_diagnostics <- function(cells, judges, condition, row, pairs, settings) {
  before <- lapply(judges, cells$repeats, settings$baseline)
  step <- function(judge, calls) c(settings$steps[[judge]], score_step(calls))[[1L]]
  shape <- allow_for_shape(row, pairs, max(unlist(Map(step, judges, before))))
  paired <- function(calls, j) replace(calls[pairs$essays, , drop = FALSE], is.na(pairs$d[, j]), NA)
  before <- Map(paired, before, seq_along(judges))
  after <- Map(paired, lapply(judges, cells$repeats, condition), seq_along(judges))
  chances <- do.call(cbind, Map(chance_of_moving, before, after, pairs$noise))
  still <- exp(rowSums(log1p(-chances), na.rm = TRUE))[rowSums(!is.na(chances)) > 0L]
  c(
    shape, limit_shares(unlist(before), unlist(after), settings$scale),
    share_moved_by_chance = if (length(still)) 1 - mean(still)
  )
}

# Arrays over essay, judge and condition: the mean of the calls, and their spread about it. Also
# each essay's task, and a function that gives one judge's calls in one condition.
cell_summaries <- function(scores) {
  levels <- lapply(scores[c("essay", "judge", "condition")], levels)
  size <- unname(lengths(levels))
  cell <- cell_codes(scores)
  calls <- array(tabulate(cell, prod(size)), size, levels)
  total <- function(x) replace(numeric(prod(size)), calls > 0L, rowsum(x, cell))
  means <- replace(total(scores$score) / calls, calls == 0L, NA)
  sorted <- scores$score[order(cell)]
  start <- cumsum(calls) - calls
  list(
    mean = means, squares = array(total((scores$score - means[cell])^2), size, levels),
    df = pmax(calls - 1L, 0L),
    # An essay with no score is in no pair, so any task serves for it.
    task = if (length(scores$task)) replace(integer(size[[1L]]), scores$essay, scores$task),
    repeats = function(judge, condition) {
      own <- calls[, judge, condition]
      place <- col(matrix(0L, size[[1L]], max(own)))
      replace(matrix(sorted[start[, judge, condition] + place], size[[1L]]), place > own, NA)
    }
  )
}

effect_table <- function(rows, outside_holm) {
  column <- function(name) {
    value <- function(row) if (is.null(row[[name]])) empty_effect[[name]] else row[[name]]
    vapply(rows, value, empty_effect[[name]])
  }
  effects <- data.frame(sapply(names(empty_effect), column, simplify = FALSE))
  effects$call_sd[is.nan(effects$call_sd)] <- NA
  for (judge in unique(effects$judge)) {
    family <- effects$judge == judge & !effects$condition %in% outside_holm
    effects$p_holm[family] <- stats::p.adjust(effects$p_permutation[family], "holm")
  }
  effects
}
