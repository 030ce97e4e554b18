# The paired analysis of a whole table: every judge and pool, every condition.

sparse_below <- 20L

empty_effect <- list(
  judge = NA_character_, condition = NA_character_, n_essays = NA_integer_,
  estimate = NA_real_, se = NA_real_, df = NA_real_, ci_low = NA_real_, ci_high = NA_real_,
  p_value = NA_real_, p_permutation = NA_real_, p_holm = NA_real_, permutation = NA_character_,
  call_sd = NA_real_, n_moved = NA_integer_, singular = FALSE, sparse = FALSE, degenerate = FALSE,
  model = NA_character_, var_essay = NA_real_, var_residual = NA_real_, loglik = NA_real_,
  said = "", error = NA_character_
)

fit_effects <- function(scores, baseline = "original", human_sd = NULL, pools = NULL,
                        outside_holm = character(), thorough = FALSE) {
  scores <- checked_scores(scores, baseline)
  if (!is.null(human_sd) && !isTRUE(is.finite(human_sd) & human_sd > 0)) {
    stop("`human_sd` must be one positive number.", call. = FALSE)
  }
  judges <- levels(scores$judge)
  if (is.null(pools)) pools <- if (length(judges) > 1L) list(pooled = judges)
  if (!all(unlist(pools) %in% judges) || any(names(pools) %in% judges)) {
    stop("A pool must hold judges of the table, and not be named like one.", call. = FALSE)
  }
  members <- c(stats::setNames(as.list(judges), judges), pools)
  cells <- cell_summaries(scores)
  rows <- list()
  notes <- character()
  for (judge in names(members)) {
    slice <- function(part, condition) {
      matrix(cells[[part]][, members[[judge]], condition], nrow = nlevels(scores$essay))
    }
    for (condition in setdiff(levels(scores$condition), baseline)) {
      row <- fit_contrast(
        slice("mean", baseline), slice("mean", condition), !judge %in% judges, thorough
      )
      if (is.character(row)) {
        notes <- c(notes, sprintf("%s, %s: left out, %s.", judge, condition, row))
        next
      }
      row$call_sd <- sqrt(sum(slice("squares", condition)) / sum(slice("df", condition)))
      row$sparse <- row$n_moved < sparse_below
      rows[[length(rows) + 1L]] <- c(list(judge = judge, condition = condition), row)
    }
  }
  structure(
    list(
      effects = effect_table(rows, human_sd, outside_holm), notes = notes, baseline = baseline,
      models = lapply(rows, `[[`, "fit"), n_calls = nrow(scores), n_essays = nlevels(scores$essay)
    ),
    class = "probestats_fit"
  )
}

# Complete rows only, as factors. Levels keep their order of appearance, whatever the locale.
checked_scores <- function(scores, baseline) {
  absent <- setdiff(c("essay", "condition", "score"), names(scores))
  if (length(absent)) stop("`scores` has no column ", toString(absent), ".", call. = FALSE)
  if (!is.numeric(scores[["score"]]) || any(is.infinite(scores[["score"]]))) {
    stop("The column `score` must hold finite numbers or NA.", call. = FALSE)
  }
  if (is.null(scores[["judge"]])) scores[["judge"]] <- rep("judge", length(scores[["score"]]))
  keys <- lapply(scores[c("essay", "condition", "judge")], function(x) {
    if (is.factor(x)) droplevels(x) else factor(x, levels = unique(x))
  })
  scores <- stats::na.omit(data.frame(keys, score = scores[["score"]]))
  if (!isTRUE(baseline %in% levels(scores$condition))) {
    stop(
      "The baseline must be one of the conditions: ", toString(levels(scores$condition)), ".",
      call. = FALSE
    )
  }
  scores
}

# Arrays over essay, judge and condition: the mean of the calls, and their spread about it.
cell_summaries <- function(scores) {
  levels <- lapply(scores[c("essay", "judge", "condition")], levels)
  size <- unname(lengths(levels))
  cell <- as.integer(scores$essay) +
    size[[1L]] * (as.integer(scores$judge) - 1L + size[[2L]] * (as.integer(scores$condition) - 1L))
  calls <- tabulate(cell, prod(size))
  total <- function(x) replace(numeric(prod(size)), calls > 0L, rowsum(x, cell))
  means <- replace(total(scores$score) / calls, calls == 0L, NA)
  squares <- total((scores$score - means[cell])^2)
  lapply(list(mean = means, squares = squares, df = pmax(calls - 1L, 0L)), array, size, levels)
}

effect_table <- function(rows, human_sd, outside_holm) {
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
  for (name in if (!is.null(human_sd)) c("estimate", "ci_low", "ci_high")) {
    effects[[paste0(name, "_sd")]] <- effects[[name]] / human_sd
  }
  effects
}
