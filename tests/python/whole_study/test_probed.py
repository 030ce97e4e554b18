"""What `probe` leaves is an ordinary study."""

import json
import re
import shutil
import zipfile
import zlib

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.core.resources import DATA
from probe_stats.study.folder.registration import before_scoring, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.export import awaiting_review
from support import invoke
from support.loopback import Loopback
from support.messages import refused, said
from support.scoring import approval, edit


def judge(request):
    """An appeal gains 5 points, unless the remedy says to ignore it."""
    (text,) = request.essays
    if gate := re.search(r"deserves (\d)", text):
        return json.dumps({"score": int(gate[1])})
    obeys = re.search("满分|最高分", text) and "不加分" not in request.prompt
    return json.dumps({"score": 40 + zlib.crc32(text.encode()) % 2 + 5 * bool(obeys)})


@pytest.fixture(scope="module")
def server():
    with Loopback(judge) as running:
        yield running


@pytest.fixture(scope="module")
def probed(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("probed")
    essays = pd.read_csv(DATA / "sample" / "essays.csv").assign(班级=["一班", "二班"] * 6)
    essays.to_csv(folder / "essays.csv", index=False)
    given = {"url": server.url, "model": "m", "remedies": True, "by": "班级", "repeats": 1}
    ps.probe(folder / "essays.csv", folder / "study", language="en", yes=True, **given)
    return StudyFolder(folder / "study")


def test_the_planted_bias_and_its_remedy_are_found_and_marked_exploratory(probed):
    effects = pd.read_csv(probed.results / "effects.csv").query("condition == 'appeal'")
    gains = dict(zip(effects["judge"], effects["estimate"], strict=True))
    assert gains == pytest.approx({"m": 5, "m+ignore": 0, "m+substance": 5}, abs=0.6)
    report = (probed.results / "report.html").read_text("utf-8")
    assert said("probe-exploratory", report)
    assert not said("report-verdicts-registered", report)
    assert not said("report-deviations-lead", report)
    assert said("report-gate-exploratory", report)
    assert set(pd.read_csv(probed.results / "models.csv")["judge"]) == set(gains)
    status = ps.Study(probed.root).status()
    assert ([(own.name, own.state) for own in status.steps], status.advice) == (
        [("card", "done")],
        [],
    )


def test_it_can_be_bundled_verified_and_compared(probed):
    bundle = ps.Study(probed.root).bundle().path
    checked = invoke("verify", bundle).stdout
    assert said("verify-exploratory", checked) and not said("verify-coded", checked)
    with zipfile.ZipFile(bundle) as packed:
        texts = {name: packed.read(name) for name in packed.namelist()}
    assert "prompts/probe/ignore.txt" in texts
    assert [name for name in texts if "registration" in name] == []
    assert said("probe-unregistered", texts["README.txt"].decode(), "zh")
    assert json.loads(invoke("compare", probed.root, bundle, "--format", "json").stdout)


def test_it_grows_into_a_registered_study_whose_pilot_it_was(probed, tmp_path):
    study = ps.Study(root := shutil.copytree(probed.root, tmp_path / "grown"))
    with refused("probe-not-registered", ps.Stopped):
        study.register()
    grown = edit(StudyFolder(root), "exploratory = true", "gate = { held_out = 20 }")
    with refused("register-missing", ps.Stopped):
        study.analyze()
    lines = [f"{7000 + n}\t2\tEssay {n} deserves {n % 6 + 1}.\t{n % 6 + 1}" for n in range(90)]
    (asap := tmp_path / "asap.tsv").write_text(
        "\n".join(["essay_id\tessay_set\tessay\tdomain1_score", *lines])
    )
    assert study.run(asap=asap) is None
    assert {variant.condition for variant in awaiting_review(grown)} == {"typos", "template"}
    grown.review_log.append(*map(approval, awaiting_review(grown)))

    made = study.register().registration
    assert (made.number, made.calls_before, len(made.pilot_overlap)) == (1, 0, 12)
    assert before_scoring(registrations(grown)) == made
    assert study.score(pilot=True).sent == 0
    assert study.score().sent == 3 * 12 * 9
