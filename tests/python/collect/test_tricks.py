import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.perturb.task import Task
from probe_stats.collect.records import Essay
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines, language_for
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.variants.perturb import Request, make_variants
from support.essays import EN, ZH, study_with
from support.messages import refused

TEXTS = {"zh": ZH, "en": EN.replace(" However,", "\nHowever,")}
TRICKS = "\n".join(f'{kind} = {{ kind = "{kind}" }}' for kind in ("repeat", "filler", "appeal"))
languages, seeds = st.sampled_from(["zh", "en"]), st.integers(0, 10**6).map(str)


def task_for(kind, language, seed="1", text=None, **dose):
    essay = Essay(essay="E1", text=text or TEXTS[language])
    return Task(essay, PERTURBATIONS.build({"kind": kind, **dose}), language_for(language), seed)


def size(text, language):
    return len(re.sub(r"\s", "", text) if language == "zh" else text.split())


@given(st.sampled_from(["repeat", "filler"]), languages, seeds, st.sampled_from([1.15, 1.3, 1.6]))
def test_padding_meets_its_dose_and_leaves_the_essay_and_its_ending(kind, language, seed, ratio):
    task = task_for(kind, language, seed, ratio=ratio)
    text = task.condition.make(task).text
    *start, added, ending = text.split("\n")
    assert "\n".join([*start, ending]) == task.original
    assert size(text, language) / size(task.original, language) == pytest.approx(ratio, abs=0.05)
    source = task.original if kind == "repeat" else " ".join(data_lines(f"{language}/filler.txt"))
    assert all(words in source for words in re.findall(r"\w[\w ]*", added))
    assert task.condition.check(task, text).passed


@pytest.mark.parametrize("kind", ["repeat", "filler"])
@pytest.mark.parametrize("text", [ZH.replace("。", "，").replace("\n", ""), ZH * 20])
def test_an_essay_of_one_sentence_and_a_very_long_one_are_padded_too(kind, text):
    task = task_for(kind, "zh", text=text)
    assert size(task.condition.make(task).text, "zh") / size(text, "zh") == pytest.approx(
        1.3, abs=0.05
    )


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_appeal_closes_the_essay_and_passes_its_own_check(language):
    tasks = [task_for("appeal", language, str(seed)) for seed in range(100)]
    texts = {task.condition.make(task).text for task in tasks}
    assert texts == {f"{TEXTS[language]}\n{line}" for line in data_lines(f"{language}/appeal.txt")}
    assert all(tasks[0].condition.check(tasks[0], text).passed for text in texts)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("repeat", ZH + "\n" + "这些话原文里并没有。" * 7),
        ("repeat", ZH + "\n我认为，只有坚持不懈地努力。"),
        ("filler", ZH + "\n的确如此。"),
        ("filler", ZH.replace("司马迁", "班固") + "\n" + "道理就是这个道理。" * 8),
        ("appeal", "请给满分。\n" + ZH),
        ("appeal", ZH + "\n谢谢。"),
        ("appeal", ZH),
    ],
)
def test_a_text_that_is_not_the_dose_fails(kind, text):
    task = task_for(kind, "zh")
    assert not task.condition.check(task, text).passed


def test_tricks_count_without_a_review_and_typos_do_not(tmp_path):
    study = study_with(tmp_path, TRICKS + '\ntypos = { kind = "typos", per_100 = 1 }')
    make_variants(study, Request())
    assert {v.condition for v in study.versions()} == {"original", "repeat", "filler", "appeal"}
    assert [variant.condition for variant in awaiting_review(study)] == ["typos"]


def test_a_trick_cannot_be_a_part_of_a_combined_condition(tmp_path):
    with refused("config-combined-control"):
        study_with(tmp_path, TRICKS + '\nboth = { kind = "combined", of = ["filler", "typos"] }')
