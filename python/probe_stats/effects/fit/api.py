"""`fit`: a table of scores in, dual-engine effects out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats._version import METHOD
from probe_stats.core.arguments import typed
from probe_stats.core.checks import worst_check
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, words
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session
from probe_stats.core.result import Result
from probe_stats.core.tables.sources import Missing, Source
from probe_stats.core.tables.write import frames_xlsx
from probe_stats.effects.fit.notes import effect_notes
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.fit.replicate import Refit, script_and_data
from probe_stats.effects.fit.scores import Scores, read_traits
from probe_stats.effects.fit.tables import effects_text, verdicts_text
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.asked import Questions, answer, asked_of_r
from probe_stats.effects.questions.tables import question_text
from probe_stats.effects.secondary.tables import secondary_text
from probe_stats.effects.verdicts.decide import decide_verdicts, thresholds_by_condition
from probe_stats.effects.verdicts.rules import Rules

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from xarray import Dataset

SIMULATED = Message("fit-simulated")


def _table(name: str) -> property:
    return property(lambda result: result._answer.tables.get(name))


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(Result):
    """The effects, and every quantity on which the engines were compared.

    `secondary` has a table for each secondary analysis that was asked for, and `posterior` the
    Bayesian bootstrap's draws. The tables from `judge_differences` to `flips` are None unless
    they were asked for.
    """

    effects: pd.DataFrame
    verdicts: pd.DataFrame | None
    secondary: dict[str, pd.DataFrame]
    r_warnings: list[str]
    baseline: str
    human_sd: float | None
    simulated: list[str]  # the judges whose scores are simulated
    _refits: list[Refit]
    posterior: "Dataset | None" = None
    _answer: Answer = field(default_factory=Answer)

    judge_differences = _table("judge_differences")
    contrasts = _table("contrasts")
    by = _table("by")
    moderators = _table("moderators")
    dose = _table("dose")
    flips = _table("flips")

    def plot(self, table: str = "effects") -> "Figure":
        """A figure of the effects, or of another table that was asked for, such as "dose"."""
        from probe_stats.effects.questions.figures import table_plot

        tables = {"effects": self.effects, **self._asked()}
        if table not in list(tables):
            known, given = listed(tables), quoted(str(table))
            raise InputError("argument-not-one-of", name="table", known=known, given=given)
        title = words(SIMULATED) if self.simulated else ""
        return table_plot(table, tables[table], self._answer.curves, self.human_sd, title)

    def _asked(self) -> dict[str, pd.DataFrame]:
        return {name: table for name, table in self._answer.tables.items() if len(table)}

    def text(self) -> str:
        blocks = [effects_text(self.effects, self.baseline, self.human_sd)]
        if self.verdicts is not None:
            blocks.append(verdicts_text(self.verdicts))
        blocks += [question_text(*item) for item in self._asked().items()]
        blocks += [secondary_text(*item) for item in self.secondary.items() if len(item[1])]
        return "\n\n".join(blocks)

    def _document(self) -> dict[str, Any]:
        verdicts = {} if self.verdicts is None else {"verdicts": self.verdicts}
        tables = {"effects": self.effects, **verdicts, **self._answer.tables, **self.secondary}
        return {**tables, "notes": self.notes, "provenance": self.provenance}

    def _files(self) -> dict[str, str | bytes]:
        from probe_stats.core.output.plot_style import images, svg_text

        files = super()._files() | script_and_data(self._refits)
        for name, table in {"forest": "effects", **{name: name for name in self._asked()}}.items():
            figure = self.plot(table)
            files[f"{name}.svg"] = svg_text(figure)
            files |= {f"figures/{name}.{kind}": image for kind, image in images(figure).items()}
        files["tables.xlsx"] = frames_xlsx(self._tables())
        files["r_warnings.txt"] = "".join(f"{warning}\n" for warning in self.r_warnings)
        if self.posterior is not None:
            from probe_stats.effects.secondary.bayes import posterior_netcdf

            files["posterior.nc"] = posterior_netcdf(self.posterior)
        return files


@typed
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
    compare_judges: bool = False,
    contrast: str | Sequence[str] | Mapping[str, str] = (),
    by: str | Sequence[str] = (),
    dose: str | None = None,
    cuts: float | Sequence[float] = (),
) -> FitResult:
    """Estimate each condition's effect against the baseline, in lme4 and in statsmodels.

    `scores` is a DataFrame or the path of a table. `essay` to `score` name its columns where they
    lack the usual names; `score` may name one for each judge. `missing` gives marks or codes, such
    as -99, that stand for no value, or "none" if every number is real.
    `teachers` names the judges who are people.
    `secondary` takes any of "ordinal", "bayes", "variance" and "bands". `cluster` names a column,
    such as the task, across whose values the effect is wanted. `trait` names one whose values are
    analysed apart.

    The last five arguments each add a table: the differences between judges; planned comparisons
    such as "NAME=expand+compress-2*original"; the effect `by` a column that describes the essays;
    the slope on a `dose` column; and the essays that cross the grade boundaries `cuts`.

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
    if isinstance(contrast, Mapping):
        contrast = [f"{name}={expression}" for name, expression in contrast.items()]
    asked = Questions(compare_judges, _several(contrast), _several(by), dose, _several(cuts))
    rules = Rules() if verdicts is True else verdicts or None
    traits = read_traits(
        scores,
        names=names,
        baseline=baseline,
        wide=wide,
        sheet=sheet,
        missing=missing,
        teachers=_several(teachers),
        scale=rules.scale if rules else None,
        asked=asked.columns,
    )
    fits = {
        name: fit_scores(part, human_sd, rules, _several(secondary), asked=asked)
        for name, part in traits.items()
    }
    return fits[None] if trait is None else _stacked(fits)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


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
    posterior = None
    if first.posterior is not None:
        import xarray

        draws: list[Any] = [fit.posterior for fit in results]
        traits = pd.Index(list(fits), name="trait", dtype=object)
        posterior = xarray.concat(draws, traits, coords="all", join="outer")
        posterior = posterior.transpose("chain", "draw", ...)
    human_sd = first.human_sd if len({fit.human_sd for fit in results}) == 1 else None
    answers = [fit._answer for fit in results]
    tables = {name: stack([own.tables[name] for own in answers]) for name in answers[0].tables}
    retried = any(fit.provenance["retried"] for fit in results)
    return replace(
        first,
        check=worst_check(fit.check for fit in results),
        effects=stack([fit.effects for fit in results]),
        checks=stack([fit.checks for fit in results]),
        verdicts=None if first.verdicts is None else stack([fit.verdicts for fit in results]),
        secondary={name: stack([f.secondary[name] for f in results]) for name in first.secondary},
        notes=lines("notes"),
        r_warnings=lines("r_warnings"),
        provenance=first.provenance | {"human_sd": human_sd, "retried": retried},
        human_sd=human_sd,
        _refits=[replace(fit._refits[0], trait=trait) for trait, fit in fits.items()],
        posterior=posterior,
        _answer=Answer(tables, curves=stack([own.curves for own in answers])),
    )


