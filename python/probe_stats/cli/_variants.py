"""What the commands about variants share: some options, and the summary that they print."""

from collections.abc import Iterable

import click

from probe_stats.cli._options import note
from probe_stats.core.messages import joined, words
from probe_stats.core.output.text import MISSING, headings, number, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.summary import ConditionSummary, summarise

_SHOWN = 5
_FORMATS = click.Choice(["html", "xlsx"], case_sensitive=False)
form_format_option = click.option(
    "--format", "file_format", type=_FORMATS, default="html", show_default=True
)


def names_in(text: str | None) -> list[str] | None:
    return text.replace("，", ",").split(",") if text else None


def print_summary(study: StudyFolder, wanted: Iterable[tuple[str, str]]) -> list[ConditionSummary]:
    """A row for each condition, with its side effects; then why the first few variants failed."""
    summaries = summarise(study, wanted)
    header, counts = headings("variants-header"), ["idiom_count", "connective_count"]
    if study.config.language != "zh":
        del header[-3], counts[0]
    rows = []
    for row in summaries:
        tally = [f"{n:,}" for n in (row.usable, len(row.failed), row.rejected, row.missing)]
        means = [MISSING] * (len(counts) + 2)
        if row.usable:
            means = [
                f"{row.after['length'] / max(row.before['length'], 1):.0%}",
                *(f"{row.before[key]:.1f} → {row.after[key]:.1f}" for key in counts),
                number(row.after["typo_count"], 1),
            ]
        rows.append([row.condition, *tally, *means])
    click.echo(terminal_table(header, rows) + "\n")
    failed = [variant for row in summaries for variant in row.failed]
    for variant in failed[:_SHOWN]:
        problems = words(joined(variant.problems, "space"))[:300]
        where = {"essay": variant.essay, "condition": variant.condition}
        note("variants-failed", problems=problems, wrap="  ", **where)
    if len(failed) > _SHOWN:
        note("variants-more-failed", n=f"{len(failed) - _SHOWN:,}")
    return summaries
