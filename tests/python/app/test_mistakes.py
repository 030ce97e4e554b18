"""In a browser and in Chinese: she slips, is told the truth, and has a way on."""

import threading
import zipfile
from hashlib import sha256
from types import SimpleNamespace

import pytest

from probe_stats.core.messages import Message, words
from probe_stats.study.folder.study_folder import StudyFolder
from support.browser import browser  # noqa: F401
from support.loopback import Completion, Loopback, error
from support.messages import said
from support.scoring import planted, ready_study, start_scoring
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

        yield SimpleNamespace(
            server=server,
            study=ready_study(app.folder / name, {'"j.1"': server.settings()}),
            page=page,
            open=lambda path: page.goto(app.url(f"/s/{name}/{path}")),
            press=press,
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
    assert page.locator("nav li").first.get_attribute("class") == "failed"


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