def simulated_notes(judges: list[str]) -> list[str]:
    return [Message("fit-simulated-judges", judges=judges)] if judges else []


def fit_scores(
    scores: Scores,
    human_sd: float | None,
    rules: Rules | None,
    secondary: Sequence[str] = (),
    seed: int = 1,
    asked: Questions | None = None,
) -> FitResult:
    """`seed` is the Bayesian bootstrap's."""
    design = scores.design
    notes = simulated_notes(scores.simulated)
    if human_sd is None and scores.human_sd:
        human_sd = scores.human_sd
        human = design.calls.groupby("essay", sort=False)["human_score"].first().dropna()
        design = replace(design, sd_from=human.to_dict())
        scores = replace(scores, design=design)
        given = design.calls["score"]
        if not (
            human.min() < given.mean() < human.max() and given.min() < human.mean() < given.max()
        ):
            notes.append(Message("fit-sd-from-column"))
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
    asked = asked or Questions()
    answered = answer(scores, human_sd, asked)
    notes += answered.notes
    checks += answered.checks
    tables, posterior = {}, None
    if secondary:
        from probe_stats.effects.secondary import secondary_analyses

        thresholds = thresholds_by_condition(design, rules or Rules())
        found = secondary_analyses(design, secondary, human_sd, thresholds=thresholds, seed=seed)
        tables, posterior = found.tables, found.posterior
        notes += found.notes
    tested = [] if verdicts is None else [verdicts.dropna(subset="estimate")]
    tested += answered.tables.values()
    return FitResult(
        check=worst_check(*(t["check"] for t in (fitted.effects, *tested, *tables.values()))),
        effects=fitted.effects,
        checks=pd.concat([table for table in checks if len(table)], ignore_index=True),
        verdicts=verdicts,
        secondary=tables,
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
        _refits=[Refit(design, human_sd, fitted.retried, further=asked_of_r(scores, asked))],
        posterior=posterior,
        _answer=answered,
    )
