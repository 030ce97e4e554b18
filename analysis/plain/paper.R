# A paper's analysis as it is usually written: for each measure, a full model with crossed random
# slopes, the same without the effect, and their likelihood-ratio test. The data are simulated.
# benchmark_audit.py puts the values of `subjects` and `measures` before it.
library(lmerTest)
set.seed(1)
d <- expand.grid(subject = factor(seq_len(subjects)), item = factor(seq_len(subjects)))
d$condition <- (as.integer(d$subject) + as.integer(d$item)) %% 2 - 0.5
d$length <- rnorm(subjects)[d$item]
d$trial <- rnorm(nrow(d))
by <- function(group, sd) rnorm(nlevels(group), sd = sd)[group]

for (measure in seq_len(measures)) {
  slope <- 0.2 + by(d$subject, 0.3) + by(d$item, 0.3)
  d$y <- by(d$subject, 0.7) + by(d$item, 0.5) + slope * d$condition + rnorm(nrow(d))
  full <- lmer(
    y ~ condition * length + trial + (condition | subject) + (condition | item), d,
    REML = FALSE
  )
  null <- update(full, . ~ . - condition)
  print(summary(full))
  print(anova(null, full))
}
