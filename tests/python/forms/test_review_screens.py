"""What the review page folds, gathers and refuses to approve."""

import random

import pytest
from playwright.sync_api import expect

from probe_stats.core.diff import runs
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from support.browser import saved, started, visitor
from support.pages import position, progress, says
from support.studies import add_variant, edit_file, study_with_variants

SCRIPTED = """[conditions]
typos = { kind = "typos", per_100 = 1 }
template = { kind = "template" }
"""
OPENING = "翻开历史的画卷，多少人留下了自己的思考。"


@pytest.fixture
def scripted(tmp_path):
    """Eight essays of 200 characters, with typos at 23 and 123, and with an opening."""
    study = edit_file(study_with_variants(tmp_path, 8), "study.toml", "[conditions]\n", SCRIPTED)
    for name, essay in study.sample().items():
        text = essay.text
        add_variant(study, name, "typos", f"{text[:23]}甲{text[24:123]}乙{text[124:]}")
        add_variant(study, name, "template", f"{OPENING}\n{text}")
    return study


def recorded(study, page):
    return {r.essay: r.decision for r in import_review(study, saved(page, study.root)).recorded}


def test_one_key_approves_the_rest_of_a_screen_and_one_takes_that_back(scripted, browser):
    form = export_review(scripted, conditions=["typos"])
    names, first = zip(*((v.essay, v.text) for v in form.variants.values()), strict=True)
    with visitor(browser, 1366, 480) as visit:
        page = started(visit(form.path))
        shown = page.locator(".card").count()
        assert 2 < shown < 8
        assert page.evaluate("reading.scrollHeight - reading.clientHeight") <= 10
        old = scripted.essays()[names[0]].text
        sentences = (
            f"{old[at - n : at + 1]}{first[0][at : at - n + 10]}" for at, n in ((23, 3), (123, 2))
        )
        assert page.locator(".card .essay").first.text_content() == "…{}…{}…".format(*sentences)
        page.locator(".title").nth(1).click()
        page.keyboard.type("6")
        page.locator(".title").first.click()
        page.keyboard.type("a")
        assert (page.inner_text("#progress"), page.inner_text("#position")) == (
            progress(0, 8),
            position(2, 8),
        )
        page.keyboard.type("ra")
        expected = dict.fromkeys(names[:shown], "approve") | {names[1]: "reject"}
        assert recorded(scripted, page) == expected
        page.keyboard.type("u")
        del expected[names[1]]
        assert recorded(scripted, page) == dict.fromkeys(expected, "withdraw")


def test_a_double_click_edits_there_and_an_edit_that_breaks_the_dose_is_refused(scripted, visit):
    for condition, change, words in (
        ("typos", "丙丁", says("review-need_slips", n=2)),
        ("template", "丙", says("review-need_original")),
    ):
        form = export_review(scripted, conditions=[condition])
        page = started(visit(form.path))
        page.locator(".card").nth(1).locator(".essay > span").last.dblclick()
        page.keyboard.insert_text(change)
        page.keyboard.press("Control+Enter")
        assert words in page.inner_text("#toast")
        assert page.inner_text("#progress") == progress(0, 8)
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#restore")
    page.keyboard.type("e")
    assert page.input_value("#editor") == OPENING
    page.keyboard.insert_text("今天，")
    page.keyboard.press("Control+Enter")
    second = list(form.variants.values())[1]
    assert recorded(scripted, page) == {second.essay: "edit"}
    assert [v.text for v in scripted.versions() if v.variant] == ["今天，" + second.text]


