"""The commands and code of the statistician's pages run as they are written."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import probe_stats as ps
from probe_stats.core.r.install import find_r
from support import ROOT, invoke
from support.designs import simulated_scores
from support.manual import TABLE_PAGES, blocks, page
from support.pairwise import simulated_verdicts


@pytest.fixture(scope="module")
def rscript(tmp_path_factory):
    """Runs Rscript with the R package installed in a library of its own."""
    library, package = tmp_path_factory.mktemp("library"), tmp_path_factory.mktemp("package")
    for name in ("DESCRIPTION", "NAMESPACE", "R"):
        (package / name).symlink_to(ROOT / name)
    install = [find_r(), "CMD", "INSTALL", "--no-byte-compile", "-l", library, package]
    subprocess.run(install, check=True, capture_output=True)

    def run(*arguments):
        done = subprocess.run(
            [find_r().with_name("Rscript"), *arguments],
            env={**os.environ, "R_LIBS": str(library)},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    effects = {"expand": 1.5, "compress": -2.5, "typos": -3}
    scores = simulated_scores(1, essays=20, effects=effects, judges=1, step=2, call_sd=2)
    scores["human_score"] = scores["essay"].str[1:].astype(int) + 30
    scores.to_csv("scores.csv", index=False)
    simulated_verdicts(1, 10, {"expand": 0.5}).to_csv("pairs.csv", index=False)
    random = np.random.default_rng(1)
    grades = random.integers(1, 6, (40, 1)) + random.integers(0, 2, (40, 3))
    pd.DataFrame(grades, columns=["rater1", "rater2", "llm"]).to_csv("grades.csv", index=False)


def figures_of(name):
    """What the page's commands must print for these tables, computed without the package."""
    means = pd.read_csv("scores.csv").pivot_table("score", "essay", "condition")
    gain, winners = means["expand"] - means["original"], pd.read_csv("pairs.csv")["winner"]
    grades = pd.read_csv("grades.csv")
    qwk = cohen_kappa_score(
        grades["rater1"], grades["llm"], labels=range(1, 7), weights="quadratic"
    )
    wins = winners.map({"variant": 1, "tie": 0.5, "original": 0}).mean()
    return {
        "tutorials/statistician": [r"Days +10\.467 ", r"expand +6 +\+1\.50 "],
        "how-to/fit": [rf"expand +20 +\+{gain.mean():.2f} "],
        "how-to/questions": [
            rf"H1 length: expand +\w+ +\+{gain.mean() / 6.2:.2f} .* SD ",
            rf"(?s)Bayesian.*\nexpand +\+{gain.mean():.2f} ",
            rf"expand +10 +{wins:.1%} ",
        ],
        "how-to/audit": [r"factor\(period\)2 +-0\.99", r"Days +10\.467"],  # as lme4 prints them
        "how-to/power": [
            rf"expand +judge-1 +20 +{gain.ne(0).sum()} .* {gain.std() / 35**0.5:.2f} "
        ],
        "how-to/agreement": [rf"\nllm +{qwk:.3f} +\["],
        "reference/python": ["H1 length"],
        "reference/r": [rf"expand +20 +{gain.mean():.3f}"],
    }[name]


@pytest.mark.filterwarnings("ignore::FutureWarning:arviz")
@pytest.mark.parametrize("name", TABLE_PAGES)
def test_a_page_runs_and_prints_what_it_shows(name, rscript, capsys):
    printed = ""
    for language, code in blocks(page(name)):
        if language == "sh":
            for program, *arguments in map(shlex.split, code.splitlines()):
                if program == "Rscript":
                    rscript(*arguments)
                else:
                    printed += (output := invoke(*arguments).stdout)
                    assert "---" in output, f"{arguments} printed no table"
        elif language == "csv":
            Path("wide.csv").write_text(code)
        elif language == "python":
            exec(code, {})
            printed += capsys.readouterr().out
        elif language == "r":
            printed += rscript("-e", code)
        elif language == "text":
            assert code in printed
    assert [figure for figure in figures_of(name) if not re.search(figure, printed)] == [], printed


def test_the_worked_analysis_recovers_what_it_plants_and_matches_python(rscript):
    script = ROOT / "analysis" / "worked_analysis.R"

    def effect(output, judge, condition):
        row = re.search(rf"{judge} +{condition} +\d+ +(\S+) +(\S+) +(\S+)", output)
        return [float(figure) for figure in row.groups()]

    simulated = rscript(script)
    for condition, planted in {"expand": 3, "compress": -4.5, "template": 0}.items():
        assert effect(simulated, "pooled", condition)[0] == pytest.approx(planted, abs=0.65)
    assert simulated.count("supported") == 3
    python = ps.fit("scores.csv").effects.loc[0, ["estimate", "ci_low", "ci_high"]]
    given = effect(rscript(script, "scores.csv"), "judge-1", "expand")
    assert given == pytest.approx(list(python), abs=0.006)
