"""A user's table of scores, long or wide, checked once and turned into a design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, fold
from probe_stats.core.tables.missing import outcomes, refuse_far
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.core.tables.summaries import is_index, names_summary
from probe_stats.effects.controls import controls_among
from probe_stats.effects.fit.columns import TASK_NAMES, asked_column, check_splits, find_task
from probe_stats.effects.fit.design import POOLED, TEACHERS, Design

BASELINES = ("original", "原文")
MAX_EFFECTS = 2_000
MAX_CELLS = 20_000_000
_FAR = 4  # times a high score; a larger number is on no such scale
_PIVOT = ("row labels", "行标签")
NAMES = {
    "essay": ("essay", "essay_id", "作文编号", "作文id", "作文号", "编号", "作文", *_PIVOT),
    "condition": ("condition", "条件", "扰动", "扰动类型", "扰动条件", "实验条件", "版本"),
    "score": ("score", "作文得分", "作文分数", "分数", "得分", "评分", "成绩", "总分"),
    "judge": (
        "judge",
        "rater",
        "grader",
        "评审",
        "评审模型",
        "评分者",
        "评分人",
        "评分员",
        "评委",
        "模型",
    ),
    "repeat": ("repeat", "重复", "重复次数", "次数", "轮次"),
    "human_score": ("human_score", "人工分", "人工分数", "人工评分", "教师评分", "参考分"),
    "typo_count": ("typo_count", "错别字数"),
    "provider": ("provider",),
    "cluster": (),
    "trait": (),
}
_REMARKS = ("title", "note", "notes", "comment", "标题", "备注", "班级", *TASK_NAMES)


@dataclass(frozen=True)
class Scores:
    design: Design
    human_sd: float | None  # the SD of human_score over essays
    simulated: list[str]  # the judges whose scores are simulated
    notes: list[str]
    columns: dict[str, pd.Series] = field(default_factory=dict)  # those asked for, by call


def read_scores(source: Source, **options: Any) -> Scores:
    """A table without traits. The options are those of `read_traits`."""
    return read_traits(source, **options)[None]


def read_traits(
    source: Source,
    *,
    names: Mapping[str, Any] | None = None,
    baseline: str | float | None = None,
    wide: bool = False,
    sheet: str | None = None,
    teachers: Sequence[str] = (),
    scale: tuple[float, float] | None = None,
    asked: Mapping[str, str] | None = None,
    missing: Missing = (),
    recorded: bool = False,
) -> dict[str | None, Scores]:
    """The scores of each trait; under None if `names` has no trait column.

    `names` gives the user's own names for the columns, by the keys of NAMES; `score` may have one
    for each judge. `asked` names further columns to read, each with the flag that asked for it.
    """
    baseline = None if baseline is None else str(baseline)  # a DataFrame's conditions may be codes
    required = ("essay",) if wide else ("essay", "condition", "score")
    names = dict(names or {})
    given = names.get("score") or [None]
    names["score"], *more = [given] if isinstance(given, str) else given
    columns = {
        key: Column(usual, key in required, names.get(key), f"--{key}")
        for key, usual in NAMES.items()
        if not (wide and key in ("condition", "score"))
    }
    if wide:
        flag = Message("scores-flag-baseline")
        columns["baseline"] = Column(BASELINES, given=baseline, flag=flag)
    else:
        for key in ("condition", "score"):
            columns[key] = replace(columns[key], flag=Message(f"scores-flag-{key}"))
        columns |= {f"score {name}": Column((), given=name) for name in more}
    table = open_table(source, columns, sheet, missing, recorded)
    notes = table.notes
    asked = asked or {}
    taken = set(map(table.find, asked))
    keys = [key for key in columns if key.startswith("score")]
    calls = _wide_calls(table, taken, notes) if wide else _long_calls(table, keys)
    further = {name: asked_column(table, calls, name, flag) for name, flag in asked.items()}
    if scale:
        _check_scale(table, calls, scale)
    settings: dict[str, Any] = {"scale": scale, "clustered": table.has("cluster")}
    if task := find_task(table, calls):
        settings["task_column"], calls["task"] = task
    parts = calls.groupby("trait", sort=False) if table.has("trait") else [(None, calls)]
    return {
        trait: replace(
            _scores(table, part, baseline, teachers, settings, list(notes)),
            columns={name: cells[part.index] for name, cells in further.items()},
        )
        for trait, part in parts
    }


def _scores(
    table: Table,
    calls: pd.DataFrame,
    baseline: str | None,
    teachers: Sequence[str],
    settings: Mapping[str, Any],
    notes: list[str],
) -> Scores:
    _check_repeats(table, calls, notes)
    providers = judge_providers(calls)
    simulated = [judge for judge, provider in providers.items() if provider == "simulated"]
    for teacher in teachers:
        providers[find_label(teacher, list(providers), "judge", "--teachers")] = "teacher"
    name = table.name
    if "trait" in calls:
        name = Message("scores-of-trait", name=name, trait=quoted(calls["trait"].iloc[0]))
    design = replace(_design(name, calls.drop(columns="row"), baseline, providers), **settings)
    _note_scales_apart(design, notes)
    return Scores(design, _human_sd(table, calls), simulated, notes)


def _keys(table: Table) -> pd.DataFrame:
    """What each row says besides its condition and score."""
    calls = pd.DataFrame({"essay": table.ids("essay"), "row": range(len(table.rows))})
    calls["judge"] = table.labels("judge") if table.has("judge") else "judge"
    for key in ("repeat", "trait"):
        if table.has(key):
            calls[key] = table.labels(key)
    if table.has("provider"):
        calls["provider"] = [name.lower() for name in table.texts("provider")]
    if table.has("human_score"):
        calls["human_score"] = _scores_in(table, "human_score")
    if table.has("typo_count"):
        counts = calls["typo_count"] = np.array(table.numbers("typo_count"), float)
        if (wrong := calls[(counts < 0) | (counts % 1 > 0)]).size:
            raise InputError("scores-typo-count", **_first(table, wrong, "typo_count"))
    return calls


def _first(table: Table, calls: pd.DataFrame, key: str) -> dict[str, str]:
    """For a message: the place of the first of these calls, and its value in the column `key`."""
    value = calls[key].iloc[0]
    shown = quoted(value) if isinstance(value, str) else f"{value:g}"
    return {"place": table.place(calls["row"].iloc[0]), "value": shown}


def _long_calls(table: Table, keys: Sequence[str]) -> pd.DataFrame:
    """Of several columns of scores, each is a judge's."""
    calls, parts = _keys(table).assign(condition=table.labels("condition")), []
    for key in keys:
        parts.append(calls.assign(score=_scores_in(table, key)))
        if len(keys) > 1:
            name = table.header[table.positions[key]]
            parts[-1]["judge"] = calls["judge"] + f" {name}" if table.has("judge") else name
    return pd.concat(parts, ignore_index=True)


