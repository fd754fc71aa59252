"""What the server says when it turns a request down, or when the rules fail."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, Literal

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, limited, printable
from ruleengine.engine import RuleFault
from ruleengine.i18n import Message, joined, msg, problem, reason_of, speaking

Reason = Literal[
    "stale", "illegal", "malformed", "too_large", "forbidden", "rule_fault", "not_saved", "invalid"
]
_NEW_LINE = Message("\n")


class Refusal(Exception):
    """The request has changed nothing. The message is safe to show to whoever sent it."""

    def __init__(self, reason: Reason, message: Message) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message

    def to_json(self, lang: str | None) -> dict[str, str]:
        with speaking(lang):
            return {"reason": self.reason, "message": printable(str(self.message))}


def refusal_of(fault: DefinitionError) -> Refusal:
    """Refuses a request because of a fault in rules, a record or a call, without the seed."""
    found = diagnostics(fault, "") if fault.diagnostics else fault.args
    return Refusal("invalid", joined(found, _NEW_LINE))


def cannot_write(path: Path, fault: OSError) -> Refusal:
    message = msg("Cannot write `{path}`: {reason}.", path=path, reason=reason_of(fault))
    return Refusal("not_saved", message)


def diagnostics(fault: DefinitionError, file: str) -> list[Diagnostic]:
    """At least one diagnostic, and none that tells the seed. A `UsageError` is placed in `file`."""
    if isinstance(fault, RuleFault):
        return [fault.without_seed]
    if fault.diagnostics:
        return limited(fault.diagnostics)
    return [Diagnostic(Place(file), problem("table-setup", "{message}", message=fault.args[0]))]


def fault_json(found: Diagnostic, lang: str | None) -> dict[str, Any]:
    """A diagnostic as the page shows it, worded in that language."""
    with speaking(lang):
        told = {**found.to_json(), "excerpt": found.place.excerpt()}
    return {key: printable(v) if isinstance(v, str) else v for key, v in told.items()}


def report(*lines: Message | Diagnostic) -> None:
    """Prints on the server's terminal, in the language of its command line."""
    for line in lines:
        print(printable(str(line)), file=sys.stderr, flush=True)
