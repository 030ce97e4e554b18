# What a user, or Python, does with a fit.

tidy.probestats_fit <- function(x, ...) {
  x$effects
}

glance.probestats_fit <- function(x, ...) {
  data.frame(
    baseline = x$baseline, n_essays = x$n_essays, n_calls = x$n_calls,
    n_effects = nrow(x$effects), n_left_out = length(x$notes),
    n_singular = sum(x$effects$singular), n_sparse = sum(x$effects$sparse),
    n_degenerate = sum(x$effects$degenerate)
  )
}

print.probestats_fit <- function(x, ...) {
  cat(sprintf("Effects against \"%s\", with 95%% intervals\n", x$baseline))
  shown <- c("trait", "judge", "condition", "n_essays", "estimate", "ci_low", "ci_high", "p_holm")
  print(x$effects[intersect(shown, names(x$effects))], digits = 3L, row.names = FALSE)
  writeLines(c(x$notes, x$cautions, stats::na.omit(x$effects$error)))
  invisible(x)
}
