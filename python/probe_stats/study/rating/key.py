"""Which text stands under which code on a teacher's form. It never leaves the study folder."""

import secrets
from collections.abc import Callable, Container, Sequence

from pydantic import BaseModel

from probe_stats.collect.records import ORIGINAL
from probe_stats.core.settings import Scale
from probe_stats.core.tables import fold
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.records import Purpose
from probe_stats.study.folder.study_folder import StudyFolder

FILE = "private/rating_key.json"

# No vowels, so no words; nothing that a spreadsheet takes for a number or a date.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRSTVWX", "23456789"


class RatingSlot(BaseModel, frozen=True):
    """One text, for one teacher, in one sitting."""

    purpose: Purpose
    teacher: str
    sitting: int
    essay: str
    condition: str
    text_hash: str
    scale: Scale
    rubric: str = ""  # this and `heading` are hashes, as in a rating
    heading: str = ""

    @property
    def subject(self) -> tuple[str, ...]:
        return self.purpose, self.teacher, self.essay, self.condition, self.text_hash


class Plan(BaseModel):
    """What is being rated. Once forms are out it stays, however the study grows."""

    essays: list[str]
    conditions: list[str]  # the original first
    teachers: int
    asked: int | None = None  # essays asked for, which may be more than there were
    codes: list[str] = []  # of the latest export


class RatingKey(BaseModel):
    plans: dict[Purpose, Plan] = {}
    slots: dict[str, RatingSlot] = {}  # by code; no code is ever dropped, so no form goes stale


def rated_conditions(config: Config, names: Sequence[str] | None) -> tuple[list[str], list[str]]:
    """Those named, or else all but the controls; and the names that are no condition."""
    wanted, known = names or config.probes, {*map(fold, [*config.conditions, ORIGINAL, "原文"])}
    chosen = [name for name in config.conditions if fold(name) in map(fold, wanted)]
    return chosen, [name for name in wanted if fold(name) not in known]


def read_key(study: StudyFolder) -> RatingKey:
    key = study.read_document(FILE, RatingKey) or RatingKey()
    return _renamed(key, lambda name: study.names.today("condition", name))


def write_key(study: StudyFolder, key: RatingKey) -> None:
    study.names.save()
    study.write_document(FILE, _renamed(key, lambda name: study.names.recorded("condition", name)))


def _renamed(key: RatingKey, name: Callable[[str], str]) -> RatingKey:
    return RatingKey(
        plans={
            purpose: plan.model_copy(update={"conditions": [*map(name, plan.conditions)]})
            for purpose, plan in key.plans.items()
        },
        slots={
            code: slot.model_copy(update={"condition": name(slot.condition)})
            for code, slot in key.slots.items()
        },
    )


def new_code(taken: Container[str]) -> str:
    """Not from the seed, which is published, and which another study may share."""
    while True:
        code = "T-" + "".join(map(secrets.choice, (_LETTERS, _LETTERS, _DIGITS) * 2))
        if code not in taken:
            return code


def latin_square(size: int, row: int) -> list[int]:
    """The version that each sitting shows. Any `size` rows in a run make a Latin square.

    It is Williams's square, in which each version follows every other equally often; for an odd
    size that takes two runs, the second backwards.
    """
    order = [(row + ((k + 1) // 2 if k % 2 else -k // 2)) % size for k in range(size)]
    return order[::-1] if size % 2 and row // size % 2 else order
