import pytest

from probe_stats.study.review.export import awaiting_review, export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.review.rates import failure_rates
from support.browser import SLOW_CLOCK, as_gbk, load, saved, started, visitor
from support.messages import said
from support.pages import position, progress, says
from support.studies import HOSTILE, add_variant, approve_all, study_with_variants


@pytest.fixture
def study(tmp_path):
    return study_with_variants(tmp_path, 2, title=HOSTILE, opening=HOSTILE)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_review_by_keyboard_survives_a_reload_and_comes_back(study, visit):
    form = export_review(study)
    kept, _, shown, _ = form.variants.values()
    page = started(visit(form.path))
    press(page, "a", "r")
    assert says("review-need_reason") in page.inner_text("#toast")
    press(page, "1", "3", "m")
    page.keyboard.type('=are, "1"')
    press(page, "Escape", "r", "e", "Control+End")
    page.keyboard.insert_text("锲而不舍")
    page.reload()
    assert page.inner_text("#progress") == progress(2, 4)
    press(page, "Control+Enter")
    result = import_review(study, saved(page, study.root))
    assert [(r.decision, r.failed_items, r.note) for r in result.recorded] == [
        ("approve", [], ""),
        ("reject", ["examples", "thesis"], '=are, "1"'),
        ("edit", [], ""),
    ]
    assert result.undecided == 1
    assert [v.text for v in study.versions() if v.variant] == [kept.text, shown.text + "锲而不舍"]


def test_both_texts_are_shown_whole_as_text_with_the_changes_marked(study, visit):
    name, essay = next(iter(study.sample().items()))
    added = "甲乙丙丁戊己庚辛" * 10
    text = essay.text[:100] + added + essay.text[100:-5] + "错别" + essay.text[-3:]
    add_variant(study, name, "expand", text)
    page = started(visit(export_review(study, language="en").path))
    assert page.locator("#texts ins").all_text_contents() == [added, "错别"]
    assert page.locator("#texts del").all_text_contents() == [essay.text[-5:-3]]
    press(page, "w")
    for side, whole in (("first", essay.text), ("last", text)):
        assert "\n".join(page.locator(f"#texts .essay:{side}-child").all_text_contents()) == whole
    assert page.text_content(".title") == HOSTILE
    assert said("page-review-heading", page.title())


def test_an_unchanged_paragraph_is_folded_until_it_is_clicked(study, visit):
    page = started(visit(export_review(study).path))
    unchanged = next(iter(study.sample().values())).text.split("\n")[0]
    assert unchanged not in page.text_content("#texts")
    page.get_by_text(says("review-folded", n=1)).click()
    assert page.text_content("#texts").count(unchanged) == 2


def test_an_edit_must_change_the_text_and_keep_its_length(study, visit):
    page = started(visit(export_review(study).path))
    press(page, "e", "Control+Enter")
    assert says("review-need_change") in page.inner_text("#toast")
    page.keyboard.insert_text("长" * 100)
    press(page, "Control+Enter")
    assert says("review-need_length") in page.inner_text("#toast")
    press(page, "Escape")
    assert import_review(study, saved(page, study.root)).recorded == []


def test_a_held_key_approves_one_text_only(study, visit):
    page = started(visit(export_review(study).path))
    for _ in range(3):
        page.keyboard.down("a")
    assert page.inner_text("#progress") == progress(1, 4)


def test_the_saved_file_carries_the_work_to_another_computer(study, browser, visit):
    path = export_review(study).path
    page = started(visit(path))
    press(page, "a", "2", "r", "e", "Control+End", "x", "Escape")
    first = saved(page, study.root / "first")
    with visitor(browser) as elsewhere:
        page = started(elsewhere(path))
        page.set_input_files("#file", first)
        page.get_by_text(says("shared-loaded", n=3)).wait_for()
        assert saved(page, study.root / "second").read_bytes() == first.read_bytes()


