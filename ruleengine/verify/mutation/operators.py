"""The mutation operators: a comparison, a sign or a number is changed, or a step is dropped."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.definition import Mapping, Scalar
from ruleengine.diagnostics import Place
from ruleengine.i18n import Message, msg
from ruleengine.syntax import NodeVisitor, SyntaxNode, steps
from ruleengine.syntax import expressions as sx

_OPERATORS = {
    ">": ">=",
    ">=": ">",
    "<": "<=",
    "<=": "<",
    "==": "!=",
    "!=": "==",
    "in": "not in",
    "not in": "in",
    "and": "or",
    "or": "and",
    "+": "-",
    "-": "+",
    "*": "+",
    "//": "*",
    "%": "//",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
}
_TRUTHS = {"true": "false", "false": "true"}
_CELL_TRUTHS = {**_TRUTHS, "yes": "no", "no": "yes"}


class Edit(NamedTuple):
    """One value of the document is replaced by another.

    A word of code is changed in its text, not in the tree. So the mutant is just what the designer
    would get by typing the change, even where the new operator binds differently.
    """

    place: Place
    change: Message
    old: Scalar
    new: Scalar


class Drop(NamedTuple):
    """One step of the syntax tree is replaced by `nothing`."""

    place: Place
    change: Message
    step: steps.Step


def became(old: str, new: str) -> Message:
    return msg("`{old}` became `{new}`", old=old, new=new)


def cell_edits(cell: Scalar) -> Iterator[Edit]:
    """The changes to plain data: a number goes up and down by one, and yes and no trade places."""
    values: list[str | int] = []
    if isinstance(cell.value, bool):
        values = [not cell.value]
    elif isinstance(cell.value, int):
        values = [cell.value + 1, cell.value - 1]
    elif opposite := _CELL_TRUTHS.get(cell.text.lower()):
        values = [opposite]
    for new in (Scalar(value, cell.place) for value in values):
        yield Edit(cell.place_at(0, len(cell.text)), became(cell.text, new.text), cell, new)


def code_changes(tree: SyntaxNode) -> list[Edit | Drop]:
    """Every change to a body, a list of triggers or an expression. Narration is left alone."""
    finder = _ChangeFinder()
    finder.visit(tree)
    return finder.found


class _ChangeFinder(NodeVisitor):
    def __init__(self) -> None:
        self.found: list[Edit | Drop] = []

    def visit(self, node: SyntaxNode) -> None:
        if isinstance(node, steps.Step) and _only_narrates(node):
            return
        if isinstance(node, sx.Syntax) and not isinstance(node.at.scalar.value, str):
            self.found += cell_edits(node.at.scalar)  # YAML read it as a number or a truth value.
        else:
            super().visit(node)

    def visit_Line(self, line: steps.Line) -> None:
        for step in line.steps:
            is_kept = isinstance(step, steps.Let | steps.Nothing | steps.Invalid)
            if not is_kept and not _only_narrates(step) and isinstance(step.at.scalar.value, str):
                words = textwrap.shorten(step.at.text, 60, placeholder=" ...")
                self.found.append(Drop(step.place, _dropped(words), step))
            self.visit(step)

    def visit_Ask(self, step: steps.Ask) -> None:
        self._drop_whole(step, "ask")

    def visit_React(self, step: steps.React) -> None:
        self._drop_whole(step, "react")

    def visit_End(self, step: steps.End) -> None:
        self._drop_whole(step, "end")

    def _drop_whole(self, step: steps.Step, key: str) -> None:
        if isinstance(step.source, Mapping):
            change = msg("this `{key}` step was dropped", key=key)
            self.found.append(Drop(step.source.key(key).place, change, step))
        self.generic_visit(step)

    def visit_Answer(self, answer: steps.Answer) -> None:
        """A `range` only declares bounds, and the `in` of `choose: {c: c in hand}` is no test."""
        sources = [sx.as_clause(choice.value) or choice.value for choice in answer.choices]
        for part in (answer.condition, *sources, answer.where, answer.body):
            if part is not None:
                self.visit(part)

    def visit_Number(self, node: sx.Number) -> None:
        self._edit(node.at, str(node.value + 1))
        self._edit(node.at, str(node.value - 1))

    def visit_Name(self, node: sx.Name) -> None:
        if node.name in _TRUTHS:
            self._edit(node.at, _TRUTHS[node.name])

    def visit_Unary(self, node: sx.Unary) -> None:
        self._edit(replace(node.at, end=node.at.start + len(node.op)), "")
        self.generic_visit(node)

    def visit_Binary(self, node: sx.Binary) -> None:
        self._edit_operator(node.left, node.op, node.right)
        self.generic_visit(node)

    def visit_Assign(self, node: steps.Assign) -> None:
        self._edit_operator(node.target, node.op, node.value)
        self.generic_visit(node)

    def _edit_operator(self, left: sx.Syntax, op: str, right: sx.Syntax) -> None:
        if op in _OPERATORS:
            gap = replace(left.at, start=left.at.end, end=right.at.start)
            start = gap.end - len(gap.text.lstrip())
            self._edit(replace(gap, start=start, end=start + len(gap.text.strip())), _OPERATORS[op])

    def _edit(self, at: sx.Span, text: str) -> None:
        change = became(at.text, text) if text else _dropped(at.text)
        self.found.append(Edit(at.place, change, at.scalar, at.replaced(text)))


def _dropped(words: str) -> Message:
    return msg("`{words}` was dropped", words=words)


def _only_narrates(step: steps.Step) -> bool:
    """Whether all that the step can do is to say something."""
    match step:
        case steps.Say() | steps.Action(expression=sx.Call(callee=sx.Name(name="say"))):
            return True
        case steps.Block():
            return all(map(_only_narrates, step.steps))
        case steps.If():
            return all(_only_narrates(arm.body) for arm in step.arms)
        case steps.Do() | steps.For() | steps.While() | steps.Repeat():
            return _only_narrates(step.body)
        case steps.Turns() | steps.Together():
            return _only_narrates(step.body)
    return False
