"""Repair what is certainly no part of an essay's text, and point to what may not be."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from probe_stats.errors import listed, quoted
from probe_stats.messages import Message
from probe_stats.study.corpus_files import Entry
from probe_stats.study.duplicates import find_duplicates
from probe_stats.study.records import Essay
from probe_stats.text import layout
from probe_stats.text.asides import without_asides

SHORT = {"zh": 100, "en": 50}  # characters, words
_DOUBTS = {
    "radicals": layout.has_radicals,
    "spaces": layout.is_spaced,
    "traditional": layout.is_traditional,
    "wrapped": layout.is_hard_wrapped,
}


def repaired(entries: list[Entry], known: Mapping[str, Essay]) -> tuple[list[Entry], list[str]]:
    """Without look-alike radicals and OCR's spaces. A text that the study holds stays as it is."""
    result = []
    changed: defaultdict[str, dict[str, None]] = defaultdict(dict)  # ids, in order
    for entry in entries:
        old, is_spaced = known.get(entry.essay), layout.is_spaced(entry.text)
        for field in ("text", "title", "task"):
            if (text := getattr(entry, field)) == getattr(old, field, ""):
                continue
            if layout.has_radicals(text):
                text = layout.without_radicals(text)
                changed["radicals"][entry.essay] = None
            if is_spaced:
                text = layout.without_spaces(text)
                changed["spaces"][entry.essay] = None
            entry = replace(entry, **{field: text})
        result.append(entry)
    notes = [Message(f"corpus-repaired-{k}", essays=listed(ids, 5)) for k, ids in changed.items()]
    return result, [*notes]


def text_doubts(essays: list[Essay]) -> list[str]:
    notes: list[str] = []
    for kind, shows in _DOUBTS.items():
        if ids := [essay.essay for essay in essays if shows(essay.text)]:
            notes.append(Message(f"corpus-text-{kind}", essays=listed(ids, 5)))
    for kind in ("name", "mark"):
        found = {e.essay: a.text for e in essays for a in reversed(e.asides) if a.kind == kind}
        if found:
            line = quoted(next(iter(found.values())))
            notes.append(Message(f"corpus-line-{kind}", essays=listed(found, 5), line=line))
    return notes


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
