# What a user does with a fit. update() needs no method, because a fit keeps its call.

# Each table's argument of fit_effects(), and its heading.
fit_tables <- data.frame(
  row.names = c("effects", "judge_differences", "contrasts", "by", "moderators", "dose", "flips"),
  argument = c("scores", "compare_judges", "contrast", "by", "by", "dose", "cuts"),
  heading = c(
    "Effects", "Differences between judges", "Planned contrasts", "Effects at each level",
    "Change in the effect", "Slope on the dose", "Grade flips"
  )
)

broom_names <- c(
  se = "std.error", ci_low = "conf.low", ci_high = "conf.high", p_value = "p.value",
  p_holm = "adj.p.value"
)

fit_table <- function(fit, table) {
  if (!is.character(table) || !isTRUE(table %in% rownames(fit_tables))) {
    stop("`table` must be one of: ", toString(rownames(fit_tables)), ".", call. = FALSE)
  }
  if (is.null(fit[[table]])) {
    argument <- fit_tables[table, "argument"]
    stop("This fit has no table `", table, "`. Give `", argument, "` to get it.", call. = FALSE)
  }
  fit[[table]]
}

# With each row's main figure as `estimate`.
estimates <- function(fit, table) {
  rows <- fit_table(fit, table)
  main <- switch(table,
    dose = c(estimate = "slope"),
    flips = c(
      estimate = "share_changed", ci_low = "share_changed_low", ci_high = "share_changed_high"
    )
  )
  names(rows)[match(main, names(rows))] <- names(main)
  rows
}

tidy.probestats_fit <- function(x, table = "effects", broom = FALSE, ...) {
  if (any(list(...)[["conf.level"]] != 0.95)) {
    warning("The tables have 95% intervals. For another level, use confint().", call. = FALSE)
  }
  if (!broom) {
    return(fit_table(x, table))
  }
  rows <- estimates(x, table)
  if (table != "flips") rows$statistic <- rows$estimate / rows$se
  if (table != "moderators") rows <- cbind(term = row_names(rows), rows)
  known <- names(rows) %in% names(broom_names)
  names(rows)[known] <- broom_names[names(rows)[known]]
  rows
}

as.data.frame.probestats_fit <- function(x, ..., table = "effects") {
  as.data.frame(fit_table(x, table), ...)
}

glance.probestats_fit <- function(x, ...) {
  data.frame(
    baseline = x$baseline, n_essays = x$n_essays, n_calls = x$n_calls,
    n_effects = nrow(x$effects), n_left_out = length(x$notes),
    n_singular = sum(x$effects$singular), n_sparse = sum(x$effects$sparse),
    n_degenerate = sum(x$effects$degenerate)
  )
}

print.probestats_fit <- function(x, ...) {
  shown <- c(
    "reference", "n_essays", "estimate", "slope", "ci_low", "ci_high", "p_value", "p_holm",
    "p_curvature", "share_up", "share_down", "share_by_chance"
  )
  cat(sprintf("Effects against \"%s\", with 95%% intervals\n", x$baseline))
  for (table in intersect(rownames(fit_tables), names(x))) {
    if (table != "effects") cat("\n", fit_tables[table, "heading"], " (", table, ")\n", sep = "")
    rows <- cbind(row_keys(x[[table]]), x[[table]][intersect(shown, names(x[[table]]))])
    if (!any(nzchar(rows[["reference"]]))) rows[["reference"]] <- NULL
    if (table == "by") rows[["p_holm"]] <- NULL
    print(rows, digits = 3L, row.names = FALSE)
  }
  writeLines(c(x$notes, x$cautions, stats::na.omit(x$effects$error)))
  invisible(x)
}

nobs.probestats_fit <- function(object, ...) {
  object$n_essays
}

coef.probestats_fit <- function(object, table = "effects", ...) {
  rows <- estimates(object, table)
  stats::setNames(rows$estimate, row_names(rows))
}

confint.probestats_fit <- function(object, parm, level = 0.95, table = "effects", ...) {
  if (!is.numeric(level) || !isTRUE(level > 0 & level < 1)) {
    stop("`level` must be one number between 0 and 1.", call. = FALSE)
  }
  rows <- estimates(object, table)
  rownames(rows) <- row_names(rows)
  if (!missing(parm)) {
    chosen <- stats::setNames(seq_len(nrow(rows)), rownames(rows))[parm]
    if (anyNA(chosen)) {
      unknown <- toString(parm[is.na(chosen)])
      stop("`parm`: there is no row ", unknown, ". coef() shows the names.", call. = FALSE)
    }
    rows <- rows[chosen, ]
  }
  p <- (1 + c(-level, level)) / 2
  ends <- if (table == "flips" && all(is.na(rows$n_clusters))) { # Clopper and Pearson
    k <- rows$n_up + rows$n_down
    n <- rows$n_essays
    c(stats::qbeta(p[[1L]], k, n - k + 1), stats::qbeta(p[[2L]], k + 1, n - k))
  } else {
    interval_at(rows, level)
  }
  percent <- paste(format(100 * p, trim = TRUE, scientific = FALSE, digits = 3L), "%")
  matrix(ends, ncol = 2L, dimnames = list(rownames(rows), percent))
}

# The table's own interval, where it has that level. At other levels there is only the t interval.
interval_at <- function(rows, level) {
  own <- paste0(names(which(abs(interval_levels - level) < 1e-9)), c("_low", "_high"))
  if (all(own %in% names(rows))) {
    return(unlist(rows[own]))
  }
  if (length(sparse <- rownames(rows)[rows[["ci_method"]] %in% c("sparse", "bounded")])) {
    stop(
      "These rows have a sparse or bounded interval, which is not given at this level: ",
      toString(sparse, width = 200L), ". Use level = 0.95, or choose other rows with `parm`.",
      call. = FALSE
    )
  }
  rows$estimate + outer(stats::qt((1 + level) / 2, rows$df) * rows$se, c(-1, 1))
}

# Rows are fitted one at a time, but share essays. Their correlations are the sandwich's, over
# essays or clusters, and are scaled by the table's SEs. So the matrix is positive semidefinite.
vcov.probestats_fit <- function(object, table = "effects", ...) {
  if (!identical(table, "effects")) stop("vcov() covers only the effects.", call. = FALSE)
  units <- unique(unlist(lapply(object$influence, names), use.names = FALSE))
  se <- object$effects$se
  parts <- matrix(0, length(units), length(se), dimnames = list(NULL, names(object$influence)))
  for (row in which(!is.na(se))) {
    own <- object$influence[[row]]
    parts[match(names(own), units), row] <- own / sqrt(sum(own^2))
  }
  crossprod(parts) * outer(se, se)
}
