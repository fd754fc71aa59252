"""Lowers a payment's sources to the offers of `flow`, for one cost."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ruleengine.diagnostics import error
from ruleengine.document.readers import get
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import counts, evaluation, names
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce, is_listlike, mismatch
from ruleengine.language.payments import flow
from ruleengine.language.payments.choices import Bill
from ruleengine.language.payments.definitions import Payment, Source
from ruleengine.language.payments.terms import Code, Term
from ruleengine.language.reading import fault_of
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import line_parser

_FIELDS = 6
"""An offer is listed as the four numbers of `flow.Offers`, its good, and its effect."""


class Payer:
    """One payment's routine. Its parameters are the player, the payment's own, and a cost."""

    def __init__(self, body: Body, payment: Payment) -> None:
        self.body, self.payment, self.code = body, payment, Code(body)
        self.sources, self.player = payment.sources, body.parameters[0].expr
        cost = body.parameters[-1]
        self.type, self.word = cost.type, Type("row", cost.type.counts)
        self.table = body.symbols.tables[cost.type.counts]
        self.wild, self.any = self._words("wild"), self._words("any")
        if (discount := payment.expression("discount")) is not None:
            cost = counts.each_word(body, "-", cost, self.amount(discount), body.place)
        if not self.wild and not self.any:
            # What is free and can pay for only one word is as good as a discount.
            for source in [source for source in self.sources if source.is_free_amount]:
                cost = counts.each_word(body, "-", cost, self.amount(source.goods), body.place)
                self.sources.remove(source)
        self.due = Typed(body.fixed(cost, body.place), self.type)
        self.fee = self.code.let(self._number(payment.expression("fee")))
        self.money = self._number(payment.expression("money")) - self.fee
        self._items: dict[int, Term] = {}
        for entry, key in ((payment, "fee"), *((source, "price") for source in self.sources)):
            if entry.has(key) and not payment.has("money"):
                raise error(
                    entry.key.place,
                    problem("missing-money", "say what `{key}` is paid with", key=key),
                    msg("add `money: p.coins` beside `sources`"),
                )

    def _words(self, key: str) -> tuple[int, ...]:
        if (node := self.payment.expression(key)) is None:
            return ()
        found = evaluation.evaluate(self.body.context, self.choices(node).expr, node.at.place)
        assert isinstance(found, tuple)
        return found

    def _number(self, node: sx.Syntax | None) -> Term:
        return self.code(ex.ZERO if node is None else self.body.stepless(node, NUMBER).expr)

    def amount(self, node: sx.Syntax) -> Typed:
        return self.body.stepless(node, self.type)

    def choices(self, node: sx.Syntax) -> Typed:
        """A list of words, from a list or from one word."""
        with self.body.aside():
            is_many = is_listlike(self.body.context, self.body.value(node, self.word).type)
        if is_many:
            return self.body.stepless(node, self.word.listed)
        return Typed(ex.MakeList((self.body.stepless(node, self.word).expr,)), self.word.listed)

    def is_hidden(self) -> bool:
        """Whether a source that is used up names a zone or a variable that not everyone sees."""
        program = self.body.program

        def is_secret(part: ex.Expr) -> bool:
            family = family_at(program.zones, part.zone) if isinstance(part, ex.Contents) else None
            family = program.variables[part.variable] if isinstance(part, ex.Load) else family
            return family is not None and family.seen_by != "everyone"

        read: list[ex.Expr] = []
        for index, source in enumerate(self.sources):
            if source.is_used_up and (each := self.clause(index)):
                read.append(self.listed(each).expr)
            if source.has("spend"):
                with self.inside(index, self.code(ex.ONE)):
                    read.append(self.amount(source.goods).expr)
        return any(is_secret(part) for expr in read for part in ex.walk(expr))

    def clause(self, index: int) -> sx.Clause | None:
        if (written := get(self.sources[index].node, "for")) is None:
            return None
        each = line_parser.clause(written)
        if isinstance(each, sx.InvalidExpression):
            raise fault_of(each)
        return each

    def listed(self, each: sx.Clause) -> Typed:
        found = self.body.stepless(sx.Comprehension(each.at, each.name, (each,)))
        return coerce(self.body, found, found.type.sure, each.at)

    def items(self, index: int) -> Term:
        """What the source's `for` goes through. It is worked out once, before anything is paid."""
        if index not in self._items:
            if (each := self.clause(index)) is None:
                self._items[index] = self.code(ex.Const((1,), NUMBER.listed))
            else:
                found = self.listed(each)
                self._items[index] = self.code.let(self.code(found.expr), found.type)
        return self._items[index]

    @contextmanager
    def inside(self, index: int, position: Term) -> Iterator[tuple[int, ex.Expr]]:
        """A scope with the name of the source's `for`. Gives its slot, and that slot's value."""
        items, each = self.items(index), self.clause(index)
        with self.body.scope():
            type_ = items.expr.type.item
            slot = self.body.bind(each.name.name, type_) if each else self.body.slot(type_)
            yield slot, items[position].expr

    def price(self, source: Source, good: Term) -> Term:
        """Of one unit, which the designer calls by the name of its enum."""
        with self.body.scope():
            self.body.scopes[-1][self.table.name] = typed(good.expr)
            price = self._number(source.expression("price"))
        return price.at_least(0)

    def supply(self, index: int, position: Term, good: Term | int) -> Term:
        return (position * len(self.table.ids) + good) * len(self.sources) + index

    def source_of(self, supply: Term) -> Term:
        return supply % len(self.sources)

    def position_of(self, supply: Term) -> Term:
        return supply // (len(self.sources) * len(self.table.ids))

    def bill(self) -> tuple[Bill, Term, Term]:
        """The whole bill, and each offer's good and effect. Only words that are due get offers."""
        code = self.code
        wanted = code.let(code(counts.present(self.body, self.due, code.place).expr))
        found = code.listed()
        for index in range(len(self.sources)):
            found = found.joined(self._offers(index, wanted))
        listed = code.let(found)
        ends = code.let(code.up_to(listed.length // _FIELDS).fold("list", lambda n: n * _FIELDS))

        def column(back: int) -> Term:
            return ends.fold("list", lambda end: listed[end - back])

        *lists, goods, effects = map(column, reversed(range(_FIELDS)))
        need = code.counts(self.due)
        return Bill.of(code.let(self.money), need, *map(code.let, lists)), goods, effects

    def _offers(self, index: int, wanted: Term) -> Term:
        code, source = self.code, self.sources[index]

        def of_item(position: Term) -> Term:
            with self.inside(index, position) as (slot, item):
                if source.has("one_of"):
                    goods = code(self.choices(source.goods).expr)
                    found = self._edges(index, position, goods, wanted, None)
                else:
                    held = code(self.amount(source.goods).expr)
                    every = code(counts.every_word(self.body.context, self.type))
                    goods = every if self.wild or self.any else wanted
                    found = code.once(
                        held, lambda h: self._edges(index, position, goods, wanted, h)
                    )
            return code(ex.Let(slot, item, found.expr))

        return self.items(index).positions.fold("flat", of_item)

    def _edges(
        self, index: int, position: Term, goods: Term, wanted: Term, held: Term | None
    ) -> Term:
        """With `held`, each good is a supply of its own. Otherwise they share one unit."""
        code, source = self.code, self.sources[index]

        def edge(good: Term, word: Term) -> Term:
            supply = self.supply(index, position, 0 if held is None else good)
            is_felt = source.is_used_up or source.has("price")
            reluctance = self.among(self.wild, good).pick(2, 1) if self.wild else 1

            def weigh(price: Term) -> Term:
                found = flow.weight(price, reluctance, len(self.table.ids))
                return found if source.is_used_up else (price > 0).pick(found, 0)

            weight = code.once(self.price(source, good), weigh) if is_felt else 0
            units = 1 if held is None else held[good + 1]
            effect = supply if source.is_used_up else self._payee(source)
            return code.listed(supply, word + 1, weight, units, good + 0, effect)

        def of_good(good: Term) -> Term:
            def is_met(word: Term) -> Term:
                return word.equals(good) | self.among(self.any, word) | self.among(self.wild, good)

            if not self.wild and not self.any:
                return edge(good, good)
            return wanted.fold("flat", lambda word: edge(good, word), is_met)

        if held is None and not self.wild and not self.any:
            return goods.fold("flat", of_good, wanted.has)
        return goods.fold("flat", of_good, None if held is None else lambda g: held[g + 1] > 0)

    def among(self, words: tuple[int, ...], word: Term) -> Term:
        return (
            self.code(ex.Const(words, self.word.listed)).has(word) if words else self.code(ex.FALSE)
        )

    def _payee(self, source: Source) -> Term | int:
        """A number below 0, which is equal for sources whose price goes to the same variable."""
        if (node := source.expression("paid_to")) is None:
            return -1
        found = names.resolve(self.body, node)
        if isinstance(found, Typed) or found.family.type != NUMBER:
            wanted = msg("a variable that holds a number")
            raise mismatch(self.body.context, node.at, names.value_of(found).type, wanted)
        return self.code(found.address) * -1 - 2
