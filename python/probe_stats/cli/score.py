from pathlib import Path

import click

from probe_stats.cli._calls import TRUNCATED, dry_run_option, print_dry_run, reporting, spend_line
from probe_stats.cli._options import note, study_option
from probe_stats.report.text import MISSING, paragraph, terminal_table
from probe_stats.study.folder import Study
from probe_stats.workflow import score as scoring


@click.command("score")
@study_option
@dry_run_option
@click.option(
    "--pilot",
    is_flag=True,
    help="Score before review, registration and gate, to size the study. Never analysed with it.",
)
@click.option("--n", "essays", type=click.IntRange(min=1), help="With --pilot: only N essays.")
def command(folder: Path, dry_run: bool, pilot: bool, essays: int | None) -> None:
    """Have every judge score every version, blind and in shuffled order.

    Each reply is recorded as it arrives. Stop at any time: the next run sends only what is missing.
    """
    study = Study(folder)
    if dry_run:
        print_dry_run(scoring.dry_run(study, pilot, essays))
        return
    with reporting(study.config.budget) as (notify, on_progress):
        scored = scoring.score(study, pilot, essays, notify, on_progress)
    tally = scored.tally
    click.echo(_judges_table(study, scored))
    if tally.failed:
        click.echo(f"\n{_failures_table(scored)}")
    click.echo(
        f"\n{tally.done:,} calls answered and {tally.failed:,} failed; {scored.sent:,} were made "
        f"in this run. {spend_line(scored.spend)}\nWrote {scored.path}"
    )
    if tally.failed:
        note("Failures that gather in one condition bias its effect: compare the rows above.")
    if any("truncated" in cell.failures for cell in tally.cells):
        note(TRUNCATED)
    if tally.resendable:
        note(f"Run it again to retry {tally.resendable:,} calls that the server never answered.")
    if simulated := [name for name, judge in study.config.judges.items() if judge.simulated]:
        note(paragraph(f"SIMULATED: the scores of {', '.join(simulated)} come from no real model."))


def _judges_table(study: Study, scored: scoring.Scored) -> str:
    rows = []
    for name, judge in study.config.judges.items():
        cells = [cell for cell in scored.tally.cells if cell.judge == name]
        used = [use for use in scored.models if use.judge == name]
        model = max((use.returned_model for use in used), default="")
        fingerprints = {fingerprint for use in used for fingerprint in use.fingerprints}
        counts = (sum(c.done for c in cells), sum(c.failed for c in cells), len(fingerprints))
        rows.append([name, judge.provider, model[:40] or MISSING, *(f"{n:,}" for n in counts)])
    header = ["judge", "provider", "returned model", "answered", "failed", "fingerprints"]
    return terminal_table(header, rows, left=3)


def _failures_table(scored: scoring.Scored) -> str:
    """Every condition of a judge that lost any call, so that the rates can be compared."""
    affected = {cell.judge for cell in scored.tally.cells if cell.failed}
    rows = []
    for cell in scored.tally.cells:
        if cell.judge in affected:
            calls = cell.done + cell.failed + cell.missing
            causes = sorted(cell.failures.items(), key=lambda item: -item[1])
            named = [f"{cause} {count:,}" for cause, count in causes[:2]] + ["…"] * (
                len(causes) > 2
            )
            share = f"{cell.failed:,} of {calls:,}", f"{cell.failed / calls:.1%}"
            rows.append([cell.judge, cell.condition, ", ".join(named) or MISSING, *share])
    return terminal_table(["judge", "condition", "causes", "failed", "share"], rows, left=3)
