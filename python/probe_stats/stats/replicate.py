"""A plain R script, with its data, that refits a design with only lme4 and lmerTest."""

from probe_stats._version import __version__
from probe_stats.resources import R_SOURCE
from probe_stats.stats.design import Design
from probe_stats.stats.engines.paired_lme4 import coded_for_r
from probe_stats.stats.engines.r_bridge import r_literal
from probe_stats.tables import csv_text

_ENGINE_FILES = ("effects.R", "contrasts.R", "lmm.R", "permutation.R")
_HEAD = f"""\
# Refits probe-stats {__version__}'s effects from replicate_data.csv. Needs only lme4 and lmerTest:
#
#     Rscript replicate.R
#
# It prints the effects and writes replicate_effects.csv beside itself. The functions are those of
# the R package probestats, unchanged; the analysis is the last few lines.
"""
_TAIL = """\
# ---- The analysis ----

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."

# The data holds codes, so that no locale can mangle or reorder a name. These are the names.
conditions <- {conditions}
judges <- {judges}

scores <- utils::read.csv(file.path(folder, "replicate_data.csv"))
effects <- fit_effects(
  scores,
  baseline = {baseline}, human_sd = {human_sd},
  pools = {pools}, outside_holm = {outside_holm}, thorough = {thorough}
)$effects
effects$judge <- judges[as.integer(effects$judge)]
effects$condition <- conditions[as.integer(effects$condition)]
shown <- c("judge", "condition", "n_essays", "estimate", "se", "df", "ci_low", "ci_high")
print(effects[c(shown, "p_permutation", "p_holm")], digits = 7L, width = 200L, row.names = FALSE)

# UTF-8 in any locale; an apostrophe keeps a spreadsheet from running a name as a formula.
cells <- lapply(effects, function(x) {{
  text <- if (is.character(x)) {{
    paste0('"', gsub('"', '""', sub("^('*[=+@-])", "'\\\\1", x)), '"')
  }} else {{
    as.character(x)
  }}
  replace(text, is.na(x), "")
}})
lines <- c(paste(names(effects), collapse = ","), do.call(paste, c(cells, sep = ",")))
writeLines(enc2utf8(lines), file.path(folder, "replicate_effects.csv"), useBytes = TRUE)
"""


def replication_files(design: Design, human_sd: float | None, thorough: bool) -> dict[str, str]:
    """The script and its data, by file name."""
    scores, settings = coded_for_r(design)
    tail = _TAIL.format(
        conditions=r_literal(design.conditions),
        judges=r_literal(list(design.members)),
        thorough=r_literal(thorough),
        human_sd=float(human_sd) if human_sd else "NULL",
        **{name: r_literal(value) for name, value in settings.items()},
    )
    engine = [(R_SOURCE / name).read_text(encoding="ascii") for name in _ENGINE_FILES]
    columns = [values.tolist() for values in scores.values()]
    return {
        "replicate.R": "\n".join([_HEAD, *engine, tail]),
        "replicate_data.csv": csv_text(list(scores), zip(*columns, strict=True)),
    }
