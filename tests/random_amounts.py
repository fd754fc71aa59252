"""Random expressions of amounts, each with its value by Python's `Counter`."""

from collections import Counter

WORDS = ("wood", "clay", "gold")
GAME = """
players: 1
enums:
  good: [wood, clay, gold]
constants:
  hut: 2 wood + 1 clay
pieces:
  card: {every: {kind: goods}, copies: 2}
tables:
  plan:
    fields: {price: amount of good}
    rows:
      - {id: barn, listed: [clay, wood, clay], price: 40 gold + 1 wood}
      - {id: mill, listed: {gold: 2}}
zones:
  box: card
state:
  purse: 3 wood + 5 gold
  two: 2
  favourite: good.clay
  result[1..%d]: amount of good
functions:
  same(x): x
play:
"""
_LEAVES = {
    "hut": Counter(wood=2, clay=1),
    "purse": Counter(wood=3, gold=5),
    "barn.price": Counter(gold=40, wood=1),
    "amount(barn.listed)": Counter(clay=2, wood=1),
    "amount(box)": Counter(wood=2, clay=2, gold=2),
    "(two * favourite)": Counter(clay=2),
    "sum(x.price for x in plans)": Counter(gold=40, wood=1),
    "amount(x.listed for x in plans)": Counter(clay=2, wood=1, gold=2),
    "amount of good": Counter(),
    "1 gold": Counter(gold=1),
}
_LOOSE = {
    "mill.listed": Counter(gold=2),
    "favourite": Counter(clay=1),
    "[good.wood, good.wood]": Counter(wood=2),
    "box": Counter(wood=2, clay=2, gold=2),
}


def expression(chance, depth=3):
    if not depth:
        return chance.choice(list(_LEAVES.items()))
    (a, x), (b, y) = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    (c, z), word = chance.choice(list(_LOOSE.items())), chance.choice(WORDS)
    test, holds = chance.choice(
        [(f"{a} {op} {b}", x_op_y) for op, x_op_y in _comparisons(x, y).items()]
        + [(f"{word} in {a}", x[word] > 0), (a, bool(x)), (f"{a} >= {c}", x >= z)]
    )
    return chance.choice(
        [
            (f"({a} + {b})", x + y),
            (f"({a} - {b})", x - y),
            (f"({a} - {c})", x - z),
            (f"({c} + {a})", z + x),
            (f"min({a}, {b})", x & y),
            (f"max({a}, {c})", x | z),
            (f"({a} * two)", x + x),
            (f"({a} // two)", +Counter({each: n // 2 for each, n in x.items()})),
            (f"(count({a}) * {word})", +Counter({word: x.total()})),
            (f"(({a})[favourite] * {word})", +Counter({word: x["clay"]})),
            (f"(count({a}, {word}) * gold)", +Counter(gold=x[word])),
            (f"amount(distinct({a}))", Counter(set(x))),
            (f"amount(g for g in {a} if g != {word})", x - Counter({word: x[word]})),
            (f"same({a})", x),
            *[(f"({a} if {test} else {b})", x if holds else y)] * 3,
        ]
    )


def _comparisons(x, y):
    return {">=": x >= y, "<=": x <= y, ">": x > y, "<": x < y, "==": x == y, "!=": x != y}


def game(expressions):
    """A game that stores each of them in `result`."""
    steps = (f'  - "result[{n}] = {text}"\n' for n, text in enumerate(expressions, 1))
    return GAME % len(expressions) + "".join(steps)
