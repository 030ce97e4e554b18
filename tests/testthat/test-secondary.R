test_that("the variance split equals the crossed random-effects model on balanced data", {
  set.seed(1)
  calls <- expand.grid(essay = 1:25, judge = 1:3, call = 1:2)
  calls$score <- stats::rnorm(25, 0, 5)[calls$essay] + c(-2, 0, 3)[calls$judge] +
    stats::rnorm(75, 0, 2) + stats::rnorm(150)
  control <- lme4::lmerControl(optCtrl = lmm_optimisers$nloptwrap)
  formula <- score ~ (1 | essay) + (1 | judge) + (1 | essay:judge)
  crossed <- lme4::lmer(formula, calls, control = control)
  expected <- with(as.data.frame(lme4::VarCorr(crossed)), stats::setNames(vcov, grp))
  found <- unlist(variance_components(calls$essay, calls$judge, calls$score))
  sources <- c("essay", "judge", "essay:judge", "Residual")
  expect_equal(unname(found), unname(expected[sources]), tolerance = 1e-3)
})

test_that("many score levels are merged in order, and equal scores stay together", {
  scores <- rep(1:60, 3)
  expect_identical(ordinal_levels(scores), (scores + 2L) %/% 3L)
})

test_that("swapping the two conditions turns the log odds round", {
  set.seed(2)
  level <- stats::rnorm(30)
  before <- findInterval(level + stats::rnorm(30), -1:1)
  after <- findInterval(level + 1 + stats::rnorm(30), -1:1)
  up <- ordinal_contrast(before, after)$log_odds
  expect_gt(up, 0)
  expect_equal(ordinal_contrast(after, before)$log_odds, -up, tolerance = 1e-3)
})
