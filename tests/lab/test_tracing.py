import pytest
from helpers import diagnostics, game

import ruleengine
from ruleengine.lab.measuring.choices import measure_choices
from ruleengine.lab.playing.matches import Match, play

RACE = """
    state: {player.steps: 0}
    play:
      - for: n in 1..10
        do:
          - {id: gait, ask: players.first, answers: {walk: nothing, run: nothing,
                                                     fly: {if: n > 10, do: nothing}}}
          - {id: toll, ask: players.last, answers: {pay: nothing, argue: {if: n == 1, do: nothing}}}
          - players.first.steps += 1; players.last.steps += 9 if n == 9
          - {id: bonus, if: n > 10, ask: players.last}
          - players.last.steps += 5 if n == 10
"""


def watched(rules, games=1, bots=("random", "random")):
    return play(Match(bots, 1, watched=True), "interpreter", rules, range(games))


@pytest.mark.parametrize(
    ("ending", "leader"),
    [
        ("    score: p.steps", 0),
        ("    endings: {over: {rank: [fewest: p.steps]}}", 1),
        ("    score: p.steps\n    lead: -p.steps", 1),
    ],
)
def test_who_leads(ending, leader):
    (played,) = watched(game(RACE + ending))
    assert played.trace.leaders[4] == leader
    assert played.trace.lead_changes == 1


@pytest.mark.parametrize("ending", ["", "    lead: 1 // (p.steps - 3)"])
def test_no_leader_is_made_up(ending):
    (played,) = watched(game(RACE + ending))
    assert (played.status, played.trace.lead_changes) == ("finished", None)


def test_a_faulty_lead_is_located():
    (fault,) = (d for d in diagnostics(RACE + "    lead: p.stesp") if d.severity == "error")
    assert (fault.place.line, str(fault.hint)) == (11, "did you mean `steps`?")


def test_a_question_that_an_option_switches_off_is_not_called_dead():
    extra = "      - {id: extra, if: long, ask: players.last}\n    options: {long: false}"
    rules = game(RACE + extra)
    assert measure_choices(rules, watched(rules)).never_asked == ["bonus"]


@pytest.mark.parametrize("bot", ["random", "mcts:3"])
def test_forced_questions_and_dead_answers(bot):
    rules = game(RACE)
    choices = measure_choices(rules, watched(rules, 5, (bot, bot)))
    assert choices.forced.value == 9 / 20
    assert choices.forced_by_question["toll"].value == 9 / 10
    assert (choices.never_asked, choices.never_offered) == (["bonus"], ["gait|fly||"])
    walking, running = (choices.taken[f"gait|{name}||"].value for name in ("walk", "run"))
    assert walking + running == pytest.approx(1)


@pytest.mark.parametrize("name", ["kungfu_hedgehog", "hearts", "wreckers_cove"])
@pytest.mark.parametrize("bot", ["random", "mcts:1"])
def test_watching_changes_no_game(name, bot):
    rules = ruleengine.load(name)
    bots = (bot,) + ("random",) * (rules.players - 1)
    plain = play(Match(bots, 1), "interpreter", rules, range(2))
    assert [p._replace(trace=None) for p in watched(rules, 2, bots)] == plain
