"""What stands in an essay's file and is no part of the essay: names, classes, marks, comments."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from probe_stats.collect.text.chinese import is_name, words
from probe_stats.collect.text.front import is_heading
from probe_stats.collect.text.lists import word_list
from probe_stats.core.diff import likeness

_EDGE = 3  # lines at either end, where an aside needs no label
_SHORT = 40
_STOPS = tuple("。！？!?”….")
_DOUBLE_SURNAMES = ("欧阳", "司马", "上官", "诸葛", "司徒", "皇甫", "夏侯", "慕容", "令狐", "尉迟")
_NUMBER = r"[\d一二三四五六七八九十]"
_CLASS = (
    rf"(?:(?:[初高][一二三123]|{_NUMBER}{{1,4}}\s*(?:年级|年|级|届)|[七八九](?=[(（]))\s*)?"
    rf"[(（]?\s*{_NUMBER}{{1,4}}\s*[)）]?\s*班|[初高][一二三](?:年级|\s*[(（]\d+[)）])|[七八九]年级"
)
_SCHOOL = rf"中学|学校|附中|高中|初中|{_NUMBER}中(?!\w{{4}})"
_WRITER = (
    r"(?:学生|考生)?(?:姓\s*名|名字|班\s*级|班别|年级|学\s*号|[准]?考证?号|座位?号|学校|作者|署名|撰稿人?"
    r"|演讲[人者]|倡议人|写信人|(?:指导|辅导|任课)[老教]师)\s*[:：]"
    r"|(?:(?:student )?name|student (?:id|no\.?)|class|teacher|author)\s*:"
)
_SCORE = (
    r"(?:作文|本文|最终)?(?:得\s*分|分\s*数|评\s*分|总\s*分|打分|成\s*绩|等\s*[级第]|score|grade|marks?)"
    r"\s*(?:[:：】\]]\s*(?:\d|[A-F](?![a-z])|[优良中差甲乙丙]|[一二三四]类|及格)|\d[\d./]*分?(?=\W*$))"
)
_COMMENT = (
    r"(?:(?:教师|老师|名师|专家|作文|阅卷|教师总|老师的)?(?:评\s*语|点\s*评|批\s*语|批注|[总简短师]评|[旁眉总师]批"
    r"|评析|修改[建意][议见])|(?:教师|老师)(?:评价?|批改?|意见|寄语|建议)"
    r"|(?:teacher['’]?s? )?(?:comments?|feedback))\s*(?:[:：】\]]|$)"
)
_BARE_MARK = (
    r"[(（【]?\s*(?:\d{1,3}(?:\.\d)?\s*(?:分|/\s*\d{2,3}\s*分?)|[2-9]\d(?:\.\d)?|[A-D][+＋－-]+|[AB]"
    r"|[优良][秀好+＋-]?|已?阅|[一二三四]类[文卷][上中下]?|\d\d(?:\s*\+\s*\d\d?)+\s*=\s*\d\d分?)\s*[)）】]?"
)
_OPEN = r"[(（【\[]"
_ASSESSES = re.compile(
    "立意|结构|论证|论据|论点|层次|中心|书写|卷面|文笔|选材|首尾呼应|点题|扣题|切题|条理|语言|语句|小作者"
    "|构思|描写|亮点"
)
_OF_THE_ESSAY = re.compile(r"本文|小作者|^(?:[这本]篇(?:文章|作文|习作)|[该此全]文|文章|作者)")

Kind = Literal["name", "mark"]
# Each is tried on a line, and what it matches is the aside. A label makes the rest of the line one.
_ANYWHERE: list[tuple[Kind, str]] = [
    ("mark", rf"{_OPEN}(?:{_COMMENT}|{_SCORE})[^()（）【】\[\]]+[)）】\]]"),
    ("name", rf"{_OPEN}(?:{_WRITER})[^()（）【】\[\]]+[)）】\]]$"),
    ("mark", rf"(?:^|(?<=[。！？!?”…\s])){_OPEN}?(?:{_COMMENT}).*"),
    (
        "mark",
        rf"(?:^|(?<=[。！？!?”…\s])){_OPEN}?(?:{_SCORE})[^。.]{{0,{_SHORT}}}(?:\.\d.{{0,9}})?[。.]?$",
    ),
    ("name", rf"(?:^|(?<=[。！？!?”…\s])){_OPEN}?(?:{_WRITER}).{{0,{2 * _SHORT}}}$"),
]
# In each of those, a label's letter comes before a colon, a bracket, a figure or the line's end.
_LETTERS = "".join(filter(str.isalpha, _WRITER + _SCORE + _COMMENT))
_MAY_BE_LABELLED = re.compile(rf"[{_LETTERS}A-Z]\.?\s*(?:[:：】\]\d]|$)")
_AT_AN_EDGE: list[tuple[Kind, str]] = [
    (
        "mark",
        rf"^{_BARE_MARK}$|(?<=[。！？!?”…\s]){_OPEN}?\d{{1,3}}\s*分[)）】]?$|[(（]\d\d分[)）]$",
    ),
    (
        "name",
        r"^(?:学号|考号)?\s*\d{6,}\s*\w{0,4}$|^文\s*[/／]\s*\w{2,4}$|^[Bb]y(?: [A-Z]\w+){2,3}$",
    ),
]
# Without a colon, a label counts only if a person's name follows it and ends the line.
_SIGNED = re.compile(
    r"(?:^|(?<=[\s。！？!?”》…])|[—\-(（]+)(?:考生|学生|作者|姓名|署名|文/)\s*(?P<name>\w{2,4})[)）]?$"
)
_PLACE = re.compile(
    rf"[—\-(（]*(?:\w{{2,4}}[\s，,:：]+)?\w{{0,16}}?(?:{_CLASS}|{_SCHOOL})"
    rf"(?:[\s，,]*(?:{_CLASS}|[初高][一二三]))*[\s，,:：]*(?:\d+号?\s*)?(?P<name>\w{{0,4}})[\s\d号)）]*"
)


class Aside(NamedTuple):
    kind: Kind
    line: int  # the title is line 0
    text: str


@lru_cache(maxsize=4096)
def asides(title: str, text: str) -> tuple[Aside, ...]:
    lines, found = [title, *text.split("\n")], list[Aside]()
    for number, line in enumerate(lines):
        at_edge = number <= _EDGE or number >= len(lines) - _EDGE
        is_late = number > len(lines) / 2
        if found and found[-1].line == number - 1 and _runs_on(found, lines) and line:
            found.append(Aside("mark", number, line))
        elif at_edge and _is_signature(lines, number):
            found.append(Aside("name", number, line))
        elif at_edge and is_late and _is_assessment(line):
            found.append(Aside("mark", number, line))
        else:
            found += _within(line, number, at_edge)
    return tuple(found)


def added_asides(title: str, before: str, after: str) -> list[Aside]:
    """Those of a rewritten text that the text before it lacks."""
    own = asides(title, before)
    return [
        aside
        for aside in asides(title, after)
        if aside.line and aside.text not in before and aside.text != title
        # A line that was kept as the writer's own may come back reworded.
        if not any(likeness(aside.text, kept.text) > 0.8 for kept in own)
    ]


def without_asides(title: str, text: str) -> tuple[str, str]:
    """If a name stood where the title is read from, the heading under it becomes the title."""
    lines = [title, *text.split("\n")]
    for aside in asides(title, text):
        head, _, tail = lines[aside.line].rpartition(aside.text)
        lines[aside.line] = (head + tail).strip()
    body = [line for line in lines[1:] if line]
    if title and not lines[0] and body[1:] and is_heading(body[0]):
        return body[0], "\n".join(body[1:])
    return lines[0], "\n".join(body)


def _within(line: str, number: int, at_edge: bool) -> list[Aside]:
    found = []

    def take(patterns: list[tuple[Kind, str]]) -> None:
        nonlocal line
        for kind, pattern in patterns:
            for match in re.findall(pattern, line, re.IGNORECASE):
                found.append(Aside(kind, number, match))
                line = "".join(line.rpartition(match)[::2]).rstrip()

    if _MAY_BE_LABELLED.search(line):
        take(_ANYWHERE)
    if not at_edge or line.endswith(_STOPS):  # an aside without a label ends its line
        return found
    take(_AT_AN_EDGE)
    if tail := re.search(rf"(?<=[。！？!?”…\s])[—\-(（]*(?:{_CLASS}).{{0,8}}$", line):
        found += [Aside("name", number, tail[0])] * bool(_PLACE.fullmatch(tail[0]))
    if (signed := _SIGNED.search(line)) and _is_person(signed["name"]):
        found.append(Aside("name", number, signed[0]))
    return found


def _runs_on(found: list[Aside], lines: list[str]) -> bool:
    """A comment that is labelled in the essay's second half goes on to the end of the file."""
    return any(
        re.match(rf"{_OPEN}?(?:{_COMMENT})", aside.text, re.IGNORECASE)
        and aside.text == lines[aside.line]
        and len("".join(lines[: aside.line])) > len("".join(lines[aside.line :]))
        and not re.fullmatch(r"[(（\[].*[)）\]]", aside.text)
        for aside in found
    )


