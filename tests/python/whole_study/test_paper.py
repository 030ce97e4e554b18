"""What goes into a paper: the forms of the report, its first page, its methods and its appendix."""

import html
import re
from collections import defaultdict
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from sklearn.metrics import cohen_kappa_score

from probe_stats.core.messages import Message
from probe_stats.effects.agreement.teachers import (
    against_humans,
    against_teachers,
    between_teachers,
)
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.questions import seen
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.answer import warnings
from probe_stats.study.report.documents import describe
from probe_stats.study.report.quoted import marked_changes
from probe_stats.study.report.teachers import people, seen_before
from probe_stats.study.report.words import Words
from probe_stats.study.results.findings import find
from probe_stats.study.results.materials import flow_rows, materials
from support.messages import said


def english(found, **tables):
    return replace(found, tables=found.tables | tables), Words(found.config, "en")


def section(found, name):
    return next(own for own in describe(*english(found)).sections if own.name == name)


def level(name):
    return Message("report-grading-level", level=name)


def with_scores(found, change):
    calls = found.design.calls
    return replace(found.design, calls=calls.assign(score=change(calls)))


def test_the_page_the_word_file_and_the_workbook_have_the_same_tables(finished):
    results = finished.root / "results"
    page = (results / "report.html").read_text("utf-8")
    tables = [
        [re.findall("<t[dh](?: [^>]*)?>(.*?)</t", row, re.S) for row in table.split("</tr>")[:-1]]
        for table in re.findall("<table.*?</table>", page, re.S)
    ]
    tables = [[[*map(html.unescape, row)] for row in table] for table in tables]
    word = docx.Document(results / "report.docx")
    cells = [[[c.text for c in row.cells] for row in t.rows] for t in word.tables]
    assert str(cells).replace("−", "-") == str(tables).replace("−", "-")
    assert {table.style.name for table in word.tables} == {"Three Lines"}
    captions = [p._p.xpath("string(.)") for p in word.paragraphs if p.style.name == "Caption"]
    numbers = [int(caption.split()[1]) for caption in captions if caption.startswith("表")]
    assert numbers == [*range(1, len(tables) + 1)]
    assert len(word.inline_shapes) == page.count("<figure") == len(captions) - len(tables)

    book = openpyxl.load_workbook(results / "tables.xlsx")
    assert len(book.sheetnames) == len(tables)
    effects = pd.read_csv(results / "effects.csv").set_index(["judge", "condition"])
    own = effects.loc["pooled", "expand"][["n_essays", "estimate", "ci_low", "ci_high"]]
    assert [cell.value for cell in book.worksheets[0][3][2:6]] == pytest.approx([*own], abs=0.0051)


def test_figures_are_at_300_dpi_and_draw_chinese_with_their_own_font(finished):
    pngs = sorted((finished.root / "results" / "figures").glob("*.png"))
    assert pngs
    for path in pngs:
        assert Image.open(path).info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert b"NotoSansSC" in path.with_suffix(".pdf").read_bytes()


def test_an_effect_has_one_interval(found):
    shown, teachers = defaultdict(set), Message("report-name-teachers")
    for own in describe(*english(found)).sections:
        for grid in own.grids if own.name in ("engines", "teachers") else ():
            for row in (dict(zip(grid.header, cells, strict=True)) for cells in grid.rows):
                for column in {"Effect (R)", "Judge's effect", "Teachers' effect"} & row.keys():
                    who = teachers if column == "Teachers' effect" else row["Judge"]
                    shown[who, row["Condition"], row["n"]].add(row[column])
    assert (teachers, "30% longer", "8") in shown
    assert (Message("report-name-pooled"), "30% longer", "12") in shown
    assert max(map(len, shown.values())) == 1


def compared(design):
    effects = fit_paired(design := design.restricted(["expand", "typos"]), 6).effects
    comparison = against_teachers(design, effects.to_dict("records"))[0]
    return {"effects": effects, "teacher_comparison": comparison}


