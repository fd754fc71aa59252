"""OpenSpiel's algorithms judge our games. The figures are those of its own versions of them."""

import pickle
import random
import subprocess
import sys
from functools import cache

import numpy as np
import pyspiel
import pytest
from adapters.support import BUNDLED, UNBOUNDED, game_file
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import exploitability, gambit, ismcts, mcts, minimax

import ruleengine
from ruleengine.adapters.openspiel import register


@cache
def zero_sum(name, **parameters):
    return pyspiel.load_game(register(name, name=f"zero_sum_{name}", utility_sum=0), parameters)


def loaded(folder, text, **settings):
    return pyspiel.load_game(register(game_file(folder, text), **settings))


def after(game, *labels):
    state = game.new_initial_state()
    for label in labels:
        state.apply_action(state.string_to_action(label))
    return state


def decisions(game, seed):
    state, chooser = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state.apply_action(chooser.choice(state.legal_actions()))


def efg_lines(state, numbers):
    """The tree below `state` in Gambit's format. `numbers` gathers each seat's information states.

    OpenSpiel's exporter copies all its text at each node, which is too slow for a large tree.
    """
    if state.is_terminal():
        yield f't "" 1 "" {{ {" ".join(map(str, state.returns()))} }}'
        return
    seat, actions = state.current_player(), state.legal_actions()
    labels = [f'"{state.action_to_string(seat, action)}"' for action in actions]
    if state.is_chance_node():
        odds = dict(state.chance_outcomes())
        labels = [f"{label} {odds[at]:.16f}" for at, label in zip(actions, labels, strict=True)]
        yield f'c "" 1 "" {{ {" ".join(labels)} }} 0'
    else:
        number = numbers[seat].setdefault(state.information_state_string(), len(numbers[seat]) + 1)
        yield f'p "" {seat + 1} {number} "" {{ {" ".join(labels)} }} 0'
    for action in actions[:-1]:
        yield from efg_lines(state.child(action), numbers)
    state.apply_action(actions[-1])
    yield from efg_lines(state, numbers)


def as_efg(game):
    seats = range(game.num_players())
    names = " ".join(f'"{seat}"' for seat in seats)
    lines = efg_lines(game.new_initial_state(), [{} for _ in seats])
    return "\n".join([f'EFG 2 R "" {{ {names} }}', *lines, ""])


@pytest.mark.parametrize("name", BUNDLED)
def test_openspiel_s_own_test_passes(name):
    pyspiel.random_sim_test(pyspiel.load_game(register(name)), 1, serialize=True, verbose=False)


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("kuhn_poker", {}, 11 / 12),
        ("kuhn_poker", {"players": 3}, 2.0625),
        ("leduc_poker", {}, 4.747222),
        ("goofspiel", {"cards": 4}, 17 / 12),
    ],
)
def test_nash_conv_of_uniform_play(name, parameters, expected):
    # The tree is walked once, and OpenSpiel's C++ then works on the copy.
    export = gambit.export_gambit if name == "kuhn_poker" else as_efg
    game = pyspiel.load_efg_game(export(zero_sum(name, **parameters)))
    found = pyspiel.nash_conv(game, pyspiel.UniformRandomPolicy(game))
    assert found == pytest.approx(expected, abs=1e-6)


def test_the_python_exploitability_code_agrees():
    game = zero_sum("kuhn_poker")
    uniform = policy.TabularPolicy(game)
    assert len(uniform.states) == 12
    assert exploitability.exploitability(game, uniform) == pytest.approx(11 / 24)


@pytest.mark.parametrize(("name", "value"), [("kuhn_poker", -1 / 18), ("leduc_poker", -0.0856064)])
def test_the_linear_program_finds_the_nash_value(name, value):
    from open_spiel.python.algorithms import sequence_form_lp  # It takes a second to import.

    first, second, *_ = sequence_form_lp.solve_zero_sum_game(zero_sum(name))
    assert (first, second) == pytest.approx((value, -value), abs=1e-6)


def test_cfr_converges():
    game = zero_sum("kuhn_poker")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    assert pyspiel.exploitability(game, solver.average_policy()) < 0.005


def test_minimax_takes_a_game_without_chance_or_secrets(tmp_path):
    nim = """
        state: {stones: 7}
        play:
          turns: p in players
          do:
            - {ask: p, choose: {take: "1..min(3, stones)"}, then: stones -= take}
            - win(p) if stones == 0
        payoff: score
    """
    game = loaded(tmp_path, nim, utility_sum=0)
    value, action = minimax.alpha_beta_search(game)
    assert (value, game.new_initial_state().action_to_string(action)) == (1, "3")


