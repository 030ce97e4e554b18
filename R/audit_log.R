# The fits of a script or of a saved file, written down for `audit` as they are found.
#
# Each fit is taken apart at once, so nothing that a script does later can change it. The folder
# gets a file for each, and a line in `events` for all that happens. auditing/paper/ reads them.

# Of one formula at one place, only the `most` first fits are kept.
audit_log <- function(folder, most = Inf) {
  list2env(list(folder = folder, most = most, keys = character(), groups = character()))
}

audit_write <- function(log, file, value) {
  json <- jsonlite::toJSON(packed(value), auto_unbox = TRUE, null = "null", na = "null")
  connection <- file(file.path(log$folder, file), "ab")
  on.exit(close(connection))
  writeLines(json, connection, useBytes = TRUE)
}

audit_event <- function(log, event, ...) {
  audit_write(log, "events", list(event = event, ...))
}

# Two fits with the same formula and the same figures, to the last bit, are one.
audit_fit_key <- function(fit) {
  if (!isS4(fit)) {
    return(paste(class(fit)[[1L]], deparse1(fit$call)))
  }
  figures <- sprintf("%a", c(fit@theta, fit@beta, fit@devcomp$cmp))
  paste(c(audit_formula_text(fit), figures), collapse = " ")
}

audit_formula_text <- function(fit) {
  tryCatch(deparse1(stats::formula(fit), control = NULL), error = function(error) "")
}

# Gives the fit's key. A fit that is known is noted again only if it was `fitted` again.
audit_keep <- function(log, fit, place, fitted = FALSE, key = audit_fit_key(fit)) {
  if (key %in% log$keys) {
    if (fitted) audit_event(log, "again", key = key, place = place)
    return(key)
  }
  formula <- audit_formula_text(fit)
  group <- paste(c(unlist(place), formula), collapse = " ")
  log$keys <- c(log$keys, key)
  log$groups <- c(log$groups, group)
  file <- NULL
  if (sum(log$groups == group) <= log$most) {
    file <- basename(tempfile("fit", log$folder))
    fault <- function(error) list(error = conditionMessage(error))
    audit_write(log, file, with_conditions(tryCatch(audit_saved_fit(fit), error = fault))$value)
  }
  audit_event(log, "fit", key = key, place = place, formula = formula, group = group, file = file)
  key
}

# Mixed models that cannot be audited are listed too, so that the reader knows of them.
audit_fit_classes <- c("merMod", "lme", "glmmTMB", "clmm", "brmsfit", "MCMCglmm")

# The fits in an object, however deep in its lists, by the R code that names each.
audit_fits_in <- function(object, name, depth = 6L) {
  if (isTRUE(tryCatch(inherits(object, audit_fit_classes), error = function(error) FALSE))) {
    return(stats::setNames(list(object), name))
  }
  if (typeof(object) != "list" || !depth || inherits(object, "allFit")) {
    return(list())
  }
  parts <- unclass(object)
  labels <- sprintf("[[%d]]", seq_along(parts))
  named <- which(nzchar(names(parts)))
  labels[named] <- paste0(if (nzchar(name)) "$", names(parts)[named])
  if (inherits(object, "mixed") && nzchar(name)) labels[labels == "$full_model"] <- "" # afex's
  inner <- !vapply(parts, is.atomic, NA)
  paths <- sub("$restricted_models$", " - ", paste0(name, labels), fixed = TRUE)
  found <- Map(audit_fits_in, parts[inner], paths[inner], depth - 1L)
  as.list(do.call(c, unname(found)))
}

# Every fit of an .rds or .RData file. Gives the class of what the file holds.
audit_unpack <- function(path, folder, workspace) {
  audit_in_utf8({
    saved <- if (workspace) mget(load(path, objects <- new.env()), objects) else readRDS(path)
    log <- audit_log(folder)
    fits <- audit_fits_in(saved, "")
    for (index in seq_along(fits)) {
      audit_keep(log, fits[[index]], list(name = names(fits)[[index]]), key = paste(index))
    }
    class(saved)[[1L]]
  })
}
