"""Audit seeded, awkward designs, and measure how often the clustered SE draws its warning.

    ./run exec python analysis/audit_simulated.py [DESIGNS] [RUNS]

The designs are small and unbalanced, with true variances that are often zero and columns whose
scales span twelve orders of magnitude. Both engines fit the same model, so any "disagree" is false.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

from probe_stats.workflow.audit import audit
from support.mixed_models import awkward_design, single_calls


def main(designs: int = 300, runs: int = 100) -> None:
    counts: Counter[str] = Counter()
    for seed in range(designs):
        frame, formula, ml = awkward_design(seed)
        result = audit(frame, formula, ml=ml)
        counts.update([result.check, *["singular"] * result.singular])
        counts["lmer's default short"] += any("short of the best" in n for n in result.notes)
        if result.check != "agree":
            print(f"seed {seed}, {formula}: {result.check}: {result.reason}", flush=True)
    print(f"{designs} designs:", ", ".join(f"{n} {name}" for name, n in counts.most_common()))

    for essays in (30, 100):
        for name, interaction_sd in (("right", 0), ("wrong", 1)):
            tables = (single_calls(seed, essays, interaction_sd) for seed in range(runs))
            results = (audit(table, "score ~ condition + (1 | essay)") for table in tables)
            warned = sum(result.fixed["se_parts"].any() for result in results)
            print(f"{essays} essays, {name} model: warned in {warned} of {runs} runs", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
