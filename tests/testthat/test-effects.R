paired <- function(before, after, judge = "a") {
  data.frame(
    essay = rep(seq_along(before), 2), judge = judge, score = c(before, after),
    condition = rep(c("original", "expand"), each = length(before))
  )
}
before <- c(40, 45, 50, 38, 52, 47)
after <- c(43, 45, 52, 37, 55, 49)

test_that("an ordinary effect is the paired t test", {
  oracle <- t.test(after, before, paired = TRUE)
  effect <- tidy(fit_effects(paired(before, after), human_sd = 5))
  expect_equal(c(effect$ci_low, effect$ci_high), as.numeric(oracle$conf.int), tolerance = 1e-6)
  expect_equal(effect$p_value, oracle$p.value, tolerance = 1e-6)
  expect_equal(effect$estimate_sd, 0.3)
})

test_that("a zero essay variance gives the two-sample t test, and is flagged", {
  oracle <- t.test(after, rep(45, 6), var.equal = TRUE)
  effect <- tidy(fit_effects(paired(rep(45, 6), after)))
  expect_true(effect$singular)
  expect_equal(c(effect$se, effect$df), c(oracle$stderr, 10))
})

test_that("differences that do not vary have no model interval", {
  effect <- tidy(fit_effects(paired(before, before + 1)))
  expect_true(effect$degenerate)
  expect_equal(c(effect$estimate, effect$se, effect$p_permutation), c(1, NA, 2 / 2^6))
})

test_that("balanced judges pool to the t test on each essay's mean difference", {
  other <- before + c(4, 1, 2, -2, 4, 1)
  fit <- fit_effects(rbind(paired(before, after), paired(before, other, "b")))
  oracle <- t.test((after + other) / 2 - before)
  pooled <- tidy(fit)[3, ]
  expect_identical(pooled$judge, "pooled")
  expect_equal(c(pooled$ci_low, pooled$ci_high), as.numeric(oracle$conf.int), tolerance = 1e-6)
  expect_equal(c(glance(fit)$n_effects, glance(fit)$n_calls), c(3, 24))
})

test_that("judges that share no essays are not pooled", {
  second <- transform(paired(before, after, "b"), essay = essay + 10)
  fit <- fit_effects(rbind(paired(before, after), second))
  expect_identical(tidy(fit)$judge, c("a", "b"))
  expect_output(print(fit), "share too few essays")
})

test_that("Chinese labels keep their order and their baseline", {
  scores <- paired(before, after)
  scores$condition <- rep(c("\u539f\u6587", "\u538b\u7f29"), each = 6)
  expect_equal(tidy(fit_effects(scores, baseline = "\u539f\u6587"))$estimate, 1.5)
})

test_that("bad input is refused by name", {
  scores <- paired(before, after)
  expect_error(fit_effects(scores, baseline = "base"), "original, expand")
  expect_error(fit_effects(scores[-3]), "no column score")
  expect_error(fit_effects(transform(scores, score = "absent")), "finite numbers")
  expect_error(fit_effects(scores, human_sd = 0), "positive")
})
