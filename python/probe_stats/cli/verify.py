from pathlib import Path

import click

from probe_stats.cli._options import FILE, json_option
from probe_stats.cli._show import show
from probe_stats.core.r.bridge import r_session


@click.command("verify")
@click.argument("path", metavar="BUNDLE", type=click.Path(path_type=Path))
@click.option("--asap", type=FILE)
@json_option
def command(path: Path, asap: Path | None, output_format: str) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.bundle.verify import verify

    show(verify(path, asap).outcome(), output_format)
