"""What stands above a Chinese essay's first paragraph: a heading, an epigraph or a greeting."""

import re
from functools import lru_cache

_DASH = "—―－─–-"
_LABEL = "题记|题 记|前记|引子|写在前面"
_ENDS_EPIGRAPH = re.compile(
    rf"(?:^|\W)(?:{_LABEL})\W*$|^\W?(?:{_LABEL})[:：】\]{_DASH}]"
    rf"|(?:^|[。！？!?.”…])\s*[{_DASH}]+\s*[^，。！？,.!?{_DASH}]{{2,20}}\W?$"
)
_LABEL_ALONE = re.compile(rf"[【\[]?(?:{_LABEL})[:：】\]]*")
_SALUTATION = re.compile(
    r"(?:(?:[尊亲敬]爱的|尊敬的|各位).{1,24}|[^，。,.]{0,6}(?:[爸妈们]|老师|先生|同学))[:：！!]"
)
_GREETING = re.compile(r"(?:你们?|您们?|大家)\w{0,2}好.{0,40}|见字如[面晤].?")
_SECTION = re.compile(r"[(（]?[一1][)）、.．]|第一")
_REACH = 6  # lines of verse in an epigraph
_LONGEST_EPIGRAPH = 200
LONGEST_TITLE = 20


def is_heading(line: str) -> bool:
    return len(line) <= LONGEST_TITLE and not re.search(r"[。.，,：:；;…！!]$", line)


def is_addressed(text: str) -> bool:
    """Whether it is a letter or a speech."""
    return any(map(_SALUTATION.fullmatch, text.split("\n")[:3]))


@lru_cache(maxsize=16)
def front_length(text: str, title: str) -> int:
    """How many characters come before the first paragraph. Never the whole text."""
    *lines, _ = text.split("\n")
    if not lines:
        return 0
    names_it = lines[0] in title or not 0 < len(title) <= LONGEST_TITLE
    at = int(lines[0] == title or (names_it and is_heading(lines[0])))
    at *= not _SECTION.match(lines[0])
    for end in range(at + 1, min(at + _REACH, len(lines)) + 1):
        if (
            _ENDS_EPIGRAPH.search(lines[end - 1])
            and len("".join(lines[at:end])) <= _LONGEST_EPIGRAPH
        ):
            at = end + bool(end == at + 1 and _LABEL_ALONE.fullmatch(lines[at]))
    if lines[at:] and _SALUTATION.fullmatch(lines[at]):
        at += 1 + bool(lines[at + 1 :] and _GREETING.fullmatch(lines[at + 1]))
    return sum(len(line) + 1 for line in lines[:at])
