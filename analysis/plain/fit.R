# The yardstick of benchmark_fit.py: the same contrasts as one would script them with lmerTest and
# coin. Usage: Rscript fit.R scores.csv
suppressPackageStartupMessages({
  library(lmerTest)
  library(coin)
})

calls <- read.csv(commandArgs(trailingOnly = TRUE))
means <- with(calls, tapply(score, list(essay, judge, condition), mean, na.rm = TRUE))
essays <- factor(rownames(means))
judges <- colnames(means)

effect <- function(judge, condition, model, term, d) {
  test <- symmetry_test(
    score ~ side | essay,
    data.frame(score = c(d, 0 * d), side = gl(2L, length(d)), essay = essays),
    distribution = approximate(nresample = 9999L)
  )
  figures <- coef(summary(model))[term, ]
  data.frame(
    judge, condition,
    estimate = figures[[1L]], se = figures[[2L]], df = figures[[3L]], p = as.numeric(pvalue(test))
  )
}

rows <- list()
for (condition in setdiff(unique(calls$condition), "original")) {
  d <- means[, , condition] - means[, , "original"]
  for (judge in judges) {
    pairs <- data.frame(
      score = c(means[, judge, c("original", condition)]),
      variant = rep(0:1, each = length(essays)), essay = essays
    )
    model <- lmer(score ~ variant + (1 | essay), pairs)
    rows <- c(rows, list(effect(judge, condition, model, 2L, d[, judge])))
  }
  pooled <- data.frame(d = c(d), judge = factor(c(col(d))), essay = essays)
  model <- lmer(d ~ judge + (1 | essay), pooled, contrasts = list(judge = "contr.sum"))
  rows <- c(rows, list(effect("pooled", condition, model, 1L, rowSums(d))))
}
write.csv(do.call(rbind, rows), row.names = FALSE)
