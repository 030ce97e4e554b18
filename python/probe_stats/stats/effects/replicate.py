"""A plain R script, with its data, that refits designs with only lme4 and lmerTest."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probe_stats._version import __version__
from probe_stats.resources import R_SOURCE
from probe_stats.stats.effects.design import Design
from probe_stats.stats.engines.paired_lme4 import coded_for_r
from probe_stats.stats.engines.r_bridge import r_literal
from probe_stats.tables import frame_csv

_ENGINE_FILES = (
    *("effects.R", "columns.R", "pairs.R", "differences.R", "diagnostics.R", "lmm.R"),
    *("permutation.R", "notes.R", "questions.R"),
)
_HEAD = f"""\
# Refits probe-stats {__version__}'s effects from replicate_data.csv. Needs only lme4 and lmerTest:
#
#     Rscript replicate.R
#
# It prints the effects and writes replicate_effects.csv beside itself. The functions are those of
# the R package probestats, unchanged; the analysis is the last few lines.
"""
_TOOLS = """\
# ---- The analysis ----

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
scores <- utils::read.csv(file.path(folder, "replicate_data.csv"))

# The data holds codes, so that no locale can mangle or reorder a name. This puts the names back.
refit <- function(scores, conditions, judges, trait, ...) {
  effects <- fit_effects(scores, ...)$effects
  effects$judge <- judges[as.integer(effects$judge)]
  effects$condition <- conditions[as.integer(effects$condition)]
  effects$trait <- rep(trait, nrow(effects))
  effects
}

publish <- function(effects, file) {
  shown <- c("trait", "judge", "condition", "n_essays", "estimate", "se", "df", "ci_low", "ci_high")
  shown <- intersect(c(shown, "p_permutation", "p_holm"), names(effects))
  print(effects[shown], digits = 7L, width = 200L, row.names = FALSE)
  writeLines(effect_notes(effects))
  # UTF-8 in any locale; an apostrophe keeps a spreadsheet from running a name as a formula.
  cells <- lapply(effects, function(x) {
    text <- if (is.character(x)) {
      paste0('"', gsub('"', '""', sub("^('*[=+@-])", "'\\\\1", x)), '"')
    } else {
      as.character(x)
    }
    replace(text, is.na(x), "")
  })
  lines <- c(paste(names(effects), collapse = ","), do.call(paste, c(cells, sep = ",")))
  writeLines(enc2utf8(lines), file.path(folder, file), useBytes = TRUE)
}
"""


@dataclass(frozen=True)
class Refit:
    """A design as it was fitted. `trait` is None unless the table was split by one."""

    design: Design
    human_sd: float | None
    thorough: bool
    trait: str | None = None


def replication_files(design: Design, human_sd: float, thorough: bool) -> dict[str, str]:
    """A study's script, which gives both readings where the essays have several tasks."""
    return script_and_data([Refit(design, human_sd, thorough)], design.has_several_tasks)


def script_and_data(refits: Sequence[Refit], across_tasks: bool = False) -> dict[str, str]:
    """By file name. `across_tasks` adds that reading of the effects."""
    parts = [pd.DataFrame(coded_for_r(refit.design)[0]) for refit in refits]
    if len(parts) > 1:
        parts = [part.assign(part=number) for number, part in enumerate(parts, 1)]
    script = [_HEAD, *((R_SOURCE / name).read_text("ascii") for name in _ENGINE_FILES), _TOOLS]
    script.append(_analysis(refits, "replicate_effects.csv"))
    if across_tasks:
        script += [
            'cat("\\nAcross tasks\\n")',
            _analysis(refits, "replicate_task_effects.csv", cluster="task"),
        ]
    return {"replicate.R": "\n".join(script), "replicate_data.csv": frame_csv(pd.concat(parts))}


def _analysis(refits: Sequence[Refit], file: str, **changed: str) -> str:
    calls = []
    for number, refit in enumerate(refits, 1):
        design = refit.design
        arguments = {
            "conditions": design.conditions,
            "judges": list(design.members),
            "trait": refit.trait,
            "human_sd": refit.human_sd,
            "thorough": refit.thorough,
            **coded_for_r(design)[1],
            **changed,
        }
        lines = [f"scores[scores$part == {number}, ]" if len(refits) > 1 else "scores"]
        lines += [f"{name} = {r_literal(value)}" for name, value in arguments.items()]
        calls.append("refit(\n  " + ",\n  ".join(lines) + "\n)")
    return f'effects <- rbind({", ".join(calls)})\npublish(effects, "{file}")\n'
