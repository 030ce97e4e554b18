from copy import copy
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import (
    FILE,
    FILE_OR_FOLDER,
    FOLDER,
    allow_commands_option,
    dry_run_option,
    language_option,
    names_in,
)
from probe_stats.cli._show import reporting, show
from probe_stats.cli.steps import STEPS
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message, words
from probe_stats.core.r.bridge import r_session
from probe_stats.study.probe import steps
from probe_stats.study.probe.judges import Grader


def _numbers(context: click.Context, option: click.Parameter, text: str | None) -> list[float]:
    return [click.FLOAT(word, option, context) for word in names_in(text)]


@click.command("probe")
@click.argument("essays", type=FILE_OR_FOLDER)
@click.option("--out", type=FOLDER, required=True, metavar="DIR")
@click.option("--url", metavar="URL")
@click.option("--model", metavar="NAME")
@click.option("--preset", metavar="NAME")
@click.option("--command", metavar="TEXT")
@click.option("--price", type=(click.FloatRange(0), click.FloatRange(0)), metavar="IN OUT")
@click.option("--scale", type=(float, float), metavar="MIN MAX")
@click.option("--rubric", type=FILE)
@click.option("--prompt", "prompts", type=FILE, multiple=True)
@click.option("--remedies", is_flag=True)
@click.option("--by", metavar="COL")
@click.option("--cuts", metavar="A,B,C", callback=_numbers)
@click.option("--n", type=click.IntRange(min=3))
@click.option("--repeats", type=click.IntRange(1, 100))
@click.option("--yes", is_flag=True)
@dry_run_option
@language_option
@allow_commands_option
def command(
    essays: Path, out: Path, yes: bool, dry_run: bool, language: str | None, **options: Any
) -> None:
    def taken(kind: Any) -> dict[str, Any]:
        return {own.name: options.pop(own.name) for own in fields(kind) if own.name in options}

    grader = Grader(**taken(Grader))
    choices = steps.Choices(grader=grader, **taken(steps.Choices), reading=options)
    study, plan = steps.prepare(essays, out, choices)
    show(plan.outcome)
    if dry_run:
        return
    if plan.calls and not yes and not _agrees():
        raise Stopped("probe-declined")
    r_session()  # R loads while the grader answers
    with reporting(study.config.budget) as listener, steps.advising(study):
        analysed = steps.finish(study, language, listener)
    click.echo()
    show(analysed.outcome(study))


def _agrees() -> bool:
    try:
        return click.confirm(words(Message("probe-ask")), err=True)
    except click.Abort:  # nobody is there to answer
        click.echo(err=True)
        return False


# The essays are read as `corpus import` reads them.
_corpus: Any = STEPS.commands["corpus"]
for option in map(copy, _corpus.commands["import"].params):
    if isinstance(option, click.Option) and option.name not in ("study", "replace"):
        option.help = f"corpus-import-help-{option.opts[0].lstrip('-')}"
        command.params.append(option)
