import gc
import os
import re

import pytest
from hypothesis.internal.conjecture import providers
from shared_work import share_programs

from ruleengine.bots import levels
from ruleengine.i18n.user_locale import LOCALE_VARIABLES
from ruleengine.native.learning import network

_BROWSER_MODULES = pytest.StashKey[set]()

_REPEATS = re.compile(
    r"""
    (test_agreement|test_damage|test_openspiel|test_pettingzoo|test_observations|test_scene
      |test_results|test_lowering|test_properties|test_carrying_unchanged)
      \.py::.*\[.*(high_honour|hungry_wolves|pack_leader)
    | test_(properties|carrying_unchanged|observations)\.py::.*\[(backgammon|chess|reversi)
    | test_properties\.py::.*\[(kungfu_king-3|kungfu_hedgehog-[45])\]
    | test_(damage|openspiel|pettingzoo)\.py::.*\[kungfu_king_round_rules
    | holds_still_and_fits\[kungfu_hedgehog
    | a_bot_play_a_whole_game\[king
    | the_whole_tree\[liars_dice
    | unedited_it_is_the_same_game\[.*(high_honour|pack_leader)
    | cover_a_known_share.*\[connect_four
    | nash_conv_of_uniform_play\[goofspiel
    """,
    re.VERBOSE,
)
"""Slow cases that repeat a check on a similar game. They run only with `RULEENGINE_FUZZ` set."""

# As the command line does. Collecting and running tests makes many objects and little garbage.
gc.set_threshold(50_000)


def pytest_collection_modifyitems(config, items):
    """Leaves out the repeats. Modules that use the browser come first.

    They can then share one Chromium, and the run ends with short tests, which keep all cores busy.
    """
    if not os.environ.get("RULEENGINE_FUZZ"):
        config.hook.pytest_deselected(items=[i for i in items if _REPEATS.search(i.nodeid)])
        items[:] = [item for item in items if not _REPEATS.search(item.nodeid)]
    modules = {item.path for item in items if "browser" in getattr(item, "fixturenames", ())}
    config.stash[_BROWSER_MODULES] = modules
    items.sort(key=lambda item: item.path not in modules)


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays to the end, so no collection need look at it.


@pytest.fixture(scope="session")
def _chromium():
    from browser_support import SharedBrowser

    shared = SharedBrowser()
    yield shared
    shared.close()


@pytest.fixture(scope="module")
def browser(_chromium):
    """Chromium. What a module leaves open in it is closed afterwards."""
    chromium = _chromium.open()
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture(scope="module", autouse=True)
def _no_idle_browser(request):
    modules = request.config.stash[_BROWSER_MODULES]
    if modules and request.path not in modules:
        request.getfixturevalue("_chromium").close()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Compiled games stay out of the user's cache, and no earlier run can affect this one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEENGINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        # Many tests start the command, which is slow if each must compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _quick_builds():
    """C compiles several times as fast unoptimised. `optimised` gives the build that users get."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEENGINE_CFLAGS", "-O0")
        # The network is compiled once, and every training then spends most of its time in it.
        patch.setattr(network, "_VECTOR_FLAGS", [(*f, "-O2") for f in network._VECTOR_FLAGS])
        share_programs(patch)
        yield


@pytest.fixture
def optimised(monkeypatch):
    monkeypatch.delenv("RULEENGINE_CFLAGS")


@pytest.fixture(scope="session", autouse=True)
def _same_examples():
    """Hypothesis would mix in constants from the modules that this worker has imported so far.

    Those depend on which tests it has taken, and so on the machine's load.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "is_local_module_file", lambda file: False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _english_locale():
    """Commands speak English, here and in child processes, whatever the user's locale."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(LOCALE_VARIABLES[0], "en")
        yield


@pytest.fixture(autouse=True)
def opponent_that_needs_no_training(monkeypatch):
    """`play` without `--bots` starts no training. A module that tests that overrides this."""
    monkeypatch.setattr(levels, "usual_opponent", lambda program: "mcts")
