"""A plain R script, with its data, that refits designs with only lme4 and lmerTest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from probe_stats._version import __version__
from probe_stats.core.resources import R_SOURCE
from probe_stats.core.tables import frame_csv
from probe_stats.effects.engines.paired_lme4 import coded_for_r, codes
from probe_stats.effects.fit.design import Design
from probe_stats.effects.questions.question import questions

_ENGINE_FILES = (
    *("effects.R", "columns.R", "pairs.R", "differences.R", "diagnostics.R", "lmm.R"),
    *("permutation.R", "notes.R", "questions.R", "inference.R", "losses.R", "human_sd.R"),
)
_HEAD = f"""\
# Refits probe-stats {__version__}'s effects from replicate_data.csv. Needs only lme4 and lmerTest:
#
#     Rscript replicate.R
#
# It prints the effects, and writes each table beside itself. The functions are those of
# the R package probestats, unchanged; the analysis is the last few lines.
"""
_TOOLS = """\
# ---- The analysis ----

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
scores <- utils::read.csv(file.path(folder, "replicate_data.csv"))

every_number <- function(...) fit_effects(..., missing = "none")

# The data holds codes, so that no locale can mangle or reorder a name. This puts the names back.
refit <- function(scores, labels, trait, ..., fit = every_number) {
  lapply(Filter(is.data.frame, unclass(fit(scores, ...))), function(table) {
    for (name in intersect(names(labels), names(table))) {
      coded <- table[[name]] %in% names(labels[[name]])
      table[[name]][coded] <- unlist(labels[[name]])[table[[name]][coded]]
    }
    table$trait <- rep(trait, nrow(table))
    table
  })
}

publish <- function(fits, prefix) {
  tables <- do.call(Map, c(rbind, fits))
  effects <- tables$effects
  shown <- c("trait", "judge", "condition", "n_essays", "estimate", "se", "df", "ci_low", "ci_high")
  shown <- intersect(c(shown, "p_value", "p_holm", "ci_method"), names(effects))
  print(effects[shown], digits = 7L, width = 200L, row.names = FALSE)
  writeLines(effect_notes(effects))
  for (name in names(tables)) write_table(tables[[name]], paste0(prefix, name, ".csv"))
}

# UTF-8 in any locale; an apostrophe keeps a spreadsheet from running a name as a formula.
write_table <- function(table, file) {
  cells <- lapply(table, function(x) {
    text <- if (is.character(x)) {
      paste0('"', gsub('"', '""', sub("^('*[=+@-])", "'\\\\1", x)), '"')
    } else {
      as.character(x)
    }
    replace(text, is.na(x), "")
  })
  lines <- c(paste(names(table), collapse = ","), do.call(paste, c(cells, sep = ",")))
  writeLines(enc2utf8(lines), file.path(folder, file), useBytes = TRUE)
}
"""
_PARTIAL = """\
# As fit_effects, without fitting the effects again.
further_only <- function(scores, human_sd, ...) {
  given <- list(...)
  asked <- names(given) %in% names(formals(further_tables))
  design <- do.call(paired_design, c(list(scores), given[!asked]))
  more <- with_conditions(do.call(further_tables, c(list(design, scores), given[asked])))
  with_sd_columns(more$value, design, human_sd)
}

# One further table, from some of the judges and conditions. `fixed` labels its rows.
partial <- function(table, judges, conditions, fixed, ...) {
  own <- scores[scores$judge %in% judges & scores$condition %in% conditions, ]
  rows <- refit(own, ..., fit = further_only)[[table]]
  for (name in names(fixed)) rows[[name]] <- rep(fixed[[name]], nrow(rows))
  rows
}
"""


@dataclass(frozen=True)
class Further:
    """More arguments of `fit_effects`, the columns that they name, and what their codes mean."""

    arguments: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Refit:
    """A design as it was fitted. `trait` is None unless the table was split by one."""

    design: Design
    human_sd: float | None
    thorough: bool
    trait: str | None = None
    further: Further = field(default_factory=Further)


@dataclass(frozen=True)
class PartialRefit:
    """A further table from a part of a design. `further` has the codes and rows of the whole."""

    table: str
    design: Design
    further: Further
    fixed: dict[str, str]  # columns that have one value


def replication_files(
    design: Design, human_sd: float, thorough: bool, partial: Sequence[PartialRefit] = ()
) -> dict[str, str]:
    """A study's script, which gives both readings where the essays have several tasks."""
    return script_and_data([Refit(design, human_sd, thorough)], design.has_several_tasks, partial)


