import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# As the command does. Idle BLAS threads spin, and starve the other test processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)
# As the R worker does: a short script loses more by compiling and collecting than it gains.
os.environ |= {"R_ENABLE_JIT": "0", "R_NSIZE": "3000k", "R_VSIZE": "100M"}
os.environ["PROBE_STATS_LANGUAGE"] = "en"  # whatever the developer's locale
for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):  # each client would read them all, for plain HTTP
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The slowest tests start first, so that the workers finish together. All others follow these.
SLOWEST_FIRST = ("finished", "whole_study", "test_analysis_scripts.py", "manual", "app", "forms")


@pytest.fixture(scope="session")
def corpora():
    """Real data that other people made. It lies outside the project."""
    folder = os.environ.get("PROBE_STATS_CORPORA")
    if not folder:
        pytest.skip("set PROBE_STATS_CORPORA to the folder of real corpora to run this test")
    return Path(folder)


@pytest.hookimpl(tryfirst=True)  # xdist 3.8 reads the marks in this same hook
def pytest_collection_modifyitems(config, items):
    """Tests that share a fixture go to one worker, so that it is built once.

    The finished study cannot be handed to another worker: its stand-ins are threads of this one.
    """
    if not hasattr(config, "workerinput"):
        return
    places = {}
    for item in items:
        group = "finished" if "finished" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
        names = (group, item.path.name, item.path.parent.name)
        places[item] = [slow not in names for slow in SLOWEST_FIRST]
    items.sort(key=places.get)


def pytest_collection_finish():
    gc.freeze()  # or each full collection of garbage walks through every library again


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("PROBE_STATS_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
