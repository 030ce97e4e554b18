"""How often variants fail their checks, which is a result of the study."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from probe_stats.study.folder import StudyFolder, base_condition
from probe_stats.study.records import Review, text_hash

STAGES = ("automatic", "first-pass", "spot-check")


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


def failure_rates(study: StudyFolder) -> list[FailureRate]:
    """For the sample's essays, by stage and then condition."""
    from probe_stats.stats.intervals import clopper_pearson

    rates = []
    order = list(study.config.conditions)
    for stage, outcomes in zip(STAGES, _outcomes(study), strict=True):
        conditions = {condition for _, condition in outcomes}
        for name in sorted(conditions, key=lambda c: (order.index(base_condition(c)), c)):
            found = [outcome for (_, condition), outcome in outcomes.items() if condition == name]
            n, failed = len(found), sum(has_failed for has_failed, _ in found)
            items = Counter(
                item
                for _, reviews in found
                for item in {i for r in reviews for i in r.failed_items}
            )
            rates.append(
                FailureRate(
                    name,
                    stage,
                    n,
                    failed,
                    failed / n,
                    *clopper_pearson(failed, n),
                    failed_items=dict(sorted(items.items(), key=lambda kv: (-kv[1], kv[0]))),
                    model_labelled=sum(any(r.model_labelled for r in rs) for _, rs in found),
                )
            )
    return rates


def _outcomes(study: StudyFolder) -> list[dict[tuple[str, str], tuple[bool, list[Review]]]]:
    """For each stage, by essay and condition: whether it failed, and the reviews that say so."""
    essays = study.sample()
    automatic: dict[tuple[str, str], tuple[bool, list[Review]]] = {}
    texts = set()
    for variant in study.variant_history():
        if variant.essay in essays:
            automatic.setdefault((variant.essay, variant.condition), (variant.status != "ok", []))
            texts.add((variant.essay, variant.condition, text_hash(variant.text)))

    first_text: dict[tuple[str, str, str], str] = {}
    latest: dict[str, dict[tuple[str, str], dict[str, Review]]] = {
        role: defaultdict(dict) for role in ("review", "spot-check")
    }
    for review in study.review_log:
        key, shown = (review.essay, review.condition), review.shown_hash
        # Second thoughts on that first text count; its remakes and edits do not.
        if (*key, shown) in texts and first_text.setdefault((review.role, *key), shown) == shown:
            latest[review.role][key][review.reviewer * (review.role != "review")] = review
    return [automatic] + [
        {
            key: (any(r.decision != "approve" for r in reviews.values()), list(reviews.values()))
            for key, reviews in by_key.items()
        }
        for by_key in latest.values()
    ]
