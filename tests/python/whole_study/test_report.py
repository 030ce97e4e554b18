import csv
import html
import re
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from probe_stats.collect.llm.replies import ACTIONS
from probe_stats.core.messages import Message
from probe_stats.core.output.table import digits_for
from probe_stats.core.output.text import interval
from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_csv
from probe_stats.effects.engines.paired_statsmodels import fit_contrast
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.hypotheses import parts
from probe_stats.study.folder.registration import setting_change
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.report import words
from probe_stats.study.report.answer import answer, warnings
from probe_stats.study.report.documents import describe
from probe_stats.study.report.teachers import people
from probe_stats.study.report.verdicts import verdicts
from probe_stats.study.results.files import DOCUMENTS
from probe_stats.study.results.findings import find
from probe_stats.study.review.export import export_review
from probe_stats.study.scoring.gate_state import attempts, gate_log
from probe_stats.study.setup.init import init
from support import invoke
from support.messages import said
from support.rehearsal import table
from support.scoring import edit
from support.studies import approve_all, study_with_variants, write_rows

PAST_THE_EDGE = """[...document.querySelectorAll("td, svg, p, li, blockquote")]
    .filter(e => e.getBoundingClientRect().right > innerWidth).map(e => e.textContent)"""
SMALLEST_LETTERS = """Math.min(...[...document.querySelectorAll("svg text")].map(e =>
    parseFloat(getComputedStyle(e).fontSize)
    * Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b)))"""
HOSTILE = ["<script>alert(1)</script>", "=1+1", r"\input{x}", "{0} $x$"]


def test_judge_against_teachers_is_the_difference_on_the_same_essays(finished):
    def moved(name, judges):
        rows = pd.read_csv(finished.root / "results" / f"{name}.csv")
        means = rows[rows["judge"].isin(judges)].pivot_table("score", "essay", "condition")
        return means["typos"] - means["original"]

    gap = (moved("scores", ["stand-in-a"]) - moved("teacher_ratings", ["T1", "T2"])).dropna()
    rows = table(finished.root, "teacher_comparison")
    (row,) = (r for r in rows if (r["judge"], r["condition"]) == ("stand-in-a", "typos"))
    ours = [float(row[f"difference_{name}"]) for name in ("estimate", "ci_low", "ci_high")]
    assert int(row["n_essays"]) == len(gap) == 8
    low, high = stats.ttest_1samp(gap, 0).confidence_interval()
    assert ours[0] == pytest.approx(gap.mean(), abs=1e-3)
    assert ours[1] <= low + 1e-3 and high - 1e-3 <= ours[2]  # 8 essays get the sparse interval


def test_the_detectable_effect_is_detected_four_times_in_five(found):
    row = found.rows("power")[0]
    before = 30 + np.arange(row["n_essays"])[:, None] / 3  # means of three whole scores
    draws = np.random.default_rng(1).normal(
        row["detectable_effect"], row["sd_difference"], (1_000, *before.shape)
    )
    fits = [fit_contrast(before, before + gains) for gains in draws]  # 12 essays: no plain t test
    detected = sum(max(fit["p_skew"], fit["p_permutation"]) <= 0.05 / 5 for fit in fits)
    assert stats.binomtest(detected, len(fits), 0.8).pvalue > 0.05


def test_the_report_shows_the_interval_of_effects_csv_and_the_frozen_sd_has_its_error(finished):
    results = finished.root / "results"
    page, effects = (
        (results / "report.html").read_text("utf-8"),
        pd.read_csv(results / "effects.csv"),
    )
    for row in effects.query("judge == 'pooled'").to_dict("records"):
        assert interval(row["ci_low"], row["ci_high"], digits_for(effects)) in page
        if row["ci_low"] > 0:
            constant = row["ci_high"] / StudyFolder(finished.root).freeze().human_sd
            assert row["ci_high_sd"] > 1.05 * constant
    assert (effects["ci_low"] > 0).any()


def test_fit_on_the_score_table_gives_the_studys_effects(finished):
    output = invoke("fit", finished.root / "results" / "scores.csv", "--format", "csv").stdout
    ours = {(r["judge"], r["condition"]): r for r in table(finished.root, "effects")}
    for row in csv.DictReader(output.splitlines()):
        for name in ("estimate", "ci_low", "p_permutation"):
            assert float(row[name]) == pytest.approx(
                float(ours[row["judge"], row["condition"]][name])
            )


