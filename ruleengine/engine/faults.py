"""What can go wrong once a game has started."""

from __future__ import annotations

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place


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
