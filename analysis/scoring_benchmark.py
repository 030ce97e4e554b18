"""How close `score` comes to the ideal time, and how soon a large study resumes.

    ./run exec python analysis/scoring_benchmark.py [--tiny]

Whole processes against a loopback server, which shares the machine. Takes about three minutes.
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from probe_stats.collect.calls import Reservation
from probe_stats.study.folder.calls import call_log, reservation_log
from probe_stats.study.scoring.scores import plan
from probe_stats.study.scoring.slots import study_prompt
from support.loopback import Loopback
from support.scoring import planted, ready_study, start_scoring

LATENCY, CONCURRENCY = 0.5, 32
SCORED, RESUMED = (1, 7) if "--tiny" in sys.argv else (200, 2000)  # essays
DESIGN = {"conditions": 5, "repeats": 3, "padding": 57}  # essays of about 800 characters


def run(study):
    """The start and end of a whole `score` process, and its peak memory in MB."""
    start = time.monotonic()
    process = start_scoring(study)
    peak = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            peak = int(line.split()[1]) / 1024 if line.startswith("VmHWM") else peak
        time.sleep(0.05)
    assert process.returncode == 0, process.communicate()
    return start, time.monotonic(), peak


def throughput(root):
    with Loopback(planted, latency=LATENCY) as server:
        judges = {"j": server.settings(concurrency=CONCURRENCY)}
        study = ready_study(root, judges, essays=SCORED, **DESIGN)
        start, end, peak = run(study)
        bodies = [request.body for request in server.requests]
        ideal = len(bodies) * LATENCY / CONCURRENCY
        print(f"{len(bodies):,} calls: ideal {ideal:.1f} s")
        print(
            f"  score      {end - start:.1f} s, {(end - start) / ideal:.3f} x ideal, {peak:.0f} MB"
        )
        sdk, start = openai.OpenAI(base_url=server.url, api_key="none"), time.monotonic()
        with ThreadPoolExecutor(CONCURRENCY) as pool:
            list(pool.map(lambda body: sdk.chat.completions.create(**body), bodies))
        plain = time.monotonic() - start
        print(f"  plain SDK  {plain:.1f} s, {plain / ideal:.3f} x ideal (no start-up, no record)")
    return list(call_log(study))[-1]


def resume(root, example):
    """All but 100 of the calls are on record already, each with its full request."""
    with Loopback(planted) as server:
        study = ready_study(root, {"j": server.settings()}, essays=RESUMED, **DESIGN)
        judge, prompt, slots = study.config.judges["j"], study_prompt(study), plan(study)
        for first in range(100, len(slots), 1000):
            calls = [
                example.model_copy(
                    update={
                        **slot.about,
                        "id": slot.key,
                        "request": {**example.request, "messages": slot.messages(judge, prompt)},
                    }
                )
                for slot in slots[first : first + 1000]
            ]
            call_log(study).append(*calls)
            reservation_log(study).append(*(Reservation(id=c.id, cost=c.cost) for c in calls))
        size = call_log(study).path.stat().st_size / 1e6
        start, end, peak = run(study)
        assert len(server.requests) == 100
        print(
            f"{len(slots):,} calls, {size:.0f} MB on record: first scoring request after "
            f"{server.requests[0].received - start:.1f} s, done after {end - start:.1f} s, "
            f"{peak:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        resume(Path(folder, "large"), throughput(Path(folder, "small")))
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[1]:.1f}")
