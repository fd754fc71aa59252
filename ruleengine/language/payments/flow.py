"""The cheapest way to meet a cost, as a transportation problem, in routines of the core.

A *supply* has some units to give. An *offer* is an edge from a supply to a word of the cost, with a
weight for each unit. A *plan* lists the units that go along each offer. The offers of one supply
share its units, which is how a card makes wood or clay but not both.
"""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.language.payments.terms import Code, Operand, Term

_FAR = 2**30
"""The distance of a word that no supply can reach."""


class Offers(NamedTuple):
    """Parallel lists, with an item for each offer."""

    supply: Term
    word: Term
    """A position in the cost."""
    weight: Term
    """See `weight`. It is 0 only if using the offer changes nothing in the game."""
    units: Term
    """What its supply has left."""


def weight(price: Term, reluctance: Operand, words: int) -> Term:
    """Orders plans by price, then by reluctance (0 to 2), then by the length of a path.

    A path passes each word at most once, which bounds what the lower parts can add up to.
    """
    return (price * (2 * words + 1) + reluctance) * (words + 1)


def price_of(offers: Offers, offer: Term, need: Term) -> Term:
    return offers.weight[offer] // ((need.length * 2 + 1) * (need.length + 1))


def total_price(offers: Offers, plan: Term, need: Term) -> Term:
    return plan.positions.fold("sum", lambda e: plan[e] * price_of(offers, e, need))


def cheapest(code: Code, need: Term, *lists: Term) -> None:
    """Gives the plan of least weight, or an empty list if the cost cannot be met.

    It meets one word at a time, by successive shortest paths.
    """
    offers = Offers(*lists)
    supply, word, weights, _ = offers
    every = code.let(supply.positions)
    wanted = code.let(need.positions.where(lambda w: need[w] > 0))
    code.give(code.listed(), wanted.fold("any", lambda w: ~word.has(w)))
    plan, spare = code.let(every.fold("list", lambda _: 0)), code.let(offers.units)
    with code.each(wanted) as due:
        left = code.let(need[due])
        with code.loop() as meeting:
            code.leave(meeting, left.equals(0))

            def may_serve(e: Term) -> Term:
                def is_diverted(f: Term) -> Term:
                    return (plan[f] > 0) & supply[f].equals(supply[e]) & ~word[f].equals(due)

                return word[e].equals(due) & ((spare[e] > 0) | every.fold("any", is_diverted))

            serving = code.let(every.where(may_serve))
            code.give(code.listed(), serving.length.equals(0))
            last = code.let(serving.fold("least", lambda e: weights[e]))
            path, units = code.let(code.listed(last)), code.let(left)
            # A detour adds weight, so there is none to look for if the lightest offer has units.
            with code.when(spare[last].equals(0)):
                path.set(code.call(_shortest_path, due, need.length, plan, *lists[:3], spare))
                code.give(code.listed(), path.length.equals(0))
                last.set(path[path.length])
                units.set(
                    path.fold("min", lambda e: (e < 0).pick(plan[e * -1], left)).at_most(left)
                )
            units.set(units.at_most(spare[last]))

            def change(e: Term) -> Term:
                return path.has(e).pick(units, path.has(e * -1).pick(units * -1, 0))

            plan.set(every.fold("list", lambda e: plan[e] + change(e)))
            spare.set(
                every.fold("list", lambda e: _after(offers._replace(units=spare), e, last, units))
            )
            left.set(left - units)
    code.give(plan)


def _after(offers: Offers, offer: Term, used: Term, units: Term) -> Term:
    is_same = offers.supply[offer].equals(offers.supply[used])
    return offers.units[offer] - is_same.pick(units, 0)


def _shortest_path(code: Code, due: Term, words: Term, plan: Term, *lists: Term) -> None:
    """Gives the offers to use more and, negated, those to use less, by Bellman and Ford's method.

    The path starts at the word that is due, and ends at an offer whose supply has units left.
    """
    supply, word, weights, spare = Offers(*lists)
    every = code.let(supply.positions)
    used = code.let(every.where(lambda f: plan[f] > 0))
    distance = code.let(code.up_to(words).fold("list", lambda _: _FAR))
    through = code.let(code.listed())

    def detour(f: Term) -> Term:
        return (distance[word[f]] < _FAR).pick(distance[word[f]] - weights[f] + 1, _FAR)

    def shares(e: Term) -> Term:
        return used.where(lambda f: supply[f].equals(supply[e]))

    def length(e: Term) -> Term:
        around = shares(e).fold("list", detour).joined(code.listed(_FAR)).fold("min", lambda d: d)
        further = code.once(around, lambda d: (d < _FAR).pick(d + weights[e], _FAR))
        return (spare[e] > 0).pick(weights[e], further)

    def nearest(w: Term) -> Term:
        found = every.fold("list", lambda e: through[e], lambda e: word[e].equals(w))
        return found.joined(code.listed(_FAR)).fold("min", lambda d: d)

    with code.loop() as relaxing:
        through.set(every.fold("list", length))
        relaxed = code.let(distance.positions.fold("list", nearest))
        code.leave(relaxing, relaxed.equals(distance))
        distance.set(relaxed)
    path = code.let(code.listed())
    code.give(path, distance[due] >= _FAR)
    with code.loop() as tracing:
        more = code.let(every.fold("least", lambda e: through[e], lambda e: word[e].equals(due)))
        path.set(path.joined(code.listed(more)))
        code.leave(tracing, spare[more] > 0)
        less = code.let(shares(more).fold("least", detour))
        path.set(path.joined(code.listed(less * -1)))
        due.set(word[less])
    code.give(path)


def is_payable(code: Code, money: Term, need: Term, *lists: Term) -> None:
    """Gives whether some plan meets the cost for that much money or less."""
    code.give(money >= 0, need.fold("all", lambda n: n.equals(0)))
    plan = code.let(code.call(cheapest, need, *lists))
    code.give((plan.length > 0) & (total_price(Offers(*lists), plan, need) <= money))
