"""A message is a code with values. Its words are in `en/` and `zh/`, and the edge picks which."""

import locale
import os
import re
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from numbers import Integral, Real
from typing import Annotated, Any

from probe_stats.core.messages import catalogue
from probe_stats.core.messages.actions import Action, actions_for

# Set by a face that serves each request in its own language.
SPOKEN: ContextVar[str | None] = ContextVar("language", default=None)


class Message(str):
    """As a string it is the English text, so that JSON and CSV never change with the language.

    An f-string, `+` or `join` gives plain English. Nest it as a value, or use `joined`.
    """

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: object) -> "Message":
        plain = {name: _plain(value) for name, value in values.items()}
        message = super().__new__(cls, _render(code, plain, "en"))
        message.code, message.values = code, plain
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.values


def as_message(text: str, values: dict[str, object]) -> str:
    """For a function that takes a code with its values, a Message or a plain sentence alike."""
    is_code = not isinstance(text, Message) and (values or catalogue.has(text))
    return Message(text, **values) if is_code else text


def joined(parts: Iterable[object], by: str = "comma") -> Message:
    """One message of several. `by` is comma, semicolon, space (for sentences), line, and, or."""
    return Message(f"join-{by}", parts=[part for part in parts if part != ""])


def current_language() -> str:
    names = ("PROBE_STATS_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    system = locale.getlocale()[0] if sys.platform == "win32" else None
    chosen = next(filter(None, (SPOKEN.get(), *map(os.environ.get, names), system)), "en")
    return "zh" if chosen.lower().startswith(("zh", "chinese")) else "en"


def words(text: str, language: str | None = None, commands: bool = True) -> str:
    """A Message in the given language, or else the user's. Any other string is unchanged.

    Its actions follow it as commands, a line each, unless the reader has no terminal.
    """
    language = language or current_language()
    if isinstance(text, Message) and not (language == "en" and commands):
        return _render(text.code, text.values, language, commands)
    return str(text)


def actions_of(text: object) -> list[Action]:
    """What a message, and any message inside it, asks its reader to do."""
    if isinstance(text, Message):
        return actions_of(list(text.values.values())) + actions_for(text.code, text.values)
    return [own for item in text for own in actions_of(item)] if isinstance(text, list) else []


def code_of(text: object) -> str | None:
    return text.code if isinstance(text, Message) else None


def to_stored(value: Any) -> Any:
    """The form for records: {"code": ..., "values": {...}}. A plain sentence stays a string."""
    if isinstance(value, Message):
        return {"code": value.code, "values": {k: to_stored(v) for k, v in value.values.items()}}
    return [to_stored(item) for item in value] if isinstance(value, list) else value


def from_stored(value: Any) -> Any:
    if not isinstance(value, dict):
        return [from_stored(item) for item in value] if isinstance(value, list) else value
    try:
        return Message(value["code"], **{k: from_stored(v) for k, v in value["values"].items()})
    except (LookupError, TypeError, AttributeError):  # another release's message must still open
        return str(value)


class _StoredField:
    def __get_pydantic_core_schema__(self, _source: object, _handler: object) -> Any:
        from pydantic_core import core_schema as schema

        def read(value: object, as_string: Any) -> str:
            return value if isinstance(value := from_stored(value), Message) else as_string(value)

        write = schema.plain_serializer_function_ser_schema(to_stored)
        return schema.no_info_wrap_validator_function(
            read, schema.str_schema(), serialization=write
        )


Stored = Annotated[str, _StoredField()]  # a pydantic field that keeps a Message; `str` would not


def _plain(value: object) -> Any:
    if isinstance(value, BaseException):
        value = getattr(value, "message", value)
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else str(value)


def _render(code: str, values: dict[str, Any], language: str, commands: bool = True) -> str:
    def shown(value: Any) -> str | int:
        if isinstance(value, list):
            return _render("join-comma", {"parts": value}, language, commands)
        if isinstance(value, bool | float):
            return f"{value:.15g}" if isinstance(value, float) else str(value).lower()
        return value if isinstance(value, int) else words(value, language, commands)

    if code.startswith("join-"):
        return catalogue.text(code, language).join(str(shown(part)) for part in values["parts"])
    text = catalogue.text(code, language, {name: shown(value) for name, value in values.items()})
    actions = actions_for(code, values) if commands else []
    return "\n  ".join([text, *(_placeholders(action.command, language) for action in actions)])


def _placeholders(command: str, language: str) -> str:
    """The words that stand for what the reader must fill in, in the reader's language."""
    if language == "en":
        return command
    return re.sub(
        r"(?<= )(ASAP_FILE|ESSAYS|FILE|REASON|SCORE_SHEET)(?= |$)",
        lambda found: catalogue.text("cli-placeholder", language, {"word": found[1]}),
        command,
    )
