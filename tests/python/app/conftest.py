import pytest

from support.site import App


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """With one new study, which the module's tests share."""
    with App(tmp_path_factory.mktemp("app") / "study") as running:
        running.post("/", "new", title="Shared")
        yield running
