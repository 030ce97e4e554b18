import shutil

import pytest

from probe_stats.core.resources import DATA
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.results.findings import find
from support import invoke
from support.browser import browser, visit  # noqa: F401
from support.bundles import stored_findings, unpacked  # noqa: F401
from support.rehearsal import Rehearsal, small_asap

SMALL = """
[gate]
held_out = 20
development = 10
[hypotheses]
robustness_essays = 4
[teachers]
essays = 8
conditions = ["expand", "typos"]
"""


@pytest.fixture(scope="session")
def asap(tmp_path_factory):
    return small_asap(tmp_path_factory.mktemp("asap"))


def begin(study):
    study.start(more=SMALL)
    study("corpus", "import", DATA / "sample" / "essays.csv")
    return study


@pytest.fixture
def fresh(tmp_path, asap):
    """Judges, a rewriter and twelve essays that may not be published."""
    with Rehearsal(tmp_path / "研究 一", invoke, asap) as study:
        yield begin(study)


@pytest.fixture(scope="session")
def finished(tmp_path_factory, asap):
    """Run to its bundle, with names and a key where a careless user leaves them. Read only."""
    with Rehearsal(tmp_path_factory.mktemp("finished") / "study", invoke, asap) as study:
        begin(study)
        with (study.root / "study.toml").open("a", encoding="utf-8") as file:
            file.write("# T1 是某甲老师, key sk-pasted-by-mistake\n")
        study.said = [study("run", "--asap", asap).output]
        study.approve_all(reviewer="某乙老师")
        study.said.append(study("run").output)
        study.rate_all(note="某丙老师的备注")
        study.approve_all(reviewer="某乙老师", spot_check=5)
        study("bundle")
        yield study


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.root, tmp_path / "copy")


@pytest.fixture(scope="session")
def found(finished):
    study = StudyFolder(finished.root)
    return find(study, read_receipts(study))[0]