def script_and_data(
    refits: Sequence[Refit], across_tasks: bool = False, partial: Sequence[PartialRefit] = ()
) -> dict[str, str]:
    """By file name. `across_tasks` adds that reading, and `partial` tables of the only design."""
    more = {name: cells for own in partial for name, cells in own.further.columns.items()}
    parts = [pd.DataFrame(coded_for_r(r.design)[0] | r.further.columns | more) for r in refits]
    if len(parts) > 1:
        parts = [part.assign(part=number) for number, part in enumerate(parts, 1)]
    asked = questions().values() if refits[0].further.arguments or partial else ()
    files = dict.fromkeys([*_ENGINE_FILES, *(name for own in asked for name in own.r_files)])
    script = [_HEAD, *((R_SOURCE / name).read_text("ascii") for name in files), _TOOLS]
    script.append(_analysis(refits, "replicate_"))
    if across_tasks:
        plain = [replace(refit, further=Further()) for refit in refits]
        script += ['cat("\\nAcross tasks\\n")', _analysis(plain, "replicate_task_", cluster="task")]
    script += [_PARTIAL] * bool(partial)
    for table in dict.fromkeys(own.table for own in partial):
        calls = ", ".join(_partial(refits[0], own) for own in partial if own.table == table)
        script.append(f'write_table(rbind({calls}), "replicate_{table}.csv")\n')
    return {"replicate.R": "\n".join(script), "replicate_data.csv": frame_csv(pd.concat(parts))}


def _analysis(refits: Sequence[Refit], prefix: str, **changed: str) -> str:
    calls = []
    for number, refit in enumerate(refits, 1):
        rows = f"scores[scores$part == {number}, ]" if len(refits) > 1 else "scores"
        calls.append(_call("refit", rows, refit, changed))
    return f'publish(list({", ".join(calls)}), "{prefix}")\n'


def _partial(whole: Refit, part: PartialRefit) -> str:
    judge, condition, own = codes(whole.design.members), codes(whole.design.conditions), part.design
    arguments = {
        "judges": [judge[name] for name in own.judges],
        "conditions": [condition[name] for name in own.conditions],
        "fixed": part.fixed,
        "pools": {judge[name]: [judge[j] for j in pool] for name, pool in own.pools.items()},
        "outside_holm": [],
    }
    return _call("partial", r_literal(part.table), replace(whole, further=part.further), arguments)


def _call(function: str, first: str, refit: Refit, changed: Mapping[str, Any]) -> str:
    design = refit.design
    names = {"judge": design.members, "other": design.judges, "condition": design.conditions}
    labels = {key: {code: name for name, code in codes(own).items()} for key, own in names.items()}
    arguments = {
        "labels": labels | refit.further.labels,
        "trait": refit.trait,
        "human_sd": refit.human_sd,
        "thorough": refit.thorough,
        **coded_for_r(design)[1],
        **refit.further.arguments,
        **changed,
    }
    lines = [first, *(f"{name} = {r_literal(value)}" for name, value in arguments.items())]
    return f"{function}(\n  " + ",\n  ".join(lines) + "\n)"


def r_literal(value: Any) -> str:
    """R source, in ASCII, that evaluates to the value and does nothing else."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{ord(c):08x}" for c in value)
        return '"' + "".join(safe).replace("\\U00000000", "") + '"'
    if isinstance(value, dict):
        if not value:
            return "list()"
        items = ",".join(map(r_literal, value.values()))
        return f"structure(list({items}),names={r_literal(list(value))})"
    if isinstance(value, list):
        if any(isinstance(item, dict | list) for item in value):
            return f"list({','.join(map(r_literal, value))})"
        items = ",".join("NA" if item is None else r_literal(item) for item in value)
        return f"c({items})" if value else "numeric()"
    if isinstance(value, int):
        return str(value)
    if math.isfinite(value):
        return float(value).hex()  # R's decimal parser can be off by one bit
    return "NA_real_" if math.isnan(value) else ("Inf" if value > 0 else "-Inf")
