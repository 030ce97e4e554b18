"""Judges, keys and the study's files, through the app's forms."""

import keyring
import keyring.backend
import pytest

from probe_stats.app.keys import Keys
from probe_stats.collect.judges.judge import Judge
from probe_stats.core.messages import Message
from probe_stats.study.folder.calls import spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.setup.cost import study_cost
from probe_stats.study.setup.init import init
from probe_stats.study.setup.settings import presets, set_model
from support import invoke
from support.loopback import Loopback, error
from support.messages import refused, said
from support.scoring import ready_study

KEY = "sk-0123456789abcdef"


def test_each_preset_makes_a_valid_judge_and_keeps_the_files_comments(app):
    """Saving calls no one."""
    for name, preset in presets().items():
        if "model" in preset:
            assert preset["key_page"] in app.get("setup").html
            app.post("setup", "save_model", preset=name, model=preset["model"], **preset["price"])
    judges = StudyFolder(app.folder).config.judges
    assert [judge.provider for judge in judges.values()] == ["qwen", "zhipu", "deepseek"]
    assert "# [judges.local]" in (app.folder / "study.toml").read_text("utf-8")
    assert said("app-do-key", app.get("").text, names="qwen, glm, deepseek")
    qwen = {"preset": "qwen", "model": "m", "input": 1, "output": 1}
    app.post("setup", "save_model", name="rewriter", key=KEY, **qwen)
    assert said(
        "app-do-key", app.post("setup", "remove_model", name="rewriter").text, names="glm, deepseek"
    )
    app.post("setup", "remove_model", name="qwen")  # the last to use the key
    assert said(
        "app-do-key", app.post("setup", "save_model", **qwen).text, names="glm, deepseek, qwen"
    )
    for name in judges:
        app.post("setup", "remove_model", name=name)
    assert StudyFolder(app.folder).config.judges == {}


def test_a_wrong_key_is_named_and_never_shown_and_a_right_one_connects(app):
    def reply(request):
        given = request.headers["authorization"]
        return '{"ready": true}' if given == f"Bearer {KEY}" else error(401, message=given)

    with Loopback(reply, own_preflight=True) as server:
        model = {"base_url": server.url, "model": "org/m-1", "input": 1, "output": 2}
        saved = app.post(
            "setup", "save_model", preset="other", key="sk-wrong-key", remember=1, **model
        )
        assert said("app-no-keyring", saved.text)
        app.post("setup", "test", name="m-1")
        failed = app.ended("setup")
        assert said("call-preflight-bad-key", failed.text)
        assert "sk-wrong-key" not in saved.html + failed.html
        app.post("setup", "save_model", name="m-1", key=f" {KEY}\n", **model)
        ticked_later = app.post("setup", "save_model", name="m-1", remember=1, **model)
        assert said("app-no-keyring", ticked_later.text)
        app.post("setup", "test", name="m-1")
        assert said("setup-connected", app.ended("setup").text)
        forgotten = app.post("setup", "forget_key", name="m-1").text
        assert Message("app-key-state", state="missing") in forgotten
    app.post("setup", "remove_model", name="m-1")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"input": "两元"}, "app-not-a-number"),
        ({"input": "-1"}, "Input price (per 1M tokens): "),
        ({"base_url": "localhost"}, "Server address: "),
        ({"model": ""}, "Model: "),
        ({"key": "sk-你的密钥"}, "app-key-garbled"),
        ({"key": KEY, "model": KEY}, "app-key-misplaced"),
        ({"model": KEY}, "app-key-misplaced"),
        ({"model": f"{'0f' * 16}.{'Ab1x' * 4}"}, "app-key-misplaced"),
        ({"base_url": f"http://127.0.0.1:1/{KEY}/v1"}, "app-key-misplaced"),
    ],
    ids=str,
)
def test_a_mistake_in_the_form_saves_nothing_and_keeps_what_was_typed(app, typed, cause):
    before = (app.folder / "study.toml").read_bytes()
    form = {"base_url": "http://127.0.0.1:1/v1", "model": "m", "input": 1, "output": 12345}
    page = app.post("setup", "save_model", 400, name="", preset="other", **form | typed)
    assert said(cause, page.text) if cause.startswith("app-") else cause in page.text
    assert KEY not in page.html
    assert 'value="12345"' in page.html or cause == "app-key-misplaced"
    assert (app.folder / "study.toml").read_bytes() == before


def test_an_edit_neither_breaks_the_study_nor_overwrites_a_later_one(app):
    name = "prompts/scoring/template.txt"
    path, was = app.folder / name, app.get(f"edit?file={name}").value("was")
    text = path.read_text("utf-8")
    broken = app.post("edit", "save_text", 400, file=name, was=was, content="only JSON")
    assert "{{rubric}}" in broken.text and "only JSON" in broken.text
    assert path.read_text("utf-8") == text
    app.post("edit", "save_text", file=name, was=was, content=f"First.\r\n{text}")
    late = app.post("edit", "save_text", 400, file=name, was=was, content=f"Second.\n{text}")
    assert said("setup-changed-meanwhile", late.text)
    assert path.read_text("utf-8") == f"First.\n{text}"