def test_teachers_who_differ_are_named_and_have_one_effect_and_no_direction(found):
    def apart(calls):
        gain = calls["judge"].map({"T1": 16.6, "T2": -2.7}) * (calls["condition"] == "expand")
        return (40 + gain).fillna(calls["score"])

    design = with_scores(found, apart)
    unrated = design.calls.query("judge == 'T2'")["essay"].unique()[:2]
    calls = design.calls[(design.calls["judge"] != "T2") | ~design.calls["essay"].isin(unrated)]
    tables = compared(replace(design, calls=calls))
    text = " ".join(people(*english(found, **tables)).points)
    assert said("report-answer-teachers-differ", text)
    assert re.search(r"-2.70* \(T2\) to \+16.60* \(T1\)", text)
    assert not said("report-teachers-way-same", text)
    rows = tables["teacher_comparison"].query("condition == 'expand'")
    assert set(rows["direction"]) == {"mixed"}
    assert list(rows["teachers_estimate"]) == pytest.approx([(16.6 - 2.7) / 2] * len(rows))
    moved = design.means("stand-in-a", "expand") - design.means("stand-in-a", "original")
    own = pd.Series(moved[:, 0], design.essays)
    rated = [calls["essay"][calls["judge"] == name].unique() for name in ("T1", "T2")]
    gap = (own[rated[0]].mean() - 16.6 + own[rated[1]].mean() + 2.7) / 2
    assert rows.set_index("judge")["difference_estimate"]["stand-in-a"] == pytest.approx(gap)


def test_the_first_page_says_when_teachers_go_against_the_judges_and_each_other(found):
    def contrary(calls):
        level = calls["essay"].str[1:].astype(int) * np.where(calls["judge"] == "T1", 1, -1)
        theirs = 30 + level + calls["condition"].map({"expand": -9, "typos": 9}).fillna(0)
        return calls["score"].where(~calls["judge"].isin(["T1", "T2"]), theirs)

    design = with_scores(found, contrary)
    tables = compared(design) | {"teacher_agreement": between_teachers(design, (0, 60))}
    judges, each_other, _ = people(*english(found, **tables)).points
    both = "“30% longer”, “Typos, 1 per 100”"
    assert said("report-teachers-way-opposite", judges, conditions=both)
    assert said("report-teachers-between", each_other, level=level("none"))
    assert "(QWK -0." in each_other
    judges, each_other, _ = people(*english(found)).points
    assert not said("report-teachers-way-opposite", judges)
    assert said("report-teachers-between", each_other, level=level("agree"))


def test_unfinished_rating_is_a_warning(finished, found):
    study, ratings = StudyFolder(finished.root), found.rows("teacher_ratings")
    assert not said("report-warning-unrated", "".join(warnings(*english(found))))
    short = replace(found, materials=materials(study, study.versions(), ratings[:-5]))
    assert said("report-warning-unrated", "".join(warnings(*english(short))), n=5)


def test_a_judge_who_cannot_grade_these_essays_is_a_warning(found):
    human = found.materials.human_scores

    def warned(scores):
        design = with_scores(found, lambda calls: scores(calls["essay"].map(human)))
        table = against_humans(design, human, (0, 60))
        return table, "".join(
            warnings(*english(replace(found, design=design), judge_agreement=table))
        )

    fine = warned(lambda own: own - 1)[1]
    assert not said("report-warning-weak", fine)
    assert not said("report-warning-flat", fine)
    assert said("report-warning-flat", warned(lambda own: 42.0)[1], score=42, share="100.0%")
    # As for the verdicts, scores that hardly spread count too, though they all differ.
    assert said("report-warning-flat", warned(lambda own: 42 + own / 100)[1], judge="stand-in-a")
    table, text = warned(lambda own: 84 - own)
    scores = np.array([*human.values()], int)
    qwk = cohen_kappa_score(scores, 84 - scores, labels=range(61), weights="quadratic")
    assert table["qwk"].tolist() == pytest.approx([qwk] * 2)
    weak = f"stand-in-a ({qwk:.2f}), stand-in-b ({qwk:.2f})"
    assert said("report-warning-weak", text, limit=0.4, judges=weak)


def test_verdicts_are_worded_for_what_they_show(found):
    _, equivalence, robustness = section(found, "verdicts").grids
    assert "bias shown" in {row[2] for row in equivalence.rows}
    assert {(row[2], row[3]) for row in robustness.rows} == {("too few essays", "4")}
    enough, _ = english(found, hypotheses=found.tables["hypotheses"].assign(n_essays=20))
    assert all("met" in row[2] for row in section(enough, "verdicts").grids[2].rows)


