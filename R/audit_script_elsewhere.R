# What it takes to run a script away from its author's computer, and with no one at the screen.
# Whatever could change the analysis is logged.

# Of these folders, the first in which most of the script's quoted paths exist.
audit_root <- function(lines, folders) {
  quoted <- unlist(regmatches(lines, gregexpr("[\"'][^\"']{1,200}[.][[:alnum:]]+[\"']", lines)))
  paths <- unique(substr(quoted, 2L, nchar(quoted) - 1L))
  found <- vapply(folders, function(folder) sum(file.exists(file.path(folder, paths))), 0L)
  folders[[which.max(found)]]
}

audit_no_device <- function(...) {
  grDevices::pdf(NULL)
}

# The functions whose first argument is the path of something to read, and of a figure to write.
audit_readers <- list(
  base = c("setwd", "source", "load", "readRDS"),
  utils = "read.table",
  readr = c("read_csv", "read_csv2", "read_tsv", "read_delim"),
  readxl = c("read_excel", "read_xlsx"),
  data.table = "fread"
)
audit_painters <- list(
  grDevices = c("pdf", "cairo_pdf", "postscript", "svg", "png", "jpeg", "tiff", "bmp"),
  ggplot2 = "ggsave"
)

audit_stand_in <- function(log, path) {
  redirect <- function(functions, package, here) {
    audit_when_loaded(package, function() lapply(functions, audit_redirect, package, here, log))
  }
  Map(redirect, audit_readers, names(audit_readers), list(audit_path_here))
  Map(redirect, audit_painters, names(audit_painters), list(audit_figure_here))
  # Traced, because pacman and its like call it too.
  skip <- function() audit_event(log, "install", place = audit_place(log))
  audit_trace("utils", "install.packages", bquote({
    .(skip)()
    pkgs <- character()
    repos <- contriburl <- NULL
  }))
  screens <- c("windows", "quartz", "x11", "X11")
  own <- list(
    library = function(...) {
      call <- sys.call()
      call[[1L]] <- quote(base::library)
      lacks <- function(error) audit_event(log, "lacks", package = error$package)
      invisible(tryCatch(eval(call, parent.frame()), packageNotFoundError = lacks))
    },
    View = function(...) invisible(),
    commandArgs = function(...) if (isTRUE(c(...))) character() else c("R", paste0("--file=", path))
  )
  own[screens] <- list(audit_no_device)
  do.call("attach", list(own, name = "probe-stats", warn.conflicts = FALSE))
}

audit_redirect <- function(name, package, here, log) {
  argument <- as.name(names(formals(asNamespace(package)[[name]]))[[1L]])
  if (name == "setwd") here <- audit_folder_here
  tracer <- bquote(if (!missing(.(argument))) .(argument) <- .(here)(.(argument), .(log)))
  audit_trace(package, name, tracer)
}

# For a path of another computer, the longest end of it that exists beside the script.
audit_path_here <- function(path, log, otherwise = path) {
  is_absolute <- is.character(path) && identical(grepl("^([/\\\\~]|[A-Za-z]:)", path), TRUE)
  if (!is_absolute || file.exists(path)) {
    return(path)
  }
  parts <- Filter(nzchar, strsplit(path, "[/\\\\]")[[1L]])
  ends <- vapply(seq_along(parts), function(n) paste(parts[n:length(parts)], collapse = "/"), "")
  places <- outer(c(getwd(), log$root, log$home, dirname(log$home)), ends, file.path)
  found <- c(places[file.exists(places)], otherwise)[[1L]]
  if (found != path) {
    shown <- audit_relative_path(found, log$home)
    audit_event(log, "moved", place = audit_place(log), asked = path, found = shown)
  }
  found
}

# A report should not show the folders above the script's. Windows may give either kind of slash.
audit_relative_path <- function(path, home) {
  to <- strsplit(path, "[/\\\\]")[[1L]]
  from <- strsplit(home, "[/\\\\]")[[1L]]
  shared <- sum(cumprod(!is.na(to[seq_along(from)]) & to[seq_along(from)] == from))
  up <- if (shared < length(from)) rep("..", length(from) - shared) else "."
  paste(c(up, to[seq_along(to) > shared]), collapse = "/")
}

# A repository seldom has the folder of its figures.
audit_figure_here <- function(path, log) {
  is_lost <- is.character(path) && isFALSE(dir.exists(dirname(path)))
  if (is_lost) file.path(tempdir(), basename(path)) else path
}

# A script that asks RStudio for its own folder gets it.
audit_folder_here <- function(folder, log) {
  asked <- tryCatch(folder, error = function(error) {
    if (grepl("rstudio", conditionMessage(error), ignore.case = TRUE)) log$home else stop(error)
  })
  audit_path_here(asked, log, log$root)
}
