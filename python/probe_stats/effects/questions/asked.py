"""The questions that a user asked: their values by name, their answers, and the same for R."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from probe_stats.core.checks import DISAGREE, UNCHECKED
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.effects.engines.paired_lme4 import codes
from probe_stats.effects.fit.replicate import Further
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.question import questions, several

Asked = Mapping[str, Any]
F = TypeVar("F", bound=Callable[..., Any])


def with_keywords(function: F) -> F:
    """Show each question's keyword, in place of `**keywords`, to `help` and to `typed`."""
    signature = inspect.signature(function)
    *parameters, rest = signature.parameters.values()
    del function.__annotations__[rest.name]
    for own in (own for own in questions().values() if not own.secondary):
        given = {"default": own.default, "annotation": own.takes}
        parameters.append(inspect.Parameter(own.name, rest.KEYWORD_ONLY, **given))
        function.__annotations__[own.name] = own.takes
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


def asked_by(keywords: Mapping[str, Any], secondary: Any = ()) -> Asked:
    """From the arguments of `fit`, in the order of the results."""
    known = [name for name, own in questions().items() if own.secondary]
    if unknown := [name for name in several(secondary) if name not in known]:
        raise InputError("secondary-unknown", names=listed(unknown), known=listed(known))
    given = {**keywords, **dict.fromkeys(several(secondary), True)}
    values = {name: own.tidied(given.get(name, own.default)) for name, own in questions().items()}
    return {name: value for name, value in values.items() if value or value == ""}


def columns_of(asked: Asked) -> dict[str, str]:
    """The further columns to read, each with the flag that asks for it."""
    pairs = ((questions()[name], value) for name, value in asked.items())
    return {column: own.flag for own, value in pairs for column in own.columns(value)}


def answer(found: Answer, asked: Asked) -> Answer:
    own = [questions()[name] for name in asked]
    if found.design.clustered and (
        flags := [question.flag for question in own if question.by_essay]
    ):
        raise InputError("secondary-unclustered", flags=joined(flags, "and"))
    for question in own:
        found.extras[question.name] = question.answer(asked[question.name], found)
        for name in () if question.secondary else (table.name for table in question.tables):
            for row in found.tables[name].to_dict("records"):
                if row["check"] in (DISAGREE, UNCHECKED):
                    state, label = Message("fit-word", word=row["check"]), f"{name}, {row['judge']}"
                    why = row["check_detail"]
                    found.notes.append(Message("fit-marked", label=label, state=state, why=why))
    return found


class Coder:
    """Gives R a code in place of each of the user's names, and remembers what the codes mean.

    With `own_columns`, the columns are ours and hold numbers, so they keep their names.
    """

    def __init__(self, scores: Answer, own_columns: bool = False) -> None:
        self.columns, self.conditions = scores.columns, codes(scores.design.conditions)
        self._scored, self._own_columns = scores.design.calls["score"].notna(), own_columns
        self._codes: dict[str, str] = {}
        self._data: dict[str, Any] = {}

    def code(self, label: str) -> str:
        return self._codes.setdefault(label, f"x{len(self._codes) + 1}")

    def column(self, name: str) -> str:
        cells = self.columns[name]
        coded = cells if cells.dtype == float else cells.map(self.code, na_action="ignore")
        name = name if self._own_columns else self.code(str(cells.name))
        self._data[name] = coded[self._scored].to_numpy()
        return name

    def further(self, asked: Asked) -> Further:
        """The same questions for replicate.R."""
        own = [questions()[name] for name in asked if not questions()[name].secondary]
        given = {question.name: question.for_r(asked[question.name], self) for question in own}
        meanings = {code: label for label, code in self._codes.items()}
        labels = {column: meanings for question in own for column in question.r_labels if meanings}
        return Further({name: x for name, x in given.items() if x is not None}, self._data, labels)
