"""The scenarios of the first release stand for those that users have written for bundled games.

If one fails, mend the code or the bundled game, and never these files.
"""

import shutil
from pathlib import Path

import pytest
from cli_support import run

FIXTURES = Path(__file__).with_name("release1_scenarios")
GAMES = Path(__file__).parents[2] / "games"
FILES = sorted(path.relative_to(FIXTURES).as_posix() for path in FIXTURES.rglob("*.yaml"))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Today's bundled games, with the released scenarios in place of their own."""
    folder = shutil.copytree(GAMES, tmp_path_factory.mktemp("released") / "games")
    return shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)


@pytest.mark.parametrize("name", FILES)
def test_a_released_scenario_passes_with_todays_game(games, name):
    result = run("test", games / name)
    assert result.status == 0, result.out
    assert "passed, 0 failed" in result.out
