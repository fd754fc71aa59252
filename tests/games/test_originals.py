"""Wreckers' Cove and Night Ferry: sound files, games that end, and secrets that keep."""

import csv
import random
from functools import cache

import helpers
import pytest

import ruleengine
from ruleengine.definition import read_game
from ruleengine.language import check

SETTINGS = [
    *(("wreckers_cove", players) for players in (2, 3, 4)),
    *(("night_ferry", players) for players in (3, 4, 5, 6)),
]


@cache
def game(name, players):
    return ruleengine.load(name, players=players)


def cove_cards():
    path = read_game("wreckers_cove").path.with_suffix(".csv")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["wreckers_cove", "night_ferry"])
def test_there_is_no_fault_or_warning_at_any_player_count(name):
    assert check(read_game(name)) == []


@pytest.mark.parametrize(("name", "players"), SETTINGS)
def test_random_games_end_with_a_winner(name, players):
    for seed in range(5):
        *_, state = helpers.play_randomly(game(name, players).start(seed), seed)
        assert state.winners


def test_the_card_list_has_twenty_different_effects():
    effects = {(card["Effect"], card["Strike"], card["Triggers"]) for card in cove_cards()}
    assert len(effects - {("", "", "")}) >= 20


def test_every_card_for_sale_can_be_bought_and_played():
    """Players who never end a turn early get through the stock, and so meet every card."""
    long_game = ruleengine.load("wreckers_cove", players=4, options={"tides": 20})
    told = ""
    for seed in range(3):
        state, chooser = long_game.start(seed), random.Random(seed)
        while not state.is_over:
            keys = helpers.keys(state, seat := state.to_act[0])
            eager = [key for key in keys if key.startswith(("play", "cash"))]
            state.apply(seat, chooser.choice(eager or [k for k in keys if k != "end_turn"] or keys))
        told += "\n".join(state.story(None))
    playable = [card["Name"] for card in cove_cards() if card["Kind"] in ("crew", "building")]
    assert [name for name in playable if f"plays {name}:" not in told] == []


def test_the_smugglers_or_the_crew_win_as_a_team():
    for seed in range(30):
        *_, state = helpers.play_randomly(game("night_ferry", 5).start(seed), seed)
        assert len(state.winners) == (3 if state.ending == "caught" else 2)


def test_what_the_ferry_offers_against_a_claim_depends_on_no_secret():
    """An onlooker who redraws every secret finds the same player asked, with the same answers."""
    compared = 0
    for seed in range(5):
        for state in helpers.play_randomly(game("night_ferry", 5).start(seed), seed):
            if state.is_over or "allow" not in helpers.keys(state, asked := state.to_act[0]):
                continue
            worlds = [state.clone(), state.sample((asked + 1) % 5, seed)]
            assert helpers.keys(worlds[1], asked) == helpers.keys(state, asked)
            for world in worlds:
                world.apply(asked, "allow")
            assert worlds[0].to_act == worlds[1].to_act or worlds[0].is_over or worlds[1].is_over
            compared += 1
    assert compared > 20
