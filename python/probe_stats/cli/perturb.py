import re
from typing import Any

import click

from probe_stats.cli._options import dry_run_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.core.errors import InputError
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.perturb import Request, forecast, make_variants


@click.command("perturb")
@click.option("--conditions", metavar="A,B")
@click.option(
    "--prompt-set",
    type=click.Choice(["A", "B"], case_sensitive=False),
    metavar="[A|B]",
    default="A",
    show_default=True,
)
@click.option("--redo", is_flag=True)
@click.option("--n", "essays", type=click.IntRange(min=1))
@dry_run_option
@study_option
def command(study: StudyFolder, conditions: str | None, dry_run: bool, **options: Any) -> None:
    names = None if conditions is None else [n for n in re.split("[,，]", conditions) if n.strip()]
    if names == []:
        raise InputError("perturb-no-conditions")
    request = Request(names, **options)
    if dry_run:
        show(forecast(study, request).outcome(study))
        return
    with reporting(study.config.budget, "variants") as listener:
        result = make_variants(study, request, listener)
    show(result.outcome(study))
