"""Send essays to teachers: blind and in sittings, or for reference scores."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from pathlib import Path

from probe_stats.collect.records import ORIGINAL, Version, text_hash
from probe_stats.collect.sampling import shuffled, stratified_order
from probe_stats.core.errors import InputError, Stopped, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.corpus.freeze import draw_sample
from probe_stats.study.earlier import rating_changes, sentences
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Purpose
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.form import write_form
from probe_stats.study.rating.import_ratings import outdated_slots, texts_to_rate
from probe_stats.study.rating.key import (
    Plan,
    RatingSlot,
    latin_square,
    new_code,
    rated_conditions,
    read_key,
    write_key,
)
from probe_stats.study.register.deviations import record_teachers
from probe_stats.study.register.register import check_unchanged
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.scoring.slots import study_prompt

Versions = dict[tuple[str, str], Version]
_MINUTES_A_TEXT = 2


@dataclass(frozen=True)
class Form:
    teacher: str
    sitting: int
    path: Path
    versions: dict[str, Version]  # by code; this is the key, so keep it from the teachers


@dataclass(frozen=True)
class RatingExport:
    essays: list[str]
    conditions: list[str]
    forms: list[Form]
    notes: list[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        said = Message("rate-exported", n=len(self.essays), conditions=self.conditions)
        outcome = Outcome([said], [*self.notes], next=[Message("rate-next")])
        for teacher, group in groupby(self.forms, lambda form: form.teacher):
            n = sum(sizes := [len(form.versions) for form in group])
            time = {"hours": f"{n * _MINUTES_A_TEXT / 60:.1f}", "each": _MINUTES_A_TEXT}
            load = Message("rate-forms", teacher=teacher, n=n, sittings=len(sizes), **time)
            outcome.said.append(load)
        for form in self.forms:
            place = {"teacher": form.teacher, "sitting": form.sitting}
            outcome.files[form.path] = Message("rate-form", n=len(form.versions), **place)
        if self.conditions != [ORIGINAL]:
            outcome.notes.append(Message("rate-keep-blind"))
        return outcome


@takes_turns
def export_ratings(
    study: StudyFolder,
    *,
    reference: bool = False,
    n: int | None = None,
    conditions: Sequence[str] | None = None,
    teachers: int | None = None,
    out: Path | None = None,
    file_format: str = "html",
    language: str = "zh",
    replace: bool = False,
) -> RatingExport:
    """Write a form for each teacher and sitting. Running it again gives the same codes.

    With `reference`, the teachers score the originals of the `n` essays that a freeze would take.
    """
    config, key = study.config, read_key(study)
    purpose: Purpose = "reference" if reference else "blind"
    if reference and conditions:
        raise InputError("rate-reference-conditions")
    check_unchanged(study)
    versions = texts_to_rate(study, purpose)
    named = _conditions(study, conditions) if conditions else None
    notes: list[str] = []
    if (plan := key.plans.get(purpose)) and not replace:
        _check_plan(plan, versions, n, named)
    elif reference:
        essays = freeze.essays[:n] if (freeze := study.freeze()) else draw_sample(study, n)[0]
        plan = Plan(essays=essays, conditions=[ORIGINAL], teachers=config.teachers.count)
    else:
        plan = _blind_plan(study, versions, n or config.teachers.essays, named, teachers, notes)
    check_clean(versions[essay, ORIGINAL].essay for essay in plan.essays)
    plan.teachers, plan.asked = teachers or plan.teachers, plan.asked or n
    if replace and (old := key.plans.get(purpose)) and {*old.essays} == {*plan.essays}:
        notes.append(Message("rate-same-reference" if reference else "rate-same-essays"))

    rated = study.reference_ratings() if reference else study.blind_ratings([*versions.values()])
    if earlier := rating_changes(study, {rating.subject: rating for rating in rated}.values()):
        notes += [*sentences(purpose, earlier), Message("rate-will-replace")]

    codes = {slot: code for code, slot in key.slots.items()}
    sittings: dict[tuple[str, int], dict[str, Version]] = defaultdict(dict)
    for slot in _slots(study, purpose, plan, versions):
        code = codes.get(slot) or new_code(key.slots)
        key.slots[code] = slot
        sittings[slot.teacher, slot.sitting][code] = versions[slot.essay, slot.condition]
    plan.codes = [code for shown in sittings.values() for code in shown]
    key.plans[purpose] = plan
    rubric = study_prompt(study).rubric_in_points  # the very one that the LLM judges are given
    notes += record_teachers(study, None if reference else plan)
    write_key(study, key)  # before any form, so that no code is out without its key

    forms, each = [], len(sittings) // plan.teachers
    for (teacher, sitting), shown in sittings.items():
        name, tag = _form_name(purpose, teacher, sitting, shown)
        path = (out or study.forms) / teacher / f"{name}-{tag}.{file_format}"
        if file_format == "html" or not path.exists():
            place = {"teacher": teacher, "sitting": sitting, "sittings": each}
            write_form(study, path, shown, rubric, language, **place)
        notes.extend(
            Message("rate-old-form", old=old, new=path.name)
            for old in sorted(path.parent.glob(f"{name}-????.{file_format}"))
            if old != path
        )
        forms.append(Form(teacher, sitting, path, shown))
    return RatingExport(plan.essays, plan.conditions, forms, notes)


def _form_name(purpose: str, teacher: str, sitting: int, codes: Iterable[str]) -> tuple[str, str]:
    """Tagged by its codes, so that a workbook filled in where it lies is never written over."""
    name = f"{teacher}-{'reference' if purpose == 'reference' else 'sitting'}-{sitting}"
    return name, text_hash(" ".join(codes))[:4]


def issued_forms(study: StudyFolder, purpose: Purpose) -> dict[Path, str]:
    """The latest export's files in the forms folder, with labels. None once it is out of date."""
    key, found = read_key(study), {}
    plan = key.plans.get(purpose)
    codes = plan.codes if plan and not outdated_slots(study, purpose) else []
    places = groupby(codes, lambda code: (key.slots[code].teacher, key.slots[code].sitting))
    for (teacher, sitting), group in places:
        name, tag = _form_name(purpose, teacher, sitting, own := list(group))
        for path in sorted((study.forms / teacher).glob(f"{name}-{tag}.*")):
            found[path] = Message("rate-form", n=len(own), teacher=teacher, sitting=sitting)
    return dict(found)


