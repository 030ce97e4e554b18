"""The tables that only a study's report has. Their labels are `report-label-TABLE-COLUMN`."""

from collections.abc import Callable
from functools import partial

from probe_stats.core.checks import DISAGREE
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import (
    CHECK,
    N_ESSAYS,
    P_HOLM,
    Column,
    Footnote,
    Row,
    Table,
    figure,
)
from probe_stats.core.output.text import MISSING, is_absent
from probe_stats.study.tables import counts_column

WEAK_QWK = 0.4

_table = partial(Table, area="report")
JUDGE, CONDITION = Column("judge"), Column("condition")
_PURPOSE = Column("purpose", "report-purpose-")


def qwk_level(row: Row) -> str:
    """What the sentences call a QWK."""
    if is_absent(row["qwk"]):
        return "unknown"
    if row["qwk"] < WEAK_QWK:
        return "poor" if row["qwk"] > 0 else "none"
    return "unsure" if is_absent(row["ci_low"]) or row["ci_low"] <= 0 else "agree"


def _all(form: str, *names: str) -> list[Column]:
    return [Column(name, form) for name in names]


def _effect(name: str = "estimate", form: str = "+.*f") -> Column:
    prefix = name.removesuffix("estimate")
    sparse = Footnote("*", lambda row: row.get(f"{prefix}ci_method") == "sparse")
    return Column(name, form, interval=f"{prefix}ci", marks=[sparse])


def _change(name: str, form: str) -> Column:
    def both(row: Row) -> str:
        return " → ".join(format(row[f"{name}_{when}"], form) for when in ("before", "after"))

    return Column(name, ">", value=both)


def _distinct(
    between: str, first: str, second: str, most: int | None = None
) -> Callable[[Row], str]:
    return lambda row: (
        between.join(dict.fromkeys([row[first][:most], row[second][:most]])) or MISSING
    )


def _drift_result(row: Row) -> str:
    return "first" if is_absent(row["p_value"]) else "yes" if row["drift"] else "no"


def _direction(row: Row) -> str:
    """The engines have no column here: beside a direction, their "agree" would be misread."""
    disagree = Message("report-caveat-disagree") if row["check"] == DISAGREE else ""
    return joined([Message("report-term-direction", word=row["direction"]), disagree], "line")


TASKS = _table(
    "task_effects",
    [
        JUDGE,
        CONDITION,
        Column("across_n_clusters", ".0f"),
        _effect(),
        _effect("across_estimate"),
        Column("p_task", "p"),
        Column("check", "fit-word", value=lambda row: row["across_check"]),
    ],
)
CALLS = _table(
    "calls",
    [
        JUDGE,
        CONDITION,
        Column("call_sd", ".*f"),
        N_ESSAYS,
        Column("n_moved", ".0f"),
        *_all(".1%", "share_moved", "share_moved_by_chance"),
        Column("p_permutation", "p"),
        Column("n_lost", ".0f"),
    ],
)
POWER = _table(
    "power",
    [
        JUDGE,
        CONDITION,
        N_ESSAYS,
        Column("sd_difference", ".*f"),
        Column("power", lambda power, _: ">99.9%" if power > 0.999 else figure(power, ".1%")),
        Column("detectable_effect", ".*f"),
        Column("detectable_effect_sd", ".2f"),
    ],
)

_AGREEMENT = [
    N_ESSAYS,
    Column("qwk", ".2f", interval="ci"),
    Column("correlation", ".2f"),
    Column("smd", "+.2f"),
]
_LEVEL = Column("level", value=lambda row: Message("report-grading-level", level=qwk_level(row)))
JUDGE_AGREEMENT = _table("judge_agreement", [JUDGE, _LEVEL, *_AGREEMENT])
JUDGE_SPREAD = _table(
    "judge_agreement",
    [
        JUDGE,
        *_all(".0f", "n_calls", "n_levels"),
        *_all(".2f", "mean", "sd"),
        *_all("g", "lowest", "highest", "modal_score"),
        Column("modal_share", ".1%"),
    ],
)
TEACHER_AGREEMENT = _table(
    "teacher_agreement",
    [Column("teacher", value=lambda row: f"{row['teacher']} – {row['other']}"), *_AGREEMENT],
)
TEACHER_COMPARISON = _table(
    "teacher_comparison",
    [
        JUDGE,
        CONDITION,
        Column("direction", value=_direction),
        N_ESSAYS,
        *map(_effect, ("judge_estimate", "teachers_estimate", "difference_estimate")),
    ],
)
SEEN_BEFORE = _table(
    "seen_before",
    [CONDITION, *_all(".0f", "n_seen", "n_unseen"), _effect(form="+.2f"), P_HOLM, CHECK],
)

DRIFT = _table(
    "drift",
    [
        JUDGE,
        Column("moment", value=lambda row: Message(f"drift-{row['moment']}", run=row["run"])),
        Column("at", value=lambda row: row["at"][:16].replace("T", " ")),
        Column("result", "report-drift-", value=_drift_result),
        Column("n_texts", ".0f"),
        Column("shift", "+.2f"),
        Column("p_value", "p"),
    ],
)
MODELS = _table(
    "models",
    [
        _PURPOSE,
        JUDGE,
        Column("provider"),
        Column("model", value=_distinct("\n", "requested_model", "returned_model")),
        Column("fingerprints", value=lambda row: row["fingerprints"].replace("; ", "\n") or None),
        Column("dates", value=_distinct(" – ", "first_call", "last_call", 10)),
        Column("calls", ","),
    ],
)
SPEND = _table("spend", [_PURPOSE, Column("cost", ".2f")])
DEVIATIONS = _table(
    "deviations",
    [
        Column("date", value=lambda row: row["at"] and row["at"][:10]),
        Column("kind", "report-deviation-"),
        Column("reason"),
        Column("changes", value=lambda row: joined(row["changes"], "line") or None),
        Column("calls_before", ","),
    ],
)
CORPUS = _table(
    "corpus",
    [Column("measure"), N_ESSAYS, *_all(".1f", "mean", "sd", "lowest", "median", "highest")],
)
FLOW = _table(
    "flow",
    [
        CONDITION,
        *_all(".0f", "planned", "not_made", "failed", "rejected", "unreviewed"),
        Column("unscored", ".0f", value=lambda row: row["approved"] - row["analysed"]),
        Column("analysed", ".0f"),
    ],
)
DESIGN = _table("design", [CONDITION, Column("aim")])
PUBLISHED = _table("published", _all("", "change", "ours", "theirs"))


def side_effects(language: str) -> Table:
    """Chinese is counted in characters and has idioms. English is counted in words."""
    dense = ["idiom_density"] * (language == "zh") + ["connective_density"]
    columns = [
        CONDITION,
        counts_column("methods", "method"),
        _change("length", ".0f"),
        Column("ratio", ".1%", value=lambda r: r["length_after"] / max(r["length_before"], 1)),
        *(_change(name, ".2f") for name in dense),
        Column("typo_count_after", ".1f"),
    ]
    return _table("side_effects" if language == "zh" else "side_effects_en", columns)
