"""Collects diagnostics, and recovers from a fault so that one mistake gives one error.

Whatever is faulty becomes poisoned: a declared name, a `let`, a function's result. Using a
poisoned thing raises `Reported`, which poisons what depends on it in turn and blames nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.i18n import Message, Problem


class Reported(Exception):
    """This depends on something poisoned, whose own fault has been reported already."""


class Pending(Reported):
    """A recursive function's result is needed before its type is known. It is not a fault."""


class DiagnosticCollector:
    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.failures = 0
        """How many things have failed so far, by a fault of their own or by poison."""
        self.poisoned: set[str] = set()
        """Names whose declarations failed."""
        self.has_lost_ids = False
        """A table failed before its ids were known, so any unknown word might be one of them."""

    @property
    def has_errors(self) -> bool:
        return any(fault.severity == "error" for fault in self.diagnostics)

    @contextmanager
    def recovering(self, *names: str) -> Iterator[None]:
        """Records a fault raised inside, poisons the names, and lets checking go on."""
        try:
            yield
        except (DefinitionError, Reported) as fault:
            if isinstance(fault, DefinitionError):
                self.diagnostics.extend(fault.diagnostics)
            self.failures += not isinstance(fault, Pending)
            self.poisoned.update(names)

    def is_poisoned(self, name: str) -> bool:
        return any(form in self.poisoned for form in singulars(name))

    def warn(self, place: Place, message: Problem, hint: Message | None = None) -> None:
        self.diagnostics.append(Diagnostic(place, message, hint, "warning"))


def singulars(name: str) -> list[str]:
    """The name, and each name that it could be the English plural of."""
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [name, *(name.removesuffix(end) + stem for end, stem in endings if name.endswith(end))]


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each fault once, by file and line."""
    unique = {(fault.place, fault.message): fault for fault in reversed(list(diagnostics))}
    return sorted(unique.values(), key=lambda d: (d.place.file, d.place.line, d.place.column))
