"""What commands print about a study's state: its steps, its deviations and what is next."""

import click

from probe_stats.cli._options import say
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import headings, printable, terminal_table
from probe_stats.study.folder.records import Deviation
from probe_stats.study.plan import Progress


def print_steps(now: Progress) -> None:
    """A step's name and its state stay English in JSON, where programs compare them."""
    rows = [
        [*(Message("cli-step-word", word=word) for word in (step.name, step.state)), step.detail]
        for step in now.steps
    ]
    click.echo(terminal_table(headings("cli-steps-header"), rows, 3))


def print_deviation(deviation: Deviation) -> None:
    say("register-deviation", reason=deviation.reason, wrap="")
    for change in deviation.changes:
        say(f"  {words(change)}", wrap="    ")


def print_next(now: Progress) -> None:
    advice = [*now.next, *(point.advice for point in now.checkpoints if point.advice)]
    if advice:
        lines = (f"  {printable(line)}" for text in advice for line in words(text).split("\n"))
        click.echo("\n".join(["", words(Message("cli-next")), *lines]))
