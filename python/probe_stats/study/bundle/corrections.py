"""Which published figures each version of the methods has corrected.

`verify` refits every bundle by today's methods. In an older bundle, a cell that is listed here may
differ, and is reported as corrected. Every other cell must match.

To add one, give it a line in `CORRECTIONS`, and its reason as `correction-NAME` in correction.ftl.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from probe_stats.core.messages import Message

Row = Mapping[str, str]  # as a CSV file has it


@dataclass(frozen=True)
class Refit:
    """One row of a table as it is recomputed. A bundle's own cells never decide what may differ."""

    row: Row  # only its keys, if today's methods give no such row
    tables: Mapping[str, Sequence[Row]]
    sd_estimated: bool = False  # the human SD comes from essays, not from study.toml

    @property
    def effects(self) -> list[Row]:
        """The paired effects that it rests on."""
        row, claim = self.row, self.row.get("claim", "")
        judges = {row.get("judge"), row.get("other")} - {None}
        if "teachers" in claim or "teachers_estimate" in row:
            judges.add("teachers")
        condition = "" if "asymmetry" in claim else row.get("condition", "")
        conditions = {condition, condition.partition("@")[0] if claim else condition}
        return [
            effect
            for effect in (*self.tables["effects"], *self.tables["teacher_effects"])
            if not judges or "pooled" in judges or effect["judge"] in judges
            if not condition or effect["condition"] in conditions
        ]


@dataclass(frozen=True)
class Cells:
    """`tables` and `columns` are regular expressions. `WHOLE_ROW` lets a row come or go."""

    tables: str
    columns: str
    where: Callable[[Refit], object] = lambda _: True


@dataclass(frozen=True)
class Correction:
    name: str
    method: int  # the first version that has it
    cells: Sequence[Cells] = ()

    @property
    def reason(self) -> str:
        return Message(f"correction-{self.name}")

    def explains(self, table: str, column: str, refit: Refit) -> bool:
        return any(
            re.fullmatch(own.tables, table)
            and re.fullmatch(own.columns, column)
            and own.where(refit)
            for own in self.cells
        )


@dataclass(frozen=True)
class Corrected:
    """A published cell that today's methods give differently, or no longer give."""

    table: str
    row: str
    column: str
    published: str
    corrected: str
    reasons: list[str]  # the names of the corrections that bear on it


WHOLE_ROW = "whole row"
# The tables that each version published. A later table is not missing from its bundles.
_FIRST_TABLES = """effects hypotheses position teacher_effects teacher_comparison teacher_agreement
    teacher_ratings power gate checklist side_effects lost_calls models spend deviations"""
_SECOND_TABLES = """task_effects judge_differences dose flips contrasts seen_before judge_agreement
    corpus flow drift earlier_scores"""
PUBLISHED = {1: _FIRST_TABLES.split(), 2: [*_FIRST_TABLES.split(), *_SECOND_TABLES.split()]}

# A column that has gone, and the one that now holds its figure.
_MOVED = {r"(\w*ci(?:90)?_(?:low|high))_sparse\w*": r"\1", "estimate_adjusted": "estimate"}
REPLIES = "replies"  # the name of what a new reading of the raw replies changes

_EFFECTS = "effects|task_effects|teacher_effects"
_JUDGED = "hypotheses|teacher_comparison"
_FITTED = f"{_EFFECTS}|{_JUDGED}|judge_differences|contrasts|power"
_ENDS = r"(\w+_)?ci(90)?_(low|high)(_\w+)?"
_INTERVAL = rf"{_ENDS}|(se|df)(_\w+)?|p_value|check"
_FIT = rf"{_INTERVAL}|(\w+_)?estimate(_\w+)?|p_\w+|permutation|model|singular"
_SHAPE = "skewness|skewed|sparse|sparse_reach"
_VERDICT = r"verdict(_statsmodels)?|direction|caveat|interval"
_POWER = "sd_difference|power|detectable_effect(_sd)?"


def _any(*flags: str) -> Callable[[Refit], bool]:
    """Whether the row, or an effect that it rests on, has one of these columns set."""
    unset = ("", "0", "0.0", "False")
    return lambda refit: any(
        row.get(flag, "") not in unset for row in (refit.row, *refit.effects) for flag in flags
    )


def _uneven_pool(refit: Refit) -> bool:
    pools = (row for row in refit.effects if row.get("model") == "sandwich")
    return any(row["judge"] in (refit.row["judge"], "teachers") for row in pools)


def _lost_calls(refit: Refit) -> bool:
    """Of a judge in a pairwise study."""
    rows = refit.tables["lost_calls"] if "pairwise" in refit.tables else ()
    lost = {row["judge"] for row in rows if (row["failed"], row["not_sent"]) != ("0", "0")}
    return bool(lost) and refit.row["judge"] in (*lost, "pooled")


def _rescaled(refit: Refit) -> bool:
    changes = {row["change"] for row in refit.tables["earlier_scores"]}
    return bool(changes & {"converted", "scale_unknown"})


def _several_tasks(refit: Refit) -> bool:
    calls = refit.tables.get("scores") or refit.tables["teacher_ratings"]
    return len({call.get("task") for call in calls}) > 1


def _few_essays(refit: Refit) -> bool:
    return float(refit.row.get("n_essays") or 0) < 15


