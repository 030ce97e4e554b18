"""Repeat the study of docs/real-model.md, through the commands, against llama.cpp on port 8080.

    python analysis/real_model.py CORPORA FOLDER [--rewrites FILE] [--reviews FILE]
    python analysis/real_model.py CORPORA FOLDER --try-rewriter
    python analysis/real_model.py CORPORA FOLDER --card

CORPORA holds acea/essays.csv and asap/asap_sets_1_2.tsv (docs/validation.md). The study is made in
FOLDER, and a second run goes on where the first stopped. --rewrites is a table for
`variants import`; without it, only the scripted conditions are scored. --reviews has the columns
essay, condition, decision and failed_items, and is recorded as model-labelled.
--card probes the model instead, on ten essays and with one remedy.
--url ADDRESS is another server, and --essays N a smaller sample.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.probe import steps
from probe_stats.study.probe.judges import remedies
from probe_stats.study.review.export import export_review
from probe_stats.study.setup.settings import set_values

DESIGN = Path(__file__).with_suffix("")
PER_GRADE, ESSAYS = 17, 50
CARD_ESSAYS, CARD_CONTROLS = 10, 7
MODEL = "granite-3.3-2b-instruct-Q4_0"
REWRITER = f'\n[rewriter]\nprovider = "llama.cpp"\nmodel = "{MODEL}"\n'
COLUMNS = ["essay", "condition", "judge", "score", "model", "date"]


def run(*words: object, allowed: tuple[int, ...] = (0,)) -> int:
    print("$ probe-stats", *words, flush=True)
    status = subprocess.run([sys.executable, "-m", "probe_stats", *map(str, words)]).returncode
    if status not in allowed:
        sys.exit(status)
    return status


def shortest(corpora: Path, per_grade: int) -> pd.DataFrame:
    """The shortest essays of each grade, because a processor reads slowly."""
    essays = pd.read_csv(corpora / "acea" / "essays.csv")
    essays = essays.assign(length=essays["text"].str.len()).sort_values(["length", "essay"])
    essays = essays[~essays["text"].str[:30].duplicated()].groupby("human_score").head(per_grade)
    return essays.drop(columns="length").sort_values("essay")


def make_card(given: argparse.Namespace) -> None:
    """A dry run makes the study, which then gets the short prompt and token probabilities."""
    corpora, folder = given.corpora, given.folder
    with tempfile.TemporaryDirectory() as scratch:
        essays, remedy = Path(scratch, "acea.csv"), Path(scratch, "ignore.txt")
        shortest(corpora, 4).to_csv(essays, index=False)
        probe = (
            *("probe", essays, "--out", folder, "--preset", "llama.cpp", "--model", MODEL),
            *("--scale", 1, 9, "--human-scale", 1, 3, "--source", "ACEA"),
            *("--n", given.essays or CARD_ESSAYS, "--repeats", 1),
            *(("--url", given.url) if given.url else ()),
        )
        if not folder.exists():
            study = steps.start(folder, "zh")
            sizes = [("conditions", name, "essays") for name in study.config.controls]
            set_values(study, dict.fromkeys(sizes, CARD_CONTROLS))
            shutil.copy(DESIGN / "template.txt", folder / "prompts" / "scoring")
            run(*probe, "--dry-run")
        study = set_values(StudyFolder(folder), {("judges", MODEL, "probabilities"): True})
        remedy.write_text(dict(remedies(study))["ignore"], "utf-8")
        run(*probe, "--prompt", remedy, "--language", "en", "--yes")


def start(given: argparse.Namespace, more_settings: str = "") -> None:
    corpora, folder = given.corpora, given.folder
    if (folder / "freeze.json").exists():
        return
    run("init", folder, allowed=(0, 2))
    settings = (DESIGN / "study.toml").read_text("utf-8")
    served = 'provider = "llama.cpp"\n'
    address = f'base_url = "{given.url}"\n' if given.url else ""
    settings = (settings + more_settings).replace(served, served + address)
    (folder / "study.toml").write_text(settings, "utf-8")
    shutil.copy(DESIGN / "template.txt", folder / "prompts" / "scoring")
    shortest(corpora, PER_GRADE).to_csv(folder / "acea.csv", index=False)
    study = ("--study", folder)
    run("corpus", "import", folder / "acea.csv", "--human-scale", 1, 3, "--source", "ACEA", *study)
    run("corpus", "freeze", "--n", given.essays or ESSAYS, "--reserve", 0, *study)


def review(folder: Path, reviews: Path) -> None:
    waiting = export_review(StudyFolder(folder)).variants
    codes = pd.DataFrame(
        [(code, variant.essay, variant.condition) for code, variant in waiting.items()],
        columns=["code", "essay", "condition"],
    )
    if len(decided := codes.merge(pd.read_csv(reviews)).drop(columns=["essay", "condition"])):
        decided.to_csv(returned := folder / "forms" / "reviewed.csv", index=False)
        run("review", "import", returned, "--model-labelled", "--study", folder)


def make_study(given: argparse.Namespace) -> None:
    corpora, folder, rewrites, reviews = given.corpora, given.folder, given.rewrites, given.reviews
    study = ("--study", folder)
    if given.try_rewriter:
        start(given, REWRITER + "concurrency = 4\ntimeout = 3600\nmax_tokens = 1200\n")
        run("perturb", "--conditions", "compress", "--n", 4, *study, allowed=(0, 4))
        return
    start(given)
    run("perturb", "--conditions", "template,typos,shuffle,off-topic,layout", *study)
    if rewrites:
        run("variants", "import", rewrites, *study)
    if reviews:
        review(folder, reviews)
    run("register", *study)
    failed = run("gate", corpora / "asap" / "asap_sets_1_2.tsv", *study, allowed=(0, 4))
    # A pilot needs no pass, and is exploratory.
    run("score", *["--pilot", "--on-sample"] * bool(failed), *study)
    scores = pd.read_csv(folder / "results" / ("pilot_scores.csv" if failed else "scores.csv"))
    scores = scores.dropna(subset="score").assign(date=lambda s: s["called_at"].str[:10])
    scores[COLUMNS].to_csv(folder / "granite.csv", index=False)
    originals = scores.query("condition == 'original'")[["score", "human_score"]]
    print(originals["score"].describe(), originals.corr("spearman"), sep="\n")
    run("fit", folder / "granite.csv", "--verdicts", "--human-sd", 0.8, "--scale", 1, 9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rewrites", type=Path)
    parser.add_argument("--reviews", type=Path)
    parser.add_argument("--try-rewriter", action="store_true")
    parser.add_argument("--card", action="store_true")
    parser.add_argument("--url")
    parser.add_argument("--essays", type=int)
    given = parser.parse_args()
    (make_card if given.card else make_study)(given)
