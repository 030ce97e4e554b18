from pathlib import Path

import click

from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_summary
from probe_stats.cli._options import FOLDER, note
from probe_stats.core.r.bridge import r_session


@click.command("demo")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@language_option
def command(folder: Path | None, language: str | None) -> None:
    r_session()  # R loads while Python does
    from probe_stats.collect.llm.ledger import Listener
    from probe_stats.study.demo import demo

    analysed = demo(folder, language, Listener(note))
    note("")
    print_summary(analysed)
    exit_if_engines_disagree(analysed.findings)
