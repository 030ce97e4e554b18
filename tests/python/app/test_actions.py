"""One message serves both faces: its action is a command in a terminal, and a button in the app."""

import re

import click
import pytest

from probe_stats import InputError
from probe_stats.app.navigation import PAGES, page_for, title
from probe_stats.cli import cli
from probe_stats.core.messages import Message, actions_of, catalogue, joined, words
from probe_stats.core.messages.actions import EDIT, KEY, SETTINGS, actions_for, declared
from probe_stats.core.outcome import Outcome
from support import ROOT
from support.messages import said

ANY = dict.fromkeys(re.findall(r"\$(\w+)", str(declared())), 2)
ACTIONS = [(code, own) for code in declared() for own in actions_for(code, ANY)]


def test_each_action_belongs_to_a_message_and_is_a_command_that_exists():
    assert [code for code in declared() if not catalogue.has(code)] == []
    for code, action in ACTIONS:
        if action.step not in ("", EDIT, KEY, SETTINGS):
            command = cli
            for name in action.step.split():
                command = command.get_command(click.Context(command), name)
            flags = {flag for option in command.params for flag in option.opts}
            assert {f"--{name}" for name in action.options} <= flags, code


def test_each_action_has_a_page_unless_only_a_terminal_can_take_it():
    pages = {(own.command, page_for(own, "overview")) for _, own in ACTIONS if own.step}
    without = {command for command, page in pages if page is None and " init " not in command}
    assert without == {"probe-stats doctor", "probe-stats score --allow-commands"}
    for page in PAGES:
        assert title(page) and (ROOT / f"python/probe_stats/app/templates/{page}.html").exists()


@pytest.mark.parametrize(
    ("message", "here", "pages"),
    [
        (Message("status-do-pilot"), "freeze", ["pilot", "pilot"]),
        (Message("status-do-perturb"), "freeze", ["variants"]),
        (Message("status-do-references-back"), "freeze", ["freeze"]),
        (Message("status-do-collect"), "teachers", ["teachers"]),
        (Message("status-do-spot-check", n=3), "spot_check", ["spot_check", "spot_check"]),
        (Message("call-advice-unknown-model"), "score", ["setup"]),
        (Message("call-advice-unreadable", prompts="scoring"), "score", ["edit", "setup"]),
        (Message("call-sibling-currency", folder="", theirs="", ours=""), "score", ["edit"]),
    ],
)
def test_an_action_leads_to_the_page_that_takes_it(message, here, pages):
    assert [page_for(action, here) for action in actions_of(message)] == pages


# The app gives no such option.
_UNREACHED = """
clean-both fallback-unknown-judge perturb-no-conditions
rate-reference-conditions register-nothing-to-amend score-limit
"""
_FAMILIES = """
call clean corpus earlier essays fallback form freeze gate perturb r rate register review score
status variants
"""


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_message_of_a_step_that_the_app_takes_names_a_command_or_a_flag(language):
    commands = "|".join(cli.list_commands(None))
    naming = {
        code
        for family in _FAMILIES.split()
        for code, source in catalogue.entries(family, language).items()
        if "-help" not in code and re.search(rf"probe-stats ({commands})\b|--[a-z]", source)
    }
    assert sorted(naming - {*_UNREACHED.split()}) == []


# These tell of a file that was damaged by hand, or of a mistake in the settings' own text.
_ABOUT_A_FILE = "call-misread gate-no-set corpus-no-sets rate-unknown"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_such_message_names_a_file_of_records_or_a_setting_without_an_action(language):
    naming = {
        code
        for family in _FAMILIES.split()
        for code, source in catalogue.entries(family, language).items()
        if "-help" not in code and "-label-" not in code
        if re.search(r"\.jsonl|study\.toml|`|[a-z]_[a-z]", re.sub(r"\$\w+", "", source))
        if code not in declared() or ".jsonl" in source
    }
    assert sorted(naming - {*_UNREACHED.split(), *_ABOUT_A_FILE.split()}) == []


def test_each_option_that_mends_a_step_is_a_field_of_the_app():
    app = ROOT / "python/probe_stats/app"
    source = "".join(path.read_text("utf-8") for path in (*app.glob("*.py"), *app.glob("*/*.html")))
    unmendable = {
        code
        for code in declared()
        if code.partition("-")[0] in _FAMILIES.split()
        if not any(
            own.step or any(f'"{name.replace("-", "_")}"' in source for name in own.options)
            for own in actions_for(code, ANY)
        )
    }
    assert unmendable == {"freeze-cannot-reserve"}  # the app gives no such option


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_report_tells_its_reader_of_no_setting_or_command(language):
    texts = catalogue.entries("report", language) | catalogue.entries("question", language)
    told = (code for code, text in texts.items() if re.search(r"study\.toml| --[a-z]", text))
    assert [code for code in told if "report-" in code] == []


def test_an_action_is_found_inside_another_message_and_shown_only_as_a_command():
    error = InputError(joined([Message("status-do-freeze", n=8), "probe-stats x"], "line"))
    assert [(own.step, own.options) for own in error.actions] == [("corpus freeze", {"n": ("8",)})]
    for language in ("en", "zh"):
        assert "\n  probe-stats corpus freeze --n 8\n" in words(error.message, language)
        plain = words(error.message, language, commands=False)
        assert "corpus freeze" not in plain and plain.endswith("probe-stats x")


def test_an_empty_value_drops_its_option_and_any_other_stays_one_word():
    (action,) = actions_of(Message("perturb-redo", conditions="a --n 9", prompt_set="", n=""))
    assert action.options == {"redo": (), "conditions": ("a --n 9",)}


def test_a_later_success_does_not_hide_a_refusal():
    both = Outcome.of_error(InputError("freeze-missing")) + Outcome(["done"])
    assert (both.said, both.status, both.error.code) == (["done"], 2, "freeze-missing")


def test_a_refusal_shows_the_button_that_mends_it(app):
    page = app.post("variants", "variants", 400)
    assert said("freeze-missing", page.text) and "corpus freeze" not in page.text
    assert re.search(r'role="alert".*?<a class="button *" href="[^"]*/freeze"', page.html, re.S)
