from pathlib import Path

import click

from probe_stats.cli._options import FOLDER, json_option, note, notes
from probe_stats.core.errors import EXIT_DISAGREE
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

    result = compare(a, b, **pairs)
    if output_format == "json":
        click.echo(result.to_json())
    else:
        click.echo(result.text())
        notes(result.notes)
    if out:
        result.save(out)
        note("call-wrote", path=out)
    if result.disagree:
        raise SystemExit(EXIT_DISAGREE)
