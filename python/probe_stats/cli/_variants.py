"""What `perturb` and `variants import` print about the variants."""

from collections.abc import Iterable

import click

from probe_stats.cli._options import note
from probe_stats.report.text import MISSING, number, paragraph, terminal_table
from probe_stats.study.folder import Study
from probe_stats.workflow.variant_summary import ConditionSummary, summarise

_SHOWN = 5


def print_summary(study: Study, wanted: Iterable[tuple[str, str]]) -> list[ConditionSummary]:
    """A row for each condition, with its side effects; then why the first few variants failed."""
    summaries = summarise(study, wanted)
    header = ["condition", "usable", "failed", "rejected", "missing"]
    counts = {"idioms": "idiom_count"} if study.config.language == "zh" else {}
    counts["connectives"] = "connective_count"
    rows = []
    for row in summaries:
        tally = [f"{n:,}" for n in (row.usable, len(row.failed), row.rejected, row.missing)]
        means = [MISSING] * (len(counts) + 2)
        if row.usable:
            means = [
                f"{row.after['length'] / max(row.before['length'], 1):.0%}",
                *(f"{row.before[key]:.1f} → {row.after[key]:.1f}" for key in counts.values()),
                number(row.after["typo_count"], 1),
            ]
        rows.append([row.condition, *tally, *means])
    click.echo(terminal_table([*header, "length", *counts, "typos"], rows))
    failed = [variant for row in summaries for variant in row.failed]
    for variant in failed[:_SHOWN]:
        problems = " ".join(variant.problems)
        note(paragraph(f"Failed: {variant.essay}, {variant.condition}. {problems[:300]}", "  "))
    if len(failed) > _SHOWN:
        note(f"{len(failed) - _SHOWN:,} more failed; variants.jsonl gives the problems of each.")
    return summaries
