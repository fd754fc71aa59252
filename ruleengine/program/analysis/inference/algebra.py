"""The operations on symbols, for one analysis of one place in the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.inference.formulas import ALWAYS, NEVER, Formula, Formulas
from ruleengine.program.analysis.inference.symbols import (
    UNKNOWN,
    Card,
    Choice,
    Each,
    Hidden,
    Items,
    Known,
    Symbol,
    Test,
    Unknown,
    bounds,
    constant,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import ARITHMETIC, BOOL, COMPARISONS, NUMBER, Type
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH

PUBLIC, ABOUT_PROBE, SECRET = range(3)
"""The ranks of atoms. An atom of the first two means an expression."""
ZERO = constant(ex.Const(0))
_MOST_UNROLLED = 16
_LARGEST_FACTOR = 40_000
"""The product of two numbers up to this cannot overflow."""


class HoldsProbe(NamedTuple):
    """The atom "the probe lies in this zone"."""

    zone: Hidden


class HoldsSome(NamedTuple):
    """The atom "some piece in this zone passes this test"."""

    zone: Hidden
    test: Formula


class Algebra:
    """Every formula that it gives is exact, for the true values of its atoms.

    What cannot be followed becomes a secret atom of its own, about which nothing is assumed.
    """

    def __init__(self, program: Program, place: Place, local: Callable[[int, Type], ex.Local]):
        """`local` gives a spare local of the routine: the same one for the same number and type."""
        self.program, self.place, self.local = program, place, local
        self.formulas = Formulas()
        self.probe = local(0, NUMBER)
        """Holds the probe's face."""
        self.zones: dict[Hidden, None] = {}
        """Those that the probe has been tried in."""
        self.asked: dict[HoldsSome, Formula] = {}
        """For each such atom, its test of the probe."""
        self.depth = 0
        """How many folds are open."""

    def unknown(self) -> Formula:
        return self.formulas.atom(SECRET, object())

    def public(self, test: ex.Expr) -> Formula:
        is_about_probe = any(part == self.probe for part in ex.walk(test))
        return self.formulas.atom(ABOUT_PROBE if is_about_probe else PUBLIC, test)

    def expression(self, formula: Formula) -> ex.Expr | None:
        """`None` if it has a secret atom."""
        self.formulas.charge()
        if (decision := self.formulas.decision(formula)) is None:
            return ex.Const(formula == ALWAYS, BOOL)
        if decision.atom.rank == SECRET:
            return None
        test = decision.atom.meaning
        then, otherwise = self.expression(decision.then), self.expression(decision.otherwise)
        if then is None or otherwise is None:
            return None
        assert isinstance(test, ex.Expr)
        return (
            test if (then, otherwise) == (ex.TRUE, ex.FALSE) else ex.Either(test, then, otherwise)
        )

    def known(self, symbol: Symbol) -> Known | None:
        """The symbol as one expression, if it is public."""
        if not isinstance(symbol, Choice):
            return symbol if isinstance(symbol, Known) else None
        a, b = self.known(symbol.then), self.known(symbol.otherwise)
        if a is None or b is None or (test := self.expression(symbol.test)) is None:
            return None
        return Known(ex.Either(test, a.expr, b.expr), min(a.low, b.low), max(a.high, b.high))

    def choice(self, test: Formula, then: Symbol, otherwise: Symbol) -> Symbol:
        if test == ALWAYS or then is otherwise:
            return then
        if test == NEVER:
            return otherwise
        found = Choice(test, then, otherwise)
        # One expression makes one atom when it is compared. Tests are better kept apart, so that
        # those that do not read the probe are worked out once.
        if isinstance(then, Known) and then.expr.type.base != "bool" and not then.expr.type.is_list:
            return self.known(found) or found
        return found

    def boolean(self, test: Formula) -> Symbol:
        return self.choice(test, constant(ex.TRUE), constant(ex.FALSE))

    def apply(self, operation: Callable[..., Symbol], *operands: Symbol) -> Symbol:
        """The operation, on every way that the operands' choices can go."""
        self.formulas.charge()
        for index, operand in enumerate(operands):
            if isinstance(operand, Choice):
                before, after = operands[:index], operands[index + 1 :]
                then = self.apply(operation, *before, operand.then, *after)
                otherwise = self.apply(operation, *before, operand.otherwise, *after)
                return self.choice(operand.test, then, otherwise)
        return operation(*operands)

    def truth(self, symbol: Symbol) -> Formula:
        match symbol:
            case Choice(test, then, otherwise):
                return self.formulas.either(test, self.truth(then), self.truth(otherwise))
            case Known(ex.Const(value)):
                return ALWAYS if value else NEVER
            case Known(test):
                return self.public(test)
        return self.unknown()

    def compare(self, op: str, left: Symbol, right: Symbol) -> Formula:
        """For single values."""

        def decided(a: Symbol, b: Symbol) -> Symbol:
            (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
            least, most = a_low - b_high, a_high - b_low
            differences = (least, most, min(max(least, 0), most))
            if len(results := {COMPARISONS[op](each, 0) for each in differences}) == 1:
                return self.boolean(ALWAYS if results.pop() else NEVER)
            if not (isinstance(a, Known) and isinstance(b, Known)):
                return UNKNOWN
            if opposite := {"!=": "==", "<=": ">", ">=": "<"}.get(op):
                test = self.public(ex.Compare(opposite, a.expr, b.expr))
                return self.boolean(self.formulas.negated(test))
            return self.boolean(self.public(ex.Compare(op, a.expr, b.expr)))

        return self.truth(self.apply(decided, left, right))

    def clamped(self, value: Known, low: int, high: int) -> Known:
        """The same value wherever the rules could use it, and a harmless one elsewhere."""
        node = value.expr
        if value.low < low:
            node = ex.Arithmetic("max", node, ex.Const(low), self.place, node.type.sure)
        if value.high > high:
            node = ex.Arithmetic("min", node, ex.Const(high), self.place, node.type.sure)
        return Known(node, min(max(value.low, low), high), max(min(value.high, high), low))

    def arithmetic(self, node: ex.Arithmetic, left: Symbol, right: Symbol) -> Symbol:
        op, most = node.op, _LARGEST_FACTOR
        if not (isinstance(left, Known) and isinstance(right, Known)):
            return UNKNOWN
        if op in ("//", "%") and right.low < 1:
            return UNKNOWN
        fits, left, right = ALWAYS, self.present(left), self.present(right)
        for side in (left, right):
            fits = self.formulas.both(fits, self.compare(">=", side, constant(ex.Const(-most))))
            fits = self.formulas.both(fits, self.compare("<=", side, constant(ex.Const(most))))
        a, b = self.clamped(left, -most, most), self.clamped(right, -most, most)
        corners = [ARITHMETIC[op](x, y) for x in bounds(a) for y in bounds(b)]
        low, high = (0, b.high - 1) if op == "%" else (min(corners), max(corners))
        result = Known(ex.Arithmetic(op, a.expr, b.expr, self.place, node.type), low, high)
        return self.choice(fits, result, UNKNOWN)

    def face_in(self, face: ex.Expr, table: int) -> Known:
        kind = self.program.tables[table]
        return Known(face, 0, kind.face_count(self.program.players) - 1)

    def probe_in(self, zone: Hidden) -> tuple[Formula, Card]:
        """Whether the probe lies in the zone, and the probe as one of its pieces."""
        self.zones[zone] = None
        card = Card(self.face_in(self.probe, zone.table), zone.zone)
        return self.formulas.atom(SECRET, HoldsProbe(zone)), card

    def exists(self, items: Symbol, test: Test) -> Formula:
        """Whether some item of the list passes."""
        formulas = self.formulas
        formulas.charge()
        match items:
            case Choice(condition, a, b):
                return formulas.either(condition, self.exists(a, test), self.exists(b, test))
            case Items(parts):
                return reduce(formulas.one_of, map(test, parts), NEVER)
            case Each(source, keeps, gives, is_flat):

                def passes(item: Symbol) -> Formula:
                    given = gives(item) if gives else item
                    found = self.exists(given, test) if is_flat else test(given)
                    return formulas.both(keeps(item), found)

                return self.exists(source, passes)
            case Hidden():
                return self._exists_hidden(items, test)
            case Known():
                return self._exists_known(items.expr, test)
        return self.unknown()

    def _exists_hidden(self, zone: Hidden, test: Test) -> Formula:
        with self._binding(NUMBER) as local:
            general = test(Card(self.face_in(local, zone.table), zone.zone))
        if general in (NEVER, ALWAYS):
            return self.formulas.both(general, self.compare(">", self.length(zone), ZERO))
        is_there, probe = self.probe_in(zone)
        some = HoldsSome(zone, general)
        self.asked[some] = passes = test(probe)
        witnessed = self.formulas.both(is_there, passes)
        return self.formulas.one_of(witnessed, self.formulas.atom(SECRET, some))

    def _exists_known(self, items: ex.Expr, test: Test) -> Formula:
        with self._binding(items.type.item) as local:
            general = test(self.of_type(local))
        if general in (NEVER, ALWAYS):
            return self.formulas.both(general, self.compare(">", self.length(Known(items)), ZERO))
        if (body := self.expression(general)) is not None:
            return self.public(ex.Fold("any", items, local.slot, None, body, self.place, work=0))
        match items:
            case ex.Const(tuple() as values) if len(values) <= _MOST_UNROLLED:
                parts = (constant(ex.Const(value, items.type.item)) for value in values)
                return self.exists(Items(tuple(parts)), test)
        return self.unknown()

    def is_filled(self, items: Symbol) -> Formula:
        return self.exists(items, lambda _: ALWAYS)

    def contains(self, items: Symbol, item: Symbol) -> Formula:
        match items:
            case Choice(test, a, b):
                return self.formulas.either(test, self.contains(a, item), self.contains(b, item))
            case Each(source, keeps, None):
                return self.formulas.both(self.contains(source, item), keeps(item))
            case Each(Items(parts), keeps, gives, True) if gives:
                found = (
                    self.formulas.both(keeps(part), self.contains(gives(part), item))
                    for part in parts
                )
                return reduce(self.formulas.one_of, found, NEVER)
            case Hidden(zone):
                return ALWAYS if isinstance(item, Card) and item.zone == zone else self.unknown()
        return self.exists(items, lambda each: self.compare("==", each, item))

    def length(self, items: Symbol) -> Symbol:
        match items:
            case Known(ex.Const(tuple() as values)) | Items(values):
                return constant(ex.Const(len(values)))
            case Known(node):
                return Known(ex.Length(node), 0, LIST_LENGTH)
            case Hidden(zone, table):  # Anyone can count a zone.
                return Known(ex.Length(ex.Contents(zone, table, ordered=False)), 0, LIST_LENGTH)
        counted = self.reduced("count", items, lambda _: ZERO)
        return counted or self.choice(self.is_filled(items), Unknown(1), ZERO)

    def reduced(
        self, op: ex.FoldOp, items: Symbol, body: Callable[[Symbol], Symbol]
    ) -> Known | None:
        """A fold that gives one value, if the list and all that is done with it are public."""
        stages: list[Each] = []
        while isinstance(items, Each) and not items.is_flat:
            stages.insert(0, items)
            items = items.source
        gives_item = op in ("least", "most")
        if not isinstance(items, Known) or (gives_item and any(each.gives for each in stages)):
            return None
        with self._binding(items.expr.type.item) as local:
            item: Symbol = self.of_type(local)
            kept = ALWAYS
            for stage in stages:
                kept = self.formulas.both(kept, stage.keeps(item))
                item = stage.gives(item) if stage.gives else item
            condition, value = self.expression(kept), self.known(body(item))
        if condition is None or value is None:
            return None
        if op == "sum" and max(-value.low, value.high) > LARGEST_NUMBER // LIST_LENGTH:
            return None
        test = None if kept == ALWAYS else condition
        fold = ex.Fold(op, items.expr, local.slot, test, value.expr, self.place, work=0)
        return Known(fold, 0, LIST_LENGTH) if op == "count" else Known(fold)

    def of_type(self, node: ex.Expr) -> Known:
        """A public name's value, with the bounds that its type gives it."""
        return Known(node) if node.type.optional else self.present(Known(node))

    def present(self, value: Known) -> Known:
        """A value that the rules use only when it is not `NONE`, within the bounds of its type."""
        type_ = value.expr.type
        if type_.is_list or type_.base not in ("player", "row"):
            return value
        if not isinstance(value.expr, ex.Local | ex.Load | ex.Fold | ex.Item):
            return value
        rows = (
            self.program.players
            if type_.base == "player"
            else len(self.program.tables[type_.table].ids)
        )
        return self.clamped(value, 0, rows - 1)

    @contextmanager
    def _binding(self, type_: Type) -> Iterator[ex.Local]:
        """A local for the items of a list. It depends only on how deep the folds are nested, so
        that the same test is always the same expression."""
        self.depth += 1
        yield self.local(self.depth, type_)
        self.depth -= 1
