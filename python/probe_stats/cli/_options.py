"""Options and output that commands share."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from probe_stats.core.messages import as_message, words
from probe_stats.core.messages.wrapping import fill

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
LANGUAGE = click.Choice(["zh", "en"], case_sensitive=False)

json_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    show_default=True,
)
missing_option = click.option("--missing", metavar="VALUE", multiple=True)


def study_option(command: Callable[..., None]) -> Callable[..., None]:
    """`--study`. The command is given the open folder."""

    @click.option("--study", type=FOLDER, default=".")
    @wraps(command)
    def opened(study: Path, allow_commands: bool = False, **options: Any) -> None:
        from probe_stats.study.folder.study_folder import StudyFolder

        command(study=StudyFolder(study, allow_commands=allow_commands), **options)

    return opened


def say(text: str, /, *, wrap: str | None = None, **values: object) -> None:
    """Print a result in the user's language: a code with its values, a Message, or plain text.

    With `wrap`, it is filled to 100 columns, and `wrap` is the indent of the later lines.
    """
    click.echo(_shown(as_message(text, values), wrap))


def note(text: str, /, *, wrap: str | None = None, **values: object) -> None:
    """As `say`, for progress and notes, which go to stderr."""
    click.echo(_shown(as_message(text, values), wrap), err=True)


def note_each(messages: Iterable[str], wrap: str = "") -> None:
    for message in messages:
        note(message, wrap=wrap)


def _shown(message: str, wrap: str | None) -> str:
    return words(message) if wrap is None else fill(words(message), indent=wrap)


def notes(messages: Iterable[str]) -> None:
    """A result's notes, each after "Note:"."""
    for message in messages:
        note("cli-note", note=message, wrap="  ")
