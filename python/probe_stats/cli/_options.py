"""Options that commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from probe_stats.core.messages import Message, as_message, words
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
form_format_option = click.option(
    "--format",
    "file_format",
    type=click.Choice(["html", "xlsx"], case_sensitive=False),
    default="html",
    show_default=True,
)
language_option = click.option("--language", type=LANGUAGE, help=Message("analyze-language"))
dry_run_option = click.option("--dry-run", is_flag=True, help=Message("call-help-dry-run"))
# `study_option` hands it to the folder.
allow_commands_option = click.option(
    "--allow-commands", is_flag=True, help=Message("judge-help-allow-commands")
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


def names_in(text: str | None) -> list[str] | None:
    return text.replace("，", ",").split(",") if text else None


def note(text: str, /, *, wrap: str | None = None, **values: object) -> None:
    """A notice on stderr. With `wrap`, it is filled, and `wrap` is the indent of later lines."""
    shown = words(as_message(text, values))
    click.echo(shown if wrap is None else fill(shown, indent=wrap), err=True)
