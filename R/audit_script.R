# Runs a user's analysis for `audit`, in an R process of its own, and logs its fits.
#
# trace() reaches a function however it is called: through `::`, update() or another package. It
# changes this process only. The log lies outside the workspace, so rm(list = ls()) cannot harm it.

# `lines` are the script's text, and `start` the folder in which the user gave the command.
audit_script <- function(lines, path, start, folder, most) {
  audit_in_utf8({
    log <- audit_log(folder, most)
    code <- audit_code(lines, path)
    log$home <- dirname(path)
    log$root <- audit_root(lines, c(log$home, start, dirname(log$home), dirname(dirname(log$home))))
    setwd(log$root)
    options(keep.source = TRUE, keep.parse.data = FALSE, device = audit_no_device)
    audit_watch(log)
    audit_stand_in(log, path)
    if (audit_run_code(log, code)) audit_event(log, "end")
  })
}

# Whether it ran to its end.
audit_run_code <- function(log, code) {
  for (chunk in code) {
    if (!is.null(chunk$options)) audit_enter_chunk(log)
    if (isFALSE(as.logical(audit_chunk_option(chunk, "eval"))[1L])) next
    goes_on <- isTRUE(audit_chunk_option(chunk, "error"))
    for (child in audit_chunk_option(chunk, "child")) {
      if (!audit_run_code(log, audit_code(readLines(child, warn = FALSE), child))) {
        return(FALSE)
      }
    }
    if (!audit_run_chunk(log, audit_parsed(chunk), goes_on)) {
      return(FALSE)
    }
  }
  TRUE
}

audit_run_chunk <- function(log, parsed, goes_on) {
  for (index in seq_along(parsed$statements)) {
    failure <- audit_statement(log, parsed$statements[index])
    if (!is.null(failure) && !goes_on) {
      parsed$failure <- failure
      break
    }
  }
  stops <- !is.null(parsed$failure) && !goes_on
  if (stops) audit_event(log, "failed", place = parsed$failure$place, why = parsed$failure$why)
  !stops
}

# Runs one statement as Rscript would, and gives its failure, if any.
audit_statement <- function(log, statement) {
  log$source <- attr(statement, "srcref")[[1L]]
  audit_event(log, "line", place = audit_place(log))
  before <- ls(globalenv(), sorted = FALSE)
  failure <- warned <- log$last <- NULL
  keep <- function(error) {
    # R says which file it cannot open in a warning.
    said <- c(conditionMessage(error), grep("cannot open", warned, value = TRUE))
    failure <<- list(place = audit_place(log), why = said[[length(said)]])
  }
  shown <- tryCatch(
    withCallingHandlers(
      withVisible(eval(statement, globalenv())),
      error = keep,
      warning = function(warning) warned <<- conditionMessage(warning)
    ),
    error = function(error) if (is.null(failure)) keep(error) # a full stack skips calling handlers
  )
  # To draw a plot may use random numbers, and so change later data.
  if (isTRUE(shown$visible)) try(eval(quote(print(x)), list(x = shown$value), globalenv()), TRUE)
  after <- ls(globalenv(), sorted = FALSE)
  audit_name_fits(log, union(intersect(all.names(statement), after), setdiff(after, before)))
  failure
}

# This also finds the fits that were loaded from a file, or made in another process.
audit_name_fits <- function(log, variables) {
  for (variable in variables) {
    fits <- audit_fits_in(get(variable, globalenv()), variable)
    for (index in seq_along(fits)) {
      key <- audit_keep(log, fits[[index]], audit_place(log))
      name <- names(fits)[[index]]
      if (!paste(key, name) %in% log$named) audit_event(log, "name", key = key, name = name)
      log$named <- union(log$named, paste(key, name))
    }
  }
}

# Within one statement, such as knit(), the next fit may take the name of the last.
audit_name_last <- function(log) {
  for (name in if (!is.null(log$last)) ls(globalenv())) {
    is_last <- identical(get(name, globalenv()), log$last$fit)
    if (is_last) audit_event(log, "assigned", key = log$last$key, name = name)
  }
}

# The script's statement that is running, then the innermost one of the user's own that it has
# called, and the name to which that one assigns.
audit_place <- function(log) {
  sources <- Filter(function(source) {
    file <- attr(source, "srcfile")
    inherits(file, "srcfilecopy") && grepl("[.](r|rmd|qmd)$", file$filename, ignore.case = TRUE)
  }, c(list(log$source), lapply(sys.calls(), attr, "srcref")))
  ends <- sources[c(min(2L, length(sources)), length(sources))]
  text <- as.character(ends[[2L]])[[1L]]
  list(
    files = vapply(ends, function(source) basename(attr(source, "srcfile")$filename), ""),
    lines = vapply(ends, `[[`, 0L, 1L),
    name = regmatches(text, regexec("^([[:alnum:]._$]+) *(<?<-|=[^=])", text))[[1L]][2L]
  )
}

audit_watch <- function(log) {
  # lmerTest's lmer() and glmer.nb() fit other models on their way, and allFit() tries optimisers.
  caught <- function(fit) {
    frames <- unique(as.list(sys.frames()))
    fitting <- vapply(frames, exists, NA, x = ".audit_fitting", inherits = FALSE)
    if (sum(fitting) == 1L && inherits(fit, "merMod")) {
      audit_name_last(log)
      log$last <- list(fit = fit, key = audit_keep(log, fit, audit_place(log), TRUE))
      log$fitted <- c(log$fitted, log$last$key)
    }
  }
  fits <- function(package, functions) {
    for (name in functions) {
      audit_trace(package, name, quote(.audit_fitting <- TRUE), bquote(.(caught)(returnValue())))
    }
  }
  # `exit` runs in the frame of the method, whose arguments it names.
  method <- function(generic, exit) {
    name <- paste0(generic, ".merMod")
    audit_trace("lme4", name, NULL, exit)
    registerS3method(generic, "merMod", asNamespace("lme4")[[name]], asNamespace("stats"))
  }
  audit_when_loaded("lmerTest", function() {
    fits("lmerTest", "lmer")
    exit <- bquote(.(audit_ranova)(.(log), returnValue(), model))
    for (name in c("ranova", "rand")) audit_trace("lmerTest", name, NULL, exit)
  })
  audit_when_loaded("lme4", function() {
    fits("lme4", c("lmer", "glmer", "glmer.nb", "allFit"))
    method("anova", bquote(.(audit_anova)(.(log), returnValue(), list(object, ...), refit)))
    method("drop1", bquote(.(audit_drop1)(.(log), returnValue(), object)))
  })
}

audit_when_loaded <- function(package, action) {
  if (isNamespaceLoaded(package)) action()
  setHook(packageEvent(package, "onLoad"), function(...) action())
}

audit_trace <- function(package, name, tracer, exit = NULL) {
  attached <- paste0("package:", package)
  where <- if (attached %in% search()) as.environment(attached) else asNamespace(package)
  if (!exists(name, where, inherits = FALSE)) where <- asNamespace(package)
  suppressMessages(trace(name, tracer, exit, print = FALSE, where = where))
}
