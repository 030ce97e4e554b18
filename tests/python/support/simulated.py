"""Small studies of the sample essays, with typos and simulated judges, scored and ready."""

import pandas as pd

import probe_stats as ps
from probe_stats.core.resources import DATA
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.register.register import register
from probe_stats.study.scoring.score import score
from probe_stats.study.setup.init import init
from support.studies import approve_all, write_rows

TYPOS = 'typos = { kind = "typos", per_100 = 1 }'
ESSAYS = pd.read_csv(DATA / "sample" / "essays.csv", dtype=str)


def simulated_judge(name, typos=-1, noise=0):
    settings = f'provider = "simulated"\nnoise = {noise}\neffects = {{ typos = {typos} }}'
    return f"[judges.{name}]\n{settings}\n"


def scored_study(root, judges, essays=slice(8), conditions=TYPOS, top=60, more=""):
    """The ids start again from 0 in every study, whichever essays it has."""
    head = f"format = 2\nrepeats = 2\n{more}\nscale = {{ min = 0, max = {top} }}"
    study = init(root, settings=f"{head}\n[conditions]\n{conditions}\n{judges}")
    texts = enumerate(ESSAYS["text"][essays])
    rows = [(n, text, top * (0.5 + n / 40), f"作文题 {n % 2}") for n, text in texts]
    header = ["essay", "text", "human_score", "task"]
    import_corpus(study, write_rows(root / "essays.csv", header, rows))
    freeze_corpus(study)
    ps.Study(root).perturb()
    register(approve_all(study))
    score(study)
    return study
