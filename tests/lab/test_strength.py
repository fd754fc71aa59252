"""The strength table, on tiny games whose true effects follow from their rules."""

import json

import pytest
from helpers import game

from ruleengine.cli import main
from ruleengine.lab.measuring.teams import no_teams
from ruleengine.lab.planning.budget import Request, costs_of
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.playing.skill import Skill
from ruleengine.lab.playing.store import RunStore
from ruleengine.lab.statistics import Figure
from ruleengine.lab.strength.experiments import measure_strength
from ruleengine.lab.strength.games import quotas
from ruleengine.lab.strength.verdicts import Evidence, Standard, confirmed, standards, verdict_of
from ruleengine.program.passes.withholding import Subject

# Each seat has the same charms, so the dice decide. With 100 fewer it always loses: 1/2 becomes 0.
# With 1 fewer, a lead of 1 (5 in 36) becomes a tie and a tie (6 in 36) a loss: it drops by 11/72.
CHARMS = """
    pieces:
      charm:
        per: player
        fields: {effect(): nothing}
        rows:
          - {id: crown, name: Crown, cost: 7, effect: this.owner.points += 100}
          - {id: ring, name: Ring, cost: 2, effect: this.owner.points += 1}
          - {id: pebble, name: Pebble, cost: 1, effect: nothing}
          - {id: curse, name: Curse, cost: 0, effect: this.owner.points -= 1}
      token:
        rows: [{id: gold, copies: 2}]
    zones: {player.hand: charm, bank: token, player.purse: token}
    state: {player.points: 0}
    play:
      - c.effect for p in players for c in p.hand if c.cost >= 0
      - deal(bank, p.purse) for p in players
      - p.points += roll(6) for p in players
    score: p.points + count(p.purse)
"""
# The high card always wins and the low one never does. Each of the others is half of the rest.
HIGH_CARD = """
    pieces:
      card:
        rows: [{id: low, rank: 1}, {id: middle, rank: 2}, {id: high, rank: 3}]
    zones: {deck: {holds: card, seen_by: nobody}, player.hand: card}
    play: [shuffle(deck), "deal(deck, p.hand) for p in players"]
    score: p.hand.top.rank
"""
# One player, who wins only by buying the key. The sale of the junk is never offered.
SHOP = """
    players: 1
    pieces:
      card:
        rows: [{id: key, price: 1}, {id: rock, price: 1}, {id: junk, price: 9}]
    zones: {market: card, player.hand: card}
    play:
      - move(choose(players.first, c in market if c.price < 5), players.first.hand)
      - end over
    score: 5 if key in p.hand else 0
    endings: {over: {among: key in p.hand}}
"""


def table(text, games, teams=None, run=None):
    rules, request = game(text), Request(games=games)
    run = run or Run(1, engine="interpreter")
    (costs,) = costs_of([rules], request, run)
    teams = teams or no_teams(rules.players)
    pieces, about = measure_strength(run, costs, Skill("random", "asked"), teams, request, 1)
    return {piece.id: piece for piece in pieces}, about


def covers(piece, true_effect):
    return abs(piece.effect.value - true_effect) <= 3 * piece.effect.error


def test_effects_that_ask_nothing_are_ranked_and_points_are_left_out():
    pieces, about = table(CHARMS, 400)
    assert list(pieces) == ["crown", "ring", "pebble", "curse"]
    assert [piece.verdict for piece in pieces.values()] == ["dominant", "useful", "dead", "burden"]
    assert covers(pieces["crown"], 1 / 2)
    assert covers(pieces["ring"], 11 / 72)
    assert covers(pieces["curse"], -11 / 72)
    assert [piece.id for piece in pieces.values() if piece.is_blank] == ["pebble"]
    assert pieces["pebble"].effect.value == 0 < pieces["pebble"].effect.high
    assert (pieces["crown"].experiment, pieces["crown"].cost) == ("effect_off", 7)
    assert [(row.id, row.reason) for row in about.untested] == [("gold", "no_effect")]


def test_a_few_games_cannot_call_a_piece_dead():
    assert table(CHARMS, 20)[0]["pebble"].verdict == "cannot_tell"


def test_a_plain_deck_is_ranked_by_the_deal():
    pieces, _ = table(HIGH_CARD, 400)
    assert {piece.experiment for piece in pieces.values()} == {"not_dealt"}
    assert covers(pieces["high"], 1 - 1 / 4)
    assert covers(pieces["middle"], 0)
    assert covers(pieces["low"], 0 - 3 / 4)
    assert pieces["low"].verdict == "burden"


def test_a_market_card_is_judged_in_the_games_where_it_is_taken():
    pieces, about = table(SHOP, 200)
    assert (pieces["key"].effect.value, pieces["rock"].effect.value) == (1, -1)
    assert (pieces["key"].experiment, pieces["rock"].verdict) == ("never_taken", "dead")
    assert pieces["key"].held + pieces["rock"].held == pytest.approx(1)
    assert [(row.id, row.reason) for row in about.untested] == [("junk", "never_held")]


