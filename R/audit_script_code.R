# The R code of a script, or of an R Markdown or Quarto document, with the lines of its file.

# A list of chunks. A script is one chunk.
audit_code <- function(lines, path) {
  if (!grepl("[.][rq]md$", path, ignore.case = TRUE)) {
    return(list(list(file = path, lines = lines)))
  }
  if (any(startsWith(lines, "params:")) && requireNamespace("knitr", quietly = TRUE)) {
    workspace <- globalenv()
    workspace$params <- lapply(knitr::knit_params(lines), `[[`, "value")
  }
  fences <- c(grep("^[\t >]*```", lines), length(lines) + 1L)
  opening <- "^[\t >]*```+ *[{][rR]([ ,].*)?[}][\t ]*$"
  lapply(grep(opening, lines), function(start) {
    inside <- start + seq_len(min(fences[fences > start]) - start - 1L)
    body <- sub("^[\t >]*(?=[^\t >])(?<=> )|^[\t ]+", "", lines[inside], perl = TRUE)
    options <- audit_chunk_options(sub(opening, "\\1", lines[[start]]), body)
    list(file = path, lines = c(character(start), body), options = options)
  })
}

# As R code, from the chunk's header and from its lines such as "#| eval: false".
audit_chunk_options <- function(header, body) {
  own <- sub("^#[|] *", "", grep("^#[|] *(eval|error|child) *[:=]", body, value = TRUE))
  own <- sub(" *: *(!expr)?", " = ", own)
  own <- sub("= *(false|no) *$", "= FALSE", sub("= *(true|yes) *$", "= TRUE", own))
  unlabelled <- sub("^[ ,]*[^=,]*(,|$)|^[ ,]+", "", header)
  read <- function(text) {
    tryCatch(as.list(str2lang(sprintf("f(%s)", text)))[-1L], error = function(error) list())
  }
  as.list(do.call(c, lapply(c(own, unlabelled), read)))
}

audit_chunk_option <- function(chunk, name) {
  if (name %in% names(chunk$options)) {
    tryCatch(eval(chunk$options[[name]], globalenv()), error = function(error) NULL)
  } else if (name == "eval" && !is.null(chunk$options) && isNamespaceLoaded("knitr")) {
    knitr::opts_chunk$get(name)
  }
}

# As in knitr, setwd() lasts for one chunk.
audit_enter_chunk <- function(log) {
  asked <- if (isNamespaceLoaded("knitr")) knitr::opts_knit$get("root.dir")
  setwd(log$root)
  if (!is.null(asked)) setwd(asked)
}

# The statements before the first that R cannot read, and that `failure`.
audit_parsed <- function(chunk) {
  read <- function(end) {
    lines <- chunk$lines[seq_len(end)]
    tryCatch(parse(text = lines, srcfile = srcfilecopy(chunk$file, lines)), error = identity)
  }
  statements <- read(length(chunk$lines))
  if (is.expression(statements)) {
    return(list(statements = statements))
  }
  said <- sub("\n.*", "", sub(chunk$file, "", conditionMessage(statements), fixed = TRUE))
  named <- as.integer(regmatches(said, regexec("(?::|line )([0-9]+)", said, perl = TRUE))[[1L]][2L])
  end <- line <- min(named, length(chunk$lines), na.rm = TRUE)
  while (!is.expression(statements)) statements <- read(end <- end - 1L)
  place <- list(files = rep(basename(chunk$file), 2L), lines = rep(line, 2L))
  list(statements = statements, failure = list(place = place, why = sub("^[:0-9 ]+", "", said)))
}