def test_repeated_outcomes_are_weights(tmp_path):
    game = loaded(
        tmp_path, "state: {n: 0}\nplay: ['n = roll([10, 2, 2, 2])', win(first(players)) if n == 2]"
    )
    state = game.new_initial_state()
    assert state.chance_outcomes() == [(0, 0.75), (1, 0.25)]
    assert [state.child(outcome).returns() for outcome in (0, 1)] == [[1, 0], [0, 0]]


def test_a_simultaneous_bid_stays_secret():
    state = zero_sum("goofspiel", cards=4).new_initial_state().child(0)
    bids = [state.child(action) for action in state.legal_actions()]
    assert [bid.current_player() for bid in bids] == [1] * 4
    for told in ("information_state_string", "observation_string", "observation_tensor"):
        assert [len({str(getattr(bid, told)(s)) for bid in bids}) for s in (0, 1)] == [4, 1]


def test_what_only_a_prompt_told_is_remembered(tmp_path):
    hint = """
        pieces:
          card: {every: {rank: 1..2}}
        zones:
          deck: {holds: card, seen_by: nobody}
        play:
          - shuffle(deck); let me = first(players)
          - {ask: me, prompt: "It is {deck.top}.", answers: {nod: nothing, wink: nothing}}
          - {ask: me, choose: {guess: 1..2}, then: win(me if guess == deck.top.rank else me + 1)}
        payoff: score
    """
    game = loaded(tmp_path, hint)
    found = exploitability.best_response(game, policy.UniformRandomPolicy(game), 0)
    assert found["best_response_value"] == 1


@pytest.mark.parametrize("name", ["goofspiel", "hearts", "kungfu_hedgehog", "night_ferry"])
def test_a_seat_cannot_tell_a_resampled_state(name):
    differed = False
    for step, state in zip(
        range(16), decisions(pyspiel.load_game(register(name)), 1), strict=False
    ):
        seat = state.current_player()
        twin = state.resample_from_infostate(seat, random.Random(step).random)
        assert (twin.current_player(), twin.legal_actions()) == (seat, state.legal_actions())
        assert twin.observation_tensor() == state.observation_tensor()
        assert twin.information_state_string() == state.information_state_string()
        differed |= twin.observation_string(1 - seat % 2) != state.observation_string(1 - seat % 2)
    assert differed


@pytest.mark.parametrize(("card", "best"), [(0, "fold"), (2, "call")])
def test_the_python_ismcts_bot_plays(card, best):
    game, chooser = zero_sum("kuhn_poker"), np.random.RandomState(1)
    state = game.new_initial_state().child(1).child(card // 2)
    state.apply_action(state.string_to_action("bet"))
    bot = ismcts.ISMCTSBot(
        game, mcts.RandomRolloutEvaluator(1, chooser), 2, 30, random_state=chooser
    )
    assert state.action_to_string(bot.step(state)) == best


def test_the_learning_environment_runs():
    table = rl_environment.Environment(zero_sum("kuhn_poker"))
    step = table.reset()
    while not step.last():
        step = table.step(step.observations["legal_actions"][step.current_player()][:1])
    assert sorted(step.rewards) == [-1, 1]


def test_a_pickled_state_plays_on():
    state = next(decisions(zero_sum("kuhn_poker", players=3), 0))
    for original in (state, state.resample_from_infostate(0, lambda: 0.5)):
        twin = pickle.loads(pickle.dumps(original))
        onward = [each.child(each.string_to_action("bet")) for each in (twin, original)]
        assert onward[0].information_state_string(1) == onward[1].information_state_string(1)


def test_a_false_utility_sum_is_caught():
    game = pyspiel.load_game(register("tic_tac_toe", name="not_zero_sum", utility_sum=0))
    with pytest.raises(ValueError, match=r"`utility_sum` is 0, but .* \[1.0, 0.0\]"):
        after(game, "a1", "b1", "a2", "b2", "a3").returns()


def test_wrong_calls_are_explained(tmp_path):
    with pytest.raises(ruleengine.DefinitionError, match=r"(?s)game.yaml:5:.*range: \{amount"):
        register(game_file(tmp_path, UNBOUNDED))
    with pytest.raises(ruleengine.DefinitionError, match="players"):
        zero_sum("kuhn_poker", players=9)
    with pytest.raises(ValueError, match="letters, digits"):
        register("pig", name="pig(2)")
    with pytest.raises(ruleengine.IllegalAction, match="3 is not a legal action"):
        zero_sum("kuhn_poker").new_initial_state().apply_action(3)


def test_python_exits_cleanly_after_registering():
    script = "from ruleengine.adapters.openspiel import register; register('pig'); register('pig')"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
