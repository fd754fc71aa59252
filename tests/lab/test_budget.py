import pytest
from helpers import game

from ruleengine.bots import training
from ruleengine.bots.training import Training
from ruleengine.definition import read_game
from ruleengine.lab.planning.bot_choice import schedule, strongest_search
from ruleengine.lab.planning.budget import Costs, Request, matched_series
from ruleengine.lab.playing.runs import Run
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


def costs(text=WALK, is_native=True, **options):
    rules = game(text, options=options)
    if is_native and native_game(rules.program, "auto", arena=True) is None:
        pytest.skip("there is no C compiler")
    return Costs(rules, Request(), is_native)


def iterations(found, seconds=60):
    request = Request(seconds)
    return int(strongest_search([found], request, request.core_seconds).partition(":")[2] or 0)


def test_a_bot_that_thinks_in_python_or_searches_is_costed_as_such():
    found = Costs(game(WALK), Request(), True)
    cost = {bot: found.of([bot] * 2, False) for bot in ("trained", "normal", "easy", "hard")}
    assert cost["normal"] == cost["trained"]
    assert min(cost["easy"], cost["hard"]) > 50 * cost["normal"]
    assert found.of(["mcts"] * 2, False) > found.of(["mcts:200"] * 2, False)


def test_a_series_names_the_training_of_a_level(monkeypatch):
    found = Costs(game(WALK), Request(), True)

    def series(usual):
        monkeypatch.setattr(training, "usual_training", lambda program: usual)
        return found.series("", 2, ["normal+never:hop", "trained"], 1)

    short, long = series(Training(1, 7)), series(Training(90, 7))
    assert short.match.bots == ("normal@1s.7+never:hop", "trained")
    assert short.key != long.key


def test_more_time_buys_longer_searches_and_more_games():
    def planned(seconds):
        (series,) = matched_series(
            [("", game(WALK))], Request(seconds), Run(1, engine="interpreter"), 1
        )
        return int(series.match.bots[0].partition(":")[2]), series.games

    (weak, few), (strong, many) = planned(30), planned(6000)
    assert weak < strong
    assert few < many


def test_more_time_buys_more_and_longer_trainings():
    found = costs()
    short, long = (schedule([found], Request(seconds), seconds) for seconds in (3, 60))
    (few, brief), (many, lasting) = short.trainings[2], long.trainings[2]
    assert few < many and brief < lasting
    assert few * brief <= 3.1
    assert short.is_enough and not schedule([found] * 100, Request(3), 3).is_enough


def test_searches_that_c_cannot_do_are_kept_small():
    sound = iterations(costs())
    assert iterations(costs(is_native=False)) < sound / 4
    assert iterations(costs(pit=1)) < sound / 4


def test_optimising_changes_no_estimate():
    document = read_game("kuhn_poker")
    plain, optimised = (
        Costs(build(document, optimise=optimise), Request(), is_native=False)
        for optimise in (False, True)
    )
    assert plain.of(["mcts:8"] * 2, True) == optimised.of(["mcts:8"] * 2, True)
