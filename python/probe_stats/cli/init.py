from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, LANGUAGE
from probe_stats.cli._show import show
from probe_stats.study.setup.init import init, started


@click.command("init")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--language", type=LANGUAGE, default="zh", show_default=True)
def command(folder: Path, language: str) -> None:
    init(folder, language)
    show(started(folder))