GAIN = {"estimate": 2.0, "ci_low": 1.0, "ci_high": 3.0, "p_holm": 0.01}
NONE = {"estimate": 0.0, "ci_low": -0.5, "ci_high": 0.5}


@pytest.mark.parametrize(
    ("figures", "code", "values"),
    [
        (GAIN, "gains", {"size": "2.00", "interval": "[1.00, 3.00]"}),
        ({"estimate": -2.0, "ci_low": -3.0, "ci_high": -1.0}, "loses", {"size": "2.00"}),
        (GAIN | {"ci_low": -0.1}, "unclear", {"signed": "+2.00"}),
        (GAIN | {"p_holm": 0.2}, "not-after-holm", {"p": "0.200"}),
        (
            NONE | {"check": "degenerate"},
            "constant",
            {"signed": "+0.00", "interval": "[-0.50, 0.50]"},
        ),
        ({"sparse": True, "n_moved": 2, "share_moved_by_chance": 0.25}, "by-chance", {"n": 3}),
        ({"share_at_ceiling": 0.4}, "ceiling", {"share": "40.0%"}),
        ({"p_loss": 0.01}, "lost", {}),
        ({"p_task": 0.001}, "by-task", {}),
        ({"sparse": True, "n_moved": 2}, "sparse", {"moved": 2, "n": 12}),
        ({"check": "disagree"}, "disagree", {}),
    ],
)
def test_each_sentence_of_the_answer_follows_from_its_figures(found, figures, code, values):
    changed = replace(
        found, tables=found.tables | {"effects": found.tables["effects"].assign(**figures)}
    )
    say = words.Words(found.config, "en")
    assert said(f"report-answer-{code}", answer(changed, say).points[0], **values)
    assert said("report-warning-disagree", "".join(warnings(changed, say))) == (code == "disagree")


def test_the_permutation_tests_column_has_its_p_value_and_not_the_models(found):
    effects = found.tables["effects"].assign(p_value=0.111, p_permutation=0.222)
    changed = replace(found, tables=found.tables | {"effects": effects})
    sections = describe(changed, words.Words(found.config, "en")).sections
    (grid,) = next(own.grids for own in sections if own.name == "calls")
    assert {row[grid.header.index("Permutation p")] for row in grid.rows} == {"0.222"}


def test_a_gate_failed_later_and_missing_calls_head_every_document(copy):
    study = StudyFolder(copy)
    gate_log(study).append(attempts(study)[0].model_copy(update={"id": "x", "passed": False}))
    lines = (copy / "calls.jsonl").read_bytes().splitlines(keepends=True)
    lost = [line for line in lines if b'"purpose":"score"' in line][-7:]
    (copy / "calls.jsonl").write_bytes(b"".join(line for line in lines if line not in lost))
    chinese = {"PROBE_STATS_LANGUAGE": "zh"}  # the terminal's language, and not the report's
    printed = invoke("analyze", "--language", "en", "--study", copy, env=chinese).stdout
    texts = [(printed, "zh")]
    for name in ("report.html", "tables.md", "tables.tex"):
        head = re.split("<main>|Table 1", (copy / "results" / name).read_text("utf-8"))[0]
        texts.append((head, "en"))
    for text, language in texts:
        assert said("report-warning-gate", text, language, judges="stand-in-a")
        assert said("report-warning-not-sent", text, language, n=7)


def test_the_page_is_whole_offline_and_fits_a_sheet_of_paper(finished, visit):
    page = visit(finished.root / "results" / "report.html")
    order = "answer hypotheses people forest engines verdicts teachers seen_before published"
    order += " differences judge_differences dose flips contrasts tasks calls"
    order += " grading gate checklist side_effects lost_calls drift power"
    order += " corpus flow design convention statistics models spend provenance references"
    order += " deviations prompts criteria examples"
    assert page.eval_on_selector_all("section", "all => all.map(s => s.id)") == order.split()
    assert "扩写 30%" in page.locator("#forest svg text").all_text_contents()
    assert not re.search(r"\bnan\b|None", page.inner_text("main"))
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate(PAST_THE_EDGE) == []
    assert page.locator("nav a:visible").count() == len(order.split())
    assert page.evaluate(SMALLEST_LETTERS) >= 10
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 695, "height": 1000})  # A4 less the margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 695


