"""What the server says when it turns a request down, or when the rules fail."""

from __future__ import annotations

import sys
from typing import Any, Literal

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, printable
from ruleengine.engine import RuleFault

Reason = Literal[
    "stale", "illegal", "malformed", "too_large", "forbidden", "rule_fault", "not_saved", "invalid"
]


class Refusal(Exception):
    """The request has changed nothing. The message is safe to show to whoever sent it."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message

    def to_json(self) -> dict[str, str]:
        return {"reason": self.reason, "message": self.message}


def diagnostics(fault: DefinitionError, file: str) -> list[Diagnostic]:
    """Each has a place, and none has the seed, which a fault in play ends with."""
    if isinstance(fault, RuleFault):
        return [fault.without_seed]
    return list(fault.diagnostics) or [Diagnostic(Place(file), str(fault))]


def fault_json(found: Diagnostic) -> dict[str, Any]:
    return {**found.to_json(), "excerpt": found.place.excerpt()}


def report(*lines: object) -> None:
    """Tells the person who started the server."""
    for line in lines:
        print(printable(str(line)), file=sys.stderr, flush=True)
