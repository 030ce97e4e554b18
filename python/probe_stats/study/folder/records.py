"""What people decide about a study. In each file the last record for a key holds."""

from typing import Literal

from probe_stats.collect.records import Record, Unknown, points_on
from probe_stats.core.messages import Stored
from probe_stats.core.settings import Scale

Purpose = Literal["blind", "reference"]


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
    note: str = ""  # in their own words; never published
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
    note: str = ""  # in their own words; never published
    answered_at: str = ""  # by the clock of the page that took the answer
    history: list[str] = []  # the answers that this one corrects, then itself, as the form had them
    model_labelled: bool = False

    @property
    def subject(self) -> tuple[str, ...]:
        return self.purpose, self.teacher, self.essay, self.condition, self.text_hash

    def score_on(self, scale: Scale) -> float | None:
        return points_on(scale, self.score, self.scale)


class Deviation(Record):
    """deviations.jsonl: a departure from the registration or the protocol."""

    kind: str  # "amendment", "reread", "teachers", "variants", or "fallback-" and its name
    reason: Stored
    changes: list[Stored] = []
