# A user's table of scores, checked once.

task_names <- c(
  "task", "task_id", "prompt", "prompt_id", "prompt_name", "topic", "essay_set",
  "\u9898\u76ee", "\u4efb\u52a1", "\u4f5c\u6587\u9898", "\u8bdd\u9898", "\u4e3b\u9898"
)
thing_names <- "trait|prompt|model|rubric|criteri|dimension|\u7ef4\u5ea6|\u63d0\u793a|\u6a21\u578b"
other_names <- list(
  essay = c("essay_id", "\u4f5c\u6587\u7f16\u53f7", "\u4f5c\u6587id", "\u4f5c\u6587\u53f7",
            "\u7f16\u53f7", "\u4f5c\u6587"),
  condition = c("\u6761\u4ef6", "\u6270\u52a8", "\u6270\u52a8\u7c7b\u578b",
                "\u6270\u52a8\u6761\u4ef6", "\u5b9e\u9a8c\u6761\u4ef6", "\u7248\u672c"),
  score = c("\u5206\u6570", "\u5f97\u5206", "\u8bc4\u5206", "\u6210\u7ee9", "\u603b\u5206"),
  judge = c("rater", "grader", "\u8bc4\u5ba1", "\u8bc4\u5ba1\u6a21\u578b", "\u8bc4\u5206\u8005",
            "\u8bc4\u5206\u4eba", "\u8bc4\u5206\u5458", "\u8bc4\u59d4", "\u6a21\u578b"),
  human_score = c("\u4eba\u5de5\u5206", "\u4eba\u5de5\u5206\u6570", "\u4eba\u5de5\u8bc4\u5206",
                  "\u6559\u5e08\u8bc4\u5206", "\u53c2\u8003\u5206"),
  provider = character()
)

folded <- function(x) {
  tolower(trimws(x))
}

# A column that is not named in `given` is also found under its other names, as in Python.
with_found_names <- function(scores, given) {
  for (role in setdiff(names(other_names), c(names(scores), names(given)))) {
    free <- replace(folded(names(scores)), names(scores) %in% given, NA)
    found <- stats::na.omit(match(c(role, other_names[[role]]), free))
    if (length(found)) names(scores)[found[[1L]]] <- role
  }
  scores
}

# Teachers are pooled apart from LLMs, and the classical `baseline` scorer never.
usual_pools <- function(scores, judges, teachers) {
  provider <- character(length(judges))
  if (length(scores[["provider"]])) {
    provider <- folded(scores[["provider"]][match(judges, scores[["judge"]])])
  }
  if (!all(teachers %in% judges)) {
    stop("`teachers` must be among the judges: ", toString(judges), ".", call. = FALSE)
  }
  provider[judges %in% teachers] <- "teacher"
  pools <- list(
    pooled = judges[!provider %in% c("baseline", "prompt", "teacher")],
    teachers = judges[provider %in% "teacher"]
  )
  pools[lengths(pools) > 1L]
}

# Prompt set B's conditions, such as expand@B.
side_arms <- function(conditions) {
  set_b <- grepl("@[Bb]$", conditions) & sub("@[Bb]$", "", conditions) %in% conditions
  controls <- c(
    "shuffle", "off-topic", "offtopic", "layout",
    "\u6253\u4e71\u53e5\u5e8f", "\u6587\u4e0d\u5bf9\u9898", "\u53ea\u6539\u6392\u7248"
  )
  conditions[set_b | gsub("[ _]", "", folded(conditions)) %in% controls]
}

# `columns` has the user's name for any of essay, condition, judge and score. A column that had the
# usual name stays under another. `needed` are the columns that other arguments name.
with_usual_names <- function(scores, columns, needed) {
  columns <- Filter(Negate(is.null), columns)
  for (role in names(columns)) check_column(scores, columns[[role]], role)
  scores <- with_found_names(scores, c(unlist(columns), needed))
  if (!length(columns)) {
    return(scores)
  }
  given <- vapply(columns, unname, "")
  usual <- setdiff(c("essay", "condition", "judge", "score"), names(given))
  usual <- setdiff(usual, intersect("judge", given)) # a table needs no judge
  taken <- c(given, stats::setNames(usual, usual))
  if (anyDuplicated(taken)) {
    twice <- taken[taken == taken[[anyDuplicated(taken)]]]
    roles <- paste(names(twice), collapse = " and the ")
    stop("The column `", twice[[1L]], "` cannot be both the ", roles, ".", call. = FALSE)
  }
  if (length(columns$score)) check_numbers(scores, columns$score)
  given <- given[given != names(given)]
  hidden <- intersect(names(given), names(scores))
  for (name in intersect(hidden, needed)) {
    stop("Rename the column `", name, "`: `", given[[name]], "` takes that name.", call. = FALSE)
  }
  values <- lapply(given, function(name) scores[[name]])
  scores <- scores[!names(scores) %in% setdiff(given, needed)]
  moved <- names(scores) %in% hidden
  names(scores)[moved] <- sprintf("%s (the table's own)", names(scores)[moved])
  scores[names(given)] <- values
  scores
}

