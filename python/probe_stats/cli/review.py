from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from probe_stats.cli._options import FILE, json_option, note, study_option
from probe_stats.report.text import json_text, paragraph, terminal_table
from probe_stats.study.folder import Study
from probe_stats.workflow.review import awaiting_review, export_review
from probe_stats.workflow.review_import import import_review
from probe_stats.workflow.review_rates import FailureRate, failure_rates


@click.group("review")
def command() -> None:
    """Check the variants against the checklist."""


@command.command("export")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["html", "xlsx"], case_sensitive=False),
    default="html",
    show_default=True,
)
@click.option("--out", type=FILE, help="An .html or .xlsx file.  [default: in the study's forms/]")
@click.option("--conditions", metavar="A,B", help="Only these conditions.")
@click.option("--all", "decided_too", is_flag=True, help="Also variants that have a decision.")
@click.option(
    "--spot-check",
    type=click.IntRange(1),
    metavar="N",
    help="A second review, of N approved variants drawn at random.",
)
@click.option(
    "--language",
    type=click.Choice(["zh", "en"], case_sensitive=False),
    help="The language of the form.  [default: the study's]",
)
@study_option
def export(
    file_format: str,
    out: Path | None,
    conditions: str | None,
    decided_too: bool,
    spot_check: int | None,
    language: str | None,
    folder: Path,
) -> None:
    """Write an offline page, or a workbook, of the variants that await review."""
    result = export_review(
        Study(folder),
        out=out,
        file_format=file_format,
        conditions=conditions.replace("，", ",").split(",") if conditions else None,
        decided_too=decided_too,
        spot_check=spot_check,
        language=language,
    )
    if result.path is None:
        click.echo("No variant is approved yet." if spot_check else "No variant awaits review.")
        return
    click.echo(f"{len(result.variants):,} variants to review: {result.path}")
    returned = "the filled workbook" if result.path.suffix == ".xlsx" else "the .csv that it saves"
    note(f"Bring back {returned} with: probe-stats review import FILE")


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--reviewer", metavar="NAME", help="Who decided.  [default: as the file says]")
@click.option("--model-labelled", is_flag=True, help="A model made these decisions, not a person.")
@study_option
def import_(
    files: tuple[Path, ...], reviewer: str | None, model_labelled: bool, folder: Path
) -> None:
    """Record the decisions in FILES: .csv files saved by the page, or filled workbooks."""
    study = Study(folder)
    for path in files:
        result = import_review(study, path, reviewer=reviewer, model_labelled=model_labelled)
        count = Counter(review.decision for review in result.recorded)
        click.echo(
            f"{path.name}: {count['approve']} approved, {count['edit']} edited, "
            f"{count['reject']} rejected; {result.unchanged} on record already, "
            f"{result.undecided} undecided."
        )
        for message in result.notes:
            note(paragraph(message, "  "))
    click.echo(f"Awaiting review: {len(awaiting_review(study)):,}.\n")
    click.echo(_table(failure_rates(study)))


@command.command("rates")
@json_option
@study_option
def rates(output_format: str, folder: Path) -> None:
    """Failure rates by condition: automatic checks, first review, and spot check."""
    found = failure_rates(Study(folder))
    if output_format == "json":
        click.echo(json_text({"rates": [asdict(rate) for rate in found]}))
    else:
        click.echo(_table(found) if found else "The study has no variants yet.")


def _table(found: list[FailureRate]) -> str:
    rows = [
        [
            rate.condition,
            rate.stage + "*" * bool(rate.model_labelled),
            next((f"{item} ({n})" for item, n in rate.failed_items.items()), ""),
            f"{rate.failed}/{rate.n}",
            f"{rate.rate:.1%}",
            f"[{rate.ci_low:.1%}, {rate.ci_high:.1%}]",
        ]
        for rate in found
    ]
    header = ["condition", "stage", "commonest fault", "failed", "rate", "95% CI"]
    footnote = "\n* model-labelled, wholly or in part" * any(r.model_labelled for r in found)
    return terminal_table(header, rows, left=3) + footnote
