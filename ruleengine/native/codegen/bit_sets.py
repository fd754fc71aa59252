"""Writes sets of rows as bits, 64 to a word.

For a variable on rows, a *bit board* holds the set of the rows that have each value. It lies
outside the state, like a memo. A store keeps it up to date, and it is filled anew after anything
else has changed the variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Items, Writer
from ruleengine.program.analysis.bit_tests import BitTests, value_count, without_floor
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import Value

Words: TypeAlias = list[str]
"""C for each word of a set."""

_WORD = (1 << 64) - 1
_NEVER = "UINT64_MAX / 2"
"""A count of stores that no state has."""


def words_for(rows: int) -> int:
    return max(1, (rows + 63) // 64)


class BitSetWriter(NamedTuple):
    """For tests of the row in `slot`, which `BitTests` accepts."""

    unit: TranslationUnit
    out: Writer
    value: Callable[[ex.Expr], str]
    slot: int
    size: int
    """The number of words in a set."""
    members: Mapping[int, str] = {}
    """C for the words of each list that is kept as a bit set too."""

    def passing(self, source: ex.Expr, tests: Iterable[ex.Expr]) -> Words:
        """The rows of a constant list, or of a looked-up one, that pass all the tests."""
        sets = [self._listed(source), *map(self._passing, tests)]
        return [
            self.out.variable(" & ".join(words), "uint64_t") for words in zip(*sets, strict=True)
        ]

    @contextmanager
    def each(self, words: Words) -> Iterator[str]:
        """One C loop over the rows of a set, lowest first. Gives the row."""
        out, bits = self.out, self.out.variable(words[0], "uint64_t")
        if len(words) == 1:
            with out.under(f"for (; {bits}; {bits} &= {bits} - 1)"):
                yield out.variable(f"__builtin_ctzll({bits})")
            return
        at, every = out.variable("0"), out.name()
        out.line(f"const uint64_t {every}[] = {{{', '.join(words)}}};")
        with out.under(f"for (;; {bits} &= {bits} - 1)"):
            with out.under(f"if (UNLIKELY(!{bits}))"):
                out.line(f"while (++{at} < {len(words)} && !({bits} = {every}[{at}])) {{}}")
                out.line(f"if (!{bits}) break;")
            yield out.variable(f"{at} * 64 + __builtin_ctzll({bits})")

    @contextmanager
    def each_listed(self, words: Words, items: Callable[[], Items]) -> Iterator[str]:
        """As `each`, but in the order of a list that holds them all. An empty set is quick."""
        out, every, at = self.out, self.out.name(), self.out.name()
        with out.under(f"if ({' | '.join(words)})"):
            out.line(f"const uint64_t {every}[] = {{{', '.join(words)}}};")
            start, length = items()
            with out.under(f"for (int32_t {at} = 0; {at} < {out.keep(length)}; {at}++)"):
                row = out.variable(f"{start}[{at}]")
                word = f"{row} >> 6" if len(words) > 1 else "0"
                out.line(f"if (!({every}[{word}] >> ({row} & 63) & 1)) continue;")
                yield row

    @contextmanager
    def each_outwards(self, word: str, items: Callable[[], Items]) -> Iterator[str]:
        """As `each_listed`, for one word and a list that only rises or only falls.

        If its first item is above the lowest row left, it falls. So no item has to be searched for.
        """
        out = self.out
        bits, row = out.variable(word, "uint64_t"), out.variable("0")
        with out.under(f"for (; {bits}; {bits} ^= (uint64_t)1 << {row})"):
            lowest = out.variable(f"__builtin_ctzll({bits})")
            highest = out.variable(f"63 - __builtin_clzll({bits})")
            falls = f"-({items().start}[0] > {lowest})"
            out.line(f"{row} = {lowest} ^ (({lowest} ^ {highest}) & {falls});")
            yield row

    def _passing(self, test: ex.Expr) -> Words:
        """Bits past the last row may be set."""
        match test:
            case ex.Logic():
                pairs = zip(self._passing(test.left), self._passing(test.right), strict=True)
                return [f"({a} {'&' if test.op == 'and' else '|'} {b})" for a, b in pairs]
            case ex.Not():
                return _complement(self._passing(test.value))
            case ex.Load():
                return self._holding(test, "1")
            case ex.Compare(op, ex.Position(_, rows)):
                return self._listed(rows) if op == ">" else _complement(self._listed(rows))
        assert isinstance(test, ex.Compare)
        is_turned = BitTests(self.unit.program, self.slot).is_fixed(test.left)
        own, other = (test.right, test.left) if is_turned else (test.left, test.right)
        value = self.out.keep(self.value(other))
        if isinstance(own, ex.Load):
            words = self._holding(own, value)
        else:
            words = [
                f"((uint64_t)({value} >> 6 == {n}) << ({value} & 63))" for n in range(self.size)
            ]
        return words if test.op == "==" else _complement(words)

    def _holding(self, field: ex.Load, value: str) -> Words:
        """The rows whose field has that value."""
        return self._at(f"rows{field.variable}({self._board(field)}, {value})")

    def _board(self, field: ex.Load) -> str:
        assert isinstance(field.address, ex.Address)
        family = self.unit.program.variables[field.variable]
        _declare(self.unit, field.variable)
        first = replace(field.address, terms=(*field.address.terms[:-1], ex.Const(0)))
        owner = f"({self.value(first)} - {family.base}) / {len(family.axes[-1].values)}"
        return self.out.variable(f"board{field.variable}_of(s, {owner})", "const uint64_t *")

    def _at(self, pointer: str) -> Words:
        name = self.out.variable(pointer, "const uint64_t *")
        return [f"{name}[{n}]" for n in range(self.size)]

    def _listed(self, rows: ex.Expr) -> Words:
        if isinstance(rows, ex.Const):
            return self._literal(rows.value)
        if isinstance(rows, ex.Local):
            return self._at(self.members[rows.slot])
        assert isinstance(rows, ex.Lookup)
        lists, index = self.unit.program.arrays[rows.array], rows.index
        table = f"sets{rows.array}_{self.size}"
        if not any(
            line.startswith(f"static const uint64_t {table}[") for line in self.unit.declarations
        ):
            words = ", ".join(word for row in lists for word in self._literal(row))
            self.unit.declarations.append(f"static const uint64_t {table}[] = {{{words}}};")
        field = without_floor(index.terms[-1]) if isinstance(index, ex.Address) else None
        is_own = field is not None and BitTests(self.unit.program, self.slot).is_field(field)
        if not is_own or not isinstance(index, ex.Address) or not isinstance(field, ex.Load):
            return self._at(f"{table} + {self.size} * within({self.value(index)}, {len(lists)})")
        # The list depends on the row's own field, so each value of that has its share.
        first = replace(index, terms=(*index.terms[:-1], ex.Const(0)))
        start = self.out.keep(f"within({self.value(first)}, {len(lists)})")
        board, shares = self._board(field), []
        count = value_count(self.unit.program, field.variable) or 0
        for value in range(-1 if field is not index.terms[-1] else 0, count):
            at = f"({start} + ({value * index.strides[-1]})) * {self.size}"
            held = f"{board}[{(value + 1) * self.size} + {{0}}]"
            shares.append(f"({held} & {table}[{at} + {{0}}])")
        return [f"({' | '.join(shares).format(n)})" for n in range(self.size)]

    def _literal(self, rows: Value) -> Words:
        assert isinstance(rows, tuple)
        bits = sum(1 << row for row in set(rows) if row >= 0)
        return [f"{bits >> 64 * n & _WORD:#x}u" if bits else "0" for n in range(self.size)]


def _complement(words: Words) -> Words:
    return [f"(~(uint64_t){word})" for word in words]


def no_members(out: Writer, rows: int) -> str:
    """Declares the set of a list's items."""
    name = out.name()
    out.line(f"uint64_t {name}[{words_for(rows)}] = {{0}};")
    return name