check_column <- function(scores, name, argument) {
  if (!is.character(name) || length(name) != 1L) {
    stop("`", argument, "` must be the name of one column, in quotes.", call. = FALSE)
  }
  if (!name %in% names(scores)) {
    stop("`scores` has no column ", name, ". It has: ", toString(names(scores)), ".", call. = FALSE)
  }
}

check_numbers <- function(scores, name) {
  if (!is.numeric(scores[[name]]) || any(is.infinite(scores[[name]]))) {
    stop("The column `", name, "` must hold finite numbers or NA.", call. = FALSE)
  }
}

# A code such as -99, or a slip such as 440 for 44, shows only by its distance from the rest.
without_codes <- function(x, name, missing) {
  x[x %in% missing] <- NA
  usual <- x %in% c(0, -1, -9, outer(c(-1, 1), 10^(2:6) - 1))
  rest <- x[!usual & is.finite(x)]
  if ("none" %in% missing || length(unique(rest)) < 5L) {
    return(x)
  }
  ends <- stats::quantile(rest, c(0.05, 0.75, 0.95), type = 1L, names = FALSE)
  apart <- pmax(min(rest) - x, x - max(rest)) > max(ends[[3L]] - ends[[1L]], 3)
  slips <- which(ends[[1L]] > 0 & is.finite(x) & x > 4 * ends[[2L]])
  far <- which(usual & (apart | (x < 0 & min(rest) > 0)))
  # One judge on a wider scale than the others gives many large scores.
  if (length(slips) <= max(2, length(x) / 20)) far <- c(far, slips)
  if (length(far)) {
    value <- x[[far[[1L]]]]
    stop(
      "Row ", far[[1L]], ": the ", name, " ", value, " is far from the others. Correct it, or ",
      "give `missing = ", value, "` if it means no score, or `missing = \"none\"` if it is real.",
      call. = FALSE
    )
  }
  x
}

# Labels that differ only in case or spacing are one label, under its first spelling.
with_one_spelling <- function(scores) {
  for (key in intersect(c("condition", "judge"), names(Filter(is.character, scores)))) {
    seen <- unique(scores[[key]])
    scores[[key]] <- trimws(seen)[match(folded(seen), folded(seen))][match(scores[[key]], seen)]
  }
  scores
}

# The table's spelling of the baseline. The default also finds the Chinese word.
found_baseline <- function(scores, baseline) {
  names <- c(baseline, if (identical(baseline, "original")) "\u539f\u6587")
  seen <- as.character(unique(scores[["condition"]]))
  if (length(baseline) != 1L || baseline %in% seen) {
    return(baseline)
  }
  c(seen[folded(seen) %in% folded(names)], baseline)[[1L]]
}

# Complete rows only, as factors. Levels keep their order of appearance, whatever the locale.
checked_scores <- function(scores, baseline, cluster) {
  absent <- setdiff(c("essay", "condition", "score", cluster), names(scores))
  for (name in absent) check_column(scores, name, name)
  check_numbers(scores, "score")
  if (is.null(scores[["judge"]])) scores[["judge"]] <- rep("judge", length(scores[["score"]]))
  keys <- lapply(scores[c("essay", "condition", "judge")], function(x) {
    seen <- unique(x) # factor() would turn every number into text
    if (is.factor(x)) droplevels(x) else factor(seen, levels = seen)[match(x, seen)]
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
      "not repeated calls. Name it with `trait` to analyse each value apart, with `judge` if ",
      "it names the judges, or drop it to average the rows.",
      call. = FALSE
    )
  }
}

cell_codes <- function(calls) {
  judge <- as.integer(calls$judge) - 1L + nlevels(calls$judge) * (as.integer(calls$condition) - 1L)
  as.integer(calls$essay) + nlevels(calls$essay) * judge
}
