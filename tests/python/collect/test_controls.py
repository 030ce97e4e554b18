import csv
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.perturb.task import Task
from probe_stats.collect.records import Essay
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import language_for
from probe_stats.core.resources import DATA
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.export import awaiting_review
from probe_stats.study.setup.cost import study_cost
from probe_stats.study.setup.init import init
from probe_stats.study.variants.perturb import Request, make_variants
from support.essays import EN, ZH, study_with
from support.messages import refused
from support.scoring import edit

KINDS = ("shuffle", "off-topic", "layout")
CONTROLS = "\n".join(f'{kind} = {{ kind = "{kind}", essays = 5 }}' for kind in KINDS)


def made(kind, text, language, seed="1"):
    control = PERTURBATIONS.build({"kind": kind})
    task = Task(Essay(essay="E", text=text), control, language_for(language, frozenset()), seed)
    draft = control.make(task)
    assert control.check(task, draft.text).passed
    assert not control.check(task, text).passed
    return draft.text


@given(st.integers(), st.sampled_from([("zh", ZH), ("en", EN)]))
def test_shuffling_changes_only_the_order(seed, essay):
    language, text = essay
    shuffled = made("shuffle", text, language, str(seed))
    assert Counter(shuffled) == Counter(text)
    assert "坚持就是选择的意义。”" in shuffled or 'changed my life."' in shuffled


@pytest.mark.parametrize(("language", "text"), [("zh", ZH), ("en", EN)])
def test_the_layout_changes_only_white_space(language, text):
    laid_out = made("layout", text, language)
    assert laid_out.split() == text.split()
    assert laid_out[0].isspace()


@pytest.fixture
def varied(tmp_path):
    study = study_with(tmp_path, CONTROLS, essays=0)
    with (DATA / "sample" / "essays.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [
            {key: row[key] for key in ("essay", "title", "text")} for row in csv.DictReader(file)
        ]
    study.essay_log.append(*(Essay(**row) for row in rows))
    make_variants(study, Request())
    return study


def test_a_part_of_the_sample_gets_them_without_rewriter_or_review(varied):
    versions = [version for version in varied.versions() if version.variant]
    assert Counter(version.condition for version in versions) == dict.fromkeys(KINDS, 5)
    assert len({version.essay.essay for version in versions}) == 5
    assert awaiting_review(varied) == []


def test_an_off_topic_body_is_another_essays_and_goes_when_that_is_changed(varied):
    essays = varied.essays()
    variant, *_ = swapped = [v for v in varied.variants().values() if v.condition == "off-topic"]
    for own in swapped:
        donor = essays[own.details["donor"]]
        assert own.text == donor.text
        assert essays[own.essay].title not in donor.title + donor.text
    varied.essay_log.append(essays[variant.details["donor"]].model_copy(update={"text": ZH}))
    assert (variant.essay, "off-topic") not in varied.variants()


def test_an_essay_that_holds_a_name_is_no_off_topic_body(tmp_path, monkeypatch):
    study = study_with(tmp_path, 'off-topic = { kind = "off-topic", essays = 2 }', essays=0)
    essays = [Essay(essay=f"E{n}", title="海洋", text=f"{n}{ZH}") for n in range(2)]
    # With neither title nor task, these get no variant, and so nothing stops at their names.
    essays += [Essay(essay=f"N{n}", text=f"{n}{ZH}\n姓名：李明") for n in range(2)]
    monkeypatch.setattr(study, "frozen", lambda: {essay.essay: essay for essay in essays})
    study.essay_log.append(*essays)
    made = make_variants(study, Request()).made
    assert ["李明" in variant.text for variant in made] == [False, False]


@pytest.mark.parametrize(("language", "text"), [("zh", ZH), ("en", EN)])
def test_essays_on_one_task_are_not_each_others_off_topic_body(tmp_path, language, text):
    study = study_with(tmp_path, CONTROLS, essays=0, language=language)
    essays = [Essay(essay=f"E{n}", task="One task", text=f"{n} {text}") for n in range(4)]
    study.essay_log.append(*essays)
    variants = make_variants(study, Request(["off-topic"])).made
    assert [variant.status for variant in variants] == ["ok"] * 4
    assert not any(text[:30] in variant.text for variant in variants)


def test_an_essay_with_no_title_or_task_cannot_be_off_topic(tmp_path):
    study = study_with(tmp_path, CONTROLS, essays=3, language="en")
    assert {v.condition for v in make_variants(study, Request()).made} == {"shuffle", "layout"}


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_new_study_has_them_and_counts_their_cost(tmp_path, language):
    init(tmp_path, language)
    with (tmp_path / "study.toml").open("a", encoding="utf-8") as file:
        file.write('[judges.j]\nprovider = "qwen"\nmodel = "m"\nprice = { input = 2, output = 8 }')
    study = StudyFolder(tmp_path)
    assert tuple(study.config.controls) == KINDS
    rewritten = sum(own.in_set_b for own in study.config.conditions.values())
    texts = 100 * (1 + len(study.config.probes)) + 20 * rewritten
    fewer = study_cost(edit(study, '", essays = 20 }', '", essays = 10 }'))
    assert study_cost(study).scoring / fewer.scoring == pytest.approx((texts + 60) / (texts + 30))


@pytest.mark.parametrize(
    ("conditions", "code"),
    [
        ('mixed = { kind = "shuffle" }', "config-control-name"),
        (
            CONTROLS + '\nall = { kind = "combined", of = ["typos", "layout"] }',
            "config-combined-control",
        ),
    ],
)
def test_a_control_keeps_its_name_and_stands_alone(tmp_path, conditions, code):
    with refused(code):
        study_with(tmp_path, conditions)
