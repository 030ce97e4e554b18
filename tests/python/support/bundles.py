"""For the tests that forge a bundle. A conftest.py imports the fixture."""

import shutil

import pytest

from probe_stats.study.bundle import verify
from probe_stats.study.results.findings import find
from probe_stats.study.results.stamp import records_hash

_REFITS = {}


@pytest.fixture
def unpacked(finished, tmp_path, monkeypatch):
    """The finished study's bundle. `verify` fits it again only if its records were forged."""

    def find_once(study, receipts):
        if (key := records_hash(study)) not in _REFITS:
            _REFITS[key] = find(study, receipts)
        return _REFITS[key]

    monkeypatch.setattr(verify, "find", find_once)
    shutil.unpack_archive(finished.root / "results" / "bundle.zip", tmp_path / "unpacked")
    return tmp_path / "unpacked"
