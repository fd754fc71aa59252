"""What holds of every game, tried on the bundled ones."""

import json
import random
from collections import Counter, deque

import pytest
from engine.playing import (
    KUNG_FU,
    OTHERS,
    bundled,
    finish,
    known_to,
    known_to_each,
    result,
    step,
    truth,
)
from helpers import play_randomly
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ruleengine.bots import RandomBot, Seat
from ruleengine.engine.state.chance import Fixed
from ruleengine.lab.playing.simulation import play_out
from ruleengine.records import make_record, replay

every_game = pytest.mark.parametrize(("name", "players"), KUNG_FU + OTHERS)
simultaneous = pytest.mark.parametrize(
    ("name", "players"),
    [game for game in KUNG_FU if game != ("kungfu_hedgehog", 2)] + [("goofspiel", None)],
)


def seeded(examples):
    quick = settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
    )
    return lambda test: quick(given(seed=st.integers(0, 2**53))(test))


def states_of(game, seed):
    return [state.clone() for state in play_randomly(game.start(seed), seed)]


def midway(game, seed):
    return random.Random(seed).choice(states_of(game, seed)[:-1])


def check_pieces(state):
    program, position = state.game.program, state.position
    placed = [(piece, zone) for zone, pieces in enumerate(position.zones) for piece in pieces]
    assert sorted(placed) == list(enumerate(position.where))
    for table in program.tables:
        faces = Counter(position.faces[piece] for piece in table.pieces)
        assert faces == Counter(program.faces[piece] for piece in table.pieces)


@every_game
@seeded(3)
def test_a_game_ends_keeps_its_pieces_and_replays(name, players, seed):
    game = bundled(name, players)
    for state in play_randomly(game.start(seed), seed):
        check_pieces(state)
    assert state.to_act == [] and state.ending in game.program.endings
    again = replay(json.loads(json.dumps(make_record(state))), game)
    assert known_to(again, 0) == known_to(state, 0) and result(again) == result(state)


@pytest.mark.parametrize(("players", "total"), [(2, 36), (3, 42), (4, 48), (5, 50), (6, 50)])
@seeded(3)
def test_hedgehog_tokens_are_conserved(players, total, seed):
    for state in play_randomly(bundled("kungfu_hedgehog", players).start(seed), seed):
        values = state.view(None)["values"].values()
        held = [entry["value"] for entry in values if entry["name"] in ("tokens", "supply")]
        assert sum(held) == total and min(held) >= 0


@every_game
@seeded(3)
def test_a_sample_keeps_what_its_seat_knows_and_can_be_finished(name, players, seed):
    game = bundled(name, players)
    state, seat = midway(game, seed), seed % game.players
    drawn = state.sample(seat, seed)
    assert known_to(drawn, seat) == known_to(state, seat)
    assert known_to(drawn.sample(seat, seed + 1), seat) == known_to(state, seat)
    check_pieces(finish(drawn, seed))


@every_game
@seeded(2)
def test_a_clone_is_independent_and_has_the_same_future(name, players, seed):
    state = midway(bundled(name, players), seed)
    before = known_to(state, 0)
    twin = finish(state.clone(), seed)
    assert known_to(state, 0) == before
    assert known_to(finish(state, seed), 0) == known_to(twin, 0)


@every_game
@seeded(3)
def test_tracked_and_untracked_play_give_the_same_game(name, players, seed):
    game = bundled(name, players)
    state, bots = game.start(seed), [RandomBot() for _ in range(game.players)]
    while not state.is_over:
        seat = state.to_act[-1]
        state.apply(seat, bots[seat].choose(Seat(state, seat)))
    untracked = play_out(game, seed, ("random",) * game.players)
    assert untracked == (state.position.outcome, len(state.answers))


@every_game
@seeded(2)
def test_inspecting_changes_nothing_and_a_history_only_grows(name, players, seed):
    game = bundled(name, players)
    seat, history, chooser = seed % game.players, [], random.Random(seed)
    for state in play_randomly(game.start(seed), seed):
        if chooser.random() < 0.15:
            json.dumps(state.view(seat))
            state.sample(seat, seed)
            earlier, history = history, state.history(seat)
            assert history[: len(earlier)] == earlier
    untouched = finish(game.start(seed), seed)
    assert known_to(state, seat) == known_to(untouched, seat)
    assert state.history(seat)[: len(history)] == history


