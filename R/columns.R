# A user's table of scores, checked once.

task_names <- c(
  "task", "task_id", "prompt", "prompt_id", "prompt_name", "topic", "essay_set",
  "\u9898\u76ee", "\u4efb\u52a1", "\u4f5c\u6587\u9898", "\u8bdd\u9898", "\u4e3b\u9898"
)
thing_names <- "trait|prompt|model|rubric|criteri|dimension|\u7ef4\u5ea6|\u63d0\u793a|\u6a21\u578b"

# Complete rows only, as factors. Levels keep their order of appearance, whatever the locale.
checked_scores <- function(scores, baseline, cluster) {
  absent <- setdiff(c("essay", "condition", "score", cluster), names(scores))
  if (length(absent)) stop("`scores` has no column ", toString(absent), ".", call. = FALSE)
  if (!is.numeric(scores[["score"]]) || any(is.infinite(scores[["score"]]))) {
    stop("The column `score` must hold finite numbers or NA.", call. = FALSE)
  }
  if (is.null(scores[["judge"]])) scores[["judge"]] <- rep("judge", length(scores[["score"]]))
  keys <- lapply(scores[c("essay", "condition", "judge")], function(x) {
    if (is.factor(x)) droplevels(x) else factor(x, levels = unique(x))
  })
  calls <- data.frame(keys, score = scores[["score"]])
  calls$task <- task_codes(scores, cluster)
  complete <- stats::complete.cases(calls)
  calls <- calls[complete, ]
  if (!isTRUE(baseline %in% levels(calls$condition))) {
    stop(
      "The baseline must be one of the conditions: ", toString(levels(calls$condition)), ".",
      call. = FALSE
    )
  }
  for (name in setdiff(names(scores), c("essay", "condition", "judge", "score"))) {
    refuse_split(calls, scores[[name]][complete], name)
  }
  calls
}

# The column named as the cluster, or else one that is named like a task and has one value an essay.
task_codes <- function(scores, cluster) {
  first <- match(scores[["essay"]], scores[["essay"]])
  for (name in c(cluster, names(scores)[tolower(names(scores)) %in% task_names])) {
    codes <- match(scores[[name]], unique(scores[[name]]))
    if (all(codes == codes[first]) && !(length(cluster) && anyNA(scores[[name]]))) {
      return(codes)
    }
    if (length(cluster)) {
      stop("The column `", name, "` must give each essay one cluster.", call. = FALSE)
    }
  }
  NULL
}

# Rows of one essay, condition and judge are averaged as repeated calls. A column with a few values
# that divides most such cells says otherwise, if its name does or if the scores depend on it.
refuse_split <- function(calls, column, name) {
  known <- !is.na(column) & nzchar(as.character(column))
  cell <- cell_codes(calls)[known]
  level <- match(column[known], unique(column[known]))
  sizes <- tabulate(cell)
  divided <- length(unique(cell[level != level[match(cell, cell)]]))
  named <- grepl(thing_names, tolower(name))
  if (divided <= sum(sizes > 1L) * (0.8 - 0.3 * named) || max(level) > 2L * max(sizes)) {
    return(invisible())
  }
  score <- calls$score[known]
  group <- paste(as.integer(calls$condition[known]), level)
  deviation <- score - stats::ave(score, cell)
  explained <- sum(stats::ave(deviation, group)^2)
  between <- length(unique(group)) - length(unique(calls$condition[known]))
  within <- length(cell) - sum(sizes > 0L) - between
  limit <- stats::qf(0.999, between, max(within, 1L)) * (sum(deviation^2) - explained)
  if (named || explained / between * within > max(limit, 1e-12)) {
    stop(
      "The column `", name, "` divides the rows of one essay, condition and judge, so they are ",
      "not repeated calls. Name it with `trait` to analyse each value apart, rename it `judge` if ",
      "it names the judges, or drop it to average the rows.",
      call. = FALSE
    )
  }
}

cell_codes <- function(calls) {
  judge <- as.integer(calls$judge) - 1L + nlevels(calls$judge) * (as.integer(calls$condition) - 1L)
  as.integer(calls$essay) + nlevels(calls$essay) * judge
}
