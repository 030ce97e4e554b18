from itertools import groupby
from pathlib import Path

import click

from probe_stats.cli._options import FILE, FOLDER, note, study_option
from probe_stats.report.text import paragraph, terminal_table
from probe_stats.steps.rating.export import export_ratings
from probe_stats.steps.rating.import_ratings import import_ratings, sittings
from probe_stats.study.folder import Study

_MINUTES_A_TEXT = 2


@click.group("rate")
def command() -> None:
    """Have teachers score a subsample blind."""


@command.command("export")
@click.option("--n", type=click.IntRange(2), help="How many essays.  [default: from study.toml]")
@click.option("--conditions", metavar="A,B", help="Only these, beside the original.")
@click.option("--teachers", type=click.IntRange(1, 20), metavar="N", help="How many teachers.")
@click.option(
    "--reference",
    is_flag=True,
    help="Collect human scores for the originals that `corpus freeze` takes, or will take.",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["html", "xlsx"], case_sensitive=False),
    default="html",
    show_default=True,
)
@click.option(
    "--language",
    type=click.Choice(["zh", "en"], case_sensitive=False),
    default="zh",
    show_default=True,
    help="The language of the forms.",
)
@click.option("--out", type=FOLDER, help="Where the forms go.  [default: the study's forms/]")
@click.option("--replace", is_flag=True, help="Choose the essays and conditions afresh.")
@study_option
def export(
    n: int | None,
    conditions: str | None,
    teachers: int | None,
    reference: bool,
    file_format: str,
    language: str,
    out: Path | None,
    replace: bool,
    folder: Path,
) -> None:
    """Write an offline page, or a workbook, for each teacher and sitting."""
    result = export_ratings(
        Study(folder),
        reference=reference,
        n=n,
        conditions=conditions.replace("，", ",").split(",") if conditions else None,
        teachers=teachers,
        out=out,
        file_format=file_format,
        language=language,
        replace=replace,
    )
    click.echo(paragraph(f"{len(result.essays)} essays, as: {', '.join(result.conditions)}."))
    for teacher, group in groupby(result.forms, lambda form: form.teacher):
        forms = list(group)
        texts = sum(len(form.versions) for form in forms)
        click.echo(
            f"{teacher}: {texts} texts in {len(forms)} sitting{'s' * (len(forms) > 1)}, about "
            f"{texts * _MINUTES_A_TEXT / 60:.1f} h at {_MINUTES_A_TEXT} min a text: "
            f"{forms[0].path.parent}"
        )
    for message in result.notes:
        note(paragraph(message, "  "))
    if not reference:
        note("Send one sitting at a time, some days apart, and do not say that texts were altered.")
    note("Bring the scores back with: probe-stats rate import FILE")


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--model-labelled", is_flag=True, help="A model gave these scores, not a teacher.")
@study_option
def import_(files: tuple[Path, ...], model_labelled: bool, folder: Path) -> None:
    """Record the scores in FILES: .csv files saved by the page, or filled workbooks.

    Part of a sitting will do. The codes tell whose scores they are.
    """
    study = Study(folder)
    for path in files:
        result = import_ratings(study, path, model_labelled=model_labelled)
        scored = sum(rating.score is not None for rating in result.recorded)
        click.echo(
            f"{path.name}: {scored} scores recorded, {result.unchanged} on record already, "
            f"{result.unscored} missing."
        )
        for message in result.notes:
            note(paragraph(message, "  "))
    rows = []
    for (purpose, teacher), group in groupby(sittings(study), lambda s: (s.purpose, s.teacher)):
        own = list(group)
        open_ = ", ".join(str(s.sitting) for s in own if s.scored < s.issued) or "none"
        scored_of = f"{sum(s.scored for s in own)}/{sum(s.issued for s in own)}"
        rows.append([teacher, purpose, open_, scored_of])
    click.echo("\n" + terminal_table(["teacher", "forms", "open sittings", "scored"], rows, left=3))
