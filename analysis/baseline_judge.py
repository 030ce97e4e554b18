"""The baseline judge on real essays: its QWK on ASAP, and what typos and an opening do to it.

PROBE_STATS_CORPORA=DIR ./run exec python analysis/baseline_judge.py [--tiny]
"""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd

import probe_stats as ps
from probe_stats.collect.judges.kinds.baseline import predict, train
from probe_stats.effects.agreement.measures import measure_agreement
from probe_stats.study.corpus.entries import ASAP_SCALES
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.scoring.asap import REFERENCES, draw, read_asap
from probe_stats.study.scoring.score import score
from probe_stats.study.setup.init import init
from probe_stats.study.variants.perturb import Request, make_variants

CORPORA = Path(os.environ["PROBE_STATS_CORPORA"])
ACEA = CORPORA / "acea" / "essays.csv"
TESTED, TRAINED, PERTURBED = (20, [20], 24) if "--tiny" in sys.argv else (1000, [100, 500], 100)
POINTS_PER_GRADE = 30  # the grades 1 to 3 on a scale of 0 to 60
SETTINGS = """format = 2
repeats = 1
scale = {{ min = 0, max = 60 }}
human_sd = {human_sd}
[conditions]
typos = {{ kind = "typos", per_100 = 1 }}
template = {{ kind = "template" }}
[judges.baseline]
provider = "baseline"
"""


def asap():
    """Trained on the gate's development side, tested on its held-out side, in whole points."""
    for number in REFERENCES:
        essays, scale = (
            read_asap(CORPORA / "asap" / "asap_sets_1_2.tsv", number),
            ASAP_SCALES[number],
        )
        held = draw(essays, "held-out", TESTED)
        for size in TRAINED:
            known = draw(essays, "development", size)
            model = train([e.text for e in known], [e.human_score for e in known], "en")
            scores = map(round, predict(model, [e.text for e in held], scale))
            found = measure_agreement([e.human_score for e in held], scores, (scale.min, scale.max))
            print(
                f"ASAP set {number}, trained on {size}, tested on {found.n_essays:,}: "
                f"QWK {found.qwk:.3f} [{found.ci_low:.3f}, {found.ci_high:.3f}]"
            )


def acea(folder):
    """Scored as a pilot, since nobody reviews these variants."""
    human_sd = pd.read_csv(ACEA)["human_score"].std() * POINTS_PER_GRADE
    study = init(folder, settings=SETTINGS.format(human_sd=human_sd))
    import_corpus(study, ACEA, human_scale=(1, 3))
    freeze_corpus(study, PERTURBED)
    made = make_variants(study, Request()).made
    openings = [variant for variant in made if variant.condition == "template"]
    added = sum(v.measures.length for v in openings) / sum(
        v.original_measures.length for v in openings
    )
    path = score(study, pilot=True, on_sample=True).path
    originals = pd.read_csv(path).query("condition == 'original'")
    correlation = originals["score"].corr(originals["human_score"])
    print(f"\nACEA, {len(originals)} essays, on 0 to 60; SD of the corpus's grades {human_sd:.1f}")
    print(f"Cross-fitted scores against the grades: r = {correlation:.2f}")
    print(f"The openings add {added - 1:.1%} to the length")
    effects = ps.fit(path, human_sd=human_sd).effects
    shown = ["condition", "n_essays", "estimate", "ci_low", "ci_high", "estimate_sd", "p_holm"]
    print(effects[[*shown, "check"]].to_string(index=False, float_format="{:.3g}".format))


if __name__ == "__main__":
    asap()
    with tempfile.TemporaryDirectory() as scratch:
        acea(Path(scratch))
