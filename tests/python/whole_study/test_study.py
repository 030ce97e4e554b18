"""`ps.Study`: a whole study from Python, with simulated judges whose effects are planted."""

import re

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.core.resources import DATA
from support import invoke

SAMPLE = DATA / "sample"
JUDGE = """
[judges.planted]
provider = "simulated"
effects = { typos = -0.5 }
noise = 0
[teachers]
essays = 4
conditions = ["typos"]
"""


@pytest.fixture
def study(tmp_path):
    study = ps.Study(str(tmp_path / "研究"))
    study.init()
    with (study.path / "study.toml").open("a", encoding="utf-8") as file:
        file.write(JUDGE)
    return study


def returned(study, **columns):
    pd.DataFrame(columns).to_csv(path := study.path / "returned.csv", index=False)
    return path


def test_a_whole_study_runs_from_python(study, capsys):
    notices, counts = [], []
    study = ps.Study(study.path, notify=notices.append, on_progress=counts.append)
    assert study.import_corpus(str(SAMPLE / "essays.csv"), publishable=True).added == 12
    assert len(study.freeze_corpus().freeze.essays) == 12
    assert study.import_variants(SAMPLE / "rewrites.csv").added
    made = study.perturb(conditions=["typos"]).made
    assert [(p.finished, p.total) for p in counts] == [(n, 12) for n in range(1, 13)]

    assert study.run() is None
    form = study.export_review()
    assert str(form.path) in notices[-1]
    decided = returned(study, code=list(form.variants), decision="approve")
    assert len(study.import_review(decided, model_labelled=True).recorded) == len(form.variants)
    with pytest.raises(ps.Stopped, match="not registered"):
        study.score()
    assert study.register().is_new
    controls = 3 * 12
    assert study.score().sent == (12 + len(form.variants) + controls) * 3
    assert study.score().sent == 0

    forms = study.export_ratings(format="xlsx").forms
    codes = [code for form in forms for code in re.findall(r"T-\w{6}", cells(form.path))]
    scores = returned(study, code=codes, score=range(30, 30 + len(codes)))
    assert study.import_ratings(scores, model_labelled=True).scored == 2 * 4 * 2

    result = study.analyze(language="en")
    effects = result.findings.tables["effects"].set_index(["judge", "condition"])["estimate"]
    typos = sum(len(variant.details["typos"]) for variant in made) / 12
    assert effects["planted", "typos"] == pytest.approx(-0.5 * typos)
    assert effects["planted", "expand"] == pytest.approx(0)
    assert 'lang="en"' in result.report.read_text(encoding="utf-8")
    assert not result.findings.disagree
    packed = study.bundle()
    assert capsys.readouterr().out == ""
    assert packed.sha256 in invoke("verify", packed.path).stdout
    states = {step.name: step.state for step in study.status().steps}
    assert states["teachers"] == states["score"] == states["report"] == "done"


def cells(workbook):
    return " ".join(map(str, pd.read_excel(workbook, engine="openpyxl").iloc[:, 0]))


def test_the_gate_reports_each_call_and_gives_each_judges_verdict(fresh):
    counts = []
    attempts = ps.Study(fresh.root, on_progress=counts.append).gate(str(fresh.asap)).attempts
    assert [(a.judge, a.passed) for a in attempts] == [("stand-in-a", True), ("stand-in-b", True)]
    assert [(p.finished, p.total) for p in counts] == [(n, 40) for n in range(1, 41)]


def test_variants_that_cannot_be_made_are_an_error_as_in_the_command(study):
    study.import_corpus(SAMPLE / "essays.csv")
    with pytest.raises(ps.InputError, match="rewriter"):
        study.perturb(conditions=["expand"])


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda s: ps.Study(3), "path must be a string or a path, not 3"),
        (lambda s: ps.Study(s.path, notify="print"), "notify must be a function"),
        (lambda s: ps.Study(s.path / "none").status(), "study.toml"),
        (lambda s: s.init(), "already"),
        (lambda s: s.analyze(language="fr"), "language must be 'zh' or 'en', not 'fr'"),
        (lambda s: s.export_review(format="pdf"), "format must be 'html' or 'xlsx'"),
        (lambda s: s.perturb(conditions="typos"), "conditions must be a list of strings"),
        (lambda s: s.score(pilot=True, n=0), "n must be a whole number of 1 or more, not 0"),
        (lambda s: s.freeze_corpus(n="12"), "n must be a whole number"),
        (lambda s: s.import_corpus("a.csv", human_scale=60), "human_scale must be a pair"),
        (lambda s: s.import_ratings("a.csv", model_labelled="no"), "True or False"),
    ],
)
def test_a_wrong_argument_is_an_input_error_that_names_it(study, call, said):
    with pytest.raises(ps.InputError, match=said):
        call(study)
