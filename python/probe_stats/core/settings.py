"""What every part of study.toml has in common."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from probe_stats.core.errors import InputError, listed


class Mistake(InputError):
    """What is wrong in a table of study.toml, and at which of its keys."""

    def __init__(self, key: str, code: str, **values: object) -> None:
        super().__init__(code, **values)
        self.key = key


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        keys = cls.model_fields
        if isinstance(table, dict) and (unknown := [key for key in table if key not in keys]):
            raise Mistake(unknown[0], "config-unknown-key", allowed=listed(keys, 30))
        return table


class Scale(Settings):
    min: float
    max: float

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min >= self.max:
            raise InputError("config-scale-order")
        return self

    def __contains__(self, score: float) -> bool:
        return self.min <= score <= self.max

    @property
    def ends(self) -> tuple[float, float]:
        return self.min, self.max

    @property
    def span(self) -> str:
        return f"{self.min:g}–{self.max:g}"

    @property
    def width(self) -> float:
        return self.max - self.min

    def rescale(self, score: float, onto: "Scale") -> float:
        """The same place on another scale, by the declared ranges."""
        return onto.min + (score - self.min) / self.width * onto.width
