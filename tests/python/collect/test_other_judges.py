"""Commands, Python functions and external graders, run as a user runs them."""

import csv
import json
import os
import sys
import time
import zipfile
from pathlib import Path

import pytest

import probe_stats as ps
from probe_stats.core.errors import Stopped
from probe_stats.study.bundle.verify import verify
from support import invoke
from support.essays import ZH, study_with
from support.loopback import Loopback
from support.messages import refused, said
from support.scoring import marks, ready_study, recorded, rows
from support.studies import write_rows

GRADER = """
import json, os, re, subprocess, sys, time
open("ran", "a").write(f"{os.getpid()}\\n")

def score(task, title, text):
    essay, version = map(int, re.match(r"第(\\d+)篇，第(\\d+)稿", text).groups())
    return 20 + 3 * essay + version * (2 + essay % 2)

def noisy(**texts):
    print("loading 99")
    return {"reason": "论点明确", "score": score(**texts)}

def hang(**texts):
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    open("pids", "w").write(f"{os.getpid()} {helper.pid}")
    time.sleep(600)

def flood(**texts):
    return "4" * 2_000_000

def crash(**texts):
    raise KeyError("no model file")

def keys(**texts):
    return {"score": 1, "seen": sorted(k for k, v in os.environ.items() if v == "secret")}

def echo(**texts):
    return {"score": 1, "reason": texts["text"]}

def longer(task, title, text_a, text_b):
    return {"winner": "A" if "第1稿" in text_a else "B"}

if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](**json.load(sys.stdin)), ensure_ascii=False))
"""
EXTERNAL = 'provider = "external"\nmodel = "school-2"'
both = pytest.mark.parametrize("kind", ["command", "python"])


def table(kind, function, more=""):
    if kind == "python":
        return f'provider = "python"\nentry_point = "grade:{function}"\n{more}'
    command = json.dumps([sys.executable, "-S", "grade.py", function, "; touch shell"])
    return f'provider = "command"\ncommand = {command}\n{more}'


def study_of(root, judges, **design):
    study = ready_study(root / "研究", judges, **{"essays": 1, **design})
    (study.root / "grade.py").write_text(GRADER, encoding="utf-8")
    return study


def scored(study, **listeners):
    return ps.Study(study.root, allow_commands=True, **listeners).score()


def grade(text):
    essay, version = marks(text)
    return 20 + 3 * essay + version * (2 + essay % 2)


def sent_out(study):
    (path,) = study.forms.glob("texts-*.jsonl")
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_all_three_reach_a_verified_bundle_and_run_only_when_allowed(tmp_path):
    judges = {"cmd": table("command", "score"), "py": table("python", "noisy"), "out": EXTERNAL}
    study = study_of(tmp_path, judges, essays=4)
    ran = study.root / "ran"

    def run(*arguments, **expected):
        return invoke(*arguments, "--study", study.root, **expected)

    run("score", "--dry-run")
    run("status")
    assert "grade.py" in run("score", status=4).stderr
    with refused("judge-not-allowed", Stopped):
        ps.Study(study.root).run()
    assert not ran.exists()

    output = run("run", "--allow-commands").stdout
    assert said("status-awaited", output, n="8", judge="out")
    assert "score --import FILE" in output
    assert len(ran.read_text().split()) == 8 + 1  # the function's module is loaded once
    assert not (study.root / "shell").exists()
    ran.unlink()
    texts = sent_out(study)
    assert {tuple(text) for text in texts} == {("code", "task", "title", "text")}
    answers = [(text["code"], grade(text["text"])) for text in texts]
    run("score", "--import", write_rows(tmp_path / "back.csv", ["编号", "分数"], answers, "gbk"))
    run("bundle")
    effects = {row["judge"]: float(row["estimate"]) for row in rows(study, "effects.csv")}
    assert effects == pytest.approx(dict.fromkeys([*judges, "pooled"], 2.5))
    archive = zipfile.ZipFile(study.results / "bundle.zip")
    assert "读书使人明理" not in archive.read("calls.jsonl").decode()
    checked = verify(study.results / "bundle.zip")
    assert (checked.problems, checked.replies_withheld) == ([], 24)
    assert not ran.exists()

    run("corpus", "edit", "--publishable")  # or there would be no text to send
    run("bundle")
    zipfile.ZipFile(study.results / "bundle.zip").extractall(unpacked := tmp_path / "unpacked")
    (unpacked / "calls.jsonl").unlink()
    refusal = invoke("score", "--allow-commands", "--study", unpacked, status=4)
    assert said("judge-in-bundle", refusal.stderr)


def is_running(pid):
    try:
        return "Z" not in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return False


@both
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_time_limit_ends_the_program_and_what_it_started(tmp_path, kind):
    more = "timeout = 1.5\nretries = 0\nconcurrency = 2"
    study = study_of(tmp_path, {"j": table(kind, "hang", more)})
    assert is_running(os.getpid())
    assert scored(study).tally.cells[0].failures == {"timeout": 1}
    for pid in (study.root / "pids").read_text().split():
        for _ in range(500):
            if not is_running(pid):
                break
            time.sleep(0.01)
        assert not is_running(pid)


