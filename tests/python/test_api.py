"""The Python interface, as docs/reference/python.md states it."""

import json
import subprocess
import sys

import pytest

import probe_stats as ps
from support import CASES
from support.designs import simulated_scores
from support.messages import refused, said
from support.pairwise import verdicts

SCORES = simulated_scores(1, essays=10, effects={"expand": 2}, repeats=1)
AGREEMENT = {"human": "human", "machine": "llm", "scale": (2, 12)}
CALLS = {
    "fit": (lambda: ps.fit(SCORES), "FitResult", "fit-title"),
    "fit_pairwise": (
        lambda: ps.fit_pairwise(verdicts([("variant", "tie")] * 3)),
        "PairwiseResult",
        "pairwise-key",
    ),
    "audit": (
        lambda: ps.audit(SCORES, "score ~ condition + (1 | essay)"),
        "AuditResult",
        "audit-title-fixed",
    ),
    "power": (ps.power, "PowerResult", "0.508"),
    "pilot_power": (
        lambda: ps.pilot_power(SCORES, 1, sizes=[10], simulations=2),
        "PowerResult",
        "power-lead",
    ),
    "agreement": (
        lambda: ps.agreement(CASES / "agreement" / "unused-levels.csv", **AGREEMENT),
        "AgreementResult",
        "QWK",
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_every_result_has_the_whole_shape(name, tmp_path, monkeypatch):
    call, kind, shown = CALLS[name]
    result = call()
    assert isinstance(result, getattr(ps, kind))
    assert (result.check, result.disagree) == ("agree", False)
    assert len(result.checks)
    assert result.checks["ok"].all()
    for text in (result.text(), result._repr_html_()):
        assert said(shown, text) if "-" in shown else shown in text  # a message's code, or a figure
    assert repr(result).startswith(result.text())
    document = json.loads(english := result.to_json())
    assert document["notes"] == result.notes
    assert document["provenance"] == result.provenance
    assert result.provenance["probe_stats"] == ps.__version__
    result.save(str(tmp_path / "new"))
    assert any(ps.__version__ in path.read_text("utf-8") for path in tmp_path.glob("new/*.json"))
    with refused("argument-wrong", name="folder"):
        result.save(3)
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh")
    assert result.to_json() == english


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
