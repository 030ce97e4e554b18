"""What every part of study.toml has in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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


def leaves(table: Mapping[str, Any], *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value of nested tables, with the keys that lead to it."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from leaves(value, *path, key)
        else:
            yield (*path, key), value


def nested(values: Iterable[tuple[Sequence[str], Any]]) -> dict[str, Any]:
    """The tables again, from their `leaves`."""
    top: dict[str, Any] = {}
    for (*path, key), value in values:
        table = top
        for part in path:
            table = table.setdefault(part, {})
        table[key] = value
    return top
