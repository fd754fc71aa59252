"""The lab's statistics, tested as statistics."""

import random
from functools import cache

import pytest
from helpers import game
from scipy import stats

import ruleengine
from ruleengine.lab import statistics
from ruleengine.lab.measuring.measures import summarise
from ruleengine.lab.measuring.win_correlations import measure_correlations
from ruleengine.lab.planning import budget
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.matches import Match
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.report import report
from ruleengine.lab.report.findings import findings
from ruleengine.lab.studies.comparison import compare

RANDOM = ("random", "random")

DRAFT = """
    options:
      star: {default: 2, min: 0, max: 20}
      head_start: {default: 0, min: 0, max: 9}
    pieces:
      card:
        rows:
          - {id: ash, copies: 5, worth: 2}
          - {id: birch, copies: 5, worth: 2}
          - {id: cedar, copies: 5, worth: 2}
          - {id: yew, copies: 2, worth: star}
    zones:
      deck: {holds: card, seen_by: nobody}
      offer: card
      player.grove: card
    state: {player.luck: 0}
    play:
      - shuffle(deck); players.last.luck += head_start
      - repeat: 3
        do:
          for: p in players
          do:
            - deal(deck, offer, 2)
            - {ask: p, choose: {tree: offer}, then: "move(tree, p.grove)"}
            - move_under(offer.top, deck); p.luck += roll(6)
    score: p.luck + sum(c.worth for c in p.grove)
"""


def likely(count, trials, chance):
    """Whether the count is within what chance gives 999 times in 1,000."""
    low, high = stats.binom.interval(0.999, trials, chance)
    return low <= count <= high


@pytest.mark.parametrize(("name", "known"), [("pig", 0.512658), ("connect_four", 0.5552)])
def test_intervals_cover_a_known_share_19_times_in_20(name, known):
    rules, run, covered = ruleengine.load(name), Run(0), 0
    for seed in range(300):
        series = Series("", rules, Match(RANDOM, seed), 60)
        run.play([series])
        figure = summarise(run, series).figures["seat.A"]
        covered += figure.low <= known <= figure.high
    assert likely(covered, 300, 0.95)


def test_a_game_against_itself_raises_few_false_alarms(monkeypatch):
    monkeypatch.setattr(budget, "fly_pilot", cache(budget.fly_pilot))  # It never varies.
    rules, request = game(DRAFT), Request(games=40, bots="random")
    alarms = 0
    for seed in range(120):
        changes = compare(Run(seed), rules, rules, request, matched=False).changes
        assert any(change.difference.value for change in changes)
        alarms += any(change.verdict == "changed" for change in changes)
    assert alarms <= stats.binom.ppf(0.99, 120, statistics.FALSE_ALARM)


def test_the_games_that_compare_asks_for_are_enough_to_tell():
    old, new = game(DRAFT), game(DRAFT, options={"head_start": 1})

    def change(games):
        found = compare(Run(1), old, new, Request(games=games, bots="random"), matched=False)
        return next(change for change in found.changes if change.measure == "seat.B")

    unsure = change(100)
    assert unsure.verdict == "cannot_tell"
    assert unsure.more_games > 100
    sure = change(5000)
    assert sure.verdict == "changed"
    assert sure.difference.low > 0


def test_matched_seeds_find_an_exact_change_and_leave_the_rest():
    old, new = game(DRAFT), game(DRAFT, options={"head_start": 4})
    found = compare(Run(1), old, new, Request(games=200, bots="random"))
    changes = {change.measure: change for change in found.changes}
    assert (changes["score"].verdict, changes["score"].difference.value) == ("changed", 2)
    assert changes["length"].verdict == "unchanged"


def test_a_few_identical_games_do_not_show_that_nothing_changed():
    found = compare(Run(1), game(DRAFT), game(DRAFT), Request(games=10, bots="random"))
    assert {c.verdict for c in found.changes if c.measure.startswith("seat")} == {"cannot_tell"}


def top_finding(**options):
    found = report(Run(1), [game(DRAFT, options=options)], Request(games=200, bots="mcts:2"))
    return findings(found)[0], found


def test_barring_a_planted_card_costs_wins():
    found = report(
        Run(1), [game(DRAFT, options={"star": 12})], Request(games=200, bots="mcts:2"), ["yew"]
    )
    assert found.barred["yew"].edge.high < 0


def test_a_planted_seat_advantage_tops_the_findings():
    top, _ = top_finding(head_start=3)
    assert (top.kind, top.subject) == ("seat_ahead", "B")


def associations(text, seed, games):
    run, series = Run(0), Series("", text, Match(RANDOM, seed, watched=True), games)
    run.play([series])
    return measure_correlations(lambda: run.finished(series), 2)


def test_cards_that_are_all_alike_seldom_seem_to_matter():
    rules, p_values, alarms = game(DRAFT), [], 0
    for seed in range(30):
        found = [part.p_value for part in associations(rules, seed, 80).values()]
        p_values += found[:1]
        alarms += any(statistics.significant(found))
    assert alarms <= stats.binom.ppf(0.99, 30, statistics.FALSE_ALARM)
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_an_answer_that_comes_only_in_long_games_or_to_one_seat_gets_no_credit():
    rules = game("""
        state: {long: false}
        play:
          - long = roll(2) == 1
          - for: p in players
            do:
              - ask: p
                answers: {wave: nothing, nod: nothing, yawn: {if: long, do: nothing},
                          boast: {if: p == players.first, do: nothing}}
              - {if: long, ask: p, answers: {sit: nothing, stand: nothing}}
          - {if: long, then: win(players.first if roll(6) > 1 else players.last)}
    """)
    found = associations(rules, 1, 600)
    suspects = [part for name, part in found.items() if "yawn" in name or "boast" in name]
    assert len(suspects) == 2
    assert all(abs(part.figure.value) < 0.1 and part.p_value > 0.01 for part in suspects)


def test_a_rate_s_interval_allows_for_games_that_go_all_one_way():
    chooser, covered = random.Random(1), 0
    for _ in range(400):
        rate = statistics.Rate()
        for _ in range(50):
            leaning = chooser.choice([0.05, 0.55])
            rate.add(sum(chooser.random() < leaning for _ in range(12)), 12)
        covered += rate.share().low <= 0.3 <= rate.share().high
    assert likely(covered, 400, 0.95)


def test_holm_s_correction_stops_at_the_first_failure():
    assert statistics.significant([0.04, 0.01, 0.03, 0.005]) == [False, True, False, True]


def test_four_wins_in_four_games_are_no_edge():
    assert statistics.Mean(4, 2, 1).p_value() == pytest.approx(stats.binomtest(4, 4).pvalue)
