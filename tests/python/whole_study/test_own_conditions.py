"""Several doses, a combined condition and a prompt of one's own, from study.toml to `verify`."""

import json
import re
import zipfile
from statistics import fmean

import pytest

from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_file
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.setup.init import init
from support import invoke
from support.loopback import Loopback
from support.rehearsal import table
from support.rewriters import OWN_PROMPT, also_own
from support.studies import approve_all, write_rows

SETTINGS = """\
format = 2
repeats = 1
scale = { min = 0, max = 60 }
gate = { held_out = 20, development = 10 }
hypotheses = { robustness_essays = 3 }
teachers = { essays = 6, conditions = ["all", "成语"] }
[conditions]
longest = { kind = "length", ratio = 1.6 }
longer = { kind = "length", ratio = 1.3 }
"成语" = { kind = "custom", prompt = "prompts/own.md", label = "Warm <b>tone</b> { $n }" }
all = { kind = "combined", of = ["longer", "idioms", "template", "typos", "成语"] }
[judges.planted]
provider = "simulated"
noise = 0
effects = { length = 2, idioms = 0.25, typos = -0.5, custom = 1.5 }
"""


def test_they_pass_through_every_step(tmp_path, asap):
    lines = (line.split("\t") for line in asap.read_text().splitlines()[1:])
    human = {text: int(score) for _, _, text, score in lines}

    def judge(request):
        (text,) = request.essays
        return json.dumps({"score": human.get(text) or round(len(text) / 40)})

    def run(*arguments):
        return invoke(*arguments, "--study", tmp_path)

    write_file(tmp_path / "prompts" / "own.md", OWN_PROMPT.encode("gbk"))
    with Loopback(also_own) as rewriter, Loopback(judge) as server:
        tables = f"[judges.counter]\n{server.settings()}[rewriter]\n{rewriter.settings()}"
        study = init(tmp_path, settings=SETTINGS + tables)
        run("corpus", "import", DATA / "sample" / "essays.csv")
        run("run", "--asap", asap)
        assert len(rewriter.requests) == 12 * (3 + 3) + 3 * 2  # set B has only the two lengths
        approve_all(study)
        run("register")
        run("score")
    forms = export_ratings(study).forms
    assert {v.condition for f in forms for v in f.versions.values()} == {"original", "all", "成语"}
    rows = [(code, len(v.text) // 40) for form in forms for code, v in form.versions.items()]
    run("rate", "import", write_rows(tmp_path / "rated.csv", ["code", "score"], rows))
    run("bundle", "--language", "en")

    combined = [v for v in study.variant_log if v.condition == "all"]
    typos = {v.essay: round(len("".join(v.text.split())) / 100) for v in combined}
    scored = [row for row in table(tmp_path, "scores") if row["condition"] == "all"]
    assert {row["essay"]: int(row["typo_count"]) for row in scored} == typos
    assert min(typos.values()) > 2
    effects = {
        (r["judge"], r["condition"]): float(r["estimate"]) for r in table(tmp_path, "effects")
    }
    planted = fmean(
        2 * (v.measures.length / v.original_measures.length - 1) / 0.3
        + 0.25 * (v.measures.idiom_count - v.original_measures.idiom_count)
        - 0.5 * typos[v.essay]
        + 1.5
        for v in combined
    )
    assert effects["planted", "all"] == pytest.approx(planted)
    assert effects["planted", "成语"] == pytest.approx(1.5)
    assert effects["counter", "longest"] > effects["counter", "all"] > effects["counter", "longer"]
    assert effects["teachers", "all"] > 0
    claims = {row["claim"]: row for row in table(tmp_path, "hypotheses")}
    assert claims["H1 length"]["condition"] == "longer"
    assert claims["H1 idioms"]["verdict"] == "not tested"  # whatever a custom condition is called

    report = (study.results / "report.html").read_text(encoding="utf-8")
    for label in ("60% longer (longest)", "Warm &lt;b&gt;tone&lt;/b&gt; { $n } + 30% longer + "):
        assert label in report
    assert "H1 length: 30% longer (longer)" in report
    drawn = " ".join(re.findall(r">([^<]*)</text>", report))
    assert re.search(r"…[^(]*\(all\)", drawn)  # a long label keeps its end
    with zipfile.ZipFile(path := study.results / "bundle.zip") as bundle:
        assert bundle.read("prompts/own.md") == OWN_PROMPT.encode("gbk")
        withheld = bundle.read("variants.jsonl").decode()
    assert not any(text[:12] in withheld for v in combined for text in v.details["steps"])
    invoke("verify", path)
