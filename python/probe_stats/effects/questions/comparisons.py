"""Judge against judge, and the user's planned comparisons."""

from collections.abc import Sequence

from probe_stats.core.errors import InputError
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.questions.answers import CONTRAST_COLUMNS, Answer, contrast_rows, with_holm
from probe_stats.effects.questions.expressions import read_contrasts


def judge_differences(design: Design, human_sd: float | None, found: Answer) -> None:
    """Each judge's effect less each later judge's, on the essays that both scored."""
    if len(design.judges) < 2:
        raise InputError("question-one-judge")
    asked = [
        (
            {"other": other, "condition": name},
            Contrast(
                f"{name} − {name} ({other})",
                design.judges[:place],
                design.against_baseline(name),
                [other],
                design.against_baseline(name, -1),
            ),
        )
        for place, other in enumerate(design.judges[1:], 1)
        for name in design.varied
    ]
    rows = contrast_rows(design, human_sd, asked, "judge_differences", found)
    columns = ("judge", "other", "condition", *CONTRAST_COLUMNS)
    found.add("judge_differences", with_holm(design, rows, "judge", "other"), columns)


def planned_contrasts(
    design: Design, human_sd: float | None, expressions: Sequence[str], found: Answer
) -> None:
    weights = read_contrasts(expressions, design.conditions)
    asked = [
        ({"contrast": name, "condition": None}, Contrast(name, list(design.members), own))
        for name, own in weights.items()
    ]
    rows = contrast_rows(design, human_sd, asked, "contrasts", found)
    columns = ("judge", "contrast", *CONTRAST_COLUMNS)
    found.add("contrasts", with_holm(design, rows, "judge"), columns)
