"""Walk through the review page and the teachers' page in WebKitGTK.

    xvfb-run -a ./run exec python analysis/webkit_pages.py

It needs Debian's webkit2gtk-driver and xvfb. WebDriver cannot answer this browser's download
dialog, so the results come back as the text that the page offers for pasting.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from support.other_browsers import Walk


def main(scratch):
    def pasted(walk):
        path = scratch / "message.txt"
        path.write_text(walk.find("as-text").get_property("value"), "utf-8")
        return path

    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
        walk = Walk(driver, pasted)
        for part in (walk.review, walk.rating):
            part(Path(tempfile.mkdtemp(dir=scratch)))
        print(f"Both pages work in WebKitGTK {driver.capabilities['browserVersion']}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
