"""A place in a designer's file, and a message about it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ruleengine.control_characters import disarmed
from ruleengine.i18n import Message, Problem, joined, msg, problem, quoted, speaking
from ruleengine.i18n.width import display_width

MOST_MESSAGES = 200
"""In the report on one game or file."""
_EXCERPT_WIDTH = 110


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns count from 1. In a card list they are the row and the column."""

    file: str
    line: int = 1
    column: int = 1
    source: str = field(default="", compare=False)
    """The text to quote: the whole line, or the line of a spreadsheet cell."""
    caret: int | None = field(default=None, compare=False)
    """Where to point in `source`, from 0, when that is not `column - 1`."""
    width: int = field(default=1, compare=False)
    cell: Message | None = field(default=None, compare=False)
    """For a card list: the row and the column heading, in words."""
    within: tuple[int, ...] = field(default=(), compare=False)
    """Tells apart the parts of one cell, or of one stored value, which share a line and column."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def with_cell(self, message: Message) -> Message:
        """The message, after the row and the column if this is in a card list."""
        return msg("{cell}: {message}", cell=self.cell, message=message) if self.cell else message

    def excerpt(self) -> str:
        """The source line with carets under the fault, aligned for wide characters."""
        if not self.source.strip():
            return ""
        start = self.column - 1 if self.caret is None else self.caret
        cut = max(0, start - _EXCERPT_WIDTH // 2) if len(self.source) > _EXCERPT_WIDTH else 0
        line = printable(self.source[cut : cut + _EXCERPT_WIDTH].replace("\t", " "))
        start -= cut
        carets = "^" * max(1, display_width(line[start : start + self.width]))
        return f"    {line}\n    {' ' * display_width(line[:start])}{carets}"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A fault or a warning: where it is, and its code and arguments. It is worded when shown."""

    place: Place
    message: Problem
    hint: Message | None = None
    severity: Literal["error", "warning"] = "error"
    circumstances: Message | None = None
    """When it happens, such as the player count. It is shown in brackets."""

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def summary(self) -> Message:
        """The message, with its cell and its circumstances."""
        told: Message = self.message
        if self.circumstances:
            told = msg(
                "{message} ({circumstances})", message=told, circumstances=self.circumstances
            )
        return self.place.with_cell(told)

    def __str__(self) -> str:
        """The place is outside the translated part, so that editors find it in any language."""
        told = msg("error: {message}", message=self.summary)
        if self.severity == "warning":
            told = msg("warning: {message}", message=self.summary)
        hint = msg("hint: {hint}", hint=self.hint)
        lines = [
            printable(f"{self.place}: {told}"),
            self.place.excerpt(),
            printable(f"  {hint}") if self.hint else "",
        ]
        return "\n".join(line for line in lines if line)

    def to_json(self) -> dict[str, str | int]:
        return {
            "file": self.place.file,
            "line": self.place.line,
            "column": self.place.column,
            "severity": self.severity,
            "code": self.code,
            "message": str(self.summary),
            "hint": str(self.hint or ""),
        }


class DefinitionError(Exception):
    """A game, variant, scenario or record is faulty. `diagnostics` holds every fault found."""

    lang: str | None = None
    """The language of `str(error)`, if it is not the one being spoken."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        with speaking(self.lang):
            return "\n".join(map(str, limited(self.diagnostics) or self.args))


class UsageError(DefinitionError):
    """The call is wrong, not the game: no such game, option, player count or bot."""

    def __init__(self, message: Message) -> None:
        Exception.__init__(self, message)
        self.diagnostics = ()


def error(place: Place, message: Problem, hint: Message | None = None) -> DefinitionError:
    """One located fault, ready to raise."""
    return DefinitionError(Diagnostic(place, message, hint))


def limited(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """As many as one report shows, in their order, and then one that says so. Errors stay."""
    real = [found for found in diagnostics if found.code != "too-many-faults"]
    if len(real) <= MOST_MESSAGES:
        return list(diagnostics)
    ranked = sorted(range(len(real)), key=lambda at: real[at].severity != "error")
    cut = real[ranked[MOST_MESSAGES]]
    message = problem(
        "too-many-faults", "only the first {limit} messages are shown", limit=MOST_MESSAGES
    )
    shown = (real[at] for at in sorted(ranked[:MOST_MESSAGES]))
    return [*shown, Diagnostic(cut.place, message, severity=cut.severity)]


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` most likely misspells."""
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, candidates: Iterable[str]) -> Message | None:
    """A hint that names the nearest match, if one is near."""
    match = closest(word, candidates)
    return msg("did you mean `{name}`?", name=match) if match else None


def suggestion(word: str, candidates: Iterable[str]) -> Message | None:
    """A hint for an unknown name: its nearest match, or else the choices if they are few."""
    names = list(dict.fromkeys(candidates))
    if near := did_you_mean(word, names):
        return near
    is_short = 0 < len(names) <= 16
    return msg("the choices are {names}", names=joined(quoted(names))) if is_short else None


def printable(text: str) -> str:
    """Text from a file with its control characters disarmed, so it cannot drive a terminal."""
    return disarmed(text).replace("\t", "\ufffd")
