"""A student's slips can be taken back. Real Chromium, one app, a study for each test."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.review.export import awaiting_review, export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.setup.init import init
from probe_stats.study.setup.settings import set_values
from probe_stats.study.steps import walk
from support.browser import browser, saved, started, visitor  # noqa: F401
from support.loopback import Loopback
from support.messages import said
from support.pages import progress, says
from support.scoring import planted, ready_study, rows
from support.site import App
from support.studies import SETTINGS, approve_all, essay_text, study_with_variants, write_rows

PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with App(tmp_path_factory.mktemp("undo") / "studies", "zh") as running:
        running.folder.mkdir()
        yield running


class Student:
    """A browser of her own, on one study."""

    def __init__(self, context, site, study):
        self.page, self.faults = context.new_page(), []
        self.base = site.url(f"/s/{quote(study.root.name)}/")
        self.page.on("pageerror", lambda e: self.faults.append(e))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def open(self, name):
        self.page.goto(self.base + name)
        return self.page

    def click(self, selector):
        with self.page.expect_navigation():
            self.page.locator(selector).first.click()

    def send(self, form, **typed):
        for name, value in typed.items():
            self.page.locator(f"{form} [name={name}]").fill(str(value))
        self.click(f"{form} button")

    def drop(self, name, *files):
        self.open(name)
        with self.page.expect_navigation():
            self.page.locator(".drop input").first.set_input_files(files)

    def import_files(self, *files, publishable=False):
        self.drop("essays", *files)
        self.page.set_checked("[name=publishable]", publishable)
        self.click("[value=import_essays]")

    def sees(self, code, **values):
        self.page.locator("main:not(:has(#job))").wait_for()
        return said(code, self.page.inner_text("main"), "zh", **values)

    def reviews(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.page.keyboard.press("Control+s")
        expect(self.page.locator("#kept")).to_have_text(says("shared-posted"))


@pytest.fixture
def student(site, browser):  # noqa: F811
    students = []

    def arrive(study):
        context = browser.new_context(viewport={"width": 1280, "height": 1000})
        students.append(Student(context, site, study))
        return students[-1]

    yield arrive
    for one in students:
        one.page.context.close()
        assert one.faults == []


@pytest.fixture
def place(site, tmp_path):
    return site.folder / tmp_path.name


@pytest.fixture
def reviewable(tmp_path, place):
    return StudyFolder(study_with_variants(tmp_path, 2).root.rename(place))


def form(do, name="", value=""):
    return f"form:has([name=do][value={do}])" + (name and f":has([name={name}][value='{value}'])")


def test_essays_scores_and_the_permission_to_publish_are_corrected(student, place, tmp_path):
    def held():
        return {k: (e.title, e.human_score, e.publishable) for k, e in study.essays().items()}

    she = student(study := init(place, settings=SETTINGS))
    for n in (1, 2, 3):
        (tmp_path / f"{n}.txt").write_text(f"题{n}\n{essay_text(n)}", "utf-8")
    write_rows(tmp_path / "一班.csv", ["编号", "分数"], [(1, 41), (2, 42)])
    write_rows(tmp_path / "二班.csv", ["编号", "分数"], [(3, 43)])
    she.import_files(*sorted(tmp_path.iterdir()), publishable=True)
    she.import_files(write_rows(tmp_path / "更正.csv", ["编号", "分数"], [(2, 52)]))
    assert held() == {"1": ("题1", 41, True), "2": ("题2", 52, True), "3": ("题3", 43, True)}

    she.page.locator(".essay summary strong").first.click()
    she.send(form("edit_essay", "essay", 1), id="01", essay_title="改", human_score=450)
    assert she.sees("corpus-edit-outside")
    she.send(form("edit_essay", "essay", 1), human_score="４５")  # the rest is still typed in
    she.page.check("[name=chosen][value='3']")
    she.click("[value=remove]")
    she.send(form("set_publishable", "publishable"))
    assert she.sees("corpus-withdrawn", n=2)
    assert held() == {"01": ("改", 45, False), "2": ("题2", 52, False)}


def test_a_wrong_file_is_named_and_an_import_without_the_tick_withdraws(student, place, tmp_path):
    she = student(study := init(place, settings=SETTINGS))
    (essay := tmp_path / "王小明.txt").write_text(essay_text(1), "utf-8")
    she.import_files(essay, publishable=True)
    she.import_files(essay)
    assert she.sees("corpus-withdrawn", n=1) and not study.essays()["王小明"].publishable

    header = ["序号", "姓名", "内容", "表达", "得分（满分50）"]
    for name, marks, code in (
        ("作文.zip", [], "essays-archive"),
        ("空表.csv", [], "table-no-rows"),
        ("成绩.csv", [(1, "王小明", 20, 20, 40), (2, "缺考的同学")], "essays-sheet-alone"),
    ):
        she.drop("essays", write_rows(tmp_path / name, header, marks, "gbk"))
        assert she.sees(code) and she.page.is_disabled("[value=import_essays]")
    she.page.click("[data-field=essay]")
    with she.page.expect_navigation():
        she.page.keyboard.type("姓名\n")
    she.click("[value=import_essays]")
    assert study.essays()["王小明"].human_score_on(study.config.scale) == 48


def test_a_frozen_essay_goes_only_once_she_says_so(student, place, tmp_path):
    she = student(study := StudyFolder(study_with_variants(tmp_path, 3).root.rename(place)))
    she.open("essays").check("[name=chosen][value=essay-001]")
    she.click("[value=remove]")
    assert she.sees("corpus-in-sample") and len(study.essays()) == 3
    she.page.check("[name=from_sample]")
    she.click("[value=remove]")
    assert sorted(study.sample()) == ["essay-000", "essay-002"]
    assert study.freeze().human_sd == pytest.approx(2**0.5)  # of 20 and 22


def test_each_model_keeps_its_own_key_through_corrections(student, place):
    she = student(init(place))
    good, wrong = "sk-good-key", "sk-wrong-key"

    def add(model, url, key):
        she.open("setup").click("[data-add=judge-other] summary")
        she.send("[data-add=judge-other]", base_url=url, key=key, model=model, input=1, output=1)

    def change(model, **typed):
        she.open("setup").locator(f"[data-model={model}] details").evaluate("d => d.open = true")
        she.send(f"[data-model={model}] details", **typed)

    def key_sent_by(model):
        she.send(form("test", "name", model))
        assert she.sees("setup-connected")
        return server.requests[-1].headers["authorization"].removeprefix("Bearer ")

    with Loopback(lambda request: '{"ready": true}', own_preflight=True) as server:
        add("a", f"{server.url}/typo", good)
        add("b", f"{server.url}/typo", "")
        change("b", base_url=server.url)
        assert key_sent_by("b") == good
        change("a", base_url=server.url)
        change("b", key=wrong)
        assert [key_sent_by(model) for model in "ab"] == [good, wrong]


def test_a_second_pilot_adds_to_the_first_and_keeps_out_of_the_sample(student, place):
    def pilot(n):
        she.open("pilot")
        she.send(form("pilot"), n=n)
        she.click("main form button.primary")
        assert she.sees("score-done")
        return {row["essay"] for row in rows(study, "pilot_scores.csv")}

    with Loopback(planted) as server:
        judges = {"j": server.settings()}
        study = ready_study(place, judges, essays=7, top="human_sd = 6", ready=False)
        she = student(study)
        first = pilot(3)
        she.open("freeze")
        she.send(form("freeze"), n=2)
        assert len(first) == 3 and pilot(1) >= first
        assert pilot(50) == study.essays().keys() - study.frozen().keys()


def test_the_review_starts_from_the_study_in_any_browser(student, reviewable):
    texts = [variant.text for variant in awaiting_review(reviewable)]
    started((she := student(reviewable)).open("review/page"))
    she.reviews("a", "e", "Control+End", "x", "Control+Enter", "1", "m", "n", "Escape")
    she.reviews("ArrowRight", "e", "Control+End", "y", "Escape")
    assert [v.text for v in reviewable.versions() if v.variant] == [texts[0], texts[1] + "x"]

    page = started((other := student(reviewable)).open("review/page"))
    assert page.inner_text("#progress") == progress(2, 4)
    assert (page.input_value("#note"), page.locator("#criteria :checked").count()) == ("n", 1)
    assert page.locator("#overview button").last.get_attribute("class") == "draft"
    other.reviews("ArrowLeft", "u", "ArrowLeft", "1", "r")
    assert [v.text for v in awaiting_review(reviewable)] == texts[1:]

    she.page.locator("#overview button").first.click()  # her page still shows it approved
    she.reviews("m", "z", "Escape")
    assert said("review-decided-elsewhere", she.page.inner_text("#reply"), "zh")
    assert she.page.inner_text(".state") == says("review-reject")


def test_a_refused_edit_is_a_draft_and_blocks_nothing(student, reviewable):
    before = reviewable.variants()
    page = started((she := student(reviewable)).open("review/page"))
    page.evaluate("items[1].length_range = null")  # as for a dose that only the study can count
    for added in ("\n姓名：王小明", "长" * 60):
        page.keyboard.press("e")
        page.keyboard.press("Control+End")
        page.keyboard.insert_text(added)
        page.keyboard.press("Control+Enter")
    she.reviews("a")
    warning = page.inner_text("#reply.warning")
    assert said("review-edit-aside", warning, "zh") and said("review-misses-dose", warning, "zh")
    assert reviewable.variants() == before and len(reviewable.decisions()) == 1
    page.reload()
    page.locator("#overview .draft").first.click()
    assert said("review-edit-aside", page.inner_text(".check.warning"), "zh")
    assert page.inner_text("#progress") == progress(1, 4)


def test_a_returned_file_with_a_refused_edit_and_a_conflict_brings_the_rest(
    student,
    browser,  # noqa: F811
    reviewable,
    tmp_path,
):
    sent, she = export_review(reviewable), student(reviewable)
    late = [*sent.variants][2], "reject", "thesis"
    with visitor(browser) as visit:
        page = started(visit(sent.path))
        page.keyboard.type("ae")
        page.keyboard.press("Control+End")
        page.keyboard.insert_text("\n得分：52分")
        page.keyboard.press("Control+Enter")
        page.keyboard.type("aa")
        she.drop(
            "review", write_rows(tmp_path / "a.csv", ["code", "decision", "不符合的项"], [late])
        )
        she.drop("review", returned := saved(page, tmp_path))
        assert she.sees("review-edit-aside") and she.sees("review-conflict")
        assert she.sees("review-imported", approve=2) and she.page.locator(".good").count() == 0
        page = started(visit(export_review(reviewable).path))  # this browser holds it as an edit
        assert page.inner_text("#progress") == progress(0, 1)
        assert said("review-edit-aside", page.inner_text(".check.warning"), "zh")
    she.page.check("[name=as_latest]")
    with she.page.expect_navigation():
        she.page.set_input_files(".drop input", returned)
    assert [review.decision for review in reviewable.decisions().values()] == ["approve"] * 3
    assert "得分：52分" in started(she.open("review/page")).inner_text("#texts")


def test_a_note_after_a_withdrawal_rejects_nothing_and_a_lost_post_is_sent_again(
    student, reviewable
):
    page = started((she := student(reviewable)).open("review/page"))
    she.reviews("1", "r", "ArrowLeft", "1", "m", "x", "Escape")
    assert reviewable.decisions() == {}
    page.route("**/review/results", lambda route: route.abort(), times=1)
    page.keyboard.press("a")
    page.click("#save")
    expect(page.locator("#reply.warning")).to_contain_text(says("shared-no_reply"))
    assert page.inner_text("#kept") == says("shared-unposted")
    page.reload()
    she.click("#back")
    assert [(r.decision, r.note) for r in reviewable.decisions().values()] == [("approve", "x")]


def test_an_offline_page_keeps_to_its_own_study_and_to_the_record(browser, tmp_path):  # noqa: F811
    old, new = (study_with_variants(tmp_path / name, 2) for name in ("old", "new"))
    with visitor(browser) as visit:
        page = started(visit((first := export_review(old)).path))
        page.keyboard.press("a")
        import_review(old, saved(page, tmp_path))
        assert started(visit(export_review(new).path)).inner_text("#progress") == progress(0, 4)
        row = next(iter(first.variants)), "reject"
        path = write_rows(
            tmp_path / "late.csv", ["code", "decision", "history"], [(*row, "approve")]
        )
        import_review(old, path)
        page = visit(export_review(old, decided_too=True).path)
        assert page.locator("#overview button").first.get_attribute("class") == "reject"


def test_teachers_on_a_phone_and_their_messages(student, browser, place, tmp_path):  # noqa: F811
    study = approve_all(StudyFolder(study_with_variants(tmp_path, 4).root.rename(place)))
    study = set_values(study, {("teachers", "essays"): 2})
    sent, she = export_ratings(study), student(study)
    with visitor(browser, **PHONE) as visit:
        page = started(visit(sent.forms[0].path))
        for score in ("4", "45", "38"):
            page.tap("#score")
            page.keyboard.type(score)
            if score != "4":  # a slip, which she taps to correct
                page.tap("#confirm")
        saved(page, tmp_path)
        header, first, second = page.input_value("#as-text").splitlines()
        page = started(visit(export_review(study, spot_check=3).path))
        expect(page.get_by_text(says("review-checklist"))).to_be_in_viewport()
        page.tap("#criteria label >> nth=0")
        page.tap("#reject")
        import_review(study, saved(page, tmp_path))
    spot_check = walk(study)["spot check"]
    assert (spot_check.state, spot_check.detail.values) == ("to do", {"n": 1, "total": 3})

    chat = f'王老师：{header}\n{first}\n\n王老师 20:31\n{second}\n都在这里了，"加油"！'
    she.open("teachers").fill("[name=pasted]", cut := chat[: chat.index(second) + 18])
    she.click(f"{form('ratings_back')} button")
    assert she.sees("form-cut") and she.page.input_value("[name=pasted]") == cut
    she.send(form("ratings_back"), pasted=chat)
    assert [rating.score for rating in study.ratings()] == [45, 38]

    one, two = sent.forms[1].versions
    she.send(form("ratings_back"), pasted=(typed := f"李老师:\n{one} 41分\n{two}：43，不对，44"))
    assert she.sees("form-unclear") and she.page.input_value("[name=pasted]") == typed
    she.send(form("ratings_back"), pasted=typed.replace("43，不对，", ""))
    assert [rating.score for rating in study.ratings()] == [45, 38, 41, 44]

    she.page.check("[name=replace]")
    she.send(form("rating_forms"))
    assert {*export_ratings(study).essays} == study.sample().keys() - {*sent.essays}