def test_settings_that_do_not_load_can_be_corrected_in_the_app(app):
    text = (path := app.folder / "study.toml").read_text("utf-8")
    path.write_text(f"title ＝ 1\n{text}", "utf-8")
    page = app.get("score")
    assert "＝" in page.text
    app.post("edit", "save_text", file="study.toml", was=page.value("was"), content=text)
    assert StudyFolder(app.folder).config.title == "Shared"


class Vault(keyring.backend.KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.held = {}

    def get_password(self, service, name):
        return self.held.get((service, name))

    def set_password(self, service, name, key):
        self.held[service, name] = key

    def delete_password(self, service, name):
        self.held.pop((service, name), None)


def test_a_keyring_with_the_systems_own_error_leaves_the_key_in_memory(tmp_path, monkeypatch):
    class Broken(Vault):
        def fail(self, *_):
            raise type("error", (Exception,), {})(1312, "CredRead", "No logon session")

        get_password = set_password = delete_password = fail

    monkeypatch.setattr(keyring.core, "_keyring_backend", Broken())
    keys, judge = Keys(tmp_path), Judge(provider="qwen", api_key_env="NO_SUCH_KEY")
    assert keys.state(judge) == "missing"
    assert keys.keep(judge, KEY, remember=True) == keys.state(judge) == "memory"


def test_a_key_is_remembered_only_if_asked_and_goes_only_to_its_own_server(tmp_path, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", Vault())
    qwen = {key: value for key, value in presets()["qwen"].items() if key != "key_page"}
    study = set_model(init(tmp_path), "qwen", qwen)
    judge = study.config.judges["qwen"]
    Keys(tmp_path).keep(judge, KEY, remember=False)
    assert Keys(tmp_path).environment(study.config) == {}
    Keys(tmp_path).keep(judge, KEY, remember=True)
    assert Keys(tmp_path).environment(study.config) == {"DASHSCOPE_API_KEY": KEY}
    Keys(tmp_path / "other").keep(judge, "sk-wrong", remember=True)
    Keys(tmp_path / "other").forget(judge)
    assert Keys(tmp_path / "other").environment(study.config) == {}
    assert Keys(tmp_path).environment(study.config) == {"DASHSCOPE_API_KEY": KEY}

    study = set_model(study, "theirs", qwen | {"base_url": "http://127.0.0.1:1/v1"})
    with refused("app-key-shared"):
        Keys(tmp_path).environment(study.config)
    assert Keys(tmp_path).environment(set_model(study, "qwen", None).config) == {}
    Keys(tmp_path).forget(judge)
    assert keyring.get_keyring().held == {}


def test_the_early_estimate_is_near_what_scoring_then_costs(tmp_path):
    """The stand-in counts tokens by its own rule, so only the number of calls can match well."""
    with Loopback(lambda request: f'{{"reason": "{"理" * 170}", "score": 40}}') as server:
        judges = dict.fromkeys("ab", server.settings())
        study = ready_study(tmp_path, judges, essays=3, conditions=5, repeats=3, padding=60)
        expected = study_cost(study).scoring * 18 / 27  # this study lacks the 9 texts of set B
        invoke("score", "--study", tmp_path)
    assert expected == pytest.approx(spend(study).by_purpose["score"], rel=0.2)


def test_the_teachers_workload_is_set_without_editing_the_settings(app):
    assert said("app-design-teachers", app.get("register").text, versions="6", n="30")
    app.post("register", "save_teachers", status=400, teachers=1, n=20)
    page = app.post("register", "save_teachers", teachers=1, n=20, rates_expand=1, rates_typos=1)
    assert said("app-design-teachers", page.text, versions="3", n="20")
    assert page.html.count("checked") == 2
    teachers = StudyFolder(app.folder).config.teachers
    assert (teachers.count, teachers.essays, teachers.conditions) == (1, 20, ["expand", "typos"])


def test_the_preregistration_is_downloaded_as_a_file_that_windows_opens(app):
    (app.folder / "results").mkdir(exist_ok=True)
    (app.folder / "results" / "preregistration.md").write_bytes(b"# Plan")
    page = app.get("file/results/preregistration.md")
    assert page.headers["Content-Disposition"] == "attachment; filename=preregistration.txt"
    assert page.body == b"# Plan"


def test_a_bundle_that_is_older_than_the_records_says_so(app):
    assert not said("app-bundle-old", app.get("bundle").text)
    (app.folder / "results").mkdir(exist_ok=True)
    (app.folder / "results" / "bundle.zip").touch()
    assert said("app-bundle-old", app.get("bundle").text)
