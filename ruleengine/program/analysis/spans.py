"""What an optimising pass may assume of an expression: its bounds, and that it cannot fail.

Unlike `intervals`, this trusts only types and the expression itself. So it holds in any position,
also in one that a scenario has set up or that was carried over from other rules.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ruleengine.program.analysis.intervals import MIRRORED, Interval, arithmetic
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NEGATED, NONE, Type, Value
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH

_DEEPEST_CALL = 6


class Span(NamedTuple):
    """Holds a value, or every item of a list. It is empty if only `NONE` is left."""

    low: int = -LARGEST_NUMBER
    high: int = LARGEST_NUMBER
    optional: bool = False
    is_safe: bool = True
    """It cannot fault or settle a shuffle, so no rule can tell whether it is worked out."""
    shortest: int = 0
    longest: int = LARGEST_NUMBER

    @property
    def size(self) -> int:
        return max(0, self.high - self.low + 1) + self.optional

    @property
    def values(self) -> list[int]:
        return [NONE] * self.optional + list(range(self.low, self.high + 1))

    @property
    def item(self) -> Span:
        return Span(self.low, self.high, self.optional)

    def after(self, *parts: Span) -> Span:
        """The same, for an expression that first works out these."""
        for part in parts:
            if not part.is_safe:
                return self.with_safety(False)
        return self

    def with_safety(self, is_safe: bool) -> Span:
        low, high, optional, was_safe, shortest, longest = self
        return (
            self if is_safe == was_safe else Span(low, high, optional, is_safe, shortest, longest)
        )


class Scope(NamedTuple):
    locals: tuple[Type, ...]
    """The routine's."""
    known: Mapping[int, Span] = {}


_NOTHING = Span(1, 0)
_NONE = Span(1, 0, True, True, 0, 0)


def _joined(first: Span, second: Span) -> Span:
    filled = [span for span in (first, second) if span.low <= span.high] or [_NOTHING]
    return Span(
        min(filled[0].low, filled[-1].low),
        max(filled[0].high, filled[-1].high),
        first.optional or second.optional,
        first.is_safe and second.is_safe,
        min(first.shortest, second.shortest),
        max(first.longest, second.longest),
    )


def _holding(values: Iterable[Value]) -> Span:
    """Of any one of these."""
    distinct = set(values)
    rows = [row for row in distinct if isinstance(row, tuple)]
    items = {item for item in distinct if isinstance(item, int)}.union(*rows)
    low, high = min(items - {NONE}, default=1), max(items - {NONE}, default=0)
    lengths = list(map(len, rows)) or [0]
    return Span(int(low), int(high), NONE in items, True, min(lengths), max(lengths))


