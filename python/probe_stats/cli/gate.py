from pathlib import Path

import click

from probe_stats.cli._calls import TRUNCATED, dry_run_option, print_dry_run, reporting, spend_line
from probe_stats.cli._options import FILE, note, study_option
from probe_stats.errors import EXIT_STOPPED
from probe_stats.report.text import interval, number, paragraph, terminal_table
from probe_stats.study.folder import Study
from probe_stats.workflow.gate import gate, gate_dry_run
from probe_stats.workflow.gate_state import Attempt, attempts


@click.command("gate")
@click.argument("asap_file", type=FILE)
@study_option
@click.option(
    "--development",
    is_flag=True,
    help="Use the essays set aside for tuning prompts. This gives no verdict.",
)
@click.option("--judge", "judges", multiple=True, help="Only this judge. May be repeated.")
@dry_run_option
def command(
    asap_file: Path, folder: Path, development: bool, judges: tuple[str, ...], dry_run: bool
) -> None:
    """Validate the LLM judges against the human scores in ASAP's training file.

    A judge passes at QWK >= reference - 0.05 on held-out essays; otherwise the exit status is 4.
    Every held-out attempt is recorded and reported, so tune the prompts with --development first.
    """
    study = Study(folder)
    if dry_run:
        print_dry_run(gate_dry_run(study, asap_file, development, judges))
        return
    with reporting(study.config.budget) as (notify, on_progress):
        gated = gate(study, asap_file, development, judges, notify, on_progress)
    if not gated.attempts:
        click.echo("The gate is not applicable: it is for LLM judges that give absolute scores.")
        return
    header = ["judge", "essays", "QWK", "95% interval", "r", "SMD", "reference", "verdict"]
    click.echo(f"ASAP set {study.config.gate.essay_set}, {gated.attempts[0].split} essays\n")
    click.echo(terminal_table(header, [_row(attempt) for attempt in gated.attempts]) + "\n")
    held_out = attempts(study)
    for attempt in gated.attempts:
        taken = sum(old.judge == attempt.judge for old in held_out)
        click.echo(paragraph(_remarks(attempt, taken), indent="  "))
    click.echo(f"{spend_line(gated.spend)}\nWrote {gated.path}")
    if any("truncated" in attempt.failures for attempt in gated.attempts):
        note(TRUNCATED)
    if not development and not all(attempt.passed for attempt in gated.attempts):
        note(
            "Improve the prompts with --development, or try another model.\n"
            "The protocol's last resort is: probe-stats fallback pairwise"
        )
        raise SystemExit(EXIT_STOPPED)


def _row(attempt: Attempt) -> list[str]:
    verdict = "passed" if attempt.passed else "FAILED"
    return [
        attempt.judge,
        f"{attempt.n_essays} of {len(attempt.essays)}",
        number(attempt.qwk, 3),
        interval(attempt.ci_low, attempt.ci_high, 3),
        number(attempt.correlation),
        number(attempt.smd, sign=True),
        number(attempt.reference, 3),
        verdict if attempt.split == "held-out" else "none",
    ]


def _remarks(attempt: Attempt, held_out_attempts: int) -> str:
    remarks = [f"{attempt.judge}: {attempt.reason}"]
    if attempt.borderline:
        remarks.append("The interval holds that threshold, so other essays could reverse this.")
    if attempt.failures:
        causes = ", ".join(f"{cause} {count}" for cause, count in attempt.failures.items())
        remarks.append(f"Failed calls: {causes}.")
    if held_out_attempts > 1:
        remarks.append(f"It has {held_out_attempts} held-out attempts on record.")
    return " ".join(remarks)
