"""Words for people: labels, prompts and narration, in each language the game has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct

from ruleengine.i18n import Message, best_language, joined, msg_in
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import Type

STANDS_FOR = "for"
"""Names the last field of an answer that says what a wild good pays for. No rule can use it."""


class Text(Struct, frozen=True):
    versions: Mapping[str, tuple[str | int, ...]]
    """By language tag, the game's own first. A number stands for that argument of a phrase."""

    def parts(self, lang: str | None) -> tuple[str | int, ...]:
        return self.versions[best_language(lang, self.versions) or next(iter(self.versions))]

    def plain(self, lang: str | None) -> str:
        return "".join(map(str, self.parts(lang)))


class BuiltInText(Text, frozen=True):
    """A name that the language gives, so it can be read in languages that the game lacks."""

    message: Message

    def parts(self, lang: str | None) -> tuple[str | int, ...]:
        if lang is None or best_language(lang, self.versions):
            return super().parts(lang)
        return (self.message.text(lang),)


def amount_text(labels: Sequence[Text], counts: Sequence[int | None], lang: str) -> str:
    """Such as `2 wood and 1 clay`. None stands for a count that the reader does not know."""
    parts = [
        msg_in("amount", "{count} {thing}", count="?" if n is None else n, thing=label.plain(lang))
        for label, n in zip(labels, counts, strict=True)
        if n != 0
    ]
    if len(parts) < 2:
        return (parts[0] if parts else msg_in("story", "nothing")).text(lang)
    *most, last = (part.text(lang) for part in parts)
    return msg_in("amount", "{most} and {last}", most=joined(most).text(lang), last=last).text(lang)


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
