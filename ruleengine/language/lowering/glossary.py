"""Advice for a name that is written in a reader's language, where a rule needs the game's own."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.document.nodes import text_of
from ruleengine.document.readers import get
from ruleengine.i18n import Message, joined, msg
from ruleengine.language.lowering.body import Context

_MOST_SHOWN = 4


def translations(context: Context, name: str) -> list[str]:
    """What the game's `translations` call a name, in each language that has it."""
    texts = (text_of(get(known, name)) for _, known in context.section("translations"))
    return [text for text in texts if text]


def hint(context: Context, word: str, names: Iterable[str]) -> Message | None:
    """Offers those of `names`, such as `this.power`, whose translation has `word` in it."""
    if word.isascii():
        return None
    found = {}
    for name in names:
        called = translations(context, name.rpartition(".")[2])
        if matches := [text for text in called if word in text]:
            found[name] = msg("`{name}` ({meaning})", name=name, meaning=matches[0])
    if not found:
        return None
    shown = joined([*found.values()][:_MOST_SHOWN])
    return msg("steps use the game's own names, not their translations: {names}", names=shown)
