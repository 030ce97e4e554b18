from itertools import groupby
from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, FOLDER, LANGUAGE, note, note_each, say, study_option
from probe_stats.cli._variants import form_format_option, names_in
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.text import headings, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.revisions import check_one_latest
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings, teacher_progress

_MINUTES_A_TEXT = 2


command = click.Group("rate")


@command.command("export")
@click.option("--n", type=click.IntRange(2))
@click.option("--conditions", metavar="A,B")
@click.option("--teachers", type=click.IntRange(1, 20), metavar="N")
@click.option("--reference", is_flag=True)
@form_format_option
@click.option("--language", type=LANGUAGE, default="zh", show_default=True)
@click.option("--out", type=FOLDER)
@click.option("--replace", is_flag=True)
@study_option
def export(study: StudyFolder, conditions: str | None, **options: Any) -> None:
    result = export_ratings(study, conditions=names_in(conditions), **options)
    say("rate-exported", n=len(result.essays), conditions=result.conditions, wrap="")
    for teacher, group in groupby(result.forms, lambda form: form.teacher):
        forms = list(group)
        n, folder = sum(len(form.versions) for form in forms), forms[0].path.parent
        time = Message("rate-time", hours=f"{n * _MINUTES_A_TEXT / 60:.1f}", each=_MINUTES_A_TEXT)
        say("rate-forms", teacher=teacher, n=n, sittings=len(forms), time=time, folder=folder)
    note_each(result.notes, wrap="  ")
    if not options["reference"]:
        note("rate-keep-blind")
    note("rate-next")


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--model-labelled", is_flag=True)
@click.option("--as-latest", is_flag=True)
@study_option
def import_(files: tuple[Path, ...], study: StudyFolder, **options: bool) -> None:
    check_one_latest(files, options["as_latest"])
    for path in files:
        got = import_ratings(study, path, **options)
        say("rate-imported", file=path.name, n=got.scored, same=got.unchanged, missing=got.unscored)
        note_each(got.notes, wrap="  ")
    rows = [
        [
            row.teacher,
            Message(f"rate-purpose-{row.purpose}"),
            joined(row.open_sittings) or Message("rate-none-open"),
            f"{row.scored}/{row.issued}",
        ]
        for row in teacher_progress(study)
    ]
    click.echo("\n" + terminal_table(headings("rate-header"), rows, 3))
