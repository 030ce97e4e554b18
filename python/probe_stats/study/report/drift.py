"""What the terminal and the report say of the drift checks."""

from collections.abc import Iterator, Sequence
from typing import Any

from probe_stats.core.messages import Message


def drift_warnings(rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    """For each judge that drifted, the first check that shows it."""
    for row in {row["judge"]: row for row in reversed(rows) if row["drift"]}.values():
        when = Message(f"drift-{row['moment']}", run=row["run"])
        yield Message("drift-found", judge=row["judge"], when=when, shift=f"{row['shift']:+.2f}")


def drift_lines(rows: Sequence[dict[str, Any]]) -> list[str]:
    tested = dict.fromkeys(row["judge"] for row in rows if row["p_value"] is not None)
    steady = [j for j in tested if not any(row["drift"] for row in rows if row["judge"] == j)]
    return [*drift_warnings(rows), *([Message("drift-none", judges=steady)] if steady else [])]
