"""`ps.Study`: a whole study from Python, with simulated judges whose effects are planted."""

import re

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.core.messages import Message, joined
from probe_stats.core.resources import DATA
from support import invoke
from support.messages import refused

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
    with refused("register-missing", ps.Stopped):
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


def kind(name):
    return Message(f"argument-type-{name}")


@pytest.mark.parametrize(
    ("call", "name", "wanted"),
    [
        (lambda s: ps.Study(3), "path", joined([kind("str"), kind("pathlike")], "or")),
        (lambda s: ps.Study(s.path, notify="print"), "notify", kind("callable")),
        (lambda s: s.analyze(language="fr"), "language", joined(["'zh'", "'en'"], "or")),
        (lambda s: s.export_review(format="pdf"), "format", joined(["'html'", "'xlsx'"], "or")),
        (lambda s: s.perturb(conditions="typos"), "conditions", Message("argument-list-str")),
        (lambda s: s.score(pilot=True, n=0), "n", Message("argument-at-least", least=1)),
        (lambda s: s.freeze_corpus(n="12"), "n", kind("int")),
        (lambda s: s.import_corpus("a.csv", human_scale=60), "human_scale", kind("tuple")),
        (lambda s: s.import_ratings("a.csv", model_labelled="no"), "model_labelled", kind("bool")),
    ],
)
def test_a_wrong_argument_is_an_input_error_that_names_it(study, call, name, wanted):
    with refused("argument-wrong", name=name) as caught:
        call(study)
    assert caught.value.message.values["wanted"].startswith(wanted)


def test_the_wrong_value_is_shown(study):
    with refused("argument-wrong", given="'fr'"):
        study.analyze(language="fr")
    with refused("argument-wrong", given="0"):
        study.score(pilot=True, n=0)


def test_a_folder_that_is_no_study_or_is_one_already_is_refused(study):
    with refused("folder-no-study"):
        ps.Study(study.path / "none").status()
    with refused("init-exists"):
        study.init()
