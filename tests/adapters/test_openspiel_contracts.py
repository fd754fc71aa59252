"""What OpenSpiel expects of any game: copies, bounds, resampling and information states."""

import copy
import pickle
import random
import subprocess
import sys
from collections import Counter
from functools import cache

import pyspiel
import pytest
from adapters.support import ENDLESS, game_file
from open_spiel.python.algorithms import minimax
from open_spiel.python.algorithms.get_all_states import get_all_states

from ruleengine.adapters import resampling
from ruleengine.adapters.openspiel import register
from ruleengine.program import limits

Type = pyspiel.GameType
SECRET_VOTE = """
state:
  player.vote: {start: 0, seen_by: owner, values: 0..2}
  player.die: {start: 0, seen_by: owner, values: 0..2}
play:
  - p.die = roll(2) for p in players
  - together: p in players
    do: {ask: p, choose: {n: 1..2}, then: p.vote = n}
  - {ask: first(players), answers: {stay: nothing, go: nothing}}
"""


@cache
def bundled(name, **parameters):
    return pyspiel.load_game(register(name), parameters)


def loaded(folder, text, **settings):
    return pyspiel.load_game(register(game_file(folder, text), **settings))


def played(game, moves, seed=0):
    """The state after so many random moves of players, or at the end."""
    state, chooser = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal() and (moves or state.is_chance_node()):
        moves -= not state.is_chance_node()
        state.apply_action(chooser.choice(state.legal_actions()))
    return state


def every_state(game):
    states = get_all_states(game, include_chance_states=True, to_string=lambda s: s.history_str())
    return list(states.values())


def facts(state):
    told = [state.information_state_string(seat) for seat in range(state.num_players())]
    return str(state.get_game()), state.history(), str(state), state.legal_actions(), told


def deserialised(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


def unpickled(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, unpickled])
def test_games_and_states_are_copied(copied):
    game = bundled("kuhn_poker", players=3)
    assert copied(game).num_players() == 3
    state = played(game, 1)
    assert facts(played(copied(game), 1)) == facts(state)
    twin = copied(state)
    assert facts(twin) == facts(state) == facts(deserialised(state))
    twin.apply_action(twin.legal_actions()[0])
    assert len(twin.history()) == len(state.history()) + 1


def test_a_pickle_needs_neither_the_file_nor_the_registration(tmp_path):
    path = tmp_path / "short.yaml"
    path.write_text("extends: goofspiel\nname: Short\n", encoding="utf-8")
    state = played(pyspiel.load_game(register(path), {"cards": 7}), 3)
    path.unlink()
    script = (
        "import pickle, sys, pyspiel; state = pickle.load(sys.stdin.buffer);"
        "pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(state.get_game(),"
        "state)); print(state.get_game().get_parameters()['cards'], state.legal_actions())"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert ran.stdout.decode().strip() == f"7 {state.legal_actions()}"


def test_a_saved_state_is_not_read_by_other_rules_of_the_same_name(tmp_path):
    state = played(loaded(tmp_path, SECRET_VOTE), 1)
    loaded(tmp_path, ENDLESS)
    assert facts(unpickled(state)) == facts(state)
    with pytest.raises(ValueError, match="saved with other rules"):
        deserialised(state).legal_actions()


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("kuhn_poker", {"players": 2}), ("kuhn_poker", {"players": 3}), ("leduc_poker", {})],
)
def test_the_bounds_and_the_type_are_those_of_openspiel_s_own_game(name, parameters):
    def declared(game):
        kind = game.get_type()
        return game.max_utility(), game.max_game_length(), kind.utility, kind.information

    ours, theirs = bundled(name, **parameters), pyspiel.load_game(name, parameters)
    assert declared(ours) == declared(theirs) and ours.min_utility() == theirs.min_utility()


def test_a_game_that_is_too_large_to_walk_is_bounded_by_its_loops(tmp_path):
    rounds = """
        play:
          - repeat: 9
            do:
              for: p in players
              do: {ask: p, choose: {n: 1..9}}
          - together: p in players
            do: {ask: p, choose: {n: 1..9}}
    """
    game = loaded(tmp_path, rounds)
    assert game.max_game_length() == len(played(game, 99).history()) == 9 * 2 + 2
    assert game.get_type().chance_mode == Type.ChanceMode.DETERMINISTIC


