"""The user's planned comparisons: weighted sums of conditions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.output.table import N_ESSAYS, P_HOLM, P_VALUE, Column
from probe_stats.effects.questions.question import (
    ESTIMATE,
    Ask,
    Outline,
    Series,
    StudyQuestion,
    question_table,
    register,
    several,
)

if TYPE_CHECKING:
    from probe_stats.effects.questions.answers import Answer
    from probe_stats.effects.questions.asked import Coder

_CONTRAST = Column("contrast", value=lambda row: row.get("expression", row["contrast"]))


def _weights(*arguments: Any) -> dict[str, dict[str, float]]:
    from probe_stats.effects.questions.expressions import read_contrasts

    return read_contrasts(*arguments)


@register
class Contrasts(StudyQuestion):
    name, metavar, default = "contrast", "NAME=SUM", ()
    takes = str | Sequence[str] | Mapping[str, str]
    key, setting = "contrasts", list[str]
    tables = (question_table("contrasts", _CONTRAST, N_ESSAYS, ESTIMATE, P_VALUE, P_HOLM),)
    row_keys = "judge", "expression"
    place, section_place = 2, 4
    r_files, r_labels = ("contrasts.R", "expressions.R"), ("contrast",)

    def tidied(self, value: Any) -> list[str]:
        is_named = isinstance(value, Mapping)
        return [f"{name}={text}" for name, text in value.items()] if is_named else several(value)

    def answer(self, value: list[str], found: "Answer") -> None:
        from probe_stats.effects.fit.design import Contrast
        from probe_stats.effects.questions.answers import CONTRAST_COLUMNS

        asked = [
            ({"contrast": name, "condition": None}, Contrast(name, [*found.design.members], own))
            for name, own in _weights(value, found.design.conditions).items()
        ]
        rows = found.with_holm(found.contrast_rows("contrasts", asked), "judge")
        found.add("contrasts", rows, ("judge", "contrast", *CONTRAST_COLUMNS))

    def for_r(self, value: list[str], coder: "Coder") -> list[str]:
        return [
            f"{coder.code(name)}="
            + " + ".join(f"{weight!r} * `{coder.conditions[c]}`" for c, weight in own.items())
            for name, own in _weights(value, [*coder.conditions]).items()
        ]

    def check_conditions(self, value: list[str], conditions: list[str]) -> None:
        try:
            _weights(value, conditions, "questions.contrasts")
        except InputError as error:
            raise InputError("register-bad-contrast", cause=error.message) from None

    def preregistered(
        self, value: list[str], series: Mapping[str, Series], escaped: Callable[[str], str]
    ) -> Iterator[str]:
        return (Message("question-prereg-contrasts", text=escaped(text)) for text in value)

    def asks(self, planned: Any, current: Any, study: Outline) -> Iterator[Ask]:
        """Two Holm families, so that a later contrast cannot move a registered one's p-value."""
        seen = []
        for is_planned, given in ((True, planned), (False, current)):
            texts = []
            for text in given or ():
                try:
                    weights = _weights([text], study.conditions)
                except InputError:  # one of its conditions has no score, or has left the study
                    yield Ask(None, is_planned, text)
                    continue
                if weights not in seen:
                    seen.append(weights)
                    texts.append(text)
            if texts:
                yield _family(texts, is_planned, study)


def _family(texts: list[str], planned: bool, study: Outline) -> Ask:
    weights = _weights(texts, study.conditions)
    typed = dict(zip(weights, texts, strict=True))
    return Ask(
        texts,
        planned,
        parts=texts,
        labels=lambda row: {"expression": typed[row["contrast"]]},
        conditions=lambda row: weights[row["contrast"]],
    )