def _wide_calls(table: Table, asked: set[int], notes: list[str]) -> pd.DataFrame:
    taken = {*asked, *table.positions.values()} - {table.positions["baseline"]}
    keys, parts, seen = _keys(table), [], set()
    advice, baseline = Message("scores-wide-advice"), table.positions["baseline"]
    originals = pd.Series(_scores_in(table, baseline, advice))
    highest = _FAR * originals.max() if originals.min() > 0 else np.inf
    for position, name in enumerate(table.header):
        if position in taken or not name:
            continue
        is_scores = position == baseline or _holds_scores(table, position)
        scores = _scores_in(table, position, advice) if is_scores else None
        if scores is None or pd.Series(scores).median() > highest:  # such as a count of words
            notes.append(Message("scores-ignored-column", column=quoted(name)))
            continue
        if fold(name) in seen:
            raise InputError("scores-column-twice", name=table.name, column=quoted(name))
        seen.add(fold(name))
        parts.append(keys.assign(condition=name, score=scores))
    return pd.concat(parts, ignore_index=True)


def _holds_scores(table: Table, position: int) -> bool:
    """Not a column of remarks, of row numbers, of the others' means or totals, or of words."""
    name = table.header[position]
    if fold(name) in map(fold, _REMARKS) or names_summary(name) or is_index(table, position):
        return False
    filled = [cell for cell in set(table.texts(position)) if cell]
    return not filled or any(cell.lstrip("'+-−－.")[:1].isdigit() for cell in filled)


def _check_repeats(table: Table, calls: pd.DataFrame, notes: list[str]) -> None:
    cell = ["essay", "condition", "judge"]
    dividing = check_splits(table, calls, cell, "score", Message("scores-split-advice"))
    if "repeat" not in calls:
        if calls.duplicated(cell).any():
            despite = Message("scores-despite", columns=listed(dividing)) if dividing else ""
            notes.append(Message("scores-averaged", despite=despite))
    elif (again := calls[calls.duplicated([*cell, "repeat"])]).size:
        call = {key: quoted(again[key].iloc[0]) for key in cell}
        code = "scores-judges-call-twice" if table.has("judge") else "scores-call-twice"
        raise InputError(code, **_first(table, again, "repeat"), **call)


def _check_scale(table: Table, calls: pd.DataFrame, scale: tuple[float, float]) -> None:
    """The exam's penalty is rescaled to `scale`, so a wrong one would turn H2 unseen."""
    low, high = scale
    if (outside := calls[(calls["score"] < low) | (calls["score"] > high)]).size:
        raise InputError("scores-off-scale", **_first(table, outside, "score"), low=low, high=high)