def _conditions(study: StudyFolder, names: Sequence[str] | None) -> list[str]:
    chosen, unknown = rated_conditions(study.config, names)
    if unknown:
        known = listed(study.config.conditions, 30)
        raise InputError("rate-unknown", given=quoted(unknown[0]), names=known)
    if not chosen:
        raise InputError("rate-no-condition")
    return [ORIGINAL, *chosen]


def _blind_plan(
    study: StudyFolder,
    versions: Versions,
    n: int,
    named: list[str] | None,
    teachers: int | None,
    notes: list[str],
) -> Plan:
    """Forms that must change keep their essays as far as they can. Otherwise, others are wanted."""
    config = study.config
    conditions = named or _conditions(study, config.teachers.conditions)
    if (freeze := study.freeze()) is None:
        raise Stopped("freeze-missing")
    sample = study.sample()
    ready = {
        name: essay.human_score_on(config.scale)
        for name, essay in sample.items()
        if all((name, condition) in versions for condition in conditions)
    }
    if len(ready) < min(n, len(sample)):
        lack = {"ready": len(ready), "total": len(sample), "conditions": listed(conditions[1:])}
        waiting = any(variant.condition in conditions for variant in awaiting_review(study))
        if waiting or len(ready) < 2:
            raise Stopped("rate-too-few", n=n, **lack)
        notes.append(Message("rate-fewer", n=n, **lack))
    order, key = stratified_order(ready, config.seed, "teachers"), read_key(study)
    if old := key.plans.get("blind"):
        terms = min(n, len(ready)), conditions, teachers or config.teachers.count
        kept = [name for name in old.essays if name in ready]
        if kept == old.essays and terms == (len(kept), old.conditions, old.teachers):
            issued = {slot.essay for slot in key.slots.values() if slot.purpose == "blind"}
            order.sort(key=lambda name: (name in kept, name in issued))
        else:
            order = list(dict.fromkeys([*kept, *order]))
    # Reserves last, since one leaves the sample when the variant that it stands for is remade.
    essays = sorted(order, key=freeze.reserve.__contains__)[:n]
    essays = old.essays if old and {*essays} == {*old.essays} else essays
    return Plan(essays=essays, conditions=conditions, teachers=config.teachers.count)


def _check_plan(plan: Plan, versions: Versions, n: int | None, named: list[str] | None) -> None:
    other_conditions = named and set(named) != set(plan.conditions)
    if other_conditions or n not in (None, plan.asked, len(plan.essays)):
        raise Stopped("rate-forms-out", n=len(plan.essays), conditions=listed(plan.conditions))
    for essay, condition in product(plan.essays, plan.conditions[::-1]):
        if (essay, condition) not in versions:
            raise Stopped("rate-text-gone", essay=quoted(essay), condition=condition)


def _slots(
    study: StudyFolder, purpose: Purpose, plan: Plan, versions: Versions
) -> Iterator[RatingSlot]:
    config, rubric = study.config, study.rubric_hash()
    for number in range(plan.teachers):
        teacher = f"T{number + 1}"
        if purpose == "reference":
            order = shuffled(plan.essays, config.seed, teacher)
            count = math.ceil(len(order) / config.teachers.essays)
            sittings = [dict.fromkeys(order[k::count], ORIGINAL) for k in range(count)]
        else:
            # Each teacher starts a row further on, so that they meet an essay in different orders.
            size = len(plan.conditions)
            rows = {e: latin_square(size, i + number) for i, e in enumerate(plan.essays)}
            sittings = [
                {essay: plan.conditions[row[k]] for essay, row in rows.items()} for k in range(size)
            ]
        for sitting, shown in enumerate(sittings, 1):
            for essay in shuffled(shown, config.seed, teacher, sitting):
                yield RatingSlot(
                    purpose=purpose,
                    teacher=teacher,
                    sitting=sitting,
                    essay=essay,
                    condition=shown[essay],
                    text_hash=versions[essay, shown[essay]].text_hash,
                    scale=config.scale,
                    rubric=rubric,
                    heading=versions[essay, shown[essay]].essay.heading,
                )
