"""Works out expressions and pure routines on symbols."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from math import prod
from typing import NamedTuple, cast

from msgspec.structs import replace

from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.inference.algebra import ZERO, Algebra
from ruleengine.program.analysis.inference.formulas import ALWAYS, NEVER, Formula
from ruleengine.program.analysis.inference.signals import Signals
from ruleengine.program.analysis.inference.symbols import (
    UNKNOWN,
    Card,
    Choice,
    Each,
    Hidden,
    Items,
    Known,
    Symbol,
    Unknown,
    constant,
)
from ruleengine.program.analysis.value_flow import filtered, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, family_at
from ruleengine.program.ir.values import NONE, NUMBER

_DEEPEST_CALL = 6
_LONGEST_ROUTINE = 60
_LONGEST_NAMED = 300
_MISSING = constant(ex.Const(NONE))
_NEXT_TURN = Unknown()
"""Stands for the result of a loop's turn that does not return. It is told apart by identity."""


class Scope(NamedTuple):
    values: Mapping[int, Symbol]
    outer: Callable[[ex.Local], Symbol] = lambda _: UNKNOWN
    """Gives the locals that `values` lacks."""
    stale: frozenset[int] = frozenset()
    """The variables that will have changed by the time that the conclusion is drawn."""
    calls: tuple[int, ...] = ()
    """The routines that are being run."""

    def binding(self, slot: int, value: Symbol) -> Scope:
        """A name may be read many times, so a long expression in one could grow without end."""
        is_long = isinstance(value, Known) and len(ex.walk(value.expr)) > _LONGEST_NAMED
        return self._replace(values={**self.values, slot: UNKNOWN if is_long else value})


