"""The readings and stand-ins that a game's file marks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ruleengine.definition import steps
from ruleengine.definition.schema_messages import Path
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Mapping, Node, entries_of, items_of, text_of

_NAMED = ("options", "tables", "pieces", "grids", "zones", "state", "endings", "invariants")
_UNSAID = ("rows", "fields", "do", "then", "else", "answers")


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    subject: str
    """What it is written on, such as `pieces > card > scout`. Empty for the game itself."""
    place: Place


def notes(root: Mapping, kind: str) -> list[Note]:
    """Each `reading` or each `stand_in`, by file and line. A list gives one for each entry."""
    found: dict[tuple[Place, str], Note] = {}
    for path, owner in _owners(root):
        for node in items_of(entries_of(owner).get(kind)):
            if text := text_of(node).strip():
                # An alias repeats a note that was written once.
                found.setdefault((node.place, text), Note(text, _subject(root, path), node.place))
    return sorted(found.values(), key=lambda n: (n.place.file, n.place.line, n.place.column))


def _owners(root: Mapping) -> Iterator[tuple[Path, Node]]:
    """All that can carry a note. Elsewhere `reading` is the designer's own name for something."""
    yield (), root
    yield ("players",), root.entries["players"]
    yield from _listed(root, (), "triggers")
    for section in _NAMED:
        for name, thing in entries_of(root.entries.get(section)).items():
            yield (section, name), thing
            if section in steps.TABLE_SECTIONS:
                for path, row in _listed(thing, (section, name), "rows"):
                    yield path, row
                    yield from _listed(row, path, "triggers")
    for path, step in steps.all_steps(root):
        yield path, step
        for name, answer in entries_of(entries_of(step).get("answers")).items():
            yield (*path, "answers", name), answer


def _listed(owner: Node, path: Path, key: str) -> Iterator[tuple[Path, Node]]:
    for index, item in enumerate(items_of(entries_of(owner).get(key))):
        yield (*path, key, index), item


def _subject(node: Node, path: Path) -> str:
    names = []
    for depth, key in enumerate(path):
        node = items_of(node)[key] if isinstance(key, int) else entries_of(node)[key]
        if isinstance(key, int):
            names.append(text_of(entries_of(node).get("id")))
        elif depth == 0 or key not in _UNSAID or (depth == 1 and path[0] != "play"):
            names.append(key)
    return " > ".join(filter(None, names))
