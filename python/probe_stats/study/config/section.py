"""What every part of study.toml has in common."""

from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Scale(Section):
    min: float
    max: float

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min >= self.max:
            raise ValueError("min must be below max")
        return self

    @property
    def width(self) -> float:
        return self.max - self.min

    def rescale(self, score: float, onto: "Scale") -> float:
        """The same place on another scale, by the declared ranges."""
        return onto.min + (score - self.min) / self.width * onto.width
