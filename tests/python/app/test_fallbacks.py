"""The protocol's fallbacks, and the pilot's page after a change of design."""

import pytest

from probe_stats.core.resources import DATA
from probe_stats.study.folder.study_folder import StudyFolder
from support import invoke
from support.messages import said
from support.rehearsal import Rehearsal, small_asap
from support.site import App

SMALL = "[gate]\nheld_out = 20\ndevelopment = 10"


@pytest.fixture
def study(tmp_path):
    with Rehearsal(tmp_path / "study", invoke, small_asap(tmp_path)) as rehearsal:
        rehearsal.start(more=SMALL)
        yield rehearsal


def test_the_english_study_opens_from_the_start_page_with_its_asap_file(study):
    with App(study.root) as app:
        assert said("app-no-asap", app.post("fallback", "fall_back", 400, to="english").text)
        app.post("gate", "upload_asap", files=[study.asap])
        text = app.post("fallback", "fall_back", to="english").text
        assert said("fallback-started", text) and said("fallback-essays", text, n="18")
        assert "/s/english/" in app.get("/").html
        assert said("app-pay", app.post("/s/english/gate", "gate").text)

        app.post("fallback", "fall_back", to="budget", keep="stand-in-b")
    assert list(StudyFolder(study.root).config.judges) == ["stand-in-b"]


def test_no_sample_size_is_given_that_does_not_come_from_the_pilot(study):
    study("corpus", "import", DATA / "sample" / "essays.csv")
    study("gate", study.asap)
    with App(study.root) as app:
        app.pay("pilot", "pilot", n=2)
        assert said("app-task-power", app.ended("pilot").text)

        rubric = study.root / "prompts" / "scoring" / "rubric.zh.txt"
        rubric.write_text(rubric.read_text("utf-8") + "从严评分。", "utf-8")
        app.post("pilot", "power")
        text = app.ended("pilot").text
        assert said("setup-power-none", text) and not said("setup-power", text)

        app.post("fallback", "fall_back", to="pairwise")
        app.pay("pilot", "pilot", n=2)
        text = app.ended("pilot").text
        calls = 2 * (5 + 3) * 2 * 2 * 3  # essays, probes and controls, judges, orders, repeats
        assert said("score-done", text, done=str(calls)) and not said("app-task-power", text)
