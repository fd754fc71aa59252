"""Records of games whose rules changed on the way."""

import json
from pathlib import Path

import pytest
from cli_support import run
from engine.edited_games import MARKET, bids, edited, give, market
from engine.playing import finish, known_to_each
from helpers import keys
from native_support import needs_compiler

from ruleengine import DefinitionError
from ruleengine.bots import Seat, make_bot
from ruleengine.cli.terminal.match import CannotUndo, Match
from ruleengine.engine.changes import carried_on
from ruleengine.records import (
    Parted,
    make_record,
    read_record,
    recorded_game,
    replay,
    replay_steps,
    write_record,
)

RELEASE_1 = Path(__file__).parents[1] / "compatibility/release1/records"
DEARER = ("worth: 2", "worth: 5")
WITH_ASPS = ("      - {id: ant", "      - {id: asp, copies: 2}\n      - {id: ant")


def changed_thrice():
    """A sells a bee for 12 and B one for 15. Then two changes come with no answer between."""
    state = give(carried_on(market("sell bee"), edited(MARKET, *DEARER)), "sell bee")
    state = carried_on(state, edited(MARKET, *WITH_ASPS))
    return carried_on(state, edited(MARKET, *WITH_ASPS, "{worth: 1", "{worth: 4"))


@pytest.fixture
def file(tmp_path):
    write_record(make_record(changed_thrice(), ["random", "random"]), tmp_path / "game.json")
    return tmp_path / "game.json"


def test_the_record_stands_alone_and_is_written_again_as_it_was(file):
    record = read_record(file)
    assert [stretch["until"] for stretch in record["earlier_rules"]] == [1, 2, 2]
    state = replay(record, recorded_game(record))
    assert known_to_each(state) == known_to_each(changed_thrice())
    del record["checksum"]
    assert make_record(state, record["bots"]) == record
    assert give(state, "sell ant", "wait", "wait", "wait").scores == [16, 15]


def test_each_step_has_the_rules_of_its_time(file):
    record = read_record(file)
    states = list(replay_steps(record, recorded_game(record)))
    assert [len(state.earlier) for state in states] == [0, 1, 3]
    assert "earlier_rules" not in make_record(states[0])


def test_the_commands_replay_and_resume_it(file):
    assert run("replay", file).out.count("The rules changed here.") == 3
    compared = run("replay", file, "--set", "bee.worth=7")
    assert compared.status == 0 and "took over after 2 answers" in compared.out
    assert run("play", "--resume", file, "--json").status == 0
    finished = read_record(file)
    assert finished["result"] and len(finished["earlier_rules"]) == 3
    assert run("replay", file).status == 0


def test_undo_does_not_go_back_past_a_change(file):
    record = read_record(file)
    match = Match(list(replay_steps(record, recorded_game(record))), ["human", "human"])
    with pytest.raises(CannotUndo, match="the rules have changed"):
        match.undo(1)


def test_a_change_inside_together_replays():
    state = finish(bids()[1])
    record = json.loads(json.dumps(make_record(state)))
    assert known_to_each(replay(record, recorded_game(record))) == known_to_each(state)


def test_a_format_1_game_keeps_its_meaning_up_to_the_change():
    record = read_record(RELEASE_1 / "twin_guards.json")
    *_, waiting, _ = replay_steps(record, recorded_game(record))
    state = carried_on(waiting, waiting.game.in_format(2))
    state.apply(record["answers"][-1]["seat"], record["answers"][-1]["answer"])
    again = make_record(state)
    assert (again["format"], again["earlier_rules"][0]["format"]) == (2, 1)
    assert replay(again, recorded_game(again)).scores == record["result"]["scores"]


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda record: record["earlier_rules"][0].update(until=3), "rising order"),
        (lambda record: record["earlier_rules"][2].update(until=9), "rising order"),
        (lambda record: record["earlier_rules"][1].pop("rules"), "lacks `rules`"),
        (lambda record: record["earlier_rules"][1]["rules"].pop("play"), r"earlier_rules\[1\]"),
        (lambda record: record.update(format=1), "earlier_rules"),
    ],
)
def test_damage_is_located(file, damage, told):
    record = json.loads(json.dumps(make_record(changed_thrice())))
    damage(record)
    write_record(record, file)
    with pytest.raises(DefinitionError, match=told):
        recorded_game(read_record(file))


def test_rules_that_cannot_take_over_part_from_the_record(file):
    rules = edited(MARKET, "do: turn(p, round) for p in players", "do: say('x')")
    with pytest.raises(Parted, match="after 2 answers, the new rules cannot take over"):
        replay(read_record(file), rules)


@needs_compiler
def test_bots_that_think_in_c_take_up_the_position():
    _, state = bids()
    for name in ("trained@0.02s.1", "mcts:200"):
        bot = make_bot(name, state.game, "native")
        assert bot.choose(Seat(state, 1)).key in keys(state, 1)
    assert bot.choose(Seat(state, 1)).key == "3", "31 or 32 can lose to C's 33"
