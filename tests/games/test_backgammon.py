"""Backgammon against OpenSpiel, which plays two dice as one move."""

import os
from functools import cache
from random import Random

import pytest

import ruleengine
from ruleengine.lab.exploration import _asking_everything

GAMES = int(os.environ.get("RULEENGINE_FUZZ", 1))


@cache
def backgammon():
    return _asking_everything(ruleengine.load("backgammon"))


def our_board(position):
    """For each seat, how many checkers are on each point, and then on the bar."""
    zones = {family.name: family.slots for family in backgammon().program.zones}
    return tuple(
        tuple(
            sum(position.faces[checker] == seat for checker in position.zones[zone])
            for zone in (*zones["stack"], zones["bar"][seat])
        )
        for seat in (0, 1)
    )


def their_board(state):
    """OpenSpiel's player 0 moves up from its point 0, which is our point 24."""
    bar = next(line for line in str(state).splitlines() if line.startswith("Bar:"))[4:]
    return tuple(
        (*(state.board(seat, point) for point in range(23, -1, -1)), bar.count("xo"[seat]))
        for seat in (0, 1)
    )


def their_turns(state):
    """Each position that the roll can reach. A double is two of OpenSpiel's moves."""
    reached = {}
    for child in map(state.child, state.legal_actions()):
        is_over = child.is_terminal() or child.is_chance_node()
        reached |= {their_board(child): child} if is_over else their_turns(child)
    return reached


class Dice:
    """An oracle that gives the rolls that it was told, and stops play at the next one."""

    class Wanted(Exception):
        pass

    def __init__(self, rolls):
        self.rolls = rolls

    def answer(self, draw, outcomes):
        if draw.number >= len(self.rolls):
            raise self.Wanted
        return str(self.rolls[draw.number])


def our_turns(position, go_on, reached, seen):
    """Adds each board that the turn can end with, and the last position and answer before it."""
    after = position.clone()
    try:
        go_on(after)
    except Dice.Wanted:
        reached[our_board(after)] = position, go_on, None
        return
    if after.outcome:
        reached[our_board(after)] = position, go_on, after.outcome
    elif (key := (our_board(after), *after.values)) not in seen:
        seen.add(key)
        answer = backgammon().machine.answer
        for n in range(len(after.answers)):
            our_turns(after, lambda each, n=n: answer(each, each.asked, n), reached, seen)


def roll(state, chance):
    """Gives the dice. At the opening, seat 0's comes first."""
    is_opening = not state.history()
    state.apply_action(chance.choice(state.legal_actions()))
    dice = next(line for line in str(state).splitlines() if line.startswith("Dice:"))[5:].strip()
    high_first = is_opening and state.current_player() == 0
    return sorted(map(int, dice[:2]), reverse=high_first)


@pytest.mark.parametrize("seed", range(GAMES))
def test_each_roll_reaches_the_positions_that_openspiel_reaches(seed):
    pyspiel = pytest.importorskip("pyspiel")
    theirs, chance, dice = (
        pyspiel.load_game("backgammon").new_initial_state(),
        Random(seed),
        Dice([]),
    )
    machine = backgammon().machine
    position = machine.new_position(0, False, dice)

    def go_on(start):
        machine.enter(start, machine.program.main)

    while not theirs.is_terminal():
        dice.rolls += roll(theirs, chance)
        wanted, found = their_turns(theirs), {}
        our_turns(position, go_on, found, set())
        assert found.keys() == wanted.keys(), str(theirs)
        board = chance.choice(sorted(wanted))
        theirs, (position, go_on, outcome) = wanted[board], found[board]
    assert list(outcome.scores) == theirs.returns()
