"""Who may reach the app, and what it gives out."""

import re
import socket
import sys
from urllib.parse import urlsplit

import pytest

from probe_stats.app.form import MAX_BYTES, MAX_FILES
from probe_stats.app.navigation import PAGES
from probe_stats.core.messages import Message, words
from support import invoke
from support.messages import said
from support.studies import HOSTILE


def test_only_the_printed_address_opens_it(app):
    parts = urlsplit(app.address)
    assert parts.hostname == "127.0.0.1"
    site, token = f"http://{parts.netloc}", parts.path.strip("/")
    for path in (
        "/",
        "/s/~/setup",
        "/static/app.js",
        f"/{token[:-1]}/",
        "/%E4%B8%AD/",
        f"/?{token}",
    ):
        refusal = app.fetch(site + path)
        assert refusal.status == 403, path
        assert said("app-forbidden", refusal.html, "zh") and token not in refusal.html
    assert app.fetch(f"{site}/{token}").status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(app, headers):
    before = (app.folder / "study.toml").read_bytes()
    app.get("setup", 403, headers)
    app.post("setup", "save_study", 403, headers=headers, cap=1, top=60)
    assert (app.folder / "study.toml").read_bytes() == before


def test_its_own_origin_is_accepted(app):
    own = {"Origin": f"http://{urlsplit(app.address).netloc}"}
    app.post("setup", "save_study", headers=own, cap=150, top=60, title="Shared")
    assert "/ 150 CNY" in app.get("").text


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        output = invoke("app", tmp_path, "--port", port, "--no-browser", status=2).output
    assert said("app-port", output, port=str(port))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_page_of_an_empty_study_opens_and_loads_nothing_from_elsewhere(app, language):
    for name in PAGES:
        page = app.get(name, headers={"Cookie": f"probe-stats-language={language}"})
        assert (words(Message("app-spent"), "zh") in page.text) == (language == "zh")
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert re.findall(r'(?:src|<link [^>]*href)="(?!/|data:)', page.html) == []


def test_only_results_and_forms_are_given_out_and_they_run_nothing(app):
    for folder in ("results", "private"):
        (app.folder / folder).mkdir()
        (app.folder / folder / "report.html").write_text("<script>secret</script>")
    page = app.get("file/results/report.html?open=1")
    assert page.headers["Content-Security-Policy"].startswith("sandbox;")
    for path in ("private/report.html", "results/%2E%2E/private/report.html", "results/a%00"):
        assert "secret" not in app.get(f"file/{path}", 404).html
    assert said("setup-not-editable", app.get("edit?file=private/report.html", 400).text)
    app.post("edit", "save_text", 400, file="../outside.txt", content="x", was="")
    assert not (app.folder.parent / "outside.txt").exists()
    assert said("app-no-study", app.get("/s/%2E%2E/setup", 400).text)


def test_an_upload_past_a_limit_is_refused(app):
    many = [(f"{n}.txt", b"x") for n in range(MAX_FILES + 101)]
    assert said("app-too-large", app.post("essays", "upload_essays", 413, many).text)
    large = [("large.csv", b"x" * (MAX_BYTES + 1))]
    assert said("app-too-large", app.post("essays", "upload_essays", 413, large).text)


def test_a_file_name_cannot_leave_the_folder_of_its_upload(app):
    text = "题目\n正文在这里。".encode()
    page = app.post("essays", "upload_essays", files=[("../../E1.txt", text)])
    assert "E1 题目" in page.text
    twins = [("a/E1.txt", text), ("b/E1.txt", text)]
    assert said("essays-id-twice", app.post("essays", "upload_essays", files=twins).text)
    assert said("app-files-gone", app.get("essays?batch=..").text)


def test_users_text_stays_text(app):
    app.post("setup", "save_study", cap=200, top=60, title=HOSTILE)
    name = "&lt.txt" if sys.platform == "win32" else "<b>.txt"  # no name there can hold a <
    read = app.post("essays", "upload_essays", files=[(name, f"题\n{HOSTILE}".encode())])
    kept = app.post("essays", "import_essays", batch=read.value("batch"), task_text=HOSTILE)
    for page in (read, kept, app.get("setup"), app.get("edit"), app.get("/")):
        assert re.findall(r"<(?:b>|img|script(?! defer))", page.html) == []
    assert " ".join(HOSTILE.split()) in kept.text
