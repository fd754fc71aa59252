"""What the first games show is stated only if fresh games show it too.

The rules are swapped between the two, to stand for a first result that was luck.
"""

from dataclasses import replace

import pytest
from helpers import game

from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.report import report
from ruleengine.lab.studies.comparison import compare

DICE = """
    options: {bonus: {default: 0, min: 0, max: 9}}
    state: {player.score: 0}
    play:
      - players.first.score += bonus
      - for: p in players
        do: {ask: p, answers: {high: p.score += roll(6) + 2 * bonus, low: p.score += roll(6)}}
"""
REQUEST = Request(games=120, bots="random")


@pytest.fixture(params=[True, False])
def holds(request, monkeypatch):
    monkeypatch.setattr("ruleengine.lab.report.plan._RUNGS", 0)
    if not request.param:
        reseeded, plain = Series.reseeded, game(DICE)
        monkeypatch.setattr(
            Series, "reseeded", lambda *given: replace(reseeded(*given), game=plain)
        )
    return request.param


def test_an_edge_and_a_bar(holds):
    rules = game(DICE, options={"bonus": 4})
    found = report(Run(1, engine="interpreter"), [rules], REQUEST, ["high"])
    edge, duel = found.counts[0].levels[0].edges[0], found.barred["high"]
    assert edge.figure.low > 0 > duel.edge.high
    assert (edge.verdict, duel.verdict) == (("ahead", "worse") if holds else ("cannot_tell",) * 2)
    assert edge.confirmation.games == duel.confirmation.games == 120


def test_a_change(holds):
    old, new = game(DICE), game(DICE, options={"bonus": 4})
    found = compare(Run(1, engine="interpreter"), old, new, REQUEST)
    change = next(change for change in found.changes if change.measure == "score")
    assert change.difference.low > 0
    assert change.verdict == ("changed" if holds else "cannot_tell")
