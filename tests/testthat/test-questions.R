scores <- simulated()
one <- scores[scores$judge == "a" & scores$condition != "compress", ]

# The SE from fitting again without each cluster, and Bell and McCaffrey's df from the whole hat
# matrix.
jackknife_by_hand <- function(model, position, cluster = seq_along(resid(model))) {
  x <- model.matrix(model)
  weights <- solve(crossprod(x), t(x))
  rest <- diag(nrow(x)) - x %*% weights
  a <- sapply(unique(cluster), function(name) {
    own <- cluster == name
    parts <- eigen(rest[own, own, drop = FALSE], symmetric = TRUE)
    root <- ifelse(parts$values > 1e-9, 1 / sqrt(abs(parts$values)), 0)
    adjusted <- parts$vectors %*% (root * crossprod(parts$vectors, weights[position, own]))
    replace(numeric(nrow(x)), own, adjusted)
  })
  spread <- crossprod(a, rest %*% a)
  y <- fitted(model) + resid(model)
  without <- sapply(unique(cluster), function(name) {
    lm.fit(x[cluster != name, ], y[cluster != name])$coefficients[[position]]
  })
  estimate <- coef(model)[[position]]
  se <- sqrt(mean((without - estimate)^2) * (length(without) - 1))
  c(estimate, se, sum(diag(spread))^2 / sum(spread^2))
}
figures <- function(row) c(row$estimate, row$se, row$df)

# A level has too few essays for the t interval, but has its estimate, SE and df.
expect_mean <- function(row, d) {
  testthat::expect_equal(
    c(row$estimate, row$se, row$df), c(mean(d), sd(d) / sqrt(length(d)), length(d) - 1),
    tolerance = 1e-5
  )
}

test_that("judges differ by the t test on the essays that both scored", {
  scores$score[scores$essay == 3 & scores$judge == "a"] <- NA
  table <- fit_effects(scores, pools = list(), compare_judges = TRUE)$judge_differences
  expect_identical(do.call(paste, table[1:3]), c("a b expand", "a b compress"))
  expect_identical(table$n_essays, c(44L, 44L))
  expect_t_test(table[1, ], gain(scores, "a", "expand") - gain(scores, "b", "expand"))
  expect_equal(table$p_holm, p.adjust(table$p_skew, "holm"))
  expect_true(all(is.na(table$p_permutation)))
})

test_that("a contrast is the t test on each essay's weighted sum", {
  asked <- c("bend=expand+compress-2*original", "expand-compress")
  table <- fit_effects(scores, human_sd = 5, contrast = asked)$contrasts
  bend <- sapply(c("a", "b"), function(j) gain(scores, j, "expand") + gain(scores, j, "compress"))
  expect_identical(table$contrast, rep(c("bend", "expand-compress"), 3))
  expect_t_test(table[1, ], bend[, "a"])
  expect_t_test(table[5, ], rowMeans(bend))
  expect_t_test(table[4, ], cell(scores, "b", "expand") - cell(scores, "b", "compress"))
  expect_equal(table$estimate_sd[[1]], mean(bend[, "a"]) / 5)
  expect_identical(is.na(table$p_permutation), rep(c(TRUE, FALSE), 3))
})

test_that("a number gives thirds, and the slope of lm with the jackknife's SE", {
  fit <- fit_effects(one, by = "human")
  d <- gain(one, "a", "expand")
  human <- one$human[1:45]
  expect_identical(fit$by$n_essays, rep(15L, 3))
  expect_mean(fit$by[3, ], d[rank(human) > 30])
  expect_equal(figures(fit$moderators), jackknife_by_hand(lm(d ~ human), 2))
})

test_that("labels are compared with the commonest one, with Welch's SE", {
  fit <- fit_effects(one, by = "genre")
  d <- split(gain(one, "a", "expand"), one$genre[1:45])
  expect_mean(fit$by[fit$by$level == "letter", ], d$letter)
  row <- fit$moderators[fit$moderators$term == "letter", ]
  expect_identical(row$reference, "story")
  expect_equal(row$estimate, mean(d$letter) - mean(d$story))
  expect_equal(row$se, t.test(d$letter, d$story)$stderr)
})

test_that("a slope across clusters is fitted to each cluster's mean at each level", {
  one$class <- one$essay %% 9L
  row <- fit_effects(one, by = "human", cluster = "class")$moderators
  essays <- cbind(one[1:45, ], d = gain(one, "a", "expand"))
  means <- aggregate(cbind(d, human) ~ class + ceiling(rank(human) / 15), essays, mean)
  expect_equal(figures(row), jackknife_by_hand(lm(d ~ human, means), 2, means$class))
  expect_error(fit_effects(one, by = "genre", cluster = "genre"), "No level of `genre`")
})

test_that("grade flips across clusters count each cluster once, also in confint()", {
  one$class <- pmin(one$essay, 8L)
  fit <- fit_effects(one, cuts = 40, cluster = "class")
  changed <- (cell(one, "a", "expand") >= 40) != (cell(one, "a", "original") >= 40)
  expect_equal(fit$flips$share_changed, mean(tapply(changed, one$class[1:45], mean)))
  ends <- unlist(fit$flips[c("share_changed_low", "share_changed_high")], use.names = FALSE)
  expect_equal(c(confint(fit, table = "flips")), ends)
  expect_error(confint(fit, level = 0.8, table = "flips"), "not given at this level")
})

test_that("the judge's own baseline score is refused, and its bands are marked", {
  one$own <- cell(one, "a", "original")
  expect_error(fit_effects(one, by = "own"), "`own` is the judge's own baseline score")
  one$band <- ifelse(one$own > 40, "high", "low")
  fit <- fit_effects(one, by = c("band", "genre"))
  expect_identical(fit$by$regression_to_mean, fit$by$column == "band")
  expect_output(print(fit), "noise can look like an effect")
})

