"""Random games whose questions try random steps, for comparing the two engines."""

import yaml

_VALUES = [
    "x",
    "p.gold",
    "count(marks)",
    "sum(marks)",
    "weight(p)",
    "count(p.front)",
    "(deck.top.rank if deck else 0)",
    "(p.front.bottom.rank if p.front else 0)",
    "times_seen(p)",
    "n",
    "count(c in cells if c.side == p)",
    "sum(c.row for c in ray(spot, directions) if c.side == p and c.man in [low, high])",
    "(1 if any(c.side and c.man != low for c in ray(spot, straight)) else 0)",
    "position(first(c in ray(spot, directions) if c.side != p and not c.man) or a1)",
]
_STEPS = [
    "x = (x + {value}) % 4",
    "p.gold = ({value} + 1) % 5",
    "marks += {value} % 3 if count(marks) < 4",
    "marks -= marks.first if marks",
    "marks = shuffled_up(marks)",
    "deal_up_to(deck, p.front, 1)",
    "move(p.front.bottom, deck, 2) if p.front and deck",
    "move((p + 1).front.top, p.front) if (p + 1).front",
    "reveal(deck.top) if deck",
    "cells[({value}) % 16 + 1].side = p",
    "spot = cells[(x + n * 5) % 16 + 1]; spot.man = [low, mid, high, none][n]; spot.side = p",
    "c.side = none for c in cells if c.row == n",
    "remember_position(p)",
    "win(p) if {value} == 9",
    {"say": "{{p}} has {{x}}"},
    {"for": "k in 1..n", "do": "x = (x * 2 + k) % 4"},
]


def _step(random, inner):
    """`inner` is the number of the function that this step may try, if there is one."""
    step, value = random.choice(_STEPS), random.choice(_VALUES)
    if inner is not None and random.random() < 0.3:
        return f"x = try(act{inner}(p + 1, n), {value}) % 4"
    if isinstance(step, dict):
        return {key: text.format() for key, text in step.items()}
    return step.format(value=value)


def game(random):
    acts = {
        f"act{n}(p, n)": [_step(random, n - 1 if n else None) for _ in range(random.randint(3, 6))]
        for n in range(3)
    }
    first, second, third = random.sample(_VALUES, 3)
    turn = [
        "remember_position(p)",
        {
            "ask": "p",
            "choose": {"n": "1..4"},
            "where": f"n == 1 or try(act2(p, n), {first} + {second}) % 3 != 0",
        },
        "total += weight(p) + sum(try(act1(p, n), marks + [x])) + weight(p)",
        f"total += sum(try(act0(p, m), act2(p, n), {third}) for m in marks)",
        "act2(p, n)",
        "total += " + " + ".join(_VALUES[-4:]),
    ]
    rules = {
        "pieces": {"card": {"every": {"rank": "1..4"}, "copies": 2}},
        "zones": {"deck": {"holds": "card", "seen_by": "nobody"}, "player.front": "card"},
        "enums": {"man": ["low", "mid", "high"]},
        "boards": {"cell": {"kind": "squares", "size": 4}},
        "state": {
            "cell.side": "no player",
            "cell.man": "no man",
            "spot": "no cell",
            "x": 0,
            "total": 0,
            "player.gold": 0,
            "marks": "list of number",
        },
        "position": ["x", "player.front", "cell.side"],
        "functions": {
            "weight(p)": "sum(c.rank for c in p.front) + x",
            "shuffled_up(old)": ["marks = [x]", "return take(marks + old, 3)"],
            **acts,
        },
        "triggers": ["after move when to == deck do x = 0"],
        "play": ["shuffle(deck)", {"repeat": 6, "do": {"for": "p in players", "do": turn}}],
        "score": "total + p.gold",
    }
    return yaml.safe_dump(rules, sort_keys=False, width=1000)