def test_hostile_names_stay_text_everywhere(tmp_path, visit):
    script, formula, tex, braces = HOSTILE
    study = init(
        tmp_path / "s",
        settings=f"""format = 2\ntitle = '{script}'\nhuman_sd = 5\nscale = {{ min = 0, max = 60 }}
        [conditions]
        '{script}' = {{ kind = "template" }}
        '{tex}' = {{ kind = "typos", per_100 = 1 }}
        [judges]
        '{formula}' = {{ provider = "simulated" }}
        '{braces}' = {{ provider = "simulated" }}""",
    )
    at = ("--study", study.root)
    with (DATA / "sample" / "essays.csv").open(encoding="utf-8") as file:
        texts = [row["text"] + script for row in csv.DictReader(file)]
    ids = [f"{text} id" for text in HOSTILE]
    write_csv(tmp_path / "e.csv", ["essay", "text"], zip(ids, texts, strict=False))
    invoke("corpus", "import", tmp_path / "e.csv", "--source", script, *at)
    invoke("run", *at)
    codes = export_review(study).variants
    write_csv(tmp_path / "r.csv", ["code", "decision"], [[code, "approve"] for code in codes])
    invoke("review", "import", tmp_path / "r.csv", *at)
    invoke("run", *at)
    invoke("register", "--amend", f"{formula} {tex} {script}", *at)
    invoke("bundle", *at)
    invoke("verify", study.results / "bundle.zip")

    page = visit(study.results / "report.html")
    assert page.locator("script").count() == 0
    assert page.title() == script
    assert all(text in page.inner_text("#engines") for text in HOSTILE)
    assert braces in page.locator("#forest svg text").all_text_contents()
    assert "<script>" not in (study.results / "tables.md").read_text("utf-8")
    assert r"\input" not in (study.results / "tables.tex").read_text("utf-8")
    cells = [c for s in openpyxl.load_workbook(study.results / "tables.xlsx") for r in s for c in r]
    assert formula in [cell.value for cell in cells]
    assert "f" not in {cell.data_type for cell in cells}
    assert docx.Document(study.results / "report.docx").paragraphs[0].text == script
    for path in study.results.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)


def test_in_a_dose_series_the_claims_go_to_the_protocols_dose():
    settings = """format = 2\nscale = { min = 0, max = 60 }\n[conditions]
    a = { kind = "typos", per_100 = 0.5 }
    b = { kind = "typos", per_100 = 1 }
    c = { kind = "length", ratio = 2.5 }\n"""
    expected = {"expand": "c", "compress": None, "idioms": None, "typos": "b"}
    assert parts(parse_config(settings)) == expected
    assert parts(parse_config(settings + '[hypotheses]\ntypos = "A"'))["typos"] == "a"


def test_rules_amended_after_scoring_are_not_called_preregistered(found):
    def lead(change, calls):
        first = found.registrations[0]
        second = first.model_validate({**dict(first), "changes": [change], "calls_before": calls})
        amended = replace(found, registrations=[first, second])
        return verdicts(amended, words.Words(found.config, "en")).lead[0]

    rule = setting_change("hypotheses.length_threshold", 0.3, 0.2)
    assert said("report-verdicts-amended", lead(rule, 5))
    assert said(
        "report-verdicts-amended", lead(Message("record-change-human-sd", old="6", new="4"), 5)
    )
    assert said("report-verdicts-registered", lead(rule, 0))
    assert said("report-verdicts-registered", lead(setting_change("repeats", 3, 2), 5))


def test_the_answer_says_when_a_teacher_has_scored_less(found):
    say, ratings = words.Words(found.config, "en"), found.tables["teacher_ratings"]
    assert people(found, say).notes == []
    uneven = replace(found, tables=found.tables | {"teacher_ratings": ratings[:-3]})
    half = len(ratings) // 2
    assert f"T1 {half}, T2 {half - 3}" in people(uneven, say).notes[0]


def test_a_star_is_explained_under_every_table_that_has_one(finished):
    sections = (finished.root / "results" / "tables.md").read_text("utf-8").split("\n## ")
    starred = [r"\]\*" in section for section in sections]
    assert any(starred)
    assert [said("report-sparse", section, "zh") for section in sections] == starred


