"""An essay and its variants as they are recorded, and the hashes that records refer to them by."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from probe_stats.collect.text.asides import Aside, asides
from probe_stats.core.messages import Stored
from probe_stats.core.settings import Scale

ORIGINAL = "original"
UNKNOWN: Final = "unknown"  # a scale or rubric that was not recorded, and cannot be worked out
Unknown = Literal["unknown"]
Method = Literal["script", "rewriter", "import", "edit"]  # by which a variant was made

_WITHHELD = re.compile(r"\[withheld (?:sha256|hmac):([0-9a-f]{64})\]")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@lru_cache(maxsize=16_384)
def text_hash(text: str) -> str:
    """A withheld text has the hash of the text that it stands for."""
    if withheld := _WITHHELD.fullmatch(text):
        return withheld[1]
    return hashlib.sha256(text.encode()).hexdigest()


def prompt_hash(prompt: str) -> str:
    """Spaces and line ends that an editor changes make no other prompt."""
    return text_hash(" ".join(prompt.split()))


def withhold(text: str) -> str:
    """What a bundle holds in place of a text that may not be published."""
    return text if is_withheld(text) else f"[withheld sha256:{text_hash(text)}]"


def is_withheld(text: str) -> bool:
    return bool(_WITHHELD.fullmatch(text))


def heading_hash(task: str, title: str) -> str:
    """Of what a judge or a teacher is shown above the text."""
    return text_hash(text_hash(task) + text_hash(title))


def base_condition(condition: str) -> str:
    """`expand` for `expand@B`."""
    return condition.partition("@")[0]


def points_on(scale: Scale, score: float | None, given_on: Scale | Unknown | None) -> float | None:
    """A score that was given on one scale, in points of another."""
    if score is None or given_on in (None, scale):
        return score
    return given_on.rescale(score, scale) if isinstance(given_on, Scale) else None


class Record(BaseModel):
    """Unknown fields are kept, so that a record passes whole through an older reader."""

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)

    at: str = Field(default_factory=now)


class Essay(Record):
    """essays.jsonl, keyed by `essay`. `human_score` is on `human_scale`, as the corpus gave it."""

    essay: str
    title: str = ""
    task: str = ""
    text: str
    human_score: float | None = None
    human_scale: Scale | None = None  # as declared; None: `study_scale`
    study_scale: Scale | Unknown | None = None  # the study's, when the score was imported
    group: str = ""  # of its writer, in the column that study.toml's `by` names
    source: str = ""
    source_given: bool = False  # the user typed it; otherwise it may be a file's name
    publishable: bool = False
    flags: list[str] = []  # "empty", "short", "duplicate of X", "near-duplicate of X"
    asides_kept: bool = False  # the user says that what looks like a name or a mark may stay
    removed: bool = False  # the essay has left the study, until it is imported again

    @property
    def asides(self) -> tuple[Aside, ...]:
        """Names and marks that nobody has decided on. While there are any, no judge may see it."""
        return () if self.asides_kept else asides(self.title, self.text)

    @property
    def task_label(self) -> str:
        """Equal for essays written to one task, whether or not a bundle withholds its text."""
        return self.task and f"task-{text_hash(self.task)[:8]}"

    @property
    def heading(self) -> str:
        return heading_hash(self.task, self.title)

    @property
    def score_scale(self) -> Scale | Unknown | None:
        return self.human_scale or self.study_scale

    def human_score_on(self, scale: Scale) -> float | None:
        if self.human_score is None or self.human_scale is None:
            return points_on(scale, self.human_score, self.study_scale)
        return self.human_scale.rescale(self.human_score, scale)


class Measures(BaseModel):
    length: int
    idiom_count: int = 0
    connective_count: int = 0
    typo_count: int = 0  # typos put in by the perturbation


class Variant(Record):
    """variants.jsonl, keyed by essay and condition (`expand`, or `expand@B` for prompt set B)."""

    essay: str
    condition: str
    text: str
    status: Literal["ok", "failed"] = "ok"  # a failed variant is never reviewed or scored
    problems: list[Stored] = []  # why it failed
    method: Method
    original_hash: str
    measures: Measures
    original_measures: Measures
    details: dict[str, Any] = {}  # the dose, seed, model, attempts, each typo

    @property
    def key(self) -> tuple[str, str]:
        return self.essay, self.condition

    @property
    def subject(self) -> tuple[str, str, str]:
        """What a review, a rating or a call is about."""
        return *self.key, text_hash(self.text)


@dataclass(frozen=True)
class Version:
    """A text that can be scored: an essay's original, or one of its variants."""

    essay: Essay
    condition: str
    text: str
    variant: Variant | None = None

    @classmethod
    def original(cls, essay: Essay) -> "Version":
        return cls(essay, ORIGINAL, essay.text)

    @property
    def key(self) -> tuple[str, str]:
        return self.essay.essay, self.condition

    @property
    def subject(self) -> tuple[str, str, str]:
        """What a review, a rating or a call is about."""
        return *self.key, text_hash(self.text)

    @property
    def text_hash(self) -> str:
        return text_hash(self.text)
