"""`probe` up to its calls. whole_study/test_probed.py has the analysis."""

import csv
import json
import socket
import sys
from collections import Counter

import pytest
from click.testing import CliRunner

import probe_stats as ps
from probe_stats.cli import cli
from probe_stats.collect.llm.wire import KEY_VARIABLE
from probe_stats.core.messages import code_of
from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_file
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.probe import steps
from probe_stats.study.scoring.score import score
from probe_stats.study.setup.init import init
from support import invoke
from support.essays import EN
from support.loopback import Loopback, error
from support.messages import refused, said

with (DATA / "sample" / "essays.csv").open(encoding="utf-8-sig", newline="") as sample:
    ROWS = list(csv.DictReader(sample))
TEXTS = 9  # of each Chinese essay: the original, five changes and three controls


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.DictWriter(file, rows[0])).writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(autouse=True)
def no_analysis(monkeypatch):
    monkeypatch.setattr(steps, "finish", lambda study, language, listener: score(study))
    monkeypatch.setattr("probe_stats.cli.probe.r_session", lambda: None)
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


@pytest.fixture
def server():
    with Loopback(lambda request: '{"score": 40}') as running:
        yield running


@pytest.fixture
def essays(tmp_path):
    return write(tmp_path / "essays.csv", [row | {"pupil": row["essay"]} for row in ROWS[:3]])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "probe"


@pytest.fixture
def probe(essays, out, server):
    def run(**given):
        usual = {"url": server.url, "model": "m", "repeats": 1, "yes": True}
        ps.probe(essays, out, **usual | given)
        return StudyFolder(out)

    return run


def test_it_asks_first_and_a_second_run_pays_only_for_what_is_new(essays, out, server):
    command = ["probe", str(essays), "--out", str(out), "--url", server.url, "--model", "m"]
    for typed in ("n\n", ""):
        result = CliRunner().invoke(cli, [*command, "--price", "2", "8"], input=typed)
        assert result.exit_code == 4
        assert said("probe-declined", result.output)
        assert f" {2 * 3 * TEXTS} " in result.output
    assert not server.requests + server.preflights
    assert CliRunner().invoke(cli, command, input="y\n").exit_code == 0
    assert len(server.requests) == 2 * 3 * TEXTS
    assert StudyFolder(out).config.judges["m"].price.output == 8

    assert not said("probe-ask", invoke(*command[:4]).output)  # the grader is remembered
    write(essays, ROWS[:4])
    invoke(*command, "--yes")
    assert len(server.requests) == 2 * 4 * TEXTS


def test_python_sends_nothing_without_yes(probe, server):
    with refused("probe-needs-yes", ps.Stopped, calls=str(3 * TEXTS)):
        probe(yes=False)
    assert not server.requests + server.preflights


def test_a_stopped_run_goes_on(probe, server):
    server.reply = lambda request: '{"score": 40}' if len(server.requests) < 9 else error(402)
    with pytest.raises(ps.Stopped):
        probe()
    server.reply, server.requests = lambda request: '{"score": 40}', []
    probe()
    assert 3 * TEXTS - 8 <= len(server.requests) < 3 * TEXTS


def test_prompts_and_remedies_are_further_judges_of_one_model(probe, server, tmp_path):
    (rubric := tmp_path / "My rubric.txt").write_text("从严评分。", "gb18030")
    (template := tmp_path / "own.md").write_text("请评分：\n{{essay}}", "utf-8")
    config = probe(prompts=[rubric, template], remedies=True).config
    assert config.reprompted == {f"m+{n}": "m" for n in ("my-rubric", "own", "ignore", "substance")}
    assert config.pooled == ["m"]
    prompts = [request.prompt for request in server.requests]
    assert sum(prompt.startswith("从严评分。") for prompt in prompts) == 3 * TEXTS
    assert sum(p.startswith("请评分") and "JSON" in p for p in prompts) == 3 * TEXTS
    assert sum("不加分" in prompt.partition("</essay-text>")[2] for prompt in prompts) == 3 * TEXTS

    assert [*probe().config.judges] == ["m"]
    probe(remedies=True)
    assert len(server.requests) == 5 * 3 * TEXTS


