"""In a browser and in Chinese: she slips, is told the truth, and has a way on."""

import json
import random
import shutil
import threading
import zipfile
from hashlib import sha256
from types import SimpleNamespace

import pytest

from probe_stats.core.messages import Message, words
from probe_stats.study.corpus.edit import edit_essays
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register
from probe_stats.study.report.words import Words
from probe_stats.study.setup.settings import set_model
from support.browser import browser  # noqa: F401
from support.loopback import Completion, Loopback, error
from support.messages import said
from support.rewriters import faithful
from support.scoring import CONDITIONS, _record_passes, edit, planted, ready_study, start_scoring
from support.site import App, until


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):  # noqa: F811
    """One app for all; each test has a study of its own in it."""
    (folder := tmp_path_factory.mktemp("mistakes") / "studies").mkdir()
    with App(folder, "zh") as app:
        yield app, browser


@pytest.fixture
def her(site, request):
    app, running = site
    name, faults = request.node.name[5:30], []
    with Loopback(planted) as server, running.new_context() as context:
        context.set_default_timeout(300_000)
        context.on("weberror", lambda event: faults.append(event.error))
        page = context.new_page()

        def press(code, **values):
            with page.expect_navigation():
                label = words(Message(code, **values), "zh")
                page.get_by_role("button", name=label, exact=True).first.click()

        def switch():
            with page.expect_navigation():
                page.click("#language button")

        def pay(code):
            press(code)
            press("app-pay")
            ended(page)

        design = getattr(request, "param", {})
        yield SimpleNamespace(
            server=server,
            study=ready_study(app.folder / name, {'"j.1"': server.settings()}, **design),
            page=page,
            open=lambda path, name=name: page.goto(app.url(f"/s/{name}/{path}")),
            press=press,
            pay=pay,
            state=lambda path: page.get_attribute(f"nav li:has([href$='/{path}'])", "class"),
            switch=switch,
            sees=lambda code, **values: said(code, page.inner_text("body"), "zh", **values),
        )
    assert faults == []


def ended(page):
    page.locator("main:not(:has(#job)) > .banner").first.wait_for()


def test_a_refused_model_keeps_its_key_and_a_failed_test_is_no_tick(her):
    page = her.page
    her.open("setup")
    page.click("[data-model] summary")
    form = page.locator("[data-model] details form")
    form.locator("[name=key]").fill("sk-wrong")
    form.locator("[name=input]").fill("-2")
    form.locator("button.primary").click()
    assert "study.toml" not in form.locator(".bad").inner_text()
    assert form.locator("[name=key]").input_value() == "sk-wrong"
    form.locator("[name=input]").fill("2")
    her.press("app-save")

    her.server.own_preflight, her.server.reply = True, lambda r: error(401, message="No such key")
    her.press("app-test")
    ended(page)
    assert "No such key" in page.inner_text("main > .bad")
    assert her.state("setup") == "failed" and her.sees("app-test-again")
    form.locator("[name=key]").fill("sk-right")  # the form has opened by itself
    her.press("app-save")
    assert page.locator(".good").count() == 1 and page.locator(".bad").count() == 0


def test_a_wrong_key_in_another_study_leaves_hers_alone(her):
    study = set_model(her.study, "j.1", {"provider": "deepseek"})  # still at the loopback address
    shutil.copytree(study.root, study.root.with_name("another"))
    for name, key in ((study.root.name, "sk-right"), ("another", "sk-wrong")):
        her.open("setup", name)
        her.page.fill("[data-model] [name=key]", key)
        her.press("app-save")
    her.open("setup")
    her.press("app-test")
    ended(her.page)
    assert [sent.headers["authorization"] for sent in her.server.preflights] == ["Bearer sk-right"]


def test_a_wrong_file_at_the_gate_is_told_from_the_right_one(her):
    her.open("gate")
    with her.page.expect_navigation():
        zipped = {"name": "asap-aes.zip", "mimeType": "application/zip", "buffer": b"PK\x03\x04"}
        her.page.set_input_files(".drop input", zipped)
    assert her.sees("app-not-asap", name="asap-aes.zip")


UNFROZEN = {"essays": 8, "conditions": 2, "padding": 30, "top": "human_sd = 6", "ready": False}
REFUSAL = "抱歉，我不能改写。"


@pytest.mark.parametrize("her", [UNFROZEN], indirect=True)
def test_failed_rewrites_are_no_tick_and_the_advice_follows_the_freeze(her):
    def reply(request):
        if not request.essays:
            return faithful(request) if rewrites else REFUSAL
        return json.dumps({"score": random.Random(request.essays[0]).randint(35, 40)})

    page, rewrites, her.server.reply = her.page, False, reply
    her.study.variant_log.path.unlink()
    edit(her.study, CONDITIONS["typos"], CONDITIONS["opening"])  # a script can make this one
    rewriter = her.study.config.judges["j.1"].model_dump(exclude_unset=True)
    _record_passes(set_model(her.study, "rewriter", rewriter))
    her.open("pilot")
    assert said("status-do-pilot", page.inner_text("#next"), "zh")
    page.fill("[name=n]", "5")
    her.press("app-pilot-run")
    assert her.sees("setup-pilot-leaves", n=3)
    her.press("app-pay")
    ended(page)
    assert her.state("pilot") == "failed" and her.sees("setup-made", n=5, failed=5)
    assert page.locator("main > .bad a[href$='/setup']").count() == 1
    assert REFUSAL in page.text_content("#failures")

    rewrites = True
    her.pay("app-pilot-run")  # with the same five essays
    assert her.state("pilot") == "done" and her.sees("setup-made", n=10, failed=0)
    her.press("app-task-power")
    ended(page)
    her.open("overview")
    assert her.sees("status-do-freeze", n=3) and not her.sees("status-do-review")

    her.open("freeze")
    assert her.sees("setup-power", n=3)  # read from the study, and about her own essays
    with page.expect_navigation():
        page.click("main form button.primary")
    assert said("status-do-perturb", page.inner_text("#next"), "zh")
    rewrites = False
    her.open("variants")
    her.pay("app-task-variants")
    assert her.state("variants") == "failed" and page.locator(".good").count() == 0
    assert her.sees("status-do-redo", names=Words(her.study.config, "zh").condition("expand"))