test_that("a dose's slope and curvature are those of lm with a constant for each essay", {
  own <- scores[scores$judge == "a", ]
  own$added <- own$added * (1 + own$essay %% 3)
  row <- fit_effects(transform(own, added = replace(added, added == 0, NA)), dose = "added")$dose
  line <- jackknife_by_hand(lm(score ~ added + factor(essay), own), 2, own$essay)
  curve <- jackknife_by_hand(lm(score ~ added + I(added^2) + factor(essay), own), 3, own$essay)
  expect_equal(c(row$slope, row$se, row$df), line)
  expect_equal(row$curvature, curve[[1]])
  expect_equal(row$p_curvature, 2 * pt(-abs(curve[[1]] / curve[[2]]), curve[[3]]))
})

test_that("flips are counted, and a score on a cut has the higher grade", {
  few <- data.frame(
    essay = 1:6, condition = rep(c("original", "expand"), each = 6),
    score = c(35, 36, 47, 30, 48, 40, 36, 35, 50, 49, 55, 41)
  )
  row <- fit_effects(few, cuts = c(48, 36))$flips
  expect_identical(c(row$n_up, row$n_down), c(3L, 1L))
  expect_equal(c(row$share_up_low, row$share_up_high), as.numeric(binom.test(3, 6)$conf.int))
  expect_equal(c(row$p_value, row$share_by_chance), c(binom.test(3, 4)$p.value, NA))
})

test_that("the share by chance counts the ways to deal out an essay's calls", {
  # Essay 1's calls are 34, 34, 36 and 36: two of the six deals put its means on both sides of 35.
  calls <- data.frame(
    essay = rep(1:2, each = 4), condition = rep(c("original", "expand"), each = 2),
    score = c(34, 36, 34, 36, 40, 40, 40, 40)
  )
  expect_equal(fit_effects(calls, cuts = 35)$flips$share_by_chance, (2 / 6 + 0) / 2)
})

test_that("each trait has its own rows in every table", {
  both <- rbind(cbind(one, aspect = "content"), cbind(one, aspect = "language"))
  both$score <- both$score * ifelse(both$aspect == "content", 1, 2)
  fit <- fit_effects(both, trait = "aspect", dose = "added")
  slope <- mean(gain(one, "a", "expand")) / 2
  expect_equal(coef(fit, "dose"), c("content:a:added" = slope, "language:a:added" = 2 * slope))
  expect_output(print(fit), "language, dose: the slope")
})

test_that("rows, essays and cuts that are left out are named", {
  one$genre[one$essay == 1] <- "poem"
  one$genre[one$essay == 2] <- NA
  cautions <- fit_effects(one, by = "genre", cuts = c(40, 400))$cautions
  expect_match(cautions, "by: left out a, expand, genre, poem", all = FALSE)
  expect_match(cautions, "no `genre` are left out: 1", all = FALSE)
  expect_match(cautions, "no essay can cross 400", all = FALSE)
})

test_that("the other cells of a failed call do not count", {
  failed <- transform(one[1, ], score = NA, human = 0)
  expect_equal(fit_effects(rbind(one, failed), by = "human")$by, fit_effects(one, by = "human")$by)
})

test_that("a bad column or option is refused by name", {
  refused <- function(pattern, ...) expect_error(fit_effects(one, ...), pattern, fixed = TRUE)
  one <- transform(one, same = 1, blank = NA_real_, endless = human / 0)
  refused("no column humn. It has: essay", by = "humn")
  refused("no column typos", dose = "typos")
  refused("`dose` must be the name of one column", dose = c("added", "human"))
  refused("`by` must be the name of one column", by = 4)
  refused("`genre` must hold finite numbers", dose = "genre")
  refused("`endless` must hold finite numbers", by = "endless")
  refused("`human` never differs", dose = "human")
  refused("`same` must have from 2", by = "same")
  refused("`blank` must have from 2", by = "blank")
  refused("`cuts` must be", cuts = "36,48")
  refused("no essay can cross 400", cuts = 400)
  refused("two judges", compare_judges = TRUE)
  refused("TRUE or FALSE", compare_judges = "yes")
  scores$human[[140]] <- 0
  expect_error(fit_effects(scores, by = "human"), "`human` has two values for the essay 5")
})

test_that("two LLMs move apart under ASAP's prompt C, in the first 300 essays", {
  asap <- corpus("asap-llm-scores")
  asap <- asap[asap$essay_set == 1 & asap$essay_id <= 300 & asap$prompt %in% c("A", "C"), ]
  asap$total_score <- suppressWarnings(as.numeric(asap$total_score))
  fit <- fit_effects(
    asap, "A",
    essay = "essay_id", condition = "prompt", score = "total_score", compare_judges = TRUE
  )
  expect_equal(round(coef(fit)[1:2], 2), c("ChatGPT:C" = 0.43, "Llama:C" = -0.36))
  row <- fit$judge_differences
  expect_equal(round(c(row$estimate, row$ci_low, row$ci_high), 2), c(0.78, 0.65, 0.92))
  expect_output(print(fit), "pooled, C: the judges differ")
})

test_that("GPT-4 takes more for misspelling from a better essay", {
  gpt4 <- corpus("gpt4-ellipse")
  gpt4 <- gpt4[grepl("original|spelling", gpt4$condition), ]
  row <- fit_effects(gpt4, essay = "item", by = "human_score")$moderators
  expect_equal(c(round(row$estimate, 3), round(row$se, 4)), c(-0.368, 0.0412))
})
