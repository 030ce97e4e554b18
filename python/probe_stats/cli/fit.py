"""`probe-stats fit`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from probe_stats.cli._options import FILE, FOLDER, missing_option, note, notes
from probe_stats.core.errors import EXIT_DISAGREE, InputError, quoted
from probe_stats.core.messages import Message, words
from probe_stats.core.output import text
from probe_stats.core.r.bridge import r_session
from probe_stats.core.tables import frame_csv
from probe_stats.effects.fit import tables as effects
from probe_stats.effects.verdicts.rules import CONVENTIONS, THRESHOLDS, Rules

if TYPE_CHECKING:
    from probe_stats.effects.fit.api import FitResult
    from probe_stats.effects.pairwise.api import PairwiseResult

_COLUMNS = ("essay", "condition", "judge", "repeat")
_PAIRWISE_OPTIONS = ("essay", "condition", "judge", "repeat", "cluster", "sheet", "missing")
_DOCUMENT_TABLES = {"markdown": text.markdown_table, "latex": text.latex_table}
_PARTS = ("expand", "compress", "idioms", "typos")
_SECONDARY = ("ordinal", "bayes", "variance", "bands")
_QUESTIONS = ("compare_judges", "contrast", "by", "dose", "cuts")
_ANSWERS = ("judge_differences", "contrasts", "by", "moderators", "dose", "flips")
_OUTPUTS = (  # those that only some runs write
    *(f"{name}.{kind}" for name in _ANSWERS for kind in ("csv", "svg")),
    *(f"figures/{name}.{kind}" for name in _ANSWERS for kind in ("png", "pdf")),
    *(f"{name}.csv" for name in ("verdicts", *_SECONDARY, "position")),
    *("posterior.nc", "forest.svg", "replicate.R"),
)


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
    click.option("--compare-judges", is_flag=True),
    click.option("--contrast", metavar="NAME=SUM", multiple=True),
    click.option("--by", metavar="COL", multiple=True),
    click.option("--dose", metavar="COL"),
    click.option("--cuts", metavar="A,B", multiple=True),
    click.option("--verdicts", is_flag=True),
    *(click.option(f"--{part}", metavar="NAME") for part in _PARTS),
    *(_rule(name, float) for name in THRESHOLDS),
    _rule("typo_convention", click.Choice([*CONVENTIONS, "none"], case_sensitive=False)),
    click.option("--scale", type=float, nargs=2, metavar="MIN MAX"),
    click.option("--human-penalty", type=float),
    *(click.option(f"--{name}", is_flag=True) for name in _SECONDARY),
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
        further = {"verdicts", *_QUESTIONS, *_SECONDARY, *vars(Rules())}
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
    before = {path: path.stat().st_mtime_ns for name in _OUTPUTS if (path := out / name).is_file()}
    result.save(out)
    note("fit-wrote", folder=out)
    if stale := [path.name for path, time in before.items() if path.stat().st_mtime_ns == time]:
        notes([Message("fit-stale", files=stale)])


def _fit(table: Path, options: dict[str, Any]) -> "FitResult":
    settings = {name: options.pop(name) for name in vars(Rules()) if name in options}
    rules = Rules(**settings) if options.pop("verdicts", False) or settings else False
    secondary = [name for name in _SECONDARY if options.pop(name, False)]
    teachers = options.pop("teachers", "").replace("，", ",").split(",")
    options["cuts"] = [cut for typed in options.get("cuts", ()) for cut in _cuts(typed)]
    r_session()  # R loads while Python does
    from probe_stats.effects.fit.api import fit

    Message("fit-judge", judge="")  # and so does Fluent, which the notes will need
    names = [name for name in teachers if name.strip()]
    return fit(table, teachers=names, verdicts=rules, secondary=secondary, **options)


def _cuts(typed: str) -> list[float]:
    try:
        return [float(cut) for cut in re.split(r"[,，、;；\s]+", typed.strip(" ,，"))]
    except ValueError:
        raise InputError("question-cuts-form", given=quoted(typed)) from None


def _fit_pairwise(table: Path, options: dict[str, Any]) -> "PairwiseResult":
    if others := [name for name in options if name not in _PAIRWISE_OPTIONS]:
        raise InputError("pairwise-wrong-option", option=others[0].replace("_", "-"))
    r_session()
    from probe_stats.effects.pairwise.api import fit_pairwise

    return fit_pairwise(table, **options)


def _document_blocks(result: "FitResult | PairwiseResult", render: Any) -> Iterator[str]:
    from probe_stats.effects.fit.api import FitResult
    from probe_stats.effects.questions.tables import question_grid
    from probe_stats.effects.secondary.tables import secondary_grid

    if not isinstance(result, FitResult):
        yield from (render(g.header, g.rows, g.left) for g in (v.grid() for v in result._blocks()))
        return
    yield render(*effects.effects_grid(result.effects), 2)
    escaped = text.latex_text if render is text.latex_table else text.markdown_text
    yield from map(escaped, effects.effects_key(result.effects))
    if result.verdicts is not None:
        yield render(*effects.verdicts_grid(result.verdicts), 2)
    for name in _ANSWERS:
        if (table := getattr(result, name)) is not None and len(table):
            yield words(Message(f"question-title-{name}"))
            yield render(*question_grid(name, table), 2)
    for name, table in result.secondary.items():
        if len(table):
            yield words(Message(f"secondary-title-{name}"))
            yield render(*secondary_grid(name, table), 2)
