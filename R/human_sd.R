# Effects in human SD. An SD that is stated is a constant; one that is estimated has its own error.

# The column human_score, named by essay; NULL if it is absent or does not vary, or if it does not
# overlap the judges' scores, and so is on another scale.
own_human_scores <- function(scores) {
  if (all(is.na(scores[["human_score"]])) || !is.numeric(scores[["score"]])) {
    return(NULL)
  }
  check_numbers(scores, "human_score")
  known <- scores[!is.na(scores[["human_score"]]), ]
  human <- known[["human_score"]]
  unlike <- known[["essay"]][human != human[match(known[["essay"]], known[["essay"]])]]
  if (length(unlike)) {
    stop("`human_score` has two values for the essay ", unlike[[1L]], ".", call. = FALSE)
  }
  # Otherwise the scales differ. A lenient judge may still keep above the human mean.
  given <- scores[["score"]][!is.na(scores[["score"]])]
  alike <- min(human) <= mean(given) && mean(given) <= max(human) && mean(human) <= max(given)
  if (any(human != human[[1L]]) && isTRUE(alike)) {
    stats::setNames(human, known[["essay"]])[!duplicated(known[["essay"]])]
  }
}

# A score or NA for each essay, and then the scores of essays that have no calls.
human_by_essay <- function(human_scores, essays) {
  human <- unlist(human_scores)
  if (is.null(human)) {
    return(NULL)
  }
  if (!is.numeric(human) || is.null(names(human)) || !isTRUE(stats::sd(human, TRUE) > 0)) {
    stop("`human_scores` must be numbers that vary, named by essay.", call. = FALSE)
  }
  unname(human[union(essays, names(human))])
}

# The tables as a user gets them: with the figures in SD if there is an SD, and else without.
with_sd_columns <- function(tables, design, human_sd) {
  estimated <- length(design$human) > 0L
  if (estimated) human_sd <- stats::sd(design$human, na.rm = TRUE)
  Map(function(table, name) {
    ends <- intersect(c("ci_low_sd", "ci_high_sd"), names(table))
    shown <- table[!grepl("^ci(90)?_(low|high)_sd$", names(table))]
    if (length(human_sd) && name != "moderators" && "estimate" %in% names(table)) {
      shown$estimate_sd <- table$estimate / human_sd
      shown[ends] <- if (estimated) table[ends] else table[sub("_sd$", "", ends)] / human_sd
    }
    shown
  }, tables, names(tables))
}

# The intervals of effect / SD, from those of the two, by Donner and Zou's (2012) method. `parts`
# has each essay's or cluster's part in the effect's error.
in_human_sd <- function(row, parts, human, cluster) {
  sd <- stats::sd(human, na.rm = TRUE)
  error <- error_of_log_sd(human, cluster)
  correlation <- sum(parts * error$parts[seq_along(parts)]) / sqrt(sum(parts^2)) / max(error$se)
  if (is.null(row[["se"]])) correlation <- 0
  skewness <- sum(error$parts^3) / max(sum(error$parts^2), 1e-12)^1.5
  found <- list()
  for (name in names(interval_levels)) {
    tail <- (1 + interval_levels[[name]]) / 2
    t <- stats::qt(tail, error$df)
    # The log of a sample's SD is too small by about its variance, or by Johnson's correction.
    stretch <- pmax(error$se, skewness * (2 * stats::qnorm(tail)^2 + 1) / 6)
    sd_ends <- sd * exp(c(min(error$se * (error$se - t)), max(error$se * (stretch + t))))
    for (sign in c(1, -1)) {
      column <- paste0(name, if (sign > 0) "_low" else "_high")
      ends <- sign * c(row$estimate, row[[column]])
      lowest <- lowest_ratio(ends[[1L]], ends[[2L]], sd, sd_ends, sign * correlation)
      found[[paste0(column, "_sd")]] <- sign * lowest
    }
  }
  found
}

# Its SE and df over essays, and then over clusters. A sample that lacks the tails has both a small
# SD and a small kurtosis, so the kurtosis counts as at least the normal's. The df are
# Satterthwaite's, for the variance of the parts.
error_of_log_sd <- function(human, cluster) {
  known <- !is.na(human)
  n <- sum(known)
  excess <- ((human[known] - mean(human[known])) / spread_of(human[known]))^2 - 1
  kurtosis <- max(mean(excess^2) + 1, 3)
  se <- sqrt((kurtosis - (n - 3) / n) / (n - 1)) / 2
  df <- min(n - 1, 2 * n / max(mean(excess^4) / max(mean(excess^2)^2, 1e-9) - 1, 1))
  parts <- replace(numeric(length(human)), known, excess / (2 * n))
  if (length(cluster)) {
    parts <- c(rowsum(parts[seq_along(cluster)], cluster))
    se <- c(se, sqrt(sum(parts^2) / (1 - 1 / length(parts))))
    df <- c(df, length(parts) - 1)
  }
  list(parts = parts, se = se, df = df)
}

# The least L for which the interval of effect - L x SD holds 0.
lowest_ratio <- function(effect, low, sd, sd_ends, correlation) {
  gap <- abs(sd_ends[[1L + (low > 0)]] - sd)
  square <- sd^2 - gap^2
  middle <- effect * sd - correlation * (effect - low) * gap
  constant <- low * (2 * effect - low)
  root <- sqrt(max(middle^2 - square * constant, 0))
  if (low > 0) constant / (middle + root) else (middle - root) / square
}
