"""What can go wrong once a game has started."""

from __future__ import annotations

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.program.limits import ANSWERS_PER_QUESTION, CALL_DEPTH, LARGEST_NUMBER, LIST_LENGTH


class IllegalAction(ValueError):
    """That seat cannot give that answer now. The state is as it was."""


class RuleFault(DefinitionError):
    """A rule failed in play. The message has its line, the phase and the seed."""

    @property
    def place(self) -> Place:
        return self.diagnostics[0].place


class Fault(Exception):
    """Raised inside the interpreter, which does not know the seed or the phase."""

    def __init__(self, place: Place, message: str, hint: str = "") -> None:
        super().__init__(place, message, hint)
        self.place, self.message, self.hint = place, message, hint

    def located(self, circumstances: str) -> RuleFault:
        return RuleFault(Diagnostic(self.place, f"{self.message} ({circumstances})", self.hint))


class OutOfWork(Fault):
    def __init__(self, place: Place) -> None:
        message = "this goes on and on without asking anyone anything"
        super().__init__(place, message, "check that the loop can end")


def overflow(place: Place) -> Fault:
    return Fault(place, f"this number is beyond the limit of {LARGEST_NUMBER:,}")


def too_long(place: Place) -> Fault:
    return Fault(place, f"this list is longer than the limit of {LIST_LENGTH:,} items")


def too_deep(place: Place) -> Fault:
    hint = "does a function or a trigger keep setting itself off?"
    return Fault(place, f"calls are nested more than {CALL_DEPTH} deep", hint)


def too_many_answers(place: Place) -> Fault:
    message = f"this question has more than {ANSWERS_PER_QUESTION:,} answers"
    return Fault(place, message, "ask for one thing at a time")
