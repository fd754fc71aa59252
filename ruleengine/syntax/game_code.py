"""Finds all the code in a game's document, and says who owns each piece of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from ruleengine.document.nodes import Mapping, Node, Scalar, bare_name, entries_of, text_of
from ruleengine.document.paths import Path, matching, replaced
from ruleengine.syntax.expressions import SyntaxNode
from ruleengine.syntax.step_parser import Parser
from ruleengine.syntax.steps import NOTE_KEYS, Arm, Step
from ruleengine.syntax.unparser import unparse
from ruleengine.syntax.visitor import NodeTransformer, walk

TABLE_SECTIONS = ("tables", "pieces")
BUILT_IN_COLUMNS = ("id", "name", "text", "copies", "triggers", *NOTE_KEYS)

_EXPRESSIONS = (
    *("score", "payoff", "lead", "metrics.*", "state.*", "state.*.start"),
    *("grids.*.columns", "grids.*.rows", "boards.*.columns", "boards.*.rows", "boards.*.size"),
    *("boards.*.room", "boards.*.match"),
    *("endings.*.among", "endings.*.rank.#.most", "endings.*.rank.#.fewest"),
    *("endings.*.score", "score.*", "endings.*.score.*"),
    *("invariants.*", "invariants.*.holds", "possible.*", "possible.*.holds"),
    *(f"payments.*.{key}" for key in ("discount", "fee")),
    *(f"payments.*.sources.*.{key}" for key in ("use", "one_of", "for", "price")),
    *(f"strategies.*.#.{key}" for key in ("prefer", "avoid", "most", "fewest", "if")),
    *(
        f"{section}.*.{key}"
        for section in TABLE_SECTIONS
        for key in ("copies", "rows.#.copies", "except.#.copies")
    ),
)


class Site(Struct, frozen=True, eq=False):
    """One place in a document that holds code: a body, a `triggers` key, or a bare expression."""

    kind: Literal["steps", "triggers", "expression"]
    path: Path
    node: Node
    name: str = ""
    """The function, phase, column, ending or other entry, without its brackets."""
    table: str | None = None
    row: int | None = None
    """The row's index under `rows` or `except`. None for a column's default."""
    row_id: str | None = None

    @property
    def section(self) -> str:
        """The top-level key that it is under."""
        return str(self.path[0])


class GameCode:
    """The code of one document, which need not be valid. Each site is parsed on first use."""

    def __init__(self, root: Mapping, parser: Parser | None = None) -> None:
        self.root = root
        self.parser = parser or Parser()

    @cached_property
    def sites(self) -> list[Site]:
        """`play`, functions, phases, triggers, and code columns with their defaults."""
        return list(_step_sites(self.root))

    @cached_property
    def expression_sites(self) -> list[Site]:
        """The expressions outside steps: scores, endings, starting values, claims and so on."""
        return [
            _expression_site(path, node)
            for pattern in _EXPRESSIONS
            for path, node in matching(self.root, pattern)
            if not isinstance(node, Mapping)
        ]

    @cached_property
    def nested_sites(self) -> list[Site]:
        """Those of `sites` that are more than text, and so can hold ids and notes."""
        return [site for site in self.sites if not isinstance(site.node, Scalar)]

    @cached_property
    def _by_path(self) -> dict[Path, Site]:
        return {site.path: site for site in self.sites}

    def site_at(self, path: Path) -> Site | None:
        """The one of `sites` that a path leads to or into."""
        starts = (path[:length] for length in range(len(path) + 1))
        return next((self._by_path[start] for start in starts if start in self._by_path), None)

    def named_steps(self) -> Iterator[tuple[str, Step | Arm]]:
        """Each step and branch that has an `id`, with that id, outer ones first."""
        for site in self.nested_sites:
            for node in walk(self.tree(site)):
                if isinstance(node, Step | Arm) and (name := node.id):
                    yield name, node

    def tree(self, site: Site) -> SyntaxNode:
        """A `Block`, a `TriggerList` or an expression, by the site's kind."""
        if site.kind == "steps":
            return self.parser.block(site.node)
        if site.kind == "triggers":
            return self.parser.triggers(site.node)
        return self.parser.expression(site.node)

    def transformed(
        self, transformer: NodeTransformer, sites: Iterable[Site] | None = None
    ) -> Mapping:
        """The document after a transformer has visited these sites, or else all of both kinds."""
        changes: dict[Path, Node] = {}
        for site in (*self.sites, *self.expression_sites) if sites is None else sites:
            old = self.tree(site)
            if (new := transformer.transform(old)) is not old:
                changes[site.path] = unparse(new, site.node)
        return replaced(self.root, changes)


def _step_sites(root: Mapping) -> Iterator[Site]:
    for pattern in ("play", "functions.*", "phases.*"):
        for path, node in matching(root, pattern):
            yield Site("steps", path, node, bare_name(str(path[-1])))
    for path, node in matching(root, "payments.*.sources.*.do"):
        yield Site("steps", path, node, bare_name(str(path[1])))
    for path, node in matching(root, "triggers"):
        yield Site("triggers", path, node)
    for section in TABLE_SECTIONS:
        for path, table in matching(root, f"{section}.*"):
            yield from _table_sites(path, table)


def _table_sites(path: Path, table: Node) -> Iterator[Site]:
    name, columns = str(path[1]), set()
    for signature, default in entries_of(entries_of(table).get("fields")).items():
        if "(" in signature:
            columns.add(bare_name(signature))
            yield Site("steps", (*path, "fields", signature), default, bare_name(signature), name)
    for at, row in (*matching(table, "rows.#", path), *matching(table, "except.#", path)):
        cells = entries_of(row)
        for column, cell in cells.items():
            if column == "triggers" or column in columns:
                kind: Literal["steps", "triggers"] = "triggers" if column == "triggers" else "steps"
                row_id = text_of(cells.get("id")) or None
                yield Site(kind, (*at, column), cell, column, name, int(at[-1]), row_id)


def _expression_site(path: Path, node: Node) -> Site:
    if path[0] not in TABLE_SECTIONS:
        return Site("expression", path, node, bare_name(str(path[:2][-1])))
    row = int(path[3]) if path[2] in ("rows", "except") else None
    return Site("expression", path, node, "copies", str(path[1]), row)
