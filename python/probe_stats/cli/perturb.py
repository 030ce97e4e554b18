import re
import shlex
from pathlib import Path

import click

from probe_stats.cli._calls import dry_run_option, reporting, spend_line
from probe_stats.cli._options import note, study_option
from probe_stats.cli._variants import print_summary
from probe_stats.errors import InputError, Stopped
from probe_stats.perturb.rewriting import ATTEMPTS
from probe_stats.study.calls import spend
from probe_stats.study.folder import Study
from probe_stats.workflow.perturb import Request, forecast, make_variants


@click.command("perturb")
@click.option("--conditions", metavar="A,B", help="Only these conditions.  [default: all]")
@click.option(
    "--prompt-set",
    type=click.Choice(["A", "B"], case_sensitive=False),
    metavar="[A|B]",
    default="A",
    show_default=True,
    help="B rewrites a sample of the frozen essays again, for the robustness check.",
)
@click.option("--redo", is_flag=True, help="Also make the failed and the rejected variants again.")
@click.option("--n", "essays", type=click.IntRange(min=1), help="Only N essays, for a pilot.")
@dry_run_option
@study_option
def command(
    folder: Path,
    conditions: str | None,
    prompt_set: str,
    redo: bool,
    essays: int | None,
    dry_run: bool,
) -> None:
    """Make the variants of the frozen essays, or of all essays before a freeze.

    Typos, misspellings and template openings need no key. Stop at any time: the next run makes
    only what is missing.
    """
    study = Study(folder)
    names = None if conditions is None else [n for n in re.split("[,，]", conditions) if n.strip()]
    if names == []:
        raise InputError("--conditions names no condition.")
    request = Request(names, prompt_set, redo, essays)
    if dry_run:
        ahead = forecast(study, request)
        click.echo(f"To make: {ahead.scripted:,} by script and {ahead.rewrites:,} by the rewriter.")
        if ahead.rewrites and study.config.rewriter:
            click.echo(
                f"One call each is likely to cost {ahead.likely_cost:.2f} "
                f"{study.config.budget.currency} in all. A text that misses its dose is asked for "
                f"again, up to {ATTEMPTS - 1} times."
            )
        click.echo(f"{spend_line(spend(study))} Nothing was made or sent.")
        return
    with reporting(study.config.budget, "variants") as (notify, on_progress):
        result = make_variants(study, request, notify, on_progress)
    summaries = print_summary(study, result.wanted)
    click.echo(f"\n{len(result.made):,} variants were made in this run. {spend_line(spend(study))}")
    if any(row.failed or row.rejected for row in summaries):
        # With the same limits, or the advice would pay for every essay and condition.
        again = ["probe-stats", "perturb", "--redo"]
        again += ["--conditions", conditions] if conditions else []
        again += ["--prompt-set", prompt_set] if prompt_set != "A" else []
        again += ["--n", str(essays)] if essays else []
        note(f"To make the failed and the rejected ones again: {shlex.join(again)}")
    if result.blocked:
        raise InputError(result.blocked)
    if result.unanswered:
        raise Stopped(
            f"The server gave no answer for {result.unanswered.total():,} variants "
            f"({', '.join(result.unanswered)}). Run the command again to ask for them."
        )
    if any(variant.status == "ok" for variant in result.made):
        note("Next, have them checked: probe-stats review export")
