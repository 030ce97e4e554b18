# The variables and the model that Python sends to `audit`. Their names and labels are codes, and
# their R code was written out from a formula that has passed the allow-list.

# The model, as arguments of lmer(). Each variable of its formula is a column.
audit_arguments <- function(model) {
  columns <- lapply(model$columns, audit_column)
  data <- data.frame(row = seq_len(NROW(columns[[1L]])))
  for (name in names(columns)) data[[name]] <- columns[[name]]
  list(
    formula = stats::as.formula(model$formula, env = new.env(parent = asNamespace("stats"))),
    data = data,
    REML = model$reml,
    weights = model$weights,
    offset = model$offset,
    contrasts = if (length(model$contrasts)) lapply(model$contrasts, audit_matrix)
  )
}

# One variable of a typed formula, such as ns(X0, 3), in the form in which a saved fit gives it.
audit_evaluate <- function(expression, columns) {
  functions <- list(
    ns = splines::ns, bs = splines::bs, interaction = audit_interaction, dummy = audit_dummy
  )
  known <- c(lapply(columns, audit_column), functions)
  value <- eval(str2lang(expression), known, asNamespace("stats"))
  ends <- attr(value, "Boundary.knots")
  if (any(attr(value, "knots") <= ends[1L] | attr(value, "knots") >= ends[2L])) {
    stop("each knot must lie between the boundary knots ", toString(signif(ends)))
  }
  c(audit_variable(value, attr(value, "contrasts")), list(text = is.character(value)))
}

# As lme4's dummy(), but a row with a missing label keeps its place.
audit_dummy <- function(f, ...) {
  kept <- if (...length()) ..1 else levels(f)[-1L]
  vapply(kept, function(level) 1 * (f == level), numeric(length(f)))
}

# interaction() names every combination before it drops the empty ones, and they can be millions.
audit_interaction <- function(..., drop = FALSE) {
  factors <- list(...)
  if (prod(vapply(factors, nlevels, 0L)) <= 1e5) {
    return(interaction(factors, drop = drop))
  }
  cells <- paste(..., sep = ".")
  factor(cells, unique(cells[do.call(order, c(rev(factors), na.last = NA))]))
}

# `truth` says which levels of a logical column are TRUE.
audit_column <- function(given) {
  if (is.null(given$levels)) {
    return(drop(audit_matrix(given)))
  }
  value <- factor(given$codes, seq_along(given$levels) - 1L, given$levels, ordered = given$ordered)
  if (!is.null(given$truth)) {
    return(given$truth[value])
  }
  if (!is.null(given$slope_contrasts)) {
    attr(value, "contrasts") <- audit_matrix(given$slope_contrasts)
  }
  value
}

audit_matrix <- function(given) {
  names <- given$suffixes
  matrix(as.numeric(given$values), ncol = length(names), dimnames = list(NULL, names))
}

# A variable, for Python. `used` is its contrast in the fixed part. Random slopes have it too,
# unless lmer's `contrasts` argument set it.
audit_variable <- function(value, used, shared = TRUE) {
  logical <- is.logical(value) && NCOL(value) == 1L
  if (logical) value <- factor(value, c(FALSE, TRUE))
  if (is.character(value)) value <- factor(value)
  if (!is.factor(value)) {
    suffixes <- if (NCOL(value) == 1L) "" else audit_column_names(value)
    return(list(values = I(as.numeric(value)), suffixes = I(suffixes)))
  }
  own <- attr(value, "contrasts")
  if (shared && is.null(own)) own <- used
  labels <- replace(levels(value), is.na(levels(value)), "NA") # after addNA()
  list(
    codes = I(as.integer(value) - 1L),
    levels = I(labels),
    ordered = is.ordered(value),
    logical = logical,
    contrasts = audit_contrasts(used, labels),
    slopes = audit_contrasts(own, labels)
  )
}

audit_contrasts <- function(contrasts, levels) {
  if (is.character(contrasts)) {
    if (!contrasts %in% paste0("contr.", c("treatment", "sum", "helmert", "poly", "SAS"))) {
      stop("its contrasts are the function ", contrasts, "; give them to lmer as a matrix")
    }
    contrasts <- getExportedValue("stats", contrasts)(levels)
  }
  if (!is.null(contrasts)) {
    list(values = I(as.numeric(contrasts)), suffixes = I(audit_column_names(contrasts)))
  }
}

audit_column_names <- function(columns) {
  paste(if (is.null(colnames(columns))) seq_len(ncol(columns)) else colnames(columns))
}
