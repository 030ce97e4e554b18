"""Take the pictures of README.zh.md, by going through the app as the tests do.

    ./run exec python analysis/app_pictures.py [DIR [LAST]]

With DIR, every screen is saved there in full, up to the one named LAST. The judges are stand-ins on
this computer.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from support import ROOT, invoke
from support.browser import chromium, started
from support.journey import VIEWPORT, Journey
from support.rehearsal import Rehearsal, small_asap
from support.site import App, until

SHOWN = ("home", "setup", "essays", "quote", "reviewing", "teachers", "overview")
# The folder of this run means nothing to a reader.
_HIDE_FOLDER = """folder => document.querySelectorAll("p.quiet").forEach(
    p => p.textContent.includes(folder) && p.remove())"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        scratch = Path(name)

        def look(screen, page):
            page.evaluate(_HIDE_FOLDER, name)
            if sys.argv[1:]:
                page.screenshot(path=Path(sys.argv[1], f"{screen}.png"), full_page=True)
            elif screen in SHOWN:
                page.screenshot(path=ROOT / "docs" / "images" / f"app-{screen}.png")
            if screen in sys.argv[2:]:
                print(f"Stopped at {screen}.")
                sys.exit()

        root = scratch / "study"
        with Rehearsal(root, invoke, small_asap(scratch)) as models, App(root, "zh") as app:
            (journey := Journey(browser, app, models, scratch, look)).go()
            # The stand-in rewriter writes nonsense, so the review page is shown with the demo's.
            app.post("/", "demo")
            until(lambda: b"false" in app.get("/s/probe-stats-demo/job/state").body)
            page = browser.new_page(viewport=VIEWPORT)
            page.goto(app.url("/s/probe-stats-demo/review/page?all=1"))
            look("reviewing", started(page))
        print(*journey.faults, sep="\n")


if __name__ == "__main__":
    main()
