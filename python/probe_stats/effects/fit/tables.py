"""The effects and verdicts tables, for the terminal and for documents."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from probe_stats.core.messages import Message, joined, words
from probe_stats.core.output.table import CHECK, N_ESSAYS, Column, Footnote, Row, Table, View
from probe_stats.effects.fit.cautions import is_at_limit, limit_of
from probe_stats.effects.verdicts.rules import (
    FEWEST_FOR_ROBUSTNESS,
    IN_SD,
    MET,
    NOT_MET,
    NOT_TESTED,
    REFUTED,
)

if TYPE_CHECKING:
    import pandas as pd


GROUP = [Column("judge", hide="empty"), Column("trait", hide="empty")]
SPARSE = Footnote("*", lambda row: row["ci_method"] == "sparse", "fit-key-sparse")
_HOLM = Footnote("†", lambda row: row["p_value"] < 0.05 <= row["p_holm"], "fit-key-holm")
EFFECTS = Table(
    "effects",
    [
        Column("condition"),
        N_ESSAYS,
        Column("estimate", "+.*f", interval="ci", marks=[SPARSE]),
        Column("estimate_sd", "+.2f", interval="ci_{}_sd", hide="empty"),
        Column("p_value", "p", marks=[_HOLM]),
        Column("p_holm", "p", only="document"),
        Column("estimate_statsmodels", "+.*f"),
        CHECK,
        Column("limit", "fit-word", value=lambda r: limit_of(r)[0] * is_at_limit(r), hide="empty"),
    ],
    group=GROUP,
    area="fit",
)


def shown(table: Table, frame: "pd.DataFrame", **values: Any) -> View:
    """A table grouped by GROUP. The one judge of scores that name none is not shown."""
    if (frame["judge"] == "judge").all():
        frame = frame.drop(columns="judge")
    return table.of(frame, names={"judge": lambda name: Message("fit-judge", judge=name)}, **values)


def group_label(row: Row) -> str:
    """A row's judge and trait. Empty if the table named neither."""
    judge = "" if row["judge"] == "judge" else Message("fit-judge", judge=row["judge"])
    return words(joined([judge, row.get("trait", "")]))


def effects_view(effects: "pd.DataFrame", baseline: str, human_sd: float | None) -> View:
    clusters = effects["n_clusters"].max()
    code = "fit-title-clusters" if clusters > 0 else "fit-title"
    unit = Message("fit-title-sd", sd=f"{human_sd:.3g}") if human_sd else ""
    title = joined([Message(code, baseline=baseline, n=clusters), unit], "semicolon")
    return shown(EFFECTS, effects, title=title)


def shown_verdict(row: Row) -> str:
    """The verdict's words for a reader. The tables keep the registered rule's own result."""
    if row["verdict"] in (MET, NOT_MET) and row["n_essays"] < FEWEST_FOR_ROBUSTNESS:
        return "too few essays"
    is_bias = (row["claim"], row["verdict"]) == ("equivalence", REFUTED)
    return "bias shown" if is_bias else row["verdict"]


def verdict_reason(row: Row) -> str:
    share = Message("verdict-at-limit", share=f"{row['share_at_limit']:.0%}", limit=row["caveat"])
    at_limit = row["caveat"] in ("ceiling", "floor")
    return joined([row["reason"], share if at_limit else ""], "semicolon")


def _claim(row: Row) -> str:
    claim, condition = Message("fit-word", word=row["claim"]), row["condition"]
    return Message("verdict-claim", claim=claim, condition=condition) if condition else claim


def verdicts_view(
    rows: Sequence[Row],
    label: Callable[[Row], str] = _claim,
    notes: Sequence[str] = (),
    digits: int = 2,
    **values: Any,
) -> View:
    """The claims that were tested; then the `notes`, and each reason once, with its rows.

    `label` names a row's claim. `digits` are those of a figure in points.
    """
    reasons: dict[str, dict[str, list[str]]] = {}
    for row in rows:
        if why := verdict_reason(row):
            why = Message("verdict-not-tested", why=why) if row["verdict"] == NOT_TESTED else why
            reasons.setdefault(why, {}).setdefault(label(row), []).append(group_label(row))
    judges, notes = {*map(group_label, rows)}, [*notes]
    for why, claims in reasons.items():
        named = [
            claim if {*own} == judges else Message("fit-label", condition=claim, judge=own)
            for claim, own in claims.items()
        ]
        notes.append(Message("verdict-why", claim=named, why=why))

    def in_its_unit(row: Row) -> Row:
        """The unit is the one that decides the claim."""
        suffix, places = ("_sd", 2) if row["claim"] in IN_SD else ("", digits)
        figures = {name: row[name + suffix] for name in _FIGURES}
        unit = {"unit": "sd" if suffix else "points", "digits": places, "judge": group_label(row)}
        return row | figures | unit | {"label": label(row), "ci_method": row["interval"]}

    tested = (in_its_unit(row) for row in rows if row["verdict"] != NOT_TESTED)
    return _VERDICTS.of(tested, note=joined(notes, "line"), **values)


_FIGURES = ("estimate", "ci_low", "ci_high", "threshold")
_VERDICTS = Table(
    "verdicts",
    [
        Column("claim", value=itemgetter("label")),
        Column("verdict", "fit-word", value=shown_verdict),
        Column("n_essays", ".0f", only="document"),
        Column("estimate", "+.*f", digits=itemgetter("digits"), interval="ci", marks=[SPARSE]),
        Column("threshold", ".*f", digits=itemgetter("digits")),
        Column("unit", "verdict-unit-"),
        CHECK,
    ],
    group=GROUP[:1],
    title="verdict-title",
    area="verdict",
)
