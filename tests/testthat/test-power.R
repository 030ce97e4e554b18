test_that("an effect of 0.2 SD needs 199 pairs, and 296 among five comparisons", {
  one <- power_figures(0.2, 1, 100, NULL, 1, 0.05, 0.8, 1e7)
  expect_equal(c(round(one$power, 3), one$n_required), c(0.508, 199))
  expect_equal(power_figures(0.2, 1, 100, 0.5, 5, 0.05, 0.8, 1e7)$n_required, 296)
})

test_that("power stays right where R's noncentral t is only approximate", {
  # With two pairs the denominator is half-normal, and at this size the numerator is nearly fixed.
  critical <- stats::qt(1 - 0.0005 / 2, 1)
  expected <- 2 * stats::pnorm(1000 * sqrt(2) / critical) - 1
  expect_equal(paired_t_power(1000, 2, 0.0005), expected, tolerance = 1e-5)
})
