# The plain script for one model: fit it with lmerTest, and print its summary and its F tests.
#
#   Rscript analysis/plain/audit.R DATA.csv FORMULA

arguments <- commandArgs(trailingOnly = TRUE)
data <- utils::read.csv(arguments[[1L]])
fit <- lmerTest::lmer(stats::as.formula(arguments[[2L]]), data)
print(summary(fit), correlation = FALSE)
print(stats::anova(fit))
