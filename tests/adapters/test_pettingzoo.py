import copy
import pickle
import random

import numpy as np
import pytest
from adapters.support import BUNDLED, ENDLESS, UNBOUNDED, game_file
from pettingzoo.test import api_test, seed_test

import ruleengine
from ruleengine.adapters.pettingzoo import env
from ruleengine.program import limits


def answer(table, key):
    state = table.game_state
    table.step(state.action_id(state.to_act[0], key))


def play(table, steps, seed=0):
    chooser, seen = random.Random(seed), []
    for _ in table.agent_iter(steps):
        observation, reward, is_over, _, _ = table.last()
        seen.append((observation["observation"].tobytes(), reward))
        table.step(None if is_over else chooser.choice(np.flatnonzero(observation["action_mask"])))
    return seen


# PettingZoo excuses its own masked environments from these by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("name", BUNDLED)
def test_pettingzoo_s_own_tests_pass(name):
    tables = [env(name), env(name)]
    api_test(tables[0], num_cycles=50)
    seed_test(tables.pop, num_cycles=10)


def test_the_mask_is_the_legal_answers_and_the_reward_is_the_payoff():
    table = env("kuhn_poker", players=3)
    table.reset(seed=4)
    cards = [table.game_state.view(s)["zones"][f"{'ABC'[s]}.hand"]["pieces"] for s in range(3)]
    assert table.observe("player_0")["action_mask"].sum() == 2
    assert not table.observe("player_1")["action_mask"].any()
    for key in ("bet", "call", "fold"):
        assert not any(table.rewards.values())
        answer(table, key)
    winner = max((0, 1), key=lambda seat: cards[seat][0]["id"])
    assert [reward for _, reward in play(table, 3)] == ([3, -2, -1], [-2, 3, -1])[winner]
    assert table.agents == []


def test_a_later_seat_cannot_see_a_simultaneous_bid():
    table, seen = env("goofspiel", options={"cards": 4}), set()
    for bid in range(4):
        table.reset(seed=1)
        seen.add(table.observe("player_1")["observation"].tobytes())
        table.step(np.flatnonzero(table.last()[0]["action_mask"])[bid])
        assert table.agent_selection == "player_1"
        seen.add(table.last()[0]["observation"].tobytes())
    assert len(seen) == 1


@pytest.mark.parametrize("action", [4, -1, 9, None])
def test_an_action_outside_the_mask_is_refused(action):
    table = env("tic_tac_toe")
    table.reset()
    table.step(4)
    with pytest.raises(ruleengine.IllegalAction, match="action mask of player_1"):
        table.step(action)
    assert table.last()[0]["action_mask"].sum() == 8


def ends(table):
    """Each agent's last reward, termination and truncation, in the usual loop."""
    found = {}
    for agent in table.agent_iter(20):
        seen, reward, is_over, is_cut_short, _ = table.last()
        if is_over or is_cut_short:
            assert not seen["action_mask"].any()
            found[agent] = reward, is_over, is_cut_short
        table.step(None if agent in found else seen["action_mask"].argmax())
    assert table.agents == []
    return found


def test_the_length_limit_truncates(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANSWERS_PER_GAME", 5)
    table = env(game_file(tmp_path, ENDLESS))
    table.reset()
    assert ends(table) == dict.fromkeys(["player_0", "player_1"], (0, False, True))
    assert len(table.game_state.answers) == 5


@pytest.mark.parametrize("agents", [["player_0"], ["player_1"], ["player_0", "player_1"]])
def test_a_wrapper_s_truncation_ends_the_episode(tmp_path, agents):
    table = env(game_file(tmp_path, ENDLESS))
    table.reset()
    table.truncations.update(dict.fromkeys(agents, True))
    assert ends(table) == dict.fromkeys(["player_0", "player_1"], (0, False, True))


def test_one_seed_settles_the_games_that_follow():
    table, runs = env("hearts"), []
    for _ in range(2):
        table.reset(seed=3)
        first = play(table, 1)
        table.reset()
        runs.append((first, play(table, 1)))
    assert runs[0] == runs[1] and runs[0][0] != runs[0][1]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_plays_on_alike(copied):
    table = copied(env("leduc_poker"))
    table.reset(seed=2)
    answer(table, "raise")
    twin = copied(table)
    assert play(twin, 20) == play(table, 20) != []


def test_rendering_tells_what_everyone_knows(capsys):
    table = env("kuhn_poker", render_mode="human")
    table.reset(seed=1)
    answer(table, "bet")
    assert capsys.readouterr().out.splitlines() == table.game_state.story(None)
    with pytest.raises(ValueError, match="'ansi', 'human' or None"):
        env("kuhn_poker", render_mode="rgb_array")


def test_a_number_without_bounds_is_located(tmp_path):
    with pytest.raises(ruleengine.DefinitionError, match=r"(?s)game.yaml:5:.*range: \{amount"):
        env(game_file(tmp_path, UNBOUNDED))
