import contextlib
from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, FOLDER, json_option, missing_option, note
from probe_stats.core.errors import EngineError
from probe_stats.core.output.text import paragraph


@click.command("audit")
@click.argument("data", type=FILE)
@click.option("--formula")
@click.option("--ml", is_flag=True)
@click.option("--factor", "factors", metavar="COL", multiple=True)
@click.option("--sheet", metavar="NAME")
@missing_option
@click.option("--kenward-roger", is_flag=True)
@click.option("--family", metavar="NAME")
@click.option("--link", metavar="NAME")
@click.option("--weights", metavar="COL")
@click.option("--where", metavar="CONDITION")
@click.option("--against", metavar="FORMULA", multiple=True)
@click.option("--means", metavar="FACTOR", multiple=True)
@click.option("--reported", type=FILE, help="paper-help-reported")
@click.option("--allow-commands", is_flag=True, help="paper-help-allow-commands")
@click.option("--time-limit", metavar="SECONDS", default=3600.0, help="paper-help-time-limit")
@click.option("--out", type=FOLDER)
@json_option
def command(data: Path, out: Path | None, output_format: str, **options: Any) -> None:
    from probe_stats.core.r.bridge import r_session

    with contextlib.suppress(EngineError):  # raised again when R is needed, after bad input
        # R loads while Python imports. Only a linear model needs lmerTest.
        r_session().submit("bridge_load", packages=["lme4" if options["family"] else "lmerTest"])
    from probe_stats.auditing.api import audit, check_out

    if out:
        check_out(out, data, options["reported"])
    result = audit(data, **options, progress=lambda message: note(message, wrap=""))
    click.echo(result.to_json() if output_format == "json" else result.text())
    for line in result.notes:
        note("\n" + paragraph(line))
    if out:
        result.save(out)
        note("cli-wrote", path=out)
    if result.exit_status:
        raise SystemExit(result.exit_status)
