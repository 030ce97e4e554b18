# The paired analysis of a whole table: every judge and pool, every condition.

empty_effect <- c(
  list(
    judge = NA_character_, condition = NA_character_, n_essays = NA_integer_,
    estimate = NA_real_, se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_,
    p_value = NA_real_, p_permutation = NA_real_, p_holm = NA_real_, permutation = NA_character_,
    call_sd = NA_real_, n_moved = NA_integer_, singular = FALSE, sparse = FALSE,
    degenerate = FALSE, model = NA_character_, var_essay = NA_real_, var_residual = NA_real_,
    loglik = NA_real_, said = "", error = NA_character_, skewed = FALSE, n_clusters = NA_integer_,
    ci_method = NA_character_
  ),
  sapply(c(
    "ci90_low", "ci90_high", "sparse_reach", "p_skew",
    "share_moved", "share_moved_by_chance", "share_at_ceiling", "share_at_floor",
    "baseline_kept", "baseline_lost", "p_loss", "task_f", "p_task",
    "skewness", "p_judges", "ci_low_sd", "ci_high_sd", "ci90_low_sd", "ci90_high_sd",
    "model_estimate", "model_se", "model_df", "model_ci_low", "model_ci_high"
  ), function(name) NA_real_, simplify = FALSE)
)

fit_effects <- function(scores, baseline = "original", human_sd = NULL, pools = NULL,
                        outside_holm = NULL, thorough = FALSE, cluster = NULL,
                        trait = NULL, scale = NULL, compare_judges = FALSE, contrast = NULL,
                        by = NULL, dose = NULL, cuts = NULL, essay = NULL, condition = NULL,
                        judge = NULL, score = NULL, teachers = NULL, human_scores = NULL,
                        missing = NULL) {
  if (!is.list(scores)) {
    stop("`scores` must be a data frame. Read a file with read.csv().", call. = FALSE)
  }
  if (!is.null(human_sd) && !isTRUE(is.finite(human_sd) & human_sd > 0)) {
    stop("`human_sd` must be one positive number.", call. = FALSE)
  }
  columns <- list(essay = essay, condition = condition, judge = judge, score = score)
  scores <- with_one_spelling(with_usual_names(scores, columns, c(cluster, trait, by, dose)))
  for (name in intersect(c("score", "human_score"), names(Filter(is.numeric, scores)))) {
    scores[[name]] <- without_codes(scores[[name]], name, missing)
  }
  baseline <- found_baseline(scores, baseline)
  parts <- list(scores)
  if (!is.null(trait)) {
    if (!isTRUE(trait %in% names(scores)) || anyNA(scores[[trait]])) {
      stop("`trait` must name a column of `scores` that has no missing value.", call. = FALSE)
    }
    parts <- split(as.data.frame(scores), factor(scores[[trait]], unique(scores[[trait]])))
  }
  fits <- lapply(parts, function(part) {
    human <- human_scores
    if (is.null(human) && is.null(human_sd)) human <- own_human_scores(part)
    design <- paired_design(
      part, baseline, pools, outside_holm, thorough, cluster, scale, human, teachers
    )
    fit <- paired_effects(replace(design, "models", TRUE))
    more <- with_conditions(further_tables(design, part, compare_judges, contrast, by, dose, cuts))
    tables <- with_sd_columns(c(fit["effects"], more$value), design, human_sd)
    if (length(trait)) more$said <- sprintf("%s, %s", part[[trait]][[1L]], more$said)
    c(fit, design[c("n_calls", "essays")], list(tables = tables, said = more$said))
  })
  part <- function(name) unname(lapply(fits, `[[`, name))
  tables <- sapply(names(fits[[1L]]$tables), simplify = FALSE, function(name) {
    stacked(lapply(fits, function(fit) fit$tables[[name]]))
  })
  by_row <- function(name) stats::setNames(do.call(c, part(name)), row_names(tables$effects))
  structure(
    c(tables, list(
      notes = as.character(unlist(part("left_out"))),
      cautions = c(table_notes(tables), unlist(part("said"))), baseline = baseline,
      models = by_row("models"), influence = by_row("influence"), call = match.call(),
      n_calls = sum(unlist(part("n_calls"))), n_essays = length(unique(unlist(part("essays"))))
    )),
    class = "probestats_fit"
  )
}

# The columns that say what a row of any table is about.
row_keys <- function(table) {
  keys <- c("trait", "judge", "other", "condition", "contrast", "column", "level", "term")
  table[intersect(keys, names(table))]
}

row_names <- function(table) {
  make.unique(do.call(paste, c(row_keys(table), sep = ":")))
}

# One table of the traits' tables, which are named unless there is no trait.
stacked <- function(tables) {
  table <- do.call(rbind, unname(tables))
  if (length(names(tables))) table$trait <- rep(names(tables), vapply(tables, nrow, 0L))
  table
}

