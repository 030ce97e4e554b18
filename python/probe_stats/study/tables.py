"""The tables that a step prints and the report shows too. Loads no statistics library."""

from collections.abc import Mapping

from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import N_ESSAYS, Column, Footnote, Row, Table

OUTCOMES = ("answered", "failed", "not_sent")


def as_cell(counts: Mapping[str, int]) -> str:
    """As a CSV file has it: "name 3; other 1"."""
    return "; ".join(f"{name} {count}" for name, count in counts.items())


def counted(counts: Mapping[str, object], kind: str) -> str:
    """For a reader, with each name in the words of `report-term-KIND`."""
    terms = ((Message(f"report-term-{kind}", word=word), n) for word, n in counts.items())
    return joined(Message("report-name-own", label=term, name=n) for term, n in terms)


def counts_column(name: str, kind: str) -> Column:
    """Shows what `as_cell` wrote."""

    def shown(row: Row) -> str | None:
        pairs = (part.rsplit(" ", 1) for part in row[name].split("; ") if part)
        return counted(dict(pairs), kind) or None

    return Column(name, value=shown)


def _needed(row: Row) -> float:
    from probe_stats.effects.agreement.measures import GATE_MARGIN

    return row["reference"] - GATE_MARGIN


def _gate_result(row: Row) -> str:
    if not row["finished"]:
        return "unfinished"
    return "trial" if row.get("split") == "development" else "passed" if row["passed"] else "failed"


def _share_missing(row: Row) -> float:
    return 1 - row["answered"] / sum(row[name] for name in OUTCOMES)


_BORDERLINE = Footnote("*", lambda row: row["borderline"], "report-gate-borderline")
_BY_A_MODEL = Footnote("†", lambda row: row["model_labelled"], "report-checklist-model-labelled")

# Its rows are those of gate.csv, or `Attempt`s.
GATE = Table(
    "gate",
    [
        Column("judge"),
        Column("date", value=lambda row: row["at"][:10], only="document"),
        Column("attempt", ".0f", hide="empty"),
        Column("essay_set", ".0f", only="document"),
        N_ESSAYS,
        Column("qwk", ".3f", interval="ci"),
        Column("correlation", ".2f", hide="empty"),
        Column("smd", "+.2f", hide="empty"),
        Column("needed", ".3f", value=_needed),
        Column("result", "report-term-result", value=_gate_result, marks=[_BORDERLINE]),
    ],
    area="report",
)
CHECKLIST = Table(
    "checklist",
    [
        Column("stage", "report-stage-"),
        Column("condition"),
        counts_column("failed_items", "item"),
        Column("n", ".0f"),
        Column("failed", ".0f"),
        Column("rate", ".1%", interval="ci", marks=[_BY_A_MODEL]),
    ],
    area="report",
)
LOST_CALLS = Table(
    "lost_calls",
    [
        Column("judge"),
        Column("condition"),
        counts_column("causes", "failure"),
        *(Column(name, ",") for name in OUTCOMES),
        Column("missing", ".1%", value=_share_missing),
    ],
    area="report",
)
