"""An Outcome and a step's progress in a terminal. Results go to stdout, and the rest to stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from probe_stats.core.errors import EXIT_DISAGREE
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome, is_sentence
from probe_stats.core.output.text import json_text, paragraph, printable

if TYPE_CHECKING:
    from probe_stats.collect.llm.ledger import CallProgress, Listener
    from probe_stats.collect.llm.prices import Budget
    from probe_stats.core.result import Result


def show(outcome: Outcome, output_format: str = "table") -> None:
    """Print it, and end the command if its status is not 0."""
    if output_format == "json":
        click.echo(json_text(outcome.data or {}))
    else:
        if results := "\n\n".join(_results(outcome)):
            click.echo(results)
        for line in outcome.written:
            click.echo(printable(line))
        for note in outcome.notes:
            click.echo(_wrapped(note), err=True)
    if outcome.error:
        click.echo(_wrapped(outcome.error), err=True)
    if outcome.next and output_format != "json":
        lines = "\n".join(map(words, [Message("cli-next"), *outcome.next])).split("\n")
        click.echo("\n" + "\n  ".join(map(printable, lines)))
    if outcome.status:
        click.get_current_context().exit(outcome.status)


def show_result(result: "Result", out: Path | None, output_format: str) -> None:
    """An analysis of a table. It is printed first, so that a failure to save it loses nothing."""
    banner = result.notes[:1] if getattr(result, "simulated", None) else []
    notes = [Message("cli-note", note=note) for note in result.notes[len(banner) :]]
    show(Outcome([*banner, result.text()], [*notes], data=result.to_dict()), output_format)
    if out:
        result.save(out)
        click.echo(printable(Message("cli-wrote", path=out)), err=True)
    if result.disagree:
        click.get_current_context().exit(EXIT_DISAGREE)


def _results(outcome: Outcome) -> Iterator[str]:
    """Paragraphs: each table is one, and so is each run of sentences."""
    for is_sentences, parts in groupby([*outcome.said, *outcome.warnings], is_sentence):
        texts = [part if isinstance(part, str) else part.text() for part in parts]
        yield "\n".join(map(_wrapped, texts)) if is_sentences else "\n\n".join(texts)


def _wrapped(message: str) -> str:
    """An indented line is a command or a quotation, and stays whole."""
    lines = words(message).split("\n")
    return "\n".join(printable(line) if line[:1] == " " else paragraph(line) for line in lines)


@contextmanager
def reporting(budget: "Budget | None" = None, unit: str = "calls") -> Iterator["Listener"]:
    """Notices are printed as they come. A terminal also has a bar, until the step ends."""
    from probe_stats.collect.llm.ledger import Listener

    if not (budget and sys.stderr.isatty()):
        yield Listener(lambda message: click.echo(_wrapped(message), err=True))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("")

    def on_progress(now: "CallProgress") -> None:
        counts = {name: f"{getattr(now, name):,}" for name in ("finished", "total", "failed")}
        spent = f"{now.spent - now.unconfirmed:z.2f}"
        money = {"spent": spent, "cap": budget.cap, "currency": budget.currency}
        line = Message("call-progress", unit=Message(f"call-unit-{unit}"), **counts, **money)
        bar.update(task, description=words(line), completed=now.finished, total=now.total)
        bar.start()

    try:
        yield Listener(lambda text: bar.console.out(_wrapped(text), highlight=False), on_progress)
    finally:
        bar.stop()
