import pytest


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Compiled games stay out of the user's cache, and no earlier run can affect this one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEENGINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
