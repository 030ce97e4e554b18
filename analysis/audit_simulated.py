"""Audit seeded, awkward designs, and count how often the engines agree.

    ./run exec python analysis/audit_simulated.py [DESIGNS] [--glmm]

The designs are small and unbalanced, with true variances that are often zero and columns whose
scales span twelve orders of magnitude. Both engines fit the same model, so any "disagree" is false.

A GLMM is audited as glmer's default fit, or from its table if glmer fails. The largest gaps of the
GLMMs, as shares of their tolerances, are what those tolerances were set from.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

from audit_models import verdict
from probe_stats.analyses.audit import audit
from probe_stats.errors import InputError
from support.mixed_models import awkward_design, awkward_glmm
from support.plain_r import run_r


def linear(designs: int) -> None:
    counts: Counter[str] = Counter()
    for seed in range(designs):
        frame, formula, ml = awkward_design(seed)
        result = audit(frame, formula, ml=ml)
        counts.update([result.check, *["singular"] * result.singular])
        counts["lmer's default short"] += any("short of the best" in n for n in result.notes)
        if result.check != "agree":
            print(f"seed {seed}, {formula}: {result.check}: {result.reason}", flush=True)
    print(f"{designs} designs:", ", ".join(f"{n} {name}" for name, n in counts.most_common()))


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
    options = parser.parse_args()
    if options.glmm:
        with tempfile.TemporaryDirectory() as name:
            generalised(options.designs, Path(name))
    else:
        linear(options.designs)
