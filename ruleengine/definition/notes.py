"""The readings and stand-ins that a game's file marks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Mapping, Node, Sequence, entries_of, items_of, text_of
from ruleengine.document.paths import Path, matching
from ruleengine.syntax import TABLE_SECTIONS, GameCode, OutlineParser, SyntaxNode, children, steps

_NAMED = (
    "options",
    "tables",
    "pieces",
    "boards",
    "grids",
    "zones",
    "state",
    "endings",
    "invariants",
)
_ROWS = tuple(f"{section}.*.rows.#" for section in TABLE_SECTIONS)


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    subject: str
    """What it is written on, such as `pieces > card > scout`. Empty for the game itself."""
    place: Place


def notes(root: Mapping, kind: str) -> list[Note]:
    """Each `reading` or each `stand_in`, by file and line. A list gives one for each entry."""
    found: dict[tuple[Place, str], Note] = {}
    for subject, written in (*_declared(root, kind), *_in_code(root, kind)):
        for node in items_of(written):
            if text := text_of(node).strip():
                # An alias repeats a note that was written once.
                note = Note(text, " > ".join(filter(None, subject)), node.place)
                found.setdefault((node.place, text), note)
    return sorted(found.values(), key=lambda n: (n.place.file, n.place.line, n.place.column))


def _declared(root: Mapping, kind: str) -> Iterator[tuple[list[str], Node]]:
    """The notes outside steps. Anywhere else, `reading` is a name that the designer chose."""
    owners = ("players", *(f"{section}.*" for section in _NAMED), *_ROWS)
    for pattern in (kind, *(f"{owner}.{kind}" for owner in owners)):
        for path, node in matching(root, pattern):
            yield _subject(root, path[:-1]), node


def _in_code(root: Mapping, kind: str) -> Iterator[tuple[list[str], Node]]:
    """The notes on steps, branches, answers and triggers."""

    def inside(node: SyntaxNode, subject: list[str]) -> Iterator[tuple[list[str], Node]]:
        if not isinstance(node, steps.Written):
            return
        if isinstance(node, steps.Answer) and not node.is_part:
            subject = [*subject, node.name.text]
        if not node.is_part and (written := node.entry(kind)):
            yield subject, written
        is_list = isinstance(node.source, Sequence) or isinstance(node, steps.If)
        for child in children(node):
            name = child.id if is_list and isinstance(child, steps.Written) else None
            yield from inside(child, [*subject, name] if name else subject)

    code = GameCode(root, OutlineParser())
    for site in code.nested_sites:
        if _has_key(site.node, kind):
            yield from inside(code.tree(site), _subject(root, site.path))


def _has_key(node: Node, key: str) -> bool:
    """Whether the key is anywhere inside. Most code has no notes, and need not be parsed."""
    if isinstance(node, Mapping):
        return key in node.entries or any(_has_key(inner, key) for inner in node.entries.values())
    return isinstance(node, Sequence) and any(_has_key(item, key) for item in node.items)


def _subject(node: Node, path: Path) -> list[str]:
    """The keys on the way, with a row's `id` for its index, and without `rows` and `fields`."""
    names = []
    for depth, key in enumerate(path):
        node = items_of(node)[key] if isinstance(key, int) else entries_of(node)[key]
        if isinstance(key, int):
            names.append(text_of(entries_of(node).get("id")))
        elif depth != 2 or key not in ("rows", "except", "fields"):
            names.append(key)
    return names
