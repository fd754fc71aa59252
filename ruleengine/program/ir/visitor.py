"""The one transformer of the IR, from which passes are made, and ways to rewrite one node."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from operator import is_
from typing import Any, TypeVar, get_args, overload

from msgspec.structs import replace

from ruleengine.program.ir.expressions import EXPRESSIONS, Expr, Local
from ruleengine.program.ir.instructions import Branch, Field, Instruction, Routine
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import Type, Value

N = TypeVar("N", bound=Node)


class Transformer:
    """Rewrites every routine of a program, node by node.

    A subclass has a method for each class of node that it changes, named in snake case:
    `visit_fold`, `visit_set_local`, `visit_field`. The method gives the node to use instead, and
    calls `generic_visit` if it wants the node's children rewritten. Any other node has its
    children rewritten. An instruction becomes exactly one instruction, so jumps stay right.

    Whatever did not change is the same object in the result, so `is` tells whether it did.

        class DropDoubleNegation(Transformer):
            def visit_not(self, node: Not) -> Expr:
                node = self.generic_visit(node)
                return node.value.value if isinstance(node.value, Not) else node

        program = DropDoubleNegation(program).run()
    """

    routine: Routine
    """The routine being rewritten, as it was before this pass."""
    routine_number: int
    position: int
    """The index, in `routine.code`, of the instruction being rewritten."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._locals: list[Type] = []
        self._new_arrays: dict[tuple[Value, ...], int] = {}
        names = _method_names().items()
        self._methods = {kind: getattr(self, name) for kind, name in names if hasattr(self, name)}
        self._only_expressions = self._methods.keys() <= EXPRESSIONS

    def run(self) -> Program:
        """The rewritten program."""
        program = self.program
        routines = tuple(self.rewrite_routine(n) for n in range(len(program.routines)))
        if all(map(is_, routines, program.routines)):
            return program
        return replace(program, routines=routines, arrays=(*program.arrays, *self._new_arrays))

    def rewrite_routine(self, number: int) -> Routine:
        """One routine, rewritten. Override this to skip routines or to prepare for each."""
        routine = self.routine = self.program.routines[number]
        self.routine_number = number
        self._locals = list(routine.locals)
        code = []
        for position, instruction in enumerate(routine.code):
            self.position = position
            code.append(self.visit(instruction) if self.is_affected(instruction) else instruction)
        if all(map(is_, code, routine.code)):
            return routine
        return replace(routine, code=tuple(code), locals=tuple(self._locals))

    def is_affected(self, step: Instruction) -> bool:
        """Whether the instruction is worth visiting.

        If every method is for an expression, one without such an expression is passed over.
        """
        kinds = map(type, step.expressions) if self._only_expressions else None
        return kinds is None or not self._methods.keys().isdisjoint(kinds)

    @overload
    def visit(self, node: Expr) -> Expr: ...
    @overload
    def visit(self, node: Instruction) -> Instruction: ...
    @overload
    def visit(self, node: Node) -> Node: ...
    def visit(self, node: Node) -> Any:
        """What the node's `visit_...` method gives, or `generic_visit` if there is none."""
        if method := self._methods.get(type(node)):
            return method(node)
        return self.generic_visit(node)

    def generic_visit(self, node: N) -> N:
        """The node with each of its children visited."""
        changes = None
        for name in node.CHILDREN:
            old = getattr(node, name)
            new: object
            if type(old) is tuple:
                new = parts = tuple(map(self.visit, old))
                if all(map(is_, parts, old)):
                    continue
            elif old is None or (new := self.visit(old)) is old:
                continue
            changes = {**changes, name: new} if changes else {name: new}
        return replace(node, **changes) if changes else node

    def fresh_local(self, type_: Type) -> Local:
        """A new local of the routine being rewritten."""
        self._locals.append(type_)
        return Local(len(self._locals) - 1, type_)

    def constant_array(self, values: tuple[Value, ...]) -> int:
        """The number, for a `Lookup`, of a new constant array. Equal arrays share a number."""
        return self._new_arrays.setdefault(values, len(self.program.arrays) + len(self._new_arrays))


def changed(node: N, **fields: object) -> N:
    """As `replace`, but the very same node if nothing differs."""
    is_same = all(getattr(node, name) is value for name, value in fields.items())
    return node if is_same else replace(node, **fields)


def mapped(node: N, rewrite: Callable[[Expr], Expr]) -> N:
    """The expression with each of its operands rewritten."""
    fields: dict[str, object] = {}
    for name in node.CHILDREN:
        old = getattr(node, name)
        if type(old) is tuple:
            new = tuple(map(rewrite, old))
            fields[name] = old if all(map(is_, old, new)) else new
        elif old is not None:
            fields[name] = rewrite(old)
    return changed(node, **fields)


@cache
def _method_names() -> dict[type[Node], str]:
    kinds = [*EXPRESSIONS, *get_args(Instruction), Branch, Field, Phrase]
    return {kind: "visit" + re.sub("([A-Z])", r"_\1", kind.__name__).lower() for kind in kinds}
