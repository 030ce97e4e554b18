"""What only Windows does. check.sh runs these under Wine; `run.cmd test` runs them on Windows."""

import _winapi
import json
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from probe_stats import audit
from probe_stats.auditing.paper import sources
from probe_stats.collect.log import Log
from probe_stats.collect.records import Record
from probe_stats.core.errors import InputError
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.install import find_r, install_command, r_path
from probe_stats.core.tables import read_text, write_file
from probe_stats.study.bundle.unpack import unpack
from support import CASES, invoke, spawn
from support.loopback import Loopback
from support.messages import refused, said
from support.scoring import planted, ready_study, recorded, rows


@contextmanager
def open_in_excel(path):
    """For writing, and shared for reading only."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "en")


@pytest.fixture
def server():
    with Loopback(planted) as running:
        yield running


def test_scores_left_open_cost_no_call(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()})
    write_file(table := study.results / "scores.csv", "earlier")
    with open_in_excel(table):
        ended = spawn("score", "--study", tmp_path, status=2, env={"PROBE_STATS_LANGUAGE": "zh"})
    assert said("file-in-use", ended.stderr, "zh") and "scores.csv" in ended.stderr
    assert [path.read_text() for path in study.results.glob("*scores*")] == ["earlier"]
    invoke("score", "--study", tmp_path)
    assert len(rows(study)) == len(recorded(study)) == len(server.requests) == 4


def test_a_table_left_open_leaves_all_results_as_they_were(tmp_path, server):
    study = ready_study(tmp_path, {"CON": server.settings(), "aux": server.settings()}, essays=5)
    invoke("score", "--study", tmp_path)
    invoke("analyze", "--study", tmp_path)
    for path in (files := sorted(study.results.glob("*.csv"))):
        path.write_text("earlier")
    with open_in_excel(study.results / "checks.csv"):
        refusal = invoke("analyze", "--study", tmp_path, status=2).stderr
    assert said("file-in-use", refusal) and "checks.csv" in refusal
    assert {path.read_text() for path in files} == {"earlier"}
    invoke("bundle", "--study", tmp_path)
    invoke("verify", study.results / "bundle.zip")


def test_an_edited_word_file_is_refused_while_open_and_then_kept(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=5)
    invoke("score", "--study", tmp_path)
    invoke("analyze", "--study", tmp_path)
    (report := study.results / "report.docx").write_bytes(b"my discussion")
    with open_in_excel(report):
        assert said("file-in-use", invoke("analyze", "--study", tmp_path, status=2).stderr)
    assert said("analyze-kept", invoke("analyze", "--study", tmp_path).stderr, file=report.name)
    (kept,) = study.results.glob("*-kept-*")
    with open_in_excel(kept):
        invoke("analyze", "--study", tmp_path)
    assert [path.read_bytes() for path in study.results.glob("*-kept-*")] == [b"my discussion"]


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    write_file(path := tmp_path / "freeze.json", "old")
    threading.Timer(0.3, path.open("rb").close).start()
    write_file(path, "new")
    assert read_text(path) == "new"


def test_processes_that_append_at_once_lose_no_record(tmp_path):
    code = (
        "import sys, pathlib; from probe_stats.collect.log import Log\n"
        "from probe_stats.collect.records import Record\n"
        "log = Log(pathlib.Path(sys.argv[1]), Record)\n"
        "for n in range(100): log.append(Record(n=f'{sys.argv[2]}{n}'))"
    )
    commands = [[sys.executable, "-c", code, tmp_path / "log", name] for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(subprocess.check_call, commands))
    assert len({record.n for record in Log(tmp_path / "log", Record)}) == 400


def test_ctrl_c_is_noticed_while_replies_are_awaited_and_they_are_recorded(tmp_path, server):
    release = threading.Event()
    server.reply = lambda request: release.wait(120) and planted(request)
    study = ready_study(tmp_path, {"j": server.settings(concurrency=4)}, essays=10)
    code = (
        "import _thread, os, time; from probe_stats.cli import main\n"
        "def press():\n"
        "    while not os.path.exists('pressed'): time.sleep(0.05)\n"
        "    _thread.interrupt_main()\n"
        "_thread.start_new_thread(press, ()); main()"
    )
    command = [sys.executable, "-c", code, "score", "--study", tmp_path]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, cwd=tmp_path, encoding="utf-8") as process:
        while len(server.requests) < 4:
            assert process.poll() is None
            release.wait(0.05)
        (tmp_path / "pressed").touch()
        assert said("call-draining", process.stderr.readline(), n=4)
        release.set()
        process.communicate()
    assert (process.returncode, len(recorded(study)), len(server.requests)) == (130, 4, 4)


@pytest.mark.parametrize(
    "names", [["results/CON.csv"], ["lpt1/a"], ["a.csv", "A.CSV"], ["a", "a."]]
)
def test_a_bundle_cannot_name_a_device_or_one_file_twice(tmp_path, names):
    with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as archive:
        for name in ("SHA256SUMS", *names):
            archive.writestr(name, "text")
    with pytest.raises(InputError) as refusal:
        unpack(tmp_path / "bundle.zip", tmp_path / "out")
    assert refusal.value.code.startswith("verify-path")


def test_a_pattern_is_expanded_and_other_arguments_stay_as_typed(tmp_path):
    typed = ["~ . - x", "%PATH%", "y~a*b"]
    for name in ("b.csv", "甲.csv"):
        (tmp_path / name).touch()
    code = "import json, probe_stats.cli as c; c.cli = lambda a, _: print(json.dumps(a)); c.main()"
    given = subprocess.check_output([sys.executable, "-c", code, "*.csv", *typed], cwd=tmp_path)
    assert json.loads(given) == ["b.csv", "甲.csv", *typed]


def test_the_r_bridge_carries_chinese_and_exact_numbers_and_gives_the_known_fit():
    assert (r_session().call("identity", x="扩写"), r_session().bridge) == ("扩写", "Rscript")
    assert r_session().call("identity", x=[0.1, 1 / 3]) == [0.1, 1 / 3]
    printed = spawn("fit", CASES / "fit" / "few-essays.csv", "--format", "json").stdout
    (effect,) = json.loads(printed)["effects"]
    assert (effect["check"], round(effect["se"], 6)) == ("agree", 0.670820)


def test_a_script_that_is_ended_at_its_time_limit_leaves_no_folder(tmp_path, monkeypatch):
    """Windows cannot delete a folder in which a process still stands."""
    clock = SimpleNamespace(
        sleep=time.sleep, monotonic=lambda: 1e6 * (tmp_path / "waiting").exists()
    )
    r_session()
    monkeypatch.setattr(sources, "time", clock)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (script := tmp_path / "分析.R").write_text('file.create("waiting"); Sys.sleep(600)')
    with refused("paper-late", place="分析.R:1"):
        audit(script, allow_commands=True)
    assert {path.name for path in tmp_path.iterdir()} == {"分析.R", "waiting"}


def test_a_conda_r_and_its_dlls_are_found_without_activation(tmp_path, monkeypatch):
    write_file(r := tmp_path / "lib/R/bin/x64/R.exe", "")
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.delenv("PROBE_STATS_R", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert find_r() == r
    assert str(tmp_path / "Library" / "bin") in r_path(r).split(";")
    assert str(tmp_path) in install_command(r, ["lme4"])
