"""What the top of each study tells a designer."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from cli_support import run, write_game
from helpers import game

import ruleengine
from ruleengine.lab.measuring.scoring import Scoring
from ruleengine.lab.pages.bots_section import bots_note
from ruleengine.lab.pages.report_page import report_page
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.playing.skill import SearchCheck, Skill
from ruleengine.lab.report import report
from ruleengine.lab.report.findings import findings
from ruleengine.lab.statistics import normal, share
from ruleengine.lab.strength.experiments import PieceStrength

FLAGS = ("--jobs", 1, "--engine", "interpreter", "--seed", 1, "--bots", "random", "--afresh")

RACE = """
    options: {head_start: {default: 0, min: 0, max: 30}}
    state: {player.score: 0}
    play: [players.first.score += head_start, "p.score += roll(60) for p in players"]
"""
TEAMS = """
    players: 4
    options: {head_start: {default: 0, min: 0, max: 60}}
    state: {player.score: 0}
    play: [players.first.score += head_start, "p.score += roll(60) for p in players"]
    endings: {over: {rank: [most: p.score + (p + 2).score]}}
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(verb, text, games, *flags):
    return run(verb, write_game(Path("g.yaml"), text), "--games", games, *FLAGS, *flags).out


def verdict(said):
    """The underlined line, which nothing but the heading comes before."""
    _, _, _, title, rule, *_ = said.splitlines()
    assert set(rule) == {"="}
    return title


@pytest.mark.parametrize(
    ("games", "head_start", "title"),
    [
        (1500, 0, "No balance problem was found."),
        (40, 0, "Cannot tell yet whether the seats are fair."),
        (100, 20, "Seat A wins too often."),
    ],
)
def test_a_report_starts_with_its_verdict(games, head_start, title):
    assert verdict(study("report", RACE, games, "--set", f"head_start={head_start}")) == title


def test_the_command_under_an_unfair_seat_runs():
    said = study("report", RACE.replace("default: 0", "default: 20"), 100)
    words = shlex.split(re.search("ruleengine (tune .*)", said)[1])
    assert run(*words, "--games", 20, "--trials", 2, "--json", *FLAGS).json["trials"]


def test_teams_are_judged_as_teams():
    said = study("report", TEAMS, 100, "--set", "head_start=40", "--out", "r.html")
    assert verdict(said) == "Team A+C wins too often."
    assert "A fair share is 50%" in said
    assert not re.search("tie|Seat", said)
    page = Path("r.html").read_text(encoding="utf-8")
    assert "Team B+D wins" in page
    assert "Seat A wins" not in page


def test_a_co_operative_game_is_told_how_often_it_is_won():
    rules = """
        state: {total: 0}
        play: total += roll(20)
        score: total
        endings: {over: {among: total > 10}}
    """
    said = study("report", rules, 100)
    assert verdict(said).startswith("The players win together in")
    assert "no winner" not in said


@pytest.mark.parametrize(
    ("rules", "before", "after", "games", "title"),
    [
        (RACE, 20, 0, 300, "The change makes the seats fairer."),
        (RACE, 0, 20, 300, "The change makes the seats less fair."),
        (TEAMS, 0, 40, 200, "The change makes the teams less equal."),
        (RACE, 0, 0, 10, "Cannot tell yet whether the change matters."),
        (RACE, 0, 0, 150, "The change makes no noticeable difference."),
    ],
)
def test_compare_says_which_way_the_change_went(rules, before, after, games, title):
    rules = rules.replace("default: 0", f"default: {before}")
    assert verdict(study("compare", rules, games, "--change", f"head_start={after}")) == title


def test_a_sweep_names_the_fairest_setting_only_if_it_can_tell():
    said = study("sweep", RACE, 200, "--vary", "head_start=30,0,15")
    assert verdict(said) == "The game seems fairest with head_start=0."
    assert "report g.yaml --players 2 --set head_start=0" in said
    said = study("sweep", RACE, 20, "--vary", "head_start=0,1")
    assert verdict(said) == "Cannot tell these settings apart yet."


