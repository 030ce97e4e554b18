"""The protocol's claims and the fixed rules that decide them. Loads no statistics library."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from probe_stats.core.arguments import typed
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message

SUPPORTED, REFUTED, INCONCLUSIVE = "supported", "refuted", "inconclusive"
MET, NOT_MET, NOT_TESTED = "met", "not met", "not tested"
FEWEST_FOR_ROBUSTNESS = 10  # essays; half of what the protocol asks for
IN_SD = ("H1 length", "H1 idioms", "equivalence")  # the claims that are decided in human SD

# Each exam's scale, and its deduction for n typos. Second-hand, from exam-advice pages.
CONVENTIONS: dict[str, tuple[int, Callable[[float], float]]] = {
    "gaokao": (60, lambda n: min(n, 5)),
    "gaokao-lenient": (60, lambda n: min(max(n - 2, 0), 4)),
    "guangdong-2012": (50, lambda n: min(n // 3, 3)),
}

PARTS = {  # the conditions that play each part, unless the rules name one
    "expand": ("expand", "扩写"),
    "compress": ("compress", "压缩"),
    "idioms": ("idioms", "成语", "成语加密", "connectives"),
    "typos": ("typos", "错别字", "spelling"),
}
THRESHOLDS = (
    *("length_threshold", "idioms_threshold", "typo_ratio"),
    *("equivalence_margin", "robustness_tolerance"),
)

# verdict.ftl words the quantity and the rule of each.
CLAIMS = (
    *("H1 length", "H1 asymmetry", "H1 idioms", "H2 convention", "H2 teachers"),
    *("equivalence", "robustness"),
)


@typed
@dataclass(frozen=True, kw_only=True)
class Rules:
    """Which condition plays which part, and the thresholds (in human SD) of the verdicts.

    A part left unset goes to the condition of that name. H2 against a convention needs `scale`
    and a `typo_count` column, or else `human_penalty` in points.
    """

    expand: str | None = None
    compress: str | None = None
    idioms: str | None = None
    typos: str | None = None
    length_threshold: float = 0.3
    idioms_threshold: float = 0.2
    equivalence_margin: float = 0.2
    typo_ratio: float = 2
    typo_convention: str = "gaokao"
    robustness_tolerance: float = 0.3
    scale: tuple[float, float] | None = None
    human_penalty: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name == "human_penalty" and not 0 <= (value or 0) < math.inf:
                raise InputError("argument-negative", name=name, given=value)
            if name in THRESHOLDS and not 0 < value < math.inf:
                raise InputError("argument-not-positive", name=name, given=value)
        if self.typo_convention not in (known := (*CONVENTIONS, "none")):
            name, given = "typo_convention", quoted(self.typo_convention)
            raise InputError("argument-not-one-of", name=name, known=listed(known), given=given)
        if self.scale and not 0 < self.scale[1] - self.scale[0] < math.inf:
            raise InputError("argument-scale")

    def wording(self, claim: str) -> tuple[str, str]:
        """The claim's quantity, and when it is supported."""
        values = {name: f"{getattr(self, name):g}" for name in THRESHOLDS}
        values["robustness_tolerance"] = f"{self.robustness_tolerance:.0%}"
        key = claim.replace(" ", "-")
        return Message(f"verdict-of-{key}", **values), Message(f"verdict-if-{key}", **values)


class StudyRules(Rules):
    """The rules of a study.toml, which has limits of its own: it may register a threshold of 0."""

    def __post_init__(self) -> None:
        pass


def beyond(low: float, high: float, threshold: float) -> str:
    """The verdict on "at least `threshold`". No interval (NaN) is inconclusive."""
    if low > threshold:
        return SUPPORTED
    return REFUTED if high < threshold else INCONCLUSIVE


def within(low: float, high: float, margin: float) -> str:
    if -margin < low and high < margin:
        return SUPPORTED
    return REFUTED if low > margin or high < -margin else INCONCLUSIVE
