# The tables that answer questions after the average effect, from contrasts, slopes and flips.

contrast_columns <- c(
  "n_essays", "estimate", "se", "df", "ci_low", "ci_high", "p_value", "p_permutation", "p_holm",
  "sparse", "skewed", "degenerate", "ci_low_sparse", "ci_high_sparse"
)

further_tables <- function(design, scores, compare_judges, contrast, by, dose, cuts) {
  absent <- setdiff(c(by, dose), names(scores))
  if (length(absent)) stop("`scores` has no column ", toString(absent), ".", call. = FALSE)
  if (length(cuts) && !(is.numeric(cuts) && all(is.finite(cuts)))) {
    stop("`cuts` must be the lowest scores of the grades, such as c(36, 48).", call. = FALSE)
  }
  groups <- lapply(by, function(column) moderation(design, scores, column))
  tables <- list(
    judge_differences = if (isTRUE(compare_judges)) judge_differences(design),
    contrasts = if (length(contrast)) planned_contrasts(design, contrast),
    by = do.call(rbind, lapply(groups, `[[`, "by")),
    moderators = do.call(rbind, lapply(groups, `[[`, "moderators")),
    dose = if (length(dose)) dose_response(design, scores, dose),
    flips = if (length(cuts)) grade_flips(design, cuts)
  )
  Filter(Negate(is.null), tables)
}

against_baseline <- function(design, condition, sign = 1) {
  stats::setNames(c(sign, -sign), c(condition, design$baseline))
}

# A row for each judge of each contrast. `labels` has a row for each, and `make` its contrast.
labelled_contrasts <- function(design, labels, make) {
  contrasts <- lapply(seq_len(nrow(labels)), function(i) {
    c(list(name = as.character(i)), do.call(make, labels[i, , drop = FALSE]))
  })
  rows <- contrast_effects(design, contrasts)
  labels <- labels[as.integer(rows$condition), , drop = FALSE]
  by_judge(design, cbind(rows["judge"], labels, rows[contrast_columns]))
}

by_judge <- function(design, table) {
  table <- table[order(match(table$judge, names(design$members))), , drop = FALSE]
  `rownames<-`(table, NULL)
}

every <- function(...) {
  rev(expand.grid(rev(list(...)), stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE))
}

judge_differences <- function(design) {
  judges <- design$judges
  if (length(judges) < 2L) stop("`compare_judges` needs two judges or more.", call. = FALSE)
  labels <- every(other = judges[-1L], condition = setdiff(design$conditions, design$baseline))
  table <- labelled_contrasts(design, labels, function(other, condition) {
    list(
      judges = judges[seq_len(match(other, judges) - 1L)], others = other,
      weights = against_baseline(design, condition),
      other_weights = against_baseline(design, condition, -1)
    )
  })
  with_holm(design, table, c("judge", "other"))
}

planned_contrasts <- function(design, contrast) {
  weights <- read_contrasts(contrast, design$conditions)
  table <- labelled_contrasts(design, every(contrast = names(weights)), function(contrast) {
    list(judges = names(design$members), weights = weights[[contrast]])
  })
  table$p_permutation[!vapply(weights, has_mirrored_weights, NA)[table$contrast]] <- NA
  with_holm(design, table, "judge")
}

dose_response <- function(design, scores, column) {
  if (!is.numeric(scores[[column]])) stop("`", column, "` must hold numbers.", call. = FALSE)
  dose <- vapply(design$conditions, function(condition) {
    as.numeric(essay_values(design, scores[scores$condition %in% condition, ], column))
  }, numeric(length(design$essays)))
  # An original's dose is often left blank.
  if (all(dose[, design$baseline] %in% c(0, NA))) dose[, design$baseline] <- 0
  dose <- dose - dose[, design$baseline]
  dosed <- colSums(dose != 0, na.rm = TRUE) > 0L & !design$conditions %in% design$outside_holm
  if (!any(dosed)) stop("`", column, "` never differs from the baseline's.", call. = FALSE)
  conditions <- c(design$baseline, design$conditions[dosed])
  x <- dose[, conditions]
  fitted <- function(...) {
    slope_effects(design, list(list(name = "", conditions = conditions, terms = list(...))))
  }
  line <- fitted(x)
  curve <- fitted(x, x^2)
  curve <- curve[match(line$judge, curve$judge), ]
  data.frame(
    line["judge"],
    column = rep(column, nrow(line)), line["n_essays"], slope = line$estimate,
    line[c("se", "df", "ci_low", "ci_high", "p_value")], curvature = curve$estimate,
    curvature_low = curve$ci_low, curvature_high = curve$ci_high, p_curvature = curve$p_value,
    sparse = line$n_moved < sparse_below, row.names = NULL
  )
}

# The column's one value for each essay of the design; NA where it has none.
essay_values <- function(design, scores, column) {
  known <- scores[!is.na(scores[[column]]) & nzchar(as.character(scores[[column]])), ]
  values <- known[[column]]
  if (any(values != values[match(known$essay, known$essay)])) {
    stop("`", column, "` has two values for one version of an essay.", call. = FALSE)
  }
  values[match(design$essays, as.character(known$essay))]
}
