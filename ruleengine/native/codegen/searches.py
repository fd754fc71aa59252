"""Writes the C for a `Search`: the twin of `engine/operations/searches.py`.

The rules of a search are written inside its loops. `searches.h` has what they share.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, Self

from msgspec.structs import replace

from ruleengine.native.codegen import floods
from ruleengine.native.codegen.bit_sets import BitSetWriter, words_for
from ruleengine.native.codegen.headers import header
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Buffer, Items, Writer
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NUMBER
from ruleengine.program.limits import LIST_LENGTH


class Expressions(Protocol):
    """What a search needs of an `ExpressionWriter`."""

    @property
    def unit(self) -> TranslationUnit: ...
    @property
    def out(self) -> Writer: ...
    def value(self, node: ex.Expr) -> str: ...
    def kept(self, node: ex.Expr) -> str: ...
    def items(self, node: ex.Expr, buffer: Buffer | None = None) -> Items: ...
    def binding(self, slot: int, item: str) -> Self: ...


def value(writer: Expressions, node: ex.Search) -> str:
    """For `joined` and `distance`."""
    search = _Search(writer, node)
    if node.op == "joined":
        return search.flood()
    frontier, goal = search.nearest_first()
    return writer.out.variable(f"{goal} == NONE ? NONE : {frontier}.distance[{goal}]")


def items(writer: Expressions, node: ex.Search, buffer: Buffer) -> Items:
    """For the searches that give a list."""
    out, search = writer.out, _Search(writer, node)
    count = out.variable("0")
    if node.op == "group":
        search.flood()
        search.take(search.found, buffer, count)
    elif node.op == "groups":
        with search.each(search.starts) as (start, _):
            out.line(f"if (has_place({search.met}, {start})) continue;")
            before = out.variable(count)
            search.flood(start)
            search.take(search.found, buffer, count)
            with out.under(f"if ({count} > {before})"):
                out.require(f"{count} < {LIST_LENGTH}")
                out.require_room(f"{count} < {buffer.capacity}")
                out.line(f"{buffer.start}[{count}++] = NONE;")
    elif node.op == "reach":
        search.nearest_first()
        search.take(search.found, buffer, count)
    else:
        frontier, goal = search.nearest_first()
        out.line(f"{count} = way_to(&{frontier}, {goal}, {buffer.start}, {buffer.capacity});")
    return Items(buffer.start, count)


class _Search:
    def __init__(self, writer: Expressions, node: ex.Search) -> None:
        self._writer, self._node, self._out = writer, node, writer.out
        self._words = words_for(node.size)
        writer.unit.declare(header("searches.h"))
        self._is_by_bits = node.by_bits and writer.unit.sites is None
        if self._is_by_bits and node.op != "groups":
            self.found = self._set_of(node.starts)
        else:
            start, length = writer.items(node.starts)
            self.starts, self.found = Items(start, self._out.keep(length)), self._set()
        self._goals = self._set_of(node.goals) if node.goals else None
        self._limit = writer.kept(node.limit) if node.limit else "INT32_MAX"
        self._out.line(f"spend(s, {node.work});")
        self.met = self._set()
        if self._is_by_bits:
            tests = ex.conjuncts(node.condition)
            bits = BitSetWriter(writer.unit, self._out, writer.value, node.slot, self._words)
            self._allowed = self._set(bits.passing(node.source, tests))
            self._for_each_word("{0} = ~{1};", self.met, self._allowed)

    def _set(self, words: Sequence[str] = ("0",)) -> str:
        name = self._out.name()
        self._out.line(f"uint64_t {name}[{self._words}] = {{{', '.join(words)}}};")
        return name

    def _for_each_word(self, line: str, *sets: str) -> None:
        for word in range(self._words):
            self._out.line(line.format(*(f"{name}[{word}]" for name in sets)))

    def _set_of(self, places: ex.Expr) -> str:
        writer, out, name = self._writer, self._out, self._set()
        match places:
            case ex.Const(tuple() as values):
                inside = (place for place in values if place < self._node.size)
                for word, bits in enumerate(floods.words_of(inside, self._words)):
                    out.line(f"{name}[{word}] = {bits};")
            case ex.Either(test, ex.Const() as then, ex.Const() as otherwise):
                chosen = f"{{0}} = {writer.kept(test)} ? {{1}} : {{2}};"
                self._for_each_word(chosen, name, self._set_of(then), self._set_of(otherwise))
            case ex.Lookup() if self._is_by_bits:
                slot = self._node.slot  # It stands in for the index, which could be any expression.
                inner = writer.binding(slot, writer.kept(places.index))
                sets = BitSetWriter(writer.unit, out, inner.value, slot, self._words)
                return self._set(sets.passing(replace(places, index=ex.Local(slot, NUMBER)), ()))
            case _:
                listed = ", ".join(writer.items(places))
                out.line(f"put_places({name}, {self._node.size}, {listed});")
        return name

    @contextmanager
    def each(self, places: Items) -> Iterator[tuple[str, str]]:
        """A loop over those of a list that are places. Gives the place and its index."""
        out = self._out
        index, count = out.name(), out.keep(places.length)
        with out.under(f"for (int32_t {index} = 0; {index} < {count}; {index}++)"):
            place = out.variable(f"{places.start}[{index}]")
            out.line(f"if ((uint32_t){place} >= {self._node.size}) continue;")
            yield place, index

    def take(self, places: str, buffer: Buffer, count: str) -> None:
        room = f"{buffer.start}, {count}, {buffer.capacity}"
        self._out.line(f"{count} = take_places({places}, {self._words}, {room});")

    def flood(self, start: str | None = None) -> str:
        """Fills `found` from one start, or from all. Gives whether it came to a goal."""
        out, node = self._out, self._node
        if self._is_by_bits:
            return self._flood_by_bits(start)
        stack = out.buffer(node.size + 1).start
        height, is_joined = out.variable("0"), out.variable("0")

        def push(places: Items) -> None:
            with self.each(places) as (place, _):
                out.line(f"{stack}[{height}] = {place};")
                out.line(f"{height} += !has_place({self.met}, {place});")
                out.line(f"put_place({self.met}, {place});")

        push(Items(f"(&{start})", "1") if start else self.starts)
        with out.under(f"while ({height})"):
            here = out.variable(f"{stack}[--{height}]")
            inner = self._writer.binding(node.slot, here)
            if node.condition is not None:
                out.line(f"if (!{inner.value(node.condition)}) continue;")
            if self._goals:
                out.line(f"if (has_place({self._goals}, {here})) {{ {is_joined} = 1; break; }}")
            out.line(f"put_place({self.found}, {here});")
            push(inner.items(node.links))
        return is_joined

    def _flood_by_bits(self, start: str | None) -> str:
        out, unit, links = self._out, self._writer.unit, self._node.links
        assert isinstance(links, ex.Lookup)
        if start:
            out.line(f"put_place({self.found}, {start});")
        self._for_each_word("{0} &= {1};", self.found, self._allowed)
        rows = [row for row in unit.program.arrays[links.array] if isinstance(row, tuple)]
        floods.spread(unit, out, rows, self.found, self._allowed)
        if start:
            self._for_each_word("{0} |= {2}, {1} &= ~{2};", self.met, self._allowed, self.found)
        words = range(self._words) if self._goals else ()
        shared = " | ".join(f"({self.found}[{n}] & {self._goals}[{n}])" for n in words)
        return out.variable(f"({shared or 0}) != 0")

    def nearest_first(self) -> tuple[str, str]:
        """Adds to `found` all but the starts. Gives the frontier, and the goal met or `NONE`."""
        out, node, has_costs = self._out, self._node, int(self._node.has_costs)
        arrays = [out.buffer(node.size).start for _ in range(3 + has_costs)]
        fields = ", ".join([self.met, *arrays, *["0"] * (3 - has_costs)])
        frontier, goal = out.variable(f"{{{fields}}}", "Frontier"), out.variable("NONE")
        priced, tolls = self._set(), out.buffer(node.size).start
        with self.each(self.starts) as (start, _):
            out.line(f"offer_way(&{frontier}, {has_costs}, NONE, {start}, 0);")
        with out.under(f"while ({frontier}.first < {frontier}.end)"):
            here = out.variable(f"take_nearest(&{frontier}, {has_costs})")
            distance = out.variable(f"{frontier}.distance[{here}]")
            if self._goals:
                out.line(f"if (has_place({self._goals}, {here})) {{ {goal} = {here}; break; }}")
            else:
                is_start = f"{frontier}.came_from[{here}] == NONE"
                out.line(f"if (!({is_start})) put_place({self.found}, {here});")
            if not has_costs:
                out.line(f"if ({distance} >= {self._limit}) continue;")
            inner = self._writer.binding(node.slot, here)
            near = inner.items(node.links)
            fares = inner.items(node.link_costs).start if node.link_costs else None
            with self.each(near) as (place, index):
                out.line(f"if (is_within(&{frontier}, {place}, {distance})) continue;")
                with out.under(f"if (!has_place({priced}, {place}))"):
                    out.line(f"put_place({priced}, {place});")
                    self._price(place, f"{tolls}[{place}]")
                out.line(f"if ({tolls}[{place}] == NONE) continue;")
                fare = f"{fares}[{index}]" if fares else "0"
                out.require(f"{fare} >= 0")
                whole = out.variable(f"(int64_t){distance} + {tolls}[{place}] + {fare}", "int64_t")
                out.require(f"{whole} <= INT32_MAX")
                way = f"&{frontier}, {has_costs}, {here}, {place}, (int32_t){whole}"
                out.line(f"if ({whole} <= {self._limit}) offer_way({way});")
        return frontier, goal

    def _price(self, place: str, toll: str) -> None:
        """Sets `toll` to what it costs to enter the place, or to `NONE` if it is barred."""
        out, node = self._out, self._node
        inner = self._writer.binding(node.slot, place)
        out.line(f"{toll} = NONE;")
        with out.under(f"if ({inner.value(node.condition or ex.TRUE)})"):
            cost = inner.kept(node.cost) if node.cost else "0" if node.link_costs else "1"
            out.require(f"{cost} >= 0")
            out.line(f"{toll} = {cost};")
