"""A step that pays asks first, can be stopped, and loses no reply."""

import os
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from probe_stats.study.folder.calls import read_receipts, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.key import read_key
from support import invoke
from support.loopback import Loopback
from support.messages import said
from support.scoring import ready_study
from support.site import App, until
from support.studies import approve_all, study_with_variants

CALLS, AT_ONCE = 24, 4


class Scoring:
    """A study that is ready to score, whose judge holds its replies back until `release`."""

    def __init__(self, root, server):
        self.server, self.release = server, threading.Event()
        server.reply = lambda request: self.release.wait(300) and '{"score": 40}'
        judges = {"a": server.settings(concurrency=AT_ONCE)}
        self.study = ready_study(root, judges, essays=CALLS // 2, padding=60)

    def start(self, app):
        app.pay("score", "score")
        until(lambda: len(self.server.requests) == AT_ONCE)

    def scored(self):
        return sum(call.purpose == "score" for call in read_receipts(self.study))

    def finish(self, app):
        app.pay("score", "score")
        assert said("score-done", app.ended("score").text, done=str(CALLS))
        assert set(Counter(request.prompt for request in self.server.requests).values()) == {1}
        assert "unanswered" not in spend(self.study).by_purpose


@pytest.fixture
def scoring(tmp_path):
    with Loopback(None) as server:
        yield (ready := Scoring(tmp_path / "study", server))
        ready.release.set()


def test_it_asks_first_shows_progress_and_stops_without_losing_a_reply(scoring):
    with App(scoring.study.root) as app:
        asking = app.post("score", "score")
        assert f" a {CALLS} " in asking.text and float(asking.value("agreed")) > 0
        assert said("app-pay", app.post("score", "score", agreed=0).text)  # an old, lower price
        assert (app.job(), scoring.server.preflights) == ({"running": False}, [])

        scoring.start(app)
        assert 'id="job"' in app.get("essays").html  # as from a tab that was opened later
        assert said("app-busy", app.post("score", "score", 400, agreed=99).text)
        assert said("app-busy", app.post("setup", "save_study", 400, cap=1, top=60).text)
        beside = invoke("score", "--study", scoring.study.root, status=4).output
        assert said("call-locked", beside)

        app.post("job/stop")
        assert said("app-stopping", app.job()["line"])
        scoring.release.set()
        assert said("app-stopped", app.ended("score").text)
        assert scoring.scored() == len(scoring.server.requests) < CALLS
        scoring.finish(app)


@pytest.mark.parametrize("end", ["kill", *["interrupt"] * (os.name == "posix")])
def test_when_the_app_ends_the_replies_under_way_are_recorded(scoring, end):
    with App(scoring.study.root, python=sys.executable) as app:
        scoring.start(app)
        if end == "kill":
            app.process.kill()
            app.process.wait()
        else:
            app.process.send_signal(signal.SIGINT)
            until(lambda: said("app-ending", app.printed))
        scoring.release.set()
        with FileLock(scoring.study.root / ".spending.lock", timeout=300):
            assert scoring.scored() == len(scoring.server.requests) < CALLS
        app.process.wait(300)
    with App(scoring.study.root) as app:
        scoring.finish(app)


def test_steps_that_run_side_by_side_take_turns(tmp_path):
    """Otherwise each export writes its own codes over the others', and their forms are lost."""
    root = approve_all(study_with_variants(tmp_path, 6)).root
    with ThreadPoolExecutor(6) as pool:
        exports = list(pool.map(lambda _: export_ratings(StudyFolder(root)), range(6)))
    issued = {code for export in exports for form in export.forms for code in form.versions}
    assert issued == set(read_key(StudyFolder(root)).slots)


def test_the_demo_runs_beside_the_folders_own_study(tmp_path):
    with App(tmp_path / "new", "zh") as app:
        assert said("app-task-demo", app.post("/", "demo").text, "zh")
        until(lambda: b"false" in app.get("/s/probe-stats-demo/job/state").body)
        assert said("report-warning-simulated", app.get("/s/probe-stats-demo/report").text, "zh")
        assert "模拟" in app.get("/s/probe-stats-demo/file/results/report.html").text
        app.post("/", "new", title="甲")
        assert app.post("/", "new", title="乙").url.endswith("/s/study/setup")
    assert [StudyFolder(tmp_path / "new" / name).config.title for name in ("", "study")] == [
        *"甲乙"
    ]
