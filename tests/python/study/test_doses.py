"""Which of several doses a hypothesis is tested on."""

from probe_stats.core.messages import Message, words
from probe_stats.study.folder.hypotheses import parts
from probe_stats.study.register import register as step
from support.essays import study_with
from support.messages import refused, said
from support.studies import edit_file

TIED = """few = { kind = "typos", per_100 = 0.7 }
many = { kind = "typos", per_100 = 1.3 }
[judges.a]
provider = "simulated"
[hypotheses]
"""


def test_two_doses_as_close_to_the_protocols_need_a_choice(tmp_path):
    study = study_with(tmp_path, TIED, frozen=True)
    with refused("register-tie", names='"few", "many"', part="typos", name='"few"'):
        step.register(study)
    study = edit_file(study, "study.toml", "[hypotheses]", '[hypotheses]\ntypos = "many"')
    registered = step.register(study)
    assert registered.registration.design.settings["hypotheses.typos"] == "many"
    assert said("prereg-parts", registered.path.read_text(encoding="utf-8"), "zh", typos="many")
    with refused("register-tie"):
        step.register(edit_file(study, "study.toml", 'typos = "many"', ""), "no choice")


def test_the_closest_dose_is_named_at_registration(tmp_path):
    study = study_with(tmp_path, TIED.replace("1.3", "1.2"), frozen=True)
    registered = step.register(study)
    assert sum(said("register-nearest", note, name='"many"') for note in registered.notes) == 1
    label = words(Message("kind-typos-label", dose=0.7), "zh")
    assert f"| few | {label} |" in registered.path.read_text(encoding="utf-8")


def test_a_tie_that_an_earlier_release_registered_keeps_its_condition(tmp_path, monkeypatch):
    study = study_with(tmp_path, TIED.replace("0.7", "0.5").replace("1.3", "1.5"), frozen=True)
    with monkeypatch.context() as earlier:
        earlier.setattr(step, "_check_ties", lambda *_: None)
        step.register(study)
    study = edit_file(study, "study.toml", "format = 2", "format = 2\nrepeats = 2")
    assert step.register(study, "fewer repeats").is_new
    assert parts(study.config)["typos"] == "few"
