"""Names an expression in words. The words are the names in it."""

from __future__ import annotations

from collections.abc import Mapping

from ruleengine.i18n import msg_in
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.scoring import Caption, Word
from ruleengine.program.ir.values import COMPARISONS
from ruleengine.syntax import expressions as sx

_MEANINGLESS = ("true", "false", "none")
_PICKS = ("top", "first", "last", "count")


def bare(node: sx.Syntax) -> sx.Syntax:
    """Without its brackets."""
    while isinstance(node, sx.Group):
        node = node.inner
    return node


def called(node: sx.Syntax) -> tuple[str, tuple[sx.Syntax, ...]] | None:
    """The name and the arguments, if the node is `f(x, y)`, `x.f(y)`, `x.f` or `f`."""
    arguments: tuple[sx.Syntax, ...] = ()
    if isinstance(node, sx.Call):
        arguments, node = node.arguments, node.callee
    if isinstance(node, sx.Member):
        return node.name.name, (node.owner, *arguments)
    return (node.name, arguments) if isinstance(node, sx.Name) else None


class Labeller:
    """`local` has a label for each local name, or None for one such as `p` that says nothing."""

    def __init__(self, context: Context, local: Mapping[str, Caption | None]) -> None:
        self._context, self._local = context, local

    def knowing(self, name: str, label: Caption | None) -> Labeller:
        return Labeller(self._context, {**self._local, name: label})

    def of(self, node: sx.Syntax) -> Caption | None:
        """None if it has no name in it that means anything."""
        match node := bare(node):
            case sx.Name(name=name):
                if name in self._local:
                    return self._local[name]
                return None if name in _MEANINGLESS else Word(name)
            case sx.Member(owner=owner, name=name):
                if name.name in _PICKS:
                    return self.of(owner)
                return _within(Word(name.name), self.of(owner))
            case sx.Subscript():
                return self.of(node.owner) or self._first(*node.indexes)
            case sx.Call():
                return self._call(node)
            case sx.Unary():
                return self.of(node.operand)
            case sx.Comprehension():
                return self._comprehension(node.item, node.clauses)
            case sx.Binary() | sx.Conditional() if clause := self._clause(node):
                return self._comprehension(clause.name, (clause,))
            case sx.Binary():
                return self._binary(node)
            case sx.Conditional(otherwise=otherwise):
                return self._first(node.then, node.condition, *([otherwise] if otherwise else []))
            case sx.ListOf():
                return self._first(*node.items)
        return None

    def _first(self, *nodes: sx.Syntax) -> Caption | None:
        """Options and constants are rates or limits, so any other name comes before them."""
        ordered = sorted(nodes, key=self.is_setting)
        return next(filter(None, map(self.of, ordered)), None)

    def is_setting(self, node: sx.Syntax) -> bool:
        symbols, node = self._context.symbols, bare(node)
        return isinstance(node, sx.Name) and (
            node.name in symbols.options or node.name in symbols.constants
        )

    def _clause(self, node: sx.Syntax) -> sx.Clause | None:
        """`c in cells` names each cell only if `c` means nothing yet. Otherwise it is a test."""
        clause = sx.as_clause(node)
        if clause is None or (name := clause.name.name) in self._local:
            return None
        return None if self._context.symbols.place_of(name) else clause

    def _call(self, node: sx.Call) -> Caption | None:
        if (call := called(node)) is None:
            return None
        name, arguments = call
        if name in self._context.symbols.functions or name not in self._context.built_ins:
            return Word(name)
        if name == "winners":
            return msg_in("result", "winning")
        if name == "position" and len(arguments) == 2 and (where := self.of(arguments[1])):
            return msg_in("result", "place in {where}", where=where)
        if name == "count" and len(arguments) == 2:
            return self._first(*reversed(arguments))
        found = self._first(*arguments)
        if found and len(arguments) == 1 and name == "max":
            return msg_in("result", "highest {what}", what=found)
        if found and len(arguments) == 1 and name == "min":
            return msg_in("result", "lowest {what}", what=found)
        return found

    def _comprehension(self, item: sx.Syntax, clauses: tuple[sx.Clause, ...]) -> Caption | None:
        inner, source, condition = self, None, None
        for clause in clauses:
            source = inner.of(clause.source) or source
            inner = inner.knowing(clause.name.name, None)
            condition = clause.condition or condition
        if (what := inner.of(item)) is not None:
            return _within(what, source)
        test = inner.of(condition) if condition else None
        if source and test:
            return msg_in("result", "{what} ({which})", what=source, which=test)
        return source or test

    def _binary(self, node: sx.Binary) -> Caption | None:
        if node.op in ("in", "not in"):
            return self._first(node.right, node.left)
        left, right = self.of(node.left), self.of(node.right)
        is_pair = left and right and left != right
        is_pair = is_pair and not (self.is_setting(node.left) or self.is_setting(node.right))
        if is_pair and node.op in ("+", "and"):
            return msg_in("result", "{first} and {second}", first=left, second=right)
        if is_pair and node.op == "-":
            return msg_in("result", "{first} minus {second}", first=left, second=right)
        return self._first(node.left, node.right)

    def failure(self, node: sx.Syntax) -> tuple[Caption | None, sx.Syntax | None]:
        """What to say of a player for whom a condition is false, and a value to show with it."""
        match node := bare(node):
            case sx.Unary(op="not"):
                return self.of(node.operand), None
            case sx.Conditional(otherwise=None) if clause := sx.as_clause(node):
                return self.knowing(clause.name.name, None).failure(node.condition)[0], None
            case sx.Binary() if node.op in COMPARISONS:
                for side in sorted((node.left, node.right), key=self.is_setting):
                    if label := self.of(side):
                        return label, side
            case sx.Binary():
                return None, None
        label = self.of(node)
        return label and msg_in("result", "not “{what}”", what=label), None


def _within(what: Caption, where: Caption | None) -> Caption:
    if where is None or where == what:
        return what
    return msg_in("result", "{what} of {where}", what=what, where=where)
