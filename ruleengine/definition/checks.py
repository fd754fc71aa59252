"""Validates a merged game, setting faulty steps aside so that the rest can be checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ruleengine.definition import limits, steps
from ruleengine.definition.schema import schema_faults
from ruleengine.definition.schema_messages import Fault, Path
from ruleengine.diagnostics import Diagnostic, error
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, entries_of, text_of

FORMAT = 1


def game_mapping(node: Node) -> Mapping:
    """The top level of a game or variant that this version can read."""
    if not isinstance(node, Mapping):
        hint = "a game starts with `format: 1`, and a variant with `extends: GAME`"
        raise error(node.place, "this file does not hold a game", hint)
    refuse_newer(node)
    return node


def refuse_newer(node: Node) -> None:
    version = entries_of(node).get("format")
    if isinstance(version, Scalar) and isinstance(version.value, int) and version.value > FORMAT:
        message = f"this file is in a newer format ({version.value}) than this ruleengine reads"
        raise error(version.place, message, f"upgrade ruleengine; this one reads format {FORMAT}")


def within_limits(root: Mapping) -> None:
    """Each file is within the limits, but several together may not be."""
    level: list[Node] = [root]
    values = 0
    for _ in range(limits.NESTING + 1):
        values += sum(1 + len(entries_of(node)) for node in level)
        if values > limits.VALUES:
            raise error(root.place, f"the game is over the limit of {limits.VALUES:,} values")
        level = [
            inner
            for node in level
            for inner in (node.items if isinstance(node, Sequence) else entries_of(node).values())
        ]
    if level:
        message = f"this is nested deeper than the limit of {limits.NESTING} levels"
        raise error(level[0].place, message)


def unread_lists(root: Mapping) -> Iterator[Diagnostic]:
    """For rules that must stand alone."""
    for section in steps.TABLE_SECTIONS:
        for table in entries_of(root.entries.get(section)).values():
            if source := entries_of(table).get("from"):
                yield Diagnostic(source.place, "stored rules cannot take their rows `from` a file")


def check(root: Mapping) -> tuple[Mapping | None, list[Diagnostic]]:
    """The game with each faulty step `Broken`, or None if it has any other fault."""
    faults = schema_faults(root, "game")
    for path, body in steps.code_cells(root):
        if not text_of(body):
            cell = Mapping({"do": body}, body.place)
            faults += [
                Fault((*path, *fault.path[1:]), _renamed(fault.diagnostic, str(path[-1])))
                for fault in schema_faults(cell, "game", "step")
            ]
    found = dict(steps.all_steps(root))
    faults += _repeated_ids(found)
    diagnostics = [fault.diagnostic for fault in faults]
    broken: dict[Path, steps.Rewrite] = {}
    for fault in faults:
        outward = (fault.path[:length] for length in range(len(fault.path), 0, -1))
        step = next((path for path in outward if path in found), None)
        if step is None:
            return None, diagnostics
        broken[step] = lambda node: [Broken(node.place)]
    mended = steps.rewrite(root, broken)
    assert isinstance(mended, Mapping)
    return mended, diagnostics


def _renamed(diagnostic: Diagnostic, column: str) -> Diagnostic:
    if str(diagnostic.message).startswith("`do` is empty"):
        return replace(diagnostic, message=str(diagnostic.message).replace("do", column, 1))
    return diagnostic


def _repeated_ids(found: dict[Path, Node]) -> Iterator[Fault]:
    first: dict[str, Node] = {}
    for path, step in found.items():
        node = entries_of(step).get("id")
        if node is None or not (name := text_of(node)):
            continue
        if name in first:
            message = f"the step at {first[name].place} already has the id `{name}`"
            yield Fault(path, Diagnostic(node.place, message, "give each step its own id"))
        first.setdefault(name, node)


def settle_switches(root: Mapping) -> Mapping:
    """Reads `yes` and `no` as true and false in an option that lists no words of its own."""
    changes: dict[Path, steps.Rewrite] = {}
    for name, option in entries_of(root.entries.get("options")).items():
        long = entries_of(option)
        if "values" not in long and text_of(long.get("default", option)).lower() in ("yes", "no"):
            path = ("options", name, "default") if long else ("options", name)
            changes[path] = lambda node: [Scalar(text_of(node).lower() == "yes", node.place)]
    settled = steps.rewrite(root, changes)
    assert isinstance(settled, Mapping)
    return settled
