"""The solver, the control-flow graph, and the analyses that sit directly on them."""

import pytest
from helpers import game

from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import instructions as ins


def test_a_long_cycle_is_solved_without_recursion():
    size = 5000
    facts = FixedPoint(lambda n: n == size - 1 or facts[(n + 1) % size], False)
    assert facts[0]


def test_a_key_with_many_inputs_is_not_evaluated_once_for_each():
    evaluated = []

    def equation(key):
        evaluated.append(key)
        return sum(facts[n] for n in range(100)) if key == "sum" else 1

    facts = FixedPoint(equation, 0)
    assert facts["sum"] == 100
    assert evaluated.count("sum") == 2


def test_branches_rejoin_although_one_may_end_the_game():
    text = """
        state: {a: 0, b: 0}
        play:
          - {if: a == 0, then: [a = 1, win(players.first) if b == 1], else: a = 2}
          - b = 3
    """
    program = game(text, optimise=False).program
    graph = ValueFlow(program).graph(program.main)
    stores = {s.value.value: at for at, s in enumerate(graph.code) if isinstance(s, ins.Store)}
    test = graph.branches[0]
    assert graph.rejoin(test) == stores[3]
    assert [test in graph.controllers(stores[n]) for n in (1, 2, 3)] == [True, True, False]


def test_effects_go_through_mutual_recursion():
    text = """
        state: {a: 0, b: 0, c: 0}
        functions:
          ping(): [a += 1, pong if a < 3]
          pong(): [b = 1, ping]
        play: [ping, c = 1]
    """
    program = game(text, optimise=False).program
    pong = next(n for n, routine in enumerate(program.routines) if routine.name == "pong")
    footprint = Effects(program).of_routine(pong)
    assert {program.variables[n].name for n in footprint.variables_written} == {"a", "b"}
    assert {program.variables[n].name for n in footprint.variables_read} == {"a"}


@pytest.mark.parametrize(
    ("source", "may_repeat"),
    [("upto(3)", False), ("named", False), ("named + named", True), ("n % 2 for n in named", True)],
)
def test_repeats_are_found_through_names_and_calls(source, may_repeat):
    text = f"""
        functions: {{upto(n): 1..n}}
        play: [let named = 1..3, {{ask: players.first, choose: {{n: "{source}"}}}}]
    """
    program = game(text, optimise=False).program
    ((_, _, question),) = ValueFlow(program).questions
    assert question.branches[0].fields[0].may_repeat == may_repeat
