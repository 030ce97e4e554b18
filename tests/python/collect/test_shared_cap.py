import shutil

import pytest

from probe_stats.core.errors import Stopped
from probe_stats.study.folder.calls import open_ledger, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.score import score
from support import invoke
from support.loopback import Completion, Loopback
from support.messages import refused, said
from support.scoring import edit, ready_study


@pytest.fixture
def studies(tmp_path):
    """Each needs 4 calls, and a call costs 1. Only the main study names the other."""
    with Loopback(lambda request: Completion("40", usage=None), own_preflight=True) as server:
        judges = {"a": server.settings(max_tokens=1, price={"input": 0, "output": 1e6})}
        tops = {"pilot": "cap = 8", "main": 'cap = 8, shared_with = ["../pilot"]'}
        yield [ready_study(tmp_path / n, judges, top=f"budget = {{ {tops[n]} }}") for n in tops]
        assert len(server.requests) <= 8


@pytest.mark.parametrize("order", [1, -1])
def test_together_they_stop_at_the_cap(studies, order):
    first, second = studies[::order]
    score(first)
    with refused("call-over-budget", Stopped, spent="0.00") as stopped:
        score(second)
    assert said("call-unconfirmed", str(stopped.value), n="8.00")  # no reply gave its usage
    assert spend(first).total == spend(second).total == 8
    assert said("call-spent-shared", invoke("status", "--study", second.root).stdout, shared="5.00")


@pytest.mark.parametrize("order", [1, -1])
def test_only_one_of_them_makes_calls_at_a_time(studies, order):
    first, second = studies[::order]
    with open_ledger(first), refused("call-sibling-locked", Stopped):
        score(second)


def test_calls_that_were_copied_with_a_folder_count_once(studies, tmp_path):
    score(studies[0])
    copy = StudyFolder(shutil.copytree(studies[0].root, tmp_path / "copy"))
    assert spend(edit(copy, "cap = 8", 'cap = 8, shared_with = ["../pilot"]')).total == 5


def test_nothing_is_spent_while_a_siblings_spending_is_unknown(studies):
    pilot, main = studies
    edit(pilot, "cap = 8", 'cap = 8, currency = "USD"')
    with refused("call-sibling-currency", theirs="USD"):
        score(main)
    shutil.rmtree(pilot.root)
    with refused("call-sibling-lost", Stopped, folder="../pilot"):
        score(main)
    assert spend(main).total == 0