def test_a_bar_with_a_wide_interval_is_not_said_to_have_no_effect():
    rules = RACE.replace(
        "play: [", "play: [{ask: players.first, answers: {a: nothing, b: nothing}}, "
    )
    assert "Cannot tell yet whether “b” helps." in study("report", rules, 10, "--bar", "b")


def test_what_fresh_games_do_not_confirm_is_not_stated():
    rules, request = game(RACE, options={"head_start": 20}), Request(games=100, bots="random")
    found = report(lab_run := Run(1, engine="interpreter"), [rules], request)
    level = found.counts[0].levels[0]
    level.edges = [replace(edge, is_sure=False, verdict="cannot_tell") for edge in level.edges]
    (doubt,) = findings(found)
    assert (doubt.kind, doubt.standing) == ("seat_ahead", "unconfirmed")
    top, doubts, *_ = report_page(PageWording(rules), lab_run, found, [doubt], 0, request).summary
    assert top.tone == "unsure"
    assert "cannot tell yet" in str(doubts.blocks[0].items[0].title)


def test_points_are_told_from_other_cards_and_answers():
    rules = game("""
        pieces: {coin: {every: {worth: 1..2}}, tool: {rows: [{id: axe}]}}
        zones: {bank: coin, shed: tool, player.purse: coin, player.kit: tool}
        state: {player.fame: 0}
        play:
          id: act
          ask: players.first
          answers:
            boast: players.first.fame += 1
            earn: move(bank.top, players.first.purse)
            arm: move(shed.top, players.first.kit)
            rest: nothing
        score: p.fame + sum(c.worth for c in p.purse)
    """)
    question = rules.start(1).legal_actions(0)[0].question
    names = {word: f"{question}|{word}||" for word in ("boast", "earn", "arm", "rest")}
    names |= {"coin": "coin|1", "axe": "tool|axe"}
    points = Scoring(rules.program)
    assert {word for word, name in names.items() if name in points} == {"boast", "earn", "coin"}


def test_the_summary_names_bots_in_plain_words():
    rules, lab_run = game(RACE), Run(1, engine="interpreter")
    summary = report(lab_run, [rules], Request(games=2, bots="random")).counts[0].levels[0].summary
    checks = [SearchCheck(2, share(wins, 400, 400), 0.5, None) for wins in (0.2, 0.3)]
    lab_run.skill = Skill(
        "trained", "trained_held", {2: ("2s.3", "2s.4")}, "mcts:16", tuple(checks)
    )
    summary, words = replace(summary, bots=("trained@2s.3",) * 2, trainings=2), PageWording(rules)
    said = str(bots_note(words, lab_run, summary).text)
    assert words.bots(summary.bots) == "skilled bots"
    assert re.search(r"2 separate trainings.*search bot \(16 tries\) won 30%", said)
    assert not re.search("mcts|trained@", said)


def test_a_piece_far_ahead_of_the_rest_leads_even_if_it_is_not_flagged():
    rules, request = game(RACE), Request(games=2, bots="random")
    found = report(lab_run := Run(1, engine="interpreter"), [rules], request)

    def title(**effects):
        found.pieces = [
            PieceStrength(
                name,
                "card",
                normal(effect, 0.01, 500),
                "useful",
                "never_played",
                is_blank=False,
                one_copy=False,
                held=1,
                offered=1,
                cost=None,
                confirmation=None,
            )
            for name, effect in effects.items()
        ]
        page = report_page(PageWording(rules), lab_run, found, [], 0, request)
        return str(page.summary[0].point.title)

    assert title(ace=0.3, two=0.22) == "ace is clearly the strongest piece."
    assert "strongest" not in title(ace=0.3, two=0.28)


def test_a_card_s_question_is_quoted_with_the_card_s_own_values():
    words = PageWording(ruleengine.load("kungfu_king"))
    assert words.question("baji.ability.yes") == "Use Baji's ability, to gain 2?"
    assert words.question("dispatch.location") == "Send … (strength …) to which location?"
