"""The report's words in one language, and the parts that a report is made of."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probe_stats.messages import words
from probe_stats.report.text import MISSING, interval, is_absent, number
from probe_stats.stats.effects.cautions import best_interval, has_sparse_interval
from probe_stats.stats.effects.design import POOLED, TEACHERS
from probe_stats.study.config import ORIGINAL, Config
from probe_stats.study.folder import base_condition

Row = dict[str, Any]


@dataclass(frozen=True)
class Grid:
    """A table of plain text. The first `left` columns are words, and the rest figures."""

    header: list[str]
    rows: list[list[str]]
    left: int = 1
    caption: str = ""


@dataclass(frozen=True)
class Section:
    name: str
    lead: list[str] = field(default_factory=list)  # paragraphs
    points: list[str] = field(default_factory=list)  # a list
    grids: list[Grid] = field(default_factory=list)
    figure: str = ""  # SVG
    notes: list[str] = field(default_factory=list)  # small print


class Words:
    """Called with a dotted key of wording.*.toml, it fills in that template."""

    def __init__(self, config: Config, language: str) -> None:
        self.config, self.language = config, language
        source = Path(__file__).with_name(f"wording.{language}.toml")
        self._tables = tomllib.loads(source.read_text(encoding="utf-8"))

    def __call__(self, key: str, /, **values: object) -> str:
        table, name = key.split(".", 1)
        return self._tables[table][name].format(**values)

    def term(self, table: str, name: str) -> str:
        """The translation of a recorded word; the word itself where there is none."""
        return self._tables[table].get(name, name)

    def grid(self, key: str, rows: list[list[str]], left: int = 1, caption: str = "") -> Grid:
        return Grid(self(key).split("|"), rows, left, caption)

    def listed(self, names: list[str]) -> str:
        return self("page.separator").join(names)

    def judge(self, name: str) -> str:
        return self(f"names.{name}") if name in (POOLED, TEACHERS) else name

    def condition(self, name: str) -> str:
        """What was done and how much. A study's own name is added where it says something else."""
        if name == ORIGINAL:
            return self("names.original")
        base = base_condition(name)
        condition = self.config.conditions[base]
        label = words(condition.wording("label"), self.language)
        if base != condition.name:
            label = self("names.own", label=label, name=base)
        return label if base == name else self("names.set_b", label=label)


def with_interval(row: Row, digits: int, suffix: str = "") -> str:
    """Such as "+1.20 [0.80, 1.60]", from the columns estimate, ci_low and ci_high."""
    estimate, low, high = (row[name + suffix] for name in ("estimate", "ci_low", "ci_high"))
    return joined(number(estimate, digits, sign=True), low, high, digits)


def with_best_interval(row: Row, digits: int, prefix: str = "") -> str:
    """An effect with the interval that holds. A star marks the sparse one."""
    row = {name.removeprefix(prefix): value for name, value in row.items()}
    text = joined(number(row["estimate"], digits, sign=True), *best_interval(row), digits)
    return text + "*" * has_sparse_interval(row)


def joined(estimate: str, low: float | None, high: float | None, digits: int = 2) -> str:
    return estimate if is_absent(low) else f"{estimate} {interval(low, high, digits)}"


def percent(share: float | None) -> str:
    return MISSING if share is None or is_absent(share) else f"{number(100 * share, 1)}%"


def percent_interval(share: float, low: float, high: float) -> str:
    return joined(percent(share), 100 * low, 100 * high, 1)
