"""`fit`: a table of scores in, dual-engine effects out."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats._version import METHOD
from probe_stats.core.arguments import typed
from probe_stats.core.checks import worst_check
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, words
from probe_stats.core.output.table import Table, View
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session
from probe_stats.core.result import FOR_A_PAPER, NOTES_AND_VERSIONS, Result
from probe_stats.core.tables.sources import Missing, Source
from probe_stats.effects.fit.notes import effect_notes
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.fit.replicate import Refit, script_and_data
from probe_stats.effects.fit.scores import Scores, read_traits
from probe_stats.effects.fit.tables import effects_view, group_label, shown, verdicts_view
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.asked import (
    Asked,
    Coder,
    answer,
    asked_by,
    columns_of,
    with_keywords,
)
from probe_stats.effects.questions.question import Drawing, Question, questions, several
from probe_stats.effects.verdicts.decide import decide_verdicts
from probe_stats.effects.verdicts.rules import Rules

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIMULATED = Message("fit-simulated")


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(Result):
    """The effects, and every quantity on which the engines were compared.

    Each table of a further question, such as `dose`, is an attribute, and None unless it was asked
    for. `secondary` has a table for each secondary analysis that was asked for, and `posterior`
    the Bayesian bootstrap's draws.
    """

    effects: pd.DataFrame
    verdicts: pd.DataFrame | None
    r_warnings: list[str]
    baseline: str
    human_sd: float | None
    simulated: list[str]  # the judges whose scores are simulated
    _refits: list[Refit]
    _answers: dict[str, pd.DataFrame]  # by table
    _extras: dict[str, Any]  # by question

    _saves = (*NOTES_AND_VERSIONS, *FOR_A_PAPER, "{figure}.svg")

    @property
    def secondary(self) -> dict[str, pd.DataFrame]:
        return {t.name: self._answers[t.name] for own, t in self._asked() if own.secondary}

    def plot(self, table: str = "effects") -> "Figure":
        """A figure of the effects, or of another table that was asked for, such as "dose"."""
        figures = {"effects" if n == "forest" else n: draw for n, draw in self._figures().items()}
        if table not in list(figures):
            known, given = listed(figures), quoted(str(table))
            raise InputError("argument-not-one-of", name="table", known=known, given=given)
        return figures[table]()

    def _asked(self) -> list[tuple[Question, Table]]:
        asked = (questions()[name] for name in self._extras)
        return [(question, table) for question in asked for table in question.tables]

    def _blocks(self) -> Iterator[View]:
        yield effects_view(self.effects, self.baseline, self.human_sd)
        if self.verdicts is not None:
            yield verdicts_view(self.verdicts.to_dict("records"))
        for _, table in self._asked():
            if len(frame := self._answers[table.name]):
                yield shown(table, frame)

    def _figures(self) -> "dict[str, Callable[[], Figure]]":
        from probe_stats.effects.fit.forest import forest_plot

        title = words(SIMULATED) if self.simulated else ""
        effects = self.effects.assign(judge=[*map(group_label, self.effects.to_dict("records"))])
        figures = {"forest": partial(forest_plot, effects, self.human_sd, title)}
        for question, table in self._asked():
            if len(frame := self._answers[table.name]) and not question.secondary:
                drawing = Drawing(table, frame, self._extras[question.name], self.human_sd, title)
                figures[table.name] = partial(question.figure, drawing)
        return dict(figures)

    def _document(self) -> dict[str, Any]:
        verdicts = {} if self.verdicts is None else {"verdicts": self.verdicts}
        tables = {"effects": self.effects, **verdicts, **self._answers}
        return {**tables, "notes": self.notes, "provenance": self.provenance}

    def _files(self) -> dict[str, str | bytes]:
        files = super()._files() | script_and_data(self._refits)
        files["r_warnings.txt"] = "".join(f"{warning}\n" for warning in self.r_warnings)
        for name, extra in self._extras.items():
            if (question := questions()[name]).extra_file:
                files[question.extra_file] = question.saved(extra)
        return files


def _attribute(store: str, key: str) -> property:
    return property(lambda result: getattr(result, store).get(key))


for _question in questions().values():
    for _table in () if _question.secondary else _question.tables:
        setattr(FitResult, _table.name, _attribute("_answers", _table.name))
    if _question.extra:
        setattr(FitResult, _question.extra, _attribute("_extras", _question.name))


@typed
@with_keywords
def fit(
    scores: Source,
    *,
    baseline: str | float | None = None,
    human_sd: float | None = None,
    essay: str | None = None,
    condition: str | None = None,
    judge: str | None = None,
    repeat: str | None = None,
    score: str | Sequence[str] | None = None,
    wide: bool = False,
    sheet: str | None = None,
    missing: Missing = (),
    teachers: str | Sequence[str] = (),
    verdicts: bool | Rules = False,
    secondary: str | Sequence[str] = (),
    cluster: str | None = None,
    trait: str | None = None,
    **keywords: Any,
) -> FitResult:
    """Estimate each condition's effect against the baseline, in lme4 and in statsmodels.

    `scores` is a DataFrame or the path of a table. `essay` to `score` name its columns where they
    lack the usual names; `score` may name one for each judge. `missing` gives marks or codes, such
    as -99, that stand for no value, or "none" if every number is real.
    `teachers` names the judges who are people.
    `secondary` takes any of "ordinal", "bayes", "variance" and "bands". `cluster` names a column,
    such as the task, across whose values the effect is wanted. `trait` names one whose values are
    analysed apart.

    The arguments after `trait` each ask a further question, as the flags of the same names do, and
    add its table: for example `contrast="NAME=expand+compress-2*original"` or `cuts=[36, 48]`.

    >>> table = {"essay": [1, 2, 3], "original": [40, 45, 50], "expand": [43, 45, 53]}
    >>> fit(pd.DataFrame(table), wide=True).effects["estimate"].round(2).tolist()
    [2.0]
    """
    if human_sd is not None and not 0 < human_sd < math.inf:
        raise InputError("fit-bad-sd", given=human_sd)
    r_session()
    names = {
        "essay": essay,
        "condition": condition,
        "judge": judge,
        "repeat": repeat,
        "score": score,
        "cluster": cluster,
        "trait": trait,
    }
    asked = asked_by(keywords, secondary)
    rules = Rules() if verdicts is True else verdicts or None
    traits = read_traits(
        scores,
        names=names,
        baseline=baseline,
        wide=wide,
        sheet=sheet,
        missing=missing,
        teachers=several(teachers),
        scale=rules.scale if rules else None,
        asked=columns_of(asked),
    )
    fits = {name: fit_scores(part, human_sd, rules, asked) for name, part in traits.items()}
    return fits[None] if trait is None else _stacked(fits)


def _stacked(fits: dict[Any, FitResult]) -> FitResult:
    """The traits' results as one, in whose tables the last column is `trait`."""

    def stack(tables: list[Any]) -> pd.DataFrame:
        named = [table.assign(trait=trait) for trait, table in zip(fits, tables, strict=True)]
        return pd.concat([table for table in named if len(table)] or named, ignore_index=True)

    def lines(name: str) -> list[str]:
        """A line that every trait has is given once."""
        each = {trait: getattr(fit, name) for trait, fit in fits.items()}
        common = [line for line in getattr(first, name) if all(line in x for x in each.values())]
        own = [(quoted(t), line) for t, x in each.items() for line in x if line not in common]
        return [*common, *(Message("fit-of-trait", trait=t, note=line) for t, line in own)]

    first, *_ = results = list(fits.values())
    human_sd = first.human_sd if len({fit.human_sd for fit in results}) == 1 else None
    retried = any(fit.provenance["retried"] for fit in results)
    return replace(
        first,
        check=worst_check(fit.check for fit in results),
        effects=stack([fit.effects for fit in results]),
        checks=stack([fit.checks for fit in results]),
        verdicts=None if first.verdicts is None else stack([fit.verdicts for fit in results]),
        notes=lines("notes"),
        r_warnings=lines("r_warnings"),
        provenance=first.provenance | {"human_sd": human_sd, "retried": retried},
        human_sd=human_sd,
        _refits=[replace(fit._refits[0], trait=trait) for trait, fit in fits.items()],
        _answers={name: stack([fit._answers[name] for fit in results]) for name in first._answers},
        _extras={
            name: questions()[name].stacked({t: fit._extras[name] for t, fit in fits.items()})
            for name in first._extras
        },
    )


