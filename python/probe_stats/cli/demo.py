from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, language_option
from probe_stats.cli._show import reporting, show
from probe_stats.core.r.bridge import r_session


@click.command("demo")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@language_option
def command(folder: Path | None, language: str | None) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.demo import demo

    with reporting() as listener:
        outcome = demo(folder, language, listener)
    show(outcome)
