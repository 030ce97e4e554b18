"""The questions after the average effect that a study asks, each registered or exploratory."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from probe_stats.collect.records import ORIGINAL, Version
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, code_of
from probe_stats.effects.fit.design import POOLED, Design
from probe_stats.effects.fit.replicate import Further, PartialRefit
from probe_stats.effects.fit.scores import Scores
from probe_stats.effects.questions.answers import Row
from probe_stats.effects.questions.asked import Questions, answer, asked_of_r
from probe_stats.effects.questions.expressions import read_contrasts
from probe_stats.study.folder.config import Config, FurtherQuestions
from probe_stats.study.folder.hypotheses import dose_series
from probe_stats.study.folder.registration import amended_tables, before_scoring, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import EXPLORATORY, REGISTERED, Answers

_KEPT_NOTES = ("fit-marked", "question-left-out")  # the report says the rest in its own words


@dataclass(frozen=True)
class _Question:
    table: str
    asked: Questions
    planned: bool  # whether it was in the registration before scoring
    labels: dict[str, str] = field(default_factory=dict)  # columns that every row gets
    rests_on: Sequence[str] = ()  # tables of study.toml, besides a row's own judges and conditions

    @property
    def names(self) -> list[str]:
        """What tells it from the other questions of its table."""
        return [self.labels[key] for key in ("unit", "cuts") if key in self.labels]


def answer_questions(
    study: StudyFolder, design: Design, human_sd: float, versions: Sequence[Version]
) -> Answers:
    """What study.toml asks now, and also what was registered, so that neither can be hidden."""
    config, history, found = study.config, registrations(study), Answers()
    first = before_scoring(history)
    planned = first.questions if first else FurtherQuestions()
    amended = amended_tables(first, history[-1]) if first else {}
    if planned.cuts and "scale" in amended:  # those cuts are points of another scale
        found.left_out["flips"].append(_cuts(planned.cuts))
        planned = planned.model_copy(update={"cuts": None})
    machines = _among(design, list(config.judges), list(config.probes))
    tables = defaultdict(list)
    for question in (
        *_of_judges(config, planned),
        *_of_doses(config, planned, amended),
        *_of_cuts(config, planned),
        *_of_contrasts(config, planned, machines, found),
    ):
        own = machines
        if question.asked.compare_judges:
            own = _among(design, machines.pools.get(POOLED, []), machines.varied)
        kind, name = question.asked.dose, question.table
        columns = {kind: _assigned(config, kind, design, versions)} if kind else {}
        try:
            if ORIGINAL not in own.conditions or not own.varied:
                raise InputError("analyze-no-scores")
            answered = answer(Scores(own, None, [], [], columns), human_sd, question.asked)
        except InputError:  # too few scores
            answered = None
        if answered is None or answered.tables[name].empty:
            found.left_out[name] += question.asked.contrasts or question.names
            continue
        table = answered.tables[name].drop(columns="column", errors="ignore")
        tables[name].append(_labelled(table, question, own, set(amended)))
        label = " ".join([name, *question.names])
        found.checks += [
            t.assign(condition=t["condition"] + f" ({label})") for t in answered.checks if len(t)
        ]
        found.notes += [note for note in answered.notes if code_of(note) in _KEPT_NOTES]
        found.refits.append(_refit(question, design, own, columns))
        if kind:
            found.curves[kind] = answered.curves
    found.tables.update({name: pd.concat(own, ignore_index=True) for name, own in tables.items()})
    return found


def _of_judges(config: Config, planned: FurtherQuestions) -> Iterator[_Question]:
    wanted = planned.compare_judges or config.questions.compare_judges is not False
    if wanted and sum(judge.pooled for judge in config.judges.values()) > 1:
        asked = Questions(compare_judges=True)
        yield _Question("judge_differences", asked, bool(planned.compare_judges))


def _of_doses(
    config: Config, planned: FurtherQuestions, amended: dict[str, str | None]
) -> Iterator[_Question]:
    wanted = planned.dose_curves or config.questions.dose_curves is not False
    for kind, names in dose_series(config).items() if wanted else ():
        labels = {"kind": kind, "unit": Message(config.conditions[names[0]].dose_unit)}
        doses = [f"conditions.{name}" for name in names]
        doses += [table for table, was in amended.items() if was == kind]
        yield _Question("dose", Questions(dose=kind), bool(planned.dose_curves), labels, doses)


def _of_cuts(config: Config, planned: FurtherQuestions) -> Iterator[_Question]:
    both = {_cuts(cuts): cuts for cuts in (planned.cuts, config.questions.cuts) if cuts}
    for label, cuts in both.items():
        yield _Question("flips", Questions(cuts=cuts), cuts == planned.cuts, {"cuts": label})


def _cuts(cuts: Sequence[float]) -> str:
    return "; ".join(f"{cut:.15g}" for cut in cuts)


def _of_contrasts(
    config: Config, planned: FurtherQuestions, design: Design, found: Answers
) -> Iterator[_Question]:
    """Two Holm families, so that a later contrast cannot move a registered one's p-value."""
    seen = []
    for is_planned, questions in ((True, planned), (False, config.questions)):
        texts = []
        for text in questions.contrasts or ():
            try:
                weights = read_contrasts([text], design.conditions)
            except InputError:  # one of its conditions has no score, or is no longer in the study
                found.left_out["contrasts"].append(text)
                continue
            if weights not in seen:
                seen.append(weights)
                texts.append(text)
        if texts:
            yield _Question("contrasts", Questions(contrasts=texts), is_planned)


