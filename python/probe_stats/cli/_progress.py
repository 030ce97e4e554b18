"""What `status` and `run` print about where a study stands."""

import click

from probe_stats.messages import Message, words
from probe_stats.report.text import printable, terminal_table
from probe_stats.steps.plan import Progress


def print_steps(now: Progress) -> None:
    rows = [[_word(s.name), _word(s.state), words(s.detail)] for s in now.steps]
    click.echo(terminal_table([*words(Message("cli-steps-header")).split("|"), ""], rows, left=3))


def _word(name: str) -> str:
    """A step's name and its state stay English in JSON, where programs compare them."""
    return words(Message("cli-step-word", word=name))


def print_next(now: Progress) -> None:
    advice = [*now.next, *(point.advice for point in now.checkpoints if point.advice)]
    if advice:
        lines = (f"  {printable(words(line))}" for line in advice)
        click.echo("\n".join(["", words(Message("cli-next")), *lines]))
