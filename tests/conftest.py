import pytest

from ruleengine.bots import levels
from ruleengine.i18n.user_locale import LOCALE_VARIABLES


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Compiled games stay out of the user's cache, and no earlier run can affect this one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEENGINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        # Many tests start the command, which is slow if each must compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _english_locale():
    """Commands speak English, here and in child processes, whatever the user's locale."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(LOCALE_VARIABLES[0], "en")
        # Many tests start the command, which is slow if each must compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(autouse=True)
def opponent_that_needs_no_training(monkeypatch):
    """`play` without `--bots` starts no training. A module that tests that overrides this."""
    monkeypatch.setattr(levels, "usual_opponent", lambda program: "mcts")
