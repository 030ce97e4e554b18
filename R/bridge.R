# The door through which Python calls this package, by rpy2 or by Rscript alike. The protocol is
# described in python/probe_stats/core/r/protocol.py.

# The first reply says whether R can read a call.
bridge_greeting <- function() {
  sprintf('{"value":%s}', tolower(requireNamespace("jsonlite", quietly = TRUE)))
}

bridge_answer <- function(line) {
  reply <- tryCatch(
    {
      call <- jsonlite::parse_json(line)
      list(value = packed(with_conditions(do.call(call$name, unpacked(call$arguments)))$value))
    },
    error = function(error) list(error = as_utf8(conditionMessage(error)))
  )
  as.character(jsonlite::toJSON(reply, auto_unbox = TRUE, null = "null", na = "null"))
}

# The Rscript bridge. worker.py has the same loop for rpy2.
bridge_serve <- function() {
  requests <- file("stdin", open = "r")
  reply <- bridge_greeting()
  repeat {
    writeLines(c("", paste0("probestats:", reply)), useBytes = TRUE)
    flush(stdout())
    line <- readLines(requests, n = 1L)
    if (!length(line)) break
    reply <- bridge_answer(line)
  }
}

# jsonlite's own simplification would take the label "NA" for a missing one.
unpacked <- function(x) {
  if (!is.list(x)) {
    x
  } else if (identical(names(x), "<doubles>")) {
    bytes <- jsonlite::base64_dec(x[[1L]])
    doubles <- readBin(bytes, "double", length(bytes) / 8L)
    replace(doubles, is.nan(doubles), NA)
  } else if (is.null(names(x)) && !any(vapply(x, is.list, NA))) {
    unlist(replace(x, lengths(x) == 0L, NA))
  } else {
    lapply(x, unpacked)
  }
}

packed <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  if (is.data.frame(x)) x <- lapply(x, I)
  if (is.list(x)) {
    return(stats::setNames(lapply(x, packed), if (!is.null(names(x))) as_utf8(names(x))))
  }
  single <- length(x) == 1L && !inherits(x, "AsIs")
  if (is.numeric(x) && is.double(x)) {
    text <- jsonlite::base64_enc(writeBin(as.vector(x), raw()))
    return(stats::setNames(list(text), if (single) "<double>" else "<doubles>"))
  }
  x <- if (is.numeric(x) || is.logical(x)) as.vector(x) else as_utf8(as.character(x))
  if (single) x else I(x)
}

# Under LC_ALL=C, R does not know that the bytes of a file or a message are UTF-8.
as_utf8 <- function(text) {
  unmarked <- Encoding(text) == "unknown" & validUTF8(text)
  Encoding(text[unmarked]) <- "UTF-8"
  enc2utf8(text)
}

# Versions of R and of the named packages (NA where one is missing), without loading them.
bridge_versions <- function(packages) {
  version_of <- function(package) {
    path <- system.file("DESCRIPTION", package = package)
    if (nzchar(path)) read.dcf(path, "Version")[[1L]] else NA_character_
  }
  c(list(R = as.character(getRversion())), sapply(packages, version_of, simplify = FALSE))
}

# Loads packages ahead of the first call that needs them. One that is missing is named by that call.
bridge_load <- function(packages) {
  vapply(packages, requireNamespace, NA, quietly = TRUE)
}

# Python's essays are numbered from 1, and those with no score are not sent.
bridge_effects <- function(..., contrasts = NULL) {
  design <- paired_design(...)
  if (is.null(contrasts)) {
    return(paired_effects(design)$effects)
  }
  contrast_effects(design, lapply(contrasts, function(contrast) {
    replace(contrast, "offset", list(contrast$offset[as.integer(design$essays)]))
  }))
}

bridge_slopes <- function(..., slopes) {
  design <- paired_design(...)
  slope_effects(design, lapply(slopes, function(slope) {
    essays <- as.integer(design$essays)
    shaped <- function(x) matrix(x, ncol = length(slope$conditions))[essays, , drop = FALSE]
    replace(slope, c("terms", "levels"), list(lapply(slope$terms, shaped), slope$levels[essays]))
  }))
}

bridge_flips <- function(..., cuts) {
  grade_flips(paired_design(...), cuts)
}
