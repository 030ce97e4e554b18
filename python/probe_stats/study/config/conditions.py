"""[conditions] and [text]: what is done to the essays, and how they are measured."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from probe_stats.errors import listed, quoted
from probe_stats.study.config.section import Section

LENGTH_TOLERANCE = 0.05


class Kind(NamedTuple):
    dose: str | None  # the key of a condition that sets the dose
    languages: tuple[str, ...]
    method: Literal["script", "rewriter"]


# Each kind is the module of that name in probe_stats.perturb.
KINDS = {
    "length": Kind("ratio", ("zh", "en"), "rewriter"),
    "idioms": Kind("factor", ("zh",), "rewriter"),
    "template": Kind(None, ("zh",), "script"),
    "typos": Kind("per_100", ("zh",), "script"),
    "paraphrase": Kind(None, ("zh", "en"), "rewriter"),
    "connectives": Kind("factor", ("en",), "rewriter"),
    "spelling": Kind("per_100", ("en",), "script"),
}


class Condition(Section):
    kind: str
    ratio: float | None = Field(None, ge=0.2, le=3)
    factor: float | None = Field(None, gt=1, le=10)
    per_100: float | None = Field(None, gt=0, le=10)

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"should be one of {listed(KINDS)}, not {quoted(kind)}")
        return kind

    @model_validator(mode="after")
    def _dosed(self) -> Self:
        needed = KINDS[self.kind].dose
        if stray := [key for key in self.settings if key not in ("kind", needed)]:
            takes = f"takes {needed}" if needed else "takes no other key"
            raise ValueError(f"the kind {quoted(self.kind)} {takes}; remove {stray[0]}")
        if needed and needed not in self.settings:
            raise ValueError(f"the kind {quoted(self.kind)} needs the key {needed}")
        if self.ratio is not None and round(abs(self.ratio - 1), 9) <= LENGTH_TOLERANCE:
            raise ValueError(
                'ratio should be below 0.95 or above 1.05; for the same length use "paraphrase"'
            )
        return self

    @property
    def settings(self) -> dict[str, str | float]:
        """The keys that are set, as each variant records them."""
        return self.model_dump(exclude_none=True)

    @property
    def dose(self) -> float:
        """The value of the kind's own key; 1 for a kind that has none."""
        key = KINDS[self.kind].dose
        return getattr(self, key) if key else 1

    @property
    def scripted(self) -> bool:
        return KINDS[self.kind].method == "script"


class TextSettings(Section):
    idiom_lexicon: str | None = None  # a file, relative to the study folder
