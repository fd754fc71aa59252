"""Works out an expression for every combination of a few small values at once.

Each combination is a point, and a set of points is the bits of one number. A result gives, for
each value, the points at which the expression may have it. What is read from the state may have
any value of its type, so the sets can overlap.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, TypeAlias

from ruleengine.program.analysis.spans import Scope, Spans
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS, NONE
from ruleengine.program.limits import LARGEST_NUMBER

Cases: TypeAlias = dict[Any, int]
"""By value. `None` stands for a value that is not known, and is not `NONE`."""

_FEW_VALUES = 8
_LONGEST_LIST = 128
_LARGEST_LOOP = 40_000
"""In points times items."""
_DEEPEST_CALL = 8
_BITS_A_STEP = 4096
_STEPS_A_NODE = 20
_FAILS = object()


class OutOfFuel(Exception):
    """Going on would make the game slow to load."""


class Bound(NamedTuple):
    cases: Cases
    fields: Mapping[int, Cases] = {}
    """For a row, by variable: what is stored for it, where that is one of the axes."""


class Frame(NamedTuple):
    scope: Scope
    locals: Mapping[int, Bound]
    depth: int = 0

    def binding(self, slot: int, bound: Bound) -> Frame:
        return Frame(self.scope, {**self.locals, slot: bound}, self.depth)


class Sweep:
    """The points of some axes, of which the last changes fastest."""

    def __init__(
        self,
        spans: Spans,
        axes: Sequence[Sequence[int]],
        fuel: int,
        longest_loop: int = _LONGEST_LIST,
    ) -> None:
        self._longest_loop = longest_loop
        self._spans, self._program, self.fuel = spans, spans.program, fuel
        self.size = prod(map(len, axes))
        self.everywhere = (1 << self.size) - 1
        self._columns: dict[tuple[int, int], tuple[Cases, Cases]] = {}
        self.doubtful = 0
        """The points at which it may fault, or could not be followed."""
        self.strides = [prod(map(len, axes[n + 1 :])) for n in range(len(axes))]
        self.axes: list[Cases] = []
        for values, stride in zip(axes, self.strides, strict=True):
            period = stride * len(values)
            first = int("1".zfill(period) * (self.size // period), 2)
            first = (first << stride) - first
            self.axes.append({value: first << n * stride for n, value in enumerate(values)})

    def table(self, cases: Cases) -> list[Any]:
        """The value at each point, or `None` where it is doubtful. No two cases may overlap."""
        found: list[Any] = [None] * self.size
        for value, points in cases.items():
            bits = bin(points & ~self.doubtful)[:1:-1]
            at = bits.find("1")
            while at >= 0:
                found[at], at = value, bits.find("1", at + 1)
        return found

    def truth(self, node: ex.Expr | None, frame: Frame, live: int) -> tuple[int, int]:
        """Where the test may hold, and where it may not."""
        holds = fails = 0
        for value, points in self.of(node or ex.TRUE, frame, live).items():
            holds |= points if value or value is None else 0
            fails |= 0 if value else points
        return holds & ~self.doubtful, fails & ~self.doubtful

    def of(self, node: ex.Expr, frame: Frame, live: int) -> Cases:
        """Its cases at the `live` points."""
        if not live:
            return {}
        match node:
            case ex.Const():
                return {node.value: live}
            case ex.Lookup() if node.array >= len(self._program.arrays):
                pass  # The pass that is running has only just made it.
            case ex.Local() if node.slot in frame.locals:
                return self._among(frame.locals[node.slot].cases, live)
            case ex.Load(variable, ex.Address(terms=(row,))):
                if not isinstance(row, ex.Local):
                    self.of(row, frame, live)
                if (cases := _fields(row, frame).get(variable)) is not None:
                    return self._among(cases, live)
                return self._any_value(node, live)
            case ex.Lookup(_, ex.Local(slot)) if slot in frame.locals:
                return self._among(self._column(node, frame.locals[slot].cases), live)
            case ex.Compare("==" | "!="):
                left, right = self.of(node.left, frame, live), self.of(node.right, frame, live)
                return self._equality(node.op == "==", left, right)
            case ex.Logic():
                holds, fails = self.truth(node.left, frame, live)
                rest, done = (holds, fails) if node.op == "and" else (fails, holds)
                return _merged(self.of(node.right, frame, rest), {node.op == "or": done})
            case ex.Either():
                holds, fails = self.truth(node.condition, frame, live)
                then = self.of(node.then, frame, holds)
                return _merged(then, self.of(node.otherwise, frame, fails))
            case ex.Let():
                return self._let(node, frame, live)
            case ex.Call() if frame.depth < _DEEPEST_CALL:
                callee = self._program.routines[node.routine]
                if callee.formula is not None:
                    given = (
                        Bound(self.of(a, frame, live), _fields(a, frame)) for a in node.arguments
                    )
                    inner = Frame(Scope(callee.locals), dict(enumerate(given)), frame.depth + 1)
                    return self.of(callee.formula, inner, live & ~self.doubtful)
            case ex.Fold() if node.op not in ("sort", "least", "most"):
                if (cases := self._fold(node, frame, live)) is not None:
                    return cases
            case _ if operation := self._operation(node):
                return self._applied(node, operation, frame, live)
        if self._spans.of(node, frame.scope).is_safe:
            return self._any_value(node, live)
        self.doubtful |= live
        return {}

    def _spend(self, steps: int) -> None:
        self.fuel -= _STEPS_A_NODE + steps * (1 + self.size // _BITS_A_STEP)
        if self.fuel < 0:
            raise OutOfFuel

    def _among(self, cases: Cases, live: int) -> Cases:
        self._spend(len(cases))
        return {value: both for value, points in cases.items() if (both := points & live)}

    def _column(self, node: ex.Lookup, rows: Cases) -> Cases:
        """The rows' entries. Rules read a column again and again, so it is remembered."""
        key, array = (node.array, id(rows)), self._program.arrays[node.array]
        if key not in self._columns:
            self._spend(len(rows))
            found: Cases = {}
            for row, points in rows.items():
                if row is None:
                    found = _merged(found, self._any_value(node, points))
                elif 0 <= row < len(array):
                    self._add(found, array[row], points)
            self._columns[key] = found, rows
        return self._columns[key][0]

    def _equality(self, if_equal: bool, left: Cases, right: Cases) -> Cases:
        """Without going through every pair of cases."""
        self._spend(2 * (len(left) + len(right)))
        some = several = equal = unequal = 0
        for points in right.values():
            some, several = some | points, several | some & points
        for value, points in left.items():
            if value is None:
                equal |= points & (some & ~right.get(NONE, 0) | several)
                unequal |= points & some
            else:
                own = right.get(value, 0)
                equal |= points & (own if value == NONE else own | right.get(None, 0))
                unequal |= points & (some & ~own | several)
        return _merged({}, {if_equal: equal, not if_equal: unequal})

    def _any_value(self, node: ex.Expr, live: int) -> Cases:
        span = self._spans.of_type(node.type)
        if node.type.is_list:
            return {None: live}
        values = span.values if span.size <= _FEW_VALUES else [None, NONE][: 1 + span.optional]
        return dict.fromkeys(values, live)

    def _let(self, node: ex.Let, frame: Frame, live: int) -> Cases:
        """A few cases that overlap are followed one by one, so that each read gives the same."""
        cases, fields = self.of(node.value, frame, live), _fields(node.value, frame)
        live &= ~self.doubtful
        overlaps = sum(map(int.bit_count, self._among(cases, live).values())) > live.bit_count()
        if not overlaps or len(cases) > _FEW_VALUES:
            return self.of(node.body, frame.binding(node.slot, Bound(cases, fields)), live)
        found: Cases = {}
        for value, points in cases.items():
            inner = frame.binding(node.slot, Bound({value: points}, fields))
            found = _merged(found, self.of(node.body, inner, points & live))
        return found

    def _operation(self, node: ex.Expr) -> Callable[..., Any] | None:
        """From the values of its operands to its own."""
        match node:
            case ex.Arithmetic():
                return _checked(ARITHMETIC[node.op])
            case ex.Compare():
                return COMPARISONS[node.op]
            case ex.Not():
                return lambda value: not value
            case ex.Need():
                return lambda value: _FAILS if value == NONE else value
            case ex.Address(offset, _, strides):
                return lambda *terms: offset + sum(map(int.__mul__, terms, strides))
            case ex.Lookup():
                array = self._program.arrays[node.array]
                return lambda index: array[index] if 0 <= index < len(array) else _FAILS
            case ex.Length():
                return len
            case ex.Item():
                return lambda items, at: items[at - 1] if 0 < at <= len(items) else NONE
            case ex.Position():
                return lambda item, items: items.index(item) + 1 if item in items else 0
            case ex.Range():
                return lambda a, b: tuple(range(a, b + 1)) if b - a < _LONGEST_LIST else _FAILS
            case ex.MakeList():
                return lambda *items: items
            case ex.Concat():
                return _extended
        return None

    def _applied(self, node: ex.Expr, apply: Callable[..., Any], frame: Frame, live: int) -> Cases:
        given: Cases = {(): live}
        for operand in ex.operands(node):
            cases = self.of(operand, frame, live)
            self._spend(len(given) * len(cases))
            given = {
                (*values, value): both
                for values, points in given.items()
                for value, others in cases.items()
                if (both := points & others)
            }
        found: Cases = {}
        self._spend(len(given))
        for values, points in given.items():
            if None not in values:
                self._add(found, apply(*values), points)
            elif isinstance(node, ex.Need):
                self._add(found, None, points)
            elif isinstance(node, ex.Arithmetic | ex.Range | ex.Concat):
                self.doubtful |= points
            else:
                found = _merged(found, self._any_value(node, points))
        return found

    def _add(self, cases: Cases, value: object, points: int) -> None:
        if value is _FAILS:
            self.doubtful |= points
        elif points:
            cases[value] = cases.get(value, 0) | points

    def _fold(self, node: ex.Fold, frame: Frame, live: int) -> Cases | None:
        lists = self.of(node.source, frame, live)
        if None in lists:
            return None
        longest = max(map(len, lists), default=0)
        if longest > self._longest_loop or longest * self.size > _LARGEST_LOOP:
            return None
        start, step = _FOLDS[node.op]
        running: Cases = {start: live}
        found: Cases = {}
        for at in range(longest + 1):
            items: Cases = {}
            reached = ended = 0
            self._spend(len(lists) + len(running))
            for row, points in lists.items():
                if at < len(row):
                    self._add(items, row[at], points)
                    reached |= points
                elif at == len(row):
                    ended |= points
            found = _merged(found, self._among(running, ended))
            running = self._among(running, reached)
            here = 0
            for points in running.values():
                here |= points
            inner = frame.binding(node.slot, Bound(items))
            kept, skipped = self.truth(node.condition, inner, here & ~self.doubtful)
            bodies, before = self.of(node.body, inner, kept), running
            running = self._among(before, skipped)
            self._spend(len(before) * len(bodies))
            for body, others in bodies.items():
                for result, points in before.items():
                    if both := points & others:
                        value = _FAILS if body is None else step(result, body)
                        stops = node.op == "first" or (node.op in ("any", "all") and value != start)
                        self._add(found if stops else running, value, both)
        return found


