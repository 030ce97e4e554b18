"""What an audit changes: the tests that cross 5%, and a model's row in a table of many."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from probe_stats.core.checks import Row
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.text import p_value

if TYPE_CHECKING:
    from probe_stats.auditing.result import AuditResult

LEVEL = 0.05


def changes(audit: "AuditResult") -> list[Row]:
    """The effects and whole terms whose test, as it was fitted, concludes otherwise than ours.

    The `cause` is "fit" if lme4's own test changes at the optimum, and otherwise "clusters".
    """
    whole_terms = audit.anova[audit.anova["num_df_lme4"] > 1]
    return [*_changes(audit.fixed), *_changes(whole_terms)]


def _changes(tests: pd.DataFrame) -> Iterator[Row]:
    def concluded(p: float, estimate: float) -> int:
        return (p < LEVEL) * (-1 if estimate < 0 else 1)

    for row in tests.to_dict("records"):
        p, estimate = row.get("p_value_stored", row["p_value_lme4"]), row.get("estimate", 1)
        before = concluded(p, row.get("estimate_stored", estimate))
        if before != concluded(row["p_value"], estimate):
            cause = "clusters" if before == concluded(row["p_value_lme4"], estimate) else "fit"
            yield {"term": row["term"], "p_before": p, "p_value": row["p_value"], "cause": cause}


def changes_said(changed: list[Row]) -> str:
    each = (
        Message(
            "paper-change",
            term=row["term"],
            before=p_value(row["p_before"]),
            after=p_value(row["p_value"]),
            cause=row["cause"],
        )
        for row in changed
    )
    return Message("paper-changes", changes=joined(each, "semicolon"))


def model_row(audit: "AuditResult") -> Row:
    return {
        "formula": audit.formula,
        "check": audit.check,
        "reason": audit.reason,
        "short_of_optimum": audit.short_of_optimum,
        "se_ratio": float((audit.fixed["se_clustered"] / audit.fixed["se_lme4"]).max()),
        "changes": [row["term"] for row in changes(audit)],
    }