def _scores_in(table: Table, column: str | int, advice: str = "") -> np.ndarray:
    """Without a scale, a slip such as 440 for 44 shows only by its distance from the rest."""
    scores = outcomes(table, column, advice, of_call=column != "human_score")
    if not np.isnan(scores).all():
        low, upper = np.nanquantile(scores, [0.05, 0.75], method="nearest")
        # One judge on a wider scale than the others gives many such scores.
        far = (scores > _FAR * upper) & (low > 0)
        if far.sum() <= max(2, len(scores) / 20):
            refuse_far(table, column, scores, far)
    return scores


def _note_scales_apart(design: Design, notes: list[str]) -> None:
    ranges = design.calls.groupby("judge")["score"].agg(["min", "max"])
    for pool, judges in design.pools.items():
        own = ranges.loc[judges]
        if own["max"].min() < own["min"].max():
            low, high = quoted(own["max"].idxmin()), quoted(own["min"].idxmax())
            name = Message("fit-judge", judge=pool)
            notes.append(Message("scores-scales-apart", low=low, high=high, pool=name))


def _human_sd(table: Table, calls: pd.DataFrame) -> float | None:
    if "human_score" not in calls:
        return None
    scored = calls.dropna(subset="human_score").drop_duplicates(["essay", "human_score"])
    if (second := scored[scored.duplicated("essay")]).size:
        raise InputError("scores-two-human", **_first(table, second, "essay"))
    human, given = scored["human_score"], calls["score"]
    # Otherwise the scales differ. A lenient judge may still keep above the human mean.
    alike = human.min() <= given.mean() <= human.max() and human.mean() <= given.max()
    return float(human.std()) if human.nunique() > 1 and alike else None


def find_label(name: str, labels: Sequence[str], noun: str, flag: str) -> str:
    """The table's spelling of a condition or judge that the user named."""
    for label in labels:
        if fold(label) == fold(name):
            return label
    raise InputError(f"scores-no-such-{noun}", flag=flag, label=quoted(name), known=listed(labels))


def _design(
    name: str, calls: pd.DataFrame, baseline: str | None, providers: dict[str, str]
) -> Design:
    conditions, judges = list(calls["condition"].unique()), list(calls["judge"].unique())
    essays = calls["essay"].nunique()
    pairs = len(conditions) * len(judges)
    if pairs > MAX_EFFECTS or pairs * essays > MAX_CELLS:
        sizes = {"conditions": len(conditions), "judges": len(judges), "essays": essays}
        sizes |= {"most_effects": MAX_EFFECTS, "most_cells": MAX_CELLS}
        raise InputError("scores-too-many", name=name, **{k: f"{n:,}" for k, n in sizes.items()})
    if baseline is not None:
        baseline = find_label(baseline, conditions, "condition", "--baseline")
    elif len(usual := [c for c in conditions if fold(c) in BASELINES]) == 1:
        baseline = usual[0]
    else:
        code = "scores-two-baselines" if usual else "scores-no-baseline"
        raise InputError(code, name=name, conditions=listed(conditions))
    if len(conditions) < 2:
        raise InputError("scores-only-baseline", name=name, baseline=quoted(baseline))
    if calls["score"].isna().all():
        raise InputError("scores-none", name=name)
    if essays < 2:
        raise InputError("scores-one-essay", name=name)
    teachers = tuple(judge for judge in judges if providers[judge] == "teacher")
    design = Design(calls, baseline, judge_pools(name, providers), side_arms(conditions), teachers)
    return design.with_controls(controls_among(conditions))


def judge_providers(calls: pd.DataFrame) -> dict[str, str]:
    """Each judge's provider; empty where the table does not say."""
    if "provider" not in calls:
        return dict.fromkeys(calls["judge"].unique(), "")
    return calls.groupby("judge", sort=False)["provider"].first().to_dict()


def judge_pools(name: str, providers: dict[str, str]) -> dict[str, list[str]]:
    """Teachers are pooled apart from LLMs; the classical scorer and a further prompt, never."""
    apart = ("baseline", "prompt", "teacher")
    pools = {
        POOLED: [j for j, provider in providers.items() if provider not in apart],
        TEACHERS: [j for j, provider in providers.items() if provider == "teacher"],
    }
    pools = {pool: judges for pool, judges in pools.items() if len(judges) > 1}
    if clash := [judge for judge in providers if fold(judge) in (POOLED, *pools)]:
        raise InputError("scores-pool-name", name=name, judge=quoted(clash[0]))
    return pools


def side_arms(conditions: Sequence[str]) -> tuple[str, ...]:
    """Prompt set B's conditions, such as `expand@B`, which are outside the Holm family."""
    return tuple(c for c in conditions if c.endswith(("@B", "@b")) and c[:-2] in conditions)
