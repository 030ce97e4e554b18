"""A 3,600-call study, killed with SIGKILL at 20 random moments. Fails if a reply is lost.

./run exec python analysis/scoring_kills.py
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from probe_stats.study.folder.calls import spend
from support.loopback import Loopback
from support.scoring import planted, ready_study, score_through_kills

CALLS, IN_FLIGHT = 3600, 32

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Loopback(planted, latency=0.05) as server:
        judges = {name: server.settings(model=name, concurrency=IN_FLIGHT // 2) for name in "ab"}
        study = ready_study(Path(folder), judges, essays=100, conditions=5, repeats=3, padding=57)
        repeated = score_through_kills(study, server, CALLS, IN_FLIGHT, kills=20)
        print(f"{CALLS:,} calls, each with one score and the right one; no recorded reply lost.")
        print(f"Requests repeated after each kill, of at most {IN_FLIGHT} in flight: {repeated}")
        print(f"Requests in all: {len(server.requests):,}")
        print("Charged:", {name: round(cost, 2) for name, cost in spend(study).by_purpose.items()})
