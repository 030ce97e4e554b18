from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, json_option
from probe_stats.cli._show import show_result
from probe_stats.core.r.bridge import r_session


@click.command("compare")
@click.argument("a", type=click.Path(path_type=Path))
@click.argument("b", type=click.Path(path_type=Path))
@click.option("--judge", multiple=True, metavar="A=B")
@click.option("--condition", multiple=True, metavar="A=B")
@click.option("--out", type=FOLDER)
@json_option
def command(a: Path, b: Path, out: Path | None, output_format: str, **pairs: list[str]) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.compare.compare import compare

    show_result(compare(a, b, **pairs), out, output_format)
