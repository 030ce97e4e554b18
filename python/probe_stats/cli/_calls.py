"""What `score` and `gate` print about calls: progress, spend and the dry run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from probe_stats.cli._options import note
from probe_stats.llm.ledger import Notify
from probe_stats.report.text import paragraph, terminal_table
from probe_stats.study.calls import Spend
from probe_stats.study.config.judges import Budget
from probe_stats.workflow.calling import CallProgress, DryRun, OnProgress

TRUNCATED = "To have the truncated replies asked for again, raise that judge's max_tokens."

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the calls, tokens and cost, and send nothing."
)


@contextmanager
def reporting(budget: Budget, unit: str = "calls") -> Iterator[tuple[Notify, OnProgress]]:
    """On a terminal, one line that is redrawn; in a log, a line for every tenth of the calls."""
    terminal, line_open = sys.stderr.isatty(), False

    def close_line() -> None:
        nonlocal line_open
        if line_open:
            note("")
        line_open = False

    def notify(message: str) -> None:
        close_line()
        note(paragraph(message))

    def on_progress(now: CallProgress) -> None:
        nonlocal line_open
        line = (
            f"{now.finished:,} of {now.total:,} {unit}, {now.failed:,} failed; "
            f"{now.spent:.2f} of {budget.cap:g} {budget.currency} spent"
        )
        if terminal:
            click.echo(f"\r{line} ", nl=False, err=True)
            line_open = True
        elif now.finished * 10 // now.total > (now.finished - 1) * 10 // now.total:
            note(line)

    try:
        yield notify, on_progress
    finally:
        close_line()


def spend_line(spend: Spend) -> str:
    return f"Spent so far: {spend.total:.2f} of {spend.cap:g} {spend.currency}."


def print_dry_run(dry: DryRun) -> None:
    figures = [
        (e.calls, e.input_tokens, e.output_tokens, e.likely_cost, e.most_cost)
        for e in dry.estimates
    ]
    if not figures:
        click.echo(f"There is no call to send. {spend_line(dry.spend)}")
        return
    total = tuple(map(sum, zip(*figures, strict=True)))
    names = [*(e.judge for e in dry.estimates), "all judges"]
    rows = [
        [name, *(f"{count:,}" for count in row[:3]), *(f"{cost:.2f}" for cost in row[3:])]
        for name, row in zip(names, [*figures, total], strict=True)
    ]
    unit = dry.spend.currency
    header = ["judge", "calls", "tokens in", "tokens out", f"likely {unit}", f"at most {unit}"]
    click.echo(terminal_table(header, rows))
    click.echo(f"\n{spend_line(dry.spend)} Nothing was sent. Retries are not counted.")
    if dry.spend.total + total[3] > dry.spend.cap:
        note("The likely cost passes the cap, so the run would stop before it is complete.")
    for message in dry.notes:
        note("\n".join(map(paragraph, message.splitlines())))
