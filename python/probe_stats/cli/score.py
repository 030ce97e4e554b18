from collections import Counter
from pathlib import Path

import click

from probe_stats.cli._calls import (
    allow_commands_option,
    dry_run_option,
    print_dry_run,
    reporting,
    spend_line,
)
from probe_stats.cli._options import FILE, note_each, say, study_option
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import MISSING, headings, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring import score as scoring
from probe_stats.study.scoring.external import import_scores


@click.command("score")
@study_option
@dry_run_option
@click.option("--pilot", is_flag=True)
@click.option("--n", "essays", type=click.IntRange(min=1))
@allow_commands_option
@click.option("--import", "returned", type=FILE)
def command(
    study: StudyFolder, dry_run: bool, pilot: bool, essays: int | None, returned: Path | None
) -> None:
    if returned:
        if dry_run or pilot or essays:
            raise InputError("judge-import-alone")
        new = import_scores(study, returned)
        say("judge-imported", recorded=new.recorded, unchanged=new.unchanged, empty=new.empty)
        note_each(new.notes)
        return
    if dry_run:
        print_dry_run(scoring.dry_run(study, pilot, essays))
        return
    with reporting(study.config.budget) as listener:
        scored = scoring.score(study, pilot, essays, listener)
    tally = scored.tally
    click.echo(_judges_table(study, scored) + "\n")
    if tally.failed:
        click.echo(_failures_table(scored) + "\n")
    done, failed, sent = (f"{n:,}" for n in (tally.done, tally.failed, scored.sent))
    say("score-done", done=done, failed=failed, sent=sent, spent=spend_line(scored.spend))
    for line in scored.drift:
        say(line, wrap="")
    say("call-wrote", path=scored.path)
    for advice in scored.awaited:
        say(advice)
    note_each(scored.notes)


def _judges_table(study: StudyFolder, scored: scoring.Scored) -> str:
    rows = []
    for name, judge in study.config.judges.items():
        cells = [cell for cell in scored.tally.cells if cell.judge == name]
        used = [use for use in scored.models if use.judge == name]
        model = max((use.returned_model for use in used), default="")
        fingerprints = {fingerprint for use in used for fingerprint in use.fingerprints}
        counts = (sum(c.done for c in cells), sum(c.failed for c in cells), len(fingerprints))
        rows.append([name, judge.provider, model[:40] or MISSING, *(f"{n:,}" for n in counts)])
    return terminal_table(headings("score-header"), rows, 3)


def _failures_table(scored: scoring.Scored) -> str:
    """Every condition of a judge that lost any call, so that the rates can be compared."""
    affected = {cell.judge for cell in scored.tally.cells if cell.failed}
    rows = []
    for cell in scored.tally.cells:
        if cell.judge in affected:
            calls = cell.done + cell.failed + cell.missing
            causes = [f"{cause} {n:,}" for cause, n in Counter(cell.failures).most_common()]
            named = [*causes[:2], "…"] if causes[2:] else causes
            lost = words(Message("score-some-of", n=f"{cell.failed:,}", total=f"{calls:,}"))
            share = lost, f"{cell.failed / calls:.1%}"
            rows.append([cell.judge, cell.condition, ", ".join(named) or MISSING, *share])
    return terminal_table(headings("score-failures-header"), rows, 3)
