import shutil

import pytest
from selenium import webdriver

from support.other_browsers import Walk


def test_both_pages_work_in_firefox(tmp_path):
    binary, gecko = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (binary and gecko):
        pytest.skip("install Firefox and geckodriver to drive the pages in Firefox")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    options.set_preference("browser.download.alwaysOpenPanel", False)

    def downloaded(walk):
        def whole():
            named = (p for p in tmp_path.glob("*.csv") if p.name in walk.find("offer").text)
            return next((path for path in named if path.stat().st_size), None)

        return walk.until(whole)

    with webdriver.Firefox(options, webdriver.FirefoxService(gecko)) as driver:
        walk = Walk(driver, downloaded)
        for name, part in (("review", walk.review), ("rating", walk.rating)):
            (tmp_path / name).mkdir()
            part(tmp_path / name)
