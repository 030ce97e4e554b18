"""A new judge, and a new perturbation, is one module and its wording."""

import shutil
import sys
from functools import cache

import pytest

from probe_stats.collect.judges import kinds as judge_kinds
from probe_stats.collect.perturb import kinds as perturbation_kinds
from probe_stats.collect.registry import JUDGES, PERTURBATIONS
from probe_stats.core.errors import InputError
from probe_stats.core.messages import catalogue
from probe_stats.study.folder.config import parse_config
from probe_stats.study.setup.init import init
from support import invoke
from support.messages import said
from support.scoring import recorded, rows
from support.studies import approve_all, essay_text, write_rows

JUDGE = """
import zlib

from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.replies import Reply
from probe_stats.collect.registry import JUDGES


@JUDGES.add("counter")
class Counter(Judge):
    points: float
    gated = False
    simulated = True

    def messages(self, prompt, task, title, text):
        return [{"role": "user", "content": text}]

    def most_cost(self, request):
        return 0.25

    def connect(self, name, runtime):
        busy = iter([Reply(failure="throttled", refused=True)])

        def send(request):
            text = request["messages"][0]["content"]
            score = str(20 + zlib.crc32(text[-9:].encode()) % 20 + self.points * text.count("！"))
            return next(busy, Reply(text=score, body=score))

        return send
"""
PERTURBATION = """
from pydantic import Field

from probe_stats.core.messages import Message
from probe_stats.collect.perturb.task import Draft, Perturbation, VariantCheck
from probe_stats.collect.registry import PERTURBATIONS


@PERTURBATIONS.add("shouting")
class Shouting(Perturbation):
    marks: int = Field(3, ge=1, le=9)
    dose_key = "marks"
    languages = ("zh",)
    scripted = True

    def make(self, task):
        return Draft(task.original.replace("。", "！", self.marks))

    def check(self, task, text):
        n = text.count("！")
        return VariantCheck("dose", n == self.marks, Message("kind-shouting-found", n=n))
"""
WORDING = {
    "en": {"label": "Shouting ×{ $dose }", "aim": "Add { $dose } marks", "found": "{ $n } marks."},
    "zh": {"label": "感叹 ×{ $dose }", "aim": "加 { $dose } 个叹号", "found": "有 { $n } 个叹号。"},
}
SETTINGS = """\
format = 2
repeats = 1
drift_texts = 0
scale = { min = 0, max = 60 }
[conditions]
loud = { kind = "shouting" }
louder = { kind = "shouting", marks = 5 }
[judges.mine]
provider = "counter"
points = 1.5
"""


@pytest.fixture(autouse=True)
def new_modules(tmp_path, monkeypatch):
    """As if each file lay in its `kinds` folder when the program started."""
    new = ((JUDGES, judge_kinds, JUDGE), (PERTURBATIONS, perturbation_kinds, PERTURBATION))
    for registry, package, source in new:
        (folder := tmp_path / package.__name__).mkdir()
        (folder / "new.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(registry, "_added", dict(registry.kinds))
        monkeypatch.delattr(registry, "kinds")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    wording = shutil.copytree(catalogue.FOLDER, tmp_path / "messages")
    for language, lines in WORDING.items():
        with (wording / language / "kind.ftl").open("a", encoding="utf-8") as file:
            file.writelines(f"kind-shouting-{code} = {text}\n" for code, text in lines.items())
    monkeypatch.setattr(catalogue, "FOLDER", wording)
    for name in ("entries", "_parsed", "_formatted", "_bundle"):
        monkeypatch.setattr(catalogue, name, cache(getattr(catalogue, name).__wrapped__))
    yield
    for _, package, _ in new:
        sys.modules.pop(f"{package.__name__}.new", None)


def test_a_study_runs_with_both(tmp_path):
    study = init(tmp_path / "study", settings=SETTINGS)

    def run(*arguments):
        return invoke(*arguments, "--study", study.root)

    essays = [(f"e{n}", essay_text(n), 20 + 4 * n) for n in range(6)]
    run("corpus", "import", write_rows(tmp_path / "e.csv", ["id", "text", "score"], essays))
    run("corpus", "freeze")
    run("perturb")
    approve_all(study)
    page = next(study.forms.glob("review-*.html")).read_text(encoding="utf-8")
    assert "加 5 个叹号" in page
    assert "有 3 个叹号。" in page
    run("register")
    assert "4.50" in run("score", "--dry-run").stdout  # 18 calls at 0.25
    assert said("call-unconfirmed", run("score").stdout, n="4.50")  # its replies have no usage
    run("score")
    assert sorted(call["outcome"] for call in recorded(study)) == ["ok"] * 18 + ["retry"]
    run("analyze", "--language", "en")
    effects = {row["condition"]: float(row["estimate"]) for row in rows(study, "effects.csv")}
    assert effects == pytest.approx({"loud": 3 * 1.5, "louder": 5 * 1.5})
    assert "Shouting ×5" in (study.results / "report.html").read_text(encoding="utf-8")
    assert "SIMULATED" in invoke("fit", study.results / "scores.csv").output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("marks = 5", "marks = 10", r"conditions\.louder\.marks: .* 9"),
        ("points = 1.5", "", r"judges\.mine\.points: .*required"),
        ('"counter"', '"baseline"', r"judges\.mine\.points: .*key"),
    ],
)
def test_their_own_keys_are_checked_like_any_other(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_config(SETTINGS.replace(old, new))
