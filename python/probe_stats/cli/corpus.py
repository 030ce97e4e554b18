from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, study_option
from probe_stats.cli._show import show
from probe_stats.core.errors import InputError
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.edit import edit_essays, remove_essays
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.study_folder import StudyFolder

command = click.Group("corpus")


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--essay", metavar="COL")
@click.option("--text", metavar="COL")
@click.option("--title", metavar="COL")
@click.option("--task", metavar="COL")
@click.option("--human", metavar="COL")
@click.option("--human-scale", type=(float, float), metavar="MIN MAX")
@click.option("--task-text", metavar="TEXT")
@click.option("--scores", type=FILE)
@click.option("--sheet", metavar="NAME")
@click.option("--set", "essay_set", type=int)
@click.option("--source", metavar="TEXT")
@click.option("--publishable/--no-publishable", default=None)
@click.option("--replace", is_flag=True)
@study_option
def import_(path: Path, study: StudyFolder, **options: Any) -> None:
    show(import_corpus(study, path, **options).outcome(study))


@command.command("edit")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--id", "essay", metavar="ID")
@click.option("--title", metavar="TEXT")
@click.option("--human-score", type=float)
@click.option("--publishable/--no-publishable", default=None)
@study_option
def edit(ids: tuple[str, ...], study: StudyFolder, **options: Any) -> None:
    show(edit_essays(study, ids, **{k: v for k, v in options.items() if v is not None}))


@command.command("remove")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--from-sample", is_flag=True)
@study_option
def remove(ids: tuple[str, ...], from_sample: bool, study: StudyFolder) -> None:
    show(remove_essays(study, ids, from_sample))


@command.command("clean")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--remove", is_flag=True)
@click.option("--keep", is_flag=True)
@study_option
def clean(ids: tuple[str, ...], remove: bool, keep: bool, study: StudyFolder) -> None:
    if remove and keep:
        raise InputError("clean-both")
    result = clean_corpus(study, "remove" if remove else "keep" if keep else None, ids)
    show(result.outcome(study))


@command.command("freeze")
@click.option("--n", type=int)
@click.option("--reserve", type=click.IntRange(min=0))
@click.option("--replace", is_flag=True)
@click.option("--keep-pilot", is_flag=True)
@click.option("--keep-human-sd", is_flag=True)
@study_option
def freeze(study: StudyFolder, **options: Any) -> None:
    show(freeze_corpus(study, **options).outcome(study))
