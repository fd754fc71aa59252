"""A game for 4 or 6 players is never offered, played or shown for 5."""

import pytest

from ruleengine import DefinitionError, load
from ruleengine.definition import read_game
from ruleengine.lab.studies.sweep import GameSetup
from ruleengine.language import Compiler, check
from ruleengine.sheet import rules_sheet
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.web.tables.game_file import GameFile

GAME = "format: 1\nname: Pairs\nplayers: {values: [6, 4], default: 6}\nplay: []\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "pairs.yaml").write_text(GAME)
    return tmp_path / "pairs.yaml"


def test_the_count_between_is_refused(path):
    assert load(path).players == 6
    with pytest.raises(DefinitionError, match="pairs is for 4 or 6 players, not 5"):
        load(path, players=5)


def test_the_default_must_be_listed(path):
    path.write_text(GAME.replace("default: 6", "default: 5"))
    assert [found.code for found in check(read_game(path))] == ["out-of-range"]


def test_the_tools_use_only_the_listed_counts(path):
    document = read_game(path)
    lab = GameSetup(document, None, {}, None)
    for vary in ("players", "players=4..6"):
        assert list(lab.axes([vary])["players"]) == [4, 6]
    assert {setup.players for setup in Setups(document).corners()} == {4, 6}
    assert GameFile(str(path), None, {}, None).setup({}, None)["players"] == [4, 6]
    assert "4 or 6" in repr(rules_sheet(document, Compiler(document).program()))