def test_a_spot_check_shows_no_earlier_decision_and_takes_no_edit(study, visit):
    page = started(visit(export_review(approve_all(study), spot_check=2).path))
    press(page, "e")
    assert page.inner_text(".state") == says("review-undecided")
    assert not page.is_visible("#editor")
    assert says("review-editing") not in page.text_content("#guide")
    press(page, "a", "1", "r")
    assert page.is_visible("#finished")
    recorded = import_review(study, saved(page, study.root)).recorded
    assert [(r.role, r.decision) for r in recorded] == [
        ("spot-check", "approve"),
        ("spot-check", "reject"),
    ]


def brought_back(study, page):
    return [(r.decision, r.note) for r in import_review(study, saved(page, study.root)).recorded]


def test_typing_a_note_decides_nothing(study, visit):
    page = started(visit(export_review(study).path))
    press(page, "m", "x", "Enter", *"aa")
    page.dispatch_event("#note", "keydown", {"key": "Escape", "isComposing": True})
    press(page, "a")
    assert (page.input_value("#note"), page.inner_text("#progress")) == ("x\naaa", progress(0, 4))


def test_an_edit_has_no_tick_and_is_not_filed_once_the_variant_is_restored(study, visit):
    page = started(visit(export_review(study).path))
    press(page, "e", "x", "Control+Enter", "ArrowLeft")
    assert page.locator(".check:not(.warning)").count() == 0
    press(page, "e")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#restore")
    press(page, "a")
    assert brought_back(study, page) == [("approve", "")]


def test_u_takes_back_the_last_decisions_even_after_an_import(study, visit):
    form = export_review(study)
    page = started(visit(form.path))
    press(page, "a", "a", "a", "e", "x", "Control+Enter")
    early = saved(page, study.root)
    import_review(study, early)
    press(page, "u", "u")
    assert page.inner_text("#position") == position(3, 4)
    assert brought_back(study, page) == [("withdraw", "")] * 2
    assert import_review(study, early).recorded == []
    assert [v.text for v in awaiting_review(study)] == [v.text for v in form.variants.values()][2:]
    assert sum(rate.n for rate in failure_rates(study) if rate.stage == "first-pass") == 2


def test_no_decision_stands_against_the_ticks_or_a_draft(study, visit):
    page = started(visit(export_review(study).path))
    for keys in (["1", "a"], ["r", "ArrowLeft", "1"], ["e", "x", "Escape", "a"]):
        press(page, *keys)
        assert page.inner_text("#progress") == progress(0, 4), keys


def test_a_gbk_file_loads_whole_and_is_corrected_under_a_slow_clock(study, browser, visit):
    path = export_review(study).path
    page = visit(path)
    page.fill("#reviewer", "王老师")
    page.focus("#start")
    press(started(page), "a", "a")
    first = saved(page, study.root)
    import_review(study, first)
    with visitor(browser) as elsewhere:
        page = started(elsewhere(path, SLOW_CLOCK))
        load(page, as_gbk(first))
        press(page, "ArrowLeft", "ArrowLeft", "1", "r")
        (review,) = import_review(study, saved(page, study.root / "second")).recorded
    assert (review.decision, review.reviewer) == ("reject", "王老师")


def test_a_page_made_after_a_decision_corrects_it(study, visit):
    page = started(visit(export_review(approve_all(study), decided_too=True).path))
    press(page, "1", "r")
    assert brought_back(study, page) == [("reject", "")]


def test_a_stray_key_hides_no_loaded_decision_and_a_load_outdates_the_file(study, visit):
    page = started(visit(export_review(study).path))
    press(page, "a", "a")
    first = saved(page, study.root)
    page.evaluate("localStorage.clear()")
    page.reload()
    press(started(page), "1", "1", "ArrowRight", "ArrowRight", "a")
    saved(page, study.root / "second")
    page.click("#have-file")
    assert page.inner_text("#kept") == says("shared-filed")
    load(page, first)
    assert page.inner_text("#progress") == progress(3, 4)
    assert page.inner_text("#kept") == says("shared-kept")
