paired <- function(before, after, judge = "a") {
  data.frame(
    essay = rep(seq_along(before), 2), judge = judge, score = c(before, after),
    condition = rep(c("original", "expand"), each = length(before))
  )
}
before <- c(40, 45, 50, 38, 52, 47)
after <- c(43, 45, 52, 37, 55, 49)

test_that("an ordinary effect is the paired t test", {
  before <- rep(before, 5)
  after <- rep(after, 5)
  oracle <- t.test(after, before, paired = TRUE)
  effect <- tidy(fit_effects(paired(before, after), human_sd = 5))
  expect_equal(c(effect$ci_low, effect$ci_high), as.numeric(oracle$conf.int), tolerance = 1e-6)
  expect_equal(effect$p_value, oracle$p.value, tolerance = 1e-6)
  expect_equal(effect$estimate_sd, 0.3)
})

test_that("a zero essay variance keeps the pairing", {
  oracle <- t.test(after, rep(45, 6), paired = TRUE)
  effect <- tidy(fit_effects(paired(rep(45, 6), after)))
  expect_true(effect$singular)
  expect_equal(c(effect$se, effect$df), c(oracle$stderr, 5))
})

test_that("differences that do not vary have no model interval", {
  effect <- tidy(fit_effects(paired(before, before + 1)))
  expect_true(effect$degenerate)
  expect_equal(c(effect$estimate, effect$se, effect$p_permutation), c(1, NA, 2 / 2^6))
})

test_that("balanced judges pool to the t test on each essay's mean difference", {
  before <- rep(before, 5)
  after <- rep(after, 5)
  other <- before + c(4, 1, 2, -2, 4, 1)
  fit <- fit_effects(rbind(paired(before, after), paired(before, other, "b")))
  oracle <- t.test((after + other) / 2 - before)
  pooled <- tidy(fit)[3, ]
  expect_identical(pooled$judge, "pooled")
  expect_equal(c(pooled$ci_low, pooled$ci_high), as.numeric(oracle$conf.int), tolerance = 1e-6)
  expect_equal(c(glance(fit)$n_effects, glance(fit)$n_calls), c(3, 120))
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

test_that("a model is fitted to the scores themselves, so that it predicts their means", {
  model <- fit_effects(paired(before, after))$models[[1L]]
  predicted <- predict(model, data.frame(condition = 0:1), re.form = NA)
  expect_equal(unname(predicted), c(mean(before), mean(after)))
  oracle <- t.test(after, before, paired = TRUE)
  expect_equal(unname(coef(summary(model))[2L, 2:3]), c(oracle$stderr, 5), tolerance = 1e-5)
})

test_that("a column that divides a cell is refused, or analysed value by value", {
  scores <- rbind(paired(before, after), paired(before, before - 2))
  scores$aspect <- rep(c("content", "language"), each = 12)
  expect_error(fit_effects(scores), "`aspect` divides")
  effects <- tidy(fit_effects(scores, trait = "aspect"))
  expect_equal(setNames(effects$estimate, effects$trait), c(content = 1.5, language = -2))
  repeats <- cbind(rbind(paired(before, after), paired(before, after)), run = rep(1:2, each = 12))
  expect_equal(tidy(fit_effects(repeats))$share_moved_by_chance, 0)
})

test_that("an effect that varies by task is pointed at, and can be taken across tasks", {
  before <- rep(before, 5)
  gains <- c(0, 1, 5, 6, 11, 10)
  scores <- cbind(paired(before, before + gains), topic = rep(c("a", "b", "c"), each = 2))
  expect_output(print(fit_effects(scores)), "varies by task")
  fit <- fit_effects(scores, cluster = "topic")
  oracle <- t.test(c(0.5, 5.5, 10.5))
  expect_equal(c(tidy(fit)$ci_low, tidy(fit)$ci_high), as.numeric(oracle$conf.int))
  expect_error(fit_effects(scores, cluster = "condition"), "one cluster")
})

test_that("a ceiling is pointed at, and lost pairs are allowed for", {
  capped <- fit_effects(paired(before, pmin(before + 10, 55)), scale = c(0, 55))
  expect_output(print(capped), "67% of the scores are at the ceiling")
  level <- c(30:39, 55:58)
  lossy <- fit_effects(paired(level, replace(level + (40 - level) / 10, 11:14, NA)))
  expect_equal(tidy(lossy)$estimate, mean(40 - level) / 10)
})

test_that("a code or a slip among the scores is refused until the user says what it is", {
  scores <- data.frame(
    essay = 1:12, condition = rep(c("original", "expand"), each = 12L), score = 36 + (1:24)^2 %% 13
  )
  with_first <- function(x) transform(scores, score = replace(score, 1L, x))
  for (x in c(-99, 0, 440)) expect_error(fit_effects(with_first(x)), "Row 1: the score")
  expect_equal(coef(fit_effects(with_first(-99), missing = -99)), coef(fit_effects(with_first(NA))))
  expect_identical(fit_effects(with_first(0), missing = "none")$effects$n_essays, 12L)
  expect_error(fit_effects("scores.csv"), "data frame")
  expect_error(fit_effects(scores[-1L]), "no column essay. It has: condition")
})
