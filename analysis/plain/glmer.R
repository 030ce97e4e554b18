# The plain script for one binomial GLMM: fit it with glmer's defaults, and print its summary.
#
#   Rscript analysis/plain/glmer.R DATA.csv FORMULA

arguments <- commandArgs(trailingOnly = TRUE)
data <- utils::read.csv(arguments[[1L]], stringsAsFactors = TRUE)
fit <- lme4::glmer(stats::as.formula(arguments[[2L]]), data, stats::binomial)
print(summary(fit), correlation = FALSE)
