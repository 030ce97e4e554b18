"""The tables that describe how a study ran. None of them needs a fit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean

from probe_stats.collect.calls import Receipt
from probe_stats.collect.records import Variant, Version, base_condition
from probe_stats.study.earlier import earlier_scores
from probe_stats.study.folder.calls import own_spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.rates import failure_rates
from probe_stats.study.scoring.drift import drift_rows
from probe_stats.study.scoring.gate_state import attempts
from probe_stats.study.scoring.scores import Row, models_used, tally
from probe_stats.study.scoring.slots import Slot
from probe_stats.study.tables import as_cell

_GATE = (
    *("at", "essay_set", "returned_model", "finished", "n_essays", "qwk", "ci_low", "ci_high"),
    *("reference", "passed", "borderline", "reason"),
)


def record_tables(
    study: StudyFolder,
    versions: Sequence[Version],
    slots: Sequence[Slot],
    receipts: Sequence[Receipt],
) -> dict[str, list[Row]]:
    return {
        "gate": list(_gate(study)),
        "checklist": [rate.row for rate in failure_rates(study)],
        "side_effects": list(_side_effects(study, versions)),
        "earlier_scores": earlier_scores(study, versions),
        "lost_calls": [cell.row for cell in tally(study.config, slots, receipts).cells],
        "models": list(_models(slots, receipts)),
        "drift": drift_rows(slots, receipts),
        "spend": [
            {"purpose": purpose, "cost": round(cost, 9), "currency": study.config.budget.currency}
            for purpose, cost in own_spend(study, receipts).by_purpose.items()
        ],
        "deviations": [
            {
                "number": number,
                "at": deviation.at,
                "kind": deviation.kind,
                "reason": deviation.reason,
                "changes": "; ".join(deviation.changes),
                "calls_before": sum(r.purpose == "score" and r.at < deviation.at for r in receipts),
            }
            for number, deviation in enumerate(study.deviation_log, 1)
        ],
    }


def teacher_ratings(study: StudyFolder, versions: Sequence[Version]) -> list[Row]:
    """The teachers' latest blind scores of the texts as they now read, as rows of a score table."""
    scale, tasks = study.config.scale, {v.essay.essay: v.essay.task_label for v in versions}
    taken = {name.upper() for name in study.config.judges}
    return [
        {
            "essay": rating.essay,
            "condition": rating.condition,
            "judge": f"teacher {rating.teacher}" if rating.teacher in taken else rating.teacher,
            "repeat": 1,
            "score": score,
            "provider": "teacher",
            "sitting": rating.sitting,
            "seen_before": rating.seen_before,
            "model_labelled": rating.model_labelled,
            "task": tasks[rating.essay],
        }
        for rating in study.blind_ratings(versions)
        if (score := rating.score_on(scale)) is not None
    ]


def _gate(study: StudyFolder) -> Iterator[Row]:
    tries: Counter[str] = Counter()
    for attempt in attempts(study):
        tries[attempt.judge] += 1
        figures = {name: getattr(attempt, name) for name in _GATE}
        yield {"judge": attempt.judge, "attempt": tries[attempt.judge], **figures}


def _side_effects(study: StudyFolder, versions: Sequence[Version]) -> Iterator[Row]:
    """Means over the variants that were analysed. A density is per 100 characters or words."""
    groups: defaultdict[str, list[Variant]] = defaultdict(list)
    for version in versions:
        if version.variant:
            groups[version.condition].append(version.variant)
    order = list(study.config.conditions)
    for name in sorted(groups, key=lambda c: ("@" in c, order.index(base_condition(c)))):
        variants = groups[name]
        row: Row = {"condition": name, "n_essays": len(variants)}
        row["methods"] = as_cell(dict(sorted(Counter(v.method for v in variants).items())))
        for when, measures in (
            ("before", [variant.original_measures for variant in variants]),
            ("after", [variant.measures for variant in variants]),
        ):
            length = row[f"length_{when}"] = fmean(m.length for m in measures)
            for feature in ("idiom", "connective", "typo"):
                count = fmean(getattr(m, f"{feature}_count") for m in measures)
                row[f"{feature}_count_{when}"] = count
                row[f"{feature}_density_{when}"] = 100 * count / max(length, 1)
        yield row


def _models(slots: Sequence[Slot], receipts: Sequence[Receipt]) -> Iterator[Row]:
    keys = {slot.key for slot in slots}
    for purpose in ("score", "rewrite", "gate"):
        used = (
            c for c in receipts if (c.key in keys if purpose == "score" else c.purpose == purpose)
        )
        for use in models_used(used):
            yield {"purpose": purpose, **asdict(use), "fingerprints": as_cell(use.fingerprints)}
