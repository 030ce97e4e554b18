from pathlib import Path

import click

from probe_stats.cli._options import FILE, FOLDER, study_option
from probe_stats.cli._progress import print_next
from probe_stats.report.text import paragraph
from probe_stats.steps.fallback import FellBack, to_budget, to_english, to_pairwise
from probe_stats.steps.plan import progress
from probe_stats.study.folder import Study

_reason_option = click.option("--reason", help="In your own words, for the report.")


@click.group("fallback")
def command() -> None:
    """Take one of the protocol's fallbacks. Each is recorded as a deviation."""


@command.command("english")
@click.argument("asap", metavar="ASAP_FILE", type=FILE)
@click.option("--set", "essay_set", type=click.IntRange(1, 2), help="[default: the gate's set]")
@click.option("--to", "root", type=FOLDER, help="The new study.  [default: beside this one]")
@_reason_option
@study_option
def english(
    asap: Path, essay_set: int | None, root: Path | None, reason: str | None, folder: Path
) -> None:
    """Fallback A: start the main study afresh on ASAP's English essays."""
    result = to_english(Study(folder), asap, essay_set, root, reason)
    click.echo(f"Started the English study. Go on in {result.study.root}")
    _print(result)


@command.command("pairwise")
@_reason_option
@study_option
def pairwise(reason: str | None, folder: Path) -> None:
    """Fallback B: have the judges compare pairs, which needs no gate."""
    _print(to_pairwise(Study(folder), reason))


@command.command("budget")
@click.option("--keep", metavar="JUDGE", help="[default: the first that has not failed the gate]")
@_reason_option
@study_option
def budget(keep: str | None, reason: str | None, folder: Path) -> None:
    """Cut the study to one judge and two calls a text."""
    _print(to_budget(Study(folder), keep, reason))


def _print(result: FellBack) -> None:
    click.echo(paragraph(f"Recorded as a deviation: {result.deviation.reason}"))
    for change in result.deviation.changes:
        click.echo(paragraph(f"  {change}", "    "))
    for message in result.notes:
        click.echo(paragraph(message))
    print_next(progress(result.study))
