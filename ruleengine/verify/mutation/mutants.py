"""Lists the mutants of a game: each is the game's document with one small change."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from operator import is_

from ruleengine.definition import Document, Mapping, Node, Scalar, Sequence
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import entries_of, items_of, text_of
from ruleengine.i18n import Message
from ruleengine.language import BUILT_IN_COLUMNS, is_counter
from ruleengine.syntax import TABLE_SECTIONS, GameCode, NodeTransformer, Site, SyntaxNode
from ruleengine.verify.mutation.operators import Drop, Edit, became, cell_edits, code_changes

_NOT_RULES = ("invariants", "possible", "strategies", "lead")
"""The sections whose code only judges or observes the game."""


@dataclass(frozen=True, eq=False)
class Mutant:
    operation: Edit | Drop
    sites: list[Site] = field(default_factory=list)
    """The code that holds it: several sites, if they share it by a YAML alias."""

    @property
    def place(self) -> Place:
        return self.operation.place

    @property
    def change(self) -> Message:
        """In the designer's words: "`>` became `>=`"."""
        return self.operation.change

    def applied(self, game: Document) -> Document:
        """The document that this mutant was listed from, changed wherever its value is aliased."""
        if isinstance(self.operation, Drop):
            nothing = game.code.parser.block(Scalar("nothing", self.place)).steps[0]
            root: Node = game.code.transformed(_Replacer(self.operation.step, nothing), self.sites)
        else:
            root = _swapped(game.root, self.operation.old, self.operation.new)
        assert isinstance(root, Mapping)
        # A hint must not reject a mutant, and no variant is to blame for a mutant's faults.
        return replace(game, root=root.without("layout"), stack=None)


class _Replacer(NodeTransformer):
    def __init__(self, old: SyntaxNode, new: SyntaxNode) -> None:
        self._old, self._new = old, new

    def visit(self, node: SyntaxNode) -> SyntaxNode:
        return self._new if node is self._old else super().visit(node)


def _swapped(node: Node, old: Node, new: Node) -> Node:
    """The node with `new` wherever it holds `old`. A part without it stays the same object."""
    if node is old:
        return new
    if isinstance(node, Scalar):
        return node
    parts = [_swapped(part, old, new) for part in _parts(node)]
    if all(map(is_, parts, _parts(node))):
        return node
    if isinstance(node, Mapping):
        return replace(node, entries=dict(zip(node.entries, parts, strict=True)))
    return Sequence(parts, node.place)


def mutants(game: Document) -> list[Mutant]:
    """By file and line, for a game that loads. Narration and the designer's claims never change."""
    code = game.code
    found: dict[Hashable, Mutant] = {}

    def add(operation: Edit | Drop) -> Mutant:
        key = (
            (id(operation.old), operation.new.text)
            if isinstance(operation, Edit)
            else id(operation.step)
        )
        return found.setdefault(key, Mutant(operation))

    for site in (*code.sites, *code.expression_sites):
        is_counted = site.section == "metrics" and is_counter(site.node)
        if site.section not in _NOT_RULES and not is_counted:
            for operation in code_changes(code.tree(site)):
                add(operation).sites.append(site)
    for operation in _data_changes(code):
        add(operation)
    return sorted(found.values(), key=lambda m: (m.place.file, m.place.line, m.place.column))


def _data_changes(code: GameCode) -> Iterator[Edit | Drop]:
    """The changes outside the game's code sites: options, constants, amounts and table cells."""
    sites = {id(site.node) for site in code.sites if site.table}

    def section(name: str) -> list[Node]:
        return list(entries_of(code.root.entries.get(name)).values())

    def formulas(node: Node | None) -> Iterator[Edit | Drop]:
        for value in _scalars(node):
            yield from code_changes(code.parser.expression(value))

    def cells(node: Node) -> Iterator[Edit]:
        for value in _scalars(node):
            yield from cell_edits(value)

    for option in section("options"):
        default = entries_of(option).get("default", option)
        values = list(_scalars(entries_of(option).get("values")))
        yield from _next_value(default, values) if values else cells(default)
    for constant in section("constants"):
        yield from formulas(constant)
    for variable in section("state"):
        yield from formulas(entries_of(variable).get("start"))
    for table in (entries_of(table) for name in TABLE_SECTIONS for table in section(name)):
        for axis in entries_of(table.get("every")).values():
            yield from cells(axis) if isinstance(axis, Sequence) else formulas(axis)
        rows = (*items_of(table.get("rows")), *items_of(table.get("except")))
        for row in (table.get("fields"), *rows):
            for name, cell in entries_of(row).items():
                if name not in BUILT_IN_COLUMNS and id(cell) not in sites:
                    yield from cells(cell)


def _next_value(default: Node, values: list[Scalar]) -> Iterator[Edit]:
    """An option with listed values takes the one after its default."""
    for value, following in zip(values, values[1:] + values[:1], strict=True):
        if isinstance(default, Scalar) and value.text == text_of(default) != following.text:
            new = Scalar(following.value, default.place)
            yield Edit(default.place, became(value.text, following.text), default, new)


def _parts(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, Sequence) else list(entries_of(node).values())


def _scalars(node: Node | None) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    for part in _parts(node):
        yield from _scalars(part)
