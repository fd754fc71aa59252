"""Splits a score into the parts that it is the sum of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries
from ruleengine.language.declarations.results.labels import Labeller, bare, called
from ruleengine.language.lowering import calls, texts
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import Function, Typed
from ruleengine.program.ir.scoring import Alternatives, Breakdown, Caption, Term, Word
from ruleengine.program.ir.values import BOOL, NUMBER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


def breakdown(body: Body, score: Node, labeller: Labeller) -> Breakdown:
    """The parts that the designer named, or else the terms of the outermost sum."""
    if isinstance(score, Mapping):
        return tuple(
            Term(part_name(body.context, key), body.expect(read_expression(node), NUMBER), 1)
            for key, node in entries(score)
        )
    return _Splitter(body, labeller).expression(read_expression(score))


def part_name(context: Context, key: Scalar) -> Caption:
    """One word is read as any name of the game is. Several are a text."""
    text = texts.label(context, key)
    return Word(key.text) if key.text.isidentifier() else text


def _terms(node: sx.Syntax, sign: int = 1) -> Iterator[tuple[sx.Syntax, int]]:
    match node := bare(node):
        case sx.Binary(op="+" | "-"):
            yield from _terms(node.left, sign)
            yield from _terms(node.right, sign if node.op == "+" else -sign)
        case sx.Unary(op="-"):
            yield from _terms(node.operand, -sign)
        case _:
            yield node, sign


def _has_parts(found: Breakdown) -> bool:
    if isinstance(found, Alternatives):
        return _has_parts(found.then) or _has_parts(found.otherwise)
    return len(found) > 1


class _Splitter:
    """Reads on into a conditional, a function or a `let` only if it is the whole score.

    Inside a sum, each of those is one part, which has a name already.
    """

    def __init__(
        self,
        body: Body,
        labeller: Labeller,
        entered: tuple[Function, ...] = (),
        occasion: Caption | None = None,
    ) -> None:
        self._body, self._labeller, self._entered = body, labeller, entered
        self._occasion = occasion
        """Names the condition under which this code runs, and so names a bare number in it."""

    def _when(self, condition: sx.Syntax) -> _Splitter:
        return _Splitter(self._body, self._labeller, self._entered, self._labeller.of(condition))

    def expression(self, node: sx.Syntax) -> Breakdown:
        body, node = self._body, bare(node)
        if isinstance(node, sx.Conditional) and node.otherwise is not None:
            return Alternatives(
                body.stepless(node.condition, BOOL).expr,
                self._when(node.condition).expression(node.then),
                self.expression(node.otherwise),
            )
        if (inside := self._function(node)) is not None and _has_parts(inside):
            return inside
        return tuple(
            Term(self._labeller.of(term) or self._occasion, body.expect(term, NUMBER), sign)
            for term, sign in _terms(node)
        )

    def _function(self, node: sx.Syntax) -> Breakdown | None:
        body, call = self._body, called(node)
        if call is None or body.scope_of(call[0]) or body.symbols.is_global(call[0]):
            return None
        function = body.symbols.functions.get(call[0])
        if function is None or function.source is None or function in self._entered:
            return None
        if isinstance(node, sx.Member) and any(n == call[0] for _, n in body.symbols.families):
            return None  # `p.x` reads a variable before it calls a function.
        scope: dict[str, Typed | None] = {}
        labels: dict[str, Caption | None] = {}
        for name, argument in zip(function.parameters, call[1], strict=False):
            scope[name] = body.value(argument, body.symbols.type_called(name))
            labels[name] = self._labeller.of(argument)
        for name in function.parameters[len(call[1]) :]:
            scope[name], labels[name] = calls.default(body, function, name), None
        inner = _Splitter(body, Labeller(body.context, labels), (*self._entered, function))
        tree = body.context.parser.block(function.source)
        outer, body.scopes = body.scopes, [scope]
        try:
            value = tree.value(body.symbols.words)
            return inner.steps([tree]) if value is None else inner.expression(value)
        finally:
            body.scopes = outer

    def steps(self, steps: Sequence[st.Step]) -> Breakdown | None:
        """None unless they are just `let`, `if` and `return`."""
        if not steps:
            return None
        body, (step, *rest) = self._body, steps
        match step:
            case st.Block():
                return self.steps([*step.steps, *rest])
            case st.Do():
                return self.steps([step.body, *rest])
            case st.Return(value=value) if value is not None:
                return self.expression(value)
            case st.Let(name=sx.Name(name=name)):
                if _returns(rest, name):
                    return self.expression(step.value)
                value_of_name = body.stepless(step.value)
                labeller = self._labeller.knowing(name, Word(name))
                with body.scope():
                    body.scopes[-1][name] = value_of_name
                    return _Splitter(body, labeller, self._entered, self._occasion).steps(rest)
            case st.If():
                return self._arms(step.arms, rest)
        return None

    def _arms(self, arms: Sequence[st.Arm], rest: Sequence[st.Step]) -> Breakdown | None:
        if not arms:
            return self.steps(rest)
        if (test := arms[0].test) is None:
            return self.steps([arms[0].body])
        then, otherwise = self._when(test).steps([arms[0].body]), self._arms(arms[1:], rest)
        if then is None or otherwise is None:
            return None
        return Alternatives(self._body.stepless(test, BOOL).expr, then, otherwise)


def _returns(steps: Sequence[st.Step], name: str) -> bool:
    """Whether the steps do nothing but give back that name."""
    match steps:
        case [st.Block(steps=inner)]:
            return _returns(inner, name)
        case [st.Return(value=sx.Name(name=given))]:
            return given == name
    return False
