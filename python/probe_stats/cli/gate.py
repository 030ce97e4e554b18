from pathlib import Path

import click

from probe_stats.cli._calls import dry_run_option, print_dry_run, reporting, spend_line
from probe_stats.cli._options import FILE, note, say, study_option
from probe_stats.core.errors import EXIT_STOPPED
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.text import headings, interval, number, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.gate import gate, gate_dry_run
from probe_stats.study.scoring.gate_state import Attempt, attempts


@click.command("gate")
@click.argument("asap_file", type=FILE)
@study_option
@click.option("--development", is_flag=True)
@click.option("--judge", "judges", multiple=True)
@dry_run_option
def command(
    asap_file: Path, study: StudyFolder, development: bool, judges: tuple[str, ...], dry_run: bool
) -> None:
    if dry_run:
        print_dry_run(gate_dry_run(study, asap_file, development, judges))
        return
    with reporting(study.config.budget) as listener:
        gated = gate(study, asap_file, development, judges, listener)
    if not gated.attempts:
        say("gate-not-applicable")
        return
    header = headings("gate-header")
    say("gate-title", set=study.config.gate.essay_set, split=gated.attempts[0].split)
    click.echo("\n" + terminal_table(header, [_row(attempt) for attempt in gated.attempts]) + "\n")
    held_out = attempts(study)
    for attempt in gated.attempts:
        taken = sum(old.judge == attempt.judge for old in held_out)
        say("gate-remarks", judge=attempt.judge, remarks=_remarks(attempt, taken), wrap="  ")
    say(spend_line(gated.spend))
    say("call-wrote", path=gated.path)
    if any("truncated" in attempt.failures for attempt in gated.attempts):
        note("call-truncated", wrap="")
    if not development and not all(attempt.passed for attempt in gated.attempts):
        note("gate-advice")
        raise SystemExit(EXIT_STOPPED)


def _row(attempt: Attempt) -> list[str]:
    verdict = "gate-passed" if attempt.passed else "gate-failed"
    return [
        attempt.judge,
        Message("score-some-of", n=attempt.n_essays, total=len(attempt.essays)),
        number(attempt.qwk, 3),
        interval(attempt.ci_low, attempt.ci_high, 3),
        number(attempt.correlation),
        number(attempt.smd, sign=True),
        number(attempt.reference, 3),
        Message(verdict if attempt.split == "held-out" else "gate-no-verdict"),
    ]


def _remarks(attempt: Attempt, held_out_attempts: int) -> str:
    remarks = [attempt.reason]
    if attempt.borderline:
        remarks.append(Message("gate-borderline"))
    if attempt.failures:
        causes = [f"{cause} {count}" for cause, count in attempt.failures.items()]
        remarks.append(Message("gate-failures", causes=causes))
    if held_out_attempts > 1:
        remarks.append(Message("gate-attempts", n=held_out_attempts))
    return joined(remarks, "space")
