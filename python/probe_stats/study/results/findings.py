"""From a study's records to its findings. Writes nothing, so `analyze` and `verify` share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.collect.calls import Receipt
from probe_stats.collect.records import ORIGINAL
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message, code_of
from probe_stats.effects.agreement.teachers import (
    against_humans,
    against_teachers,
    between_teachers,
)
from probe_stats.effects.fit.api import FitResult, fit_scores
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.fit.scores import NAMES, read_scores
from probe_stats.effects.pairwise.api import fit_verdicts
from probe_stats.effects.pairwise.comparisons import read_comparisons
from probe_stats.effects.power.pilot import achieved_power
from probe_stats.effects.questions.seen import seen_before
from probe_stats.effects.trust.card import card_table
from probe_stats.effects.verdicts.decide import VERDICT_COLUMNS
from probe_stats.effects.verdicts.rules import CLAIMS, NOT_TESTED, Rules, StudyRules
from probe_stats.study.bundle.withholding import MODEL_LABELLED, MODEL_WRITTEN
from probe_stats.study.corpus.freeze import human_sd_scores
from probe_stats.study.folder.hypotheses import parts
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import Answers, Findings
from probe_stats.study.results.card import trial_of
from probe_stats.study.results.files import TABLES
from probe_stats.study.results.materials import corpus_rows, flow_rows, materials
from probe_stats.study.results.questions import answer_questions
from probe_stats.study.results.record_tables import record_tables, teacher_ratings
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.scoring.scores import Row, plan, score_rows
from probe_stats.study.variants.measure import pending


@dataclass(frozen=True)
class _Fitted:
    tables: dict[str, pd.DataFrame]
    checks: list[pd.DataFrame]
    design: Design | None
    notes: list[str]
    provenance: dict[str, Any]


def find(study: StudyFolder, receipts: Sequence[Receipt]) -> tuple[Findings, list[Row]]:
    """The findings, and the rows of the score table that they come from."""
    config, freeze, versions = study.config, study.freeze(), study.versions()
    slots = plan(study, versions=versions)
    calls = score_rows(config, slots, receipts)
    if freeze is None or all(row.get("score", row.get("winner")) is None for row in calls):
        raise Stopped("analyze-no-scores")
    ratings = teacher_ratings(study, versions)
    fit = _pairwise if config.scoring == "pairwise" else _absolute
    fitted = fit(study, freeze.human_sd, calls, ratings)
    answers = Answers()
    if fitted.design and config.scoring != "pairwise":
        answers = answer_questions(study, fitted.design, freeze.human_sd, versions)
    made = materials(study, versions, ratings)
    if any(row["seen_before"] for row in ratings):
        seen = seen_before(pd.DataFrame(ratings), ORIGINAL, [*config.conditions])
        answers.tables |= seen.tables
        answers.checks += seen.checks
    if config.exploratory and fitted.design and config.scoring != "pairwise":
        effects = fitted.tables["effects"]
        trial = trial_of(study, fitted.design, effects, freeze.human_sd, made.human_scores)
        answers.tables["card"], further = card_table(trial)
        answers.checks += further
    checks = [table for table in (*fitted.checks, *answers.checks) if len(table)]
    records = {
        **record_tables(study, versions, slots, receipts),
        "teacher_ratings": ratings,
        "flow": [*flow_rows(study)],
        "corpus": [*corpus_rows(study, made.human_scores)],
    }
    tables = {name: _in_order(table, [*config.conditions]) for name, table in fitted.tables.items()}
    tables |= answers.tables
    tables |= {name: pd.DataFrame(rows) for name, rows in records.items()}
    scale = (config.scale.min, config.scale.max)
    if fitted.design and fitted.design.teachers:
        tables["teacher_agreement"] = between_teachers(fitted.design, scale)
    if fitted.design:
        tables["judge_agreement"] = against_humans(fitted.design, made.human_scores, scale)
    sources = sorted({essay.source for essay in study.sample().values()} - {""})
    demo = Message("record-source-demo")  # it can be translated; a user's source stays as it is
    model_made = {
        "essays": any(MODEL_WRITTEN in source.lower() for source in sources),
        "reference": code_of(freeze.human_sd_source) == "record-sd-model-labelled"
        or any(MODEL_LABELLED in source.lower() for source in sources),
        "reviews": any(review.model_labelled for review in study.decisions().values()),
        "ratings": any(row["model_labelled"] for row in ratings),
    }
    findings = Findings(
        config=config,
        freeze=freeze,
        registrations=registrations(study),
        deviations=list(study.deviation_log),
        tables={name: tables[name] for name in TABLES if len(tables.get(name, ()))},
        checks=pd.concat(checks, ignore_index=True),
        design=fitted.design,
        gate_states={gate.judge: gate.state for gate in gate_states(study)},
        simulated=[name for name, judge in config.judges.items() if judge.simulated],
        model_made=[step for step, is_so in model_made.items() if is_so],
        sources=[demo if source == demo else source for source in sources],
        unscored_variants=len(pending(study)) + len(awaiting_review(study)),
        notes=[*fitted.notes, *answers.notes],
        provenance=fitted.provenance,
        materials=made,
        answers=answers,
        reserves=len(study.called_up(freeze)),
    )
    return findings, calls


def _in_order(table: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """A fit lists conditions as it meets them, so one that the first essay lacks would be last."""
    if table.empty or "condition" not in table:
        return table
    names = [*conditions, *(f"{name}@B" for name in conditions)]
    places = table["condition"].map({name: place for place, name in enumerate(names)})
    groups = table.groupby([*table.columns.intersection(["judge", "claim"])], sort=False).ngroup()
    return table.iloc[np.lexsort((places, groups))].reset_index(drop=True)


def _absolute(study: StudyFolder, human_sd: float, calls: list[Row], ratings: list[Row]) -> _Fitted:
    config, scored = study.config, {row["condition"] for row in calls}
    named = {part: name if name in scored else None for part, name in parts(config).items()}
    settings = config.hypotheses.model_dump(exclude={"robustness_essays"})
    settings.update(named)
    if config.language != "zh":
        settings["typo_convention"] = "none"  # the exams' conventions count Chinese characters
    rules = StudyRules(**settings, scale=(config.scale.min, config.scale.max))
    result = _fit(study, [*calls, *ratings], human_sd, rules)
    design, checks = result._refits[0].design, [result.checks]
    effects = result.effects
    tables = {
        "effects": effects,
        "hypotheses": result.verdicts,
        "power": pd.DataFrame(achieved_power(effects, design, human_sd, rules.equivalence_margin)),
    }
    if design.has_several_tasks:
        across = fit_paired(replace(design, clustered=True), human_sd)
        tables["task_effects"] = across.effects
        checks.append(across.checks.assign(condition=across.checks["condition"] + " across tasks"))
    if ratings:
        tables["teacher_comparison"], further = against_teachers(design, effects.to_dict("records"))
        checks += further
    # A singular fit asks nothing of the reader: its model is set aside, and a column marks it.
    from_r = [said for said in result.r_warnings if "isSingular" not in said]
    notes = [*result.notes[bool(result.simulated) :], *from_r]
    notes = [note for note in notes if code_of(note) != "fit-judges-differ"]  # the report says it
    return _Fitted(tables, checks, design, notes, result.provenance)


def _pairwise(study: StudyFolder, human_sd: float, calls: list[Row], ratings: list[Row]) -> _Fitted:
    table = pd.DataFrame(calls).filter([*NAMES, "variant_position", "winner"])
    result = fit_verdicts(read_comparisons(table, {}))
    untested = [
        {
            "judge": judge,
            "claim": claim,
            "condition": "",
            "verdict": NOT_TESTED,
            "reason": "pairwise",
        }
        for judge in result.position["judge"]
        for claim in CLAIMS
    ]
    tables = {
        "effects": result.effects,
        "position": result.position,
        "hypotheses": pd.DataFrame(untested, columns=VERDICT_COLUMNS),
    }
    notes = result.notes[bool(result.simulated) :]
    fitted = _Fitted(tables, [result.checks], None, notes, result.provenance)
    if not ratings:
        return fitted
    try:
        teachers = _fit(study, ratings, human_sd, None)
    except InputError:
        return replace(fitted, notes=[*notes, Message("analyze-few-teacher-pairs")])
    return replace(
        fitted,
        tables=tables | {"teacher_effects": teachers.effects},
        checks=[result.checks, teachers.checks],
        design=teachers._refits[0].design,
        notes=[*notes, *teachers.notes],
    )


def _fit(study: StudyFolder, rows: list[Row], human_sd: float, rules: Rules | None) -> FitResult:
    table, scale = pd.DataFrame(rows), study.config.scale
    known = table[table.columns.intersection([*NAMES, "task"])]
    scores = read_scores(known, baseline=ORIGINAL, recorded=True)
    freeze = study.freeze()
    sd_from = human_sd_scores(study, freeze) if freeze else None
    design = replace(scores.design, scale=(scale.min, scale.max), sd_from=sd_from)
    design = design.with_controls({name: own.kind for name, own in study.config.controls.items()})
    return fit_scores(replace(scores, design=design), human_sd, rules)
