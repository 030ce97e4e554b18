from pathlib import Path

import click

from probe_stats.cli._options import FILE_OR_FOLDER, FOLDER, json_option
from probe_stats.cli._show import show_result


@click.command("compare")
@click.argument("a", type=FILE_OR_FOLDER)
@click.argument("b", type=FILE_OR_FOLDER)
@click.option("--judge", multiple=True, metavar="A=B")
@click.option("--condition", multiple=True, metavar="A=B")
@click.option("--out", type=FOLDER)
@json_option
def command(a: Path, b: Path, out: Path | None, output_format: str, **pairs: list[str]) -> None:
    from probe_stats.study.compare.compare import compare

    show_result(compare(a, b, **pairs), out, output_format)
