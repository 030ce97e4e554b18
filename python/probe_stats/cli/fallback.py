from pathlib import Path

import click

from probe_stats.cli._options import FILE, FOLDER, say, study_option
from probe_stats.cli._progress import print_deviation, print_next
from probe_stats.core.messages import Message
from probe_stats.study.fallback import FellBack, to_budget, to_english, to_pairwise
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress

_reason_option = click.option("--reason", help=Message("fallback-help-reason"))


command = click.Group("fallback")


@command.command("english")
@click.argument("asap", metavar="ASAP_FILE", type=FILE)
@click.option("--set", "essay_set", type=click.IntRange(1, 2))
@click.option("--to", "root", type=FOLDER)
@_reason_option
@study_option
def english(
    asap: Path, essay_set: int | None, root: Path | None, reason: str | None, study: StudyFolder
) -> None:
    result = to_english(study, asap, essay_set, root, reason)
    say("fallback-started", folder=result.study.root)
    _print(result)


@command.command("pairwise")
@_reason_option
@study_option
def pairwise(reason: str | None, study: StudyFolder) -> None:
    _print(to_pairwise(study, reason))


@command.command("budget")
@click.option("--keep", metavar="JUDGE")
@_reason_option
@study_option
def budget(keep: str | None, reason: str | None, study: StudyFolder) -> None:
    _print(to_budget(study, keep, reason))


def _print(result: FellBack) -> None:
    print_deviation(result.deviation)
    for message in result.notes:
        say(message, wrap="")
    print_next(progress(result.study))
