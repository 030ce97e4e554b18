"""[hypotheses] and [teachers]: the rules of the analysis, fixed before scoring."""

from typing import Literal

from pydantic import Field

from probe_stats.study.config.section import Settings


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


class Teachers(Settings):
    count: int = Field(2, ge=1, le=20)
    essays: int = Field(30, ge=2)
    conditions: list[str] | None = None  # all of them unless named
