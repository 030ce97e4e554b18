"""The records of a study other than its calls. In each file the last record for a key holds."""

import hashlib
import re
from typing import Any, Final, Literal

from pydantic import BaseModel

from probe_stats.collect.text.asides import Aside, asides
from probe_stats.core.messages import Stored
from probe_stats.core.settings import Scale
from probe_stats.study.folder.log import Record

UNKNOWN: Final = "unknown"  # a scale or rubric that was not recorded, and cannot be worked out
Unknown = Literal["unknown"]
Purpose = Literal["blind", "reference"]

_WITHHELD = re.compile(r"\[withheld (?:sha256|hmac):([0-9a-f]{64})\]")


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
    return text if _WITHHELD.fullmatch(text) else f"[withheld sha256:{text_hash(text)}]"


def heading_hash(task: str, title: str) -> str:
    """Of what a judge or a teacher is shown above the text."""
    return text_hash(text_hash(task) + text_hash(title))


def span(scale: Scale) -> str:
    return f"{scale.min:g}–{scale.max:g}"


def _points(score: float | None, given_on: Scale | Unknown | None, scale: Scale) -> float | None:
    if score is None or given_on in (None, scale):
        return score
    return given_on.rescale(score, scale) if isinstance(given_on, Scale) else None


class Essay(Record):
    """essays.jsonl, keyed by `essay`. `human_score` is on `human_scale`, as the corpus gave it."""

    essay: str
    title: str = ""
    task: str = ""
    text: str
    human_score: float | None = None
    human_scale: Scale | None = None  # as declared; None: `study_scale`
    study_scale: Scale | Unknown | None = None  # the study's, when the score was imported
    source: str = ""
    source_given: bool = False  # the user typed it; otherwise it may be a file's name
    publishable: bool = False
    flags: list[str] = []  # "empty", "short", "duplicate of X", "near-duplicate of X"
    asides_kept: bool = False  # the user says that what looks like a name or a mark may stay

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
            return _points(self.human_score, self.study_scale, scale)
        return self.human_scale.rescale(self.human_score, scale)


class Freeze(Record):
    """freeze.json: the sample, and the human SD on the study's scale."""

    essays: list[str]
    reserve: list[str] = []  # in the order in which they join the sample
    human_sd: float
    human_sd_source: Stored
    seed: int
    scale: Scale | None = None  # the study's scale when the SD was fixed
    reference_scores: dict[str, float] = {}  # teachers' means, which replace the corpus's scores
    human_sd_kept: bool = False  # study.toml's value was confirmed after a change of scale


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
    method: Literal["script", "rewriter", "import", "edit"]
    original_hash: str
    measures: Measures
    original_measures: Measures
    details: dict[str, Any] = {}  # the dose, seed, model, attempts, each typo


class Review(Record):
    """reviews.jsonl. A decision belongs to the hash of the text that it was made on.

    An edit appends the edited variant, and its review carries the edited text's hash.
    """

    essay: str
    condition: str
    text_hash: str
    decision: Literal["approve", "edit", "reject", "withdraw"]  # the last leaves it undecided
    edited_from: str = ""  # the hash of the text that the reviewer was shown, if it was edited
    role: Literal["review", "spot-check"] = "review"
    reviewer: str = ""
    failed_items: list[str] = []  # keys of the checklist
    note: str = ""
    answered_at: str = ""  # by the clock of the page that took the answer
    history: list[str] = []  # the answers that this one corrects, then itself, as the form had them
    model_labelled: bool = False

    @property
    def shown_hash(self) -> str:
        return self.edited_from or self.text_hash


class Rating(Record):
    """ratings.jsonl, keyed by teacher (T1, T2, …), purpose, essay, condition and text hash."""

    teacher: str
    essay: str
    condition: str
    text_hash: str
    score: float | None
    scale: Scale | Unknown | None = None  # of the form
    rubric: str = ""  # hash of the rubric on the form
    heading: str = ""  # `Essay.heading`, as the form showed it
    purpose: Purpose = "blind"
    sitting: int = 1
    seen_before: bool = False
    note: str = ""
    answered_at: str = ""  # by the clock of the page that took the answer
    history: list[str] = []  # the answers that this one corrects, then itself, as the form had them
    model_labelled: bool = False

    @property
    def subject(self) -> tuple[str, ...]:
        return self.purpose, self.teacher, self.essay, self.condition, self.text_hash

    def score_on(self, scale: Scale) -> float | None:
        return _points(self.score, self.scale, scale)


class Deviation(Record):
    """deviations.jsonl: a departure from the registration or the protocol."""

    kind: str  # "amendment", "reread", "teachers", "variants", or "fallback-" and its name
    reason: Stored
    changes: list[Stored] = []
