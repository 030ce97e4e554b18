"""A judge's own template and rubric."""

import pytest

from probe_stats import Stopped
from probe_stats.core.tables import write_file
from probe_stats.effects.fit.scores import read_scores
from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register
from probe_stats.study.scoring.gate_state import gate_prompt, gate_states
from probe_stats.study.scoring.score import score
from support.loopback import Loopback
from support.messages import refused, said
from support.scoring import edit, planted, ready_study

TEMPLATE = "OWN TEMPLATE {{rubric}} {{min}}-{{max}}\n{{essay}}\nReply in JSON."


@pytest.fixture
def server():
    with Loopback(planted) as running:
        yield running


def with_judges(study, server, **judges):
    write_file(study.root / "prompts/judges/t.txt", TEMPLATE)
    write_file(study.root / "prompts/judges/r.txt", "OWN RUBRIC up to {{max}}")
    write_file(study.root / "prompts/judges/draft.txt", "NOT IN USE")
    with (study.root / "study.toml").open("a", encoding="utf-8") as file:
        file.writelines(f"\n[judges.{n}]\n{server.settings(**own)}" for n, own in judges.items())
    return StudyFolder(study.root)


def test_each_judge_gets_its_own_prompt_and_one_model_is_pooled_once(tmp_path, server):
    study = ready_study(tmp_path, {"a": server.settings()}, essays=3, ready=False)
    score(study, pilot=True)
    own = {"t": {"template": "prompts/judges/t.txt"}, "r": {"rubric": "prompts\\judges\\r.txt"}}
    study = with_judges(study, server, **own, b={"model": "other", **own["r"]})
    del server.requests[:]
    table = score(study, pilot=True).path

    starts = [request.prompt[:12] for request in server.requests]
    assert sorted(starts) == ["OWN RUBRIC u"] * 12 + ["OWN TEMPLATE"] * 6  # and none for a
    assert study.config.reprompted == {"t": "a", "r": "a"}
    assert read_scores(table).design.pools == {"pooled": ["a", "b"]}


def test_an_own_prompt_is_registered_gated_and_published(tmp_path, server):
    study = ready_study(tmp_path, {"a": server.settings()})
    study = with_judges(study, server, t={"template": "prompts/judges/t.txt"})
    notes = register(study, "a second prompt").notes
    assert said("register-few-judges", "\n".join(notes), n=1)
    assert [gate.state for gate in gate_states(study)] == ["passed", "not run"]
    assert gate_prompt(study, study.config.judges["t"]).template == TEMPLATE
    with public_copy(study) as (copy, publication):
        assert copy.config.judges["t"].template == "prompts/judges/t.txt"
        assert [name for name in publication.files if "judges/" in name] == ["prompts/judges/t.txt"]
        assert ["OWN TEMPLATE {{rubric}} {{min}}-{{max}}", "Reply in JSON."] in [
            *publication.free_text.values()
        ]
    with refused("register-changed", Stopped):
        score(edit(study, "OWN", "NEW", "prompts/judges/t.txt"))


def test_a_template_that_spells_out_its_rubric_can_score_but_not_take_the_gate(tmp_path, server):
    study = ready_study(tmp_path, {}, ready=False)
    study = with_judges(study, server, t={"template": "prompts/judges/t.txt"})
    study = edit(study, "{{rubric}}", "Be strict.", "prompts/judges/t.txt")
    assert score(study, pilot=True).tally.done == 4
    with refused("prompt-needs", name="judges/t.txt"):
        gate_prompt(study, study.config.judges["t"])


def test_a_prompt_outside_the_study_is_refused():
    judge = '[judges.a]\nprovider = "ollama"\nrubric = "prompts/../../notes.txt"'
    with refused("config-prompt-outside"):
        parse_config(f"format = 2\nscale = {{ min = 0, max = 60 }}\n[conditions]\n{judge}")