def test_the_users_own_judges_and_prompts_stay(probe, server, out, tmp_path):
    with refused("probe-needs-yes", ps.Stopped):
        probe(model="mistyped", remedies=True, yes=False)
    write_file(own := out / "prompts" / "judges" / "strict.txt", "我的评分标准。")
    with (out / "study.toml").open("a", encoding="utf-8") as settings:
        table = server.settings(model="m", rubric="prompts/judges/strict.txt")
        settings.write(f'\n[judges."m+strict"]\n{table}')
    (other := tmp_path / "strict.txt").write_text("从严评分。", "utf-8")
    assert [*probe(prompts=[other]).config.judges] == ["m", "m+strict", "m+strict-2"]
    judges = probe().config.judges
    assert {name: judge.rubric for name, judge in judges.items()} == {
        "m": None,
        "m+strict": "prompts/judges/strict.txt",
    }
    assert own.read_text("utf-8") == "我的评分标准。"


def test_a_wrong_column_is_put_right_by_naming_the_right_one(probe, essays, server):
    write(essays, [row | {"remark": row["text"][::-1]} for row in ROWS[:3]])
    with refused("probe-needs-yes", ps.Stopped):
        probe(text="remark", yes=False)
    assert [essay.text[:9] for essay in probe().essays().values()] == [
        row["text"][:9] for row in ROWS[:3]
    ]


def test_an_essay_that_has_left_the_file_is_not_sent(probe, essays, server):
    write(essays, ROWS[:4])
    with refused("probe-needs-yes", ps.Stopped):
        probe(yes=False)
    write(essays, ROWS[1:4])
    assert [*probe().essays()] == [row["essay"] for row in ROWS[1:4]]
    assert not any(ROWS[0]["text"][:20] in request.prompt for request in server.requests)


def test_the_schools_whole_prompt_can_take_the_place_of_ours(probe, server, tmp_path):
    (whole := tmp_path / "whole.txt").write_text("请评分：\n{{essay}}", "utf-8")
    (rubric := tmp_path / "rubric.txt").write_text("从严评分。", "utf-8")
    assert probe(rubric=whole, prompts=[rubric]).config.reprompted == {"m+rubric": "m"}
    assert Counter(r.prompt[:3] for r in server.requests) == {"请评分": 27, "从严评": 27}
    assert probe(rubric=rubric, repeats=1).config.judges["m"].files == ()
    assert server.requests[-1].prompt.startswith("从严评分。")


def test_a_wrong_key_is_to_be_set_again_where_it_came_from(probe, server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "a-wrong-key")
    server.own_preflight, server.reply = True, lambda request: error(401)
    with pytest.raises(ps.Stopped) as stop:
        probe()
    assert (stop.value.actions[0].step, stop.value.actions[0].arguments) == ("key", (KEY_VARIABLE,))


def test_a_sheet_of_marks_alone_corrects_them_and_no_step_is_advised(probe, essays):
    probe()
    write(essays, [{"essay": row["essay"], "score": 45 + n} for n, row in enumerate(ROWS[:3])])
    study = probe(notify=(told := []).append)
    assert sorted(essay.human_score for essay in study.sample().values()) == [45, 46, 47]
    assert [*map(code_of, told)] == ["probe-plan", "probe-marks", "corpus-corrected"]


def test_a_faulty_prompt_leaves_no_trace(probe, tmp_path, out):
    (faulty := tmp_path / "p.txt").write_text("{{name}} {{essay}}", "utf-8")
    for given in ({"prompts": [faulty]}, {"rubric": faulty}):
        with refused("prompt-unknown"):
            probe(**given)
    faulty.write_text("请评分：{essay}", "utf-8")  # a template, which must not pass for a rubric
    with refused("prompt-needs"):
        probe(prompts=[faulty])
    assert [*probe().config.judges] == ["m"]


def test_a_wrong_address_can_be_corrected_but_a_grader_that_scored_stays(probe, server, out):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with refused("probe-needs-yes", ps.Stopped):
            probe(url=url, yes=False)
        with (out / "study.toml").open("a", encoding="utf-8") as settings:
            settings.write("retries = 0\n")
        with refused("probe-correct", ps.Stopped):
            probe(url=url)
    probe(url=server.url + "/chat/completions")
    with refused("probe-other-grader", judge="m"):
        probe(model="another")


def test_a_server_that_wants_a_key_is_told_where_the_key_goes(probe, server):
    server.own_preflight, server.reply = True, lambda request: error(401)
    with refused("call-key-missing", ps.Stopped, variables=KEY_VARIABLE):
        probe()


def test_the_key_is_sent_and_never_written(probe, server, out, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "a-key-for-this-test")
    probe()
    assert server.requests[0].headers["authorization"] == "Bearer a-key-for-this-test"
    assert not any(b"a-key-for" in own.read_bytes() for own in out.rglob("*") if own.is_file())