def _among(design: Design, judges: list[str], conditions: list[str]) -> Design:
    """The scores that these judges gave, under these conditions and to the originals."""
    calls = design.calls[design.calls["judge"].isin(judges)].dropna(subset="score")
    own = replace(design, calls=calls, outside_holm=(), teachers=()).restricted(conditions)
    return replace(own, pools={name: pool for name, pool in own.pools.items() if len(pool) > 1})


def _assigned(config: Config, kind: str, design: Design, versions: Sequence[Version]) -> pd.Series:
    """Each call's dose as it was set. What the rewriter made of it was not under our control."""
    names = dose_series(config)[kind]
    doses = {
        (v.essay.essay, name): config.conditions[name].assigned(v.variant.original_measures)
        for v in versions
        if v.variant and (name := v.condition) in names
    }
    keys = zip(design.calls["essay"], design.calls["condition"], strict=True)
    return pd.Series([doses.get(key, math.nan) for key in keys], design.calls.index, float, kind)


def _labelled(
    table: pd.DataFrame, question: _Question, design: Design, amended: set[str]
) -> pd.DataFrame:
    texts = question.asked.contrasts
    weights = read_contrasts(texts, design.conditions)

    def status(row: Row) -> str:
        judges = [*design.members[row["judge"]], row.get("other")]
        conditions = weights[row["contrast"]] if texts else [row.get("condition")]
        used = {"scale", *question.rests_on}
        used |= {*(f"judges.{j}" for j in judges), *(f"conditions.{c}" for c in conditions)}
        if row["judge"] == POOLED:  # a judge that has gone would have been in it
            used |= {table for table in amended if table.startswith("judges.")}
        return REGISTERED if question.planned and not used & amended else EXPLORATORY

    labels: Row = {"status": [*map(status, table.to_dict("records"))], **question.labels}
    if texts:
        labels["expression"] = table["contrast"].map(dict(zip(weights, texts, strict=True)))
    return table.assign(**labels)[list(dict.fromkeys(["judge", *labels, *table]))]


def _refit(
    question: _Question, whole: Design, own: Design, columns: dict[str, pd.Series]
) -> PartialRefit:
    further = asked_of_r(Scores(whole, None, [], []), replace(question.asked, dose=None))
    for kind, cells in columns.items():
        name, scored = f"dose_{kind}".replace("-", "_"), whole.calls["score"].notna()
        further = Further({"dose": name}, {name: cells[scored].to_numpy()})
    return PartialRefit(question.table, own, further, question.labels)