class Evaluator:
    """Whatever it has no rule for is `UNKNOWN`, which is always sound."""

    def __init__(self, algebra: Algebra, signals: Signals, sees_top: Callable[[Family], bool]):
        """`sees_top` says whether everyone will know what is now on top of such a hidden zone."""
        self._algebra, self._signals, self._sees_top = algebra, signals, sees_top
        self._program, self._formulas = algebra.program, algebra.formulas
        self.hidden_zones: dict[Hidden, None] = {}
        """Those that have been read."""
        self._results: dict[Hashable, Symbol] = {}

    def test(self, node: ex.Expr | None, scope: Scope) -> Formula:
        return ALWAYS if node is None else self._algebra.truth(self.value(node, scope))

    def value(self, node: ex.Expr, scope: Scope) -> Symbol:
        algebra, formulas = self._algebra, self._formulas
        formulas.charge()
        value, test = partial(self.value, scope=scope), partial(self.test, scope=scope)
        match node:
            case ex.Const():
                return constant(node)
            case ex.Option():
                return Known(node)
            case ex.Local():
                return scope.values.get(node.slot) or scope.outer(node)
            case ex.Need():
                return value(node.value)
            case ex.Let():
                return self.value(node.body, scope.binding(node.slot, value(node.value)))
            case ex.Not():
                return algebra.boolean(formulas.negated(test(node.value)))
            case ex.Logic(op, left, right):
                join = formulas.both if op == "and" else formulas.one_of
                return algebra.boolean(join(test(left), test(right)))
            case ex.Either():
                return algebra.choice(test(node.condition), value(node.then), value(node.otherwise))
            case ex.Compare():
                return algebra.boolean(self._compare(node, scope))
            case ex.Arithmetic():
                operation = partial(algebra.arithmetic, node)
                return algebra.apply(operation, value(node.left), value(node.right))
            case ex.Length():
                return algebra.apply(algebra.length, value(node.items))
            case ex.Position():
                return algebra.apply(self._position, value(node.item), value(node.items))
            case ex.Item():
                return algebra.apply(self._item, value(node.items), value(node.position))
            case ex.MakeList():
                return Items(tuple(map(value, node.items)))
            case ex.Concat():
                parts = Items((value(node.left), value(node.right)))
                return Each(parts, lambda _: ALWAYS, lambda part: part, is_flat=True)
            case ex.Fold():
                return self._fold(node, scope)
            case ex.Call() if node.routine not in scope.calls and len(scope.calls) < _DEEPEST_CALL:
                return self._call(node.routine, tuple(map(value, node.arguments)), scope)
            case ex.Face():
                return algebra.apply(partial(self._face, node), value(node.piece))
            case ex.Lookup():
                return algebra.apply(partial(self._lookup, node), value(node.index))
            case ex.Address() if node.type.base == "zone":
                if family := family_at(self._program.zones, node):
                    return self._address(node, family, scope)
            case ex.Load() if node.variable not in scope.stale:
                return self._load(node, scope)
            case ex.Contents() | ex.Top():
                return algebra.apply(partial(self._zone, node), value(node.zone))
        return UNKNOWN

    def _call(self, routine: int, arguments: tuple[Symbol, ...], scope: Scope) -> Symbol:
        code = self._program.routines[routine].code
        if len(code) > _LONGEST_ROUTINE:
            return UNKNOWN
        inner = Scope({}, stale=scope.stale, calls=(*scope.calls, routine))
        for slot, argument in enumerate(arguments):
            inner = inner.binding(slot, argument)
        if not all(isinstance(each, Known | Card) for each in arguments):
            return self._run(code, 0, inner)
        if (key := (routine, arguments, scope.stale, self._algebra.depth)) not in self._results:
            self._results[key] = self._run(code, 0, inner)
        return self._results[key]

    def _compare(self, node: ex.Compare, scope: Scope) -> Formula:
        algebra = self._algebra
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        if not node.left.type.is_list:
            return algebra.compare(node.op, left, right)
        if node.op not in ("==", "!="):
            return algebra.unknown()
        if not any(algebra.is_filled(side) == NEVER for side in (left, right)):
            return algebra.unknown()
        differ = self._formulas.one_of(algebra.is_filled(left), algebra.is_filled(right))
        return differ if node.op == "!=" else self._formulas.negated(differ)

    def _position(self, item: Symbol, items: Symbol) -> Symbol:
        if isinstance(item, Known) and isinstance(items, Known):
            return Known(ex.Position(item.expr, items.expr), 0)
        return self._algebra.choice(self._algebra.contains(items, item), Unknown(1), ZERO)

    def _item(self, items: Symbol, position: Symbol) -> Symbol:
        if isinstance(items, Known) and isinstance(position, Known):
            return Known(ex.Item(items.expr, position.expr))
        return UNKNOWN

    def _face(self, node: ex.Face, piece: Symbol) -> Symbol:
        pieces = self._program.tables[node.table].pieces
        if not isinstance(piece, Known) or not pieces:
            return piece.face if isinstance(piece, Card) else UNKNOWN
        real = self._algebra.clamped(piece, pieces[0], pieces[-1])
        return self._algebra.face_in(ex.Face(real.expr, node.table), node.table)

    def _lookup(self, node: ex.Lookup, index: Symbol) -> Symbol:
        array = self._program.arrays[node.array]
        if not isinstance(index, Known) or not array:
            return UNKNOWN
        found = replace(node, index=self._algebra.clamped(index, 0, len(array) - 1).expr)
        if node.type.is_list:
            return Known(found)
        numbers = cast("tuple[int, ...]", array)
        return Known(found, min(numbers), max(numbers))

    def _address(self, node: ex.Expr, family: Family, scope: Scope) -> Symbol:
        """One of the family's slots."""
        if not family.slots or self._signals.rides_on_hidden_pieces(family):
            return UNKNOWN
        first, last = family.slots[0], family.slots[-1]
        sizes = [len(axis.values) for axis in family.axes]
        axes = {prod(sizes[n + 1 :]): axis for n, axis in enumerate(family.axes) if sizes[n] > 1}
        parts = node.terms if isinstance(node, ex.Address) else (node,)

        def address(*terms: Symbol) -> Symbol:
            known = [term for term in terms if isinstance(term, Known)]
            if len(known) < len(terms):
                return UNKNOWN
            if not isinstance(node, ex.Address):
                return self._algebra.clamped(known[0], first, last)
            if len(set(node.strides) & axes.keys()) < len(terms):
                return UNKNOWN
            spans = (axes[stride].values for stride in node.strides)
            safe = [
                self._algebra.clamped(term, span[0], span[-1])
                for term, span in zip(known, spans, strict=True)
            ]
            low = node.offset + sum(t.low * n for t, n in zip(safe, node.strides, strict=True))
            high = node.offset + sum(t.high * n for t, n in zip(safe, node.strides, strict=True))
            found = replace(node, terms=tuple(term.expr for term in safe))
            return Known(found, low, high) if first <= low and high <= last else UNKNOWN

        return self._algebra.apply(address, *(self.value(part, scope) for part in parts))

    def _load(self, node: ex.Load, scope: Scope) -> Symbol:
        if not self._signals.is_public_variable(node.variable):
            return UNKNOWN

        def load(slot: Symbol) -> Symbol:
            if not isinstance(slot, Known):
                return UNKNOWN
            return self._algebra.of_type(replace(node, address=slot.expr))

        family = self._program.variables[node.variable]
        return self._algebra.apply(load, self._address(node.address, family, scope))

    def _zone(self, node: ex.Contents | ex.Top, zone: Symbol) -> Symbol:
        families = self._program.zones
        if not isinstance(zone, Known):
            return UNKNOWN
        address = self._algebra.clamped(zone, 0, sum(len(f.slots) for f in families) - 1).expr
        family = family_at(families, address)
        is_open = node.table not in self._signals.hidden_kinds or (
            family is not None and family.seen_by == "everyone"
        )
        if isinstance(node, ex.Top):
            is_seen = is_open or (family is not None and self._sees_top(family))
            return Known(replace(node, zone=address)) if is_seen else UNKNOWN
        if is_open:
            return Known(ex.Contents(address, node.table, ordered=False))
        self.hidden_zones[found := Hidden(address, node.table)] = None
        return found

    def _fold(self, node: ex.Fold, scope: Scope) -> Symbol:
        algebra, formulas = self._algebra, self._formulas

        def keeps(item: Symbol) -> Formula:
            return self.test(node.condition, scope.binding(node.slot, item))

        def body(item: Symbol) -> Symbol:
            return self.value(node.body, scope.binding(node.slot, item))

        gives_items = ex.is_local(unwrapped(node.body), node.slot)
        if not gives_items and (whole := filtered(node)) is not None:
            return self._picked(node, self.value(whole, scope))
        source = self.value(node.source, scope)
        kept = source if node.condition is None else Each(source, keeps)
        match node.op:
            case "list" if gives_items:
                return kept
            case "list" | "flat":
                return Each(source, keeps, body, is_flat=node.op == "flat")
            case "sort":
                return _reordered(kept)
            case "any":
                return algebra.boolean(algebra.exists(kept, lambda item: algebra.truth(body(item))))
            case "all":
                fails = algebra.exists(kept, lambda i: formulas.negated(algebra.truth(body(i))))
                return algebra.boolean(formulas.negated(fails))
            case "count":
                return algebra.apply(algebra.length, kept)
            case "sum" | "first" | "min" | "max" | "least" | "most":
                if found := algebra.reduced(node.op, kept, body):
                    return found
                if node.op == "sum":
                    return UNKNOWN
                item = node.source.type if node.op in ("least", "most") else node.body.type
                some = Unknown(NONE if item.optional else NONE + 1)
                return algebra.choice(algebra.is_filled(kept), some, _MISSING)
        return UNKNOWN

    def _picked(self, node: ex.Fold, whole: Symbol) -> Symbol:
        """Items taken by their position. `distinct` keeps one of every value, so it drops none."""
        match node.condition:
            case ex.Compare("==", ex.Position(item), index) if item == node.body:
                if ex.is_local(index, node.slot):
                    return _reordered(whole)
        return Each(whole, lambda _: self._algebra.unknown())

    def _run(self, code: tuple[ins.Instruction, ...], at: int, scope: Scope) -> Symbol:
        """What a pure routine returns, from that position on."""
        while True:
            self._formulas.charge()
            match step := code[at]:
                case ins.Return() if step.value is not None:
                    return self.value(step.value, scope)
                case ins.SetLocal():
                    scope, at = scope.binding(step.slot, self.value(step.value, scope)), at + 1
                case ins.Assert() if ins.falls_through(step):
                    at += 1
                case ins.Jump() if step.target > at:
                    at = step.target
                case ins.Jump():
                    return _NEXT_TURN if type(code[step.target]) is ins.Next else UNKNOWN
                case ins.JumpUnless():
                    is_back = step.target <= at
                    if is_back and type(code[step.target]) is not ins.Next:
                        return UNKNOWN
                    otherwise = _NEXT_TURN if is_back else self._run(code, step.target, scope)
                    test = self.test(step.condition, scope)
                    return self._algebra.choice(test, self._run(code, at + 1, scope), otherwise)
                case ins.Next():
                    return self._search(code, at, step, scope)
                case _:
                    return UNKNOWN

    def _search(
        self, code: tuple[ins.Instruction, ...], at: int, loop: ins.Next, scope: Scope
    ) -> Symbol:
        """A loop that only looks for an item, and returns a constant if it finds one."""
        turn = code[at + 1 : loop.target]
        results = {step.value for step in turn if isinstance(step, ins.Return)}
        result = results.pop() if len(results) == 1 else None
        stays = all(at <= target < loop.target for step in turn for target in ins.targets(step))
        if not (stays and isinstance(result, ex.Const)):
            return UNKNOWN
        for slot in (slot for step in (loop, *turn) for slot in written_slots(step)):
            scope = scope.binding(slot, UNKNOWN)

        def returns(symbol: Symbol) -> Formula:
            if isinstance(symbol, Choice):
                arms = returns(symbol.then), returns(symbol.otherwise)
                return self._formulas.either(symbol.test, *arms)
            if isinstance(symbol, Known):
                return ALWAYS
            return NEVER if symbol is _NEXT_TURN else self._algebra.unknown()

        def finds(item: Symbol) -> Formula:
            return returns(self._run(code, at + 1, scope.binding(loop.slot, item)))

        if any(isinstance(step, ins.Next) for step in turn):
            return UNKNOWN
        found = self._algebra.exists(self.value(ex.Local(loop.items, NUMBER), scope), finds)
        return self._algebra.choice(found, constant(result), self._run(code, loop.target, scope))


def _reordered(items: Symbol) -> Symbol:
    """A list with the same values, of which only membership may be asked."""
    return Each(Items((items,)), lambda _: ALWAYS, lambda part: part, is_flat=True)
