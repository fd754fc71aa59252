"""The `columns`, `words` and `ignore` that stand beside a table's `from`."""

from __future__ import annotations

from ruleengine.definition.spreadsheets.vocabulary import folded
from ruleengine.document.nodes import Mapping, Scalar, entries_of, items_of, text_of

MAPPING_KEYS = ("columns", "words", "ignore")


def are_well_formed(table: Mapping) -> bool:
    """Whether they have the shapes that the schema asks for."""
    columns, words, ignore = (table.entries.get(key) for key in MAPPING_KEYS)
    meanings = [*entries_of(words).values()]
    values = [inner for m in meanings for inner in entries_of(m).values() or [m]]
    return (
        all(node is None or isinstance(node, Mapping) for node in (columns, words))
        and all(isinstance(n, Scalar) and text_of(n) for n in entries_of(columns).values())
        and all(isinstance(n, Scalar) for n in (*values, *items_of(ignore)))
    )


class Mappings:
    """Each is kept under its folded form, so case, width and spacing do not matter."""

    def __init__(self, table: Mapping) -> None:
        columns, words, ignore = (table.entries.get(key) for key in MAPPING_KEYS)
        self.columns: dict[str, tuple[Scalar, Scalar]] = {}
        """A heading as the game file writes it, and the column that it is."""
        if isinstance(columns, Mapping):
            for heading, key in columns.entries.items():
                if isinstance(key, Scalar):
                    self.columns[folded(heading)] = columns.key(heading), key
        self.ignored = {folded(h.text): h for h in items_of(ignore) if isinstance(h, Scalar)}
        self._words: dict[str, dict[str, Scalar]] = {"": {}}
        for word, meaning in entries_of(words).items():
            if isinstance(meaning, Scalar):
                self._words[""][folded(word)] = meaning
            for inner, value in entries_of(meaning).items():
                if isinstance(value, Scalar):
                    self._words.setdefault(folded(word), {})[folded(inner)] = value

    def words(self, heading: str, key: str) -> dict[str, Scalar]:
        """What words stand for in one column. An empty value stands for a blank cell."""
        own = self._words.get(folded(key), {}) | self._words.get(folded(heading), {})
        return self._words[""] | own
