import json
import re
import zipfile

from support import invoke
from support.browser import browser  # noqa: F401
from support.journey import KEY, Journey
from support.rehearsal import Rehearsal, small_asap
from support.site import App


def test_a_student_goes_from_nothing_to_a_bundle_that_verifies(browser, tmp_path):  # noqa: F811
    root = tmp_path / "我的 研究"
    with Rehearsal(root, invoke, small_asap(tmp_path)) as models, App(root, "zh") as app:
        (journey := Journey(browser, app, models, tmp_path)).go()
        printed = app.printed
    assert journey.faults == []
    assert "示例研究" in journey.report
    assert re.findall(r"study\.toml|\d\.\de-\d\d", journey.report) == []
    # She is never sent to a terminal.
    assert [
        m for text in journey.texts for m in re.findall(r"probe-stats [a-z]+| --\w+", text)
    ] == []

    status = json.loads(invoke("status", "--study", root, "--format", "json").output)
    assert {step["state"] for step in status["steps"]} == {"done"}
    invoke("verify", journey.bundle)

    sent = [request for server in models.servers.values() for request in server.requests]
    assert {request.headers["authorization"] for request in sent} == {f"Bearer {KEY}"}
    with zipfile.ZipFile(journey.bundle) as bundle:
        held = [bundle.read(name) for name in bundle.namelist()]
    held += [path.read_bytes() for path in root.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in (*held, printed.encode()))
