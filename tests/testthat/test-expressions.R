conditions <- c(
  "original", "expand", "expand@B", "typos", "typos-5", "t(1.5)", "10", "\u538b\u7f29"
)
weights <- function(contrast) read_contrasts(contrast, conditions)

test_that("an expression becomes weights", {
  expect_equal(
    weights(" g = (expand + typos)/2 - original"),
    list(g = c(original = -1, expand = 0.5, typos = 0.5))
  )
  expect_equal(weights("-(typos*2e0-2*expand)")[[1]], c(expand = 2, typos = -2))
  expect_named(weights(c("=expand-typos", gap = "typos-expand")), c("expand-typos", "gap"))
  expect_equal(
    weights(list(g = c(expand = 1, typos = -2, expand = 1))), list(g = c(expand = 2, typos = -2))
  )
})

test_that("a name may hold signs, digits or Chinese", {
  expect_equal(weights("typos-5-typos")[[1]], c(typos = -1, "typos-5" = 1))
  expect_equal(weights("expand@B-t(1.5)")[[1]], c("expand@B" = 1, "t(1.5)" = -1))
  expect_equal(weights("10*`10`-10*original")[[1]], c(original = -10, "10" = 10))
  expect_equal(
    weights("g\uff1d\u538b\u7f29\uff0doriginal"), list(g = setNames(c(-1, 1), conditions[c(1, 8)]))
  )
})

test_that("Chinese that was read in the C locale is understood", {
  before <- Sys.getlocale("LC_CTYPE")
  on.exit(Sys.setlocale("LC_CTYPE", before))
  Sys.setlocale("LC_CTYPE", "C")
  name <- rawToChar(charToRaw(conditions[[8]]))
  found <- read_contrasts(paste0("g=", name, "-original"), c("original", name))
  expect_equal(found$g, setNames(c(-1, 1), c("original", name)))
})

test_that("a bad expression is refused, and the message names the fault", {
  refused <- function(contrast, text) expect_error(weights(contrast), text, fixed = TRUE)
  refused("g=expnd-original", "`expnd` is not a condition. They are: original, expand")
  refused(list(g = c(expnd = 1, original = -1)), "`expnd` is not a condition")
  refused("g=expand+typos", "weights of `g` must add up to 0")
  refused("g=expand-expand", "weights of `g`")
  refused(c("g=expand-original", "g=typos-original"), "named `g`")
  refused("`+`(expand,typos,expand-original)", "`+` is not a condition")
  refused("NA_real_", "`NA_real_` is not a condition")
  refused(strrep("expand+", 200), "longer than 1000")
  for (text in c(
    "expand*typos", "expand/typos", "expand-original+1", "expand-", "(expand-typos)/0", "",
    "expand typos", "expand(typos)", "expand**2-typos", "1e999*expand-typos", "(expand-typos)()"
  )) {
    refused(paste0("g=", text), paste0("`", text, "` is not a weighted sum"))
  }
  for (shape in list(NA_character_, c(expand = 1, typos = -1), list(c(expand = 1, typos = -1)))) {
    refused(shape, "`contrast` must be like")
  }
})

test_that("nothing that is typed is evaluated", {
  path <- tempfile()
  code <- sprintf("file.create(%s)", deparse(path))
  scores <- simulated(5L)
  expect_error(fit_effects(scores, contrast = paste0("g=expand-original*", code)), "`file.create`")
  expect_error(fit_effects(scores, by = code), "no column file.create")
  scores$condition[scores$condition == "expand"] <- code
  fit <- fit_effects(scores, contrast = paste0("g=", code, "-original"))
  expect_equal(fit$contrasts$estimate[[1]], mean(gain(scores, "a", code)))
  expect_false(file.exists(path))
})
