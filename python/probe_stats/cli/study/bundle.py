from pathlib import Path

import click

from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_warnings
from probe_stats.cli._options import FILE, note, say, study_option
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.study.folder import StudyFolder


@click.command("bundle")
@study_option
@click.option("--out", type=FILE, metavar="FILE.zip")
@click.option("--author", multiple=True, metavar="NAME")
@language_option
def command(
    study: StudyFolder, out: Path | None, author: tuple[str, ...], language: str | None
) -> None:
    r_session()  # R loads while Python does
    from probe_stats.cli._calls import reporting
    from probe_stats.steps.publish.bundle import bundle

    with reporting(study.config.budget) as listener:
        packed = bundle(study, out, language, listener, author)
    print_warnings(packed.findings)
    counts = {name: f"{getattr(packed, name):,}" for name in ("files", "withheld", "essays")}
    say("bundle-wrote", path=packed.path, sha256=packed.sha256, **counts)
    if packed.withheld:
        note("bundle-not-open", wrap="")
    note("bundle-licence", wrap="")
    if not author:
        note("bundle-no-author", wrap="")
    note("bundle-check-names", wrap="")
    exit_if_engines_disagree(packed.findings)
