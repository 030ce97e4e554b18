"""For the tests that forge a bundle. A conftest.py imports the fixtures."""

import shutil

import pytest

from probe_stats.study.bundle import verify
from probe_stats.study.results import analyze
from probe_stats.study.results.findings import find
from probe_stats.study.results.stamp import records_hash

_REFITS = {}


@pytest.fixture
def stored_findings(monkeypatch):
    """`analyze` and `verify` fit only records that no earlier test of this kind has fitted."""

    def find_once(study, receipts):
        if (key := records_hash(study)) not in _REFITS:
            _REFITS[key] = find(study, receipts)
        return _REFITS[key]

    for module in (analyze, verify):
        monkeypatch.setattr(module, "find", find_once)


@pytest.fixture
def unpacked(finished, tmp_path, stored_findings):
    """The finished study's bundle. `verify` fits it again only if its records were forged."""
    shutil.unpack_archive(finished.root / "results" / "bundle.zip", tmp_path / "unpacked")
    return tmp_path / "unpacked"
