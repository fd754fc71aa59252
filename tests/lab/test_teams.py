"""Seats that always win together are judged as teams."""

import pytest
from helpers import game

from ruleengine.lab.measuring.measures import summarise
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.matches import Match
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.report import report
from ruleengine.lab.studies.comparison import compare

# A team wins by its dice and its number of `push`es. `lead` is a head start for seat A's team.
TUG = """
    players: 4
    options: {lead: {default: 0, min: 0, max: 9}}
    state: {player.pull: 0}
    play:
      - players.first.pull += lead
      - for: p in players
        do: {ask: p, answers: {push: p.pull += roll(6) + 1, rest: p.pull += roll(6)}}
    score: p.pull + (p + 2).pull
"""
ONE_AGAINST_TWO = """
    players: 3
    state: {heads: false}
    play:
      - {for: p in players, do: {ask: p, answers: {wave: nothing, nod: nothing}}}
      - heads = roll(2) == 1
    score: 1 if (p == players.first) == heads else 0
"""
TOGETHER = """
    state: {pot: 0}
    play:
      - {for: p in players, do: {ask: p, answers: {give: pot += 1, keep: nothing}}}
      - win(players) if pot == 2
"""


def reported(text, games, bars=(), **options):
    run, request = Run(1, engine="interpreter"), Request(0.01, games, "random")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ruleengine.lab.report.plan._RUNGS", 0)
        return report(run, [game(text, options=options)], request, bars)


def test_an_edge_is_a_team_s_and_a_team_s_win_is_not_shared():
    (level,) = reported(TUG, 200, lead=3).counts[0].levels
    assert level.summary.teams == ((0, 2), (1, 3))
    assert [(edge.measure, edge.verdict) for edge in level.edges] == [
        ("team.A+C", "ahead"),
        ("team.B+D", "behind"),
    ]
    figures = level.summary.figures
    assert figures["team.A+C"].value + figures["team.B+D"].value == pytest.approx(1)
    assert figures["shared"].value < 0.2


def test_a_duel_counts_the_team_s_wins_against_a_half():
    duel = reported(TUG.replace("+ 1,", "+ 4,"), 200, ["push"]).barred["push"]
    assert duel.even_share == pytest.approx(0.5)
    assert 0.25 < duel.share.value < 0.45


def test_teams_of_unequal_size_give_an_idle_bar_no_edge():
    found = reported(ONE_AGAINST_TWO, 300, ["nod"])
    (level,), duel = found.counts[0].levels, found.barred["nod"]
    assert level.summary.teams == ((0,), (1, 2))
    assert not any(edge.is_sure for edge in level.edges)
    assert duel.edge.low < 0 < duel.edge.high
    assert duel.verdict == "cannot_tell"


def test_players_who_co_operate_have_no_edges_and_a_bar_costs_them_all():
    found = reported(TOGETHER, 100, ["give"])
    (level,), duel = found.counts[0].levels, found.barred["give"]
    assert (level.summary.teams, level.edges, found.smallest_edge) == (((0, 1),), [], None)
    assert (duel.share.value, duel.verdict) == (0, "worse")
    assert duel.even_share == pytest.approx(level.summary.figures["team.A+B"].value)


def test_compare_tests_teams_in_place_of_their_seats():
    old, new = game(TUG), game(TUG, options={"lead": 3})
    found = compare(Run(1, engine="interpreter"), old, new, Request(games=100, bots="random"))
    verdicts = {change.measure: change.verdict for change in found.changes}
    assert verdicts["team.A+C"] == "changed"
    assert "seat.A" not in verdicts


def test_a_game_that_always_ties_has_no_teams():
    run = Run(1, engine="interpreter")
    series = Series(
        "", game(TUG.replace("p.pull + (p + 2).pull", "1")), Match(("random",) * 4, 1), 20
    )
    run.play([series])
    summary = summarise(run, series)
    assert (summary.teams, summary.figures["shared"].value) == ((), 1)
