"""A record replays by its own copy of the rules, however the game's files wrote its questions."""

import pytest
from release_support import play

import ruleengine
from ruleengine.records import Parted, make_record, recorded_game, replay

HEAD = "format: 1\nname: Picks\nplayers: 2\nstate: {x: 0}\nscore: x\n"
LISTED = """pieces: {card: {from: cards.csv, fields: {effect(p): nothing}}}
zones: {deck: card}
play: deck.top.effect(players.first)
"""
TWO = "x = choose(p, 1..3) + choose(p, 5..6)"
ASK = "- ask: p\n  choose: {n: 1..2}\n  then: x += n\n"
GAMES = {
    "one line": (f"play:\n  - let p = players.first\n  - {TWO}\n", None),
    "one cell": (LISTED, TWO),
    "steps in a cell": (LISTED, ASK * 2),
    "an alias of a step": (
        "play:\n  - &a {ask: players.first, choose: {n: 1..2}, then: x += n}\n  - *a\n",
        None,
    ),
    "an alias of a line": ("play:\n  - &a x += choose(players.first, 1..3)\n  - *a\n", None),
}


def played(folder, name):
    rules, cell = GAMES[name]
    (folder / "picks.yaml").write_text(HEAD + rules, "utf-8")
    (folder / "cards.csv").write_text(f'id,effect\nace,"{cell}"\n', "utf-8")
    return play(ruleengine.load(folder / "picks.yaml"), 1)[0]


@pytest.mark.parametrize("name", GAMES)
def test_two_questions_written_in_one_place_replay(name, tmp_path):
    state = played(tmp_path, name)
    record = make_record(state)
    first, second = (answer["question"] for answer in record["answers"])
    assert second == (first if "alias" in name else f"{first}_2")
    assert replay(record, recorded_game(record)).scores == state.scores


def test_the_first_release_gave_the_questions_in_a_cell_one_id(tmp_path):
    state = played(tmp_path, "one cell")
    record = make_record(state)
    record["answers"][1]["question"] = record["answers"][0]["question"]
    for game in (state.game, recorded_game(record)):
        assert replay(record, game).scores == state.scores


def test_other_rules_must_ask_the_very_same_question(tmp_path):
    record = make_record(played(tmp_path, "an alias of a line"))
    rules = "play: [x += 1, 'x += choose(players.first, 1..3)', 'x += choose(players.first, 1..3)']"
    (tmp_path / "edited.yaml").write_text(HEAD + rules, "utf-8")
    with pytest.raises(Parted, match=r"the rules ask `play\.number_2`"):
        replay(record, ruleengine.load(tmp_path / "edited.yaml"))
