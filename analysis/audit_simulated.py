"""Audit seeded, awkward designs, and count how often the engines agree.

    ./run exec python analysis/audit_simulated.py [DESIGNS] [--glmm | --structures | --coverage]

The designs are small and unbalanced, with true variances that are often zero and columns whose
scales span twelve orders of magnitude. Both engines fit the same model, so any "disagree" is false.

--structures draws diag(), cs() and ar1() terms. --coverage draws ordinary designs with these terms,
and holds the second engine's figures against the truth.

A GLMM is audited as glmer's default fit, or from its table if glmer fails. The largest gaps of the
GLMMs, as shares of their tolerances, are what those tolerances were set from.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

import numpy as np
import pandas as pd

from audit_models import verdict
from probe_stats.auditing.api import audit
from probe_stats.auditing.design import build_design
from probe_stats.auditing.engines.linear import Likelihood
from probe_stats.auditing.engines.search import QUICK, starts
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.core.errors import InputError
from support.mixed_models import (
    awkward_design,
    awkward_glmm,
    awkward_structure,
    repeated_measures,
    structured_covariance,
)
from support.plain_r import run_r


def linear(designs: int, draw: Callable[[int], tuple]) -> None:
    counts: Counter[str] = Counter()
    for seed in range(designs):
        frame, formula, ml = draw(seed)
        result = audit(frame, formula, ml=ml)
        counts.update([result.check, *["singular"] * result.singular])
        counts["lmer's default short"] += any("short of the best" in n for n in result.notes)
        if result.check != "agree":
            print(f"seed {seed}, {formula}: {result.check}: {result.reason}", flush=True)
    print(f"{designs} designs:", ", ".join(f"{n} {name}" for name, n in counts.most_common()))


def coverage(runs: int) -> None:
    """30 groups; x varies within them, and arm between them."""
    for kind, sds, rho, repeats in [("ar1", [2] * 6, 0.7, 1), ("cs", [1, 1.5, 2], 0.4, 2)]:
        formula, rows = read_formula(f"y ~ x + arm + {kind}(0 + t | g)"), []
        for seed in range(runs):
            frame = repeated_measures(seed, structured_covariance(kind, sds, rho), 30, repeats)
            design = build_design(read_model(frame, formula, (), True))
            with np.errstate(all="ignore"):
                fit = Likelihood(design).maximise(starts(design.standard, QUICK)).as_fit("", design)
            ends, (term,) = pd.DataFrame(fit.fixed.rows()), fit.random.values()
            held = (ends["ci_low"] < [0, 0.5, 0.3]) & (ends["ci_high"] > [0, 0.5, 0.3])
            found = np.sqrt(term.matrix.diagonal())
            rows.append([*held[1:], found[-1], term.matrix[-1, -2] / found[-1] / found[-2]])
        names = ["covers x", "covers arm", f"last SD ({sds[-1]})", f"correlation ({rho})"]
        print(
            f"{kind}, means of {runs}\n{pd.DataFrame(rows, columns=names).mean().to_string()}",
            flush=True,
        )


def generalised(designs: int, folder: Path) -> None:
    drawn, lines = [awkward_glmm(seed) for seed in range(designs)], []
    for seed, (frame, formula, family, link) in enumerate(drawn):
        frame.to_csv(folder / f"{seed}.csv")
        fit = f'lme4::glmer({formula}, read.csv("{seed}.csv"), {family}("{link}"))'
        lines.append(f'try(saveRDS({fit}, "{seed}.rds"))')
    run_r("\n".join(lines), folder)
    counts: Counter[str] = Counter()
    for seed, (frame, formula, family, link) in enumerate(drawn):
        saved = folder / f"{seed}.rds"
        counts["glmer's default fails"] += not saved.exists()
        try:
            result = (
                audit(saved) if saved.exists() else audit(frame, formula, family=family, link=link)
            )
        except InputError as error:
            counts["refused"] += 1
            print(f"seed {seed}, {link}: refused: {error}", flush=True)
            continue
        counts.update([verdict(result), *["singular"] * result.singular])
        shares = []
        for name, table in (("engines", result.checks), ("stored", result.stored_checks)):
            kinds = table["quantity"].str.startswith("log").map({True: "loglik", False: "other"})
            largest = (table["gap"] / table["tolerance"]).groupby(kinds).max()
            shares += [f"{name} {kind} {share:.2g}" for kind, share in largest.items()]
        print(f"seed {seed}, {link}: {verdict(result)}; {'; '.join(shares)}", flush=True)
    print(f"{designs} designs:", ", ".join(f"{n} {name}" for name, n in counts.most_common()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="?", type=int, default=300)
    parser.add_argument("--glmm", action="store_true")
    parser.add_argument("--structures", action="store_true")
    parser.add_argument("--coverage", action="store_true")
    options = parser.parse_args()
    if options.glmm:
        with tempfile.TemporaryDirectory() as name:
            generalised(options.designs, Path(name))
    elif options.coverage:
        coverage(options.designs)
    else:
        linear(options.designs, awkward_structure if options.structures else awkward_design)
