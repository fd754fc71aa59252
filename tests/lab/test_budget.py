import pytest
from helpers import game

from ruleengine.definition import read_game
from ruleengine.lab.budget import Costs, Request, matched_series
from ruleengine.lab.runs import Run
from ruleengine.loading import build
from ruleengine.native.engines import native_game

WALK = """
    options: {pit: {default: 0, min: 0, max: 1}}
    state: {player.score: 0}
    play:
      - repeat: 20
        do: {for: p in players, do: {ask: p, answers: {go: p.score += 1, hop: p.score += roll(2)}}}
      - players.first.score += 1 // (roll(20) - pit)
"""


def planned(engine, seconds=60, **options):
    rules = game(WALK, options=options)
    if engine == "auto" and native_game(rules.program, engine) is None:
        pytest.skip("there is no C compiler")
    (series,) = matched_series([("", rules)], Request(seconds), Run(1, engine=engine), 1)
    return int(series.match.bots[0].partition(":")[2] or 0), series.games


def test_more_time_buys_stronger_bots_and_enough_games():
    (weak, few), (strong, many) = planned("auto", 5), planned("auto", 600)
    assert weak < strong
    assert few < many


def test_searches_that_c_cannot_do_are_kept_small():
    sound = planned("auto")[0]
    assert planned("interpreter")[0] < sound / 4
    assert planned("auto", pit=1)[0] < sound / 4


def test_fewer_games_are_planned_if_they_never_end():
    def games(text):
        costs = Costs(game(text), Request(limit=300), is_native=True)
        return 1 / costs.of(["random"], watched=False)

    assert games(WALK.replace("repeat: 20", "repeat: 999")) < games(WALK) / 4


def test_optimising_changes_no_estimate():
    document = read_game("kuhn_poker")
    plain, optimised = (
        Costs(build(document, optimise=optimise), Request(), is_native=False)
        for optimise in (False, True)
    )
    assert plain.of(["mcts:8"] * 2, True) == optimised.of(["mcts:8"] * 2, True)
