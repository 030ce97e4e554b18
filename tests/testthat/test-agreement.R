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

test_that("the SE of a difference of QWKs leaves each essay out of both", {
  human <- c(2, 3, 3, 4, 10, 11, 12, 12)
  machine <- c(3, 2, 4, 10, 4, 12, 11, 10)
  other <- c(2, 4, 4, 5, 9, 12, 9, 12)
  gaps <- sapply(1:8, function(i) {
    quadratic_kappa(human[-i], machine[-i]) - quadratic_kappa(human[-i], other[-i])
  })
  expect_equal(kappa_difference(human, machine, other)$se, sqrt(7 / 8 * sum((gaps - mean(gaps))^2)))
  expect_identical(kappa_difference(human, machine, machine)$ci_low, NA_real_)
})
