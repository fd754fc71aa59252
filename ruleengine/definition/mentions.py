"""The names that a game's rules mention, found by a lexical scan before anything is compiled.

A card list is read before the rules are parsed, yet how a cell is best read can depend on them:
a spelling that a rule uses must not be changed. The scan knows no scopes and no types, so it says
only that a name is written somewhere, and whether anything in the game could declare it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Node, Scalar, Sequence, bare_name, entries_of, items_of
from ruleengine.syntax import NOTE_KEYS, TABLE_SECTIONS
from ruleengine.syntax.names import NAME, NAME_CHARACTERS

_NOT_RULES = (
    "translations",
    "layout",
    "icons",
    "designs",
    "labels",
    "remove",
    "extends",
    "language",
)
_NOTES = (*NOTE_KEYS, "id")
_PROSE = ("name", "text", "say", "prompt", "label", "show")
_WORD = f"[{NAME_CHARACTERS}]+"
_USE = re.compile(rf"((?<!\.)\.|\bmodify\s+)?(?<![{NAME_CHARACTERS}])({NAME.pattern})(\()?")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_BRACED = re.compile(r"\{([^{}|]*)[^{}]*\}")
_BOUND = re.compile(rf"\b(?:let|for)\s+({_WORD})|(?:^|[(\[,])\s*({_WORD})\s+in\b")
_LAST_MEMBER = rf"[{NAME_CHARACTERS}.]{{1,200}}\.({_WORD})(?![{NAME_CHARACTERS}.(\[])"
_SEARCHED = re.compile(rf"\bin\s+{_LAST_MEMBER}")
_COMPARED = re.compile(rf"\.({_WORD})\s*[=!]=(?!\s*none\b)|[=!]=\s*{_LAST_MEMBER}")
_CALCULATED = re.compile(rf"\.({_WORD})\s*[-+*/<>]|(?:[-+*/<>]=?|\bsum\()\s*{_LAST_MEMBER}")


class Mentions:
    """What the rules in some games or variants mention. Cells of data are not rules."""

    def __init__(self, games: Iterable[Node]) -> None:
        self.words: dict[str, Place] = {}
        """Each bare name that is not called, and where it is first written."""
        self.members: dict[str, Place] = {}
        """Each name after a dot, such as `cost` in `card.cost`."""
        self.searched: set[str] = set()
        """The members that follow `in`, and so must be lists."""
        self.compared: set[str] = set()
        """The members beside `==` or `!=`."""
        self.calculated: set[str] = set()
        """The members in arithmetic, in a `sum`, or beside `<` or `>`."""
        self.declared: set[str] = set()
        """Keys, parameters, enum words and local names. Rows and columns are not among them."""
        games = list(games)
        self._code_columns = {"triggers", "copies"} | {
            bare_name(signature)
            for game in games
            for _, table in tables_of(game)
            for signature in entries_of(entries_of(table).get("fields"))
            if "(" in signature
        }
        for game in games:
            for section, node in entries_of(game).items():
                if section not in (*_NOT_RULES, *TABLE_SECTIONS, "add"):
                    self._entry(section, node)
            for name, table in tables_of(game):
                self.declared |= {name, f"{name}s"}
                self._table(table)

    def _table(self, table: Node) -> None:
        for key, node in entries_of(table).items():
            if key == "fields":
                for signature, default in entries_of(node).items():
                    if "(" in signature:
                        self._entry(signature, default)
            elif key in ("rows", "from", "except"):
                for row in items_of(node):
                    for column, cell in entries_of(row).items():
                        if column in self._code_columns:
                            self._scan(cell)
            elif key in ("show", "label", "copies", "every"):
                self._entry(key, node)

    def _entry(self, key: str, node: Node) -> None:
        self.declared.update(NAME.findall(key))
        if key in ("enums", "values", "every", "as"):
            for listed in entries_of(node).values() or [node]:
                self.declared.update(w.text for w in items_of(listed) if isinstance(w, Scalar))
        elif key in _PROSE:
            for text in entries_of(node).values() or [node]:
                if isinstance(text, Scalar):
                    self._braces(text.text, text.place)
        elif key not in _NOTES:
            self._scan(node)
        if key in ("for", "together", "each") and isinstance(node, Scalar):
            self.declared.update(NAME.findall(node.text)[:1])

    def _scan(self, node: Node) -> None:
        if isinstance(node, Sequence):
            for item in node.items:
                self._scan(item)
        elif isinstance(node, Scalar) and isinstance(node.value, str):
            self._code(node.value, node.place)
        for key, inner in entries_of(node).items():
            self._entry(key, inner)

    def _braces(self, text: str, place: Place) -> None:
        for code in _BRACED.findall(text):
            self._code(code, place)

    def _code(self, text: str, place: Place) -> None:
        for quoted in _QUOTED.findall(text):
            self._braces(quoted, place)
        text = _QUOTED.sub(" ", text)
        for dot, name, call in _USE.findall(text):
            if not call:
                (self.members if dot else self.words).setdefault(name, place)
        self.declared.update(first or second for first, second in _BOUND.findall(text))
        self.searched.update(_SEARCHED.findall(text))
        self.compared.update(map("".join, _COMPARED.findall(text)))
        self.calculated.update(map("".join, _CALCULATED.findall(text)))

    def needs(self, word: str) -> bool:
        """Whether a rule uses the word, and only a row or a cell could give it a meaning."""
        return word in self.words and word not in self.declared


def tables_of(game: Node) -> list[tuple[str, Node]]:
    """Each table and kind of piece, by name."""
    sections = (entries_of(game).get(section) for section in TABLE_SECTIONS)
    return [pair for section in sections for pair in entries_of(section).items()]
