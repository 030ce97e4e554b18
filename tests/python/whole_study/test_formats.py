"""Studies and bundles of every released format open whole."""

import json
import shutil
import zipfile

import pandas as pd
import pytest
from scipy import stats

from probe_stats.study.folder import StudyFolder
from probe_stats.study.rating_key import read_key
from probe_stats.tables import write_csv
from support import CASES, ROOT, invoke

RELEASED = sorted(path.parent for path in (ROOT / "tests" / "formats").glob("*/bundle.zip"))


@pytest.fixture(params=RELEASED, ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


def test_the_format_that_init_writes_is_kept(tmp_path):
    invoke("init", tmp_path)
    assert str(StudyFolder(tmp_path).config.format) in [path.name for path in RELEASED]


def test_the_study_gives_its_published_figures_and_owes_no_call(released):
    root = released / "study"
    records = {path: path.read_bytes() for path in root.glob("*.json*")}
    invoke("analyze", "--study", root)
    with zipfile.ZipFile(released / "bundle.zip") as bundle:
        for name in ("scores", "effects", "teacher_ratings", "checklist", "gate", "deviations"):
            published = pd.read_csv(bundle.open(f"results/{name}.csv"))
            published = published.drop(columns="check_detail", errors="ignore")
            found = pd.read_csv(root / "results" / f"{name}.csv")[published.columns]
            if name == "effects":  # a singular pool has been corrected, and keeps its estimate
                assert list(found["estimate"]) == pytest.approx(list(published["estimate"]))
                same = ~(published["singular"] & published["judge"].isin(["pooled", "teachers"]))
                found, published = found[same], published[same]
            pd.testing.assert_frame_equal(found, published, rtol=1e-3, atol=1e-6)
    assert "方法更正" in (root / "results" / "report.html").read_text("utf-8")
    steps = json.loads(invoke("status", "--study", root, "--format", "json").stdout)["steps"]
    assert [step["name"] for step in steps if step["state"] != "done"] == ["spot check"]
    assert {path: path.read_bytes() for path in records} == records


def test_a_form_issued_by_that_release_can_still_come_back(released):
    study = StudyFolder(released / "study")
    code, slot = next(iter(read_key(study).slots.items()))
    write_csv(released / "late.csv", ["code", "score"], [[code, 59]])
    invoke("rate", "import", released / "late.csv", "--study", study.root)
    last = list(study.rating_log)[-1]
    assert (last.essay, last.condition, last.score) == (slot.essay, slot.condition, 59)


def test_the_bundle_verifies(released):
    verified = json.loads(invoke("verify", released / "bundle.zip", "--format", "json").stdout)
    assert verified["problems"] == []
    assert verified["replies"] > 0
    assert verified["figures"] > 0


def test_verify_shows_a_corrected_figure_beside_the_published_one():
    bundle = RELEASED[0] / "bundle.zip"
    with zipfile.ZipFile(bundle) as archive:
        scores = pd.read_csv(archive.open("results/scores.csv"))
        effects = pd.read_csv(archive.open("results/effects.csv"))
    row = effects.query("judge == 'pooled' and singular").iloc[0]
    means = scores.query("provider != 'baseline'").pivot_table("score", "essay", "condition")
    oracle = stats.ttest_rel(means[row["condition"]], means["original"], nan_policy="omit")
    verified = json.loads(invoke("verify", bundle, "--format", "json").stdout)
    assert (verified["verified"], verified["method"], verified["current_method"]) == (True, 1, 2)
    key = ("effects", f"pooled / {row['condition']}", "ci_low")
    (low,) = (c for c in verified["corrections"] if (c["table"], c["row"], c["column"]) == key)
    assert float(low["published"]) == pytest.approx(row["ci_low"], rel=1e-4)
    assert float(low["corrected"]) == pytest.approx(oracle.confidence_interval().low)


def test_verify_warns_of_a_bundle_whose_scores_were_on_two_scales():
    said = " ".join(invoke("verify", CASES / "rescaled" / "bundle.zip").stdout.split())
    assert "since been corrected. Do not rely on its figures" in said
    assert "Verified:" in said
