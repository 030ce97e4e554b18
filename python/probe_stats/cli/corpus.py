from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, note_each, say, study_option
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message
from probe_stats.core.output.text import printable
from probe_stats.study.corpus.clean import clean_corpus
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.records import span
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
    result = import_corpus(study, path, **options)
    counts = {name: getattr(result, name) for name in ("added", "updated", "unchanged")}
    counts |= {"total": sum(counts.values()), "scored": result.scored}
    say(Message("corpus-imported", **{name: f"{n:,}" for name, n in counts.items()}))
    for kind in ("empty", "short", "duplicate", "near-duplicate"):
        names = [n for n, flags in result.flagged.items() if any(f.startswith(kind) for f in flags)]
        if names:
            say("corpus-flagged", kind=kind, n=len(names), essays=listed(names, 4), wrap="  ")
    note_each(result.notes)


@command.command("clean")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--remove", is_flag=True)
@click.option("--keep", is_flag=True)
@study_option
def clean(ids: tuple[str, ...], remove: bool, keep: bool, study: StudyFolder) -> None:
    if remove and keep:
        raise InputError("clean-both")
    result = clean_corpus(study, "remove" if remove else "keep" if keep else None, ids)
    for name, found in result.found.items():
        for aside in found:
            click.echo(printable(f"{name}: {aside.text}"))
    state = "removed" if remove else "kept" if keep else "found"
    say(f"clean-{state if result.found else 'none'}", n=len(result.found))
    note_each(result.notes)


@command.command("freeze")
@click.option("--n", type=int)
@click.option("--reserve", type=click.IntRange(min=0))
@click.option("--replace", is_flag=True)
@click.option("--keep-pilot", is_flag=True)
@click.option("--keep-human-sd", is_flag=True)
@study_option
def freeze(study: StudyFolder, **options: Any) -> None:
    result = freeze_corpus(study, **options)
    frozen, scale = result.freeze, span(study.config.scale)
    n = f"{len(frozen.essays):,}"
    say("freeze-new" if result.is_new else "freeze-same", n=n, seed=frozen.seed)
    if frozen.reserve:
        say("freeze-reserve", n=len(frozen.reserve), wrap="")
    say("freeze-sd", sd=f"{frozen.human_sd:.2f}", scale=scale, source=frozen.human_sd_source)
    note_each(result.notes)
