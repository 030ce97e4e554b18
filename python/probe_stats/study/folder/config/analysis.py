"""[hypotheses], [questions] and [teachers]: the rules of the analysis."""

from typing import Literal

from pydantic import Field, field_validator

from probe_stats.core.settings import Settings


class Hypotheses(Settings):
    """Thresholds are in human SD. A part left unset goes to the condition of that kind."""

    expand: str | None = None
    compress: str | None = None
    idioms: str | None = None
    typos: str | None = None
    length_threshold: float = Field(0.3, ge=0)
    idioms_threshold: float = Field(0.2, ge=0)
    equivalence_margin: float = Field(0.2, gt=0)
    typo_ratio: float = Field(2, gt=0)
    typo_convention: Literal["gaokao", "gaokao-lenient", "guangdong-2012", "none"] = "gaokao"
    robustness_tolerance: float = Field(0.3, gt=0)
    robustness_essays: int = Field(20, ge=2)


class FurtherQuestions(Settings):
    """A key that is not set is in no registration. The first two are then shown as exploratory."""

    compare_judges: bool | None = None
    dose_curves: bool | None = None
    cuts: list[float] | None = None  # the lowest score of each higher grade
    contrasts: list[str] | None = None  # as `fit --contrast` takes them

    @field_validator("cuts")
    @classmethod
    def _in_order(cls, cuts: list[float] | None) -> list[float] | None:
        return cuts and sorted(set(cuts))


class Teachers(Settings):
    count: int = Field(2, ge=1, le=20)
    essays: int = Field(30, ge=2)
    conditions: list[str] | None = None  # all of them unless named
