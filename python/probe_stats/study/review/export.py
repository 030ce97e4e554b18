"""Send variants out for review."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel

from probe_stats.collect.records import Variant, base_condition, text_hash
from probe_stats.collect.sampling import shuffled
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import fold
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.answers import before_edits, recorded_answers
from probe_stats.study.review.form import write_form
from probe_stats.study.variants.measure import check_names

_SPOT_CHECK = "private/spot_check.json"


class _SpotCheck(BaseModel):
    size: int  # of the latest one that was sent out


@dataclass(frozen=True)
class ReviewExport:
    path: Path | None  # None if nothing awaits review
    variants: dict[str, Variant]  # by the code that the form gives each
    spot_check: bool

    def outcome(self, study: StudyFolder) -> Outcome:
        if self.path is None:
            if self.spot_check:
                return Outcome(warnings=[Message("review-none-approved")])
            return Outcome([Message("review-none-waiting")])
        label = Message("review-exported", n=f"{len(self.variants):,}")
        back = "review-return-workbook" if self.path.suffix == ".xlsx" else "review-return-page"
        return Outcome(files={self.path: label}, next=[Message(back)])


def review_code(study: StudyFolder, variant: Variant, spot_check: bool) -> str:
    """It follows from the text, so a decision cannot land on a variant made later."""
    condition = study.names.recorded("condition", variant.condition)
    identity = (variant.essay, condition, variant.original_hash, text_hash(variant.text))
    digest = hashlib.sha256(ascii(identity).encode()).digest()
    return ("S-" if spot_check else "R-") + base64.b32encode(digest).decode()[:10]


def awaiting_review(study: StudyFolder, decided_too: bool = False) -> list[Variant]:
    """The sample's variants that have no decision, and edits that missed their dose."""
    decisions, essays = study.decisions(), {name: n for n, name in enumerate(study.sample())}
    probes = {name: n for n, name in enumerate(study.config.to_review)}

    def awaits(variant: Variant) -> bool:
        if variant.essay not in essays or base_condition(variant.condition) not in probes:
            return False
        review = decisions.get(variant.subject)
        if variant.status == "ok":
            return decided_too or review is None
        return variant.method == "edit" and not (review and review.decision == "reject")

    # An essay's variants stand together, so that its original is read once.
    return sorted(
        filter(awaits, study.variants().values()),
        key=lambda v: (essays[v.essay], probes[base_condition(v.condition)], v.condition),
    )


def approved(study: StudyFolder) -> list[Variant]:
    controls = study.config.controls
    return [v.variant for v in study.versions() if v.variant and v.condition not in controls]


def spot_checks_due(study: StudyFolder) -> int:
    """0 if the study does not know what was sent out, as in a bundle."""
    sent = study.read_document(_SPOT_CHECK, _SpotCheck)
    return min(sent.size, len(approved(study))) if sent else 0


def export_review(
    study: StudyFolder,
    *,
    out: Path | None = None,
    file_format: str = "html",
    conditions: Sequence[str] | None = None,
    decided_too: bool = False,
    spot_check: int | None = None,
    language: str | None = None,
    served: Mapping[str, str] | None = None,
) -> ReviewExport:
    """Write one form: what awaits review, or with `spot_check` that many approved variants.

    `served` has the addresses at which the app takes its answers (`post`) and goes on (`back`).
    """
    if out is not None and out.suffix.lower() not in (".html", ".xlsx"):
        raise InputError("review-suffix", file=out.name)
    if out is not None and out.suffix.lower() == ".xlsx" and out.exists():
        raise InputError("review-exists", path=out)
    is_spot_check, language = bool(spot_check), language or study.config.language
    variants = approved(study) if spot_check else awaiting_review(study, decided_too)
    if conditions:  # `expand` takes in `expand@B` too
        check_names(study, map(base_condition, conditions))
        wanted = set(map(fold, conditions))
        names = ((v, {fold(v.condition), fold(base_condition(v.condition))}) for v in variants)
        variants = [variant for variant, own in names if wanted & own]
    if spot_check:
        variants = _spread(variants, study.config.seed)[:spot_check]
    elif decided_too and (out.suffix[1:].lower() if out else file_format) == "html":
        variants = before_edits(study, variants)
    coded = {review_code(study, variant, is_spot_check): variant for variant in variants}
    if not coded:
        return ReviewExport(None, coded, is_spot_check)

    answers = {} if spot_check else recorded_answers(study, coded, language)
    marks = (mark for answer in answers.values() for mark in answer.get("history", ()))
    tag = text_hash(" ".join([language, *coded, *marks]))[:6]
    path = out or study.forms / f"{'spot-check' if spot_check else 'review'}-{tag}.{file_format}"
    # A workbook of this name has these very variants, and may have been filled in where it lies.
    if not (path.suffix == ".xlsx" and path.exists()):
        write_form(study, path, coded, answers, is_spot_check, language, served)
    if spot_check:
        study.write_document(_SPOT_CHECK, _SpotCheck(size=len(coded)))
    return ReviewExport(path, coded, is_spot_check)


def _spread(variants: list[Variant], seed: int) -> list[Variant]:
    """A seeded order that takes the conditions in turn."""
    by_key = {variant.key: variant for variant in variants}
    groups = defaultdict(list)
    for key in shuffled(by_key, seed, "spot-check"):
        groups[key[1]].append(by_key[key])
    return [variant for turn in zip_longest(*groups.values()) for variant in turn if variant]