@both
def test_too_much_output_is_a_lost_call(tmp_path, kind):
    study = study_of(tmp_path, {"j": table(kind, "flood")})
    scored(study)
    assert {(call["failure"], call["body"]) for call in recorded(study)} == {("too-large", "")}


@both
def test_a_crash_is_explained_once_and_asked_again_when_it_is_fixed(tmp_path, kind):
    study, notices = study_of(tmp_path, {"j": table(kind, "crash")}), []
    assert scored(study, notify=notices.append).tally.resendable == 2
    assert sum("no model file" in notice for notice in notices) == 1
    fixed = GRADER.replace('raise KeyError("no model file")', "return 7")
    (study.root / "grade.py").write_text(fixed, encoding="utf-8")
    assert scored(study).tally.done == 2


@both
def test_a_program_gets_only_the_key_that_its_table_names(tmp_path, monkeypatch, kind):
    for name in ("DEEPSEEK_API_KEY", "OPENAI_API_KEY", "OTHERS", "MY_API_KEY", "PLAIN"):
        monkeypatch.setenv(name, "secret")
    judges = {
        "j": table(kind, "keys", 'api_key_env = "MY_API_KEY"'),
        "other": table(kind, "score", 'api_key_env = "OTHERS"'),
    }
    scored(study := study_of(tmp_path, judges))
    call = next(call for call in recorded(study) if call["judge"] == "j")
    assert json.loads(call["body"])["seen"] == ["MY_API_KEY", "PLAIN"]


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ('provider = "command"\ncommand = ["python grade.py"]', "judge-not-found"),
        ('provider = "command"\ncommand = []', "judge-bad-command"),
        ('provider = "command"\ncommand = "python grade.py"', "config-rule-list"),
        ('provider = "python"\nentry_point = "grade.py"', "judge-bad-entry-point"),
    ],
)
def test_a_wrong_table_is_explained(tmp_path, keys, code):
    with refused(code):
        scored(study_of(tmp_path, {"j": keys}))


def test_pairs_go_out_in_both_orders(tmp_path):
    judges = {"j": table("command", "longer"), "out": EXTERNAL}
    scored(study := study_of(tmp_path, judges, top='scoring = "pairwise"'))
    answers = [(t["code"], "A" if "第1稿" in t["text_a"] else "B") for t in sent_out(study)]
    ps.Study(study.root).import_scores(write_rows(tmp_path / "b.csv", ["code", "winner"], answers))
    assert [row["winner"] for row in rows(study, "pairwise.csv")] == ["variant"] * 4


def test_a_returned_file_is_recorded_whole_or_not_at_all(tmp_path):
    scored(study := study_of(tmp_path, {"out": EXTERNAL}, essays=2))
    a, b, c, _ = (text["code"] for text in sent_out(study))

    def bring(*answers):
        path = write_rows(tmp_path / "back.csv", ["code", "score", "failure"], answers)
        return ps.Study(study.root).import_scores(path)

    for row, code in [
        (("X-NONE", 4, ""), "judge-unknown-code"),
        ((b, 61, ""), "judge-off-scale"),
        ((b, "good", ""), "judge-mark-failure"),
        ((b, 4, "off topic"), "judge-score-and-failure"),
        ((a, 41, ""), "judge-second-score"),
    ]:
        with refused(code) as caught:
            bring((a, 40, ""), row)
        assert "row 3" in str(caught.value)
    assert recorded(study) == []
    done = bring((a.lower(), 0, ""), (b, "", "off topic"), (c, "", ""))
    assert (done.recorded, done.empty) == (2, 1)
    assert said("judge-awaited", done.notes[0], n="2")
    assert sorted(row["failure"] for row in rows(study)) == ["", "declined", *["not-sent"] * 2]
    assert bring((a, 0, "")).unchanged == 1
    with refused("judge-second-score"):
        bring((a, 1, ""))


def test_the_layout_controls_indents_and_empty_lines_reach_every_kind_of_judge(tmp_path):
    with Loopback(lambda request: "40") as server:
        judges = {kind: table(kind, "echo") for kind in ("command", "python")}
        judges |= {"chat": server.settings(), "file": EXTERNAL}
        tables = "".join(f"[judges.{name}]\n{keys}\n" for name, keys in judges.items())
        study = study_with(tmp_path, 'layout = { kind = "layout" }\n' + tables, top="repeats = 1")
        (study.root / "grade.py").write_text(GRADER, encoding="utf-8")
        invoke("perturb", "--study", study.root)
        invoke("score", "--pilot", "--allow-commands", "--study", study.root)
    (sheet,) = study.forms.glob("texts-*.csv")
    lines = sheet.with_suffix(".jsonl").read_text("utf-8").splitlines()
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        seen = [{row["text"] for row in csv.DictReader(file)}]
    seen += [{json.loads(line)["text"] for line in lines}, {r.essays[0] for r in server.requests}]
    for kind in ("command", "python"):
        own = (call for call in recorded(study, "pilot") if call["judge"] == kind)
        seen.append({json.loads(call["body"])["reason"] for call in own})
    assert seen == [{ZH, "\u3000\u3000" + ZH.replace("\n", "\n\n\u3000\u3000")}] * 5
