sleep <- lme4::lmer(Reaction ~ Days + (1 | Subject), lme4::sleepstudy)

test_that("audit names a bad argument", {
  expect_error(audit(stats::lm(mpg ~ wt, mtcars)), "must be a fit from lmer")
  expect_error(audit(sleep, kenward_roger = NA), "TRUE or FALSE")
  expect_error(audit(sleep, against = 3), "must be a formula")
  expect_error(audit(sleep, command = tempfile()), "is not a program")
})

test_that("against takes a formula, an update or a fit", {
  expect_equal(audit_against_text(. ~ . - Days, sleep), "Reaction ~ (1 | Subject)")
  expect_equal(audit_against_text(`a b` ~ x, sleep), "`a b` ~ x")
  expect_equal(audit_against_text(sleep, NULL), "Reaction ~ Days + (1 | Subject)")
})