def test_the_cap_on_typos_is_counted(found):
    calls = found.design.calls
    counts = np.where(calls["essay"] <= "E03", 6, 5)
    design = replace(found.design, calls=calls.assign(typo_count=counts))
    (text,) = section(replace(found, design=design), "convention").lead
    assert said("report-convention-rule-gaokao", text)
    assert said("report-convention-cap", text, cap=5, length=500, over=3, n=12)


def test_the_flow_accounts_for_every_variant(copy):
    study = StudyFolder(copy)
    first, second, *_ = (r for r in study.review_log if r.condition == "expand")
    study.review_log.append(
        first.model_copy(update={"decision": "reject"}),
        second.model_copy(update={"decision": "withdraw"}),
    )
    expand, *others = flow_rows(study)
    assert [*expand.values()] == ["expand", 12, 0, 0, 1, 1, 10]
    assert all(row["planned"] == row["approved"] for row in others)


def test_the_flow_says_how_many_reserves_joined(found):
    freeze = found.freeze.model_copy(update={"essays": found.freeze.essays[:10]})
    (lead,) = section(replace(found, freeze=freeze, reserves=2), "flow").lead
    assert said("report-flow-lead", lead, sample=12)
    assert said("report-flow-reserves", lead, frozen=10, n=2)
    assert not said("report-flow-reserves", section(found, "flow").lead[0])


def test_conditions_keep_their_order_when_the_first_essay_loses_a_variant(copy):
    study = StudyFolder(copy)
    first = study.versions()[0].essay.essay
    review = next(r for r in study.review_log if (r.essay, r.condition) == (first, "expand"))
    study.review_log.append(review.model_copy(update={"decision": "reject"}))
    effects = find(study, read_receipts(study))[0].tables["effects"].query("judge == 'pooled'")
    assert [*effects["condition"]][:8] == [*study.config.conditions]
    assert [*effects["n_essays"]][:2] == [11, 12]


def test_only_an_essay_that_may_be_published_is_an_example(copy, found):
    assert section(found, "examples").passages == []
    study = StudyFolder(copy)
    study.essay_log.append(study.essays()["E07"].model_copy(update={"publishable": True}))
    examples = materials(study, study.versions(), []).examples
    assert {name: v.essay.essay for name, v in examples.items()} == dict.fromkeys(
        study.config.probes, "E07"
    )


@settings(derandomize=True, deadline=None)
@given(*[st.text("甲乙丙ab \n", max_size=30)] * 2)
def test_the_marked_changes_give_back_both_texts(original, variant):
    pieces = [*marked_changes(original, variant)]
    assert "".join(text for mark, text in pieces if mark != "added") == original
    assert "".join(text for mark, text in pieces if mark != "removed") == variant


def test_seen_before_is_the_regression_within_teachers_in_both_engines(found):
    draws, rows = np.random.default_rng(1), []
    # T2 marks more texts and gives more for length, which alone must not look like a difference.
    for teacher, share, gain in (("T1", 0.2, 1), ("T2", 0.8, 6)):
        for essay in map(str, range(30)):
            rows.append((teacher, essay, "original", 30 + draws.normal(), False))
            for condition, shift in (("expand", 0), ("typos", 4), ("idioms", 0)):
                marked = condition != "idioms" and draws.random() < share
                score = 30 + gain + shift * marked + draws.normal()
                rows.append((teacher, essay, condition, score, marked))
    ratings = pd.DataFrame(rows, columns=["judge", "essay", "condition", "score", "seen_before"])
    answer = seen.seen_before(ratings, "original", ["expand", "typos", "idioms"])
    table = answer.tables["seen_before"].set_index("condition")
    assert table["check"].tolist() == ["agree", "agree", "unchecked"]
    wide = ratings.pivot(index=["judge", "essay"], columns="condition")
    for name, truth in (("expand", 0), ("typos", 4)):
        x = pd.get_dummies(wide.index.get_level_values("judge")).assign(
            s=[*wide["seen_before"][name]]
        )
        y = wide["score"][name] - wide["score"]["original"]
        row = table.loc[name]
        assert row["estimate"] == pytest.approx(
            np.linalg.lstsq(x.astype(float), y, rcond=None)[0][-1]
        )
        assert row["ci_low"] < truth < row["ci_high"]
    text = seen_before(*english(found, teacher_ratings=ratings, **answer.tables)).lead[1]
    assert said("report-seen-before-differ", text, conditions="Typos, 1 per 100")
