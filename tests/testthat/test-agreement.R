test_that("QWK equals Cohen's weighted kappa over the whole scale", {
  human <- c(2, 3, 3, 4, 10, 11, 12, 12)
  machine <- c(3, 2, 4, 10, 4, 12, 11, 10)
  seen <- table(factor(human, 2:12), factor(machine, 2:12))
  chance <- outer(rowSums(seen), colSums(seen)) / sum(seen)
  weights <- outer(2:12, 2:12, "-")^2
  found <- agreement_figures(c(human, NA, 5), c(machine, 5, NA))
  expect_equal(found$qwk, 1 - sum(weights * seen) / sum(weights * chance))
})

test_that("scores that never vary leave QWK undefined", {
  expect_identical(agreement_figures(c(3, 3), c(3, 3))$qwk, NA_real_)
})

test_that("PRMSE takes the raters' error out of both the variance and the squared error", {
  # Means 1.5, 3.5, 5.5 have the variance 4, and a rater's error variance is 0.5.
  found <- agreement_figures(c(1, 4, 5), c(2.5, 3.5, 4.5), c(2, 3, 6))
  expect_equal(found$prmse, 1 - (2 / 3 - 0.25) / (4 - 0.25))
})
