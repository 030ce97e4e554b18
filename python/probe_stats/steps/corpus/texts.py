"""Repair what is certainly no part of an essay's text, and point to what may not be."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from probe_stats.errors import listed, quoted
from probe_stats.messages import Message
from probe_stats.study.corpus_files import Entry
from probe_stats.study.records import Essay
from probe_stats.text import layout

_DOUBTS = {
    "radicals": layout.has_radicals,
    "spaces": layout.is_spaced,
    "traditional": layout.is_traditional,
    "wrapped": layout.is_hard_wrapped,
}
_LINES = {
    "name": re.compile(
        r"(?:^|[\s，,；;（(【])(?:学生|考生)?(?:姓\s*名|班\s*级|学\s*号|考\s*号|准考证号|座位号|作者"
        r"|指导[老教]师)\s*[:：]|^(?:(?:student )?name|student id|class)\s*:"
        r"|^.{0,12}[初高年][一二三级]\s*[（(]?\w{1,2}[）)]?\s*班\s*\w{0,4}$",
        re.IGNORECASE,
    ),
    "mark": re.compile(
        r"^[【\[（(]?(?:教师|老师|名师|作文)?(?:得分|分数|评分|总分|成绩|等级|评语|点评|批语|总评|简评"
        r"|score|grade|marks?|(?:teacher['’]?s? )?(?:comments?|feedback))\s*[:：】\]]"
        r"|^[（(]?(?:得分\s*)?\d{1,3}(?:\.\d)?\s*(?:分|/\s*\d{2,3}分?)[）)]?$",
        re.IGNORECASE,
    ),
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
    for kind, pattern in _LINES.items():
        found = {
            essay.essay: line
            for essay in essays
            for line in reversed([essay.title, *essay.text.split("\n")])
            if pattern.search(line[:60])
        }
        if found:
            line = quoted(next(iter(found.values())))
            notes.append(Message(f"corpus-line-{kind}", essays=listed(found, 5), line=line))
    return notes
