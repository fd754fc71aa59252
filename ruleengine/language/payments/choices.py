"""Which parts of a payment are the payer's to choose, as routines of the core.

A plan is *thrifty* if it takes all that it can from the supplies that cost nothing and are not used
up. Dropping what is needless from any plan gives a thrifty one that is no dearer, since the sets of
units that those supplies can meet form a matroid. Only thrifty plans are offered.
"""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.language.payments import flow
from ruleengine.language.payments.flow import Offers
from ruleengine.language.payments.terms import Code, Operand, Term


class Bill(NamedTuple):
    """What is left to pay, and what is left to pay it with."""

    money: Term
    need: Term
    offers: Offers

    @classmethod
    def of(cls, money: Term, need: Term, *lists: Term) -> Bill:
        return cls(money, need, Offers(*lists))

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.money, self.need, *self.offers

    def after(self, plan: Term) -> Bill:
        """Once a part of it is paid."""
        code, (supply, word, _, units) = plan.code, self.offers

        def used(among: Term, wanted: Term) -> Term:
            return plan.positions.fold("sum", lambda e: plan[e], lambda e: among[e].equals(wanted))

        need = self.need.positions.fold("list", lambda w: self.need[w] - used(word, w))
        left = plan.positions.fold("list", lambda e: units[e] - used(supply, supply[e]))
        money = self.money - flow.total_price(self.offers, plan, self.need)
        return Bill(code.let(money), code.let(need), self.offers._replace(units=code.let(left)))

    def only(self, offer: Term, units: Operand) -> Term:
        """The plan that uses one offer."""
        return self.offers.word.positions.fold("list", lambda e: e.equals(offer).pick(units, 0))

    def is_payable(self, **changes: Term) -> Term:
        changed = self._replace(offers=self.offers._replace(**changes))
        return self.money.code.call(flow.is_payable, *changed.arguments)

    def plan(self) -> Term:
        """The cheapest plan, less the offers that change nothing."""
        code, weights = self.money.code, self.offers.weight
        whole = code.let(code.call(flow.cheapest, self.need, *self.offers))

        def units(e: Term) -> Term:
            return ((weights[e] > 0) & (whole.length > 0)).pick(whole[e], 0)

        return code.let(weights.positions.fold("list", units))


def size(plan: Term) -> Term:
    return plan.fold("sum", lambda units: units)


def picks(code: Code, *arguments: Term) -> None:
    """Gives the offers that some thrifty plan uses, of those that change something."""
    bill = Bill.of(*arguments)
    _, word, weights, units = bill.offers
    plan = bill.plan()
    found, count = code.let(code.listed()), code.let(size(plan))
    code.give(found, count.equals(0))
    usable = word.positions.where(
        lambda e: (weights[e] > 0) & (units[e] > 0) & (bill.need[word[e]] > 0)
    )
    with code.each(usable) as offer:
        is_sound = code.let(plan[offer] > 0)
        with code.when(~is_sound):
            rest = bill.after(code.let(bill.only(offer, 1)))
            with code.when(rest.is_payable()):
                is_sound.set(size(rest.plan()) < count)
        with code.when(is_sound):
            found.set(found.joined(code.listed(offer)))
    code.give(found)


def certain(code: Code, effect: Term, *arguments: Term) -> None:
    """Gives the part of the payment that is not a matter of choice: all of it, if none is.

    Offers with the same `effect` and weight change the game in the same way.
    """
    bill = Bill.of(*arguments)
    supply, word, weights, units = bill.offers
    plan = bill.plan()
    used = code.let(plan.positions.where(lambda e: plan[e] > 0))
    code.give(plan, used.length.equals(0))
    choices = code.let(code.call(picks, *arguments))

    def is_alike(e: Term, f: Term) -> Term:
        return effect[e].equals(effect[f]) & weights[e].equals(weights[f])

    code.give(plan, choices.fold("all", lambda e: is_alike(e, used[1])))

    def has_one_effect(e: Term) -> Term:
        return choices.fold("all", lambda f: is_alike(e, f), lambda f: supply[f].equals(supply[e]))

    def can_be_spared(e: Term) -> Term:
        def limit(f: Term) -> Term:
            drawn = used.fold("sum", lambda g: plan[g], lambda g: supply[g].equals(supply[e]))
            return supply[f].equals(supply[e]).pick(drawn - 1, units[f])

        return bill.is_payable(units=plan.positions.fold("list", limit))

    code.give(plan, used.fold("all", lambda e: has_one_effect(e) & ~can_be_spared(e)))
    least = code.let(code.listed())
    with code.each(plan.positions) as offer:
        # The numbers of units that an offer can carry form a range, so its low end is bisected.
        low, high = code.let(0), code.let(plan[offer])
        with code.loop() as halving:
            code.leave(halving, low >= high)
            middle = code.let((low + high) // 2)
            rest = bill.after(code.let(bill.only(offer, middle)))
            closed = word.positions.fold("list", lambda e: e.equals(offer).pick(0, word[e]))
            will_do = code.let(rest.is_payable(word=closed))
            high.set(will_do.pick(middle, high))
            low.set(will_do.pick(low, middle + 1))
        least.set(least.joined(code.listed(low)))
    code.give(least)