@pytest.mark.parametrize(
    ("code", "given"),
    [
        ("probe-no-price", {"url": "https://grader.invalid/v1"}),
        ("probe-not-an-address", {"url": "localhost:8000"}),
        ("probe-no-model", {"model": None}),
        ("probe-no-url", {"url": None}),
        ("probe-no-preset", {"preset": "gpt"}),
        ("probe-one-grader", {"command": "grade"}),
        ("call-key-missing", {"url": None, "model": None, "preset": "qwen"}),
        ("probe-takes-no-prompt", {"url": None, "model": None, "remedies": True}),
        ("probe-no-groups", {"by": "pupil"}),
    ],
)
def test_a_mistake_is_named_before_the_question(probe, monkeypatch, code, given):
    monkeypatch.delenv("DASHSCOPE_API_KEY", raising=False)
    with refused(code):
        probe(yes=False, **given)


def test_it_writes_into_no_other_folder(essays, out, tmp_path):
    settings = (init(out).root / "study.toml").read_bytes()
    with refused("probe-other-study"):
        ps.probe(essays, out)
    assert (out / "study.toml").read_bytes() == settings
    with refused("probe-not-empty"):
        ps.probe(essays, tmp_path)
    (folder := tmp_path / "texts").mkdir()
    (folder / "1.txt").write_text(ROWS[0]["text"], "utf-8")
    with refused("probe-among-essays"):
        ps.probe(folder, folder / "probe")
    with refused("probe-too-few", n=1):
        ps.probe(folder, tmp_path / "one")


def test_marks_on_another_scale_stop_it_and_then_set_the_graders_scale(probe, essays, server):
    write(essays, [row | {"human_score": 70 + 9 * n} for n, row in enumerate(ROWS[:3])])
    with refused("corpus-outside"):
        probe()
    for given in ({"scale": (0, 100)}, {"human_scale": (0, 100)}):
        study = probe(**given)
        marks = sorted(
            essay.human_score_on(study.config.scale) for essay in study.sample().values()
        )
        assert (study.config.scale.max, marks) == (100, [70, 79, 88])
    assert all("最高 100 分" in request.prompt for request in server.requests)


def test_more_essays_are_read_on_the_scale_that_the_first_were_given(probe, essays):
    graded = [row | {"human_score": n % 3 + 1} for n, row in enumerate(ROWS[:4])]
    for rows, given in ((graded[:3], {"human_scale": (1, 3)}), (graded, {})):
        write(essays, rows)
        with refused("probe-needs-yes", ps.Stopped):
            probe(yes=False, **given)
    study = StudyFolder(essays.with_name("probe"))
    assert [e.human_score_on(study.config.scale) for e in study.essays().values()] == [0, 30, 60, 0]


def test_names_reach_no_judge(probe, essays, server):
    write(essays, [row | {"text": "姓名：王小明\n" + row["text"]} for row in ROWS[:3]])
    probe(notify=(told := []).append)
    probe()
    assert "probe-removed" in map(code_of, told)
    assert len(server.requests) == 3 * TEXTS
    assert not any("王小明" in request.prompt for request in server.requests)


def test_without_a_grader_or_marks_the_stand_in_scores_by_length(essays, out, probe):
    texts = [f"{EN} {' '.join([word] * 40)}." for word in ("Alpha", "Beta", "Gamma")]
    texts = [" ".join(text.split()[n::3] * 2) for n, text in enumerate(texts)]
    write(essays, [{"essay": f"E{n}", "text": text} for n, text in enumerate(texts)])
    told = []
    ps.probe(essays, out, notify=told.append)
    assert {"probe-word-count", "probe-no-marks"} <= {*map(code_of, told)}
    assert StudyFolder(out).config.language == "en"
    with (out / "results" / "scores.csv").open(encoding="utf-8-sig") as table:
        scores = {(r["essay"], r["condition"]): float(r["score"]) for r in csv.DictReader(table)}
    assert scores["E0", "filler"] > scores["E0", "original"] == scores["E0", "layout"]
    with refused("probe-needs-yes", ps.Stopped):  # a real grader takes the stand-in's place
        probe(yes=False)


def test_a_command_is_found_from_where_it_was_typed(essays, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grade it.py").write_text("import sys; sys.stdin.read(); print(41)")
    command = f'"{sys.executable}" -IS "grade it.py"'
    invoke("probe", essays, "--out", out, "--command", command, "--repeats", 1, "--yes")
    calls = map(json.loads, (out / "calls.jsonl").read_text("utf-8").splitlines())
    assert [call["score"] for call in calls] == [41] * 3 * TEXTS
