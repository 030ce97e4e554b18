"""Options and output that commands share."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

study_option = click.option(
    "--study", "folder", type=FOLDER, default=".", help="The study folder.  [default: here]"
)
json_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    show_default=True,
)


def note(message: str) -> None:
    """Progress and notes go to stderr; results go to stdout."""
    click.echo(message, err=True)
