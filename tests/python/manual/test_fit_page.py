"""docs/fit.md's commands run on its table, and print what it shows."""

import shlex
import subprocess

import pandas as pd

from probe_stats.core.r.install import find_r
from support import invoke
from support.manual import blocks, page


def test_the_page_runs_and_names_every_column_and_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page("fit")
    printed = ""
    for language, code in blocks(text):
        if language == "csv":
            (tmp_path / "scores.csv").write_text(code)
        elif language == "text":
            assert code in printed
        else:
            for program, *arguments in map(shlex.split, code.splitlines()):
                if program == "Rscript":
                    subprocess.run([find_r().with_name(program), *arguments], check=True)
                else:
                    printed += invoke(*arguments).stdout
    columns = pd.read_csv("results/effects.csv").columns.str.removesuffix("_statsmodels")
    for name in [*columns, *(path.name for path in (tmp_path / "results").iterdir())]:
        assert f"`{name}`" in text