# The checked scores and the settings.
paired_design <- function(scores, baseline, pools, outside_holm, thorough, cluster, scale,
                          human_scores = NULL, teachers = NULL) {
  baseline <- as.character(baseline)
  labels <- if (length(cluster)) as.character(unique(scores[[cluster[[1L]]]]))
  given <- scores
  scores <- checked_scores(scores, baseline, cluster)
  if (length(scale) && !isTRUE(all(scores$score >= scale[1L] & scores$score <= scale[2L]))) {
    stop("`scale` must be the lowest and the highest score that can be given.", call. = FALSE)
  }
  judges <- levels(scores$judge)
  if (is.null(pools)) pools <- usual_pools(given, judges, teachers)
  if (is.null(outside_holm)) outside_holm <- side_arms(levels(scores$condition))
  if (!all(unlist(pools) %in% judges) || any(names(pools) %in% judges)) {
    stop("A pool must hold judges of the table, and not be named like one.", call. = FALSE)
  }
  cells <- cell_summaries(scores)
  list(
    cells = cells, members = c(stats::setNames(as.list(judges), judges), pools), judges = judges,
    conditions = levels(scores$condition), essays = levels(scores$essay), n_calls = nrow(scores),
    baseline = baseline, outside_holm = outside_holm, thorough = thorough, scale = scale,
    clustered = !is.null(cluster), cluster = if (!is.null(cluster)) cells$task,
    cluster_names = labels, models = FALSE,
    human = human_by_essay(human_scores, levels(scores$essay))
  )
}

# An essay-by-judge matrix; NA for a judge or a condition that has no score.
cell_means <- function(design, judges, condition) {
  means <- design$cells$mean[, match(judges, design$judges), match(condition, design$conditions)]
  matrix(means, length(design$essays))
}

paired_effects <- function(design) {
  rows <- list()
  left_out <- character()
  for (judge in names(design$members)) {
    for (condition in setdiff(design$conditions, design$baseline)) {
      row <- one_effect(design, design$members[[judge]], condition, !judge %in% design$judges)
      if (is.character(row)) {
        left_out <- c(left_out, sprintf("%s, %s: left out, %s.", judge, condition, row))
      } else {
        rows[[length(rows) + 1L]] <- c(list(judge = judge, condition = condition), row)
      }
    }
  }
  effects <- as_rows(rows, empty_effect)
  effects$call_sd[is.nan(effects$call_sd)] <- NA
  list(
    effects = with_holm(design, effects, "judge"), left_out = left_out,
    models = lapply(rows, `[[`, "fit"), influence = lapply(rows, `[[`, "influence")
  )
}

# A row of the effects, or the reason why there is none.
one_effect <- function(design, judges, condition, pool) {
  cells <- design$cells
  before <- cell_means(design, judges, design$baseline)
  after <- cell_means(design, judges, condition)
  baseline <- if (!condition %in% design$outside_holm) before # a side arm has few essays by design
  pairs <- pair_up(before, after, pool, design$cluster, baseline)
  if (is.character(pairs)) {
    return(pairs)
  }
  originals <- lapply(judges[pairs$judges], cells$repeats, design$baseline)
  step <- function(between_judges) max(vapply(originals, usual_move, 0, between_judges))
  row <- fit_paired(before, pairs, step(FALSE), design)
  if (is.character(row)) {
    return(row)
  }
  row$call_sd <- sqrt(sum(cells$squares[, judges, condition]) / sum(cells$df[, judges, condition]))
  if (design$models) row$influence <- named_influence(design, pairs)
  c(
    row, permutation_figures(row, pairs), judges_test(pairs$units, step(TRUE), 10 * pairs$noise),
    call_diagnostics(cells, judges[pairs$judges], condition, pairs, design),
    if (length(baseline)) {
      kept <- function(x) x[, pairs$judges, drop = FALSE]
      compare_losses(kept(before), kept(after - before), pairs$noise)
    },
    if (length(cells$task)) {
      task_test(contributions(pairs$d), cells$task[pairs$essays], 10 * pairs$noise)
    }
  )
}

# By the name of the essay or cluster, so that rows of different traits can be matched.
named_influence <- function(design, pairs) {
  units <- design$essays
  if (pairs$clustered) units <- design$cluster_names[as.integer(rownames(pairs$values))]
  used <- rowSums(!is.na(pairs$values)) > 0L
  stats::setNames(row_influence(pairs$values[used, , drop = FALSE]), units[used])
}

# The figures that need the single calls, and not only their means.
call_diagnostics <- function(cells, judges, condition, pairs, settings) {
  before <- lapply(judges, cells$repeats, settings$baseline)
  paired <- function(calls, j) replace(calls[pairs$essays, , drop = FALSE], is.na(pairs$d[, j]), NA)
  before <- Map(paired, before, seq_along(judges))
  after <- Map(paired, lapply(judges, cells$repeats, condition), seq_along(judges))
  chances <- do.call(cbind, Map(chance_of_moving, before, after, pairs$noise))
  still <- exp(rowSums(log1p(-chances), na.rm = TRUE))[rowSums(!is.na(chances)) > 0L]
  c(
    limit_shares(unlist(before), unlist(after), settings$scale),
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

# A data frame from lists. `empty` gives the columns, and their values where a list has none.
as_rows <- function(rows, empty) {
  column <- function(name) {
    value <- function(row) if (is.null(row[[name]])) empty[[name]] else row[[name]]
    vapply(rows, value, empty[[name]])
  }
  data.frame(sapply(names(empty), column, simplify = FALSE))
}

# A finding must pass both the permutation test and the interval. Below 0.001 both have passed, and
# the exact test is the better guide.
tested_p <- function(table) {
  p <- if (length(table[["p_skew"]])) table$p_skew else table$p_value
  exact <- table[["p_permutation"]]
  if (length(exact)) ifelse(is.na(exact), p, ifelse(p < 0.001, exact, pmax(p, exact))) else p
}

# Holm's correction within each family.
with_holm <- function(design, table, family) {
  p <- tested_p(table)
  p[table[["condition"]] %in% design$outside_holm] <- NA
  for (rows in split(seq_along(p), table[family])) p[rows] <- stats::p.adjust(p[rows], "holm")
  table$p_holm <- p
  table
}
