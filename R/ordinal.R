# One contrast as a cumulative-logit model with a random intercept for each essay.

most_ordinal_levels <- 20L

# `before` and `after` are the essays' scores. Gives the figures, or a `problem` in their place.
ordinal_contrast <- function(before, after) {
  n <- length(before)
  level <- ordinal_levels(c(before, after))
  size <- list(n_essays = n, n_levels = max(level))
  first <- level[seq_len(n)]
  second <- level[-seq_len(n)]
  if (all(first == second)) {
    return(c(size, problem = "no essay changed its level"))
  }
  one_way <- all(second >= first) || all(second <= first)
  if (one_way && !is.unsorted(second[order(first, second)])) {
    why <- "essays moved one way and kept their order, so the odds have no finite estimate"
    return(c(size, problem = why))
  }
  data <- data.frame(
    level = ordered(level), variant = rep(0:1, each = n), essay = factor(rep(seq_len(n), 2L))
  )
  figures <- tryCatch(with_conditions(ordinal_figures(data))$value, error = function(error) NULL)
  c(size, if (is.null(figures)) list(problem = "the model did not converge") else figures)
}

# Ranks of the distinct scores. Each level costs a parameter, so many are merged by quantile.
ordinal_levels <- function(scores) {
  if (length(unique(scores)) > most_ordinal_levels) {
    below <- rank(scores, ties.method = "min") - 1
    scores <- floor(most_ordinal_levels * below / length(scores))
  }
  match(scores, sort(unique(scores)))
}

# With two scores an essay, clmm's default Laplace approximation can double the estimate.
ordinal_figures <- function(data, nodes = 25L) {
  model <- ordinal::clmm(level ~ variant + (1 | essay), data = data, nAGQ = nodes)
  estimate <- model$beta[["variant"]]
  se <- sqrt(stats::vcov(model)["variant", "variant"])
  if (!is.finite(se) || model$optRes$convergence != 0L || max(abs(model$gradient)) > 0.01) {
    return(NULL)
  }
  half_width <- stats::qnorm(0.975) * se
  list(
    log_odds = estimate, se = se, ci_low = estimate - half_width, ci_high = estimate + half_width,
    p_value = 2 * stats::pnorm(-abs(estimate / se))
  )
}
