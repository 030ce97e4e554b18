# Two judges, three conditions and one call in each cell. Judge a rewards length in good essays.
simulated <- function(n = 45L, seed = 1L) {
  if (!is.null(seed)) set.seed(seed)
  scores <- expand.grid(
    essay = seq_len(n), condition = c("original", "expand", "compress"), judge = c("a", "b"),
    stringsAsFactors = FALSE
  )
  scores$human <- rnorm(n, 40, 5)[scores$essay]
  scores$genre <- c("story", "story", "letter", "essay")[scores$essay %% 4L + 1L]
  scores$added <- unname(c(original = 0, expand = 2, compress = -1)[scores$condition])
  gain <- ifelse(scores$judge == "a", 1 + (scores$human - 40) / 10, -0.5) * scores$added
  both_judges <- rnorm(3L * n, 0, 1.5)
  scores$score <- scores$human + gain + both_judges + rnorm(nrow(scores), 0, 1.5)
  scores
}

cell <- function(scores, judge, condition) {
  scores$score[scores$judge == judge & scores$condition == condition]
}

gain <- function(scores, judge, condition) {
  cell(scores, judge, condition) - cell(scores, judge, "original")
}

expect_t_test <- function(row, differences) {
  oracle <- t.test(differences)
  testthat::expect_equal(
    c(row$estimate, row$se, row$df, row$ci_low, row$ci_high),
    unname(c(oracle$estimate, oracle$stderr, oracle$parameter, oracle$conf.int)),
    tolerance = 1e-5
  )
}

corpus <- function(name) {
  folder <- Sys.getenv("PROBE_STATS_CORPORA")
  if (!nzchar(paste0(folder, Sys.getenv("PROBE_STATS_NO_SKIPS")))) {
    testthat::skip("PROBE_STATS_CORPORA does not name the corpora")
  }
  read.csv(file.path(folder, name, "scores.csv"))
}
