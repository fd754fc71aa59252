"""The fault for a position that has no sound counterpart under the new rules."""

from __future__ import annotations

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.i18n import Problem


class CannotCarryOn(DefinitionError):
    """The place is in the new rules. The message names no secret."""

    def __init__(self, place: Place, message: Problem) -> None:
        super().__init__(Diagnostic(place, message))
        self.place, self.message = place, message
