"""What the studies say of games that are not a plain race between several players."""

import csv
import re
from pathlib import Path

import pytest
from cli_support import run, write_game

from ruleengine.lab.playing.runs import Run
from ruleengine.lab.report import figures
from ruleengine.lab.report import plan as report_plan
from ruleengine.lab.studies import tuning

FLAGS = ("--jobs", 1, "--engine", "interpreter", "--seed", 1, "--bots", "random", "--afresh")

COIN = """
    options: {sides: {default: 2, min: 0, max: 4}}
    play:
      - {ask: players.first, answers: {wave: nothing, nod: nothing}}
      - win(players.first) if 1 // sides + roll(2) == 1
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(verb, text, games, *flags):
    return run(verb, write_game(Path("g.yaml"), text), "--games", games, *FLAGS, *flags)


def test_an_even_share_leaves_out_the_draws():
    said = study("report", COIN, 40).out
    wins, even = re.search(r"It wins (\d+)%.* fair share is (\d+)%, since", said).groups()
    assert int(even) == pytest.approx(int(wins) / 2, abs=1)


def test_an_ending_that_the_options_rule_out_is_no_finding():
    rules = """
        options: {long: false}
        play:
          - {ask: players.first, answers: {wave: nothing, nod: nothing}}
          - end marathon if long
          - end fluke if roll(60) == 1
          - end usual
        endings: {marathon: {}, fluke: {}, usual: {}}
    """
    said = study("report", rules, 400).out
    assert "“fluke” is rare" in said
    assert "marathon" not in said


def test_a_bar_that_was_asked_for_is_told_once():
    result = study("report", COIN, 4, "--bar", "nod", "--bar", "nod", "--csv", "g.csv")
    assert result.out.count("“nod”") == 1
    assert Path("g.csv").read_text(encoding="utf-8").count("\nbar,") == 4


def test_two_games_are_not_said_to_detect_anything():
    said = study("report", COIN, 2).out
    assert "Too few games" in said
    assert "would notice" not in said


def test_each_game_is_counted_and_exported_once(monkeypatch):
    monkeypatch.setitem(report_plan.TIME, "main", 0.05)
    monkeypatch.setitem(report_plan.TIME, "ladder", 0)
    write_game(Path("g.yaml"), COIN)
    found = run("report", "g.yaml", "--seconds", 1, "--json", "--csv", "g.csv", *FLAGS).json
    with open("g.csv", encoding="utf-8-sig", newline="") as file:
        seeds = [row["seed"] for row in csv.DictReader(file)]
    (level,) = found["counts"][0]["levels"]
    assert level["watched"]["games"] < level["summary"]["games"]
    games = level["summary"]["games"] + level["fresh"]["summary"]["games"]
    assert games == found["games"] == len(seeds) == len(set(seeds))


def test_a_card_that_exists_only_with_more_players():
    rules = """
        players: {min: 2, max: 3}
        pieces: {card: {every: {rank: 1..count(players)}}}
        zones: {deck: card, player.hand: card}
        play: ["shuffle(deck); deal(deck, p.hand) for p in players"]
        endings: {over: {rank: [most: p.hand.top.rank]}}
    """
    study("report", rules, 30, "--out", "r.html")
    assert "getting 3" in Path("r.html").read_text(encoding="utf-8")


def test_a_better_bot_is_not_taken_for_a_better_seat():
    rules = """
        state: {player.score: 0}
        play: {for: p in players, do: {ask: p, answers: {up: p.score += 1, down: p.score -= 1}}}
        strategies: {good: [prefer: up], bad: [prefer: down]}
    """
    said = study("report", rules, 10, "--bots", "good,bad").out
    assert "Seat A" not in said
    assert re.search(r"different bots.* A 100%", said)


def test_a_lone_player_barred_from_the_winning_answer_does_worse():
    rules = """
        players: 1
        play: {ask: players.first, answers: {rest: nothing, work: win(players.first)}}
    """
    said = study("report", rules, 30, "--bar", "work").out
    assert "“work” helps a player to win" in said
    assert "The player wins" in said


def test_luck_is_not_blamed_if_all_win_together():
    rules = """
        state: {done: 0}
        play: {for: p in players, do: {ask: p, answers: {rest: nothing, work: done += 1}}}
        endings: {over: {among: done == 2}}
    """
    assert "Luck" not in study("report", rules, 60).out


def test_a_game_with_no_questions_has_no_skill_and_no_halfway():
    rules = """
        state: {player.score: 0}
        play: ["p.score += roll(6) for p in players"]
    """
    said = study("report", rules, 140).out
    assert not re.search("Skill|Luck|too early", said)
    assert "No finished game had a question" in said


def test_a_seat_that_wins_most_hands_can_lose_chips():
    rules = """
        state: {player.score: 0}
        play:
          - players.first.score += 1 if roll(4) > 1
          - players.first.score -= 20 if players.first.score == 0
        payoff: score
    """
    said = study("report", rules, 60).out
    assert "Seat A wins too often" in said
    assert re.search(r"average payoff.* A -\d", said)
    table = study("sweep", rules + "    players: {min: 2, max: 3}", 4).out
    assert re.search("Seat C wins +Seat A's payoff", table)


def test_compare_tells_a_missing_measure_from_one_that_no_game_reached():
    write_game(Path("a.yaml"), COIN + "    metrics: {old: 7}")
    write_game(Path("b.yaml"), COIN.replace("default: 2", "default: 0") + "    metrics: {new: 1}")
    found = run("compare", "a.yaml", "b.yaml", "--games", 8, "--json", *FLAGS).json
    assert found["only_in_a"] == ["metric.old"]
    (fault,) = (change for change in found["changes"] if change["measure"] == "fault")
    assert fault["difference"]["high"] == 1


def test_tune_tells_of_a_fault_in_a_setting_that_it_did_not_choose():
    result = study("tune", COIN, 4, "--target", "length <= 2")
    assert "A faulty rule stopped 4 games (sides=0)" in result.out
    assert result.status == 1


def interrupt(monkeypatch, owner, name, call):
    real, calls = getattr(owner, name), []

    def interrupted(*arguments, **named):
        calls.append(name)
        if len(calls) == call:
            raise KeyboardInterrupt
        return real(*arguments, **named)

    monkeypatch.setattr(owner, name, interrupted)


@pytest.mark.parametrize(("summary", "trials"), [(1, 1), (3, 2), (4, 3)])
def test_ctrl_c_between_tune_s_games_reports_the_trials_so_far(monkeypatch, summary, trials):
    interrupt(monkeypatch, tuning, "summarise", summary)
    result = study("tune", COIN, 4, "--target", "length <= 2", "--vary", "sides=2..4")
    assert result.status == 130
    assert f"The best of {trials} tried" in result.out
    assert "No variant was written" in result.out
    assert not Path("g_tuned.yaml").exists()


def test_ctrl_c_while_the_figures_are_worked_out_still_reports(monkeypatch):
    interrupt(monkeypatch, figures, "choices_of", 1)
    result = study("report", COIN, 4, "--json")
    assert (result.status, result.json["counts"][0]["levels"][0]["summary"]["games"]) == (130, 4)


def test_ctrl_c_before_any_game_leaves_the_last_page_alone(monkeypatch):
    Path("r.html").write_text("yesterday's")
    interrupt(monkeypatch, Run, "_advance", 1)
    result = study("report", COIN, 4, "--out", "r.html")
    assert (result.status, result.out, Path("r.html").read_text()) == (130, "", "yesterday's")
