# Saves each distinct mixed model that the help pages and vignettes of a package fit, as .rds files
# in the working directory. audit_models.py sets `package` and `most`, and runs this.

library(lme4)
library(package, character.only = TRUE)
grDevices::pdf(NULL)
state <- list2env(list(depth = 0L, seen = character(), page = ""))

# The same formula and data, fitted again with another optimiser, is not a new model.
keep <- function(fit) {
  state$depth <- state$depth - 1L
  if (state$depth > 0L || !inherits(fit, "merMod")) {
    return()
  }
  formula <- deparse1(stats::formula(fit))
  key <- paste(
    formula, sum(fit@resp$y), nobs(fit), toString(colnames(fit@pp$X)), sum(fit@pp$X),
    isREML(fit), fit@devcomp$dims["nAGQ"], toString(stats::family(fit)[1:2]),
    sum(fit@resp$weights), sum(fit@resp$offset)
  )
  if (!key %in% state$seen) {
    state$seen <- c(state$seen, key)
    saveRDS(fit, sprintf("%s-%03d-%s.rds", package, length(state$seen), state$page))
    if (length(state$seen) >= most) invokeRestart("enough")
  }
}
fitters <- list(lme4 = c("lmer", "glmer", "glmer.nb", "nlmer"), lmerTest = "lmer")
for (owner in intersect(names(fitters), .packages())) {
  for (name in fitters[[owner]]) {
    enter <- quote(assign("depth", .GlobalEnv$state$depth + 1L, .GlobalEnv$state))
    leave <- quote(.GlobalEnv$keep(returnValue()))
    trace(name, enter, leave, print = FALSE, where = as.environment(paste0("package:", owner)))
  }
}

# These only refit a model that is kept already, some of them hundreds of times.
skipped <- c("allFit", "bootMer", "confint", "drop1", "influence", "profile", "ranova", "step")
without <- list2env(sapply(skipped, function(name) function(...) NULL), parent = globalenv())

# Also runs what a page leaves to interactive sessions, and goes on after an error.
run <- function(code, place) {
  head <- if (is.call(code)) deparse1(code[[1L]]) else ""
  if (head == "{") {
    for (part in as.list(code)[-1L]) run(part, place)
  } else if (head == "if") {
    try(eval(code[[2L]], place))
    run(code[[3L]], place)
  } else {
    try(eval(code, place))
  }
}

pages <- tools::Rd_db(package)
scripts <- file.path(tempdir(), sub("Rd$", "R", names(pages)))
invisible(Map(tools::Rd2ex, pages, scripts, commentDontrun = FALSE))
if (package == "mlmRev") {
  scripts <- c(scripts, dir(system.file("doc", package = package), "[.]R$", full.names = TRUE))
}
run_page <- function(script) {
  state$page <- sub("[.]R$", "", basename(script))
  message("== ", state$page)
  set.seed(1L)
  settings <- options()
  try(run(as.call(c(as.name("{"), as.list(parse(script)))), new.env(parent = without)))
  options(settings)
}
withRestarts(for (script in Filter(file.exists, scripts)) run_page(script), enough = invisible)