def simulated_notes(judges: list[str]) -> list[str]:
    return [Message("fit-simulated-judges", judges=judges)] if judges else []


def fit_scores(
    scores: Scores, human_sd: float | None, rules: Rules | None, asked: Asked | None = None
) -> FitResult:
    design = scores.design
    notes = simulated_notes(scores.simulated)
    if human_sd is None and scores.human_sd:
        human_sd = scores.human_sd
        human = design.calls.groupby("essay", sort=False)["human_score"].first().dropna()
        design = replace(design, sd_from=human.to_dict())
    elif human_sd is None and "human_score" in design.calls:
        notes.append(Message("fit-no-sd"))
    fitted = fit_paired(design, human_sd)
    if fitted.effects.empty:
        code = "fit-no-clusters" if design.clustered else "fit-no-pairs"
        raise InputError(code, baseline=design.baseline)
    notes += [*scores.notes, *effect_notes(design, fitted)]
    checks, verdicts = [fitted.checks], None
    if rules:
        verdicts, further = decide_verdicts(design, fitted, human_sd, rules)
        checks += further
    answered = answer(Answer(design, human_sd, scores.columns, rules), asked or {})
    notes += answered.notes
    checks += answered.checks
    tested = [] if verdicts is None else [verdicts.dropna(subset="estimate")]
    for_r = Coder(answered).further(asked or {})
    return FitResult(
        check=worst_check(
            *(t["check"] for t in (fitted.effects, *tested, *answered.tables.values()))
        ),
        effects=fitted.effects,
        checks=pd.concat([table for table in checks if len(table)], ignore_index=True),
        verdicts=verdicts,
        notes=notes,
        r_warnings=fitted.r_warnings,
        provenance={
            **provenance(),
            "baseline": design.baseline,
            "human_sd": human_sd,
            "retried": fitted.retried,
            "method": METHOD,
        },
        baseline=design.baseline,
        human_sd=human_sd,
        simulated=scores.simulated,
        _refits=[Refit(design, human_sd, fitted.retried, further=for_r)],
        _answers=answered.tables,
        _extras=answered.extras,
    )
