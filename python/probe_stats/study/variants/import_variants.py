"""Take variants that were made elsewhere. They are measured and reviewed like any other."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.records import ORIGINAL, Essay, Variant, base_condition, is_withheld
from probe_stats.collect.text.asides import added_asides
from probe_stats.collect.text.layout import is_garbled, joined_text, language_of_text, tidy_text
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.study.corpus.entries import ID_NAMES
from probe_stats.study.corpus.texts import faults_of, mended, repair_notes
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.deviations import record_remakes
from probe_stats.study.register.register import check_unchanged
from probe_stats.study.variants.measure import (
    automatic_checks,
    check_conditions,
    measured_variant,
)
from probe_stats.study.variants.summary import summarise, summary_outcome

_CONDITION = ("condition", "条件", "扰动", "扰动类型", "版本")
_TEXT = ("text", "variant", "正文", "文本", "扰动文本", "改写", "内容")


@dataclass(frozen=True)
class Imported:
    wanted: list[tuple[str, str]]  # the essays and conditions that the file names
    added: list[Variant]
    unchanged: int
    empty: int
    flagged: int  # added and usable, with an automatic check that asks for attention
    notes: list[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        failed = sum(variant.status == "failed" for variant in self.added)
        counts = (len(self.added), failed, self.unchanged, self.empty)
        added, lost, same, empty = (f"{n:,}" for n in counts)
        said = Message("variants-imported", added=added, failed=lost, unchanged=same, empty=empty)
        outcome = summary_outcome(study, summarise(study, self.wanted))
        outcome += Outcome([said], self.notes)
        if self.flagged:
            outcome.notes.append(Message("variants-flagged", n=f"{self.flagged:,}"))
        if len(self.added) > failed:
            outcome.next.append(Message("variants-next"))
        return outcome


@takes_turns
def import_variants(
    study: StudyFolder,
    path: Path,
    *,
    essay: str | None = None,
    condition: str | None = None,
    text: str | None = None,
    sheet: str | None = None,
    replace: bool = False,
    keep: bool = False,
) -> Imported:
    """All of the file or none of it. `essay`, `condition` and `text` name its columns.

    With `keep`, what looks like a name or a teacher's mark belongs to the variants.
    """
    check_conditions(study)
    check_unchanged(study)
    columns = {
        "essay": Column(("essay", *ID_NAMES), given=essay, flag="--essay"),
        "condition": Column(_CONDITION, given=condition, flag="--condition"),
        "text": Column(_TEXT, given=text, flag="--text"),
    }
    table = read_table(path, columns, sheet=sheet, prose=True)
    essays, current, good = study.essays(), study.variants(), study.usable()
    rows = _rows(study, table, essays)
    seen = {_identity(variant) for variant in study.variant_log if variant.method == "import"}
    added, empty, repairs = [], 0, defaultdict[str, list[str]](list)
    for key, (place, content) in rows.items():
        if not content or is_withheld(content):
            empty += 1
            continue
        original = essays[key[0]]
        try:
            content, faults = _repaired(study, original, key[1], content)
            variant = measured_variant(study, original, key[1], content, "import")
        except InputError as cause:
            raise InputError("variants-at", place=place, what=cause) from None
        if key in current and current[key].text == variant.text:
            continue
        # The same file again must not undo an edit or a remake that came after it.
        if key in current and _identity(variant) in seen and not replace:
            continue
        if key in good and not replace:
            raise InputError("variants-has-another", **_where(place, *key))
        if not keep and (found := added_asides(original.title, original.text, variant.text)):
            raise InputError("variants-aside", place=place, words=quoted(found[0].text))
        added.append(variant)
        repairs[key[0]] += faults
    notes = record_remakes(study, [variant.key for variant in added])
    notes += repair_notes(repairs)
    study.variant_log.append(*added)
    flagged = sum(
        not all(check.passed for check in automatic_checks(study, essays[new.essay], new))
        for new in added
        if new.status == "ok"
    )
    return Imported(list(rows), added, len(rows) - len(added) - empty, empty, flagged, notes)


def _repaired(study: StudyFolder, essay: Essay, condition: str, cell: str) -> tuple[str, list[str]]:
    """A fault that the original lacks would be a second perturbation, unless it is the aim."""
    if any(
        step.kind == "custom" for step in study.config.conditions[base_condition(condition)].steps
    ):
        return tidy_text(cell), []
    if {language_of_text(cell), language_of_text(essay.text)} == {"zh", "en"}:
        raise InputError("variants-other-language")
    if study.config.language == "en" and is_garbled(cell) and not is_garbled(essay.text):
        raise InputError("corpus-misread", essays=quoted(essay.essay))
    faults = [fault for fault in faults_of(cell) if fault not in faults_of(essay.text)]
    if (whole := joined_text(cell)) and not joined_text(essay.text):
        cell, faults = whole, [*faults, "wrapped"]
    return mended(tidy_text(cell), faults), faults


def _where(place: str, essay: str, condition: str) -> dict[str, str]:
    return {"place": place, "essay": quoted(essay), "condition": condition}


def _identity(variant: Variant) -> tuple[str, ...]:
    return variant.essay, variant.condition, variant.text


def _rows(
    study: StudyFolder, table: Table, essays: dict[str, Essay]
) -> dict[tuple[str, str], tuple[str, str]]:
    """The place and the text of each essay and condition. Rows of originals are only checked."""
    known = study.config.conditions
    names = [*known, *(f"{name}@B" for name in known if known[name].in_set_b)]
    spelt = {fold(name): name for name in names} | dict.fromkeys((ORIGINAL, "原文"), ORIGINAL)
    rows: dict[tuple[str, str], tuple[str, str]] = {}
    cells = zip(table.ids("essay"), table.labels("condition"), table.texts("text"), strict=True)
    for index, (name, label, cell) in enumerate(cells):
        place, condition, content = table.place(index), spelt.get(fold(label)), tidy_text(cell)
        if name not in essays:
            if not essays:
                raise InputError("perturb-no-essays")
            essay, examples = quoted(name), listed(list(essays)[:3])
            raise InputError("variants-no-such-essay", place=place, essay=essay, examples=examples)
        if condition is None:
            what = Message("config-no-such-condition", name=quoted(label), known=listed(names, 30))
            raise InputError("variants-at", place=place, what=what)
        if condition == ORIGINAL:
            as_imported = mended(joined_text(cell) or content, faults_of(content))
            if content and tidy_text(essays[name].text) not in (content, as_imported):
                raise InputError("variants-other-original", place=place, essay=quoted(name))
            continue
        first_place, first = rows.setdefault((name, condition), (place, content and cell))
        if tidy_text(first) != content:
            raise InputError("variants-second", first=first_place, **_where(place, name, condition))
    return rows
