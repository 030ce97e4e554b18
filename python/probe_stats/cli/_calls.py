"""What `score` and `gate` print about calls: progress, spend and the dry run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from probe_stats.cli._options import note, say
from probe_stats.collect.llm.ledger import CallProgress, Listener
from probe_stats.collect.llm.prices import Budget
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import headings, terminal_table
from probe_stats.study.folder.calls import Spend
from probe_stats.study.scoring.calling import DryRun, Estimate

dry_run_option = click.option("--dry-run", is_flag=True, help=Message("call-help-dry-run"))
# `study_option` hands it to the folder.
allow_commands_option = click.option(
    "--allow-commands", is_flag=True, help=Message("judge-help-allow-commands")
)


@contextmanager
def reporting(budget: Budget, unit: str = "calls") -> Iterator[Listener]:
    """On a terminal, one line that is redrawn; in a log, a line for every tenth of the calls."""
    terminal, line_open = sys.stderr.isatty(), False

    def close_line() -> None:
        nonlocal line_open
        if line_open:
            note("")
        line_open = False

    def notify(message: str) -> None:
        close_line()
        note(message, wrap="")

    def on_progress(now: CallProgress) -> None:
        nonlocal line_open
        counts = {name: f"{getattr(now, name):,}" for name in ("finished", "total", "failed")}
        money = {"spent": f"{now.spent:.2f}", "cap": budget.cap, "currency": budget.currency}
        line = words(Message("call-progress", unit=Message(f"call-unit-{unit}"), **counts, **money))
        if terminal:
            click.echo(f"\r{line} ", nl=False, err=True)
            line_open = True
        elif now.finished * 10 // now.total > (now.finished - 1) * 10 // now.total:
            note(line)

    try:
        yield Listener(notify, on_progress)
    finally:
        close_line()


def spend_line(spend: Spend) -> str:
    line = Message("call-spent", spent=f"{spend.total:.2f}", cap=spend.cap, currency=spend.currency)
    if spend.shared:
        return Message("call-spent-shared", line=line, shared=f"{spend.shared:.2f}")
    return line


def print_dry_run(dry: DryRun) -> None:
    if not dry.estimates:
        say("call-none", spent=spend_line(dry.spend))
        return
    total = Estimate(*map(sum, zip(*dry.estimates.values(), strict=True)))
    rows = [
        [name, *(f"{count:,}" for count in row[:3]), *(f"{cost:.2f}" for cost in row[3:])]
        for name, row in (*dry.estimates.items(), (Message("call-all-judges"), total))
    ]
    header = headings("call-header", currency=dry.spend.currency)
    click.echo(terminal_table(header, rows) + "\n")
    say("call-dry-run", spent=spend_line(dry.spend))
    if dry.spend.total + total.likely_cost > dry.spend.cap:
        note("call-likely-over")
    for line in (line for message in dry.notes for line in words(message).splitlines()):
        note(line, wrap="")
