from pathlib import Path

import click

from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_warnings
from probe_stats.cli._options import FILE, note, study_option
from probe_stats.report.text import paragraph
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.study.folder import Study


@click.command("bundle")
@study_option
@click.option("--out", type=FILE, metavar="FILE.zip", help="[default: results/bundle.zip]")
@language_option
def command(folder: Path, out: Path | None, language: str | None) -> None:
    """Analyse the study and pack it, with checksums, for anyone to verify.

    A hash stands in for each text that was not imported as publishable. No key and no teacher's
    name goes in.
    """
    study = Study(folder)
    r_session()  # R loads while Python does
    from probe_stats.steps.publish.bundle import bundle

    packed = bundle(study, out, language)
    print_warnings(packed.findings)
    click.echo(
        f"Wrote {packed.path} ({packed.files} files).\n"
        f"Essays whose texts are withheld: {packed.withheld:,} of {packed.essays:,}.\n"
        f"Publish its SHA-256 beside it: {packed.sha256}"
    )
    note(
        paragraph(
            "Essay ids, sources, server addresses and the reasons for deviations go in as you "
            "typed them. Check that they name nobody."
        )
    )
    exit_if_engines_disagree(packed.findings)