def test_scores_are_compared_where_nobody_wins():
    pieces, about = table(SHOP.replace("among: key in p.hand", "among: false"), 200)
    assert about.measure == "score"
    assert pieces["key"].effect.value == pytest.approx(1 / 2)  # From the top half to the bottom.


def test_a_partners_win_counts_whole():
    text = CHARMS.replace("copies: 2", "copies: 4").replace(
        "score: p.points + count(p.purse)", "score: p.points + (p + 2).points\n    players: 4"
    )
    assert covers(table(text, 200, teams=((0, 2), (1, 3)))[0]["crown"], 1 / 2)


def test_a_piece_that_the_rules_need_is_not_ranked():
    text = CHARMS.replace("roll(6) for", "roll(6) // (p.points // 50) for")
    pieces, about = table(text, 40)
    assert "crown" not in pieces
    assert ("crown", "needed") in [(row.id, row.reason) for row in about.untested]


def test_both_engines_give_one_table_and_a_kept_run_is_read_back():
    store = RunStore()
    first = table(CHARMS, 60, run=Run(1, store, engine="native"))
    assert table(CHARMS, 60) == first
    stopped = Run(1, store, engine="interpreter")
    stopped.is_stopped = True
    assert table(CHARMS, 60, run=stopped) == first


def test_replays_that_a_rare_row_cannot_use_go_to_the_others():
    assert quotas([10, 1000, 1000, 500], [1, 1, 2, 0], 310) == [10, 100, 200, 0]


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.31, 0.4, "dominant"),
        (0.25, 0.4, "useful"),
        (0.01, 0.04, "weak"),
        (-0.01, 0.01, "dead"),
        (-0.1, 0.1, "cannot_tell"),
    ],
)
def test_a_verdict_needs_the_whole_interval_and_a_flag_fresh_games_too(low, high, verdict):
    figure = Figure((low + high) / 2, low, high, 100, 0.01)
    assert verdict_of(figure, "never_played", Standard(0.05, 0.3)) == verdict
    assert confirmed(verdict, "cannot_tell", figure) in ("useful", "cannot_tell")


def test_two_overpowered_pieces_do_not_hide_each_other():
    figure = Figure(0.25, 0.23, 0.27, 1000, 0.01)
    assert verdict_of(figure, "never_played", Standard.of([0.24, 0.09, 0.04])) == "dominant"
    assert verdict_of(figure, "never_played", Standard.of([0.24, 0.2, 0.04])) == "useful"


def test_a_piece_near_the_ceiling_stands_out_by_the_odds():
    """From a third of the wins to 3% is another matter than to 11%, though the gaps are alike."""
    found = [Evidence(Subject(0, row, True, False), kept=1 / 3) for row in range(4)]
    lines = standards(found, dict(enumerate([0.3, 0.22, 0.17, 0.16])))
    assert 0.22 < lines[0].dominant_above < 0.29
    assert lines[1].dominant_above > 0.22


def test_a_piece_with_no_effect_is_weak_once_it_falls_short_of_the_others():
    figure, others = Figure(0.05, 0.03, 0.07, 1000, 0.01), [0.2, 0.12, 0.1]
    assert verdict_of(figure, "never_played", Standard.of(others, is_blank=True)) == "weak"
    assert verdict_of(figure, "never_played", Standard.of(others)) == "useful"


def test_a_piece_that_is_seldom_taken_is_dead_even_with_a_wide_interval():
    figure = Figure(0.0, -0.1, 0.1, 50, 0.05)
    assert verdict_of(figure, "never_taken", None, uptake=0.05) == "dead"
    assert verdict_of(figure, "never_taken", None, uptake=0.5) == "cannot_tell"


def test_the_report_leads_with_the_dominant_piece(tmp_path, capsys):
    file, page = tmp_path / "charms.yaml", tmp_path / "page.html"
    file.write_text(json.dumps(game(CHARMS).rules))
    flags = ["--games", "300", "--bots", "random", "--seed", "1", "--jobs", "1"]
    command = ["report", str(file), *flags, "--engine", "interpreter"]
    assert main([*command, "--out", str(page)]) == 0
    text = capsys.readouterr().out
    assert text.index("Crown is too strong.") < text.index("Pebble is dead")
    assert "every “token”" in page.read_text(encoding="utf-8")
    assert main([*command, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert results["findings"][0]["subject"] == results["pieces"][0]["id"] == "crown"
    assert {"value", "low", "high", "games"} <= set(results["pieces"][0]["effect"])


def test_no_piece_is_judged_from_the_games_that_a_fault_left_over():
    pieces, about = table(CHARMS.replace("roll(6) for", "6 // (roll(3) - 1) for"), 100)
    assert not pieces
    assert {row.reason for row in about.untested} == {"unfinished"}
