import sys
from pathlib import Path

import click

from probe_stats.cli._options import FILE, language_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.r.bridge import r_session
from probe_stats.study.folder.study_folder import StudyFolder


@click.command("bundle")
@study_option
@click.option("--out", type=FILE, metavar="FILE.zip")
@click.option("--author", multiple=True, metavar="NAME")
@click.option("--yes", is_flag=True)
@language_option
def command(
    study: StudyFolder, out: Path | None, author: tuple[str, ...], yes: bool, language: str | None
) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.bundle.bundle import bundle

    def preview(lines: list[str]) -> None:
        show(Outcome(notes=lines))
        if not yes and _is_watched():
            click.confirm(words(Message("bundle-confirm")), default=True, abort=True, err=True)

    with reporting(study.config.budget) as listener:
        packed = bundle(study, out, language, listener, author, preview)
    show(packed.outcome(study))


def _is_watched() -> bool:
    """A script that reads our output, or gives us no keyboard, must not be kept waiting."""
    return all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
