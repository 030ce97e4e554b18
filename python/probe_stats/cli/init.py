from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, LANGUAGE, note, say
from probe_stats.study.setup.init import init


@click.command("init")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--language", type=LANGUAGE, default="zh", show_default=True)
def command(folder: Path, language: str) -> None:
    init(folder, language)
    say("init-started", folder=folder)
    note("init-next", settings=folder / "study.toml")
