from dataclasses import asdict
from pathlib import Path

import click

from probe_stats.cli._options import json_option, study_option
from probe_stats.cli._progress import print_next, print_steps
from probe_stats.report.text import json_text, terminal_table
from probe_stats.steps.plan import progress
from probe_stats.study.folder import Study


@click.command("status")
@study_option
@click.option(
    "--week",
    type=click.IntRange(min=1),
    help="The week of your schedule.  [default: counted from the first record]",
)
@json_option
def command(folder: Path, week: int | None, output_format: str) -> None:
    """Say what is done, spent and next, and how the protocol's go/no-go gates stand."""
    now = progress(Study(folder), week)
    spend = now.spend
    if output_format == "json":
        spent = {**asdict(spend), "total": spend.total}
        click.echo(json_text({**asdict(now), "spend": spent, "next": now.next}))
        return
    print_steps(now)
    rows = [[f"week {point.week}", point.question, point.state] for point in now.checkpoints]
    click.echo("\n" + terminal_table(["by the end of", "the protocol asks that", ""], rows, left=3))
    click.echo(
        f"\nThis is week {now.week}. Spent: {spend.total:.2f} of {spend.cap:g} {spend.currency}. "
        f"Deviations: {now.deviations}."
    )
    print_next(now)
