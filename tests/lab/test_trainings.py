"""Studies with self-taught bots. All play one tiny game, so there is one compile."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from cli_support import run, write_game
from helpers import game
from native_support import needs_compiler
from scipy import stats

from ruleengine.bots import training
from ruleengine.lab import statistics
from ruleengine.lab.measuring import edges
from ruleengine.lab.measuring.measures import Tally
from ruleengine.lab.measuring.teams import no_teams
from ruleengine.lab.planning import bot_choice
from ruleengine.lab.planning.budget import Request, matched_series
from ruleengine.lab.playing.matches import Match
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.studies import comparison
from ruleengine.lab.studies.comparison import compare
from ruleengine.native.learning import self_play
from ruleengine.native.recent import Recent

pytestmark = needs_compiler

# With no handicap the seats are alike: a die decides who goes first. Only `big` is worth taking.
# Waving changes nothing, so how often a bot waves is a habit of its training.
RACE = """
    options: {handicap: {default: 0, min: 0, max: 9}}
    state: {player.score: 0, waves: 0}
    metrics: {waves: waves}
    play:
      - players.first.score += handicap
      - {for: p in players, do: {ask: p, answers: {wave: waves += 1, nod: nothing}}}
      - let starter = players.first + roll(2)
      - repeat: 2
        do:
          for: p in [starter, starter + 1]
          do:
            ask: p
            answers: {big: p.score += roll(6) + 2, small: p.score += roll(6), idle: nothing}
