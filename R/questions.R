# The tables that answer questions after the average effect, from contrasts, slopes and flips.

contrast_columns <- c(
  "n_essays", "estimate", "se", "df", "ci_low", "ci_high", "p_value", "p_permutation", "p_holm",
  "sparse", "skewed", "degenerate", "ci_method", "sparse_reach", "ci90_low", "ci90_high",
  "ci_low_sd", "ci_high_sd", "n_clusters", "p_skew"
)

further_tables <- function(design, scores, compare_judges = FALSE, contrast = NULL, by = NULL,
                           dose = NULL, cuts = NULL) {
  if (!isTRUE(compare_judges) && !isFALSE(compare_judges)) {
    stop("`compare_judges` must be TRUE or FALSE.", call. = FALSE)
  }
  for (column in by) check_column(scores, column, "by")
  if (length(dose)) check_column(scores, dose, "dose")
  if (length(cuts)) check_cuts(design, scores, cuts)
  if (length(c(by, dose))) scores <- scored_rows(scores, c(by, dose))
  groups <- lapply(unique(by), function(column) moderation(design, scores, column))
  tables <- list(
    judge_differences = if (compare_judges) judge_differences(design),
    contrasts = if (length(contrast)) planned_contrasts(design, contrast),
    by = do.call(rbind, lapply(groups, `[[`, "by")),
    moderators = do.call(rbind, lapply(groups, `[[`, "moderators")),
    dose = if (length(dose)) dose_response(design, scores, dose),
    flips = if (length(cuts)) grade_flips(design, cuts)
  )
  Filter(Negate(is.null), tables)
}

# A failed call is in no table, so its other cells do not count.
scored_rows <- function(scores, columns) {
  keys <- intersect(c("essay", "condition", "judge", "score"), names(scores))
  scores <- list2DF(as.list(scores)[unique(c(keys, columns))])
  scores[stats::complete.cases(scores[keys]), ]
}

check_cuts <- function(design, scores, cuts) {
  if (!is.numeric(cuts) || !all(is.finite(cuts))) {
    stop("`cuts` must be the lowest scores of the grades, such as c(36, 48).", call. = FALSE)
  }
  ends <- if (length(design$scale)) design$scale else range(scores[["score"]], na.rm = TRUE)
  outside <- cuts <= ends[[1L]] | cuts > ends[[2L]]
  text <- sprintf(
    "no essay can cross %s, because the scores run from %g to %g.",
    toString(cuts[outside]), ends[[1L]], ends[[2L]]
  )
  if (all(outside)) stop("`cuts`: ", text, call. = FALSE)
  if (any(outside)) remark("flips", text)
}

against_baseline <- function(design, condition, sign = 1) {
  stats::setNames(c(sign, -sign), c(condition, design$baseline))
}

# A row for each judge of each contrast. `labels` has a row for each, and `make` its contrast.
labelled_contrasts <- function(design, table, labels, make) {
  contrasts <- lapply(seq_len(nrow(labels)), function(i) {
    c(list(name = as.character(i)), do.call(make, labels[i, , drop = FALSE]))
  })
  rows <- contrast_effects(design, contrasts)
  labelled_rows(design, table, labels, lapply(contrasts, `[[`, "judges"), rows, contrast_columns)
}

# The engine's `condition` is a row number of `labels`. `judges` has those asked for, for each.
labelled_rows <- function(design, table, labels, judges, rows, columns) {
  lost <- lapply(seq_along(judges), function(i) {
    sprintf("%s, %s", setdiff(judges[[i]], rows$judge[rows$condition == i]), toString(labels[i, ]))
  })
  remark_left_out(table, sub(", $", "", unlist(lost)))
  labels <- labels[as.integer(rows$condition), , drop = FALSE]
  rows <- cbind(rows["judge"], labels, rows[columns])
  `rownames<-`(rows[order(match(rows$judge, names(design$members))), ], NULL)
}

every <- function(...) {
  rev(expand.grid(rev(list(...)), stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE))
}

judge_differences <- function(design) {
  judges <- design$judges
  if (length(judges) < 2L) stop("`compare_judges` needs two judges or more.", call. = FALSE)
  labels <- every(other = judges[-1L], condition = setdiff(design$conditions, design$baseline))
  table <- labelled_contrasts(design, "judge_differences", labels, function(other, condition) {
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
  labels <- every(contrast = names(weights))
  table <- labelled_contrasts(design, "contrasts", labels, function(contrast) {
    list(judges = names(design$members), weights = weights[[contrast]])
  })
  with_holm(design, table, "judge")
}

dose_response <- function(design, scores, column) {
  check_numbers(scores, column)
  dose <- vapply(design$conditions, function(condition) {
    as.numeric(essay_values(design, scores[scores$condition %in% condition, ], column))
  }, numeric(length(design$essays)))
  # An original's dose is often left blank.
  if (all(dose[, design$baseline] %in% c(0, NA))) dose[, design$baseline] <- 0
  dose <- dose - dose[, design$baseline]
  dosed <- colSums(dose != 0, na.rm = TRUE) > 0L & !design$conditions %in% design$outside_holm
  if (!any(dosed)) stop("`", column, "` never differs from the baseline's.", call. = FALSE)
  conditions <- design$conditions[dosed]
  x <- dose[, conditions, drop = FALSE]
  fitted <- function(...) {
    slope <- list(name = "", conditions = conditions, terms = list(...), groups = FALSE)
    slope_effects(design, list(c(slope, list(levels = numeric(nrow(x))))))
  }
  line <- fitted(x)
  curve <- fitted(x, x^2)
  curve <- curve[match(line$judge, curve$judge), ]
  remark("dose", "the slope on `", column, "` is fitted to ", toString(conditions), ".")
  remark_left_out("dose", setdiff(names(design$members), line$judge))
  bent <- line$judge[which(curve$p_value < 0.05)]
  if (length(bent)) remark("dose", "the relation is not a straight line for ", toString(bent), ".")
  data.frame(
    line["judge"],
    column = rep(column, nrow(line)), line["n_essays"], slope = line$estimate,
    line[c("se", "df", "ci_low", "ci_high", "p_value")], curvature = curve$estimate,
    curvature_low = curve$ci_low, curvature_high = curve$ci_high, p_curvature = curve$p_value,
    curvature_method = curve$ci_method, line[c("sparse", "ci_method", "n_clusters")],
    row.names = NULL
  )
}

# The column's one value for each essay of the design; NA where it has none.
essay_values <- function(design, scores, column) {
  known <- scores[!is.na(scores[[column]]) & nzchar(as.character(scores[[column]])), ]
  values <- known[[column]]
  unlike <- known$essay[values != values[match(known$essay, known$essay)]]
  if (length(unlike)) {
    stop("`", column, "` has two values for the essay ", unlike[[1L]], ".", call. = FALSE)
  }
  values[match(design$essays, as.character(known$essay))]
}
