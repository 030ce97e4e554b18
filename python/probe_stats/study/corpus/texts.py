"""Repair what is certainly no part of an essay's text, and point to what may not be."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from probe_stats.collect.records import Essay
from probe_stats.collect.text import layout
from probe_stats.collect.text.asides import without_asides
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.study.corpus.duplicates import find_duplicates
from probe_stats.study.corpus.entries import Entry

SHORT = {"zh": 100, "en": 50}  # characters, words
_REPAIRS = {
    "radicals": (layout.has_radicals, layout.without_radicals),
    "spaces": (layout.is_spaced, layout.without_spaces),
    "traditional": (layout.is_traditional, layout.simplified),
}


def mended(text: str, faults: Collection[str]) -> str:
    for fault, (_, repair) in _REPAIRS.items():
        text = repair(text) if fault in faults else text
    return text


def faults_of(text: str) -> list[str]:
    """What would throw off a text's counts, apart from its line breaks."""
    return [fault for fault, (shows, _) in _REPAIRS.items() if shows(text)]


def repair_notes(faults: Mapping[str, Collection[str]]) -> list[str]:
    """`faults` are by essay."""
    kinds = ("wrapped", *_REPAIRS)
    ids = {kind: [name for name in faults if kind in faults[name]] for kind in kinds}
    return [Message(f"corpus-repaired-{k}", essays=listed(ids[k], 5)) for k in ids if ids[k]]


def repaired(entries: list[Entry], held: Mapping[str, Essay]) -> tuple[list[Entry], list[str]]:
    """The essays without their faults. A text that the study has `held` as it is stays so."""
    result, found, left = [], {}, []
    for entry in entries:
        title, text = entry.unwrapped or (entry.title, entry.text)
        faults = faults_of(text) + ["wrapped"] * bool(entry.unwrapped)
        faults += ["radicals"] * layout.has_radicals(title + entry.task)
        old = held.get(entry.essay)
        if faults and old and (kept := still_clean(entry, held)).text == old.text:
            left += [entry.essay] * (mended(text, faults) != entry.text)
            result.append(kept)
            continue
        found[entry.essay] = faults
        title, text, task = (mended(part, faults) for part in (title, text, entry.task))
        result.append(replace(entry, title=title, text=text, task=task))
    notes = [Message("corpus-unrepaired", essays=listed(left, 5))] if left else []
    return result, [*repair_notes(found), *notes]


def check_language(entries: list[Entry], language: str) -> None:
    """The counts, the perturbations and the prompts are those of the study's language."""
    others = [e.essay for e in entries if layout.language_of_text(e.text) not in (None, language)]
    if others:
        code = "corpus-is-not-chinese" if language == "zh" else "corpus-is-chinese"
        raise InputError(code, essays=listed(others, 5))
    if language == "en" and (garbled := [e.essay for e in entries if layout.is_garbled(e.text)]):
        raise InputError("corpus-misread", essays=listed(garbled, 5))


def aside_notes(essays: list[Essay]) -> Iterator[str]:
    for kind in ("name", "mark"):
        found = {e.essay: a.text for e in essays for a in reversed(e.asides) if a.kind == kind}
        if found:
            line = quoted(next(iter(found.values())))
            yield Message(f"corpus-line-{kind}", essays=listed(found, 5), line=line)


def still_clean(entry: Entry, known: Mapping[str, Essay]) -> Entry:
    """The same file again does not bring back the asides that were removed from it."""
    if old := known.get(entry.essay):
        title, text = without_asides(entry.title, entry.text)
        if text == old.text and title in ("", old.title):
            return replace(entry, title=title, text=text)
    return entry


def flagged(essays: dict[str, Essay], language: str) -> dict[str, Essay]:
    repeats = find_duplicates({name: essay.text for name, essay in essays.items()}, language)
    result = {}
    for name, essay in essays.items():
        words = essay.text.split()
        flags = [repeats[name]] if name in repeats else []
        if (len("".join(words)) if language == "zh" else len(words)) < SHORT[language]:
            flags.append("short" if words else "empty")
        result[name] = essay.model_copy(update={"flags": flags})
    return result
