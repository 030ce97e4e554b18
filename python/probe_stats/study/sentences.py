"""Format 1 first stored English sentences. This is the one place that turns them into messages."""

import re
from functools import partial
from typing import Annotated

from pydantic import AfterValidator

from probe_stats.messages import Message, Stored, catalogue, joined

_PLACE = re.compile(r"\{ \$(\w+) \}")
_PATTERNS = {
    "how": "changed|added|removed",
    "state": r"passed|failed|changed|not \w+",
}


def _recognised(family: str, text: str) -> str:
    """The first message of `record-FAMILY-...` whose English is this text, or else the text."""
    if isinstance(text, Message):
        return text
    for code, english in catalogue.entries("record", "en").items():
        if code.startswith(f"record-{family}-") and (found := re.fullmatch(_regex(english), text)):
            return Message(code, **{k: _value(k, v) for k, v in found.groupdict().items()})
    return text


def _regex(english: str) -> str:
    parts = _PLACE.split(english)  # words and names of values, in turn
    return "".join(
        f"(?P<{part}>{_PATTERNS.get(part, '.+?')})" if n % 2 else re.escape(part)
        for n, part in enumerate(parts)
    )


def _value(name: str, text: str) -> str:
    if name == "states":
        return joined(_recognised("gate", part) for part in text.split(", "))
    return _recognised("value", text) if name in ("old", "new", "names") else text


def essay_source(text: str) -> str:
    """A source that probe-stats wrote itself can be translated. A user's stays as it is."""
    return _recognised("source", text)


SdSource = Annotated[Stored, AfterValidator(partial(_recognised, "sd"))]
Reason = Annotated[Stored, AfterValidator(partial(_recognised, "reason"))]
Change = Annotated[Stored, AfterValidator(partial(_recognised, "change"))]