def test_the_causes_of_lost_calls_are_translated(found):
    say, code = words.Words(found.config, "zh"), "report-term-failure"
    assert [cause for cause in ACTIONS if say(code, word=cause) == cause] == []


# Names, abbreviations, and what the user typed: judges, conditions, keys and values of study.toml.
NAMES = """probe stats lme statsmodels python lmertest matrix numpy scipy pandas rpy rscript sd qwk
asap holm reml satterthwaite sha utc cny study toml registration json temperature wang hu zhao gpt
llama gemini pro flash sonnet calm glm qwen mt bench arxiv claude deepseek questions cuts contrasts
pin fingerprint false fp csv ci kappa ye zheng walsh ivan soumik li et al bates kuznetsova seabold
perktold lakens cohen mansour"""


def english_in(text, study):
    typed = [(study.root / "study.toml").read_text("utf-8"), *study.config.conditions]
    typed = re.sub("#.*", "", "\n".join(typed)).lower()
    text = re.sub(r"\\[a-z]+(\{tabular\}(\{[lr]+\})?)?|[0-9a-f]{64}|[\w/.]+\.txt|`.*`", " ", text)
    found = set(re.findall("[a-z]{2,}", html.unescape(text).lower()))
    return found - {*NAMES.split(), *re.findall("[a-z]+", typed)}


def findings_of(root):
    study = StudyFolder(root)
    return find(study, read_receipts(study))[0]


def test_the_chinese_documents_hold_no_english(copy, visit):
    at, results = ("--study", copy), copy / "results"
    edit(StudyFolder(copy), "robustness_essays = 4", "robustness_essays = 4\ntypo_ratio = 3")
    (copy / "prompts" / "备注.txt").write_text("备注", "utf-8")
    invoke("register", "--amend", "改了判定规则", *at)
    invoke("fallback", "budget", "--keep", "stand-in-b", *at)
    found = findings_of(copy)
    report = describe(found, words.Words(found.config, "zh"))
    texts = {name: DOCUMENTS[name](report) for name in ("tables.md", "tables.tex")}
    (copy / "page.html").write_text(DOCUMENTS["report.html"](report), "utf-8")
    page = visit(copy / "page.html")
    page.evaluate("document.querySelectorAll('#references, #prompts').forEach(e => e.remove())")
    texts["page"] = page.inner_text("body")
    texts["preregistration"] = (
        (results / "preregistration.md").read_text("utf-8").partition("## 设置")[0]
    )
    for name, text in texts.items():
        assert all(part in text for part in ("改了判定规则", "是新增的", "教师"))
        assert said("report-deviation-fallback-budget", text, "zh"), name
        assert english_in(text, StudyFolder(copy)) == set(), name
    english = DOCUMENTS["tables.md"](describe(found, words.Words(found.config, "en")))
    assert said("record-reason-budget", english)


def test_the_report_says_which_human_scores_predate_a_change(tmp_path):
    study = approve_all(study_with_variants(tmp_path, scores=[30, 36, 42]))
    at = ("--study", study.root)
    settings = (study.root / "study.toml").read_text("utf-8").partition("[judges.local]")[0]
    (study.root / "study.toml").write_text(settings + '[judges.fake]\nprovider = "simulated"')
    invoke("register", *at)
    forms = export_ratings(StudyFolder(study.root)).forms
    scores = [(code, 45) for form in forms for code in form.versions]
    invoke("rate", "import", write_rows(tmp_path / "back.csv", ["code", "score"], scores), *at)
    edit(study, "max = 60", "max = 100")
    with (study.root / "prompts" / "scoring" / "rubric.zh.txt").open("a", encoding="utf-8") as file:
        file.write("书写也计分。\n")
    for step in (["corpus", "freeze"], ["register", "--amend", "why"], ["score"]):
        invoke(*step, *at)
    found = findings_of(study.root)
    for language in ("en", "zh"):
        notes = answer(found, words.Words(found.config, language)).notes
        for change, records, values in (
            ("converted", "corpus", {"n": 3, "scale": "0–60"}),
            ("converted", "blind", {"n": len(scores), "scale": "0–60"}),
            ("rubric", "blind", {"n": len(scores)}),
        ):
            whose, code = Message(f"earlier-whose-{records}"), f"earlier-why-{change}"
            assert any(said(code, note, language, whose=whose, **values) for note in notes)
