"""The pages as the app serves them: they post their results in place of a download."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.review.export import awaiting_review, export_review
from probe_stats.study.review.import_decisions import import_review
from support.browser import started
from support.pages import says
from support.served import served
from support.studies import HOSTILE, approve_all, study_with_variants


@pytest.fixture
def serve(browser):
    with ExitStack() as stack:

        def open_page(form, take):
            server = stack.enter_context(served(form, take))
            page = stack.enter_context(browser.new_page())
            page.clock.install()
            page.goto(server.url)
            return started(page), server

        yield open_page


def posts_by_itself(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.clock.fast_forward(4_000)
    expect(page.locator("#kept")).to_have_text(says("shared-posted"))


def test_second_thoughts_after_each_automatic_import_end_up_on_record(tmp_path, serve):
    study = study_with_variants(tmp_path, 2)
    form = export_review(study)
    texts = [variant.text for variant in form.variants.values()]
    page, server = serve(form.path, lambda path: import_review(study, path))

    def approved():
        return [version.text for version in study.versions() if version.variant]

    posts_by_itself(page, "a", "a")
    assert (approved(), page.text_content("#reply-words")) == (texts[:2], HOSTILE)
    assert server.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert server.headers["Cookie"] == "token=1"
    for letter, whole in (("x", "x"), ("y", "xy")):
        posts_by_itself(page, "ArrowLeft", "e", "Control+End", letter, "Control+Enter")
        assert approved() == [texts[0], texts[1] + whole]
    posts_by_itself(page, "u", "u")
    assert [variant.text for variant in awaiting_review(study)] == texts
    page.keyboard.press("a")
    page.click("#back")
    page.wait_for_url("**/up")
    assert (approved(), len(list(study.review_log))) == (texts[:1], 7)


def test_a_failed_post_is_never_called_saved_and_is_sent_again(tmp_path, serve):
    study = approve_all(study_with_variants(tmp_path, 3))
    page, server = serve(export_ratings(study).forms[0].path, lambda p: import_ratings(study, p))
    posts_by_itself(page, *"45", "Enter", "4")
    assert [rating.score for rating in study.ratings()] == [45]
    page.keyboard.press("1")
    for status, body, shown in (
        (200, '{"ok": false, "message": "busy"}', "busy"),
        (500, '{"ok": true, "message": "odd"}', "odd"),
        (200, "<html>", says("shared-no_reply")),
    ):
        server.refusal = status, body
        page.click("#save")
        expect(page.locator("#reply.warning")).to_contain_text(shown)
        assert page.inner_text("#kept") == says("shared-unposted")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_bytes() == server.form.with_name("posted.csv").read_bytes()
    server.refusal = None
    page.clock.fast_forward(15_000)
    posts_by_itself(page)
    assert [rating.score for rating in study.ratings()] == [45, 41]
