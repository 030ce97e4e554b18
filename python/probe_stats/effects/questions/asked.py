"""Which questions a user asked, and the one function that answers them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probe_stats.core.checks import DISAGREE, UNCHECKED
from probe_stats.core.messages import Message
from probe_stats.effects.engines.paired_lme4 import codes
from probe_stats.effects.fit.replicate import Further
from probe_stats.effects.fit.scores import Scores
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.comparisons import judge_differences, planned_contrasts
from probe_stats.effects.questions.dose import dose_response
from probe_stats.effects.questions.expressions import read_contrasts
from probe_stats.effects.questions.flips import grade_flips
from probe_stats.effects.questions.moderators import moderation


@dataclass(frozen=True)
class Questions:
    """`by` and `dose` name columns of the table."""

    compare_judges: bool = False
    contrasts: Sequence[str] = ()
    by: Sequence[str] = ()
    dose: str | None = None
    cuts: Sequence[float] = ()

    @property
    def columns(self) -> dict[str, str]:
        """The columns to read, each with its flag."""
        return dict.fromkeys(self.by, "--by") | ({} if self.dose is None else {self.dose: "--dose"})


def answer(scores: Scores, human_sd: float | None, asked: Questions) -> Answer:
    design, found = scores.design, Answer()
    if asked.compare_judges:
        judge_differences(design, human_sd, found)
    if asked.contrasts:
        planned_contrasts(design, human_sd, asked.contrasts, found)
    for cells in _distinct(scores, asked.by):
        moderation(design, human_sd, cells, found)
    if asked.dose is not None:
        dose_response(design, scores.columns[asked.dose], found)
    if asked.cuts:
        grade_flips(design, asked.cuts, found)
    for name, table in found.tables.items():
        for row in table[table["check"].isin([DISAGREE, UNCHECKED])].to_dict("records"):
            state = Message("fit-word", word=row["check"])
            label = f"{name}, {row['judge']}"
            found.notes.append(
                Message("fit-marked", label=label, state=state, why=row["check_detail"])
            )
    return found


def _distinct(scores: Scores, names: Sequence[str]) -> list[pd.Series]:
    return list({scores.columns[name].name: scores.columns[name] for name in names}.values())


def asked_of_r(scores: Scores, asked: Questions) -> Further:
    """The same questions for replicate.R, with a code in place of each name."""
    design, columns = scores.design, {}
    labels: dict[str, str] = {}

    def code(label: str) -> str:
        return labels.setdefault(label, f"x{len(labels) + 1}")

    def column(cells: pd.Series) -> str:
        coded = cells if cells.dtype == float else cells.map(code, na_action="ignore")
        columns[code(str(cells.name))] = coded[design.calls["score"].notna()].to_numpy()
        return code(str(cells.name))

    condition = codes(design.conditions)
    arguments = {
        "compare_judges": asked.compare_judges,
        "contrast": [
            f"{code(name)}=" + " + ".join(f"{w!r} * `{condition[c]}`" for c, w in weights.items())
            for name, weights in read_contrasts(asked.contrasts, design.conditions).items()
        ],
        "by": [*map(column, _distinct(scores, asked.by))],
        "dose": asked.dose and column(scores.columns[asked.dose]),
        "cuts": list(asked.cuts),
    }
    meanings = {own: label for label, own in labels.items()}
    named = ("contrast", "column", "level", "term", "reference") if meanings else ()
    given = {name: value for name, value in arguments.items() if value}
    return Further(given, columns, dict.fromkeys(named, meanings))
