# The ICC, R-squared, AIC and BIC of a fit, for `audit`. auditing/indices.py gives the definitions.

# `fit` is the reply of audit_fit(). A row with a `group` is that factor's part of the ICC.
audit_indices <- function(fit, parsed, standard, family = NULL) {
  n <- nrow(parsed$X)
  effects <- ncol(parsed$X)
  added <- vapply(fit$random, `[[`, 0, "per_row")
  by_row <- !is.null(family) & vapply(standard$terms, function(term) nlevels(term$levels) == n, NA)
  groups <- vapply(fit$random, `[[`, "", "group")
  groups <- vapply(strsplit(groups, "[():]+"), function(x) paste(sort(x), collapse = " "), "")
  random <- vapply(split(added[!by_row], groups[!by_row]), sum, 0)
  fixed <- stats::var(c(parsed$X %*% fit$fixed$estimate[seq_len(effects)]))
  unexplained <- sum(added) + audit_row_variance(parsed$fr, fit$sigma, family)
  count <- effects + sum(audit_sizes(standard)) + (is.null(family) || !is.null(family$size))
  apart <- if (length(random) > 1L) random
  data.frame(
    index = c("icc", rep("icc", length(apart)), "r2_marginal", "r2_conditional", "aic", "bic"),
    group = c("", names(apart), rep("", 4L)),
    value = unname(c(
      c(sum(random), apart) / unexplained,
      c(fixed, fixed + sum(random)) / (fixed + unexplained),
      c(2, log(n)) * count - 2 * fit$loglik
    ))
  )
}

audit_row_variance <- function(frame, sigma, family) {
  weights <- stats::model.weights(frame)
  if (is.null(weights)) weights <- rep(1, nrow(frame))
  if (is.null(family)) {
    return(mean(sigma^2 / weights))
  }
  switch(family$link,
    logit = pi^2 / 3,
    probit = 1,
    cloglog = pi^2 / 6,
    log = log1p(1 / stats::weighted.mean(frame[[1L]], weights) + sum(1 / family$size))
  )
}