class Spans:
    """Remembers each answer by the identity of the expression and of the scope."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._piles = {zone.type.table for zone in program.zones if zone.seen_by == "nobody"}
        self._spans: dict[tuple[int, int], tuple[Span, ex.Expr, Scope]] = {}
        self._scopes: dict[tuple[int, int, int], tuple[Scope, ex.Expr, Scope]] = {}
        self._arrays: dict[int, Span] = {}
        self._lists: dict[Value, Span] = {}
        self._results: dict[tuple[int, tuple[Span, ...]], Span] = {}
        self._depth = 0

    def of_type(self, type_: Type) -> Span:
        match type_.base:
            case "bool":
                return Span(0, 1, type_.optional)
            case "player":
                return Span(0, self.program.players - 1, type_.optional)
            case "row":
                return Span(0, len(self.program.tables[type_.table].ids) - 1, type_.optional)
            case "unknown" if not type_.is_list:
                return Span(1, 0, True)
        return Span(optional=type_.optional)

    def of(self, node: ex.Expr, scope: Scope) -> Span:
        key = id(node), id(scope)
        if (found := self._spans.get(key)) is None:
            found = self._spans[key] = self._span(node, scope), node, scope
        return found[0]

    def binding(self, slot: int, value: ex.Expr, scope: Scope) -> Scope:
        """Where the local holds `value`, or one of its items if it is no list itself."""
        key = id(value), id(scope), slot
        if key not in self._scopes:
            span = self.of(value, scope).with_safety(True)
            self._scopes[key] = Scope(scope.locals, {**scope.known, slot: span}), value, scope
        return self._scopes[key][0]

    def assuming(self, test: ex.Expr | None, holds: bool, scope: Scope) -> Scope:
        """Where the test has come out that way."""
        if test is None:
            return scope
        key = id(test), id(scope), -1 - holds
        if key not in self._scopes:
            self._scopes[key] = self._narrowed(test, holds, scope), test, scope
        return self._scopes[key][0]

    def inside(self, node: ex.Fold, scope: Scope) -> tuple[Scope, Scope]:
        """The scopes of its condition and of its body."""
        each = self.binding(node.slot, node.source, scope)
        return each, self.assuming(node.condition, True, each)

    def is_safe_inside(self, node: ex.Fold, scope: Scope) -> bool:
        """Whether its condition and its body are safe for every item."""
        each, kept = self.inside(node, scope)
        return self.of(node.condition or ex.TRUE, each).is_safe and self.of(node.body, kept).is_safe

    def _narrowed(self, test: ex.Expr, holds: bool, scope: Scope) -> Scope:
        match test:
            case ex.Not():
                return self.assuming(test.value, not holds, scope)
            case ex.Logic() if holds == (test.op == "and"):
                return self.assuming(test.right, holds, self.assuming(test.left, holds, scope))
            case ex.Compare(op, ex.Local() as local, other) if not local.type.is_list:
                pass
            case ex.Compare(op, other, ex.Local() as local) if not local.type.is_list:
                op = MIRRORED[op]
            case _:
                return scope
        op, span, limit = (
            op if holds else NEGATED[op],
            *(self.of(n, scope) for n in (local, other)),
        )
        if op == "!=" and limit.optional and limit.size == 1:
            span = span._replace(optional=False)
        elif op != "!=" and not limit.optional:
            low = max(span.low, limit.low + (op == ">")) if op[0] != "<" else span.low
            high = min(span.high, limit.high - (op == "<")) if op[0] != ">" else span.high
            span = Span(low, high, span.optional and op[0] == "<")
        else:
            return scope
        return Scope(scope.locals, {**scope.known, local.slot: span})

    def _span(self, node: ex.Expr, scope: Scope) -> Span:
        match node:
            case ex.Local():
                if (known := scope.known.get(node.slot)) is not None:
                    return known
                is_declared = node.slot < len(scope.locals)
                return self.of_type(scope.locals[node.slot] if is_declared else node.type.maybe)
            case ex.Const(int() as value):
                return _NONE if value == NONE else Span(int(value), int(value), False, True, 0, 0)
            case ex.Const():
                if node.value not in self._lists:
                    self._lists[node.value] = _holding((node.value,))
                return self._lists[node.value]
            case ex.Logic():
                rest = self.assuming(node.left, node.op == "and", scope)
                return Span(0, 1).after(self.of(node.left, scope), self.of(node.right, rest))
            case ex.Either():
                then = self.of(node.then, self.assuming(node.condition, True, scope))
                otherwise = self.of(node.otherwise, self.assuming(node.condition, False, scope))
                return _joined(then, otherwise).after(self.of(node.condition, scope))
            case ex.Let():
                inner = self.binding(node.slot, node.value, scope)
                return self.of(node.body, inner).after(self.of(node.value, scope))
            case ex.Fold():
                return self._fold(node, scope)
        parts = [self.of(part, scope) for part in ex.operands(node)]
        return self._combined(node, parts).after(*parts)

    def _combined(self, node: ex.Expr, parts: list[Span]) -> Span:
        is_sure = not any(part.optional for part in parts)
        match node:
            case ex.Compare():
                return _compared(node.op, *parts) if not node.left.type.is_list else Span(0, 1)
            case ex.Not():
                return Span(0, 1)
            case ex.Address() if is_sure:
                pairs = list(zip(parts, node.strides, strict=True))
                low = node.offset + sum(min(p.low * by, p.high * by) for p, by in pairs)
                high = node.offset + sum(max(p.low * by, p.high * by) for p, by in pairs)
                return Span(low, high) if max(-low, high) <= LARGEST_NUMBER else Span()
            case ex.Load():
                family = self.program.variables[node.variable]
                is_safe = _is_within(parts[0], family.slots) or _is_typed(node.address)
                type_ = family.type.maybe if node.type.optional else family.type
                return self.of_type(type_).with_safety(is_safe)
            case ex.Lookup() if node.array < len(self.program.arrays):
                array = self.program.arrays[node.array]
                if node.array not in self._arrays:
                    self._arrays[node.array] = _holding(array)
                is_safe = _is_within(parts[0], range(len(array))) or type(node.index) is ex.Face
                return self._arrays[node.array].with_safety(is_safe)
            case ex.Contents():
                is_safe = is_sure and not (node.ordered and node.table in self._piles)
                return Span(is_safe=is_safe, longest=len(self.program.tables[node.table].pieces))
            case ex.Top():
                return Span(optional=True, is_safe=is_sure and node.table not in self._piles)
            case ex.Face() | ex.Where():
                return Span(is_safe=is_sure)
            case ex.Option():
                return self.of_type(node.type)
            case ex.Need():
                return parts[0]._replace(optional=False, is_safe=is_sure)
            case ex.Length():
                return Span(parts[0].shortest, parts[0].longest)
            case ex.Position():
                return Span(0, parts[1].longest)
            case ex.Item():
                is_there = _is_within(parts[1], range(1, parts[0].shortest + 1))
                return Span(parts[0].low, parts[0].high, parts[0].optional or not is_there)
            case ex.Arithmetic():
                return _calculated(node.op, *parts)
            case ex.Range() if is_sure:
                start, end = parts
                shortest, longest = end.low - start.high + 1, max(0, end.high - start.low + 1)
                is_safe = longest <= LIST_LENGTH or (start.low > 0 and type(node.high) is ex.Length)
                return Span(start.low, end.high, False, is_safe, max(0, shortest), longest)
            case ex.MakeList() | ex.Concat():
                span = _NOTHING
                for part in parts:
                    span = _joined(span, part)
                if isinstance(node, ex.MakeList):
                    return span._replace(shortest=len(parts), longest=len(parts))
                longest = parts[0].longest + parts[1].longest
                return Span(*span[:3], longest <= LIST_LENGTH, 0, min(longest, LARGEST_NUMBER))
            case ex.Call():
                return self._result(node, tuple(part.with_safety(True) for part in parts))
        return Span(optional=True, is_safe=False) if node.type.base != "bool" else _UNSAFE_TEST

    def _result(self, node: ex.Call, arguments: tuple[Span, ...]) -> Span:
        key, callee = (node.routine, arguments), self.program.routines[node.routine]
        if key in self._results:
            return self._results[key]
        span = self.of_type(node.type).with_safety(False)
        if callee.formula is not None and self._depth < _DEEPEST_CALL:
            self._results[key] = span  # Stands in where the routine calls itself.
            self._depth += 1
            scope = Scope(callee.locals, dict(enumerate(arguments)))
            span = self._results[key] = self.of(callee.formula, scope)
            self._depth -= 1
        return span

    def _fold(self, node: ex.Fold, scope: Scope) -> Span:
        source, body = self.of(node.source, scope), self.of(node.body, self.inside(node, scope)[1])
        most, least = source.longest, source.shortest if node.condition is None else 0
        is_safe = source.is_safe and self.is_safe_inside(node, scope)
        match node.op:
            case "list" | "sort":
                return Span(*(body if node.op == "list" else source)[:3], is_safe, least, most)
            case "flat":
                longest = min(most * body.longest, LARGEST_NUMBER)
                return Span(*body[:3], is_safe and longest <= LIST_LENGTH, 0, longest)
            case "count":
                return Span(least, most, False, is_safe)
            case "sum":
                total = _calculated("*", Span(0, most), body)
                return total.with_safety(is_safe and total.is_safe)
            case "any" | "all":
                return Span(0, 1, False, is_safe)
        found = source if node.op in ("least", "most") else body
        return Span(found.low, found.high, found.optional or not least, is_safe)


_UNSAFE_TEST = Span(0, 1, True, False)


def _is_within(span: Span, allowed: range) -> bool:
    return not span.optional and span.low >= allowed.start and span.high < allowed.stop


def _is_typed(address: ex.Expr) -> bool:
    """Whether each term is a piece, which has no bounds here but is in range by its type."""
    terms = address.terms if isinstance(address, ex.Address) else ()
    return bool(terms) and all(term.type.base == "piece" for term in terms)


def _calculated(op: str, left: Span, right: Span) -> Span:
    if op == "max" and left.optional and not right.optional:  # `NONE` is the lowest of all.
        return Span(right.low, max(left.high, right.high))
    if left.optional or right.optional:
        return Span(optional=op in ("min", "max"), is_safe=False)
    found = arithmetic(op, Interval(left.low, left.high), Interval(right.low, right.high))
    if found.is_empty:
        return Span(is_safe=False)
    low, high = int(max(found.low, -LARGEST_NUMBER)), int(min(found.high, LARGEST_NUMBER))
    by_zero = op in ("//", "%") and right.low <= 0 <= right.high
    return Span(low, high, False, (low, high) == found[:2] and not by_zero)


def _compared(op: str, left: Span, right: Span) -> Span:
    def ends(span: Span) -> tuple[int, int]:
        return NONE if span.optional else span.low, span.high if span.low <= span.high else NONE

    if not left.size or not right.size:
        return Span(0, 1)
    (a, b), (c, d) = ends(left), ends(right)
    if op[0] == ">":
        op, a, b, c, d = MIRRORED[op], c, d, a, b
    if op[0] == "<":
        return Span(int(b < c + (op == "<=")), int(a < d + (op == "<=")))
    must, may = int(a == b == c == d), int(a <= d and c <= b)
    return Span(must, may) if op == "==" else Span(1 - may, 1 - must)
