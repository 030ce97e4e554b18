"""The commands of the pages on a whole study run as they are written."""

import re
import shutil

import pandas as pd

from probe_stats.core.resources import DATA
from probe_stats.core.tables import write_csv
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key
from probe_stats.study.review.export import export_review
from support import invoke
from support.manual import commands
from support.studies import essay_text


def test_the_short_way_to_a_bundle_that_a_replicator_checks(fresh, asap, monkeypatch):
    # Two conditions are enough, and each one costs time in every analysis.
    settings = (fresh.root / "study.toml").read_text("utf-8")
    settings = re.sub(
        r"(?m)^(compress|idioms|template|shuffle|off-topic|layout) = .*", "", settings
    )
    fresh.root = here = fresh.root.with_name("my-study")
    here.mkdir()
    monkeypatch.chdir(here)
    first, *rest = commands("how-to/study")
    invoke(*first)
    (here / "study.toml").write_text(settings, "utf-8")
    shutil.copy(asap, "asap.tsv")
    pd.read_csv(DATA / "sample" / "essays.csv").to_excel("essays.xlsx", index=False)
    for command in rest:
        if command[0] == "review":
            rows = [[code, "approve"] for code in export_review(StudyFolder(here)).variants]
            write_csv(here / "review.csv", ["code", "decision"], rows)
            fresh.learn()
        elif command[0] == "rate":
            slots = read_key(StudyFolder(here)).slots.items()
            rows = [[code, 30 + n % 7] for n, (code, s) in enumerate(slots) if s.teacher == "T1"]
            write_csv(here / "scores-T1.csv", ["code", "score"], rows)
        invoke(*command)
    assert "T1" in set(pd.read_csv("results/effects.csv")["judge"])
    assert commands("how-to/publish") == rest[-1:]

    monkeypatch.chdir(here.parent)
    shutil.copy(here / "study.zip", "study.zip")
    shutil.copy(asap, "asap.tsv")
    for command in commands("tutorials/replicator"):
        invoke(*command)
    assert pd.read_csv("comparison/differences.csv")["estimate"].abs().max() < 1e-9

    monkeypatch.chdir(here)
    for command in commands("how-to/report"):
        invoke(*command)
    assert 'lang="en"' in (here / "results" / "report.html").read_text("utf-8")


def test_step_by_step(fresh, asap, monkeypatch):
    monkeypatch.chdir(fresh.root)
    shutil.copy(asap, "training_set_rel3.tsv")
    fresh("corpus", "freeze")
    for_the_pilot = [[f"pilot-{n}", "坚持", essay_text(n)] for n in range(10)]
    write_csv(fresh.root / "more.csv", ["essay", "title", "text"], for_the_pilot)
    fresh("corpus", "import", "more.csv")
    for command in commands("how-to/gate", "how-to/variants"):
        if command[0] == "variants":
            rows = [[v.essay, v.condition, v.text] for v in StudyFolder(fresh.root).variant_log]
            write_csv(fresh.root / "variants.csv", ["essay", "condition", "text"], rows[:3])
        invoke(*command)
    fresh.approve_all()
    fresh("register")
    for command in commands("how-to/score"):
        invoke(*command)
    assert len(pd.read_csv("results/pilot_scores.csv")["essay"].unique()) == 10
    assert pd.read_csv("results/scores.csv")["score"].notna().all()
