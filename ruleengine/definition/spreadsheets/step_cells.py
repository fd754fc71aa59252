"""Reads a cell that holds steps in YAML, so that each part of it points into that cell."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from ruleengine.definition.yaml import reader as yaml_reader
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.i18n import msg, problem

_KEY = re.compile(r"^[ \t\u3000]*(?:- +)?\{?[a-z_]+[:：]", re.MULTILINE)
_QUESTION_KEYS = ("ask", "prompt", "optional", "say", "then", "else")


def holds_yaml(text: str, gives_number: bool) -> bool:
    """Whether a line starts with a key or a dash. Where a number is due, `- x` is a negation."""
    is_list = text.startswith("- ") and ("\n" in text or not gives_number)
    return is_list or _KEY.search(text) is not None


def yaml_steps(text: str, cell: Place, found: list[Diagnostic]) -> Node:
    """The cell's steps. YAML's faults are added to `found`, or raised if it cannot be read."""
    try:
        node, faults = yaml_reader.parse(text, cell.file)
    except DefinitionError as fault:
        moved = (replace(each, place=_inside(cell, each.place)) for each in fault.diagnostics)
        raise DefinitionError(*moved) from None
    found += [replace(each, place=_inside(cell, each.place)) for each in faults]
    steps = _moved(node, cell)
    _check_indents(steps)
    return steps


def _check_indents(node: Node) -> None:
    """Raises at a line under `choose` that is indented too little or too much."""
    if isinstance(node, Sequence):
        for item in node.items:
            _check_indents(item)
    if not isinstance(node, Mapping):
        return
    for name, following in pairwise([*node.entries, ""]):
        value = node.entries[name]
        is_empty = isinstance(value, Scalar) and value.value is None
        if name == "choose" and is_empty and following and following not in _QUESTION_KEYS:
            message = problem(
                "wrong-indent", "`{name}` is not indented, so `choose` is empty", name=following
            )
            hint = msg("put two more spaces at the start of this line")
            raise error(node.key(following).place, message, hint)
        if name == "choose" and isinstance(value, Mapping):
            for inner in [*value.entries][1:]:
                if inner in _QUESTION_KEYS:
                    message = problem(
                        "wrong-indent", "`{name}` is indented as if it were a choice", name=inner
                    )
                    hint = msg("delete spaces until this line starts where `choose` does")
                    raise error(value.key(inner).place, message, hint)
        _check_indents(value)


def _inside(cell: Place, at: Place) -> Place:
    """A place in the cell's own text, as a place in the sheet."""
    where = msg("{cell}, line {line}", cell=cell.cell, line=at.line)
    quoted = replace(cell, source=at.source, caret=at.column - 1, width=at.width)
    return replace(quoted, cell=where, within=(at.line, at.column))


@dataclass(frozen=True, slots=True)
class _InsideCell:
    """Locates a span as YAML would, and then moves that place into the sheet."""

    written: Scalar
    cell: Place

    def locate(self, scalar: Scalar, start: int, end: int) -> Place:
        return _inside(self.cell, self.written.place_at(start, end))


def _moved_scalar(node: Scalar, cell: Place) -> Scalar:
    return Scalar(node.value, _inside(cell, node.place), _InsideCell(node, cell))


def _moved(node: Node, cell: Place) -> Node:
    if isinstance(node, Sequence):
        return Sequence([_moved(item, cell) for item in node.items], _inside(cell, node.place))
    if isinstance(node, Mapping):
        entries = {name: _moved(value, cell) for name, value in node.entries.items()}
        keys = {name: _moved_scalar(key, cell) for name, key in node.keys.items()}
        return Mapping(entries, _inside(cell, node.place), keys)
    return _moved_scalar(node, cell) if isinstance(node, Scalar) else node
