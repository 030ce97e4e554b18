import re
from unittest.mock import Mock

import pytest

from probe_stats.app.stages import PAGES
from probe_stats.app.tasks import _scored
from probe_stats.app.wording import shown
from probe_stats.core.messages import Message, catalogue, joined
from probe_stats.study.plan import progress
from probe_stats.study.setup.init import init

OWN = {
    code.removeprefix("app-says-"): source
    for code, source in catalogue.entries("app", "en").items()
    if code.startswith("app-says-")
}


def variables(code):
    entries = catalogue.entries(code.split("-")[0], "en")
    used = re.findall(r"{ ([a-z]+-[\w-]+) }", entries[code])
    return set(re.findall(r"\$(\w+)", entries[code])).union(*map(variables, used))


def test_each_rewording_replaces_a_message_that_has_its_values():
    assert [code for code in OWN if not catalogue.has(code)] == []
    assert [code for code in OWN if not variables(f"app-says-{code}") <= variables(code)] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_advice_on_what_is_next_names_a_command(language):
    advice = {c: s for c, s in catalogue.entries("status", language).items() if "-do-" in c}
    del advice["status-do-allow"]  # only a command can let a study run programs
    assert [
        code for code, source in advice.items() if "probe-stats" in source and code not in OWN
    ] == []


# The app gives no such option, or shows the message only inside one that it rewords.
_UNREACHED = """
clean-both clean-found essays-scores-without-folder fallback-unknown-judge
freeze-cannot-reserve freeze-get-sd freeze-reserve-already perturb-b-unfrozen
perturb-no-conditions perturb-reserves rate-next rate-reference-conditions rate-start-again
register-nothing-to-amend review-return-page review-return-workbook score-limit variants-next
"""
_FAMILIES = """
call clean corpus earlier essays fallback form freeze gate perturb r rate register review score
variants
"""


def test_no_message_of_a_step_that_the_app_takes_names_a_command_or_a_flag():
    naming = {
        code
        for family in _FAMILIES.split()
        for code, source in catalogue.entries(family, "zh").items()
        if "-help" not in code and re.search(r"probe-stats [a-z]|--[a-z]", source)
    }
    assert sorted(naming - {*OWN, *_UNREACHED.split()}) == []


def test_a_message_is_reworded_inside_another():
    nested = joined([Message("status-do-perturb"), "probe-stats perturb"], "space")
    assert shown(nested) == "Make the variants. probe-stats perturb"


def test_every_step_of_the_plan_has_a_page(tmp_path):
    steps = {step.name for step in progress(init(tmp_path)).steps}
    assert steps == {name for names in PAGES.values() for name in names}


def test_drift_is_a_warning_and_not_good_news():
    found = Message("drift-found", judge="a", when="the end", shift="+2.00")
    steady = Message("drift-none", judges=["b"])
    scored = Mock(tally=Mock(done=9, failed=0), drift=[found, steady], awaited=[], notes=[])
    outcome = _scored(scored)
    assert (outcome.said[1:], outcome.notes) == ([steady], [found])