@pytest.mark.parametrize("her", [{"ready": False}], indirect=True)
def test_no_score_in_a_pilot_is_no_tick(her):
    her.server.reply = lambda request: "不予评分"
    her.open("pilot")
    her.pay("app-pilot-run")
    assert her.state("pilot") == "failed" and her.sees("status-pilot-gaps", names="j.1")
    assert not her.sees("app-task-power")


def test_a_model_changed_by_mistake_is_first_offered_back(her):
    set_model(her.study, "j.1", {"model": "another"})
    her.open("overview")
    assert her.state("gate") == "to-do"
    assert said("register-do-amend", her.page.inner_text("#next"), "zh")


def test_a_corrected_human_score_leads_to_the_freeze_and_then_to_the_amendment(her):
    freeze_corpus(her.study)
    register(her.study, amend="the SD of the human scores")
    edit_essays(her.study, ["ID-0001"], human_score=40)
    her.open("freeze")
    assert said("status-do-refreeze", her.page.inner_text("#next"), "zh")
    her.press("app-freeze-again")
    ended(her.page)
    assert said("register-do-amend", her.page.inner_text("#next"), "zh")
    her.open("register")
    assert "0.7071 → 7.071" in her.page.inner_text("main")


def test_no_price_is_given_for_a_step_that_would_be_refused(her):
    edit(her.study, "repeats = 1", "repeats = 2")
    her.open("score")
    her.press("app-score-run")
    assert her.sees("register-changed") and her.page.locator("#quote").count() == 0


def test_the_price_survives_reload_back_and_the_other_language_and_a_button_mends(her):
    page = her.page
    her.server.reply = lambda r: (
        planted(r) if r.body["max_tokens"] > 1024 else Completion("", "length")
    )
    her.open("score")
    her.press("app-score-run")
    for slip in (page.reload, her.switch, her.switch, lambda: (her.open("report"), page.go_back())):
        slip()
        assert page.locator("#quote").count() == 1
    with page.expect_navigation():
        page.dblclick("#quote .primary")
    ended(page)
    assert len(her.server.requests) == 4 and page.locator(".good").count() == 0
    her.press("app-mend", setting="max_tokens", value=2048)
    assert StudyFolder(her.study.root).config.judges["j.1"].max_tokens == 2048
    assert her.sees("register-do-amend") and not her.sees("app-mended")


def test_a_run_from_before_the_app_is_found_and_stopped_while_its_judge_hangs(her):
    release = threading.Event()
    her.server.reply = lambda request: release.wait(600) and planted(request)
    process = start_scoring(her.study)
    try:
        until(lambda: len(her.server.requests) == 4)
        her.open("score")
        assert her.sees("app-task-elsewhere")
        her.press("app-stop")
        assert process.wait(300) == 4
    finally:
        release.set()
        process.communicate()
    her.page.locator("main:not(:has(#job))").wait_for()
    assert her.sees("app-unconfirmed") and her.page.inner_text("#spent") == "0.00"


def test_a_long_wait_is_explained_and_stopped(her):
    her.server.reply = lambda request: error(429, headers={"Retry-After": 100})
    her.open("score")
    her.press("app-score-run")
    her.press("app-pay")
    assert said("call-waiting", her.page.inner_text("#job-notes li"), "zh", judge="j.1")
    her.press("app-stop")
    ended(her.page)
    assert her.sees("app-stopped") and not her.sees("call-waiting")


def test_what_she_typed_stays_through_a_refusal_and_a_switch(her):
    page = her.page
    her.open("register")
    page.click("#workload summary")
    page.fill("[name=n]", "30")
    her.press("app-save")
    assert her.sees("app-over-sample", n="2")
    her.switch()
    assert page.url.partition("?")[0].endswith("/register")
    assert page.input_value("[name=n]") == "30" and page.is_visible("[name=n]")


def test_files_are_read_from_the_study_and_keep_their_language(her):
    page, results = her.page, her.study.results
    her.open("teachers")
    her.switch()
    with page.expect_navigation():
        page.click("form:has([value=rating_forms]) .primary")
    forms = list(her.study.forms.glob("*/*.html"))
    assert forms and all('lang="zh' in path.read_text("utf-8") for path in forms)

    (results / "report.html").write_text('<!doctype html>\n<html lang="zh-CN">')
    with zipfile.ZipFile(results / "bundle.zip", "w") as bundle:
        bundle.writestr("CITATION.cff", 'authors:\n  - name: "甲"\n  - name: "B \\"b\\""\n')
    with App(her.study.root) as again:
        assert all(path.name in again.get("teachers").text for path in forms)
        page.goto(again.url("report"))
        assert page.input_value("[name=language]") == "zh"
        page.goto(again.url("bundle"))
        assert page.input_value("[name=author]") == '甲\nB "b"'
        assert sha256((results / "bundle.zip").read_bytes()).hexdigest() in page.content()
