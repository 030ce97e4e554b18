"""The questions after the average effect that a study asks, each registered or exploratory."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd

from probe_stats.collect.records import ORIGINAL, Version
from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError
from probe_stats.core.messages import code_of
from probe_stats.effects.fit.design import POOLED, Design
from probe_stats.effects.fit.replicate import PartialRefit
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.asked import Coder, answer
from probe_stats.effects.questions.question import Ask, Outline, study_questions
from probe_stats.study.folder.config import Config, FurtherQuestions
from probe_stats.study.folder.hypotheses import dose_series
from probe_stats.study.folder.registration import amended_tables, before_scoring, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import Answers

_KEPT_NOTES = ("fit-marked", "question-left-out")  # the report says the rest in its own words


def answer_questions(
    study: StudyFolder, design: Design, human_sd: float, versions: Sequence[Version], found: Answers
) -> None:
    """What study.toml asks now, and also what was registered, so that neither can be hidden."""
    config, history = study.config, registrations(study)
    first = before_scoring(history)
    settings = first.questions if first else FurtherQuestions(), config.questions
    machines = _among(design, list(config.judges), list(config.probes))
    outline = Outline(
        conditions=machines.conditions,
        n_pooled=len(config.pooled),
        series=dose_series(config),
        doses=partial(_assigned, config, design, versions),
        amended=amended_tables(first, history[-1]) if first else {},
    )
    for question in study_questions():
        name, tables = question.table.name, []
        planned, current = (getattr(own, question.key) for own in settings)
        for ask in question.asks(planned, current, outline):
            own, asked = machines, {question.name: ask.value}
            if ask.pooled_only:
                own = _among(design, machines.pools.get(POOLED, []), machines.varied)
            answered = Answer(own, human_sd, ask.columns)
            if ask.value and ORIGINAL in own.conditions and own.varied:
                with suppress(InputError):  # too few scores
                    answer(answered, asked)
            if not len(answered.tables.get(name, ())):
                found.left_out[name] += filter(None, ask.parts or [ask.name])
                continue
            tables.append(_labelled(answered.tables[name], ask, own, outline.amended))
            label = f" ({f'{name} {ask.name}'.strip()})"
            checks = filter(len, answered.checks)
            found.checks += [table.assign(condition=table["condition"] + label) for table in checks]
            found.notes += [note for note in answered.notes if code_of(note) in _KEPT_NOTES]
            found.extras[name].append(answered.extras[question.name])
            coder = Coder(replace(answered, design=design), own_columns=True)
            if (further := coder.further(asked)).arguments:
                found.refits.append(PartialRefit(name, own, further, dict(ask.fixed)))
        if tables:
            found.tables[name] = pd.concat(tables, ignore_index=True)


def _among(design: Design, judges: list[str], conditions: list[str]) -> Design:
    """The scores that these judges gave, under these conditions and to the originals."""
    calls = design.calls[design.calls["judge"].isin(judges)].dropna(subset="score")
    own = replace(design, calls=calls, outside_holm=(), teachers=()).restricted(conditions)
    return replace(own, pools={name: pool for name, pool in own.pools.items() if len(pool) > 1})


def _assigned(config: Config, design: Design, versions: Sequence[Version], kind: str) -> pd.Series:
    """Each call's dose as it was set. What the rewriter made of it was not under our control."""
    names = dose_series(config)[kind].conditions
    doses = {
        (v.essay.essay, name): config.conditions[name].assigned(v.variant.original_measures)
        for v in versions
        if v.variant and (name := v.condition) in names
    }
    keys = zip(design.calls["essay"], design.calls["condition"], strict=True)
    return pd.Series([doses.get(key, math.nan) for key in keys], design.calls.index, float, kind)


def _labelled(
    table: pd.DataFrame, ask: Ask, design: Design, amended: Collection[str]
) -> pd.DataFrame:
    def labels(row: Row) -> Row:
        judges = [*design.members[row["judge"]], row.get("other")]
        used = {"scale", *ask.rests_on, *(f"judges.{name}" for name in judges)}
        used |= {f"conditions.{name}" for name in ask.conditions(row)}
        if row["judge"] == POOLED:  # a judge that has gone would have been in it
            used |= {table for table in amended if table.startswith("judges.")}
        status = "registered" if ask.planned and used.isdisjoint(amended) else "exploratory"
        return {"judge": row["judge"], "status": status, **ask.fixed, **ask.labels(row)}

    # `column` would name a column of ours, which the user has never seen.
    rest = table.drop(columns=["judge", "column"], errors="ignore")
    return pd.DataFrame(map(labels, table.to_dict("records"))).join(rest)