def _is_signature(lines: list[str], number: int) -> bool:
    """A class or a school with at most a name beside it, or a name with at most a number."""
    line = lines[number]
    if not 2 <= len(line) <= _SHORT:
        return False
    if number == 0 and not (lines[2:] and is_heading(lines[1])):
        # With no heading under it, this is the title: it may be 我的中学, or 司马迁.
        return bool(re.match(_CLASS, line) and _PLACE.fullmatch(line))
    if place := _PLACE.fullmatch(line):
        name = place["name"]
        return _is_person(name) or (bool(re.search(_CLASS, line)) and not _is_prose(name))
    # Near the top, a dash gives the author of an epigraph.
    signed = number > _EDGE and re.fullmatch(r"(?:[—\-]+|[\w ]+[\s：:])(\w{2,4})", line)
    alone = re.sub(r"[\s，,(（]*(?:\d{6,}|\d+号)$", "", line.strip("()（） "))
    return _is_person(alone) or bool(signed and _is_person(signed[1]))


def _is_prose(ending: str) -> bool:
    return ending.startswith(tuple("的里上是"))


def _is_person(name: str) -> bool:
    name = "".join(name.split())
    if not re.fullmatch("[一-鿿]{2,4}", name):
        return False
    (word, tag), *rest = words(name)
    if not rest:
        return is_name(word, tag) and tag != "ns"
    if word in _DOUBLE_SURNAMES:
        return True
    return len(name) <= 3 and (word[0] in word_list("zh/surnames.txt") or tag == "nr")


def _is_assessment(line: str) -> bool:
    """A comment without its label still speaks of the essay, in a teacher's terms."""
    terms = len(set(_ASSESSES.findall(line)))
    return terms >= (2 if _OF_THE_ESSAY.search(line) or len(line) <= _SHORT else 5)
