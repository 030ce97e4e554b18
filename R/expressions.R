# "NAME=expand+compress-2*original" as weights by condition. The text is parsed, never evaluated.

# From strings, or from named vectors of weights, to a named list of weights.
read_contrasts <- function(contrast, conditions) {
  given <- if (is.null(names(contrast))) character(length(contrast)) else names(contrast)
  read <- Map(function(item, name) {
    if (is.character(item)) {
      if (!nzchar(name)) name <- trimws(sub("=.*", "", item))
      item <- parse_weights(sub("^[^=`]*=", "", item), conditions)
    }
    if (!is.numeric(item) || !all(is.finite(item)) || !all(names(item) %in% conditions)) {
      stop("The contrast `", name, "` must give weights to conditions by name.", call. = FALSE)
    }
    item <- item[abs(item) > 1e-12]
    if (!length(names(item)) || abs(sum(item)) > 1e-9 * max(abs(item))) {
      stop("The weights of `", name, "` must add up to 0, and not all be 0.", call. = FALSE)
    }
    stats::setNames(list(item), name)
  }, contrast, given)
  read <- do.call(c, unname(read))
  if (anyDuplicated(names(read))) stop("Each contrast needs a name of its own.", call. = FALSE)
  read
}

parse_weights <- function(text, conditions) {
  refuse <- function(part) {
    stop(
      "`", part, "` is not a weighted sum of conditions. They are: ", toString(conditions),
      ". Put a name with other signs in it between backticks.",
      call. = FALSE
    )
  }
  # A value is a weight for each condition, and then a constant.
  size <- length(conditions) + 1L
  is_number <- function(value) all(value[-size] == 0)
  walk <- function(node) {
    if (is.numeric(node)) {
      return(replace(numeric(size), size, node))
    }
    if (is.name(node) || is.character(node)) {
      return(as.numeric(c(conditions, "") == match_or(as.character(node), conditions, refuse)))
    }
    operator <- if (is.call(node)) deparse1(node[[1L]]) else ""
    match_or(operator, c("(", "+", "-", "*", "/"), function(part) refuse(deparse1(node)))
    terms <- lapply(as.list(node)[-1L], walk)
    left <- if (length(terms) == 2L) terms[[1L]] else numeric(size)
    right <- terms[[length(terms)]]
    value <- switch(operator,
      "-" = left - right,
      "*" = if (is_number(left)) left[[size]] * right else if (is_number(right)) left * right[[size]],
      "/" = if (is_number(right)) left / right[[size]],
      left + right
    )
    if (is.null(value) || !all(is.finite(value))) refuse(deparse1(node))
    value
  }
  value <- walk(tryCatch(str2lang(backticked(text, conditions)), error = function(e) refuse(text)))
  if (value[[size]] != 0) refuse(text)
  stats::setNames(value[-size], conditions)
}

match_or <- function(name, known, otherwise) {
  if (name %in% known) name else otherwise(name)
}

# Names such as expand@B or typos-5 need no backticks from the user. The longest name wins.
backticked <- function(text, conditions) {
  named <- conditions[is.na(suppressWarnings(as.numeric(conditions)))]
  names <- paste0("\\Q", named[order(-nchar(named))], "\\E", collapse = "|")
  pattern <- paste0("`[^`]*`(*SKIP)(*FAIL)|(?<![^-+*/( ])(", names, ")(?![^-+*/) ])")
  if (length(named)) gsub(pattern, "`\\1`", text, perl = TRUE) else text
}
