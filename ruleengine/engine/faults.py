"""What can go wrong once a game has started."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.i18n import Message, Problem, msg, problem
from ruleengine.program.ir.values import seat_letter
from ruleengine.program.limits import (
    ANSWERS_PER_QUESTION,
    CALL_DEPTH,
    LARGEST_NUMBER,
    LIST_LENGTH,
    SET_SEARCH_DISCOUNT,
    USUAL_WORK,
    WIDE_ANSWERS,
    WORK_BETWEEN_ANSWERS,
)


class IllegalAction(ValueError):
    """That seat cannot give that answer now. The state is as it was."""


class RuleFault(DefinitionError):
    """A rule failed in play. The message has its line, the phase and the seed."""

    @property
    def place(self) -> Place:
        return self.diagnostics[0].place

    @property
    def without_seed(self) -> Diagnostic:
        """For those who must not learn the deal: it names the phase alone."""
        found = self.diagnostics[0]
        if found.circumstances is None:
            return found
        phase = found.circumstances.arguments["phase"]
        return replace(found, circumstances=msg("in phase {phase}", phase=phase))


class Fault(Exception):
    """Raised inside the interpreter, which does not know the seed or the phase."""

    def __init__(self, place: Place, message: Problem, hint: Message | None = None) -> None:
        super().__init__(place, message, hint)
        self.place, self.message, self.hint = place, message, hint

    def located(self, phases: Sequence[str], players: int, seed: int) -> RuleFault:
        """The public form of this fault, with what is needed to play the game again."""
        circumstances = msg(
            "in phase {phase}, {players} players, seed {seed}",
            phase=" > ".join(phases[-6:] or ["play"]),
            players=players,
            seed=seed,
        )
        return RuleFault(Diagnostic(self.place, self.message, self.hint, "error", circumstances))


class OutOfWork(Fault):
    """The rules have done more work than is allowed between two answers."""

    def __init__(self, place: Place) -> None:
        super().__init__(place, *self._words())

    def _words(self) -> tuple[Problem, Message]:
        message = problem(
            "too-much-work",
            "this is too much work between two answers: the limit is {limit:,} items looked at",
            limit=WORK_BETWEEN_ANSWERS,
        )
        return message, msg("go through shorter lists, or work a value out once with `let`")


class Endless(OutOfWork):
    """An open loop has turned, or a routine has called itself, too often between two answers."""

    def _words(self) -> tuple[Problem, Message]:
        message = problem("endless-loop", "this goes on and on without asking anyone anything")
        return message, msg("check that the loop can end")


def too_many_sets(place: Place) -> Fault:
    message = problem(
        "too-many-sets",
        "there are too many sets to try here: the limit is {limit:,} units of work for each pick",
        limit=USUAL_WORK * SET_SEARCH_DISCOUNT,
    )
    hint = msg(
        "give `subsets` a shorter list or smaller sizes, or choose from a list such as `runs(...)`"
    )
    return Fault(place, message, hint)


def overflow(place: Place) -> Fault:
    message = problem(
        "number-overflow", "this number is beyond the limit of {limit:,}", limit=LARGEST_NUMBER
    )
    return Fault(place, message)


def division_by_zero(place: Place) -> Fault:
    return Fault(place, problem("division-by-zero", "this divides by zero"))


def too_long(place: Place, hint: Message | None = None) -> Fault:
    message = problem(
        "list-too-long", "this list is longer than the limit of {limit:,} items", limit=LIST_LENGTH
    )
    return Fault(place, message, hint)


def too_long_range(place: Place) -> Fault:
    hint = msg(
        "to choose from more numbers, write `LOW..HIGH` in the question itself, and give its "
        "`ask` a `range` such as `0..1000000`"
    )
    return too_long(place, hint)


def too_deep(place: Place) -> Fault:
    message = problem(
        "calls-too-deep", "calls are nested more than {limit:,} deep", limit=CALL_DEPTH
    )
    return Fault(place, message, msg("does a function or a trigger keep setting itself off?"))


def nothing_to_roll(place: Place) -> Fault:
    message = problem("nothing-to-roll", "there is nothing to roll: the list of outcomes is empty")
    return Fault(place, message)


def too_many_sides(place: Place) -> Fault:
    message = problem(
        "range-too-wide", "a range holds at most {limit:,} numbers", limit=LARGEST_NUMBER
    )
    return Fault(place, message)


def too_many_answers(place: Place) -> Fault:
    message = problem(
        "too-many-answers",
        "this question has more than {limit:,} answers",
        limit=ANSWERS_PER_QUESTION,
    )
    return Fault(place, message, msg("ask for one thing at a time"))


def too_many_numbers(place: Place) -> Fault:
    message = problem(
        "too-many-answers", "this question has more than {limit:,} answers", limit=WIDE_ANSWERS
    )
    return Fault(place, message, msg("ask for one thing at a time"))


def no_answer(place: Place, seat: int) -> Fault:
    message = problem("no-answer", "{seat} has no answer to this question", seat=seat_letter(seat))
    return Fault(place, message, msg("guard it with `if`, or let them pass with `optional: true`"))


def negative_cost(place: Place, cost: int) -> Fault:
    message = problem(
        "negative-cost", "a cost or a length cannot be below 0, but one is {n}", n=cost
    )
    return Fault(place, message, msg("leave out what is barred with `if`"))


def outside_range(place: Place, name: str, value: int, bounds: tuple[int, int]) -> Fault:
    message = problem(
        "offer-outside-range",
        "`{name}` offers {value}, outside its `range` of {low}..{high}",
        name=name,
        value=value,
        low=bounds[0],
        high=bounds[1],
    )
    return Fault(place, message)


def asks_another_seat(place: Place, own: int, asked: int) -> Fault:
    message = problem(
        "together-asks-another",
        "inside `together`, {seat}'s steps ask {other}",
        seat=seat_letter(own),
        other=seat_letter(asked),
    )
    return Fault(place, message, msg("ask only the player whose steps these are"))


def endless_game(place: Place, answers: int) -> Fault:
    message = problem(
        "endless-game", "the game has not ended after {limit:,} answers", limit=answers
    )
    return Fault(place, message, msg("can the players keep it going for ever?"))
