"""Every column of every file that a command writes has its line in the codebook.

A study's own files are covered by whole_study/test_codebook.py.
"""

import json

import numpy as np
import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.auditing.result import KENWARD_ROGER_COLUMNS
from probe_stats.core.output.table import meaning
from probe_stats.effects.questions.question import questions
from support.designs import simulated_scores
from support.pairwise import simulated_verdicts
from support.simulated import scored_study, simulated_judge

SCRIPT = """small <- lme4::lmer(Reaction ~ 1 + (1 | Subject), lme4::sleepstudy, REML = FALSE)
large <- update(small, . ~ . + Days)
anova(small, large)
"""


def scores():
    table = simulated_scores(1, essays=12, effects={"expand": 2, "typos": -2}, repeats=2)
    number = table["essay"].str[1:].astype(int)
    doses = table["condition"].map({"original": 0, "expand": 1, "typos": 2})
    human = table["score"].mean().round() - 6 + number
    return table.assign(human_score=human, group=np.where(number % 2, "a", "b"), dose=doses)


def fit(_):
    asked = {"by": "group", "dose": "dose", "cuts": [40], "contrast": "expand - typos"}
    secondary = [name for name, own in questions().items() if own.secondary]
    result = ps.fit(scores(), verdicts=True, compare_judges=True, secondary=secondary, **asked)
    tables = {table.name for own in questions().values() for table in own.tables}
    assert tables <= result._tables().keys(), "ask the new question here"
    return result


def agreement(*machines):
    draws = np.random.default_rng(1).integers(0, 3, (20, 4)) + np.arange(20)[:, None] // 3
    table = pd.DataFrame(draws, columns=["h", "h2", "a", "b"])
    given = {"reference": 0.5, "machine": "a"} if len(machines) == 1 else {"machine": machines}
    return ps.agreement(table, human="h", second_human="h2", scale=(0, 10), **given)


def audit(_):
    formula = "score ~ condition + (1 | essay)"
    return ps.audit(scores(), formula, against="score ~ 1 + (1 | essay)", means="condition")


def script(folder):
    (folder / "analysis.R").write_text(SCRIPT)
    (printed := folder / "printed.csv").write_text("model,term,estimate\nlarge,Days,10.47\n")
    return ps.audit(folder / "analysis.R", allow_commands=True, reported=printed)


def compare(folder):
    study = scored_study(folder / "study", simulated_judge("x", noise=2))
    return ps.compare(study.root, study.root)


RESULTS = {
    **{own.__name__: own for own in (fit, audit, script, compare)},
    "pairwise": lambda _: ps.fit_pairwise(simulated_verdicts(1, 8, {"expand": 1}, repeats=1)),
    "agreement": lambda _: agreement("a"),
    "machines": lambda _: agreement("a", "b"),
    "power": lambda _: ps.pilot_power(scores(), sizes=[10], simulations=1, repeats=[1], jobs=1),
}


def columns(result):
    """As (file, column). A field of the JSON counts as a column, unless it holds a table."""
    for name, table in result._tables().items():
        yield from ((name, column) for column in table)
    for file in {name for name in result._saves if name.endswith(".json")} - {"versions.json"}:
        for name, value in json.loads(result.to_json()).items():
            if not isinstance(getattr(result, name), pd.DataFrame):
                fields = [name, *value] if name == "gate" and value else [name]
                yield from ((file.removesuffix(".json"), field) for field in fields)


def undescribed(pairs):
    return [f"{file}: {column}" for file, column in pairs if not meaning(file, column)]


@pytest.mark.parametrize("name", RESULTS)
def test_every_column_of_a_result_is_described(name, tmp_path):
    found = [*columns(RESULTS[name](tmp_path))]
    assert len(found) > 10
    assert undescribed(found) == []


def test_so_are_those_that_need_an_option_and_an_unknown_one_would_show():
    assert undescribed(("fixed", name) for name in [*KENWARD_ROGER_COLUMNS, "new_kr"]) == [
        "fixed: new_kr"
    ]
