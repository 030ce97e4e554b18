"""The Python interface, as docs/interfaces.md states it."""

import json
import re
import subprocess
import sys

import pytest

import probe_stats as ps
from support import CASES, ROOT
from support.designs import simulated_scores
from support.pairwise import verdicts

SCORES = simulated_scores(1, essays=10, effects={"expand": 2}, repeats=1)
AGREEMENT = {"human": "human", "machine": "llm", "scale": (2, 12)}
CALLS = {
    "fit": (lambda: ps.fit(SCORES), "FitResult", "Points gained"),
    "fit_pairwise": (
        lambda: ps.fit_pairwise(verdicts([("variant", "tie")] * 3)),
        "PairwiseResult",
        "Win rate",
    ),
    "audit": (
        lambda: ps.audit(SCORES, "score ~ condition + (1 | essay)"),
        "AuditResult",
        "Fixed effects",
    ),
    "power": (ps.power, "PowerResult", "0.508"),
    "pilot_power": (
        lambda: ps.pilot_power(SCORES, 1, sizes=[10], simulations=2),
        "PowerResult",
        "sets the size",
    ),
    "agreement": (
        lambda: ps.agreement(CASES / "agreement" / "unused-levels.csv", **AGREEMENT),
        "AgreementResult",
        "QWK",
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_every_result_prints_as_a_table_and_gives_json(name):
    call, kind, words = CALLS[name]
    result = call()
    assert isinstance(result, getattr(ps, kind))
    assert words in repr(result)
    document = json.loads(result.to_json())
    assert document["notes"] == list(result.notes)
    assert document["provenance"]["probe_stats"] == ps.__version__
    assert result.checks["ok"].all()


def test_the_manual_names_the_whole_public_surface():
    manual = (ROOT / "docs" / "interfaces.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\bps\.(\w+)", manual)) == set(ps.__all__)
    assert all(getattr(ps, name) for name in ps.__all__)
    exported = re.findall(r"export\((\w+)\)", (ROOT / "NAMESPACE").read_text())
    assert [name for name in exported if f"`{name}(" not in manual] == []


def test_importing_the_package_loads_no_statistics_library():
    code = "import sys, probe_stats; sys.exit(len({'numpy', 'pandas', 'rpy2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_one_teacher_and_one_analysis_need_no_list():
    result = ps.fit(SCORES, teachers="judge-2", verdicts=True, secondary="bayes")
    assert set(result.verdicts["judge"]) == {"judge-1"}
    assert list(result.secondary) == ["bayes"]


def test_thresholds_that_are_not_rules_are_refused():
    with pytest.raises(ps.InputError, match="Rules"):
        ps.fit(SCORES, verdicts={"length_threshold": 0.5})