def _fields(node: ex.Expr, frame: Frame) -> Mapping[int, Cases]:
    node = node.value if isinstance(node, ex.Need) else node
    bound = frame.locals.get(node.slot) if isinstance(node, ex.Local) else None
    return bound.fields if bound else {}


def _merged(first: Cases, second: Cases) -> Cases:
    found = dict(first)
    for value, points in second.items():
        if points:
            found[value] = found.get(value, 0) | points
    return found


def _checked(operation: Callable[[int, int], int]) -> Callable[[int, int], object]:
    def checked(left: int, right: int) -> object:
        try:
            result = operation(left, right)
        except ZeroDivisionError:
            return _FAILS
        return result if abs(result) <= LARGEST_NUMBER else _FAILS

    return checked


def _extended(items: tuple[int, ...], more: tuple[int, ...]) -> object:
    return items + more if len(items) + len(more) <= _LONGEST_LIST else _FAILS


_FOLDS: dict[str, tuple[object, Callable[[Any, Any], object]]] = {
    # The result's start, and the result after one more body.
    "list": ((), lambda items, item: (*items, item)),
    "flat": ((), _extended),
    "sum": (0, _checked(int.__add__)),
    "count": (0, lambda count, _: count + 1),
    "any": (False, lambda _, body: bool(body)),
    "all": (True, lambda _, body: bool(body)),
    "first": (NONE, lambda _, body: body),
    "min": (NONE, lambda best, body: body if best == NONE else min(best, body)),
    "max": (NONE, max),
}
