"""Random tests on a set of cards, each written for a game and, separately, in Python."""

import operator
from typing import NamedTuple

import yaml


class Card(NamedTuple):
    id: str
    rank: int
    suit: str
    gain: int


_ROWS = [
    (Card("ant", 1, "red", 2), 2),
    (Card("bee", 2, "red", -1), 1),
    (Card("cat", 2, "blue", 0), 3),
    (Card("dog", 3, "blue", -3), 1),
    (Card("eel", 5, "red", 4), 1),
]
HAND = [card for card, copies in _ROWS for _ in range(copies)]

_NUMBERS = {
    "count(s)": len,
    "sum(c.rank for c in s)": lambda s: sum(c.rank for c in s),
    "sum(c.gain for c in s)": lambda s: sum(c.gain for c in s),
    "max(c.rank for c in s)": lambda s: max(c.rank for c in s),
    "min(c.gain for c in s)": lambda s: min(c.gain for c in s),
    "count(c in s if c.suit == red)": lambda s: sum(c.suit == "red" for c in s),
    "count(distinct(c.rank for c in s))": lambda s: len({c.rank for c in s}),
    "count(s, cat)": lambda s: sum(c.id == "cat" for c in s),
    "most_alike(s)": lambda s: max(sum(c.rank == d.rank for d in s) for c in s),
    "span(s)": lambda s: max(c.rank for c in s) - min(c.rank for c in s),
    "s.last.rank": lambda s: s[-1].rank,
    **{str(n): lambda s, n=n: n for n in (1, 2, 3, 6)},
}
_TESTS = {
    "all(c.suit == s.first.suit for c in s)": lambda s: len({c.suit for c in s}) == 1,
    "any(c.gain < 0 for c in s)": lambda s: any(c.gain < 0 for c in s),
    "all(c.rank < 3 for c in s)": lambda s: all(c.rank < 3 for c in s),
    "dog in s": lambda s: any(c.id == "dog" for c in s),
    "is_cheap(s)": lambda s: len(s) == 1 or sum(c.rank for c in s) < 6,
    "(all(c.gain != 0 for c in s) and all(4 // c.gain > 0 for c in s))": lambda s: all(
        c.gain > 0 for c in s
    ),
}
_FUNCTIONS = {
    "most_alike(cs)": "max(count(d in cs if d.rank == c.rank) for c in cs)",
    "span(cs)": "max(c.rank for c in cs) - min(c.rank for c in cs)",
    "is_cheap(cs)": [
        "return true if count(cs) == 1",
        "let n = sum(c.rank for c in cs)",
        "return n < 6",
    ],
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


def _joined(random, operators, first, second):
    op = random.choice(list(operators))
    return f"({first[0]} {op} {second[0]})", lambda s: operators[op](first[1](s), second[1](s))


def _number(random):
    first, second = random.choices(list(_NUMBERS.items()), k=2)
    return _joined(random, _ARITHMETIC, first, second) if random.random() < 0.3 else first


def condition(random, depth=2):
    """A `where` on the set `s`, and the same as a function of a tuple of `Card`s."""
    form = random.choice(
        ["compare"] * 2 + ["plain"] + ["logic", "logic", "not", "if"] * bool(depth)
    )
    if form == "compare":
        return _joined(random, _COMPARISONS, _number(random), _number(random))
    if form == "plain":
        return random.choice(list(_TESTS.items()))
    a, b, c = (condition(random, depth - 1) for _ in range(3))
    if form == "logic":
        return _joined(random, {"and": operator.and_, "or": operator.or_}, a, b)
    if form == "not":
        return f"(not {a[0]})", lambda s: not a[1](s)
    return f"({a[0]} if {b[0]} else {c[0]})", lambda s: a[1](s) if b[1](s) else c[1](s)


def game(answers, rounds=1):
    """One player gives one of these answers, and scores for each card in `s`."""
    rows = [{**card._asdict(), "copies": copies} for card, copies in _ROWS]
    do = "total = (total * 3 + sum(c.rank for c in s)) % 1000"
    answers = {name: {**answer, "do": do} for name, answer in answers.items()}
    ask = {"ask": "players.first", "answers": answers, "optional": True}
    rules = {
        "enums": {"suit": ["red", "blue"]},
        "pieces": {"card": {"rows": rows}},
        "zones": {"hand": "card"},
        "state": {"total": 0},
        "functions": _FUNCTIONS,
        "play": {"repeat": rounds, "do": ask},
        "score": "total",
    }
    return yaml.safe_dump(rules, sort_keys=False, width=1000)
