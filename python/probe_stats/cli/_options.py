"""Options that commands share. An option's `help` may be a message's code."""

import re
from pathlib import Path
from typing import Any

import click

from probe_stats.core.errors import InputError
from probe_stats.core.messages import as_message, words
from probe_stats.core.messages.wrapping import fill

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(path_type=Path)


def flags(names: str) -> list[Any]:
    return [click.option(name, is_flag=True) for name in names.split()]


def columns(names: str) -> list[Any]:
    """Options that each name a column of a table."""
    return [click.option(name, metavar="COL") for name in names.split()]


def choice(*names: str, of: list[str], metavar: str | None = None) -> Any:
    """The first choice is the default."""
    kind = click.Choice(of, case_sensitive=False)
    return click.option(*names, type=kind, default=of[0], show_default=True, metavar=metavar)


def with_options(*options: Any) -> Any:
    """One decorator of several, in the order of `--help`."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def names_in(text: str | None) -> list[str]:
    return [name for name in re.split("[,，]", text or "") if name.strip()]


def _conditions(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | None:
    """An empty list would stand for all of them."""
    if text is not None and not names_in(text):
        raise InputError("perturb-no-conditions")
    return names_in(text) or None


LANGUAGE = click.Choice(["zh", "en"], case_sensitive=False)
json_option = choice("--format", "output_format", of=["table", "json"])
language_option = click.option("--language", type=LANGUAGE, help="analyze-language")
dry_run_option = click.option("--dry-run", is_flag=True, help="call-help-dry-run")
allow_commands_option = click.option(
    "--allow-commands", is_flag=True, help="judge-help-allow-commands"
)
conditions_option = click.option("--conditions", callback=_conditions, metavar="A,B")
missing_option = click.option("--missing", metavar="VALUE", multiple=True)
sheet_option = click.option("--sheet", metavar="NAME")


def note(text: str, /, *, wrap: str | None = None, **values: object) -> None:
    """A notice on stderr. With `wrap`, it is filled, and `wrap` is the indent of later lines."""
    shown = words(as_message(text, values))
    click.echo(shown if wrap is None else fill(shown, indent=wrap), err=True)
