"""Writes the C for expressions that give lists, and for loops over them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, chain
from typing import Self

from ruleengine.diagnostics import Place
from ruleengine.native.codegen import kernels, searches
from ruleengine.native.codegen.bit_sets import BitSetWriter, Words, words_for
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Buffer, Items, Writer
from ruleengine.program.analysis.bit_tests import is_monotonic, keeps_order
from ruleengine.program.ir import expressions as ex
from ruleengine.program.limits import LIST_LENGTH

_LONGEST_UNROLLED = 16


@dataclass(frozen=True)
class ListWriter(ABC):
    """The half of `ExpressionWriter` that deals with lists, and the locals that are in scope."""

    unit: TranslationUnit
    out: Writer
    routine: int
    depth: str
    """C for how deep the calls inside expressions are."""
    lists: dict[int, Items] = field(default_factory=dict)
    """C for each local that is a list."""
    bound: dict[int, str] = field(default_factory=dict)
    """C for each single value that a fold, a `Let` or a field has bound."""
    once: dict[int, tuple[str, Items]] = field(default_factory=dict)
    """For a `Let` with `once_in`: whether it is known, and its list, or its value as a length."""
    members: dict[int, str] = field(default_factory=dict)
    """C for the words of each list that is kept as a bit set too."""

    @abstractmethod
    def value(self, node: ex.Expr) -> str:
        """C for a single value. It checks only indexes: what else can fail is on earlier lines."""

    def kept(self, node: ex.Expr) -> str:
        """A name or a literal for the value, which may be used many times."""
        return self.out.keep(self.value(node))

    def binding(self, slot: int, item: str) -> Self:
        """A writer in which that local is `item`."""
        return replace(self, bound={**self.bound, slot: item})

    def letting(self, node: ex.Let) -> Self:
        """Works the value out, and gives the writer for the body."""
        if node.slot in self.once:
            is_known, kept = self.once[node.slot]
            with self.out.under(f"if (!{is_known})"):
                is_list = node.value.type.is_list
                start, value = self.items(node.value) if is_list else ("0", self.value(node.value))
                self.out.line(f"{kept.start} = {start}, {kept.length} = {value}, {is_known} = 1;")
            if is_list:
                return replace(self, lists={**self.lists, node.slot: kept})
            return self.binding(node.slot, kept.length)
        if not node.value.type.is_list:
            return self.binding(node.slot, self.kept(node.value))
        start, length = self.items(node.value)
        return replace(self, lists={**self.lists, node.slot: Items(start, self.out.keep(length))})

    def capacity(self, node: ex.Expr) -> int:
        """The most items that the list is expected to have."""
        return self.unit.capacities.of(self.routine, node)

    @contextmanager
    def running(self, place: Place | None, is_inner: bool = True) -> Iterator[None]:
        """For a profile, counts the time of the C that is written inside to that place."""
        out, places = self.out, self.unit.profiled_places
        if places is None:
            yield
            return
        outer = out.running_line
        if place is not None:
            out.running_line = places.setdefault(place, len(places) + 1)
            out.line(f"running_line = {out.running_line};")
        yield
        out.running_line = outer
        if is_inner:
            out.line(f"running_line = {outer};")

    def call(self, node: ex.Call, buffer: Buffer | None = None) -> str:
        """Makes a call, and gives a name for its result. A list may be built in `buffer`."""
        out, loops = self.out, self.unit.loops
        cost = self.unit.program.routines[node.routine].call_cost
        arguments = ["s", f"{self.depth} + {cost.depth}", *([buffer.start] if buffer else [])]
        for argument in node.arguments:
            arguments += self.items(argument) if argument.type.is_list else [self.value(argument)]
        if buffer:
            longest = self.unit.capacities.result(node.routine)
            out.require_room(f"{longest} <= {buffer.capacity}")
        prepaid = self.unit.prepaid and self.unit.prepaid.whole(node.routine)
        if charge := cost.work + (prepaid or 0):
            out.spend(charge, loops.recurs(node))
        if node.discount > 1:
            work = out.variable("s->work", "int64_t")
            usual = f"({work} > OVERTIME ? {work} - OVERTIME : 0)"
            start = out.variable(f"s->work += {usual} * {node.discount - 1}", "int64_t")
        if enters_loop := loops.enters_loop(node):
            laps = out.variable("s->overtime", "Overtime")
            out.line("s->overtime.laps = 0;")
        call = f"{self.unit.function(node.routine, True)}({', '.join(arguments)})"
        with self.running(None):
            result = out.variable(call, "List" if buffer else "int32_t")
        if enters_loop:
            out.line(f"s->overtime = {laps};")
        if node.discount > 1:
            spent = f"({start} - s->work + {node.discount - 1}) / {node.discount}"
            out.line(f"s->work = {work} - {spent};")
        return result

    def items(self, node: ex.Expr, buffer: Buffer | None = None) -> Items:
        """A list that has to be built goes in `buffer`. Any other is left where it lies."""
        out, unit = self.out, self.unit
        match node:
            case ex.Const(tuple() as values):
                return Items(unit.constant(values), str(len(values)))
            case ex.Range() if (numbers := _short_range(node)) is not None:
                return Items(unit.constant(numbers), str(len(numbers)))
            case ex.Local():
                return self.lists[node.slot]
            case ex.Load():
                word = out.keep(unit.word(node.variable, self.value(node.address)))
                return Items(f"(s->table.values + {word} + 1)", f"s->table.values[{word}]")
            case ex.Lookup():
                return self._row(node)
            case ex.Contents():
                zone = out.keep(f"within({self.value(node.zone)}, ZONES)")
                return Items(f"(s->table.cells + ZONE_START[{zone}])", f"s->table.sizes[{zone}]")
            case ex.Either():
                return self._either_list(node, buffer)
            case ex.Let():
                return self.letting(node).items(node.body, buffer)
        buffer = buffer or out.buffer(self.capacity(node))
        if isinstance(node, ex.Call):
            given = self.call(node, buffer)
            return Items(f"{given}.start", f"{given}.count")
        if isinstance(node, ex.Search):
            return searches.items(self, node, buffer)
        if isinstance(node, ex.Kernel):
            lists = ["(List){{{}, {}}}".format(*self._operand(operand)) for operand in node.lists]
            arguments = ", ".join(("s", buffer.start, str(buffer.capacity), *lists))
            call = f"{kernels.function(unit, node.op)}({arguments})"
            return Items(buffer.start, out.variable(call))
        count = out.variable("0")
        if isinstance(node, ex.Fold) and node.op == "sort":
            keys = out.buffer(buffer.capacity)
            with self.kept_items(node) as (inner, item):
                key = inner.value(node.body)
                out.require_room(f"{count} < {buffer.capacity}")
                out.line(f"insert({buffer.start}, {keys.start}, {count}++, {item}, {key});")
        else:
            fits = self.unit.capacities.proven(self.routine, node) <= buffer.capacity
            self.append(node, buffer, count, fits)
        return Items(buffer.start, count)

    @contextmanager
    def each(
        self, node: ex.Expr, may_stop: bool = False, is_small: bool = False, work: int | None = None
    ) -> Iterator[str]:
        """One C loop over a list, which is not built if that can be helped. Gives the item.

        It charges `work`, or else one for each item. A loop that `may_stop` must not skip a fault
        in its source. One whose body `is_small` is unrolled if its length is fixed.
        """
        out = self.out
        match node:
            case ex.Range() if work is None and _short_range(node) is None:
                low, high = self.kept(node.low), self.kept(node.high)
                length = out.variable(
                    f"{high} < {low} ? 0 : (int64_t){high} - {low} + 1", "int64_t"
                )
                out.require(f"{length} <= {LIST_LENGTH}")
                out.spend(f"{length} + ({length} >> 4)")
                index = out.name()
                with out.under(f"for (int32_t {index} = 0; {index} < {length}; {index}++)"):
                    yield out.variable(f"{low} + {index}")
            case ex.Fold("list") if not may_stop and work is None:
                with self.kept_items(node) as (inner, _):
                    out.spend(1)
                    yield inner.kept(node.body)
            case _:
                source, index = self.items(node), out.name()
                count = out.keep(source.length)
                out.spend(count if work is None else work)
                if is_small and count.isdigit() and int(count) <= _LONGEST_UNROLLED:
                    out.line(f"#pragma GCC unroll {_LONGEST_UNROLLED}")
                with out.under(f"for (int32_t {index} = 0; {index} < {count}; {index}++)"):
                    yield out.variable(f"{source.start}[{index}]")

    @contextmanager
    def all_items(self, node: ex.Fold, may_stop: bool = False) -> Iterator[tuple[Self, str]]:
        """A loop over a fold's source. Gives the writer for its body, and the item.

        The items that fail its `bit_tests` are left out, so only `other_tests` remain.
        """
        out, is_small, once = self.out, ex.is_plain(node.condition, node.body), dict(self.once)
        for each in ex.kept_in(node):
            kept = Items(out.variable("0", "const int32_t *"), out.variable("0"))
            once[each.slot] = out.variable("0"), kept
        if self.has_bit_tests(node) and keeps_order(self.unit.program, node):
            listed, words = partial(self.items, node.source), self.passing(node)
            if len(words) == 1 and is_monotonic(self.unit.program, node.source):
                loop = self._bit_sets(node).each_outwards(words[0], listed)
            else:
                loop = self._bit_sets(node).each_listed(words, listed)
        elif self.has_bit_tests(node):
            loop = self._bit_sets(node).each(self.passing(node))
        else:
            loop = self.each(node.source, may_stop, is_small, node.work)
        with self.running(node.place), loop as item:
            yield replace(self, bound={**self.bound, node.slot: item}, once=once), item

    def _operand(self, node: ex.Expr) -> Items:
        """For a kernel. A list of a variable's value on every row is read where it lies."""
        match node:
            case ex.Fold(
                "list", ex.Const(tuple() as rows), slot, None, ex.Load(n, ex.Address() as at)
            ):
                slots, (term, *others) = self.unit.program.variables[n].slots, at.terms
                is_whole = [at.offset + row * at.strides[0] for row in rows] == list(slots)
                if is_whole and ex.is_local(term, slot) and not others:
                    self.out.spend(len(rows))
                    first = self.unit.slot_words[slots.start]
                    return Items(f"(s->table.values + {first})", str(len(rows)))
        return self.items(node)

    def has_bit_tests(self, node: ex.Fold) -> bool:
        """The fuzzing build has a probe in each test, so it makes them one by one."""
        return node.bit_tests > 0 and self.unit.sites is None

    def other_tests(self, node: ex.Fold) -> ex.Expr | None:
        if not self.has_bit_tests(node):
            return node.condition
        return ex.conjunction(ex.conjuncts(node.condition)[node.bit_tests :])

    def passing(self, node: ex.Fold) -> Words:
        """Charges for a fold, and gives the set of its items that pass its `bit_tests`."""
        self.out.spend(self.capacity(node.source))
        tests = ex.conjuncts(node.condition)[: node.bit_tests]
        return self._bit_sets(node).passing(node.source, tests)

    def _bit_sets(self, node: ex.Fold) -> BitSetWriter:
        size = words_for(len(self.unit.program.tables[node.source.type.table].ids))
        return BitSetWriter(self.unit, self.out, self.value, node.slot, size, self.members)

    @contextmanager
    def kept_items(self, node: ex.Fold, may_stop: bool = False) -> Iterator[tuple[Self, str]]:
        """A loop over the items that pass a fold's condition."""
        with self.all_items(node, may_stop) as (inner, item):
            if (test := self.other_tests(node)) is not None:
                self.out.line(f"if (!{inner.value(test)}) continue;")
            yield inner, item

    def append(self, node: ex.Expr, buffer: Buffer, count: str, fits: bool = False) -> None:
        """Adds the list to the `count` items that are in the buffer."""
        out = self.out

        def push(value: str, wanted: str = "1") -> None:
            if not fits:
                out.require_room(f"{count} < {buffer.capacity}")
            out.line(f"{buffer.start}[{count}] = {value}; {count} += {wanted};")

        match node:
            case ex.MakeList():
                for part in node.items:
                    push(self.value(part))
            case ex.Let():
                self.letting(node).append(node.body, buffer, count, fits)
            case ex.Concat():
                self.append(node.left, buffer, count, fits)
                self.append(node.right, buffer, count, fits)
            case ex.Fold("flat"):
                with self.kept_items(node) as (inner, _):
                    inner.append(node.body, buffer, count, fits)
            case ex.Fold("list") if node.is_copy and isinstance(node.source, ex.Contents):
                start, length = self.items(node.source)
                length = out.keep(length)
                out.spend(length)
                room = "INT32_MAX" if fits else f"{buffer.capacity} - {count}"
                rest = f"{buffer.start} + {count}, {room}"
                out.line(
                    f"{'copy_loosely' if buffer.has_slack else 'copy'}({rest}, {start}, {length});"
                )
                out.line(f"{count} += {length};")
            case ex.Fold("list") if _cannot_fail(node.body):
                # Writing every item and counting only some leaves no branch to mispredict.
                with self.all_items(node) as (inner, _):
                    wanted = inner.kept(self.other_tests(node) or ex.TRUE)
                    push(inner.value(node.body), f"{wanted} != 0")
            case _:
                with self.each(node) as item:
                    push(item)

    def _row(self, node: ex.Lookup) -> Items:
        unit = self.unit
        rows = [row if isinstance(row, tuple) else () for row in unit.program.arrays[node.array]]
        index = self.out.keep(f"within({self.value(node.index)}, {len(rows)})")
        flat = unit.constant(chain.from_iterable(rows))
        if len({len(row) for row in rows}) == 1:
            return Items(f"({flat} + {index} * {len(rows[0])})", str(len(rows[0])))
        starts = unit.constant(accumulate(map(len, rows), initial=0))
        return Items(
            f"({flat} + {starts}[{index}])", f"({starts}[{index} + 1] - {starts}[{index}])"
        )

    def _either_list(self, node: ex.Either, buffer: Buffer | None) -> Items:
        out = self.out
        start, count = out.variable("0", "const int32_t *"), out.variable("0")

        def take(arm: ex.Expr) -> None:
            given = self.items(arm, buffer)
            out.line(f"{start} = {given.start}; {count} = {given.length};")

        with out.under(f"if ({self.value(node.condition)})"):
            take(node.then)
        with out.under("else"):
            take(node.otherwise)
        return Items(start, count)


def _cannot_fail(node: ex.Expr) -> bool:
    """Whether it may be worked out even for an item that the condition would leave out."""
    if isinstance(node, ex.Item):
        return isinstance(node.items, ex.Local | ex.Const) and _cannot_fail(node.position)
    return isinstance(node, ex.Local | ex.Const)


def _short_range(node: ex.Range) -> range | None:
    """Its numbers, if they are fixed, and so few that making them costs no work."""
    match node:
        case ex.Range(ex.Const(int() as low), ex.Const(int() as high)) if high - low < 15:
            return range(low, high + 1)
    return None
