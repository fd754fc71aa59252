"""Closures for the expressions that go through a list."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.position import Frame, Position
from ruleengine.program import expressions as ex
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH
from ruleengine.program.values import NONE

Closure: TypeAlias = Callable[[Position, Frame], Any]


def too_long(place: Place) -> Fault:
    return Fault(place, f"this list is longer than the limit of {LIST_LENGTH:,} items")


def closure(node: ex.Fold, source: Closure, test: Closure | None, body: Closure) -> Closure:
    slot, place, op = node.slot, node.place, node.op
    gives_items = node.body == ex.Local(slot) or op == "count"

    def search(s: Position, f: Frame) -> Any:
        items = source(s, f)
        s.work -= len(items)
        if s.work < 0:
            raise OutOfWork(place)
        for f[slot] in items:
            if test is None or test(s, f):
                found = body(s, f)
                if op == "first":
                    return found
                if bool(found) is stop_on:
                    return stop_on
        return NONE if op == "first" else not stop_on

    def results(s: Position, f: Frame) -> Any:
        items = source(s, f)
        s.work -= len(items)
        if s.work < 0:
            raise OutOfWork(place)
        if not items:
            return empty
        if test is None:
            return finish([body(s, f) for f[slot] in items])
        if gives_items:
            return finish([f[slot] for f[slot] in items if test(s, f)])
        return finish([body(s, f) for f[slot] in items if test(s, f)])

    def keyed(s: Position, f: Frame) -> Any:
        items = source(s, f)
        s.work -= len(items)
        if s.work < 0:
            raise OutOfWork(place)
        return finish([(body(s, f), f[slot]) for f[slot] in items if test is None or test(s, f)])

    def total(numbers: list[int]) -> int:
        if abs(result := sum(numbers)) > LARGEST_NUMBER:
            raise Fault(place, f"this number is beyond the limit of {LARGEST_NUMBER:,}")
        return result

    def joined(lists: list[tuple[int, ...]]) -> tuple[int, ...]:
        if sum(map(len, lists)) > LIST_LENGTH:
            raise too_long(place)
        return tuple([item for items in lists for item in items])

    if op in ("any", "all", "first"):
        stop_on = op == "any"
        return search
    finish = total if op == "sum" else joined if op == "flat" else _FINISH[op]
    empty = finish([])
    return keyed if op in ("sort", "least", "most") else results


def _key(pair: tuple[int, int]) -> int:
    return pair[0]


_FINISH: dict[str, Callable[[list[Any]], Any]] = {
    "list": tuple,
    "count": len,
    "min": lambda numbers: min(numbers, default=NONE),
    "max": lambda numbers: max(numbers, default=NONE),
    "sort": lambda pairs: tuple([item for _, item in sorted(pairs, key=_key)]),
    "least": lambda pairs: min(pairs, key=_key, default=(0, NONE))[1],
    "most": lambda pairs: max(pairs, key=_key, default=(0, NONE))[1],
}
