"""A game's own texts and names, in the reader's language where the file has them."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.document.nodes import Mapping, Node, Sequence, bare_name, entries_of, text_of
from ruleengine.i18n import Message, best_language, joined, msg_in
from ruleengine.sheet.model import Item


def code(written: str) -> str:
    """An expression on one line, in backticks unless it is a plain number."""
    line = " ".join(written.split())
    return line if line.isdecimal() else f"`{line}`"


def written(node: Node) -> str:
    """An expression, or a list or a map of them, as `code` gives it."""
    return code(_flow_style(node))


def _flow_style(node: Node) -> str:
    if isinstance(node, Mapping):
        return "{" + ", ".join(f"{k}: {_flow_style(v)}" for k, v in node.entries.items()) + "}"
    if isinstance(node, Sequence):
        return "[" + ", ".join(map(_flow_style, node.items)) + "]"
    return text_of(node) or "none"


def line(sentence: Message) -> Item:
    return Item(str(sentence))


def clauses(parts: Iterable[Message | str]) -> str:
    return str(joined(parts, msg_in("sheet", ", ")))


def labelled(label: Message | str, text: str) -> str:
    return str(msg_in("sheet", "{label}: {text}", label=label, text=text))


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

    def described(self, subject: str, facts: Iterable[Message | str]) -> str:
        listed = clauses(filter(None, facts))
        return labelled(subject, listed) if listed else subject

    def item(self, text: str, source: Node | None, items: Iterable[Item] = ()) -> Item:
        """With the `about` and the `rule` that are written on `source`."""
        keys = entries_of(source)
        return Item(text, tuple(items), self.text(keys.get("about")), text_of(keys.get("rule")))
