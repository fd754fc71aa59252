"""`train`, and the opponents of `play` that learn."""

import io
import json
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from cli_support import run
from native_support import needs_compiler
from opponent_support import HIGHEST, held, is_running  # noqa: F401

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.bots.levels import Careless, hard_iterations
from ruleengine.bots.training import exact_name
from ruleengine.cli.terminal.match import Match

pytestmark = needs_compiler
TRAIN = "train g.yaml --seconds 0.1"


@pytest.fixture(autouse=True)
def opponent_that_needs_no_training(tmp_path, monkeypatch):
    """Overrides the suite's fixture, so that the real default opponent plays."""
    monkeypatch.chdir(tmp_path)
    Path("g.yaml").write_text(HIGHEST, encoding="utf-8")


@pytest.fixture
def command(monkeypatch):
    def call(line, *typed, keyboard=io.StringIO):
        monkeypatch.setattr(sys, "stdin", keyboard("".join(f"{each}\n" for each in typed)))
        return run(*line.split())

    return call


def usual_bot(**options):
    return exact_name("trained", ruleengine.load("g.yaml", options=options).program)


def record():
    return json.loads(Path("r.json").read_bytes())


def test_train_makes_the_usual_bot_for_those_rules_only(command):
    first = command(f"{TRAIN} --set rounds=2 --json")
    assert "Training: 100%" in first.err
    assert (first.json["bot"], first.json["already_trained"]) == ("trained@0.1s.1", False)
    duel = first.json["duels"][0]
    assert duel["rival"] == "random" and duel["bot_wins"]["low"] > 0.8 > duel["rival_wins"]["high"]
    assert (usual_bot(rounds=2), usual_bot(rounds=4)) == ("trained@0.1s.1", "trained@30s.1")

    other = command(f"{TRAIN} --set rounds=2 --seed 5")
    assert "has learnt Highest for 2 players (0.1 s, seed 5)" in other.out
    assert "stronger" in next(line for line in other.out.splitlines() if "random play" in line)
    again = command("train g.yaml --set rounds=2")
    assert "already (0.1 s, seed 5)" in again.out and not again.err


def test_an_interrupted_training_changes_nothing(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    command(f"{TRAIN} --set rounds=5")
    monkeypatch.setattr("ruleengine.native.learning.self_play.train", interrupt)
    assert command("train g.yaml --set rounds=5 --seconds 9").status == 130
    assert usual_bot(rounds=5) == "trained@0.1s.1"


def test_train_shows_a_fault_instead_of_training(command):
    faulty = "players.first.total = 1 // (rounds - 3)\n  - end highest"
    Path("g.yaml").write_text(HIGHEST.replace("end highest", faulty), encoding="utf-8")
    assert command("check g.yaml --no-play").status == 0
    result = command("train g.yaml")
    assert (result.status, result.out) == (1, "") and result.err.startswith("g.yaml:13:")


def test_where_all_win_together_the_bot_and_its_rival_play_apart(command):
    ending = "if players.first.total + players.last.total == 18"
    text = HIGHEST.split("  - end")[0] + f"  - win(players) {ending}\n  - win([])\n"
    Path("g.yaml").write_text(text + "score: p.total\n", encoding="utf-8")
    duel = command(f"{TRAIN} --set rounds=1 --json").json["duels"][0]
    assert duel["shared_result"] and duel["bot_wins"]["low"] > duel["rival_wins"]["high"]
    assert duel["rival_wins"]["value"] == pytest.approx(1 / 81, abs=0.015)


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "1e9", "soon"])
def test_bad_seconds_are_a_wrong_call(command, seconds):
    result = command(f"train g.yaml --seconds={seconds}")
    assert result.status == 2 and "expected seconds from 0.1" in result.err


def test_without_a_compiler_train_refuses_and_play_searches(command, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))
    refused = command("train g.yaml")
    assert refused.status == 2 and "install a C compiler" in refused.err
    played = command("play g.yaml --seed 1", *"111")
    assert played.status == 0 and "B wins" in played.out
    assert played.err.count("install a C compiler") == len(played.err.splitlines()) == 1


