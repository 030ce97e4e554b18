# "NAME=expand+compress-2*original" as weights by condition. The text is parsed, never evaluated.

longest_contrast <- 1000L

# From strings, or from a named list of weights, to a named list of weights.
read_contrasts <- function(contrast, conditions) {
  given <- if (is.null(names(contrast))) character(length(contrast)) else names(contrast)
  read <- Map(function(item, name) {
    if (is.character(item) && length(item) == 1L && !is.na(item)) {
      item <- marked_utf8(item)
      parts <- regmatches(item, regexec("^([^=\uff1d`]*)[=\uff1d](.*)", item))[[1L]]
      text <- if (length(parts)) parts[[3L]] else item
      name <- Find(nzchar, trimws(c(name, parts[2L][length(parts) > 0L], text)))
      item <- parse_weights(text, conditions)
    }
    stats::setNames(list(checked_weights(item, name, conditions)), name)
  }, contrast, given)
  read <- do.call(c, unname(read))
  twice <- names(read)[duplicated(names(read))]
  if (length(twice)) stop("Two contrasts are named `", twice[[1L]], "`.", call. = FALSE)
  read
}

checked_weights <- function(weights, name, conditions) {
  if (!is.numeric(weights) || !all(is.finite(weights), length(names(weights)) > 0L, nzchar(name))) {
    stop(
      "`contrast` must be like \"gap=expand-compress\" or ",
      "list(gap = c(expand = 1, compress = -1)).",
      call. = FALSE
    )
  }
  for (unknown in setdiff(names(weights), conditions)) refuse_condition(unknown, conditions)
  weights <- vapply(split(weights, factor(names(weights), unique(names(weights)))), sum, 0)
  weights <- weights[abs(weights) > 1e-12]
  if (!length(weights) || abs(sum(weights)) > 1e-9 * max(abs(weights))) {
    stop("The weights of `", name, "` must add up to 0, and not all be 0.", call. = FALSE)
  }
  weights
}

refuse_condition <- function(name, conditions) {
  stop("`", name, "` is not a condition. They are: ", toString(conditions), ".", call. = FALSE)
}

parse_weights <- function(text, conditions) {
  if (nchar(text) > longest_contrast) {
    start <- substr(text, 1L, 40L)
    stop("`", start, "...` is longer than ", longest_contrast, " characters.", call. = FALSE)
  }
  source <- coded_conditions(text, conditions)
  size <- length(conditions) + 1L
  value <- tryCatch(linear_value(str2lang(source), size), error = function(error) NA)
  if (!all(is.finite(value)) || value[[size]] != 0) {
    stop(
      "`", text, "` is not a weighted sum of conditions, such as expand+compress-2*original.",
      call. = FALSE
    )
  }
  stats::setNames(value[-size], conditions)
}

# A weight for each condition, and then a constant; NA for what is not linear.
linear_value <- function(node, size) {
  if (!is.call(node)) {
    place <- if (is.numeric(node)) size else as.integer(substring(node, 2L))
    return(replace(numeric(size), place, if (is.numeric(node)) node else 1))
  }
  terms <- c(list(numeric(size)), lapply(as.list(node)[-1L], linear_value, size))
  left <- terms[[length(terms) - 1L]]
  right <- terms[[length(terms)]]
  number <- function(value) if (isTRUE(all(value[-size] == 0))) value[[size]] else NA
  switch(deparse1(node[[1L]]),
    "(" = right,
    "+" = left + right,
    "-" = left - right,
    "*" = if (is.na(number(left))) left * number(right) else number(left) * right,
    "/" = left / number(right),
    NA
  )
}

# With c1, c2... for the conditions, so that R's parser sees only these, numbers and + - * / ( ).
# A name such as expand@B or typos-5 needs no backticks: the longest name wins.
coded_conditions <- function(text, conditions) {
  number <- "(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?"
  is_number <- function(x) grepl(paste0("^", number, "$"), x, perl = TRUE)
  plain <- plain_signs(marked_utf8(conditions))
  named <- plain[nzchar(plain) & !is_number(plain)]
  named <- gsub("([][\\\\^$.|?*+(){}])", "\\\\\\1", named[order(-nchar(named))], perl = TRUE)
  known <- paste(c(named, number), collapse = "|")
  text <- plain_signs(text)
  words <- gregexpr(paste0("`[^`]*`|(?:", known, ")(?![^-+*/() ])|[^-+*/() ]+"), text, perl = TRUE)
  regmatches(text, words) <- list(vapply(regmatches(text, words)[[1L]], function(word) {
    if (is_number(word)) {
      return(word)
    }
    name <- sub("^`(.*)`$", "\\1", word)
    if (!name %in% plain) refuse_condition(name, conditions)
    sprintf(" c%d ", match(name, plain))
  }, ""))
  text
}

# In the C locale, R does not know that the text of a file or a script is UTF-8.
marked_utf8 <- function(text) {
  Encoding(text)[Encoding(text) == "unknown" & validUTF8(text)] <- "UTF-8"
  text
}

# A Chinese keyboard and a word processor have signs of their own.
plain_signs <- function(text) {
  signs <- c(
    "\uff0b", "\uff0d", "\u2212", "\u2013", "\uff0a", "\u00d7", "\uff0f", "\u00f7", "\uff08",
    "\uff09", "\u3000"
  )
  plain <- c("+", "-", "-", "-", "*", "*", "/", "/", "(", ")", " ")
  for (i in seq_along(signs)) text <- gsub(signs[[i]], plain[[i]], text, fixed = TRUE)
  trimws(gsub("\\s+", " ", text))
}
