"""`probe-stats fit`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from probe_stats.cli._options import FILE, FOLDER, missing_option, note, notes
from probe_stats.core.errors import EXIT_DISAGREE, InputError
from probe_stats.core.messages import Message, words
from probe_stats.core.output import text
from probe_stats.core.r.bridge import r_session
from probe_stats.core.tables import frame_csv
from probe_stats.effects.questions.question import Question, questions
from probe_stats.effects.verdicts.rules import CONVENTIONS, THRESHOLDS, Rules

if TYPE_CHECKING:
    from probe_stats.effects.fit.api import FitResult
    from probe_stats.effects.pairwise.api import PairwiseResult

_COLUMNS = ("essay", "condition", "judge", "repeat")
_PAIRWISE_OPTIONS = ("essay", "condition", "judge", "repeat", "cluster", "sheet", "missing")
_DOCUMENT_TABLES = {"markdown": text.markdown_table, "latex": text.latex_table}
_PARTS = ("expand", "compress", "idioms", "typos")
_TABLE_FILES = ("{}.csv", "{}.svg", "figures/{}.png", "figures/{}.pdf")


def _outputs() -> Iterator[str]:
    """The files that only some runs write."""
    yield from ("verdicts.csv", "position.csv", "forest.svg", "replicate.R")
    for question in questions().values():
        yield from filter(None, [question.extra_file])
        for table in question.tables:
            yield from (own.format(table.name) for own in _TABLE_FILES)


def _question_option(question: Question) -> Any:
    said, repeated = Message(f"question-help-{question.name}"), question.default == ()
    if question.metavar:
        return click.option(question.flag, metavar=question.metavar, multiple=repeated, help=said)
    return click.option(question.flag, is_flag=True, help=said)


def _rule(name: str, kind: Any) -> Any:
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, type=kind, default=getattr(Rules, name), show_default=True)


_OPTIONS = [
    *(click.option(f"--{name}", metavar="COL") for name in (*_COLUMNS, "cluster", "trait")),
    click.option("--score", metavar="COL", multiple=True),
    missing_option,
    *(click.option(f"--{name}", is_flag=True) for name in ("wide", "pairwise")),
    *(click.option(f"--{name}", metavar="NAME") for name in ("sheet", "baseline")),
    click.option("--human-sd", type=float),
    click.option("--teachers", metavar="A,B"),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "csv", "json", "markdown", "latex"], case_sensitive=False),
        default="table",
    ),
    click.option("--out", type=FOLDER),
    *(_question_option(own) for own in questions().values() if not own.secondary),
    click.option("--verdicts", is_flag=True),
    *(click.option(f"--{part}", metavar="NAME") for part in _PARTS),
    *(_rule(name, float) for name in THRESHOLDS),
    _rule("typo_convention", click.Choice([*CONVENTIONS, "none"], case_sensitive=False)),
    click.option("--scale", type=float, nargs=2, metavar="MIN MAX"),
    click.option("--human-penalty", type=float),
    *(_question_option(own) for own in questions().values() if own.secondary),
]


def _with_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@click.command("fit")
@click.argument("table", type=FILE)
@_with_options
def command(
    table: Path, output_format: str, out: Path | None, pairwise: bool, **options: Any
) -> None:
    source = click.get_current_context().get_parameter_source
    given = {k: value for k, value in options.items() if source(k) != ParameterSource.DEFAULT}
    result = _fit_pairwise(table, given) if pairwise else _fit(table, dict(given))
    if output_format == "json":
        click.echo(result.to_json())
    elif output_format == "csv":
        click.echo(frame_csv(result.effects).rstrip("\n"))
        further = {"verdicts", *questions(), *vars(Rules())}
        if not out and (pairwise or given.keys() & further):
            notes([Message("fit-csv-only")])
    else:
        render = _DOCUMENT_TABLES.get(output_format)
        blocks = _document_blocks(result, render) if render else [result.text()]
        banner = result.notes[:1] if result.simulated else []
        click.echo("\n\n".join([*map(words, banner), *blocks]))
    if output_format != "json":
        notes(result.notes)
    if out:
        _save(result, out)
    if result.disagree:
        note("fit-disagree")
        click.get_current_context().exit(EXIT_DISAGREE)


def _save(result: "FitResult | PairwiseResult", out: Path) -> None:
    before = {
        path: path.stat().st_mtime_ns for name in _outputs() if (path := out / name).is_file()
    }
    result.save(out)
    note("fit-wrote", folder=out)
    if stale := [path.name for path, time in before.items() if path.stat().st_mtime_ns == time]:
        notes([Message("fit-stale", files=stale)])


def _fit(table: Path, options: dict[str, Any]) -> "FitResult":
    settings = {name: options.pop(name) for name in vars(Rules()) if name in options}
    rules = Rules(**settings) if options.pop("verdicts", False) or settings else False
    secondary = [n for n, own in questions().items() if own.secondary and options.pop(n, False)]
    teachers = options.pop("teachers", "").replace("，", ",").split(",")
    options |= {n: own.parsed(options[n]) for n, own in questions().items() if n in options}
    r_session()  # R loads while Python does
    from probe_stats.effects.fit.api import fit

    Message("fit-judge", judge="")  # and so does Fluent, which the notes will need
    names = [name for name in teachers if name.strip()]
    return fit(table, teachers=names, verdicts=rules, secondary=secondary, **options)


def _fit_pairwise(table: Path, options: dict[str, Any]) -> "PairwiseResult":
    if others := [name for name in options if name not in _PAIRWISE_OPTIONS]:
        raise InputError("pairwise-wrong-option", option=others[0].replace("_", "-"))
    r_session()
    from probe_stats.effects.pairwise.api import fit_pairwise

    return fit_pairwise(table, **options)


def _document_blocks(result: "FitResult | PairwiseResult", render: Any) -> Iterator[str]:
    escaped = text.latex_text if render is text.latex_table else text.markdown_text
    for grid in (view.grid() for view in result._blocks()):
        table = render(grid.header, grid.rows, grid.left) if grid.rows else ""
        yield from filter(
            None, [escaped(grid.title), table, *map(escaped, grid.caption.splitlines())]
        )
