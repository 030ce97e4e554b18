import os
from pathlib import Path

import pytest
from hypothesis import settings

# As the command does. Idle BLAS threads spin, and starve the other test processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PROBE_STATS_LANGUAGE"] = "en"  # whatever the developer's locale

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """Real data that other people made. It lies outside the project."""
    folder = os.environ.get("PROBE_STATS_CORPORA")
    if not folder:
        pytest.skip("set PROBE_STATS_CORPORA to the folder of real corpora to run this test")
    return Path(folder)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("PROBE_STATS_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
