"""Finds the parts of a test on a set that can rule out many sets at once.

`sum(c.cost for c in cards) == 9` needs `<= 9` of every part of the set, and `>= 9` of every list
that holds it. These are the anti-monotone and monotone constraints of itemset mining. Whatever is
not understood is taken to be true, so pruning never changes which sets are legal.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from msgspec.structs import replace

from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.relocation import free_slots, relocated
from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NEGATED
from ruleengine.program.ir.visitor import mapped

Trend = Literal["fixed", "rises", "falls", "unknown"]
"""How a value changes as the set gains items. `true` is above `false`. A list rises by gaining."""

_OPPOSITE: dict[Trend, Trend] = {"rises": "falls", "falls": "rises"}
_MOST_CALLS_INLINED = 60
_LONGEST_INLINED = 24


class Bounds(NamedTuple):
    """Tests that must hold if a set of the given size passes. None where nothing is known."""

    of_size: ex.Expr | None
    """It does not read the set."""
    of_part: ex.Expr | None
    """It holds for each part of the set that is not empty, in any order."""
    of_whole: ex.Expr | None
    """It holds for each list that includes the set."""


def bounds(body: Body, test: ex.Expr, chosen: ex.Local, size: ex.Local, items: ex.Expr) -> Bounds:
    """`chosen` holds the set in `test` and in the results. It has `size` of the `items`."""
    opened = _Inliner(body, chosen, size).visit(test)
    relaxer = _Relaxer(body, opened, chosen, items)
    of_size, of_part, of_whole = (relaxer.implied(opened, t) for t in ("fixed", "falls", "rises"))
    return Bounds(
        None if of_size == ex.TRUE else of_size,
        of_part if chosen.slot in free_slots(of_part) else None,
        of_whole if chosen.slot in free_slots(of_whole) else None,
    )


class _Inliner:
    """Opens the calls that are given the set, and puts its final size for its length."""

    def __init__(self, body: Body, chosen: ex.Local, size: ex.Local) -> None:
        self._body, self._chosen, self._size = body, chosen, size
        self._calls_left = _MOST_CALLS_INLINED
        self._varying = {chosen.slot}

    def visit(self, node: ex.Expr) -> ex.Expr:
        if isinstance(node, ex.Length) and ex.is_local(node.items, self._chosen.slot):
            return self._size
        if isinstance(node, ex.Let) and free_slots(node.value) & self._varying:
            self._varying.add(node.slot)
        if isinstance(node, ex.Call) and free_slots(node) & self._varying and self._calls_left:
            self._calls_left -= 1
            if (opened := self._opened(node)) is not None:
                return self.visit(opened)
        return mapped(node, self.visit)

    def _opened(self, call: ex.Call) -> ex.Expr | None:
        callee = self._body.program.routines[call.routine]
        if callee is None or len(callee.code) > _LONGEST_INLINED:
            return None
        written = [step.slot for step in callee.code if isinstance(step, ins.SetLocal)]
        if len({*written, *range(callee.parameters)}) < len(written) + callee.parameters:
            return None
        if (formula := _formula(callee.code, 0)) is None:
            return None
        slots = {
            n: given.slot if isinstance(given, ex.Local) else self._body.slot(callee.locals[n])
            for n, given in enumerate(call.arguments)
        }
        formula = relocated(formula, callee.locals, self._body, slots)
        for n, given in enumerate(call.arguments):
            if not isinstance(given, ex.Local):
                formula = ex.Let(slots[n], given, formula)
        return formula


def _formula(code: tuple[ins.Instruction, ...], at: int) -> ex.Expr | None:
    """The steps from there on as one expression, if they only name values, test and return."""
    match step := code[at]:
        case ins.Return():
            return step.value
        case ins.SetLocal() if (rest := _formula(code, at + 1)) is not None:
            return ex.Let(step.slot, step.value, rest)
        case ins.JumpUnless() if step.target > at:
            then, otherwise = _formula(code, at + 1), _formula(code, step.target)
            if then is not None and otherwise is not None:
                return ex.Either(step.condition, then, otherwise)
    return None


class _Relaxer:
    def __init__(self, body: Body, test: ex.Expr, chosen: ex.Local, items: ex.Expr) -> None:
        self._body, self._chosen, self._items = body, chosen, items
        parts = ex.walk(test)
        self._named = {part.slot: part.value for part in parts if isinstance(part, ex.Let)}
        self._looped = {part.slot: part.source for part in parts if isinstance(part, ex.Fold)}
        self._trends: dict[int, Trend] = {chosen.slot: "rises"}

    def implied(self, test: ex.Expr, wanted: Trend) -> ex.Expr:
        """A test that follows from this one, and is fixed or has the wanted trend."""
        if self._trend(test) in ("fixed", wanted):
            return test
        match test:
            case ex.Logic("and", left, right):
                then = self.implied(right, wanted)
                # The left side may be all that keeps the right from failing.
                is_safe = self._trend(left) == "fixed" or not self._may_fail(then)
                return _both(self.implied(left, wanted), then if is_safe else ex.TRUE)
            case ex.Logic("or", left, right):
                left, right = self.implied(left, wanted), self.implied(right, wanted)
                return ex.TRUE if ex.TRUE in (left, right) else ex.Logic("or", left, right)
            case ex.Not(inner) if (opposite := _negated(inner)) is not None:
                return self.implied(opposite, wanted)
            case ex.Either(condition, then, otherwise) if self._trend(condition) == "fixed":
                arms = self.implied(then, wanted), self.implied(otherwise, wanted)
                return ex.TRUE if arms == (ex.TRUE, ex.TRUE) else ex.Either(condition, *arms)
            case ex.Either(condition, then, otherwise):
                ways = ex.Logic("and", condition, then), _both(ex.Not(condition), otherwise)
                return self.implied(ex.Logic("or", *ways), wanted)
            case ex.Let():
                inner = self.implied(test.body, wanted)
                return replace(test, body=inner) if test.slot in free_slots(inner) else inner
            case ex.Compare("==", left, right) if all(map(self._is_ordered, (left, right))):
                sides = (self.implied(ex.Compare(op, left, right), wanted) for op in ("<=", ">="))
                return _both(*sides)
            case ex.Fold("any" | "all") if self._all_fixed(test.source, test.condition):
                inner = self.implied(test.body, wanted)
                return ex.TRUE if inner == ex.TRUE else replace(test, body=inner)
            case ex.Fold("all", ex.Local(self._chosen.slot), _, None) if wanted == "falls":
                return self._all_alike(test)
        return ex.TRUE

    def _all_alike(self, test: ex.Fold) -> ex.Expr:
        """In `all(c.rank == cards.first.rank for c in cards)`, any of them may be the first."""
        match test.body:
            case ex.Compare("==", left, right):
                for own, common in ((left, right), (right, left)):
                    if self._all_fixed(own) and test.slot not in free_slots(common):
                        body, first = self._body, self._body.slot(self._chosen.type.item)
                        model = relocated(own, body.locals, body, {test.slot: first})
                        alike = replace(test, body=ex.Compare("==", own, model))
                        return ex.Let(first, ex.Item(self._chosen, ex.Const(1)), alike)
        return ex.TRUE

    def _is_ordered(self, node: ex.Expr) -> bool:
        type_ = node.type
        is_sure = not type_.optional or self._trend(node) != "fixed"
        return type_.base in ("number", "row") and not type_.is_list and is_sure

    def _all_fixed(self, *nodes: ex.Expr | None) -> bool:
        slots = (slot for node in nodes if node is not None for slot in free_slots(node))
        return all(self._trend_of_local(slot) == "fixed" for slot in slots)

    def _trend_of_local(self, slot: int) -> Trend:
        if slot not in self._trends:
            self._trends[slot] = self._trend(self._named[slot]) if slot in self._named else "fixed"
        return self._trends[slot]

    def _trend(self, node: ex.Expr) -> Trend:
        if self._all_fixed(node):
            return "fixed"
        trend = self._trend
        match node:
            case ex.Local():
                return self._trend_of_local(node.slot)
            case ex.Length(part) | ex.Need(part):
                return trend(part)
            case ex.Let() if trend(node.value) != "unknown":
                return trend(node.body)
            case ex.Not():
                return _turned(trend(node.value))
            case ex.Compare(">" | "!=" | "==" as op, ex.Position(item, items), ex.Const(0)):
                found = trend(items) if self._all_fixed(item) else "unknown"
                return _turned(found) if op == "==" else found
            case ex.Concat(left, right) | ex.Arithmetic("+" | "min" | "max", left, right):
                return _together(trend(left), trend(right))
            case ex.Logic(_, left, right) if self._all_fixed(left) or not self._may_fail(right):
                return _together(trend(left), trend(right))
            case ex.Arithmetic("-", left, right) | ex.Compare(">" | ">=", left, right):
                return _together(trend(left), _turned(trend(right)))
            case ex.Compare("<" | "<=", left, right):
                return _together(_turned(trend(left)), trend(right))
            case ex.Arithmetic("*", ex.Const(int(n)), part) | ex.Arithmetic(
                "*", part, ex.Const(int(n))
            ) if n >= 0:
                return trend(part)
            case ex.Either() if self._all_fixed(node.condition):
                return _together(trend(node.then), trend(node.otherwise))
            case ex.Fold():
                return self._trend_of_fold(node)
        return "unknown"

    def _trend_of_fold(self, node: ex.Fold) -> Trend:
        if (whole := _made_distinct(node)) is not None:
            return self._trend(whole)
        if isinstance(node.source, ex.Range) and not self._all_fixed(node.source):
            return "unknown"
        kept = _together(self._trend(node.source), self._trend(node.condition or ex.TRUE))
        each = self._trend(node.body)
        if kept not in ("fixed", "rises"):
            return "unknown"
        has_items = node.condition is None and self._is_never_empty(node.source)
        match node.op:
            case "list" | "flat" | "sort" | "count" if each == "fixed":
                return kept
            case "any":
                return _together(kept, each)
            case "all":
                return _together(_turned(kept), each)
            case "max" if has_items:
                return _together(kept, each)
            case "min" if has_items:
                return _together(_turned(kept), each)
            case "sum" if kept == "fixed" or self._is_never_negative(node.body):
                return _together(kept, each)
        return "unknown"

    def _may_fail(self, node: ex.Expr) -> bool:
        """Apart from overflow. A `max` or `min` over the set always has something to give."""
        for part in ex.walk(node):
            match part:
                case ex.Need(ex.Fold("max" | "min", items, _, None)) if self._is_never_empty(items):
                    pass
                case ex.Need() | ex.Call() | ex.Kernel() | ex.Arithmetic("//" | "%"):
                    return True
        return False

    def _is_never_empty(self, items: ex.Expr) -> bool:
        match items:
            case ex.Local(slot) if slot in self._named:
                return self._is_never_empty(self._named[slot])
            case ex.Fold("list" | "sort", source, _, None):
                return self._is_never_empty(source)
        return ex.is_local(items, self._chosen.slot)

    def _is_never_negative(self, node: ex.Expr) -> bool:
        """For a number, or for each item of a list."""
        holds = self._is_never_negative
        match node := unwrapped(node):
            case ex.Const(value):
                return all(n >= 0 for n in (value if isinstance(value, tuple) else (value,)))
            case ex.Lookup():
                return all(holds(ex.Const(n)) for n in self._body.program.arrays[node.array])
            case ex.Local(self._chosen.slot):
                return isinstance(self._items, ex.Const | ex.Range) and holds(self._items)
            case ex.Local(slot):
                source = self._named.get(slot, self._looped.get(slot))
                return source is not None and holds(source)
            case ex.Range(part) | ex.Let(body=part) | ex.Fold("list", body=part):
                return holds(part)
            case ex.Either(_, left, right) | ex.Arithmetic("+" | "*" | "min", left, right):
                return holds(left) and holds(right)
            case ex.Arithmetic("max", left, right):
                return holds(left) or holds(right)
            case ex.Call():
                callee = self._body.program.routines[node.routine]
                formula = callee and callee.formula
                return isinstance(formula, ex.Lookup | ex.Const) and holds(formula)
        return isinstance(node, ex.Length | ex.Position | ex.Face) or node.type == BOOL


def _made_distinct(node: ex.Fold) -> ex.Expr | None:
    """The list, if this is what `distinct` lowers to."""
    match node:
        case ex.Fold(
            "list", ex.Range(ex.Const(1), ex.Length(whole)), slot, ex.Compare("==") as is_
        ):
            item = ex.Item(whole, is_.right)
            is_first = ex.is_local(is_.right, slot) and is_.left == ex.Position(item, whole)
            return whole if is_first and node.body == item else None
    return None


def _turned(trend: Trend) -> Trend:
    return _OPPOSITE.get(trend, trend)


def _together(first: Trend, second: Trend) -> Trend:
    return second if first == "fixed" else first if second in ("fixed", first) else "unknown"


def _both(left: ex.Expr, right: ex.Expr) -> ex.Expr:
    return right if left == ex.TRUE else left if right == ex.TRUE else ex.Logic("and", left, right)


def _negated(test: ex.Expr) -> ex.Expr | None:
    match test:
        case ex.Not(inner):
            return inner
        case ex.Compare():
            return replace(test, op=NEGATED[test.op])
        case ex.Logic(op, left, right):
            return ex.Logic("or" if op == "and" else "and", ex.Not(left), ex.Not(right))
    return None
