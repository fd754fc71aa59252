"""What can go wrong once a game has started."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.i18n import Message, Problem, msg
from ruleengine.program.limits import ANSWERS_PER_QUESTION, CALL_DEPTH, LARGEST_NUMBER, LIST_LENGTH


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

    def __init__(
        self, place: Place, message: Problem | str, hint: Message | str | None = None
    ) -> None:
        super().__init__(place, message, hint)
        self.place, self.message, self.hint = place, message, hint

    def located(self, phases: Sequence[str], players: int, seed: int) -> RuleFault:
        circumstances = msg(
            "in phase {phase}, {players} players, seed {seed}",
            phase=" > ".join(phases[-6:] or ["play"]),
            players=players,
            seed=seed,
        )
        return RuleFault(Diagnostic(self.place, self.message, self.hint, "error", circumstances))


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
