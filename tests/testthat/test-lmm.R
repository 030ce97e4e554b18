# `essay_sd` scales the essays' effects, and `lost` rows are dropped.
essay_rows <- function(seed, essays, judges, essay_sd, lost = 0L) {
  set.seed(seed)
  rows <- expand.grid(judge = factor(seq_len(judges)), essay = factor(seq_len(essays)))
  rows$score <- stats::rnorm(essays, sd = essay_sd)[rows$essay] + stats::rnorm(nrow(rows))
  droplevels(rows[sort(sample(nrow(rows), nrow(rows) - lost)), ])
}

expect_lmertest <- function(rows, tolerance = 1e-6) {
  formula <- score ~ judge + (1 | essay)
  control <- lme4::lmerControl(optCtrl = lmm_optimisers$nloptwrap)
  theirs <- stats::coef(summary(lmerTest::lmer(formula, rows, control = control)))
  for (position in 1:2) {
    ours <- fit_coefficient(formula, rows, position)
    expect_false(ours$singular)
    expect_equal(c(ours$estimate, ours$se), unname(theirs[position, 1:2]), tolerance = 1e-6)
    expect_equal(ours$df, theirs[[position, "df"]], tolerance = tolerance)
  }
}

# Two scores an essay, with exactly this ratio of the essays' variance to the residual's.
pairs_with_ratio <- function(ratio, n = 30L) {
  set.seed(1L)
  means <- c(scale(stats::rnorm(n))) * sqrt(ratio + 1 / 2)
  halves <- c(scale(stats::rnorm(n))) * sqrt(2) / 2
  score <- c(means - halves, means + halves)
  data.frame(score, judge = gl(2L, n), essay = gl(n, 1L, 2L * n))
}

test_that("the df are lmerTest's on balanced designs", {
  expect_lmertest(essay_rows(1L, 30L, 2L, 3))
  expect_lmertest(essay_rows(2L, 5L, 3L, 2))
  expect_lmertest(essay_rows(3L, 200L, 6L, 0.5))
})

test_that("the df are lmerTest's on unbalanced designs", {
  expect_lmertest(essay_rows(4L, 30L, 2L, 3, lost = 15L), 1e-5)
  expect_lmertest(essay_rows(5L, 8L, 4L, 1, lost = 10L), 1e-5)
  expect_lmertest(essay_rows(6L, 40L, 8L, 30, lost = 150L), 1e-5)
})

test_that("the df are lmerTest's near and at a zero variance", {
  expect_lmertest(pairs_with_ratio(0.005), 1e-4)
  rows <- pairs_with_ratio(-0.2)
  theirs <- suppressMessages(lmerTest::lmer(score ~ judge + (1 | essay), rows))
  ours <- fit_coefficient(score ~ judge + (1 | essay), rows, 2L)
  expect_true(ours$singular)
  expect_match(ours$said, "singular")
  expect_equal(ours$df, stats::coef(summary(theirs))[[2L, "df"]], tolerance = 1e-6)
})

test_that("complete pairs have the paired t test's df at any variance above zero", {
  for (ratio in 10^c(-4.5, -3, -1, 1, 4, 7)) {
    found <- fit_coefficient(score ~ judge + (1 | essay), pairs_with_ratio(ratio), 2L)
    expect_equal(found$df, 29, tolerance = 1e-5)
  }
})

test_that("a model is lmer's, whichever models of its shape came before it", {
  formula <- score ~ judge + (1 | essay)
  control <- lme4::lmerControl(optCtrl = lmm_optimisers$nloptwrap)
  for (seed in 1:4) {
    rows <- essay_rows(seed, 12L, 3L, 4 * seed, lost = 3L * (seed > 2L))
    given <- rows$score + 0
    ours <- fit_coefficient(formula, rows, 2L, thorough = seed == 2L)
    theirs <- lme4::lmer(formula, rows, control = control)
    expect_equal(ours$loglik, as.numeric(stats::logLik(theirs)), tolerance = 1e-10)
    variances <- as.data.frame(lme4::VarCorr(theirs))$vcov
    expect_equal(c(ours$var_essay, ours$var_residual), variances, tolerance = 1e-5)
    expect_identical(rows$score, given)
  }
})
