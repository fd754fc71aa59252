"""Words for people: labels, prompts and narration, in each language the game has."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from ruleengine.i18n import best_language
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import Type


class Text(Struct, frozen=True):
    versions: Mapping[str, tuple[str | int, ...]]
    """By language tag, the game's own first. A number stands for that argument of a phrase."""

    def parts(self, lang: str | None) -> tuple[str | int, ...]:
        return self.versions[best_language(lang, self.versions) or next(iter(self.versions))]

    def plain(self, lang: str | None) -> str:
        return "".join(map(str, self.parts(lang)))


class Label(Struct, frozen=True):
    """What the game's `labels` section says of one name."""

    name: Text | None = None
    one: Text | None = None
    """The word for just one. To have it, a thing must be countable."""
    if_true: Text | None = None
    if_false: Text | None = None
    """For a flag, the sentences that tell of its change. Argument 0 is its owner."""


class Subject(Struct, frozen=True):
    """A value that a prompt shows in full, so the player who is asked knows it."""

    argument: int
    is_named: bool
    """That argument is a piece's or a row's name, as in `{b.name}`, and not the value itself."""
    type: Type
    names: tuple[str, ...]
    """What a strategy may call it: its name in the rules, and the kind of a lone piece."""


class Phrase(Node, frozen=True):
    """A text with the values that fill it."""

    CHILDREN = ("arguments",)
    text: Text
    arguments: tuple[Expr, ...]
    types: tuple[Type, ...]
    subjects: tuple[Subject, ...] = ()
    """Only a prompt has these."""
