"""From a study's records to its findings. Writes nothing, so `analyze` and `verify` share it."""

from collections.abc import Sequence
from dataclasses import replace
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
from probe_stats.effects.pairwise.api import pairwise_result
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
from probe_stats.study.scoring.scores import NOT_SENT, Row, plan, score_rows
from probe_stats.study.variants.measure import pending

_IN_THE_REPORT = ("fit-simulated-judges", "fit-judges-differ")
_Fitted = tuple[Design | None, dict[str, Any]]  # the absolute scores, and the software's versions


def find(study: StudyFolder, receipts: Sequence[Receipt]) -> tuple[Findings, list[Row]]:
    """The findings, and the rows of the score table that they come from."""
    config, freeze, versions = study.config, study.freeze(), study.versions()
    slots = plan(study, versions=versions)
    calls = score_rows(config, slots, receipts)
    if freeze is None or all(row.get("score", row.get("winner")) is None for row in calls):
        raise Stopped("analyze-no-scores")
    ratings, found = teacher_ratings(study, versions), Answers()
    made, is_pairwise = materials(study, versions, ratings), config.pairwise
    try:
        design, provenance = (_pairwise if is_pairwise else _absolute)(study, calls, ratings, found)
    except InputError:  # its advice is for a table that a user has made
        if any(row["failure"] == NOT_SENT for row in calls):
            raise Stopped("analyze-no-scores") from None
        raise
    tables = found.tables
    tables |= {name: _in_order(table, [*config.conditions]) for name, table in tables.items()}
    if design:
        scale = config.scale.ends
        tables["judge_agreement"] = against_humans(design, made.human_scores, scale)
        if design.teachers:
            tables["teacher_agreement"] = between_teachers(design, scale)
    if design and not is_pairwise:
        answer_questions(study, design, freeze.human_sd, versions, found)
        if config.exploratory:
            trial = trial_of(study, design, tables["effects"], freeze.human_sd, made.human_scores)
            tables["card"], further = card_table(trial)
            found.checks += further
    if any(row["seen_before"] for row in ratings):
        seen = seen_before(pd.DataFrame(ratings), ORIGINAL, [*config.conditions])
        tables |= seen.tables
        found.checks += seen.checks
    records = {
        **record_tables(study, versions, slots, receipts),
        "teacher_ratings": ratings,
        "flow": [*flow_rows(study)],
        "corpus": [*corpus_rows(study, made.human_scores)],
    }
    tables |= {name: pd.DataFrame(rows) for name, rows in records.items()}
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
        checks=pd.concat(filter(len, found.checks), ignore_index=True),
        design=design,
        gate_states={gate.judge: gate.state for gate in gate_states(study)},
        model_made=[step for step, is_so in model_made.items() if is_so],
        sources=[demo if source == demo else source for source in sources],
        unscored_variants=len(pending(study)) + len(awaiting_review(study)),
        provenance=provenance,
        materials=made,
        answers=found,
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


def _absolute(study: StudyFolder, calls: list[Row], ratings: list[Row], found: Answers) -> _Fitted:
    config, scored = study.config, {row["condition"] for row in calls}
    named = {part: name if name in scored else None for part, name in parts(config).items()}
    settings = config.hypotheses.model_dump(exclude={"robustness_essays"})
    settings.update(named)
    if config.language != "zh":
        settings["typo_convention"] = "none"  # the exams' conventions count Chinese characters
    rules = StudyRules(**settings, scale=config.scale.ends)
    result, human_sd = _fit(study, [*calls, *ratings], rules)
    design, effects, tables = result._refits[0].design, result.effects, found.tables
    power = achieved_power(effects, design, human_sd, rules.equivalence_margin)
    tables |= {"effects": effects, "hypotheses": result.verdicts, "power": pd.DataFrame(power)}
    found.checks.append(result.checks)
    if design.has_several_tasks:
        across = fit_paired(replace(design, clustered=True), human_sd)
        tables["task_effects"], named = across.effects, across.checks["condition"] + " across tasks"
        found.checks.append(across.checks.assign(condition=named))
    if ratings:
        tables["teacher_comparison"], further = against_teachers(design, effects.to_dict("records"))
        found.checks += further
    found.notes += (note for note in result.notes if code_of(note) not in _IN_THE_REPORT)
    # A singular fit asks nothing of the reader: its model is set aside, and a column marks it.
    found.notes += (said for said in result.r_warnings if "isSingular" not in said)
    return design, result.provenance


def _pairwise(study: StudyFolder, calls: list[Row], ratings: list[Row], found: Answers) -> _Fitted:
    table = pd.DataFrame(calls).filter([*NAMES, "variant_position", "winner"])
    result = pairwise_result(read_comparisons(table, {}))
    untested = {"condition": "", "verdict": NOT_TESTED, "reason": "pairwise"}
    judges = result.position["judge"]
    claims = [{"judge": judge, "claim": claim, **untested} for judge in judges for claim in CLAIMS]
    found.tables |= {"effects": result.effects, "position": result.position}
    found.tables["hypotheses"] = pd.DataFrame(claims, columns=VERDICT_COLUMNS)
    found.checks.append(result.checks)
    found.notes += (note for note in result.notes if code_of(note) not in _IN_THE_REPORT)
    if not ratings:
        return None, result.provenance
    try:
        teachers, _ = _fit(study, ratings, None)
    except InputError:
        found.notes.append(Message("analyze-few-teacher-pairs"))
        return None, result.provenance
    found.tables["teacher_effects"] = teachers.effects
    found.checks.append(teachers.checks)
    found.notes += teachers.notes
    return teachers._refits[0].design, result.provenance


def _fit(study: StudyFolder, rows: list[Row], rules: Rules | None) -> tuple[FitResult, float]:
    """With the human SD."""
    table, scale, freeze = pd.DataFrame(rows), study.config.scale, study.freeze()
    assert freeze is not None
    known = table[table.columns.intersection([*NAMES, "task"])]
    scores = read_scores(known, baseline=ORIGINAL, recorded=True)
    sd_from = human_sd_scores(study, freeze)
    design = replace(scores.design, scale=scale.ends, sd_from=sd_from)
    design = design.with_controls({name: own.kind for name, own in study.config.controls.items()})
    return fit_scores(replace(scores, design=design), freeze.human_sd, rules), freeze.human_sd
