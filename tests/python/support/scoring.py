"""A study that is ready to score, written straight into its records, and what tests read back."""

import csv
import json
import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter

from probe_stats.collect.records import Essay, Measures, Variant, text_hash
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.records import Freeze, Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register
from probe_stats.study.scoring.asap import reference_qwk
from probe_stats.study.scoring.gate_state import Attempt, gate_log, gate_prompt, pipeline_hash
from probe_stats.study.scoring.scores import plan, score_rows, write_scores
from probe_stats.study.scoring.slots import setup_hash
from probe_stats.study.setup.init import init
from support import COMMAND

CONDITIONS = {
    "expand": '{ kind = "length", ratio = 1.3 }',
    "typos": '{ kind = "typos", per_100 = 1 }',
    "compress": '{ kind = "length", ratio = 0.7 }',
    "idioms": '{ kind = "idioms", factor = 2 }',
    "opening": '{ kind = "template" }',
}
_WAS = Measures(length=800, idiom_count=3)
_MEASURES = {
    "expand": Measures(length=1040, idiom_count=3),
    "typos": Measures(length=800, idiom_count=3, typo_count=8),
    "compress": Measures(length=560, idiom_count=3),
    "idioms": Measures(length=800, idiom_count=6),
    "opening": Measures(length=880, idiom_count=3),
}


def ready_study(root, judges, *, essays=2, conditions=1, repeats=1, top="", padding=1, ready=True):
    """`judges` maps names to TOML. `ready` adds the approvals, the registration and the gate."""
    names = list(CONDITIONS)[:conditions]
    top += "" if "drift_texts" in top else "\ndrift_texts = 0"
    settings = [
        f"format = 2\nrepeats = {repeats}\nscale = {{ min = 0, max = 60 }}\n{top}\n[conditions]",
        *(f"{name} = {CONDITIONS[name]}" for name in names),
        *(f"[judges.{name}]\n{table}" for name, table in judges.items()),
    ]
    study = init(root, settings="\n".join(settings))

    def text(number, version):
        return f"第{number}篇，第{version}稿。" + "读书使人明理，实践使人成长。" * padding

    originals = [
        Essay(essay=f"ID-{n:04}", title="谈读书", text=text(n, 0), human_score=30 + n % 21)
        for n in range(essays)
    ]
    variants = [
        Variant(
            essay=essay.essay,
            condition=name,
            text=text(n, version),
            method="import",
            original_hash=text_hash(essay.text),
            measures=_MEASURES[name],
            original_measures=_WAS,
        )
        for n, essay in enumerate(originals)
        for version, name in enumerate(names, 1)
    ]
    study.essay_log.append(*originals)
    study.variant_log.append(*variants)
    if ready:
        study.review_log.append(*map(approval, variants))
        ids = [essay.essay for essay in originals]
        freeze = Freeze(essays=ids, human_sd=6, human_sd_source="study.toml", seed=1)
        study.write_document("freeze.json", freeze)
        register(study)
        _record_passes(study)
    return study


def approval(variant):
    where = {"essay": variant.essay, "condition": variant.condition}
    return Review(**where, text_hash=text_hash(variant.text), decision="approve")


def _record_passes(study):
    for name, judge in study.config.judges.items():
        attempt = Attempt(
            id=name,
            judge=name,
            split="held-out",
            pipeline=pipeline_hash(judge, gate_prompt(study)),
            setup=setup_hash(study, judge, gate_prompt(study)),
            essay_set=2,
            essays=[str(n) for n in range(100)],
            reference=reference_qwk(study.config.gate),
            requested_model=judge.model or "",
            finished=True,
            passed=True,
            n_essays=100,
            qwk=0.8,
            ci_low=0.7,
            ci_high=0.9,
        )
        gate_log(study).append(attempt)


def edit(study, old, new, name="study.toml"):
    path = study.root / name
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return StudyFolder(study.root)


def marks(text):
    """The numbers of a text's essay and version; version 0 is the original."""
    return tuple(map(int, re.match(r"第(\d+)篇，第(\d+)稿", text).groups()))


def planted(request):
    """A reply whose score tells which text it was given for."""
    essay, version = marks(request.essays[0])
    return json.dumps({"reason": "论点明确。", "score": 10 + essay % 40 + version})


def planted_score(row):
    version = ["original", *CONDITIONS].index(row["condition"])
    return 10 + int(row["essay"].removeprefix("ID-")) % 40 + version


def rows(study, name="scores.csv"):
    with (study.results / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def rows_from_records(study, pilot=False):
    """The table of scores as the design now stands, without sending a call."""
    fresh = score_rows(study.config, plan(study, pilot), read_receipts(study))
    return rows(study, write_scores(study, fresh, pilot).name)


def recorded(study, purpose="score"):
    """The whole lines of calls.jsonl, read without the project's reader."""
    path = study.root / "calls.jsonl"
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [call for call in map(json.loads, lines) if purpose in (None, call["purpose"])]


def start_scoring(study, **options):
    command = [*COMMAND, "score", "--study", str(study.root)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, **pipes, **options)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.001)


def score_through_kills(study, server, calls, in_flight, kills, seed=1):
    """SIGKILL `score` at random moments, let it finish, and check what a kill must not do.

    Returns the number of requests repeated after each kill.
    """
    draws, repeated = random.Random(seed), []
    for moment in sorted(draws.sample(range(1, calls * 3 // 4), kills)):
        before, sent = recorded(study), len(server.requests)
        process = start_scoring(study)
        until = sent + max(moment - len(before), 1)
        wait_for(lambda until=until: len(server.requests) >= until, process)
        time.sleep(draws.uniform(0, 0.01))
        process.kill()
        process.communicate()
        assert process.returncode == (1 if sys.platform == "win32" else -signal.SIGKILL)
        time.sleep(0.2)  # requests already on the wire still reach the server
        after = recorded(study)
        assert after[: len(before)] == before
        repeated.append(len(server.requests) - sent - (len(after) - len(before)))
    before = recorded(study)
    process = start_scoring(study)
    output = process.communicate()
    assert process.returncode == 0, output
    final, table = recorded(study), rows(study)
    assert final[: len(before)] == before
    assert len(final) == len(table) == calls
    assert set(Counter(call["key"] for call in final).values()) == {1}
    assert all(float(row["score"]) == planted_score(row) for row in table)
    assert max(repeated) <= in_flight
    assert len(server.requests) - calls <= sum(repeated)
    return repeated