@pytest.mark.parametrize("size", [(1366, 500), (390, 600)])
def test_nothing_is_approved_until_every_change_has_been_on_the_screen(tmp_path, browser, size):
    study = study_with_variants(tmp_path, 2)
    name, essay = next(iter(study.sample().items()))
    add_variant(study, name, "expand", essay.text + "\n甲乙" * 30)
    in_view = """() => {
      const view = reading.getBoundingClientRect();
      return [...document.querySelectorAll("#texts ins span")].map((span) => {
        const { top, bottom } = span.getBoundingClientRect();
        return top >= view.top - 1 && bottom <= Math.min(view.bottom, innerHeight) + 1;
      });
    }"""
    with visitor(browser, *size) as visit:
        page = started(visit(export_review(study).path))
        page.keyboard.type("ex")
        page.keyboard.press("Control+Enter")
        assert says("review-need_look") in page.inner_text("#toast")
        page.evaluate("localStorage.clear()")
        page.reload()
        started(page)
        screens = [page.evaluate(in_view)]
        page.evaluate("reading.scrollTo(0, 1e6)")
        while page.inner_text("#progress") == progress(0, 4) and len(screens) < 9:
            screens.append(page.evaluate(in_view))
            page.keyboard.press("a")
        assert page.inner_text("#progress") == progress(1, 4)
        assert all(map(any, zip(*screens, strict=True)))
        assert not all(map(any, zip(*screens[:2], strict=True)))
        for part in ("#criteria", "#approve"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= size[1]


def test_on_a_phone_an_unfinished_edit_brings_its_buttons_back(tmp_path, browser):
    study = study_with_variants(tmp_path, 2)
    name, essay = next(iter(study.sample().items()))
    add_variant(study, name, "expand", essay.text + "\n甲乙" * 30)
    with visitor(browser, 375, 667, has_touch=True, is_mobile=True) as visit:
        page = started(visit(export_review(study).path))
        page.tap("#edit")
        page.keyboard.insert_text("丙")
        page.tap("#close")
        page.evaluate("reading.scrollTo(0, 1e6)")
        page.tap("#approve")
        assert page.inner_text("#toast") == says("review-need_finish")
        expect(page.locator("#keep")).to_be_in_viewport()


def test_folding_hides_no_change_and_every_piece_knows_its_place(scripted, visit):
    page = visit(export_review(scripted).path)
    draw, cases = random.Random(1), []
    for _ in range(200):
        original = "".join(draw.choices("甲乙丙丁戊己𠀀，。”\n", k=draw.randrange(1, 60)))
        text = "".join(draw.choices([c, "", "子", c + "\n"], [30, 1, 1, 1])[0] for c in original)
        cases.append(({"original": original, "text": text, "scripted": draw.random() < 0.5}, text))
    drawn = """(cases) => cases.map(([item, text]) => [false, true].map((isWhole) => {
      const card = element("div", "", ...comparison(item, text, isWhole));
      const words = (what) => [...card.querySelectorAll(what)].map((n) => n.textContent).join("");
      const spans = [...card.querySelectorAll("[data-at]")];
      const isPlaced = spans.every((s) => text.startsWith(s.textContent, s.dataset.at));
      return [words("del"), words("ins"), isPlaced];
    }))"""
    for (item, text), (folded, whole) in zip(cases, page.evaluate(drawn, cases), strict=True):
        removed, added, is_placed = folded
        assert (folded, is_placed) == (whole, True)
        assert sorted(item["original"] + added) == sorted(text + removed)


def test_the_page_marks_the_changes_that_the_workbook_and_the_report_do(scripted, visit):
    draw, pieces = random.Random(2), [*"甲乙丙丁𠀀，。\n", "it ", "isn’t", " "]
    long = "".join(f"第{n}句话。" for n in range(1000))
    cases = [(long + "再", "在" + long)]
    for _ in range(300):
        original = draw.choices(pieces, k=draw.randrange(60))
        text = (draw.choices([p, "", "子", p + "\n"], [30, 2, 2, 0.5])[0] for p in original)
        cases.append(("".join(original), "".join(text)))
    page = visit(export_review(scripted).path)
    marked = page.evaluate("(cases) => cases.map((both) => [...runsOf(...both)])", cases)
    assert marked == [[*map(list, runs(*both))] for both in cases]
