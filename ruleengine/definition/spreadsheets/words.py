"""Gives each word in a card list the one spelling that the game knows it by.

A word may be an id in another case or width, a row's name, or a translation of either. A spelling
that a rule uses is never changed, so no rule loses its meaning.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from ruleengine.definition.art import PICTURE_NAME
from ruleengine.definition.spreadsheets.amounts import as_amounts, declares_amounts
from ruleengine.definition.spreadsheets.card_lists import CardList
from ruleengine.definition.spreadsheets.cells import amounts_of, list_value
from ruleengine.definition.spreadsheets.expectations import Surroundings, is_amounts, values_in
from ruleengine.definition.spreadsheets.headings import Column
from ruleengine.definition.spreadsheets.ids import id_from
from ruleengine.definition.spreadsheets.vocabulary import cell_word, folded
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, text_of

_LONGEST_WORD = 60
_HAS_AMOUNT = re.compile(r"[:：]\s*\d+\}?$")


def settle_words(cards: CardList, around: Surroundings) -> dict[str, str]:
    """Respells the cells of `cards` in place, and gives each changed word with its new spelling.

    `around` must hold the rows of every list, since a cell may name a row of another.
    """
    changes: dict[str, str] = {}
    for column in cards.columns:
        if column.kind in ("text", "steps", "formula"):
            continue
        key = column.key.text
        rows = [row.entries for row in cards.rows if key in row.entries]
        if column.kind == "extra":
            _find_lists(cards, column, rows, around)
        for row in rows if declares_amounts(cards.expected.defaults.get(key)) else ():
            row[key] = as_amounts(row[key])
        values = [value.value for row in rows for value in values_in(row[key])]
        if key not in around.mentions.members:  # `a b.png` and `a_b.png` are two files.
            values = [value for value in values if not PICTURE_NAME.fullmatch(str(value))]
        counts = Counter(v for v in values if isinstance(v, str) and len(v) <= _LONGEST_WORD)
        has_numbers = any(type(value) is int for value in values)
        meanings = _Speller(cards, column, around, counts).meanings(has_numbers) if counts else {}
        for row in rows if meanings or column.kind == "list" else ():
            row[key] = _respelt(row[key], meanings, cards.expected.defaults.get(key))
        changes |= {
            word: str(meant).lower() if isinstance(meant, bool) else meant
            for word, meant in meanings.items()
        }
    return changes


def _find_lists(
    cards: CardList, column: Column, rows: list[dict[str, Node]], around: Surroundings
) -> None:
    """An undeclared column is lists if a rule looks `in` it, or if it holds amounts of ids."""
    key = column.key.text
    texts = [text_of(row[key]) for row in rows]
    has_amounts = any(map(_HAS_AMOUNT.search, texts))
    if not has_amounts and not any(re.search("[,，、;；]", text) for text in texts):
        return
    if key not in around.mentions.members:
        return
    words = cards.mappings.words(column.heading.text, key)
    lists = [list_value(text, row[key].place, words) for text, row in zip(texts, rows, strict=True)]
    named = {word.text for cell in lists if is_amounts(cell) for word in values_in(cell)}
    known = {form for table in around.names for form in around.spellings(table)} if named else ()
    are_ids = named and (
        all(folded(word) in known for word in named) or any(map(around.mentions.needs, named))
    )
    if are_ids or key in around.mentions.searched:
        for row, cell in zip(rows, lists, strict=True):
            row[key] = cell


class _Speller:
    """Decides what the words of one column stand for. `counts` says how often each is written."""

    def __init__(
        self, cards: CardList, column: Column, around: Surroundings, counts: Counter[str]
    ) -> None:
        self._expected, self._around, self._counts = cards.expected, around, counts
        self._key, self._kind = column.key.text, column.kind

    def meanings(self, has_numbers: bool) -> dict[str, str | bool]:
        """Only the words that change."""
        table = self._expected.source_table(self._key) or self._likely_table()
        ids = self._around.names.get(table or "", {})
        inherited = self._expected.words(self._key)
        known = self._around.forms(inherited) | (self._around.spellings(table) if table else {})
        free = [w for w in self._counts if w not in ids and w not in inherited and w != "none"]
        found: dict[str, str | bool] = {}
        for word in free if known else ():
            if meant := known.get(folded(word)) or known.get(id_from(word, "")):
                found[word] = meant
        free = [word for word in free if word not in found]
        found |= self._own_words(free, has_numbers or bool(table) or self._kind != "extra")
        found |= self._one_spelling([word for word in free if word not in found])
        changed = {word: meant for word, meant in found.items() if word != meant}
        return {word: meant for word, meant in changed.items() if not self._is_in_rules(word)}

    def _is_in_rules(self, word: str) -> bool:
        return word in self._around.mentions.words or word in self._around.settings

    def _likely_table(self) -> str | None:
        """The table that has most of the words as its ids, or all of them in some spelling."""
        words = [word for word in self._counts if word != "none"]
        for table, ids in self._around.names.items():
            is_most = sum(word in ids for word in words) * 2 > len(words)
            if is_most and table != self._expected.table:
                return table
        if not words or self._key not in self._around.mentions.members:
            return None
        words = [word for word in words if len(word) > 8 or cell_word(word) != "none"]
        if not words or any(map(self._is_in_rules, words)):
            return None
        for table, ids in self._around.names.items():
            if table == self._expected.table and id_from(words[0], table) not in ids:
                continue
            if all(folded(word) in self._around.spellings(table) for word in words):
                return table
        return None

    def _own_words(self, words: list[str], may_be_none: bool) -> dict[str, str | bool]:
        """The program's words for none, and for yes and no if the column holds nothing else."""
        meant = {word: cell_word(word) for word in words if len(word) < 9}
        answers = {word: said == "yes" for word, said in meant.items() if said in ("yes", "no")}
        is_switch = len(answers) == len(self._counts) and not all(map(str.isascii, answers))
        if is_switch and not any(map(self._is_in_rules, answers)):
            return dict(answers)
        return {word: "none" for word, said in meant.items() if said == "none" and may_be_none}

    def _one_spelling(self, words: list[str]) -> dict[str, str]:
        """Words that differ only in case, width or spacing take the rules' spelling, or else the
        commonest. Single letters keep their case, which may be meant."""
        groups: dict[str, list[str]] = {}
        for word in sorted(words, key=lambda word: -self._counts[word]):
            groups.setdefault(folded(word).replace("_", ""), []).append(word)
        found: dict[str, str] = {}
        for form, group in groups.items():
            if len(group) < 2 or not any(map(str.isalpha, form)):
                continue
            if len(form) == 1 and all(map(str.isascii, group)):
                continue
            if any(word[0] == "-" or word[-1] == "-" for word in group):
                continue
            usual = next(filter(self._is_in_rules, group), group[0])
            found |= dict.fromkeys(group, usual)
        return found


def _respelt(cell: Node, meanings: dict[str, str | bool], default: Node | None) -> Node:
    def one(value: Scalar) -> Scalar:
        is_changed = isinstance(value.value, str) and value.value in meanings
        return replace(value, value=meanings[value.text]) if is_changed else value

    if isinstance(cell, Mapping):
        amounts = [(one(cell.key(word)), int(text_of(n))) for word, n in cell.entries.items()]
        return amounts_of(amounts, cell.place)
    if not isinstance(cell, Sequence):
        return one(cell) if isinstance(cell, Scalar) else cell
    items: list[Node] = [one(item) for item in values_in(cell)]
    # `none` alone is an empty list, except as typed under a default of `[...]`.
    is_item = isinstance(default, Sequence) and items == cell.items
    is_empty = [text_of(item) for item in items] == ["none"] and not is_item
    return Sequence([] if is_empty else items, cell.place)
