"""What `status` and `run` print about where a study stands."""

import click

from probe_stats.report.text import printable, terminal_table
from probe_stats.workflow.progress import Progress


def print_steps(now: Progress) -> None:
    rows = [[step.name, step.state, step.detail] for step in now.steps]
    click.echo(terminal_table(["step", "state", ""], rows, left=3))


def print_next(now: Progress) -> None:
    advice = [*now.next, *(point.advice for point in now.checkpoints if point.advice)]
    if advice:
        click.echo("\n".join(["\nNext:", *(f"  {printable(line)}" for line in advice)]))