def note_members(out: Writer, words: str, items: str, start: str, end: str) -> None:
    """Adds the items from `start` on, to an empty set if that is "0"."""
    if start == "0":
        out.line(f"memset({words}, 0, sizeof {words});")
    with out.under(f"for (int32_t at = {start}; at < {end}; at++)"):
        row = out.variable(f"within({items}[at], 8 * sizeof {words})")
        out.line(f"{words}[{row} >> 6] |= (uint64_t)1 << ({row} & 63);")


def has_member(words: str, row: str) -> str:
    return f"((uint32_t){row} < 8 * sizeof {words} && {words}[{row} >> 6] >> ({row} & 63) & 1)"


def after_store(unit: TranslationUnit, out: Writer, variable: int, word: str) -> None:
    """Comes after the store has been counted."""
    if variable in unit.bit_boards:
        _declare(unit, variable)
        out.line(f"follow_store{variable}(s, {word});")


def before_try(unit: TranslationUnit, out: Writer, variable: int) -> str:
    """Comes before a try counts its stores. Gives the C that puts the bit board back afterwards.

    Inside the try the board stays up to date, but for `held`, which is right again at its end.
    """
    _declare(unit, variable)
    family, board = unit.program.variables[variable], f"board{variable}"
    rows, kept = len(family.axes[-1].values), out.name()
    sets = len(family.slots) // rows * (1 + (value_count(unit.program, variable) or 0))
    out.line(out.array(kept, 2 * sets * words_for(rows)))
    out.line(f"memcpy({kept}, {board}_of(s, 0), sizeof {board}.sets); {board}.stores++;")
    return f"memcpy({board}.sets, {kept}, sizeof {board}.sets); {board}.stores--;"


