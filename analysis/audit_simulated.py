"""Audit seeded, awkward designs, and count how often the engines agree.

    ./run exec python analysis/audit_simulated.py [DESIGNS]

The designs are small and unbalanced, with true variances that are often zero and columns whose
scales span twelve orders of magnitude. Both engines fit the same model, so any "disagree" is false.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))

from probe_stats.analyses.audit import audit
from support.mixed_models import awkward_design


def main(designs: int = 300) -> None:
    counts: Counter[str] = Counter()
    for seed in range(designs):
        frame, formula, ml = awkward_design(seed)
        result = audit(frame, formula, ml=ml)
        counts.update([result.check, *["singular"] * result.singular])
        counts["lmer's default short"] += any("short of the best" in n for n in result.notes)
        if result.check != "agree":
            print(f"seed {seed}, {formula}: {result.check}: {result.reason}", flush=True)
    print(f"{designs} designs:", ", ".join(f"{n} {name}" for name, n in counts.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
