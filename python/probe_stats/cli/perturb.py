import re
from typing import Any

import click

from probe_stats.cli._calls import dry_run_option, reporting, spend_line
from probe_stats.cli._options import note, say, study_option
from probe_stats.cli._variants import print_summary
from probe_stats.collect.perturb.rewriting import ATTEMPTS
from probe_stats.core.errors import InputError
from probe_stats.core.processes import as_typed
from probe_stats.study.folder.calls import spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.measure import pending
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
        ahead = forecast(study, request)
        say("perturb-forecast", scripted=f"{ahead.scripted:,}", rewrites=f"{ahead.rewrites:,}")
        if ahead.rewrites and study.config.rewriter:
            cost, currency = f"{ahead.likely_cost:.2f}", study.config.budget.currency
            say("perturb-likely-cost", cost=cost, currency=currency, retries=ATTEMPTS - 1, wrap="")
        if ahead.reserve_cost:
            cost, currency = f"{ahead.reserve_cost:.2f}", study.config.budget.currency
            say("freeze-reserve-cost", n=ahead.reserves, cost=cost, currency=currency, wrap="")
        say("perturb-dry-run", spent=spend_line(spend(study)))
        return
    with reporting(study.config.budget, "variants") as listener:
        result = make_variants(study, request, listener)
    summaries = print_summary(study, result.wanted)
    say("perturb-made", n=f"{len(result.made):,}", spent=spend_line(spend(study)))
    if any(row.failed or row.rejected for row in summaries):
        # With the same limits, or the advice would pay for every essay and condition.
        again = ["probe-stats", "perturb", "--redo"]
        again += ["--conditions", conditions] if conditions else []
        again += ["--prompt-set", request.prompt_set] if request.prompt_set != "A" else []
        again += ["--n", str(request.essays)] if request.essays else []
        note("perturb-redo", command=as_typed(*again))
    result.check_complete()
    if not request.essays and (more := pending(study, request.prompt_set, names)):
        note("perturb-reserves", n=len({essay for essay, _ in more}))
    if len(result.made) > result.failed:
        note("variants-next")
