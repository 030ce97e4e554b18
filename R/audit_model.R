# The model that Python sends to `audit`, as arguments of lmer().

audit_arguments <- function(model) {
  contrast_matrix <- function(given) audit_matrix(given$values, given$suffixes)
  column <- function(given) {
    if (is.null(given$levels)) {
      return(drop(audit_matrix(given$values, given$suffixes)))
    }
    value <- factor(given$codes, seq_along(given$levels) - 1, given$levels, ordered = given$ordered)
    if (!is.null(given$slope_contrasts)) {
      attr(value, "contrasts") <- contrast_matrix(given$slope_contrasts)
    }
    value
  }
  data <- data.frame(row = seq_along(model$complete))
  for (name in names(model$columns)) data[[name]] <- column(model$columns[[name]])
  functions <- list2env(list(ns = splines::ns, bs = splines::bs), parent = asNamespace("stats"))
  list(
    formula = stats::as.formula(model$formula, env = functions),
    data = data,
    REML = model$reml,
    subset = model$complete,
    weights = model$weights,
    offset = model$offset,
    contrasts = if (length(model$contrasts)) lapply(model$contrasts, contrast_matrix)
  )
}

audit_matrix <- function(values, names) {
  matrix(as.numeric(values), ncol = length(names), dimnames = list(NULL, names))
}
