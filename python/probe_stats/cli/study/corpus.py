from pathlib import Path

import click
from pydantic import ValidationError

from probe_stats.cli._options import FILE, note, study_option
from probe_stats.errors import InputError, listed
from probe_stats.report.text import paragraph
from probe_stats.steps.corpus.freeze import freeze_corpus
from probe_stats.steps.corpus.import_essays import import_corpus
from probe_stats.study.config.section import Scale
from probe_stats.study.corpus_files import Columns
from probe_stats.study.folder import Study


@click.group("corpus")
def command() -> None:
    """Import essays, and freeze the sample."""


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--essay", metavar="COL", help="The column of ids.")
@click.option("--text", metavar="COL", help="The column of texts.")
@click.option("--title", metavar="COL", help="The column of titles.")
@click.option("--task", metavar="COL", help="The column of writing tasks.")
@click.option("--human", metavar="COL", help="The column of human scores.")
@click.option(
    "--human-scale",
    type=(float, float),
    metavar="MIN MAX",
    help="The scale of the human scores.  [default: the study's; ASAP's own for ASAP]",
)
@click.option("--task-text", metavar="TEXT", help="The writing task of essays that have none.")
@click.option("--scores", type=FILE, help="The score sheet for a folder of essays.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--set", "essay_set", type=int, help="Only this essay_set of an ASAP file.")
@click.option("--source", metavar="TEXT", help="Where the essays come from, for the report.")
@click.option(
    "--publishable/--no-publishable",
    default=None,
    help="Whether a bundle may hold the texts.  [default: no]",
)
@click.option("--replace", is_flag=True, help="Let an id that the study has take a new text.")
@study_option
def import_(
    path: Path,
    human_scale: tuple[float, float] | None,
    task_text: str | None,
    scores: Path | None,
    sheet: str | None,
    essay_set: int | None,
    source: str | None,
    publishable: bool | None,
    replace: bool,
    folder: Path,
    **columns: str | None,
) -> None:
    """Add the essays at PATH to the study.

    PATH is a CSV, TSV, xlsx or JSON Lines file, or a folder of .txt or .docx files with a score
    sheet. Columns with the usual English or Chinese names need no flags.
    """
    try:
        scale = Scale(min=human_scale[0], max=human_scale[1]) if human_scale else None
    except ValidationError:
        raise InputError("--human-scale takes the lowest score and then the highest.") from None
    result = import_corpus(
        Study(folder),
        path,
        columns=Columns(**columns),
        sheet=sheet,
        scores=scores,
        human_scale=scale,
        task=task_text,
        source=source,
        publishable=publishable,
        essay_set=essay_set,
        replace=replace,
    )
    total = result.added + result.updated + result.unchanged
    click.echo(
        f"{total:,} essays: {result.added:,} added, {result.updated:,} updated, "
        f"{result.unchanged:,} unchanged. {result.scored:,} have a human score."
    )
    for kind in ("empty", "short", "duplicate", "near-duplicate"):
        names = [n for n, flags in result.flagged.items() if any(f.startswith(kind) for f in flags)]
        if names:
            click.echo(paragraph(f"Flagged {kind} ({len(names)}): {listed(names, 4)}", "  "))
    for message in result.notes:
        note(paragraph(message))
    if result.publishable < total and publishable is None:
        note("A bundle will withhold these texts, unless you import them with --publishable.")


@command.command("freeze")
@click.option("--n", type=int, help="How many essays.  [default: 100, or all if there are fewer]")
@click.option("--replace", is_flag=True, help="Draw again, in place of a frozen sample.")
@click.option("--keep-pilot", is_flag=True, help="Let the pilot's essays be drawn.")
@click.option(
    "--keep-human-sd",
    is_flag=True,
    help="After a change of scale: human_sd in study.toml is right as it stands.",
)
@study_option
def freeze(
    n: int | None, replace: bool, keep_pilot: bool, keep_human_sd: bool, folder: Path
) -> None:
    """Draw a seeded sample, stratified by human score, and fix the human SD."""
    study = Study(folder)
    result = freeze_corpus(
        study, n, replace=replace, keep_pilot=keep_pilot, keep_human_sd=keep_human_sd
    )
    frozen, scale = result.freeze, study.config.scale
    click.echo(
        f"{len(frozen.essays):,} essays are frozen{'' if result.is_new else ', as before'} "
        f"(seed {frozen.seed}).\nHuman SD: {frozen.human_sd:.2f} points of "
        f"{scale.min:g}–{scale.max:g}, from {frozen.human_sd_source}."
    )
    for message in result.notes:
        note(paragraph(message))
