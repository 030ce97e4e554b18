"""The report's words in one language, and the parts that a report is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from probe_stats.collect.records import ORIGINAL, base_condition
from probe_stats.core.messages import Message, as_message, catalogue, joined, words
from probe_stats.core.output.parts import Grid
from probe_stats.core.output.table import Row, Table, View, figure
from probe_stats.core.output.text import interval, is_absent, number
from probe_stats.effects.verdicts.rules import CLAIMS
from probe_stats.study.folder.config import Config


@dataclass(frozen=True)
class Words:
    """Called with a code and its values, or a Message, it gives them in the report's language."""

    config: Config
    language: str

    def __call__(self, text: str, /, **values: object) -> str:
        grouped = {name: f"{v:,}" if type(v) is int else v for name, v in values.items()}
        return words(as_message(text, grouped), self.language)

    def joined(self, parts: Iterable[str], by: str = "comma") -> str:
        return self(joined(parts, by))

    def labelled(self, label: str, text: str) -> str:
        return self(Message("report-labelled", label=label, text=text))

    @property
    def mark(self) -> str:
        """A figure or a page may be copied out of the report, so it carries this itself."""
        return self("report-simulated") if self.config.simulated else ""

    def table(self, table: Table, rows: Iterable[Row], /, **values: Any) -> Grid:
        """`values` are those of `Table.of`.

        Unless they say otherwise, the title and the note are the messages `report-NAME-table` and
        `report-NAME-caption`, where these exist.
        """
        name = table.name.replace("_", "-")
        own = {"title": f"report-{name}-table", "note": f"report-{name}-caption"}
        values = {part: code if catalogue.has(code) else "" for part, code in own.items()} | values
        return self.grid(table.of(rows, **values))

    def grid(self, view: View) -> Grid:
        """Judges and conditions get the names that the report has for them."""
        names = {
            "judge": self.judge,
            "condition": self.condition,
            "check": lambda word: self("report-term-check", word=word),
        }
        return replace(view, names={**names, **view.names}).grid(self.language)

    def claims(self) -> dict[str, list[str]]:
        """Each claim's name, quantity, rule and statement. English essays have connectives."""
        values = self.config.hypotheses.model_dump()
        values["tolerance"] = f"{values['robustness_tolerance']:.0%}"
        values["dense"] = self(f"report-dense-{self.config.language}")
        return {c: self(f"report-claim-{c.replace(' ', '-')}", **values).split("|") for c in CLAIMS}

    def judge(self, name: str) -> str:
        from probe_stats.effects.fit.design import POOLED, TEACHERS  # `status` loads no pandas

        return self(f"report-name-{name}") if name in (POOLED, TEACHERS) else name

    def condition(self, name: str) -> str:
        """What was done and how much. A study's own name is added where it says something else."""
        if name == ORIGINAL:
            return self("report-name-original")
        base = base_condition(name)
        condition = self.config.conditions[base]
        label = condition.wording("label")
        if base != condition.name:
            label = Message("report-name-own", label=label, name=base)
        return self(label if base == name else Message("report-name-set-b", label=label))


def with_best_interval(row: Row, digits: int) -> str:
    """An effect with its interval, for a sentence. A star marks a sparse interval."""
    estimate = number(row["estimate"], digits, sign=True)
    text = bracketed(estimate, row["ci_low"], row["ci_high"], digits)
    return text + "*" * (row.get("ci_method") == "sparse")


def bracketed(estimate: str, low: float | None, high: float | None, digits: int = 2) -> str:
    return estimate if is_absent(low) else f"{estimate} {interval(low, high, digits)}"


def percent(share: float) -> str:
    return figure(share, ".1%")


def percent_interval(share: float, low: float, high: float) -> str:
    return bracketed(percent(share), 100 * low, 100 * high, 1)
