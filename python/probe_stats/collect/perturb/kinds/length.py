"""A longer or a shorter essay that says the same, by the rewriter."""

from pydantic import Field, field_validator

from probe_stats.collect.perturb.rewriting import LENGTH_TOLERANCE, Rewritten
from probe_stats.collect.records import Measures
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.core.errors import InputError


@PERTURBATIONS.add("length")
class Length(Rewritten):
    ratio: float = Field(ge=0.2, le=3)
    dose_key = "ratio"
    stage = 1
    dose_unit = "kind-length-unit"

    @field_validator("ratio")
    @classmethod
    def _a_change(cls, ratio: float) -> float:
        if round(abs(ratio - 1), 9) <= LENGTH_TOLERANCE:
            raise InputError("config-ratio")
        return ratio

    @property
    def name(self) -> str:
        return "expand" if self.ratio > 1 else "compress"

    @property
    def length_ratio(self) -> float:
        return self.ratio

    def assigned(self, original: Measures) -> float:
        return round(10 * (self.ratio - 1), 9)
