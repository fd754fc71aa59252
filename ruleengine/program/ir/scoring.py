"""What it takes to explain a result: each ending's words, its ranking, and its score in parts.

None of this is in the program that is played. It is compiled when a result is first explained.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.texts import Phrase, Text


class Word(Struct, frozen=True):
    """A name from the rules, to be read through the game's labels and translations."""

    name: str


Caption: TypeAlias = Word | Text | Message
"""The game's own words, or the engine's. The values of a message may be captions too."""


class Term(Struct, frozen=True):
    """One part of a score."""

    label: Caption | None
    value: Expr
    sign: int


class Alternatives(Struct, frozen=True):
    """A score that is made up in one of two ways."""

    condition: Expr
    then: Breakdown
    otherwise: Breakdown


Breakdown: TypeAlias = tuple[Term, ...] | Alternatives


Measure = Literal["count", "size", "order"]
"""The best reads as the most or fewest, the highest or lowest, or the latest or earliest."""


class Criterion(Struct, frozen=True):
    """One entry of an ending's `rank`."""

    label: Caption
    is_most: bool
    measure: Measure
    value: Expr | None
    """None if it is the score, which everyone is told."""
    shown: Expr | None = None
    """What to show in place of the number, such as `king` for the position of a card's rank."""

    @property
    def best(self) -> Message:
        """Such as "the most tokens". Its value is still a caption."""
        what = self.label
        match self.measure, self.is_most:
            case "count", True:
                return msg_in("result", "the most {what}", what=what)
            case "count", False:
                return msg_in("result", "the fewest {what}", what=what)
            case "order", True:
                return msg_in("result", "the latest {what}", what=what)
            case "order", False:
                return msg_in("result", "the earliest {what}", what=what)
            case _, True:
                return msg_in("result", "the highest {what}", what=what)
        return msg_in("result", "the lowest {what}", what=what)


class Condition(Struct, frozen=True):
    """An ending's `among`."""

    holds: Expr
    label: Caption | None
    failure: Caption | None
    """Says why a player for whom it is false cannot win."""
    figure: Expr | None
    """A value to show after `failure`."""


class Note(Struct, frozen=True):
    condition: Expr | None
    text: Phrase


class EndingRules(Struct, frozen=True):
    """Its expressions share a frame of `locals` slots. The first two are `p` and `winners`."""

    locals: int = 2
    reason: Phrase | None = None
    wins: Phrase | None = None
    excluded: Phrase | None = None
    notes: tuple[Note, ...] = ()
    among: Condition | None = None
    criteria: tuple[Criterion, ...] = ()
    score: Breakdown | None = None
    """None if the game has no score but the 1 or -1 of a win or a loss."""
    score_label: Caption | None = None
    """Present if the score is just one variable."""
    progress: Term | None = None
    """For an ending with neither a score nor a ranking: the game's `lead`."""


class Scoring(Struct, frozen=True):
    program: Program
    """The game without any pass, and with the routines that only the explanations call."""
    endings: Mapping[str, EndingRules]
    lines: frozenset[int]
    """The tables whose rows are the lines of a grid."""
