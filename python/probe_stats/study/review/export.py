"""Send variants out for review."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from probe_stats.collect.perturb.slips import Slips, target
from probe_stats.collect.records import Essay, Variant, base_condition, text_hash
from probe_stats.collect.sampling import shuffled
from probe_stats.core.errors import InputError
from probe_stats.core.messages import words
from probe_stats.core.tables import fold
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.checklist import load_checklist
from probe_stats.study.forms.review import ReviewItem, write_review_form
from probe_stats.study.forms.revisions import history_of
from probe_stats.study.variants.measure import automatic_checks, check_names, task_for


@dataclass(frozen=True)
class ReviewExport:
    path: Path | None  # None if nothing awaits review
    variants: dict[str, Variant]  # by the code that the form gives each


def review_code(study: StudyFolder, variant: Variant, spot_check: bool) -> str:
    """It follows from the text, so a decision cannot land on a variant made later."""
    condition = study.names.recorded("condition", variant.condition)
    identity = (variant.essay, condition, variant.original_hash, text_hash(variant.text))
    digest = hashlib.sha256(ascii(identity).encode()).digest()
    return ("S-" if spot_check else "R-") + base64.b32encode(digest).decode()[:10]


def review_history(review: Review) -> list[str]:
    edit = f":{review.text_hash[:8]}" if review.decision == "edit" else ""
    return history_of(review.history, review.decision + edit)


def awaiting_review(study: StudyFolder, decided_too: bool = False) -> list[Variant]:
    """The sample's variants that have no decision, and edits that missed their dose."""
    decisions, essays = study.decisions(), {name: n for n, name in enumerate(study.sample())}

    def awaits(variant: Variant) -> bool:
        review = decisions.get((variant.essay, variant.condition, text_hash(variant.text)))
        if variant.status == "ok":
            return decided_too or review is None
        return variant.method == "edit" and not (review and review.decision == "reject")

    waiting = [
        v for v in _reviewed(study, study.variants().values()) if v.essay in essays and awaits(v)
    ]
    # An essay's variants stand together, so that its original is read once.
    conditions = list(study.config.conditions)
    return sorted(
        waiting,
        key=lambda v: (essays[v.essay], conditions.index(base_condition(v.condition)), v.condition),
    )


def approved(study: StudyFolder) -> list[Variant]:
    return _reviewed(study, (version.variant for version in study.versions() if version.variant))


def _reviewed(study: StudyFolder, variants: Iterable[Variant]) -> list[Variant]:
    """Those that are for a reviewer."""
    controls = study.config.controls
    return [variant for variant in variants if variant.condition not in controls]


def export_review(
    study: StudyFolder,
    *,
    out: Path | None = None,
    file_format: str = "html",
    conditions: Sequence[str] | None = None,
    decided_too: bool = False,
    spot_check: int | None = None,
    language: str | None = None,
) -> ReviewExport:
    """Write one form: what awaits review, or with `spot_check` that many approved variants."""
    if out is not None and out.suffix.lower() not in (".html", ".xlsx"):
        raise InputError("review-suffix", file=out.name)
    if out is not None and out.suffix.lower() == ".xlsx" and out.exists():
        raise InputError("review-exists", path=out)
    if spot_check:
        variants = _spread(_of_conditions(study, approved(study), conditions), study.config.seed)
        variants = variants[:spot_check]
    else:
        variants = _of_conditions(study, awaiting_review(study, decided_too), conditions)
    coded = {review_code(study, variant, bool(spot_check)): variant for variant in variants}
    if not coded:
        return ReviewExport(None, coded)

    language = language or study.config.language
    latest = {
        (r.essay, r.condition, r.text_hash): r for r in study.review_log if r.role == "review"
    }
    reviews = {
        code: latest[key]
        for code, v in coded.items()
        if not spot_check and (key := (v.essay, v.condition, text_hash(v.text))) in latest
    }
    marks = (mark for review in reviews.values() for mark in review_history(review))
    tag = text_hash(" ".join([language, *coded, *marks]))[:6]
    path = out or study.forms / f"{'spot-check' if spot_check else 'review'}-{tag}.{file_format}"
    # A workbook of this name has these very variants, and may have been filled in where it lies.
    if not (path.suffix == ".xlsx" and path.exists()):
        essays = study.essays()
        items = [
            _item(study, c, essays[v.essay], v, reviews.get(c), language) for c, v in coded.items()
        ]
        write_review_form(
            path,
            items,
            load_checklist(study, language),
            spot_check=bool(spot_check),
            language=language,
            essay_language=study.config.language,
        )
    return ReviewExport(path, coded)


def _of_conditions(
    study: StudyFolder, variants: list[Variant], conditions: Sequence[str] | None
) -> list[Variant]:
    """`expand` takes in `expand@B` too."""
    if not conditions:
        return variants
    check_names(study, map(base_condition, conditions))
    wanted = set(map(fold, conditions))
    return [v for v in variants if wanted & {fold(v.condition), fold(base_condition(v.condition))}]


def _spread(variants: list[Variant], seed: int) -> list[Variant]:
    """A seeded order that takes the conditions in turn."""
    by_key = {(variant.essay, variant.condition): variant for variant in variants}
    groups = defaultdict(list)
    for key in shuffled(by_key, seed, "spot-check"):
        groups[key[1]].append(by_key[key])
    return [variant for turn in zip_longest(*groups.values()) for variant in turn if variant]


def _item(
    study: StudyFolder,
    code: str,
    essay: Essay,
    variant: Variant,
    review: Review | None,
    language: str,
) -> ReviewItem:
    task = task_for(study, essay, variant.condition)
    condition, length = task.condition, task.language.length
    checks = automatic_checks(study, essay, variant)
    if (ends := condition.length_range) and condition.adds_paragraph:
        opening = length(task.split_opening(variant.text)[0]) / max(length(essay.text), 1)
        ends = (ends[0] + opening, ends[1] + opening) if opening else None
    return ReviewItem(
        code=code,
        essay=essay.essay,
        condition=variant.condition,
        aim=words(condition.wording("aim"), language),
        title=essay.title,
        original=essay.text,
        text=variant.text,
        checks=[(check.passed, words(check.message, language)) for check in checks],
        length_range=ends,
        approvable=variant.status == "ok",
        recorded=review.decision if review and review.decision != "withdraw" else "",
        history=review_history(review) if review else (),
        scripted=condition.scripted,
        slips=target(task) if isinstance(condition, Slips) else 0,
        only_adds=all(step.scripted and step.adds_paragraph for step in condition.steps),
    )
