"""Finds what a player has to be told of a piece beyond its name and its text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.document.nodes import Node, Scalar
from ruleengine.document.readers import entries, get
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.syntax.names import NAME

_OF_THIS = re.compile(rf"\bthis\s*\.\s*({NAME.pattern})")
_CALL = re.compile(rf"({NAME.pattern})\s*\(")


def untold(context: Context, kind: TableSymbol) -> tuple[tuple[str, ...], ...]:
    """For each row, the columns that it fills in, and that its name and its text leave out."""
    axes = {key.text for key, _ in entries(get(kind.node, "every"))}
    columns = (kind.columns.keys() & kind.headings.keys()) - {"name", "text", *axes}
    columns -= _in_names(context, kind, columns)
    found = []
    for row in kind.rows:
        told = _OF_THIS.findall(_written(row.cells.get("text", kind.defaults.get("text"))))
        found.append(tuple(name for name in row.cells if name in columns and name not in told))
    return tuple(found)


def show_arguments(context: Context, show: Node | None) -> list[str]:
    """What `show` has in braces, in the order in which `texts.phrase` numbers it."""
    return list(dict.fromkeys(_arguments(context, show)))


def show_names(context: Context, kind: TableSymbol) -> tuple[str, ...]:
    """What each argument of `show` is called: `cost` for `this.cost`, `guard` for `guard(this)`."""
    arguments = show_arguments(context, get(kind.node, "show"))
    found = (_OF_THIS.search(written) or _CALL.match(written) for written in arguments)
    return tuple(match[1] if match else "" for match in found)


def _arguments(context: Context, show: Node | None) -> Iterator[str]:
    for span in texts.versions(context, show).values() if show else ():
        for part in texts.split(span):
            if not isinstance(part, str):
                yield part.text.split("|")[0].strip()
                if "|" in part.text:
                    yield part.text


def _in_names(context: Context, kind: TableSymbol, columns: set[str]) -> set[str]:
    """The columns that every row is named after, as `red 3` is after its colour and its number.

    One word of a long name does not count: `old red mine` does not say what red has to do with it.
    """
    names = [label.plain(context.language).casefold().split() for label in kind.labels]
    found = {
        column
        for column in columns
        if all(
            isinstance(cell := row.cells.get(column), Scalar) and cell.text.casefold() in words
            for row, words in zip(kind.rows, names, strict=False)
        )
    }
    return found if len(found) > 1 or all(len(words) <= 2 for words in names) else set()


def _written(node: Node | None) -> str:
    """A text, in all the languages that it is written in."""
    if isinstance(node, Scalar):
        return node.text
    return " ".join(_written(version) for _, version in entries(node))
