"""Messages that are worded last.

Give each function here its English as a literal, since that is how the catalogues find it. Write
whole sentences with `{named}` gaps: another language may need the parts in another order.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ruleengine.i18n.catalogue import current_language, translations


@dataclass(frozen=True, slots=True)
class Message:
    """English, and the values for its gaps. A value is hashable, and may be another message."""

    english: str
    values: tuple[tuple[str, Any], ...] = ()
    context: str = ""
    """Tells apart two meanings of the same English."""
    english_plural: str = ""
    """The form for any `n` but 1."""

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.values)

    def text(self, lang: str | None = None) -> str:
        """In that language, or else the one being spoken. English stands in where it must."""
        lang = lang or current_language()
        catalogue, arguments = translations(lang), self.arguments
        if self.english_plural:
            template = catalogue.ngettext(self.english, self.english_plural, abs(arguments["n"]))
        elif self.context:
            template = catalogue.pgettext(self.context, self.english)
        else:
            template = catalogue.gettext(self.english)
        return template.format_map({name: _worded(v, lang) for name, v in self.values})

    def __str__(self) -> str:
        return self.text()


class Problem(Message):
    """What a diagnostic says. Programs tell one kind from another by `code`, never by its text."""

    __slots__ = ()

    @property
    def code(self) -> str:
        return self.context


@dataclass(frozen=True, slots=True, kw_only=True)
class _Joined(Message):
    items: tuple[object, ...]
    separator: Message

    def text(self, lang: str | None = None) -> str:
        return self.separator.text(lang).join(str(_worded(item, lang)) for item in self.items)


def _worded(value: object, lang: str | None) -> object:
    return value.text(lang) if isinstance(value, Message) else value


def msg(english: str, /, **arguments: object) -> Message:
    return Message(english, tuple(arguments.items()))


def msg_in(context: str, english: str, /, **arguments: object) -> Message:
    """For short English that means several things, such as "Play"."""
    return Message(english, tuple(arguments.items()), context)


def plural(one: str, several: str, n: int, /, **arguments: object) -> Message:
    """Picks the form for `n`, which is also an argument: `plural("{n} card", "{n} cards", 3)`."""
    return Message(one, (("n", n), *arguments.items()), english_plural=several)


def problem(code: str, english: str, /, **arguments: object) -> Problem:
    """The code, such as `unknown-name`, stays the same from release to release."""
    return Problem(english, tuple(arguments.items()), code)


def joined(items: Iterable[object], separator: Message | None = None) -> Message:
    """A list with the reader's own comma, unless another separator is given."""
    return _Joined("", items=tuple(items), separator=separator or msg_in("list", ", "))


def one_of(items: Iterable[object]) -> Message:
    """`a or b or c`."""
    return joined(items, msg_in("list", " or "))


def all_of(items: Iterable[object]) -> Message:
    """`a and b and c`."""
    return joined(items, msg_in("list", " and "))


def quoted(names: Iterable[object]) -> tuple[str, ...]:
    """Each name in backticks, as messages show what a designer types."""
    return tuple(f"`{name}`" for name in names)
