import sys
from pathlib import Path

import click

from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_warnings
from probe_stats.cli._options import FILE, note, note_each, say, study_option
from probe_stats.core.messages import Message, words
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
    from probe_stats.cli._calls import reporting
    from probe_stats.study.bundle.bundle import bundle

    def preview(lines: list[str]) -> None:
        note_each(lines, wrap="  ")
        if not yes and _is_watched():
            click.confirm(words(Message("bundle-confirm")), default=True, abort=True, err=True)

    with reporting(study.config.budget) as listener:
        packed = bundle(study, out, language, listener, author, preview)
    print_warnings(packed.findings)
    counts = {name: f"{getattr(packed, name):,}" for name in ("files", "withheld", "essays")}
    say("bundle-wrote", path=packed.path, sha256=packed.sha256, **counts)
    if packed.withheld:
        note("bundle-not-open", wrap="")
    note("bundle-licence", wrap="")
    if not author:
        note("bundle-no-author", wrap="")
    if any(essay.source and not essay.source_given for essay in study.sample().values()):
        note("bundle-no-source", wrap="")
    exit_if_engines_disagree(packed.findings)


def _is_watched() -> bool:
    """A script that reads our output, or gives us no keyboard, must not be kept waiting."""
    return all(stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
