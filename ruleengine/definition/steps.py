"""Finds the steps of a document, valid or not, and rebuilds it with some of them changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ruleengine.definition.schema_messages import Path
from ruleengine.document.nodes import Mapping, Node, Sequence, bare_name, entries_of, is_empty

Rewrite: TypeAlias = Callable[[Node], list[Node]]
"""Gives the steps that take the place of one."""

TABLE_SECTIONS = ("tables", "pieces")


def bodies(root: Node) -> Iterator[tuple[Path, Node]]:
    """Each outermost step or list of steps."""
    top = entries_of(root)
    if "play" in top:
        yield ("play",), top["play"]
    for section in ("functions", "phases"):
        for name, body in entries_of(top.get(section)).items():
            yield (section, name), body
    yield from _trigger_bodies(root, ())
    for path, table in _tables(root):
        for name, body in entries_of(entries_of(table).get("fields")).items():
            if "(" in name:
                yield (*path, "fields", name), body
        for index, row in _indexed(entries_of(table).get("rows")):
            yield from _trigger_bodies(row, (*path, "rows", index))
    yield from code_cells(root)


def code_cells(root: Node) -> Iterator[tuple[Path, Node]]:
    """The rows' values in columns that `fields` declares with brackets."""
    for path, table in _tables(root):
        fields = entries_of(entries_of(table).get("fields"))
        columns = {bare_name(name) for name in fields if "(" in name} - {"triggers"}
        for index, row in _indexed(entries_of(table).get("rows")):
            for name, body in entries_of(row).items():
                if name in columns:
                    yield (*path, "rows", index, name), body


def all_steps(root: Node) -> Iterator[tuple[Path, Node]]:
    """Every step, each before those inside it."""
    for path, body in bodies(root):
        yield from _steps_in(body, path)


def is_in_variant_step(variant: Node, path: Path) -> bool:
    """Whether `path` leads into steps that a variant brings, in any of the ways that it can."""
    if path[:1] == ("steps",):
        return path[2:3] in (("replace",), ("before",), ("after",))
    if path[:1] == ("add",):
        variant, path = entries_of(variant)["add"], path[1:]
    return any(path[: len(body)] == body for body, _ in bodies(variant))


def rewrite(node: Node, changes: dict[Path, Rewrite]) -> Node:
    """Applies each change to the step at its path, inner steps first."""
    on_the_way = {path[:length] for path in changes for length in range(len(path) + 1)}

    def visit(node: Node, path: Path) -> list[Node]:
        if path not in on_the_way:
            return [node]
        if isinstance(node, Sequence):
            items = [new for at, item in _indexed(node) for new in visit(item, (*path, at))]
            node = Sequence(items, node.place)
        elif isinstance(node, Mapping):
            entries = {name: one(value, (*path, name)) for name, value in node.entries.items()}
            node = Mapping(entries, node.place, node.keys)
        return changes[path](node) if path in changes else [node]

    def one(node: Node, path: Path) -> Node:
        found = visit(node, path)
        return found[0] if len(found) == 1 else Sequence(found, node.place)

    return one(node, ())


def _indexed(node: Node | None) -> Iterator[tuple[int, Node]]:
    return enumerate(node.items if isinstance(node, Sequence) else [])


def _tables(root: Node) -> Iterator[tuple[Path, Node]]:
    for section in TABLE_SECTIONS:
        for name, table in entries_of(entries_of(root).get(section)).items():
            yield (section, name), table


def _trigger_bodies(owner: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    for index, trigger in _indexed(entries_of(owner).get("triggers")):
        if body := entries_of(trigger).get("do"):
            yield (*path, "triggers", index, "do"), body


def _steps_in(body: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    listed = [((*path, index), item) for index, item in _indexed(body)]
    for here, step in listed if isinstance(body, Sequence) else [(path, body)]:
        yield here, step
        entries = entries_of(step)
        for key in ("do", "then", "else"):
            if key in entries:
                yield from _steps_in(entries[key], (*here, key))
        for name, answer in entries_of(entries.get("answers")).items():
            if isinstance(answer, Mapping):
                if "do" in answer.entries:
                    yield from _steps_in(answer.entries["do"], (*here, "answers", name, "do"))
            elif not is_empty(answer):
                yield from _steps_in(answer, (*here, "answers", name))
