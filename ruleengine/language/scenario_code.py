"""Steps and expressions from outside the game file, in which `A`, `B`, ... are the players."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ruleengine.document.nodes import Node, Scalar
from ruleengine.language.lowering import functions, names
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.lowering.facts import fact_of
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import literal, typed
from ruleengine.program.ir.values import BOOL, COMPARISONS, PLAYER, Type, seat_letter
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


class Probe(NamedTuple):
    """A pure routine that gives an expression's value. `type` is `None` if it was faulty."""

    text: str
    routine: int
    type: Type | None


class Extras:
    """Faults are reported with the game's own, when its program is asked for."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def _add(self, node: Node, lower: Callable[[Body], None]) -> tuple[int, Type | None]:
        def build(body: Body) -> None:
            seats = range(self._context.players)
            body.scopes.insert(0, {seat_letter(seat): literal(seat, PLAYER) for seat in seats})
            lower(body)

        function = Generated("scenario", node.place, (), build=build, kind="scenario")
        found = self._context.instance(function, ())
        return found.routine, found.returns

    def steps(self, node: Node) -> int:
        return self._add(node, lambda body: body.steps(body.context.parser.block(node)))[0]

    def assignment(self, target: Scalar, value: Node) -> int:
        def lower(body: Body) -> None:
            name = read_expression(target)
            step = st.Assign(name, "=", read_expression(value), source=name.at)
            body.steps(step)

        return self._add(target, lower)[0]

    def value(self, node: Scalar) -> Probe:
        return self._probe(node, None, None)

    def secret(self, node: Scalar) -> tuple[Probe, list[Probe]]:
        """Something to know and, if it is a fact, its pieces and its value for each face."""
        whole = self.value(node)
        if whole.type is None or whole.type.base in ("piece", "zone"):
            return whole, []

        def part(name: str) -> Probe:
            def lower(body: Body) -> None:
                syntax = read_expression(node)
                if fact := fact_of(body, body.stepless(syntax), syntax.at):
                    functions.give(body, typed(getattr(fact, name)), syntax.at)

            return Probe(node.text, *self._add(node, lower))

        pieces = part("pieces")
        return whole, [pieces, part("values")] if pieces.type else []

    def test(self, node: Scalar) -> tuple[Probe, list[Probe]]:
        """A condition and, if it compares, the sides whose values would explain a failure."""
        whole = self._probe(node, None, BOOL)
        syntax = read_expression(node) if whole.type else None
        if not isinstance(syntax, sx.Binary) or syntax.op not in (*COMPARISONS, "in", "not in"):
            return whole, []
        empty = self._context.body("", node.place)
        return whole, [
            self._probe(node, side, None)
            for side in (syntax.left, syntax.right)
            if not isinstance(side, sx.Number | sx.ListOf) and not names.is_word(empty, side)
        ]

    def _probe(self, node: Scalar, part: sx.Syntax | None, wanted: Type | None) -> Probe:
        def lower(body: Body) -> None:
            syntax = part or read_expression(node)
            functions.give(body, body.stepless(syntax, wanted), syntax.at)

        return Probe(part.at.text if part else node.text, *self._add(node, lower))
