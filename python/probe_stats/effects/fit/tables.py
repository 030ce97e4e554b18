"""The effects and verdicts tables, for the terminal and for documents."""

from functools import partial
from typing import TYPE_CHECKING, Any

from probe_stats.core.messages import Message, joined, words
from probe_stats.core.output.table import CHECK, N_ESSAYS, Column, Footnote, Row, Table, View
from probe_stats.core.output.text import interval, number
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


def verdicts_view(verdicts: "pd.DataFrame") -> View:
    """The claims that were tested; then each reason once, with the rows that it is given for."""
    rows = verdicts.to_dict("records")
    reasons: dict[str, dict[str, list[str]]] = {}
    for row in rows:
        if why := _reason(row):
            reasons.setdefault(why, {}).setdefault(_claim(row), []).append(group_label(row))
    judges, notes = {*map(group_label, rows)}, []
    for why, claims in reasons.items():
        named = [
            claim if {*own} == judges else Message("fit-label", condition=claim, judge=own)
            for claim, own in claims.items()
        ]
        notes.append(Message("verdict-why", claim=named, why=why))
    tested = verdicts[verdicts["verdict"] != NOT_TESTED]
    return shown(_VERDICTS, tested, note=joined(notes, "line"))


def shown_verdict(row: Row) -> str:
    """The verdict's words for a reader. The tables keep the registered rule's own result."""
    if row["verdict"] in (MET, NOT_MET) and row["n_essays"] < FEWEST_FOR_ROBUSTNESS:
        return "too few essays"
    is_bias = (row["claim"], row["verdict"]) == ("equivalence", REFUTED)
    return "bias shown" if is_bias else row["verdict"]


def verdict_unit(row: Row) -> tuple[str, str]:
    """The suffix of the columns that decide the claim, and their unit for a reader."""
    return ("_sd", " SD") if row["claim"] in IN_SD and row["verdict"] != NOT_TESTED else ("", "")


def _claim(row: Row) -> str:
    claim, condition = Message("fit-word", word=row["claim"]), row["condition"]
    return Message("verdict-claim", claim=claim, condition=condition) if condition else claim


def _reason(row: Row) -> str:
    share = Message("verdict-at-limit", share=f"{row['share_at_limit']:.0%}", limit=row["caveat"])
    at_limit = row["caveat"] in ("ceiling", "floor")
    why = joined([row["reason"], share if at_limit else ""], "semicolon")
    return Message("verdict-not-tested", why=why) if row["verdict"] == NOT_TESTED else why


def _in_its_unit(name: str, row: Row) -> str:
    suffix, unit = verdict_unit(row)
    if name == "interval":
        return interval(row["ci_low" + suffix], row["ci_high" + suffix])
    return number(row[name + suffix], sign=name == "estimate") + unit


_VERDICTS = Table(
    "verdicts",
    [
        Column("claim", value=_claim),
        *(
            Column(name, ">", value=partial(_in_its_unit, name))
            for name in ("estimate", "interval", "threshold")
        ),
        Column("verdict", "fit-word", value=shown_verdict),
        CHECK,
    ],
    group=GROUP,
    title="verdict-title",
    area="verdict",
)
