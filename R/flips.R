# Essays whose mean score crosses a grade boundary. A score on a cut has the higher grade.

empty_flip <- c(
  list(judge = NA_character_, condition = NA_character_),
  sapply(c("n_essays", "n_up", "n_down"), function(name) NA_integer_, simplify = FALSE),
  sapply(c(
    paste0(rep(c("share_up", "share_down", "share_changed"), each = 3L), c("", "_low", "_high")),
    "share_by_chance", "p_value"
  ), function(name) NA_real_, simplify = FALSE)
)

grade_flips <- function(design, cuts) {
  rows <- lapply(design$judges, function(judge) {
    lapply(setdiff(design$conditions, design$baseline), function(condition) {
      calls <- lapply(c(design$baseline, condition), design$cells$repeats, judge = judge)
      row <- count_flips(calls[[1L]], calls[[2L]], sort(cuts))
      if (length(row)) c(list(judge = judge, condition = condition), row)
    })
  })
  as_rows(Filter(length, do.call(c, rows)), empty_flip)
}

count_flips <- function(before, after, cuts) {
  first <- rowMeans(before, na.rm = TRUE)
  second <- rowMeans(after, na.rm = TRUE)
  paired <- !is.na(first + second)
  if (sum(paired) < fewest_pairs) {
    return(NULL)
  }
  noise <- rounding_error(first, second)
  grade <- function(x) replace(x, TRUE, findInterval(x + noise, cuts))
  moves <- (grade(second) - grade(first))[paired]
  row <- list(n_essays = length(moves), n_up = sum(moves > 0), n_down = sum(moves < 0))
  counts <- c(share_up = row$n_up, share_down = row$n_down, share_changed = sum(moves != 0))
  for (name in names(counts)) {
    test <- stats::binom.test(counts[[name]], length(moves))
    row[paste0(name, c("", "_low", "_high"))] <- unname(c(test$estimate, test$conf.int))
  }
  row$p_value <- min(1, 2 * stats::pbinom(min(row$n_up, row$n_down), sum(moves != 0), 0.5))
  # The usual effect is taken out, in whole steps, so that what is dealt out is the calls' noise.
  step <- score_step(before)
  shift <- step * floor(stats::median((second - first)[paired]) / step + 0.500001)
  chances <- chance_of_moving(before, after - shift, noise, grade)
  c(row, share_by_chance = if (!all(is.na(chances))) mean(chances, na.rm = TRUE))
}
