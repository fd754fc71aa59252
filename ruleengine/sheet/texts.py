"""A game's own texts and names, in the reader's language where the file has them."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.document.nodes import Mapping, Node, bare_name, entries_of, text_of
from ruleengine.i18n import best_language
from ruleengine.sheet.model import Item
from ruleengine.sheet.words import word


def code(written: str) -> str:
    """An expression on one line, in backticks unless it is a plain number."""
    line = " ".join(written.split())
    return line if line.isdecimal() else f"`{line}`"


class Texts:
    def __init__(self, root: Mapping, lang: str | None) -> None:
        self._own = text_of(root.entries.get("language")) or "en"
        self.lang = lang or self._own
        translations = entries_of(root.entries.get("translations"))
        tag = best_language(self.lang, [self._own, *translations])
        self._known = entries_of(translations.get(tag or ""))

    def translated(self, text: str) -> str:
        return text_of(self._known.get(text)) or text

    def text(self, node: Node | None) -> str:
        """One line, from a text that may be given in several languages."""
        versions = entries_of(node)
        if tag := best_language(self.lang, versions):
            return " ".join(text_of(versions[tag]).split())
        own = versions.get(self._own) or next(iter(versions.values()), node)
        return " ".join(self.translated(text_of(own)).split())

    def name(self, name: str) -> str:
        """A name as people read it."""
        return text_of(self._known.get(name)) or name.replace("_", " ")

    def heading(self, signature: str) -> str:
        """A name as the rules write it, after its translation if it has one."""
        translation = text_of(self._known.get(bare_name(signature).rpartition(".")[2]))
        return f"{translation} {code(signature)}".strip()

    def say(self, name: str, *values: object) -> str:
        return word(name, self.lang).format(*values)

    def described(self, subject: str, facts: Iterable[str]) -> str:
        listed = self.say("comma").join(filter(None, facts))
        return self.say("pair", subject, listed) if listed else subject

    def item(self, text: str, source: Node | None, items: Iterable[Item] = ()) -> Item:
        """With the `about` and the `rule` that are written on `source`."""
        keys = entries_of(source)
        return Item(text, tuple(items), self.text(keys.get("about")), text_of(keys.get("rule")))