"""
SWEEP = ("sweep", "race.yaml", "--vary", "handicap=0,2", "--json", "--seconds", 1)


@pytest.fixture(autouse=True)
def _with_short_trainings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path / "race.yaml", RACE)
    train_for(monkeypatch, 0.01)


def train_for(monkeypatch, seconds):
    monkeypatch.setattr(bot_choice, "schedule", lambda *_: ({2: (6, seconds)}, True))


def forget_trainings():
    training._policies.clear()
    shutil.rmtree(training.cache_folder() / "trained")


def test_a_report_trains_checks_and_confirms(monkeypatch):
    train_for(monkeypatch, 0.1)
    flags = "--set", "handicap=2", "--seconds", 1, "--seed", 1, "--jobs", 1, "--json"
    result = run("report", "race.yaml", *flags)
    skill, (count,) = result.json["skill"], result.json["counts"]
    assert "Training 6 bots" in result.err
    assert (skill["bots"], skill["reason"]) == ("trained", "trained_held")
    assert skill["search"].startswith("mcts:")
    assert skill["checks"][0]["share"]["games"] >= 12
    main = count["levels"][0]
    assert main["summary"]["trainings"] == len(set(skill["trainings"]["2"])) == 6
    assert [edge["verdict"] for edge in main["edges"]] == ["ahead", "behind"]
    assert result.json["smallest_edge"] == main["smallest_edge"] < main["edges"][0]["figure"]["low"]
    assert (count["ladder"][-1]["bot"], count["ladder"][-1]["verdict"]) == ("trained", "better")


def test_search_plays_if_it_beats_the_trained_bots(monkeypatch):
    monkeypatch.setattr("ruleengine.native.learning.self_play._WORK_PER_SECOND", 1)
    lab_run = Run(99)  # No other test shares these bots, which have learnt nothing.
    (series,) = matched_series([("", game(RACE))], Request(2), lab_run, 1)
    assert lab_run.skill.reason == "search_won"
    assert series.match.bots == (lab_run.skill.search,) * 2
    assert series.parts == [series]


def test_an_example_names_its_exact_bot_and_plays_again():
    found = run(*SWEEP, "--bots", "trained", "--games", 30, "--seed", 1, "--jobs", 1).json
    widest = next(e for e in found["points"][1]["summary"]["examples"] if e["why"] == "widest")
    assert any(f"trained@{name}" in widest["command"] for name in found["skill"]["trainings"]["2"])
    scores = run(*shlex.split(widest["command"])[1:], "--json").json["scores"]
    assert abs(scores[0] - scores[1]) == widest["value"]


def test_an_exact_name_is_one_training():
    found = run(*SWEEP, "--bots", "trained@0.01s.3", "--games", 9, "--jobs", 1).json
    assert found["skill"]["trainings"] == {}
    assert found["points"][0]["summary"]["bots"] == ["trained@0.01s.3"] * 2


def test_the_seed_alone_decides_the_bots_and_the_result(monkeypatch):
    def sweep(seed, games, *flags):
        return run(*SWEEP, "--bots", "trained", "--seed", seed, "--games", games, *flags).json

    alone = sweep(2, 40, "--jobs", 1)
    assert not set(alone["skill"]["trainings"]["2"]) & set(
        sweep(3, 6, "--jobs", 1)["skill"]["trainings"]["2"]
    )
    sweep(2, 15, "--jobs", 1, "--keep", "a.run")
    forget_trainings()
    assert sweep(2, 40, "--jobs", 2, "--keep", "a.run") == alone
    forget_trainings()
    again = run(*SWEEP, "--bots", "trained", "--games", 40, "--jobs", 1, "--keep", "a.run")
    assert again.json == alone
    assert "Training" not in again.err


def test_each_bot_trains_once_even_if_they_do_not_all_fit_the_cache(monkeypatch):
    trained, train = [], self_play.train
    monkeypatch.setattr(self_play, "train", lambda *given: trained.append(given) or train(*given))
    monkeypatch.setattr(training, "_policies", Recent(1))
    monkeypatch.setattr(training, "_write", lambda file, content: None)
    run(*SWEEP, "--bots", "trained", "--games", 30, "--seed", 41, "--jobs", 1)
    assert len(trained) == 2 * 6


@pytest.mark.parametrize("bots", [(), ("--bots", "trained+never:idle")])
def test_with_no_compiler_it_says_so_and_searches(monkeypatch, bots):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    monkeypatch.setenv("RULEENGINE_CACHE", str(Path("empty").resolve()))
    result = run(*SWEEP, *bots, "--games", 2, "--jobs", 1, "--seconds", 2)
    assert (result.status, result.json["skill"]["reason"]) == (0, "no_compiler")
    assert result.json["skill"]["bots"].startswith("mcts:")
    assert "cannot be trained" in result.err
    assert "trained" not in json.dumps(result.json["points"])


@pytest.mark.parametrize("bot", ["trained@0.01s.3", "normal"])
def test_with_no_compiler_a_named_training_gives_way_to_search_too(monkeypatch, bot):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    monkeypatch.setenv("RULEENGINE_CACHE", str(Path("empty").resolve()))
    flags = "--bots", bot, "--games", 2, "--jobs", 1, "--seconds", 1, "--json"
    skill = run(*SWEEP[:4], *flags).json["skill"]
    assert (skill["reason"], skill["bots"][:5]) == ("no_compiler", "mcts:")


def test_a_game_against_itself_and_its_equal_seats_raise_few_false_alarms(monkeypatch):
    rules, runs = game(RACE), 12
    pattern = Series("", rules, Match(("trained",) * 2, 0), 1600, trainings=("0.02s.0",) * 4)

    def apart(games, request, lab_run, seed, **_):
        seeds = (lab_run.seed_for(name) for name, _ in games)
        return [pattern.reseeded("", seed).retrained(own) for own in seeds]

    monkeypatch.setattr(comparison, "matched_series", apart)
    changed = seats = naive = 0
    for seed in range(runs):
        lab_run = Run(seed)
        found = compare(lab_run, rules, rules, Request(), matched=False)
        changed += any(change.verdict == "changed" for change in found.changes)
        a, b = (Tally(lab_run, series, no_teams(2)) for series in lab_run.series[:2])
        seats += edges.judge_edges([(a, b)])[0].edges[0].p_value <= statistics.FALSE_ALARM
        as_if_independent = (tally.means["metric.waves"].whole.figure() for tally in (a, b))
        naive += statistics.p_of_gap(*as_if_independent) <= statistics.FALSE_ALARM
    assert max(changed, seats) <= stats.binom.ppf(0.99, runs, statistics.FALSE_ALARM) < naive
