import time

import pytest
from cli_support import run, write_game
from native_support import needs_compiler

from ruleengine.engine.lowlevel import Machine


def simulate(*call):
    result = run("simulate", *call, "--json")
    assert result.status == 0, result.err
    return result.json


def test_the_json_of_a_game_whose_result_is_known(tmp_path):
    text = """
        state: {player.score: 0}
        play:
          - for: p in players
            do: {ask: p, answers: {left: p.score = 5, right: p.score = 5}}
          - laps += 2
          - end: level
        endings: {level: {rank: [most: p.score]}}
        metrics: {laps: 0}
    """
    found = simulate(write_game(tmp_path / "tie.yaml", text), "--games", 10, "--seed", 1)
    expected = {"game": "tie", "players": 2, "games": 10, "seed": 1, "decisions": 20}
    assert {key: found[key] for key in expected} == expected
    assert found["engine"] in ("interpreter", "native") and found["seconds"] >= 0
    seats = [(seat["bot"], seat["win_share"], seat["mean_score"]) for seat in found["seats"]]
    assert seats == [("random", 0.5, 5)] * 2
    assert (found["endings"], found["metrics"]["laps"]["mean"]) == ({"level": 1}, 2)


def test_the_result_is_the_same_for_any_number_of_jobs():
    call = ("kuhn_poker", "--games", 350, "--seed", 7, "--jobs")
    one, two = ({**simulate(*call, jobs), "seconds": 0} for jobs in (1, 2))
    assert one == two


def test_a_chosen_seed_is_printed_and_gives_the_same_games_again():
    first = simulate("kuhn_poker", "--games", 50)
    assert simulate("kuhn_poker", "--games", 50, "--seed", first["seed"])["seats"] == first["seats"]
    assert "seed 3 " in run("simulate", "kuhn_poker", "--games", 5, "--seed", 3).out


def test_a_fault_in_play_names_the_line_and_the_seed(tmp_path):
    text = "pieces: {card: {}}\nzones: {deck: card, hand: card}\nplay: deal(deck, hand, 5)"
    game = write_game(tmp_path / "a.yaml", text)
    result = run("simulate", game, "--games", 1)
    assert (result.status, result.out) == (1, "")
    assert f"{game}:3:12: error: " in result.err and "seed" in result.err


@pytest.mark.parametrize(
    "flag", ["--games=0", "--jobs=x", "--bots=nobody", "--bots=random,random,random"]
)
def test_a_wrong_call(flag):
    result = run("simulate", "pig", flag)
    assert (result.status, result.out) == (2, "")


def test_auto_picks_its_engine_as_usual_on_a_busy_machine(tmp_path, monkeypatch):
    game = write_game(tmp_path / "a.yaml", "play: win(players.first) if roll(7) > 0")
    enter, stalls = Machine.enter, iter([0.01] * 6)
    monkeypatch.setattr(Machine, "enter", lambda *call: time.sleep(next(stalls, 0)) or enter(*call))
    assert simulate(game, "--games", 100, "--jobs", 1)["engine"] == "interpreter"


@needs_compiler
def test_auto_compiles_for_many_short_games_or_a_few_heavy_ones(tmp_path):
    short = write_game(tmp_path / "a.yaml", "play: win(players.first) if roll(8) > 0")
    text = "state: {x: 0}\nplay: [{repeat: 20000, do: x += 1}, win(players.first)]"
    for game, games in ((short, 100_000), (write_game(tmp_path / "b.yaml", text), 50)):
        assert simulate(game, "--games", games, "--jobs", 1)["engine"] == "native"