def at_together(game, seed):
    states = states_of(game, seed)
    waiting = [0] + [len(state.to_act) for state in states]
    entries = [s for s, before in zip(states, waiting, strict=False) if len(s.to_act) > 1 >= before]
    return random.Random(seed).choice(entries)


def inside(state, entry):
    """Whether the `together` that was running at `entry` still is."""
    return state.position.forks and state.position.log is entry.position.log


@simultaneous
@seeded(2)
def test_the_order_of_simultaneous_answers_changes_nothing(name, players, seed):
    entry, told = at_together(bundled(name, players), seed), []
    for pick in (min, max, random.Random(seed).choice):
        state, choosers = entry.clone(), {seat: random.Random(seed + seat) for seat in entry.to_act}
        while inside(state, entry):
            seat = pick(state.to_act)
            step(state, choosers[seat], [seat])
        told.append((known_to_each(state), truth(state)))
    assert told[0] == told[1] == told[2]


@simultaneous
@seeded(2)
def test_nothing_depends_on_the_secret_answers_of_others(name, players, seed):
    entry = at_together(bundled(name, players), seed)
    state, chooser = entry.clone(), random.Random(seed)
    seat = chooser.choice(entry.to_act)
    guess = known_to_each(entry.sample(seat, seed))
    while others := [other for other in state.to_act if other != seat]:
        step(state, chooser, others)
        assert known_to(state, seat) == known_to(entry, seat)
        assert known_to(state, None) == known_to(entry, None)
    assert known_to_each(state.sample(seat, seed)) == guess


def deal(order):
    return Fixed({f"deck 1.{depth}": card for depth, card in enumerate(order, 1)})


def replayed(state, seed, oracle):
    again = state.game.start(seed, oracle=oracle)
    for seat, action in state.answers:
        again.apply(seat, action)
    return again


@pytest.mark.parametrize("players", range(2, 7))
@seeded(6)
def test_nothing_in_hedgehog_depends_on_cards_that_the_seat_has_not_seen(players, seed):
    """The test follows the deck itself, by the rules, and then deals the unseen cards anew."""
    game, chooser = bundled("kungfu_hedgehog", players), random.Random(seed)
    order = ["meadow"] * 13 + ["scout", "rest"] * 3 + ["recall", "feint", "reinforce"] * 2
    chooser.shuffle(order)
    state, seat = game.start(seed, oracle=deal(order)), seed % players
    deck, seen = deque(range(1, 25)), set()  # The first card goes in the box.
    for _ in range(chooser.randrange(20, 120)):
        step(state, chooser)
        who, action = state.answers[-1]
        if deck and action.question.endswith(".technique"):
            seen |= {deck[0]} if action.key == "scout" and who == seat else set()
            deck.rotate(-(action.key == "feint"))
        left = len(state.view(None)["zones"]["deck"]["pieces"])
        seen |= {deck.popleft() for _ in range(len(deck) - left)}
        if state.is_over:
            break
    unseen = [card for at, card in enumerate(order) if at not in seen]
    chooser.shuffle(unseen)
    other_order = [card if at in seen else unseen.pop() for at, card in enumerate(order)]
    other = replayed(state, seed + 1, deal(other_order))
    assert known_to(other, seat) == known_to(state, seat)
    guesses = [each.sample(seat, seed) for each in (state, other)]
    assert truth(guesses[0]) == truth(guesses[1])
    assert known_to_each(guesses[0]) == known_to_each(guesses[1])


@every_game
@seeded(2)
def test_nothing_depends_on_the_seed_beyond_what_chance_has_given(name, players, seed):
    state = midway(bundled(name, players), seed)
    other = replayed(state, seed + 1, Fixed(make_record(state)["chance"]))
    assert known_to(other, state.to_act[0]) == known_to(state, state.to_act[0])


@every_game
@seeded(2)
def test_action_ids_are_unique_in_range_and_fixed(name, players, seed):
    game, numbers = bundled(name, players), {}
    for state in play_randomly(game.start(seed), seed):
        for seat in state.to_act:
            actions, found = state.legal_actions(seat), state.action_ids(seat)
            assert len(set(found)) == len(actions)
            assert min(found) >= 0 and max(found) < game.action_count
            assert state.action_id(seat, actions[-1]) == found[-1]
            for action, number in zip(actions, found, strict=True):
                assert numbers.setdefault((seat, action), number) == number
    assert len({(seat, number) for (seat, _), number in numbers.items()}) == len(numbers)
