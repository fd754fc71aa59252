"""Writes the C for expressions that give lists, and for loops over them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from ruleengine.native.writer import Items, Room
from ruleengine.program.ir import expressions as ex
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.program.passes.peepholes import is_copy, is_plain

if TYPE_CHECKING:
    from ruleengine.native.scalars import Scope

_LONGEST_UNROLLED = 16


def items(scope: Scope, node: ex.Expr, room: Room | None = None) -> Items:
    """A list that has to be built goes in `room`. Any other is left where it lies."""
    out, unit = scope.out, scope.unit
    match node:
        case ex.Const(tuple() as values):
            return Items(unit.constant(values), str(len(values)))
        case ex.Local():
            return scope.lists[node.slot]
        case ex.Load():
            word = out.keep(unit.word(node.variable, scope.value(node.address)))
            return Items(f"(s->table.values + {word} + 1)", f"s->table.values[{word}]")
        case ex.Lookup():
            rows = [r if isinstance(r, tuple) else () for r in unit.program.arrays[node.array]]
            return _row(scope, rows, scope.value(node.index))
        case ex.Contents():
            zone = out.keep(f"within({scope.value(node.zone)}, ZONES)")
            return Items(f"(s->table.cells + ZONE_START[{zone}])", f"s->table.sizes[{zone}]")
        case ex.Either():
            return _either(scope, node, room)
        case ex.Let():
            return items(scope.letting(node), node.body, room)
    room = room or out.room(scope.capacity(node))
    if isinstance(node, ex.Call):
        given = out.variable(scope.call(node, room), "List")
        return Items(f"{given}.start", f"{given}.count")
    count = out.variable("0")
    if isinstance(node, ex.Fold) and node.op == "sort":
        keys = out.room(room.capacity)
        with kept_items(scope, node) as (inner, item):
            key = inner.value(node.body)
            out.require_room(f"{count} < {room.capacity}")
            out.line(f"insert({room.start}, {keys.start}, {count}++, {item}, {key});")
    else:
        _append(scope, node, room, count)
    return Items(room.start, count)


@contextmanager
def each(
    scope: Scope, node: ex.Expr, may_stop: bool = False, is_small: bool = False
) -> Iterator[str]:
    """One C loop over a list, which is not built if that can be helped. Gives the item.

    Each item is charged for. A loop that `may_stop` must not skip a fault in its source.
    One whose body `is_small` is unrolled if its length is fixed.
    """
    out = scope.out
    match node:
        case ex.Range():
            low, high = scope.kept(node.low), scope.kept(node.high)
            length = out.variable(f"{high} < {low} ? 0 : (int64_t){high} - {low} + 1", "int64_t")
            out.require(f"{length} <= {LIST_LENGTH}")
            out.line(f"spend(s, {length} + ({length} >> 4));")
            index = out.name()
            with out.under(f"for (int32_t {index} = 0; {index} < {length}; {index}++)"):
                yield out.variable(f"{low} + {index}")
        case ex.Fold("list") if not may_stop:
            with kept_items(scope, node) as (inner, _):
                out.line("spend(s, 1);")
                yield inner.kept(node.body)
        case _:
            source, index = items(scope, node), out.name()
            count = out.keep(source.length)
            out.line(f"spend(s, {count});")
            if is_small and count.isdigit() and int(count) <= _LONGEST_UNROLLED:
                out.line(f"#pragma GCC unroll {_LONGEST_UNROLLED}")
            with out.under(f"for (int32_t {index} = 0; {index} < {count}; {index}++)"):
                yield out.variable(f"{source.start}[{index}]")


@contextmanager
def all_items(scope: Scope, node: ex.Fold, may_stop: bool = False) -> Iterator[tuple[Scope, str]]:
    """A loop over a fold's source, less any items that are known to fail its condition."""
    out, grouped = scope.out, scope.unit.printed.groups(node)
    if grouped is None:
        with each(scope, node.source, may_stop, is_plain(node.condition, node.body)) as item:
            yield scope.binding(node.slot, item), item
        return
    key, groups, index = scope.kept(grouped[0]), grouped[1], out.name()
    out.line(f"spend(s, {scope.capacity(node.source)});")
    with out.under(f"if ((uint32_t){key} < {len(groups)})"):
        start, length = _row(scope, groups, key)
        with out.under(f"for (int32_t {index} = 0; {index} < {length}; {index}++)"):
            item = out.variable(f"{start}[{index}]")
            yield scope.binding(node.slot, item), item


@contextmanager
def kept_items(scope: Scope, node: ex.Fold, may_stop: bool = False) -> Iterator[tuple[Scope, str]]:
    """A loop over the items that pass a fold's condition."""
    with all_items(scope, node, may_stop) as (inner, item):
        if node.condition is not None:
            scope.out.line(f"if (!{inner.value(node.condition)}) continue;")
        yield inner, item


def _append(scope: Scope, node: ex.Expr, room: Room, count: str) -> None:
    out = scope.out

    def push(value: str, wanted: str = "1") -> None:
        out.require_room(f"{count} < {room.capacity}")
        out.line(f"{room.start}[{count}] = {value}; {count} += {wanted};")

    match node:
        case ex.MakeList():
            for part in node.items:
                push(scope.value(part))
        case ex.Concat():
            _append(scope, node.left, room, count)
            _append(scope, node.right, room, count)
        case ex.Fold("flat"):
            with kept_items(scope, node) as (inner, _):
                _append(inner, node.body, room, count)
        case ex.Fold("list") if is_copy(node) and isinstance(node.source, ex.Contents):
            start, length = items(scope, node.source)
            length = out.keep(length)
            out.line(f"spend(s, {length});")
            out.line(f"copy({room.start} + {count}, {room.capacity} - {count}, {start}, {length});")
            out.line(f"{count} += {length};")
        case ex.Fold("list") if is_plain(node.body) and _is_safe_anywhere(node.body):
            # Writing every item and counting only some leaves no branch to mispredict.
            with all_items(scope, node) as (inner, _):
                wanted = inner.kept(node.condition) if node.condition else "1"
                push(inner.value(node.body), f"{wanted} != 0")
        case _:
            with each(scope, node) as item:
                push(item)


def _is_safe_anywhere(node: ex.Expr) -> bool:
    return isinstance(node, ex.Local | ex.Const)


def _row(scope: Scope, rows: Sequence[Sequence[int]], number: str) -> Items:
    unit, index = scope.unit, scope.out.keep(f"within({number}, {len(rows)})")
    flat = unit.constant(chain.from_iterable(rows))
    if len({len(row) for row in rows}) == 1:
        return Items(f"({flat} + {index} * {len(rows[0])})", str(len(rows[0])))
    starts = unit.constant(accumulate(map(len, rows), initial=0))
    return Items(f"({flat} + {starts}[{index}])", f"({starts}[{index} + 1] - {starts}[{index}])")


def _either(scope: Scope, node: ex.Either, room: Room | None) -> Items:
    out = scope.out
    start, count = out.variable("0", "const int32_t *"), out.variable("0")

    def take(arm: ex.Expr) -> None:
        given = items(scope, arm, room)
        out.line(f"{start} = {given.start}; {count} = {given.length};")

    with out.under(f"if ({scope.value(node.condition)})"):
        take(node.then)
    with out.under("else"):
        take(node.otherwise)
    return Items(start, count)