def test_a_person_never_waits_and_leaving_ends_the_training(command, held):  # noqa: F811
    class OnceCompiling(io.StringIO):
        def readline(self, size=-1):
            held.started(1)
            return super().readline(size)

    played = command("play g.yaml --seed 1 --record r.json", *"11", keyboard=OnceCompiling)
    assert played.err.count("still learning") == 1
    assert record()["bots"] == ["human", "hard"] and len(record()["answers"]) == 4
    assert not any(map(is_running, held.started(1))) and not held.scratch


@pytest.mark.parametrize(
    ("bots", "typed"), [("easy@0.1s.11", ""), ("human,trained@0.1s.12", "123")]
)
def test_a_game_that_must_repeat_waits_for_the_training(command, bots, typed):
    first, second = (command(f"play g.yaml --seed 1 --bots {bots}", *typed) for _ in range(2))
    assert "learn this game first" in first.err and not second.err
    assert first.out == second.out and "Seed: 1" in first.out


def test_the_trained_bot_takes_over_but_not_a_move_that_was_undone(held, monkeypatch):  # noqa: F811
    asked = []
    for bot in ("mcts.MctsBot", "trained.TrainedBot"):
        monkeypatch.setattr(
            f"ruleengine.bots.{bot}.choose",
            lambda self, seat: asked.append(type(self).__name__) or seat.actions[0],
        )
    match = Match([ruleengine.load("g.yaml").start(1)], ["human", "normal@0.1s.13"])

    def play_a_round():
        match.answer(0, match.state.legal_actions(0)[0])
        match.move_bot()

    with closing(match.opponents):
        match.opponents.prepare(is_seeded=True)
        play_a_round()
        held.release()
        match.opponents.wait()
        match.undo(0)
        play_a_round()
        play_a_round()
    assert asked == ["MctsBot", "MctsBot", "TrainedBot"]


def test_a_games_own_strategy_keeps_its_name(command):
    strategy = "strategies:\n  hard: [{most: number}]\n"
    Path("g.yaml").write_text(HIGHEST + strategy, encoding="utf-8")
    program = ruleengine.load("g.yaml").program
    assert exact_name("hard", program) == "hard"
    assert exact_name("easy+hard", program).startswith("easy@")
    assert not command("play g.yaml --bots hard").err
    command("play g.yaml --record r.json")
    assert record()["bots"] == ["human", "trained:200"]


@pytest.mark.parametrize(
    ("bot", "said"),
    [
        ("hard:3", "`hard` takes no number"),
        ("hardd", "did you mean `hard`"),
        ("easy@soon", "expected seconds and a seed"),
        ("easy+greedy", "`easy+greedy` joins two bots"),
        ("trained:0", "in `trained:0`, expected a number"),
    ],
)
def test_a_wrong_name_is_refused_before_any_training(command, bot, said):
    result = command(f"play g.yaml --bots human,{bot}")
    assert result.status == 2 and said in result.err


def test_easy_gives_a_third_of_its_answers_at_random():
    class Last:
        def choose(self, seat):
            return seat.actions[-1]

    game = ruleengine.load("g.yaml")
    assert isinstance(make_bot("easy", game), Careless)
    answers = Counter(Careless(Last()).choose(Seat(game.start(n), 0)).key for n in range(900))
    assert len(answers) == 9 and answers["9"] == pytest.approx(600 + 300 / 9, abs=45)


def test_hard_searches_less_in_a_longer_game():
    def iterations(rounds):
        Path("g.yaml").write_text(HIGHEST.replace("repeat: rounds", f"repeat: {rounds}"), "utf-8")
        return hard_iterations(ruleengine.load("g.yaml"))

    assert iterations(100) == pytest.approx(2 * iterations(200), abs=2)
    assert iterations(4000) is None