def _uneven_teachers(refit: Refit) -> bool:
    """Whether the teachers and the judges did not all score the same texts of this condition."""
    ratings, shown = refit.tables["teacher_ratings"], (refit.row["condition"], "original")
    texts = Counter((r["essay"], r["condition"]) for r in ratings if r["condition"] in shown)
    return set(texts.values()) != {len({r["judge"] for r in ratings})} or _any("n_lost")(refit)


def _stated_in_sd(refit: Refit) -> bool:
    return refit.sd_estimated and refit.row["claim"] in ("H1 length", "H1 idioms", "equivalence")


def _blind(refit: Refit) -> bool:
    return refit.row.get("reason", "").startswith(Message("verdict-blind", why=""))


def _untested(refit: Refit) -> bool:
    """Today's row says "not tested" and names no condition, so the published row has gone."""
    own = (refit.row["judge"], refit.row["claim"], "")
    return any((r["judge"], r["claim"], r["condition"]) == own for r in refit.tables["hypotheses"])


CORRECTIONS = (
    Correction("pools", 2, [Cells(_FITTED, f"{_FIT}|{_VERDICT}|{_POWER}", _uneven_pool)]),
    Correction(
        "few-changes",
        2,
        [
            Cells(_EFFECTS, "sparse", _any("sparse")),
            Cells(_JUDGED, f"{_INTERVAL}|{_VERDICT}", _any("sparse", "skewed")),
            Cells("power", f"{_POWER}|{WHOLE_ROW}", _any("sparse")),
        ],
    ),
    Correction("limits", 2, [Cells("hypotheses", _VERDICT, _any("share_at_limit"))]),
    Correction(
        "qwk-interval", 2, [Cells("teacher_agreement|gate.jsonl", "ci_low|ci_high|borderline")]
    ),
    Correction("flips", 2, [Cells("effects", r"(p_)?flip\w*", _lost_calls)]),
    Correction("scales", 2, [Cells(r"teacher_\w+|effects|hypotheses|power", ".*", _rescaled)]),
    Correction("hypotheses", 2, [Cells("hypotheses", WHOLE_ROW, _untested)]),
    Correction(
        "one-interval",
        3,
        [
            Cells(_FITTED, f"{_ENDS}|p_value|sparse_reach", _any("sparse", "skewed")),
            Cells(_FITTED, _SHAPE, _any("sparse")),
            Cells("task_effects|teacher_comparison", f"{_ENDS}|p_value|sparse_reach"),
            Cells(
                "task_effects",
                r"(df|p)(_\w+)?",
                lambda refit: refit.row["judge"] in ("pooled", "teachers"),
            ),
            Cells("hypotheses", f"{_ENDS}|{_VERDICT}", lambda r: r.row["claim"] == "equivalence"),
            Cells(_JUDGED, _VERDICT, _any("sparse", "skewed")),
        ],
    ),
    Correction(
        "singular", 3, [Cells(_FITTED, f"{_INTERVAL}|{_VERDICT}|{_POWER}", _any("singular"))]
    ),
    Correction(
        "lost-pairs",
        3,
        [
            Cells(_FITTED, f"{_FIT}|{_SHAPE}|{_VERDICT}|{_POWER}", _any("n_lost")),
            Cells("hypotheses", "interval", lambda r: r.row.get("interval") == "jackknife"),
        ],
    ),
    Correction(
        "human-sd",
        3,
        [
            Cells(".*", r"\w*ci_(low|high)_sd", lambda refit: refit.sd_estimated),
            Cells("hypotheses", _VERDICT, _stated_in_sd),
        ],
    ),
    Correction(
        "tests",
        3,
        [
            Cells(f"{_FITTED}|seen_before", "p_holm|p_judges"),
            Cells("judge_differences", "p_permutation"),
        ],
    ),
    Correction(
        "qwk-tasks",
        3,
        [Cells(r"\w+_agreement", "n_essays|qwk|ci_low|ci_high|correlation|smd", _several_tasks)],
    ),
    Correction(
        "qwk-few",
        3,
        [Cells(r"\w+_agreement|gate.jsonl", "ci_low|ci_high|borderline", _few_essays)],
    ),
    Correction(
        "slopes",
        3,
        [
            Cells("dose|seen_before", rf"{_INTERVAL}|curvature_(low|high)|p_curvature|sparse"),
            Cells("dose|seen_before", r"n_essays|curvature|(slope|estimate)\w*", _any("n_lost")),
        ],
    ),
    Correction(
        "power",
        3,
        [
            Cells("power", f"{_POWER}|{WHOLE_ROW}", _any("sparse", "skewed")),
            Cells("power", _POWER, lambda refit: float(refit.row["n_essays"]) < 50),
        ],
    ),
    Correction(
        "orders", 3, [Cells("effects|position", r"p_(flip|holm|perm)\w*|permutation", _lost_calls)]
    ),
    Correction("blind", 3, [Cells("hypotheses", _VERDICT, _blind)]),
    Correction(
        "teachers",
        3,
        [
            Cells("teacher_comparison", f"n_essays|{_FIT}|direction", _uneven_teachers),
            Cells("teacher_comparison", "direction", lambda r: r.row["direction"] == "mixed"),
        ],
    ),
)


def column_today(column: str) -> str:
    for old, new in _MOVED.items():
        column = re.sub(f"^{old}$", new, column)
    return column


def corrections_since(method: int) -> list[Correction]:
    return [correction for correction in CORRECTIONS if correction.method > method]
