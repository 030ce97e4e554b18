"""Write a study and its bundle as today's code does, for a release to keep.

    ./run dev python tests/formats/make.py 2

The judges and the rewriter are stand-ins on this computer, so every score is made up.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from probe_stats.core.resources import DATA
from probe_stats.study.folder.config import FORMAT
from support import invoke
from support.rehearsal import Rehearsal, small_asap

SETTINGS = """\
format = {format}
title = "Made-up scores"
repeats = 2
scale = {{ min = 0, max = 60 }}
drift_texts = 3

[conditions]
expand = {{ kind = "length", ratio = 1.3 }}
typos = {{ kind = "typos", per_100 = 1 }}
shuffle = {{ kind = "shuffle", essays = 4 }}

[judges.stand-in]
{judge}
[judges.simulated]
provider = "simulated"
effects = {{ length = 2, typos = -0.3 }}

[rewriter]
{rewriter}
[gate]
held_out = 20

[hypotheses]
robustness_essays = 3

[questions]
cuts = [33, 42, 51]
contrasts = ["expand - typos"]

[teachers]
essays = 4
conditions = ["typos"]
"""
SOURCE = "model-written sample with model-labelled scores"


def run_study(study: Rehearsal) -> None:
    invoke("init", study.root)
    servers = {"judge": study.servers["stand-in-a"], "rewriter": study.servers["rewriter"]}
    settings = SETTINGS.format(format=FORMAT, **{k: v.settings() for k, v in servers.items()})
    (study.root / "study.toml").write_text(settings, "utf-8")
    essays = pd.read_csv(DATA / "sample" / "essays.csv")[:8].assign(task=["谈坚持", "谈选择"] * 4)
    for part, options in ((essays[:5], ["--publishable"]), (essays[5:], [])):
        part.to_csv(path := study.asap.with_name("essays.csv"), index=False)
        study("corpus", "import", path, "--source", SOURCE, *options)
    study("run", "--asap", study.asap)
    study.approve_all()
    study("run")
    study.rate_all()
    amended = settings.replace("robustness_essays = 3", "robustness_essays = 3\ntypo_ratio = 3")
    (study.root / "study.toml").write_text(amended, "utf-8")
    study("register", "--amend", "to show an amendment")


def main(name: str) -> None:
    folder = Path(__file__).with_name(name)
    if folder.exists():
        sys.exit(f"{folder} exists. A released format is never made again.")
    with tempfile.TemporaryDirectory() as scratch:
        with Rehearsal(Path(scratch, "study"), invoke, small_asap(Path(scratch))) as study:
            run_study(study)
            study("bundle", "--out", bundle := Path(scratch, "bundle.zip"))
        made_again = shutil.ignore_patterns("results", "forms", ".*")
        shutil.copytree(study.root, folder / "study", ignore=made_again)
        shutil.copy(bundle, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
