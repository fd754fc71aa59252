"""Turns expressions into closures, once. The commonest shapes get a closure of their own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.engine import folds
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.folds import Closure, too_long
from ruleengine.engine.position import Frame, Position
from ruleengine.engine.table import settle
from ruleengine.program import expressions as ex
from ruleengine.program.limits import CALL_DEPTH, LARGEST_NUMBER, LIST_LENGTH, WORK_PER_TURN
from ruleengine.program.model import Program
from ruleengine.program.values import ARITHMETIC, COMPARISONS, NONE

PureRoutine: TypeAlias = Callable[[int], Closure]


class Evaluator:
    def __init__(self, program: Program, pure_routine: PureRoutine) -> None:
        self.program = program
        self.pure_routine = pure_routine

    def closure(self, node: ex.Expr) -> Closure:
        make: Callable[[Any], Closure] = getattr(self, "_" + type(node).__name__.lower())
        return make(node)

    def _known(self, node: ex.Expr) -> Any:
        if isinstance(node, ex.Option):
            return self.program.option_values[node.index]
        return node.value if isinstance(node, ex.Const) else None

    def _const(self, node: ex.Const | ex.Option) -> Closure:
        value = self._known(node)
        return lambda s, f: value

    _option = _const

    def _local(self, node: ex.Local) -> Closure:
        slot = node.slot
        return lambda s, f: f[slot]

    def _address(self, node: ex.Address) -> Closure:
        offset = node.offset
        if (slot := _indexing_local(node)) is not None:
            return lambda s, f: offset + f[slot]
        terms = [self.closure(term) for term in node.terms]
        if len(terms) == 1:
            (term,), (stride,) = terms, node.strides
            return lambda s, f: offset + term(s, f) * stride
        if len(terms) == 2:
            (first, second), (wide, narrow) = terms, node.strides
            return lambda s, f: offset + first(s, f) * wide + second(s, f) * narrow
        pairs = list(zip(terms, node.strides, strict=True))
        return lambda s, f: offset + sum(term(s, f) * stride for term, stride in pairs)

    def _load(self, node: ex.Load) -> Closure:
        if (fixed := self._known(node.address)) is not None:
            return lambda s, f: s.values[fixed]
        if (
            isinstance(node.address, ex.Address)
            and (slot := _indexing_local(node.address)) is not None
        ):
            offset = node.address.offset
            return lambda s, f: s.values[offset + f[slot]]
        address = self.closure(node.address)
        return lambda s, f: s.values[address(s, f)]

    def _lookup(self, node: ex.Lookup) -> Closure:
        array = self.program.arrays[node.array]
        match node.index:
            case ex.Local(slot):
                return lambda s, f: array[f[slot]]
            case ex.Face(piece=ex.Local(slot)):
                return lambda s, f: array[s.faces[f[slot]]]
        index = self.closure(node.index)
        return lambda s, f: array[index(s, f)]

    def _face(self, node: ex.Face) -> Closure:
        piece = self.closure(node.piece)
        return lambda s, f: s.faces[piece(s, f)]

    def _where(self, node: ex.Where) -> Closure:
        piece = self.closure(node.piece)
        return lambda s, f: s.where[piece(s, f)]

    def _contents(self, node: ex.Contents) -> Closure:
        zone = self.closure(node.zone)
        zones = self.program.zones
        if not node.ordered or all(
            z.seen_by != "nobody" or z.type.table != node.table for z in zones
        ):
            return lambda s, f: s.zones[zone(s, f)]

        def contents(s: Position, f: Frame) -> Any:
            number = zone(s, f)
            if number in s.unsettled:
                settle(s, number)
            return s.zones[number]

        return contents

    def _top(self, node: ex.Top) -> Closure:
        zone = self.closure(node.zone)

        def top(s: Position, f: Frame) -> int:
            number = zone(s, f)
            rest = s.unsettled.get(number)
            if rest is not None and rest.high == len(s.zones[number]):
                settle(s, number, only_top=True)
            pieces: tuple[int, ...] = s.zones[number]
            return pieces[-1] if pieces else NONE

        return top

    def _length(self, node: ex.Length) -> Closure:
        items = self.closure(node.items)
        return lambda s, f: len(items(s, f))

    def _need(self, node: ex.Need) -> Closure:
        value = self.closure(node.value)

        def need(s: Position, f: Frame) -> Any:
            found = value(s, f)
            if found == NONE:
                raise Fault(node.place, node.message)
            return found

        return need

    def _arithmetic(self, node: ex.Arithmetic) -> Closure:
        operate, place = ARITHMETIC[node.op], node.place
        left, right = self.closure(node.left), self.closure(node.right)
        if node.op in ("min", "max"):
            return lambda s, f: operate(left(s, f), right(s, f))

        def divide(s: Position, f: Frame) -> int:
            dividend, divisor = left(s, f), right(s, f)
            if divisor == 0:
                raise Fault(place, "this divides by zero")
            return operate(dividend, divisor)

        def checked(s: Position, f: Frame) -> int:
            result = operate(left(s, f), right(s, f))
            if -LARGEST_NUMBER <= result <= LARGEST_NUMBER:
                return result
            raise overflow(place)

        return divide if node.op in ("//", "%") else checked

    def _compare(self, node: ex.Compare) -> Closure:
        compare, left = COMPARISONS[node.op], self.closure(node.left)
        if (bound := self._known(node.right)) is not None:
            if node.op == "==":
                return lambda s, f: left(s, f) == bound
            return lambda s, f: compare(left(s, f), bound)
        if isinstance(node.right, ex.Local):
            slot = node.right.slot
            return lambda s, f: compare(left(s, f), f[slot])
        right = self.closure(node.right)
        return lambda s, f: compare(left(s, f), right(s, f))

    def _logic(self, node: ex.Logic) -> Closure:
        left, right = self.closure(node.left), self.closure(node.right)
        if node.op == "and":
            return lambda s, f: left(s, f) and right(s, f)
        return lambda s, f: left(s, f) or right(s, f)

    def _not(self, node: ex.Not) -> Closure:
        value = self.closure(node.value)
        return lambda s, f: not value(s, f)

    def _either(self, node: ex.Either) -> Closure:
        test, then, otherwise = map(self.closure, (node.condition, node.then, node.otherwise))
        return lambda s, f: then(s, f) if test(s, f) else otherwise(s, f)

    def _makelist(self, node: ex.MakeList) -> Closure:
        items = [self.closure(item) for item in node.items]
        return lambda s, f: tuple([item(s, f) for item in items])

    def _range(self, node: ex.Range) -> Closure:
        low, high = self.closure(node.low), self.closure(node.high)

        def numbers(s: Position, f: Frame) -> tuple[int, ...]:
            span = range(low(s, f), high(s, f) + 1)
            if len(span) > LIST_LENGTH:
                raise too_long(node.place)
            s.work -= len(span) >> 4
            return tuple(span)

        return numbers

    def _concat(self, node: ex.Concat) -> Closure:
        left, right = self.closure(node.left), self.closure(node.right)

        def joined(s: Position, f: Frame) -> Any:
            items = left(s, f) + right(s, f)
            if len(items) > LIST_LENGTH:
                raise too_long(node.place)
            return items

        return joined

    def _item(self, node: ex.Item) -> Closure:
        source, position = self.closure(node.items), self.closure(node.position)

        def item(s: Position, f: Frame) -> Any:
            items, number = source(s, f), position(s, f)
            return items[number - 1] if 1 <= number <= len(items) else NONE

        return item

    def _position(self, node: ex.Position) -> Closure:
        wanted, source = self.closure(node.item), self.closure(node.items)

        def position(s: Position, f: Frame) -> Any:
            item, items = wanted(s, f), source(s, f)
            return items.index(item) + 1 if item in items else 0

        return position

    def _fold(self, node: ex.Fold) -> Closure:
        test = self.closure(node.condition) if node.condition else None
        return folds.closure(node, self.closure(node.source), test, self.closure(node.body))

    def _call(self, node: ex.Call) -> Closure:
        arguments = [self.closure(argument) for argument in node.arguments]
        blank = [0] * (len(self.program.routines[node.routine].locals) + 1 - len(arguments))
        routine: Closure | None = None

        def call(s: Position, f: Frame) -> Any:
            nonlocal routine
            if routine is None:  # Made late, because a routine may call itself.
                routine = self.pure_routine(node.routine)
            frame = [argument(s, f) for argument in arguments] + blank if arguments else blank[:]
            s.work -= WORK_PER_TURN
            s.depth += 1
            if s.depth > CALL_DEPTH or s.work < 0:
                raise too_deep(node.place) if s.work >= 0 else OutOfWork(node.place)
            result = routine(s, frame)
            s.depth -= 1
            return result

        return call


def _indexing_local(address: ex.Address) -> int | None:
    term = address.terms[0]
    return term.slot if address.strides == (1,) and isinstance(term, ex.Local) else None


def overflow(place: Place) -> Fault:
    return Fault(place, f"this number is beyond the limit of {LARGEST_NUMBER:,}")


def too_deep(place: Place) -> Fault:
    hint = "does a function or a trigger keep setting itself off?"
    return Fault(place, f"calls are nested more than {CALL_DEPTH} deep", hint)