def test_a_constant_sum_is_found(tmp_path):
    game = loaded(tmp_path, "play: [win(roll(players))]")
    assert (game.get_type().utility, game.utility_sum()) == (Type.Utility.CONSTANT_SUM, 1)
    assert game.get_type().information == Type.Information.PERFECT_INFORMATION
    assert game.max_chance_nodes_in_history() == 1


def test_alpha_beta_solves_the_zero_sum_form():
    game = pyspiel.load_game(register("tic_tac_toe", zero_sum=True))
    assert (game.min_utility(), game.max_utility()) == (-1, 1)
    state = game.new_initial_state()
    state.apply_action(state.string_to_action("b2"))
    corner, edge = (state.child(state.string_to_action(place)) for place in ("a1", "a2"))
    assert [minimax.alpha_beta_search(game, reply)[0] for reply in (corner, edge)] == [0, 1]
    with pytest.raises(ValueError, match="can only be 0"):
        register("tic_tac_toe", zero_sum=True, utility_sum=1)


def test_the_usual_form_keeps_its_payoffs(tmp_path):
    text = "play: [win(first(players))]"
    forms = [loaded(tmp_path, text, zero_sum=zero_sum) for zero_sum in (False, True)]
    assert [form.new_initial_state().returns() for form in forms] == [[1, 0], [1, -1]]


@pytest.mark.parametrize(("total", "returns"), [(None, [0, 0]), (1, [0.5, 0.5])])
def test_a_game_ends_at_the_length_limit(tmp_path, monkeypatch, total, returns):
    monkeypatch.setattr(limits, "ANSWERS_PER_GAME", 70)
    game = loaded(tmp_path, ENDLESS, name="endless", utility_sum=total)
    state = played(game, 99)
    assert state.is_terminal() and state.returns() == returns
    assert len(state.history()) == game.max_game_length() == 70


@pytest.mark.parametrize("text", [None, SECRET_VOTE], ids=["kuhn_poker", "secret vote"])
def test_tensors_are_equal_exactly_when_strings_are(tmp_path, text):
    game = loaded(tmp_path, text) if text else bundled("kuhn_poker", players=2)
    pairs = {
        (state.information_state_string(seat), tuple(state.information_state_tensor(seat)))
        for state in every_state(game)
        for seat in (0, 1)
    }
    strings, tensors = map(set, zip(*pairs, strict=True))
    assert len(strings) == len(tensors) == len(pairs) > 20
    assert game.information_state_tensor_size() < 300


@pytest.mark.parametrize("text", [None, SECRET_VOTE], ids=["kuhn_poker", "secret vote"])
def test_resampled_histories_are_the_information_set_whatever_the_truth(tmp_path, text):
    game = loaded(tmp_path, text) if text else bundled("kuhn_poker", players=2)
    state = played(game, 2 if text else 0)
    told = state.information_state_string(0)
    alike = [
        each
        for each in every_state(game)
        if each.current_player() == 0 and each.information_state_string(0) == told
    ]
    assert len(alike) == (4 if text else 2)
    drawn = [
        [truth.resample_from_infostate(0, random.Random(n).random).serialize() for n in range(60)]
        for truth in alike
    ]
    assert all(twins == drawn[0] for twins in drawn)
    counts = Counter(drawn[0])
    assert counts.keys() == {each.serialize() for each in alike}
    assert min(counts.values()) >= 30 / len(alike)


@pytest.mark.parametrize(
    ("name", "moves"), [("hearts", 20), ("big_two", 6), ("kungfu_king", 14), ("wreckers_cove", 8)]
)
def test_a_resampled_history_replays(name, moves):
    state = played(bundled(name), moves)
    seat = state.current_player()
    twin = state.resample_from_infostate(seat, lambda: 0.5)
    again = state.get_game().new_initial_state()
    for action in twin.history():
        again.apply_action_with_legality_check(action)
    assert facts(again) == facts(twin)
    assert twin.information_state_tensor(seat) == state.information_state_tensor(seat)
    assert name == "kungfu_king" or twin.history() != state.history()


def test_where_no_history_is_found_none_is_given(monkeypatch):
    monkeypatch.setattr(resampling, "_DEALS", 0)
    state = played(bundled("kuhn_poker", players=2), 1)
    twin = state.resample_from_infostate(1, lambda: 0.5)
    assert (twin.history(), str(twin)) == ([], "resampled")
    assert twin.information_state_tensor(1) == state.information_state_tensor(1)
    assert twin.child(twin.legal_actions()[0]).is_terminal()
    with pytest.raises(ValueError, match="cannot be saved"):
        pickle.dumps(twin)
