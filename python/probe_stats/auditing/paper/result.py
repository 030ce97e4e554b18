"""The result of an audit of many models, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM
from probe_stats.auditing.report import Refereed, section
from probe_stats.auditing.result import CHANGES, COLUMNS, STORED, AuditResult
from probe_stats.core.checks import AGREE, DISAGREE
from probe_stats.core.errors import EXIT_STOPPED
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.parts import Section
from probe_stats.core.output.table import Column, Footnote, Table, View
from probe_stats.core.output.text import number

MODEL_COLUMNS = [
    *("model", "place", "formula", "check", "reason", "short_of_optimum", "se_ratio", "changes")
]
COMPARISON_COLUMNS = [
    *("smaller", "larger", "place", "check", "reason", "df"),
    *("chisq_stored", "chisq", "p_value_stored", "p_value", "changes"),
]
_CHECK = Column("check", "fit-word")
MODELS = Table(
    "models",
    [
        Column("model"),
        Column("place", value=lambda row: row["place"].split(", ")[0], hide="constant"),
        _CHECK,
        Column("changes", value=lambda row: joined(row["changes"]) or None),
        Column(
            "short_of_optimum", lambda gap, _: number(gap, 3) if gap > SHORT_OF_OPTIMUM else "0"
        ),
        Column("se_ratio", ".2f"),
    ],
    title="paper-title-models",
    note="paper-key-models",
    area="paper",
)
_CROSSES = Footnote("!", lambda row: row["changes"], "paper-key-crosses")
COMPARISONS = Table(
    "comparisons",
    [
        *(Column("smaller"), Column("larger"), Column("place", only="document"), _CHECK),
        Column("df", ".0f"),
        *(Column("chisq_stored", ".2f"), Column("chisq", ".2f")),
        *(Column("p_value_stored", "p"), Column("p_value", "p", marks=[_CROSSES])),
    ],
    title="paper-title-comparisons",
    area="paper",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelsResult(Refereed):
    """`models` has a row for each fit, and `comparisons` one for each likelihood-ratio test.

    `audits` has each model's whole audit, by its name, without residuals. `stopped` says where and
    why a script ended early; `check` is then at best "unchecked".
    """

    source: str
    stopped: str
    models: pd.DataFrame
    comparisons: pd.DataFrame
    changes: pd.DataFrame
    audits: dict[str, AuditResult]

    @property
    def exit_status(self) -> int:
        return EXIT_STOPPED if self.stopped else super().exit_status

    def _document(self) -> dict[str, Any]:
        audits = {name: audit.to_dict() for name, audit in self.audits.items()}
        fields = {name: own for name, own in self._fields().items() if name != "checks"}
        return {"models": self.models, **fields, "audits": audits}

    def _tables(self) -> dict[str, pd.DataFrame]:
        models = self.models.assign(changes=self.models["changes"].str.join("; "))
        each = {name: stacked(self.audits, name) for name in COLUMNS}
        return {**super()._tables(), **each, "models": models}

    def _opening(self) -> Iterator[View | str]:
        yield self.stopped
        changed = int(self.models["changes"].map(bool).sum())
        counts = _counts(self.models["check"])
        yield Message("paper-verdict", name=self.source, counts=counts, changed=changed)
        if len(tests := self.comparisons):
            changed = int(tests["changes"].sum())
            yield Message("paper-verdict-tests", counts=_counts(tests["check"]), changed=changed)
        yield self._reported_verdict()
        yield MODELS.of(self.models)
        for row in self.models.to_dict("records"):
            if row["reason"]:
                yield Message("paper-reason", model=row["model"], reason=row["reason"])
        for name, audit in self.audits.items():
            if not audit.stored_checks["ok"].all():
                yield STORED.of(audit.fixed, title="paper-title-stored-of", model=name)
        if len(self.changes):
            yield CHANGES.of(self.changes)
        if len(tests):
            yield COMPARISONS.of(tests)
        for row in tests.to_dict("records"):
            if row["reason"]:
                pair = Message("paper-pair", smaller=row["smaller"], larger=row["larger"])
                yield Message("paper-reason", model=pair, reason=row["reason"])

    def _chapters(self) -> dict[str, list[Section]]:
        sections = [
            section(f"model-{n}", name, [audit._verdict(), *audit._details()], audit.notes)
            for n, (name, audit) in enumerate(self.audits.items(), 1)
        ]
        return {Message("paper-report-models"): sections}


def _counts(checks: pd.Series) -> Message:
    agree, disagree = (int((checks == state).sum()) for state in (AGREE, DISAGREE))
    return Message(
        "paper-counts", agree=agree, disagree=disagree, other=len(checks) - agree - disagree
    )


def stacked(audits: dict[str, AuditResult], table: str) -> pd.DataFrame:
    """One table of all the audits, with the model in its first column."""
    frames = ((name, getattr(audit, table)) for name, audit in audits.items())
    return pd.DataFrame({"model": n} | row for n, own in frames for row in own.to_dict("records"))
