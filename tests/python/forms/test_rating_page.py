import pytest

from probe_stats.core.errors import InputError
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from support.browser import SLOW_CLOCK, as_gbk, load, saved, started, visitor
from support.messages import said
from support.pages import position, progress, says
from support.studies import HOSTILE, approve_all, study_with_variants


@pytest.fixture
def study(tmp_path):
    return approve_all(study_with_variants(tmp_path, 3, title=HOSTILE, opening=HOSTILE))


def start(visit, form, before=None):
    return started(visit(form.path, before))


def enter(page, score):
    page.keyboard.type(score)
    page.keyboard.press("Enter")


def test_a_sitting_by_keyboard_survives_closing_the_page_and_comes_back(study, visit):
    form, next_sitting, *_ = export_ratings(study).forms
    one, two, _ = form.versions.values()
    page = start(visit, form)
    assert "\n".join(page.locator("#text p").all_text_contents()) == one.text
    assert page.text_content("#title") == HOSTILE
    assert page.title() == says("rating-heading", teacher="T1", sitting=1, sittings=3)
    enter(page, "４２。５")
    page.keyboard.type("s0")
    page.fill("#note", HOSTILE)
    page.close()
    page = visit(form.path)
    assert (page.inner_text("#position"), page.input_value("#score")) == (position(2, 3), "0")
    result = import_ratings(study, saved(page, study.root))
    assert [(r.text_hash, r.score, r.seen_before, r.note) for r in result.recorded] == [
        (one.text_hash, 42.5, False, ""),
        (two.text_hash, 0, True, HOSTILE),
    ]
    assert result.unscored == 1
    assert visit(next_sitting.path).inner_text("#progress") == progress(0, 3)


def test_what_is_no_score_on_the_scale_is_refused_and_never_sent(study, visit):
    page = start(visit, export_ratings(study).forms[0])
    for typed in ("", "61", "-1", "4 5", "1e1", "良", "450"):
        page.fill("#score", typed)
        page.keyboard.press("Enter")
        assert page.inner_text("#problem") == says("rating-need_score", min=0, max=60), typed
        assert page.inner_text("#position") == position(1, 3)
    assert import_ratings(study, saved(page, study.root)).recorded == []


def test_a_browser_that_stores_nothing_says_so_and_still_saves_the_file(study, visit):
    full = "Storage.prototype.setItem = () => { throw new Error('full'); }"
    page = start(visit, export_ratings(study, language="en").forms[0], full)
    for score in ("40", "41", "42"):
        enter(page, score)
    assert page.is_visible("#not-kept")
    assert page.is_visible("#finished")
    recorded = import_ratings(study, saved(page, study.root)).recorded
    assert [rating.score for rating in recorded] == [40, 41, 42]
    assert not page.is_visible("#finished")


def test_a_phone_shows_the_guide_from_its_top_and_keeps_the_keyboard_away(study, browser):
    with visitor(browser, 390, 500, is_mobile=True, has_touch=True) as visit:
        page = visit(export_ratings(study).forms[0].path)
        assert page.evaluate("[guide.scrollTop, guide.scrollHeight > guide.clientHeight]") == [0, 1]
        started(page).fill("#score", "45")
        page.keyboard.press("Enter")
        assert page.inner_text("#position") == position(2, 3)
        assert page.evaluate("document.activeElement.id") != "score"
        assert min(b.bounding_box()["height"] for b in page.locator("button:visible").all()) >= 44


def test_a_half_typed_score_waits_to_be_confirmed(study, visit):
    page = start(visit, export_ratings(study).forms[0])
    page.keyboard.type("4")
    page.reload()
    assert (page.input_value("#score"), page.inner_text("#progress")) == ("4", progress(0, 3))
    assert import_ratings(study, saved(page, study.root)).recorded == []
    page.keyboard.press("Enter")
    page.keyboard.type("45")
    assert [r.score for r in import_ratings(study, saved(page, study.root)).recorded] == [4, 45]


def test_a_refused_download_is_not_called_saved_and_the_scores_come_back_as_text(study, browser):
    with visitor(browser, accept_downloads=False) as visit:
        page = start(visit, export_ratings(study).forms[0])
        enter(page, "45")
        page.click("#save")
        assert page.inner_text("#kept") == says("shared-kept")
        assert said("page-shared-saved", page.inner_text("#offered"), "zh")
        page.click("#offered summary")
        page.get_by_role("button", name=says("shared-copy_text")).click()
        page.press("#note", "Control+v")
        (pasted := study.root / "message.txt").write_text(page.input_value("#note"), "utf-8")
    assert [rating.score for rating in import_ratings(study, pasted).recorded] == [45]


def test_a_gbk_file_opens_at_the_next_essay_and_is_corrected_under_a_slow_clock(
    study, browser, visit
):
    form = export_ratings(study).forms[0]
    page = start(visit, form)
    page.fill("#note", "结尾稍弱")
    page.fill("#score", "45")
    first = saved(page, study.root)
    import_ratings(study, first)
    with visitor(browser) as elsewhere:
        page = start(elsewhere, form, SLOW_CLOCK)
        load(page, as_gbk(first))
        assert page.inner_text("#position") == position(2, 3)
        page.keyboard.press("Shift+Enter")
        enter(page, "47")
        (rating,) = import_ratings(study, saved(page, study.root / "second")).recorded
    assert (rating.score, rating.note, rating.history) == (47, "结尾稍弱", ["45", "47"])
    assert import_ratings(study, first).recorded == []


def test_scores_from_two_computers_conflict_until_the_teacher_chooses(study, browser, visit):
    form = export_ratings(study).forms[0]
    enter(page := start(visit, form), "45")
    import_ratings(study, first := saved(page, study.root))
    with visitor(browser) as elsewhere:
        enter(other := start(elsewhere, form), "50")
        second = saved(other, study.root / "second")
    with pytest.raises(InputError) as refusal:
        import_ratings(study, second)
    assert refusal.value.code == "form-conflict"
    for choose, score in (("dismiss", 45), ("accept", 50)):
        page.once("dialog", lambda dialog, choose=choose: getattr(dialog, choose)())
        load(page, second)
        load(page, first)
        import_ratings(study, saved(page, study.root / choose))
        assert study.ratings()[-1].score == score
