import json

import pytest

from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message, words
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.registration import amended_tables, registrations
from probe_stats.study.register.register import check_registration
from probe_stats.study.setup.init import init
from support import invoke
from support.messages import refused, said
from support.scoring import ready_study
from support.studies import edit_file, essay_text, study_with_essays, write_rows


def register(study, *flags, status=0):
    return invoke("register", *flags, "--study", study.root, status=status)


def document(study):
    return (study.results / "preregistration.md").read_text(encoding="utf-8")


@pytest.fixture
def study(tmp_path):
    study = study_with_essays(tmp_path)
    freeze_corpus(study)
    register(study)
    return study


def test_a_sample_must_be_frozen_first(tmp_path):
    study = study_with_essays(tmp_path)
    assert "corpus freeze" in register(study, status=4).stderr
    assert said("register-nothing-to-amend", register(study, "--amend", "why", status=2).stderr)
    with refused("register-missing", Stopped):
        check_registration(study)


def test_registering_twice_changes_nothing(study):
    before = (study.root / "registration.json").read_bytes()
    assert said("register-holds", register(study).stdout)
    assert (study.root / "registration.json").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "old", "new", "change"),
    [
        ("study.toml", "1.3", "1.5", "conditions.expand.ratio: 1.3 → 1.5"),
        ("study.toml", "first-model", "next", 'judges.local.model: "first-model" → "next"'),
        ("study.toml", "format = 2", "format = 2\nrepeats = 2", "repeats: 3 → 2"),
        ("study.toml", "[conditions]", "[hypotheses]\ntypo_ratio = 1\n[conditions]", "typo_ratio"),
        ("study.toml", "[judges", 'more = { kind = "template" }\n[judges', "conditions.more"),
        ("prompts/scoring/rubric.zh.txt", "三个", "两个", "rubric.zh.txt: changed"),
        ("essays.jsonl", "论坚持", "论放弃", 'essays changed: "essay-000"'),
        ("registration.json", '"seed": 1', '"seed": 2', Message("record-change-edited")),
    ],
)
def test_a_change_stops_the_study_until_it_is_a_deviation(study, name, old, new, change):
    study = edit_file(study, name, old, new)
    assert change in " ".join(register(study, status=4).stderr.split())
    register(study, "--amend", "试评后调整")
    (deviation,) = study.deviation_log
    assert deviation.reason == "试评后调整"
    assert any(change in line for line in deviation.changes)
    assert check_registration(study).number == 2
    assert "试评后调整" in document(study)


def test_a_removed_judge_is_one_change(study):
    study = edit_file(study, "study.toml", "[judges.local]", "[rewriter]")
    register(study, "--amend", "too slow")
    (deviation,) = study.deviation_log
    assert deviation.changes == ["judges.local: removed"]


def test_a_judge_is_not_taken_for_one_whose_name_starts_like_its_own(tmp_path):
    judges = dict.fromkeys(("m-4", '"m-4.5"'), 'provider = "simulated"\nnoise = 2')
    study = ready_study(tmp_path / "dots", judges)
    path = study.root / "study.toml"
    path.write_text(path.read_text("utf-8").removesuffix("2") + "3", "utf-8")
    register(study, "--amend", "noisier")
    assert list(amended_tables(*registrations(study))) == ["judges.m-4.5"]

    study = edit_file(study, "study.toml", f"[judges.m-4]\n{judges['m-4']}", "")
    study = edit_file(study, "study.toml", "noise = 3", "noise = 4")
    register(study, "--amend", "one is enough")
    changes = registrations(study)[-1].changes
    assert changes == ["judges.m-4: removed", "judges.m-4.5.noise: 3.0 → 4.0"]


def test_what_cannot_move_a_score_is_no_change(study):
    for old, new in [("cap = 200", "cap = 300"), ("concurrency = 8", "concurrency = 2 # slow")]:
        study = edit_file(study, "study.toml", old, new)
    rubric = study.root / "prompts/scoring/rubric.zh.txt"
    rubric.write_bytes(rubric.read_text(encoding="utf-8").replace("\n", "\r\n").encode("gbk"))
    (rubric.parent / ".DS_Store").write_bytes(b"\0\1")
    late = write_rows(study.root / "late.csv", ["id", "text"], [("late", essay_text("late"))])
    import_corpus(study, late)
    assert check_registration(study).number == 1


def test_an_amendment_without_a_change_is_a_deviation_alone(study):
    assert said("register-no-reason", register(study, "--amend", " ", status=2).stderr)
    register(study, "--amend", "<script>a | b</script>")
    assert (len(registrations(study)), len(list(study.deviation_log))) == (1, 1)
    assert "&lt;script&gt;a \\| b" in document(study)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_preregistration_gives_rules_power_and_hashes(tmp_path, language):
    study = init(tmp_path / "s", language)
    rows = [(n, essay_text(n), n % 60) for n in range(100)]
    if language == "en":
        rows = [(n, " ".join(f"word{ord(c)}" for c in text), n % 6 + 1) for n, text, _ in rows]
    import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text", "score"], rows))
    freeze_corpus(study)
    register(study)
    (stored,) = json.loads((study.root / "registration.json").read_bytes())["registrations"]
    text = document(study)
    # R: power.t.test(100, 0.2, 1, type = "paired", strict = TRUE)
    source = words(Message("record-sd-corpus", n=100), language)
    for part in (source, "0.3 SD", "| 0.508 |", "| 199 |", stored["digest"]):
        assert part in text
    assert stored["design"]["files"]["prompts/scoring/template.txt"] in text


@pytest.mark.parametrize(
    ("table", "code"),
    [
        ('[hypotheses]\nexpand = "longer"', "file-unknown-part"),
        ('[teachers]\nconditions = ["longer"]', "register-unknown-condition"),
    ],
)
def test_a_misspelt_condition_is_not_registered(study, table, code):
    edit_file(study, "study.toml", "[conditions]", f"{table}\n[conditions]")
    assert said(code, register(study, "--amend", "why", status=2).stderr, given='"longer"')
    assert list(study.deviation_log) == []


def test_the_preregistration_says_which_dose_of_a_series_is_tested(study):
    series = 'few = { kind = "typos", per_100 = 0.5 }\nsome = { kind = "typos", per_100 = 1 }'
    edit_file(study, "study.toml", "[judges", f"{series}\n[judges")
    register(study, "--amend", "a dose series")
    assert said("prereg-parts", document(study), "zh", typos="some")


def test_a_simulated_judges_keys_are_not_shown_for_a_real_one(study):
    assert "judges.local.model" in document(study)
    assert "noise" not in document(study)
    study = edit_file(study, "study.toml", "[judges.local]", "[judges.other]")
    refusal = register(study, status=4).stderr
    assert "judges.local: removed" in refusal and "judges.other.model" in refusal
    assert "effects" not in refusal


def test_a_new_name_is_said_to_cost_its_calls_again(study):
    study = edit_file(study, "study.toml", "[judges.local]", "[judges.other]")
    study = edit_file(study, "study.toml", "expand =", "longer =")
    study = edit_file(study, "study.toml", "compress = { kind", "shorter = { kind")
    study = edit_file(study, "study.toml", "0.7", "0.6")
    notes = register(study, "--amend", "Clearer names").stderr
    assert said("register-renamed", notes, old="judges.local", new="judges.other")
    assert said("register-renamed", notes, old="conditions.expand", new="conditions.longer")
    assert "shorter" not in notes
