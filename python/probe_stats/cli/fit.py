"""`probe-stats fit`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from probe_stats.cli._options import (
    FILE,
    FOLDER,
    columns,
    flags,
    missing_option,
    names_in,
    with_options,
)
from probe_stats.cli._show import show
from probe_stats.core.errors import EXIT_DISAGREE, InputError
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.output import text
from probe_stats.core.tables import frame_csv
from probe_stats.effects.questions.question import Question, questions
from probe_stats.effects.verdicts.rules import CONVENTIONS, PARTS, THRESHOLDS, Rules

if TYPE_CHECKING:
    from probe_stats.effects.fit.api import FitResult
    from probe_stats.effects.pairwise.api import PairwiseResult

_DOCUMENTS = {  # how each writes a table and a line
    "markdown": (text.markdown_table, text.markdown_text),
    "latex": (text.latex_table, text.latex_text),
}
_TABLE_FILES = ("{}.csv", "{}.svg", "figures/{}.png", "figures/{}.pdf")


def _question_option(question: Question) -> Any:
    said, repeated = f"question-help-{question.name}", question.default == ()
    if question.metavar:
        return click.option(question.flag, metavar=question.metavar, multiple=repeated, help=said)
    return click.option(question.flag, is_flag=True, help=said)


def _rule(name: str, kind: Any) -> Any:
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, type=kind, default=getattr(Rules, name), show_default=True)


_OPTIONS = [
    *columns("--essay --condition --judge --repeat --cluster --trait"),
    click.option("--score", metavar="COL", multiple=True),
    missing_option,
    *flags("--wide --pairwise"),
    *(click.option(f"--{name}", metavar="NAME") for name in ("sheet", "baseline")),
    click.option("--human-sd", type=float),
    click.option("--teachers", type=names_in, metavar="A,B"),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "csv", "json", *_DOCUMENTS], case_sensitive=False),
        default="table",
    ),
    click.option("--out", type=FOLDER),
    *(_question_option(own) for own in questions().values() if not own.secondary),
    click.option("--verdicts", is_flag=True),
    *(click.option(f"--{part}", metavar="NAME") for part in PARTS),
    *(_rule(name, float) for name in THRESHOLDS),
    _rule("typo_convention", click.Choice([*CONVENTIONS, "none"], case_sensitive=False)),
    click.option("--scale", type=float, nargs=2, metavar="MIN MAX"),
    click.option("--human-penalty", type=float),
    *(_question_option(own) for own in questions().values() if own.secondary),
]


@click.command("fit")
@click.argument("table", type=FILE)
@with_options(*_OPTIONS)
def command(
    table: Path, output_format: str, out: Path | None, pairwise: bool, **options: Any
) -> None:
    source = click.get_current_context().get_parameter_source
    given = {k: value for k, value in options.items() if source(k) != ParameterSource.DEFAULT}
    result = _fit_pairwise(table, given) if pairwise else _fit(table, given)
    notes = list(result.notes)
    if output_format == "csv":
        click.echo(frame_csv(result.effects), nl=False)
        if not out and (pairwise or given.keys() & {"verdicts", *questions(), *vars(Rules())}):
            notes.insert(0, Message("fit-csv-only"))
    elif output_format == "json":
        click.echo(result.to_json())
        notes = []
    else:
        click.echo("\n\n".join(filter(None, _blocks(result, output_format))))
    _note(*notes)
    if out:
        _save(result, out)
    if result.disagree:
        show(Outcome(error=Message("fit-disagree"), status=EXIT_DISAGREE))


# click has checked the options' types, so these two skip `typed`, which would load pydantic.
def _fit(table: Path, given: dict[str, Any]) -> "FitResult":
    from probe_stats.effects.fit.api import fit

    options = dict(given)
    if settings := {name: options.pop(name) for name in vars(Rules()) if name in options}:
        options["verdicts"] = Rules(**settings)
    secondary = [n for n, own in questions().items() if own.secondary and options.pop(n, False)]
    options |= {n: own.parsed(options[n]) for n, own in questions().items() if n in options}
    return inspect.unwrap(fit)(table, secondary=secondary, **options)


def _fit_pairwise(table: Path, given: dict[str, Any]) -> "PairwiseResult":
    from probe_stats.effects.pairwise.api import fit_pairwise

    if others := [name for name in given if name not in inspect.signature(fit_pairwise).parameters]:
        raise InputError("pairwise-wrong-option", option=others[0].replace("_", "-"))
    return inspect.unwrap(fit_pairwise)(table, **given)


def _blocks(result: "FitResult | PairwiseResult", output_format: str) -> Iterator[str]:
    table, line = _DOCUMENTS.get(output_format, (None, text.printable))
    if result.simulated:
        yield line(result.notes[0])
    if table is None:
        yield result.text()
        return
    for grid in (view.grid() for view in result._blocks()):
        yield line(grid.title)
        yield table(grid.header, grid.rows, grid.left) if grid.rows else ""
        yield from map(line, grid.caption.splitlines())


def _note(*notes: str) -> None:
    show(Outcome(notes=[Message("cli-note", note=note) for note in notes]))


def _save(result: "FitResult | PairwiseResult", out: Path) -> None:
    """Also point out the files that an earlier run wrote, and this one did not."""
    names = ["verdicts.csv", "position.csv", "forest.svg", "replicate.R"]
    for own in questions().values():
        names += [kind.format(table.name) for table in own.tables for kind in _TABLE_FILES]
        names.append(own.extra_file)
    before = {path: path.stat().st_mtime_ns for name in names if (path := out / name).is_file()}
    result.save(out)
    show(Outcome(notes=[Message("cli-wrote", path=out)]))
    if stale := [path.name for path, time in before.items() if path.stat().st_mtime_ns == time]:
        _note(Message("fit-stale", files=stale))
