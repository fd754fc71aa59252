"""A game that deals a random cost and random means, and what brute force says of each deal."""

from collections import Counter
from itertools import product
from typing import NamedTuple

GOODS = ("wood", "clay", "ore", "gold", "anything")

GAME = """
players: 1
enums:
  good: [wood, clay, ore, gold, anything]
tables:
  mine:
    rows:
      - {id: pit, makes: [wood, clay], rent: 0}
      - {id: shaft, makes: [clay, ore], rent: 0}
      - {id: quarry, makes: [wood, ore], rent: 1}
  land:
    rows: [{id: wold, makes: [wood, ore]}, {id: marsh, makes: [wood, clay]}]
  shop:
    rows: [{id: east}, {id: west}]
state:
  cost: amount of good
  purse: amount of good
  city: amount of good
  shop.stock: amount of good
  shop.rate: amount of good
  shop.till: 0
  mine.open: false
  land.ready: false
  coins: 0
  able: false
payments:
  goods:
    wild: gold
    any: anything
    money: coins
    ask: true
    sources:
      purse: {spend: purse}
      city: {use: city}
      mine: {for: m in mines if m.open, one_of: m.makes, price: m.rent * position(good)}
      land: {for: l in lands if l.ready, one_of: l.makes, do: l.ready = false}
      shop: {for: s in shops, use: s.stock, price: "s.rate[good]", paid_to: s.till}
functions:
  few(): roll([0, 0, 0, 1, 1, 2])
  some(): few * wood + few * clay + few * ore
  rare(): roll([0, 0, 0, 1])
play:
  - cost = some + rare * anything; purse = rare * wood + rare * clay + rare * gold
  - city = rare * ore; coins = roll(7) - 1
  - s.stock = min(some, some) for s in shops
  - s.rate = roll(3) * wood + roll(2) * clay + 2 ore for s in shops
  - m.open = roll(2) == 1 for m in mines
  - l.ready = roll(3) == 1 for l in lands
  - able = can_pay(players.first, cost)
  - {ask: players.first, prompt: Go on?, then: nothing}
  - pay(players.first, cost) if able
"""
_MAKES = {
    "pit": ("wood", "clay"),
    "shaft": ("clay", "ore"),
    "quarry": ("wood", "ore"),
    "wold": ("wood", "ore"),
    "marsh": ("wood", "clay"),
}


class Way(NamedTuple):
    """One way to get one unit."""

    supply: str
    good: str
    price: int
    changes: tuple[tuple[str, int], ...]


def values(state):
    return {key: each.value.data for key, each in state.observe(0).values.items()}


def _ways(held):
    """Every way, and how many units each supply has."""
    ways, units = [], {}

    def add(supply, count, good, price, *changes):
        units[supply] = count
        ways.extend([Way(supply, good, price, (*changes, ("coins", -price)))] * bool(count))

    for good in GOODS:
        add(f"purse {good}", held[f"purse[{good}]"], good, 0, (f"purse[{good}]", -1))
        add(f"city {good}", held[f"city[{good}]"], good, 0)
        for shop in ("east", "west"):
            price = held[f"{shop}.rate[{good}]"]
            add(
                f"{shop} {good}",
                held[f"{shop}.stock[{good}]"],
                good,
                price,
                (f"{shop}.till", price),
            )
    for name, makes in _MAKES.items():
        for good in makes:
            if f"{name}.ready" in held:
                add(name, held[f"{name}.ready"], good, 0, (f"{name}.ready", -1))
            else:
                add(name, held[f"{name}.open"], good, (name == "quarry") * (GOODS.index(good) + 1))
    return ways, units


def outcomes(held):
    """What each way of paying changes, of those that give up no more units than they must."""
    ways, units = _ways(held)
    due = [good for good in GOODS for _ in range(held[f"cost[{good}]"])]
    fitting = [
        [w for w in ways if good in (w.good, "anything") or w.good == "gold"] for good in due
    ]
    found = []
    for plan in product(*fitting):
        drawn = Counter(way.supply for way in plan)
        if sum(way.price for way in plan) > held["coins"] or any(
            drawn[s] > units[s] for s in drawn
        ):
            continue
        changes = Counter()
        for name, step in (change for way in plan for change in way.changes):
            changes[name] += step
        given_up = sum(any(step for _, step in way.changes) for way in plan)
        found.append((given_up, frozenset((name, n) for name, n in changes.items() if n)))
    fewest = min((count for count, _ in found), default=0)
    return {changes for count, changes in found if count == fewest}


def reached(state, before):
    """What each way of answering changes, from here to the end of the game."""
    if state.is_over:
        after = values(state)
        return {frozenset((k, after[k] - before[k]) for k in after if after[k] != before[k])}
    found = set()
    for action in state.legal_actions(0):
        following = state.clone()
        following.apply(0, action)
        found |= reached(following, before)
    return found