def before_tried_store(unit: TranslationUnit, out: Writer, n: int, word: str, value: str) -> None:
    if n in unit.bit_boards:
        _declare(unit, n)
        out.line(f"try_store{n}(s, {word}, {value});")


def _declare(unit: TranslationUnit, n: int) -> None:
    family = unit.program.variables[n]
    rows, slots, values = (
        len(family.axes[-1].values),
        len(family.slots),
        value_count(unit.program, n),
    )
    size, first = words_for(rows), unit.slot_words[family.base]
    source = f"""
static struct {{
  uint64_t visit, stores, sets[{slots // rows}][1 + {values}][{size}];
  uint8_t held[{slots}]; /* The set that each row is in. That of `NONE` is the first. */
}} board{n};

static inline uint32_t set{n}(int32_t value) {{
  return (uint32_t)value < {values} ? value + 1 : 0;
}}

static inline void sort_row{n}(const State *s, uint32_t slot) {{
  uint32_t row = {"slot" if slots == rows else f"slot % {rows}"};
  uint64_t (*sets)[{size}] = board{n}.sets[{0 if slots == rows else f"slot / {rows}"}];
  uint64_t bit = (uint64_t)1 << (row & 63);
  uint32_t word = {size} > 1 ? row >> 6 : 0;
  sets[board{n}.held[slot]][word] &= ~bit;
  sets[board{n}.held[slot] = set{n}(s->table.values[{first} + slot])][word] |= bit;
}}

APART void fill_board{n}(const State *s) {{
  for (uint32_t slot = 0; slot < {slots}; slot++)
    if (!board{n}.visit || board{n}.held[slot] != set{n}(s->table.values[{first} + slot]))
      sort_row{n}(s, slot);
  board{n}.visit = s->visit, board{n}.stores = s->stores[{n}];
}}

static inline const uint64_t *board{n}_of(const State *s, int32_t owner) {{
  if (UNLIKELY(board{n}.visit != s->visit || board{n}.stores != s->stores[{n}])) fill_board{n}(s);
  return board{n}.sets[within(owner, {slots // rows})][0];
}}

static inline const uint64_t *rows{n}(const uint64_t *board, int32_t value) {{
  return board + set{n}(value) * {size};
}}

__attribute__((always_inline))
static inline void try_store{n}(const State *s, int32_t word, int32_t value) {{
  uint32_t slot = word - {first}, row = {"slot" if slots == rows else f"slot % {rows}"};
  uint64_t (*sets)[{size}] = board{n}.sets[{0 if slots == rows else f"slot / {rows}"}];
  sets[set{n}(s->table.values[word])][{size} > 1 ? row >> 6 : 0] ^= (uint64_t)1 << (row & 63);
  sets[set{n}(value)][{size} > 1 ? row >> 6 : 0] ^= (uint64_t)1 << (row & 63);
}}

static inline void follow_store{n}(const State *s, int32_t word) {{
  if (board{n}.visit == s->visit && ++board{n}.stores == s->stores[{n}])
    sort_row{n}(s, word - {first});
  else board{n}.stores = {_NEVER};
}}"""
    unit.declare(source)
