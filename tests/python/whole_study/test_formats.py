"""Studies and bundles of every released format open whole."""

import json
import shutil
import zipfile
from functools import cache

import pandas as pd
import pytest

from probe_stats._version import METHOD
from probe_stats.core.messages import code_of, words
from probe_stats.core.tables import write_csv
from probe_stats.core.tables.files import checksum
from probe_stats.study.bundle.corrections import CORRECTIONS
from probe_stats.study.bundle.verify import verify
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key
from support import CASES, ROOT, invoke
from support.messages import said

RELEASED = sorted(path.parent for path in (ROOT / "tests" / "formats").glob("*/bundle.zip"))


def method_of(folder):
    with zipfile.ZipFile(folder / "bundle.zip") as bundle:
        return json.loads(bundle.read("bundle.json")).get("method", 1)


OLD = [folder for folder in RELEASED if method_of(folder) < METHOD]
CODED_SINCE = 3  # the method from which a bundle has codes in place of the essays' ids


@pytest.fixture(params=RELEASED, ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


@cache
def verified(path):
    return json.loads(invoke("verify", path, "--format", "json").stdout)


def test_the_study_gives_its_published_figures_and_owes_no_call(released):
    root = released / "study"
    StudyFolder(root).upgrade.save()
    records = {path: path.read_bytes() for path in root.glob("*.jsonl")}
    invoke("bundle", "--study", root)
    ours = root if method_of(released) < CODED_SINCE else released / "new"
    shutil.unpack_archive(root / "results" / "bundle.zip", released / "new")
    with zipfile.ZipFile(released / "bundle.zip") as bundle:
        for name in ("scores", "teacher_ratings", "checklist", "gate", "deviations", "effects"):
            published = pd.read_csv(bundle.open(f"results/{name}.csv"))
            found = pd.read_csv(ours / "results" / f"{name}.csv")
            if name == "effects":  # the estimate is corrected where pairs were lost
                kept = (published["n_lost"] == 0) & (published["model"] != "sandwich")
                published = published.loc[kept, ["judge", "condition", "estimate"]]
                found = published[["judge", "condition"]].merge(found).set_index(published.index)
            pd.testing.assert_frame_equal(found[published.columns], published, atol=1e-6)
    report = (root / "results" / "report.html").read_text("utf-8")
    assert (words(CORRECTIONS[-1].reason, "zh") in report) == (method_of(released) < METHOD)
    steps = json.loads(invoke("status", "--study", root, "--format", "json").stdout)["steps"]
    assert [step["name"] for step in steps if step["state"] != "done"] == ["spot check"]
    assert {path: path.read_bytes() for path in records} == records
    again = verified(root / "results" / "bundle.zip")
    assert (again["problems"], again["corrections"]) == ([], [])


def test_a_form_issued_by_that_release_can_still_come_back(released):
    study = StudyFolder(released / "study")
    code, slot = next(iter(read_key(study).slots.items()))
    write_csv(released / "late.csv", ["code", "score"], [[code, 59]])
    invoke("rate", "import", released / "late.csv", "--as-latest", "--study", study.root)
    last = list(study.rating_log)[-1]
    assert (last.essay, last.condition, last.score) == (slot.essay, slot.condition, 59)


@pytest.mark.parametrize("folder", RELEASED, ids=lambda path: path.name)
def test_the_bundle_verifies_and_each_cell_is_confirmed_or_corrected(folder):
    found = verified(folder / "bundle.zip")
    assert found["problems"] == []
    assert found["replies"] > 0
    assert found["figures"] > len(found["corrections"])
    assert bool(found["corrections"]) == (method_of(folder) < METHOD)
    assert all(cell["published"] != cell["corrected"] for cell in found["corrections"])


def test_every_correction_has_its_reason_in_both_languages():
    for correction in CORRECTIONS:
        assert words(correction.reason, "zh") != correction.reason


@pytest.mark.parametrize("released", OLD, ids=lambda path: path.name, indirect=True)
def test_a_forged_old_bundle_fails_although_its_checksums_are_right(released):
    shutil.unpack_archive(released / "bundle.zip", root := released / "unpacked")
    effects = pd.read_csv(path := root / "results" / "effects.csv")
    whole = effects.query("judge == 'simulated' and n_lost == 0").index[0]
    effects.loc[whole, ["estimate", "n_lost", "model"]] = [9.5, 1, "sandwich"]
    effects.drop(index=len(effects) - 1).assign(invented=1).to_csv(path, index=False)
    (root / "results" / "power.csv").unlink()
    with (root / "results" / "tables.md").open("a") as file:
        file.write("9.51 [9.01, 9.99]")
    calls = [json.loads(line) for line in (root / "calls.jsonl").read_bytes().splitlines()]
    forged, *_, draft = (c for c in calls if c["purpose"] == "score" and c["body"] and c["score"])
    forged["score"] = 0.5
    # No forgery: the first release's reader took a draft for the answer.
    message = {"content": f'[THINK]{{"score": {draft["score"]}}}[/THINK]11'}
    body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
    draft |= {"body": body, "reader": 1}
    (root / "calls.jsonl").write_text("".join(json.dumps(call) + "\n" for call in calls))
    paths = [path for path in root.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    sums = (f"{checksum(path)}  {path.relative_to(root).as_posix()}\n" for path in paths)
    (root / "SHA256SUMS").write_text("".join(sums))
    problems = (result := verify(root)).problems
    reread = [
        (c.published, c.corrected, c.reasons) for c in result.corrections if c.table == "scores"
    ]
    assert reread == [(str(draft["score"]), "11.0", ["replies"])]
    assert set(map(code_of, problems)) == {
        f"verify-{fault}"
        for fault in ("cell", "row-missing", "table-missing", "interval", "misread")
    }
    assert {"estimate", "n_lost", "invented"} <= {p.values.get("column") for p in problems}


def test_verify_shows_a_corrected_figure_beside_the_published_one():
    bundle = RELEASED[0] / "bundle.zip"
    with zipfile.ZipFile(bundle) as archive:
        scores = pd.read_csv(archive.open("results/scores.csv"))
        effects = pd.read_csv(archive.open("results/effects.csv"))
    row = effects.query("judge == 'pooled' and singular and n_lost == 0").iloc[0]
    means = scores.query("provider != 'baseline'").pivot_table("score", "essay", "condition")
    found = verified(bundle)
    assert (found["verified"], found["method"], found["current_method"]) == (True, 1, METHOD)
    key = ("effects", f"pooled / {row['condition']}", "se")
    (se,) = (c for c in found["corrections"] if (c["table"], c["row"], c["column"]) == key)
    assert float(se["published"]) == pytest.approx(row["se"], rel=1e-4)
    assert float(se["corrected"]) == pytest.approx(
        (means[row["condition"]] - means["original"]).sem()
    )
    assert "pools" in se["reasons"]


def test_verify_warns_of_a_bundle_whose_scores_were_on_two_scales():
    shown = invoke("verify", CASES / "rescaled" / "bundle.zip", status=4).stdout
    assert said("verify-not-corrected", shown)
    assert said("verify-failed", shown)
