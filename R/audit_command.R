# The audit of a model in the user's session. Its second engine is in Python, so this runs the
# command line on a saved copy of the model.

audit <- function(model, against = NULL, kenward_roger = FALSE,
                  command = getOption("probestats.command"), means = NULL, reported = NULL) {
  if (!inherits(model, c("merMod", "mixed")) && !is.vector(model, "list")) {
    stop("`model` must be a fit from lmer(), glmer() or glmer.nb(), or a list.", call. = FALSE)
  }
  if (!isTRUE(kenward_roger) && !isFALSE(kenward_roger)) {
    stop("`kenward_roger` must be TRUE or FALSE.", call. = FALSE)
  }
  if (!is.null(reported) && !is.data.frame(reported) && !is.character(reported)) {
    stop("`reported` must be a data frame, or the path of a table.", call. = FALSE)
  }
  if (is.list(model) && !is.null(against)) {
    stop("`against` needs one model, not a list.", call. = FALSE)
  }
  if (!is.list(against) && !is.character(against) && !is.null(against)) against <- list(against)
  if (!is.list(means) && !is.character(means) && !is.null(means)) means <- list(means)
  flags <- c(
    sprintf("--against=%s", vapply(against, audit_against_text, "", model)),
    sprintf("--means=%s", vapply(means, audit_means_text, "")),
    if (kenward_roger) "--kenward-roger"
  )
  command <- audit_find_command(command)
  folder <- tempfile("audit-")
  dir.create(folder)
  path <- file.path(folder, "model.rds")
  typed <- file.path(folder, "printed.csv")
  on.exit(unlink(c(path, typed)))
  saveRDS(model, path)
  if (is.data.frame(reported)) {
    utils::write.csv(reported, typed, row.names = FALSE, na = "", fileEncoding = "UTF-8")
    reported <- typed
  }
  if (!is.null(reported)) flags <- c(flags, paste0("--reported=", path.expand(reported)))
  run <- audit_run(command, c("audit", path, "--out", folder, flags))
  # The status is not 0 if figures disagree either, but that is a result.
  if (!file.exists(file.path(folder, "audit.json"))) {
    said <- paste(sub("^Error: ", "", run$stderr), collapse = "\n")
    stop("probe-stats stopped with status ", run$status, ".\n", said, call. = FALSE)
  }
  writeLines(run$stdout)
  message(paste(run$stderr, collapse = "\n"))
  invisible(audit_read_output(folder))
}

audit_against_text <- function(against, model) {
  if (inherits(against, "merMod")) against <- stats::formula(against)
  if (inherits(against, "formula")) {
    if (length(against) == 2L || "." %in% all.names(against)) {
      against <- stats::update(stats::formula(model), against)
    }
    against <- deparse1(against, backtick = TRUE, control = NULL)
  }
  if (!is.character(against) || length(against) != 1L || is.na(against)) {
    stop("`against` must be a formula, such as . ~ . - x.", call. = FALSE)
  }
  against
}

audit_means_text <- function(means) {
  if (inherits(means, "formula")) means <- deparse1(means, backtick = TRUE)
  if (!is.character(means) || length(means) != 1L || is.na(means)) {
    stop('`means` must name a factor, as "f" or ~ f | g do.', call. = FALSE)
  }
  means
}

# The program, and any arguments that come before those of probe-stats.
audit_find_command <- function(command) {
  if (!is.null(command)) {
    if (!is.character(command) || !nzchar(Sys.which(path.expand(command[1L])))) {
      stop("`command` is not a program: ", format(command[1L]), call. = FALSE)
    }
    return(c(path.expand(command[[1L]]), command[-1L]))
  }
  # conda puts its programs beside R, and an editor may start that R without them on the PATH.
  beside <- file.path(dirname(dirname(R.home())), c("bin", "Scripts"), "probe-stats")
  found <- Filter(nzchar, Sys.which(c("probe-stats", beside)))
  if (length(found)) {
    return(found[[1L]])
  }
  for (python in Filter(nzchar, Sys.which(c("python3", "python", "py")))) {
    if (audit_run(python, c("-c", "import probe_stats"))$status == 0L) {
      return(c(python, "-m", "probe_stats"))
    }
  }
  stop(
    "audit() needs the Python package probe-stats, which was not found.\n",
    "With Python 3.11 or later, run this in a clone of probe-stats: pip install .\n",
    "If it is installed already, say where: ",
    'options(probestats.command = "/path/to/probe-stats")',
    call. = FALSE
  )
}

# The command gets this session's R and libraries, so the lme4 that made the fit also reads it.
audit_run <- function(command, arguments) {
  settings <- c(
    PYTHONIOENCODING = "utf-8",
    PROBE_STATS_R = Sys.getenv("PROBE_STATS_R", file.path(R.home("bin"), "R")),
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
  )
  # system2() cannot set them on Windows.
  before <- Sys.getenv(names(settings), NA, names = TRUE)
  files <- tempfile(c("stdout", "stderr"))
  on.exit({
    Sys.unsetenv(names(before))
    for (name in names(which(!is.na(before)))) do.call(Sys.setenv, as.list(before[name]))
    unlink(files)
  })
  do.call(Sys.setenv, as.list(settings))
  file.create(files)
  status <- suppressWarnings(system2(
    command[[1L]], shQuote(c(command[-1L], arguments)),
    stdout = files[[1L]], stderr = files[[2L]]
  ))
  list(status = status, stdout = audit_lines(files[[1L]]), stderr = audit_lines(files[[2L]]))
}

audit_lines <- function(path) {
  sub("^\ufeff", "", readLines(path, encoding = "UTF-8", warn = FALSE))
}

# The JSON's fields without its empty tables, and the residuals, which the JSON lacks.
audit_read_output <- function(folder) {
  result <- jsonlite::read_json(file.path(folder, "audit.json"), simplifyVector = TRUE)
  result <- audit_from_json(result)
  residuals <- file.path(folder, "residuals.csv")
  if (file.exists(residuals)) result$residuals <- utils::read.csv(text = audit_lines(residuals))
  c(result, list(folder = folder))
}

audit_from_json <- function(result) {
  result$notes <- as.character(result$notes)
  if (!is.null(result$audits)) result$audits <- lapply(result$audits, audit_from_json)
  result <- Filter(function(field) !identical(field, list()), result)
  # JSON has no infinity, so a z test is one that has a figure and no df.
  infinite <- function(table, df, figure) {
    for (suffix in c("", "_lme4", "_statsmodels")) {
      is_z <- is.na(table[[paste0(df, suffix)]]) & !is.na(table[[paste0(figure, suffix)]])
      table[[paste0(df, suffix)]][is_z] <- Inf
    }
    table
  }
  if (isTRUE(result$family != "gaussian")) {
    for (name in intersect(c("fixed", "means", "contrasts"), names(result))) {
      result[[name]] <- infinite(result[[name]], "df", "se")
    }
    if (!is.null(result$anova)) result$anova <- infinite(result$anova, "den_df", "f")
  }
  result
}
