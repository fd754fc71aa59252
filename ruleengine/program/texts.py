"""Words for people: labels, prompts and narration, in each language the game has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import ClassVar

from ruleengine.frozen import frozen
from ruleengine.program.expressions import Expr
from ruleengine.program.values import Type


@frozen
class Text:
    versions: Mapping[str, tuple[str | int, ...]]
    """By language tag, the game's own first. A number stands for that argument of a phrase."""

    def parts(self, lang: str | None) -> tuple[str | int, ...]:
        return self.versions[best_language(lang, self.versions) or next(iter(self.versions))]

    def plain(self, lang: str | None) -> str:
        return "".join(map(str, self.parts(lang)))


@frozen
class Phrase:
    """A text with the values that fill it."""

    HOLDS_EXPRESSIONS: ClassVar[bool] = True
    text: Text
    arguments: tuple[Expr, ...]
    types: tuple[Type, ...]


_SCRIPT_OF_REGION = {
    "zh-cn": "zh-hans",
    "zh-sg": "zh-hans",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
}


def best_language(wanted: str | None, available: Iterable[str]) -> str | None:
    """The tag itself, or else another form of the same language: `zh` finds `zh-Hant`."""
    return None if wanted is None else _best_language(wanted, tuple(available))


@lru_cache(maxsize=256)
def _best_language(wanted: str, available: tuple[str, ...]) -> str | None:
    tag = wanted.lower().replace("_", "-")
    tag = _SCRIPT_OF_REGION.get(tag, tag)
    related = [have for have in available if have.lower().split("-")[0] == tag.split("-")[0]]
    return next((have for have in related if have.lower() == tag), related[0] if related else None)
