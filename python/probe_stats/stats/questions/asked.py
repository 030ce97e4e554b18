"""Which questions a user asked, and the one function that answers them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probe_stats.messages import Message
from probe_stats.stats.effects.design import Design
from probe_stats.stats.questions.comparisons import judge_differences, planned_contrasts
from probe_stats.stats.questions.dose import dose_response
from probe_stats.stats.questions.flips import grade_flips
from probe_stats.stats.questions.moderators import moderation
from probe_stats.stats.questions.tables import Answer


@dataclass(frozen=True, eq=False)
class Questions:
    """`by` and `dose` are columns of the table, with a value for each call."""

    compare_judges: bool = False
    contrasts: Sequence[str] = ()
    by: Sequence[pd.Series] = ()
    dose: pd.Series | None = None
    cuts: Sequence[float] = ()


def answer(design: Design, human_sd: float | None, asked: Questions) -> Answer:
    found = Answer()
    if asked.compare_judges:
        judge_differences(design, human_sd, found)
    if asked.contrasts:
        planned_contrasts(design, human_sd, asked.contrasts, found)
    for cells in asked.by:
        moderation(design, human_sd, cells, found)
    if asked.dose is not None:
        dose_response(design, asked.dose, found)
    if asked.cuts:
        grade_flips(design, asked.cuts, found)
    for name, table in found.tables.items():
        if "ci_low_sparse" in table and table["ci_low_sparse"].notna().any():
            found.notes.append(Message("question-sparse-interval", table=name))
        elif "sparse" in table and table["sparse"].any():
            found.notes.append(Message("question-sparse-slope", table=name))
    return found
