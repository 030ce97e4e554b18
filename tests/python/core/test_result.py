"""What all results share, and the types of the public arguments."""

import numpy as np
import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.effects.verdicts.rules import StudyRules
from support.designs import simulated_scores
from support.messages import refused

SCORES = simulated_scores(1, essays=10, effects={"expand": 2}, repeats=1)
WRONG = [
    *((ps.fit, [SCORES], {"human_sd": value}) for value in ("6", True, [6])),
    (ps.fit, [SCORES], {"wide": "no"}),
    *((ps.fit, [SCORES], {"teachers": value}) for value in (3, [3])),
    (ps.fit, [], {"scores": [[1, 2]]}),
    (ps.fit_pairwise, [SCORES], {"sheet": 2}),
    (ps.audit, [SCORES], {"formula": 3}),
    *((ps.power, [], {"n": value}) for value in ("100", 10.5, np.nan)),
    (ps.pilot_power, [SCORES], {"sizes": 10}),
    (ps.agreement, [SCORES], {"scale": "0-60", "human": "a", "machine": "b"}),
    *((ps.Rules, [], {"scale": value}) for value in ("0-60", (0, 30, 60), ("0", "60"))),
    *((ps.Rules, [], {"length_threshold": value}) for value in ("0.3", 0, -1, np.nan, None)),
    (ps.Rules, [], {"equivalence_margin": 0}),
    (ps.Rules, [], {"human_penalty": -1}),
]


@pytest.mark.parametrize(("function", "given", "named"), WRONG)
def test_a_wrong_argument_is_named(function, given, named):
    with pytest.raises(ps.InputError) as caught:
        function(*given, **named)
    assert caught.value.message.code.startswith("argument-")
    assert caught.value.message.values["name"] == next(iter(named))


def test_numpy_values_and_any_collection_are_accepted():
    rules = ps.Rules(scale=np.array([0, 600]), typo_ratio=np.float32(1.5), human_penalty=0)
    assert (rules.scale, rules.typo_ratio) == ((0, 600), 1.5)
    assert ps.Rules(scale=[0, 60]) == ps.Rules(scale=(0.0, 60.0))
    result = ps.fit(SCORES, human_sd=np.int64(6), wide=np.False_, teachers=pd.Series(["judge-2"]))
    assert (result.human_sd, set(result.effects["judge"])) == (6, {"judge-1", "judge-2"})


def test_a_study_keeps_a_threshold_of_0_that_it_registered():
    assert StudyRules(length_threshold=0).length_threshold == 0


def test_the_check_is_the_worst_of_the_rows_that_have_a_figure():
    assert ps.fit(SCORES, human_sd=6, verdicts=True).check == "agree"  # some claims are not tested
    result = ps.fit(SCORES, secondary="bayes")
    assert (result.check, result.disagree) == ("unchecked", False)


def test_a_label_stays_text_in_a_notebook():
    page = ps.fit(SCORES.replace("expand", "<b>x</b>"))._repr_html_()
    assert "<b>" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page.split("</pre>")[0]
    assert "<td>&lt;b&gt;x&lt;/b&gt;</td>" in page


def test_saving_replaces_an_earlier_result_and_never_a_file_of_the_users(tmp_path):
    result = ps.fit(SCORES)
    (own := tmp_path / "notes.txt").write_text("mine")
    with refused("file-would-replace", name="notes.txt"):
        result.save(tmp_path)
    assert ([*tmp_path.iterdir()], own.read_text()) == ([own], "mine")
    own.rename(tmp_path / "my-notes.txt")
    result.save(tmp_path)
    (tmp_path / "effects.csv").write_text("earlier")
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "effects.csv")) == len(result.effects)
