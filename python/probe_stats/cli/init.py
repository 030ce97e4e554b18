from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, note
from probe_stats.workflow.init import init


@click.command("init")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--language",
    type=click.Choice(["zh", "en"], case_sensitive=False),
    default="zh",
    show_default=True,
    help="The language of the essays.",
)
def command(folder: Path, language: str) -> None:
    """Start a study in DIR, with a commented study.toml and the prompts."""
    init(folder, language)
    click.echo(f"Started a study in {folder}")
    note(
        f"Next: name the judges and the rewriter in {folder / 'study.toml'}\n"
        "Then, in that folder: probe-stats corpus import PATH"
    )
