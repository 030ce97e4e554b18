"""Every script of analysis/ runs at a tiny size. No time and no coverage is judged here."""

import ast
import csv
import math
import re
import runpy
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from probe_stats.cli import cli
from probe_stats.collect.judges.kinds.chat import Chat
from support import COMMAND, ROOT
from support.browser import chromium_path
from support.loopback import Completion, Loopback, Raw
from support.rewriters import faithful
from support.studies import write_rows
from support.warm import warm_python

ANALYSIS = ROOT / "analysis"
PARTS = sorted(path.stem for path in ANALYSIS.glob("calibration/*.py"))
REAL_MODEL = "real_model.py {few_essays} {tmp_path}/study --url {stand_in}"

# A command, and what it prints near its end. A name in braces is a fixture's.
RUNS = {
    "app_pictures.py {tmp_path} setup": "Stopped at setup",
    "audit_models.py lmerTest textbook --most 1 --cache {tmp_path}": r"textbook, CSV +1",
    "audit_simulated.py 1": "1 designs: 1 agree",
    "audit_simulated.py 1 --glmm": "1 designs: 1 agree",
    "audit_simulated.py 1 --structures": "1 designs: 1 agree",
    "audit_simulated.py 2 --coverage": "cs, means of 2",
    "baseline_judge.py --tiny": r"typos +24 .* agree",
    "benchmark_audit.py --tiny --only models glmm script": "ratio",
    "benchmark_fit.py --tiny": "limit 0 +met",
    "benchmark_probe.py --tiny": "CPU",
    "benchmark_steps.py --tiny": "50 variants, identical",
    **{f"calibration.py {part} --tiny": rf"not judged\n.*\n{part} +[1-9]" for part in PARTS},
    "engine_agreement.py 1": "Largest gap",
    "materials.py openings held-out 2": "【.+】",
    "materials.py untitled tuning 2": "《》.*【.+】",
    "materials.py typos held-out 2": r"\[./.\]",
    "materials.py asides": "of 200 essays are held back",
    "perturbations.py": "exact dose by rate",
    "perturbations.py sample 1": r"\n50 .+→.+ ",
    f"{REAL_MODEL} --essays 3": "probe-stats fit",
    f"{REAL_MODEL} --essays 4 --try-rewriter": r"compress +4 ",
    f"{REAL_MODEL} --essays 3 --card": r"card.*\.html",
    "real_server.py {llama_server} model.gguf": r"(?s)Free text\nok .*No server\n.",
    "rehearsals.py {few_essays} pairwise --tiny": "rows: .* agree",
    "review_effort.py 2": "free rewrites, 10 variants",
    "scoring_benchmark.py --tiny": "126 calls, .* on record",
    "seen_before.py --studies 3": r"12 essays, .*% of [123]",
}
# This one divides by a process's own CPU time. The others' commands skip the imports.
OWN_PROCESSES = ("benchmark_steps.py",)
# What only another file runs.
RUN_BY = {
    "audit_examples.R": "analysis/audit_models.py",
    "audit_paths.py": "analysis/calibration/audit.py",
    "paired_batch.py": "analysis/calibration/paired.py",
    "plain/audit.R": "analysis/benchmark_audit.py",
    "plain/fit.R": "analysis/benchmark_fit.py",
    "plain/glmer.R": "analysis/benchmark_audit.py",
    "plain/paper.R": "analysis/benchmark_audit.py",
    "plain/fit.py": "analysis/benchmark_fit.py",
    "worked_analysis.R": "tests/python/manual/*.py",
}
NEEDS_ANOTHER_SYSTEM = {
    "install_check.sh": "a fresh install",
    "lower_bounds.sh": "a fresh install",
    "webkit_pages.py": "WebKitGTK",
    "windows/check.sh": "Wine",
    "windows/r_relay.py": "Wine",
    "windows/test_run_cmd.py": "Wine",
    "windows/test_windows.py": "Wine",
}
LLAMA_SERVER = """
import sys
from support.loopback import Loopback, _Handler, _Server

def healthy(handler):
    handler.send_response(204)
    handler.end_headers()

_Handler.do_GET = healthy
server = _Server(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), _Handler)
server.loopback = Loopback(lambda request: '{"score": 3}')
server.serve_forever()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks read /proc")


@pytest.fixture(scope="module")
def few_essays(corpora, tmp_path_factory):
    """The first few entries of each corpus."""
    small = tmp_path_factory.mktemp("corpora")

    def cut(name, keep):
        (small / name).parent.mkdir(exist_ok=True)
        lines = (corpora / name).read_bytes().splitlines(keepends=True)
        (small / name).write_bytes(b"".join(keep(lines)))

    cut("asap/asap_sets_1_2.tsv", lambda lines: lines[:101] + lines[-100:])
    cut("thuocl-idioms/THUOCL_chengyu.txt", lambda lines: lines[:500])
    cut("common-characters/level-1.txt", list)
    cut("aes-dataset-zh/scores.txt", lambda lines: lines[:6])
    for folder in ("acea", "aes-dataset-zh/essays"):
        (small / folder).mkdir()
    for path in sorted(corpora.glob("aes-dataset-zh/essays/*"))[:6]:
        shutil.copy(path, small / "aes-dataset-zh" / "essays")
    with (corpora / "acea" / "essays.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    write_rows(small / "acea" / "essays.csv", header, rows[::40][:26])
    return small


@pytest.fixture
def llama_server(tmp_path, monkeypatch):
    """A program that answers on the port that it is given."""
    monkeypatch.setenv("TRIAL_KEY", "")  # so that it is unset again afterwards
    found = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})"
    (program := tmp_path / "llama-server").write_text(f"#!{sys.executable}\n{found}{LLAMA_SERVER}")
    program.chmod(0o755)
    return program


@pytest.fixture
def stand_in(monkeypatch):
    """The address of a rewriter and judge with token probabilities. No other can be reached."""

    def reply(request):
        if request.prompt == Chat.preflight and not request.body.get("logprobs"):
            return '{"ready": true}'
        if not request.body.get("logprobs"):
            return faithful(request)
        score = str(2 + len(request.prompt) % 4)
        pieces = ['{"score": ', score, "}"]
        document = Completion("".join(pieces)).document(request, None)
        rival = {"token": "6", "logprob": math.log(0.1)}
        tokens = [{"token": piece, "logprob": math.log(0.9)} for piece in pieces]
        content = [token | {"top_logprobs": [token, rival]} for token in tokens]
        document["choices"][0]["logprobs"] = {"content": content}
        return Raw(200, document)

    with Loopback(reply, own_preflight=True) as server:
        connect = socket.socket.connect

        def only_there(self, address):
            assert server.url == "http://{}:{}/v1".format(*address)
            return connect(self, address)

        monkeypatch.setattr(socket.socket, "connect", only_there)
        yield server.url
    assert server.requests


@pytest.fixture
def loaded_already(monkeypatch):
    """A command that a script waits for runs in this process, and any other Python is warm."""
    run, start, python = subprocess.run, subprocess.Popen.__init__, warm_python()

    def warmed(self, command, *more, **options):
        if list(command[:2]) in ([sys.executable, "-m"], [sys.executable, "-c"]):
            command = [python, *command[1:]]
        start(self, command, *more, **options)

    def shortcut(command, **options):
        if list(command[: len(COMMAND)]) != COMMAND:
            return run(command, **options)
        done = CliRunner().invoke(cli, [*map(str, command[len(COMMAND) :])], catch_exceptions=False)
        print(done.output)
        assert not (options.get("check") and done.exit_code)
        return subprocess.CompletedProcess(command, done.exit_code, done.stdout, done.stderr)

    monkeypatch.setattr(subprocess.Popen, "__init__", warmed)
    monkeypatch.setattr(subprocess, "run", shortcut)


@pytest.fixture
def script_modules(monkeypatch):
    """Scripts import each other, and each run gets them afresh."""
    monkeypatch.syspath_prepend(ANALYSIS)
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if ANALYSIS in Path(getattr(sys.modules[name], "__file__", None) or "").parents:
            del sys.modules[name]


@pytest.mark.usefixtures("script_modules")
@pytest.mark.parametrize("command", RUNS)
def test_a_script_runs_to_its_end(command, request, monkeypatch, capsys):
    name, *arguments = command.split()
    source, fixture = (ANALYSIS / name).read_text("utf-8"), request.getfixturevalue
    if "support.browser" in source and not chromium_path():
        pytest.skip("install Chromium to drive the pages")
    if "PROBE_STATS_CORPORA" in source:
        monkeypatch.setenv("PROBE_STATS_CORPORA", str(fixture("few_essays")))
    if name not in OWN_PROCESSES:
        fixture("loaded_already")
    filled = (re.sub(r"{(\w+)}", lambda named: str(fixture(named[1])), word) for word in arguments)
    monkeypatch.setattr(sys, "argv", [name, *filled])
    try:
        runpy.run_path(str(ANALYSIS / name), run_name="__main__")
    except SystemExit as ended:
        assert not ended.code
    printed = capsys.readouterr().out
    assert re.search(RUNS[command], printed), printed


def test_every_script_is_in_a_table():
    scripts = {
        path.relative_to(ANALYSIS).as_posix()
        for path in ANALYSIS.rglob("*")
        if path.suffix in (".py", ".R", ".sh")
    }
    run = {command.split()[0] for command in RUNS} | {f"calibration/{part}.py" for part in PARTS}
    assert scripts == {*run, *RUN_BY, *NEEDS_ANOTHER_SYSTEM}
    for name, user in RUN_BY.items():
        named = Path(name).name.removesuffix(".py")
        assert any(named in path.read_text("utf-8") for path in ROOT.glob(user)), name


@pytest.mark.parametrize("name", NEEDS_ANOTHER_SYSTEM)
def test_a_script_for_another_system_parses_and_what_it_names_exists(name):
    source = (ANALYSIS / name).read_text("utf-8")
    paths = re.findall(r"\b(?:tests|analysis)/[\w/.{},*-]*[\w}]", source)
    subprocess.run(["bash", "-c", f"ls -d {' '.join(paths)}"], cwd=ROOT, check=True)
    if name.endswith(".sh"):
        subprocess.run(["bash", "-n", ANALYSIS / name], check=True)
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("probe_stats", "support")):
            exec(ast.unparse(node), {})
