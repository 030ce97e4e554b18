"""Real Chromium for the offline pages. A conftest.py imports both fixtures."""

import shutil
from contextlib import contextmanager

import pytest

# The shell is the same engine without the browser around it, and takes half the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = ("--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer")


def chromium_path():
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[*_FLAGS, *flags])


@contextmanager
def visitor(browser, width=1366, height=768, **options):
    """A fresh offline profile, as a function from a file to its open page.

    A script error, a blocked resource or a request for anything but a file fails on leaving.
    """
    context = browser.new_context(
        viewport={"width": width, "height": height}, offline=True, **options
    )
    faults = []
    context.on("weberror", lambda event: faults.append(event.error))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("request", lambda r: r.url.startswith("http") and faults.append(r.url))

    def open_page(path, before=None):
        """`before` is a script to run ahead of the page's own."""
        page = context.new_page()
        if before:
            page.add_init_script(before)
        page.goto(path.resolve().as_uri())
        return page

    try:
        yield open_page
    finally:
        context.close()
    assert faults == []


# Not for the session: Playwright's event loop must end before other tests start theirs.
@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        pytest.skip("install Chromium to drive the pages")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    with visitor(browser) as open_page:
        yield open_page


def started(page):
    """Leave the guide by keyboard. The form is drawn again on its close event, which is queued."""
    page.evaluate("guide.addEventListener('close', () => (window.guideClosed = true))")
    page.keyboard.press("Enter")
    page.wait_for_function("() => window.guideClosed")
    return page


def saved(page, folder):
    """The results file that a page downloads on Ctrl-S."""
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


SLOW_CLOCK = """{
  const Real = Date, now = () => Real.now() - 864e5;
  Date = class extends Real { constructor(time = now()) { super(time); } static now = now; };
}"""


def load(page, path):
    """Give the page a results file, and wait until it has been read."""
    page.set_input_files("#file", path)
    page.wait_for_function("() => !document.getElementById('file').value")


def as_gbk(path):
    """The file as Excel saves it again on a Chinese computer."""
    path.write_bytes(path.read_bytes().decode("utf-8-sig").encode("gbk"))
    return path
