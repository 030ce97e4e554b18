"""How often variants fail their checks, which is a result of the study."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from itertools import chain

from probe_stats.collect.records import base_condition
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Row
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.tables import CHECKLIST, as_cell

# By essay and condition: whether it failed, and the reviews that say so.
Failures = dict[tuple[str, str], tuple[bool, list[Review]]]


@dataclass(frozen=True)
class FailureRate:
    """With a 95% Clopper–Pearson interval. A condition has each essay once, so they are binomial.

    automatic: the first variant recorded for the essay failed its dose or another check.
    first-pass: the first text that was reviewed needed an edit or was rejected.
    spot-check: a second reviewer rejected an approved text.
    """

    condition: str
    stage: str
    n: int
    failed: int
    rate: float
    ci_low: float
    ci_high: float
    failed_items: dict[str, int]  # by key of the checklist
    model_labelled: int  # of the n

    @property
    def row(self) -> Row:
        return asdict(self) | {"failed_items": as_cell(self.failed_items)}


def failure_rates(study: StudyFolder) -> list[FailureRate]:
    """For the sample's essays, by stage and then condition."""
    from probe_stats.core.intervals import clopper_pearson

    rates = []
    order = list(study.config.conditions)
    for stage, failures in _failures(study).items():
        conditions = {condition for _, condition in failures}
        for name in sorted(conditions, key=lambda c: (order.index(base_condition(c)), c)):
            found = [own for (_, condition), own in failures.items() if condition == name]
            n, failed = len(found), sum(has_failed for has_failed, _ in found)
            ticked = ({item for r in reviews for item in r.failed_items} for _, reviews in found)
            items = dict(Counter(sorted(chain.from_iterable(ticked))).most_common())
            by_model = sum(any(r.model_labelled for r in reviews) for _, reviews in found)
            rate = failed / n, *clopper_pearson(failed, n)
            rates.append(FailureRate(name, stage, n, failed, *rate, items, by_model))
    return rates


def rates_outcome(study: StudyFolder) -> Outcome:
    rates = failure_rates(study)
    said = CHECKLIST.of([r.row for r in rates]) if rates else Message("review-no-variants")
    return Outcome([said], data={"rates": [*map(asdict, rates)]})


def spot_checks(study: StudyFolder) -> Failures:
    return _failures(study)["spot-check"]


def _failures(study: StudyFolder) -> dict[str, Failures]:
    essays, due = study.sample(), study.config.to_review
    stages: dict[str, Failures] = {"automatic": {}, "first-pass": {}, "spot-check": {}}
    texts = set()
    for variant in study.variant_history():
        if variant.essay in essays and base_condition(variant.condition) in due:
            stages["automatic"].setdefault(variant.key, (variant.status != "ok", []))
            texts.add(variant.subject)

    first_text: dict[tuple[str, str, str], str] = {}
    latest: defaultdict[tuple[str, str, str], dict[str, Review]] = defaultdict(dict)
    for review in study.review_log:
        key, shown = (review.essay, review.condition), review.shown_hash
        stage = "first-pass" if review.role == "review" else "spot-check"
        # Second thoughts on that first text count; its remakes and edits do not.
        if (*key, shown) in texts and first_text.setdefault((stage, *key), shown) == shown:
            reviews = latest[stage, *key]
            reviews[review.reviewer if stage == "spot-check" else ""] = review
            if standing := [r for r in reviews.values() if r.decision != "withdraw"]:
                stages[stage][key] = any(r.decision != "approve" for r in standing), standing
            else:
                stages[stage].pop(key, None)
                del first_text[stage, *key]
    return stages
