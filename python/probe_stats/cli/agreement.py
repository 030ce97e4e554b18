from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, FOLDER, json_option, missing_option
from probe_stats.cli._show import show_result
from probe_stats.core.errors import EXIT_STOPPED
from probe_stats.core.messages import Message, words


def _selection(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    where = {
        name: value for name, sign, value in (t.partition("=") for t in given) if name and sign
    }
    if len(where) < len(given):
        raise click.BadParameter(words(Message("agreement-bad-where")))
    return where


@click.command("agreement")
@click.argument("table", type=FILE)
@click.option("--human", required=True, metavar="COL")
@click.option("--machine", required=True, multiple=True, metavar="COL")
@click.option("--scale", required=True, type=(float, float), metavar="MIN MAX")
@click.option("--second-human", metavar="COL")
@click.option("--reference", type=float, metavar="QWK")
@click.option("--where", multiple=True, callback=_selection, metavar="COL=VALUE")
@click.option("--essay", multiple=True, metavar="COL")
@click.option("--judge", metavar="COL")
@click.option("--task", metavar="COL")
@click.option("--out", type=FOLDER)
@click.option("--sheet", metavar="NAME")
@missing_option
@json_option
def command(table: Path, out: Path | None, output_format: str, **options: Any) -> None:
    from probe_stats.effects.agreement.api import AgreementResult, agreement

    result = agreement(table, **options)
    show_result(result, out, output_format)
    if isinstance(result, AgreementResult) and result.gate and not result.gate.passed:
        raise SystemExit(EXIT_STOPPED)
