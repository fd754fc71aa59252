"""A Hypothesis strategy for games full of loops over a board, which the optimiser rewrites.

Forms are written as in `random_games`. `$c` is a cell, `$d` a way, `$p` a player and `$n` a number.
A `maybe` is a cell or none, so a few forms fault.
"""

import itertools
import json
import re

import yaml
from hypothesis import strategies as st

_TYPE_OF_NAME = {"c": "cell", "d": "way", "p": "player", "n": "num"}
_LEAVES = {
    "cell": ["a1", "b2", "focus"],
    "maybe": ["marked", "route.first"],
    "way": ["up", "across"],
    "player": ["chief", "players.last"],
    "num": ["1", "2", "0", "pot"],
    "bool": ["(pot > 1)", "true"],
    "cells": ["cells", "cells", "route"],
}
_TESTS = [
    *("(CELL.side == <player>)", "(CELL.side != <cell>.side)", "(not CELL.side)", "CELL.lit"),
    *("(CELL.man == tower)", "(CELL.man in [tower, scout])", "(CELL != <maybe>)", "(not CELL.lit)"),
    *("<player>.mark[CELL]", "(CELL in <cells>)", "(CELL not in route)", "sees(<cell>, CELL)"),
    *("sees(CELL, <cell>)", "(gap(CELL, <cell>) <= <num>)", "(CELL.row * <num> % 3 == 1)"),
    *("(CELL.column == <cell>.column)", "any(traps(<player>, CELL, d0) for d0 in ways)"),
    *("(TEST and TEST)", "(TEST and TEST)", "(TEST or TEST)", "(not TEST)", "(TEST and <bool>)"),
    *(
        "(strength(<player>, <num>) > CELL.row)",
        "any(flanks(<player>, CELL, d1) for d1 in straight)",
    ),
]
_RISKY_TESTS = ["(hop(CELL, <way>, 1).lit)", "(7 // (CELL.row + pot - 9) > 1)", "marked.lit"]
_FORMS = {
    "cell": ["(<maybe> or <cell>)", "(<cell> if <bool> else <cell>)"],
    "maybe": [
        *("hop(<cell>, <way>, <num>)", "first($c in <cells> if <test $c>)", "<cells>[<num> + pot]"),
        *("with_most(gap($c, <cell>) for $c in <cells> if <test $c>)", "last(<cells>)"),
    ],
    "way": ["(<way> if <bool> else back)"],
    "player": ["(<player> + 1)", "(<cell>.side or <player>)"],
    "num": [
        *("count($c in <cells> if <test $c>)", "count(<cells>)", "gap(<cell>, <cell>)"),
        *("sum(<num $c> for $c in <cells> if <test $c>)", "strength(<player>, <num>)"),
        *("(max($n in 1..9 if strength(<player>, $n) > <num>) or 0)", "(<num> - <num>)"),
        *("(strength(chief, 2) + strength(chief, 2) * <num> % 5)", "<cell>.row", "(<num> % 4)"),
        "(min(<num $c> for $c in <cells>) or <num>)",
    ],
    "bool": [
        *("any(<test $c> for $c in <cells>)", "all(<test $c> for $c in <cells> if <test $c>)"),
        *("(count(<cells>) > 0)", "(not <cells>)", "(<maybe> in <cells>)", "(<num> < <num>)"),
        "any(<test $c> for $d in ways for $c in line(<cell>, $d))",
    ],
    "cells": [
        *("[$c in cells if <test $c>]", "[$c in <cells> if <test $c>]", "army(<player>)"),
        *("<cell>.neighbours", "chain(<cell>)", "line(<cell>, <way>)", "near(<cell>)"),
        "[$c for $p in players for $c in army($p) if <test $c $p>]",
        "[(hop($c, <way>, 1) or $c) for $c in <cells>]",
    ],
}
_STEPS = [
    *("pot = <num> % 7", "focus = <cell>", "marked = <maybe>", "route = take(<cells>, 5)"),
    *("$c.lit = not $c.lit for $c in take(<cells>, 3)", "chief = <player>"),
    "let $c = <cell>; $c.side = <player>; pot = <num $c> % 5; $c.man = scout",
    "let $c = <cell>; $c.side = none; $c.man = none; chief.mark[$c] = <bool $c>",
    "pot = 1 if try(put(<player>, <cell>), <bool>) else count(army(chief)) % 5",
    "pot = count($c in take(<cells>, 4) if try(put(chief, $c), <test $c>))",
    {"ask": "<player>", "choose": {"$c": "<cells>"}, "optional": True, "then": "put(chief, $c)"},
    {
        "ask": "<player>",
        "choose": {"$c": "take(<cells>, 3)", "$n": "1..9"},
        "where": "<test $c $n>",
        "optional": True,
        "then": "$c.lit = true; pot = $n",
    },
    {
        "together": "me in players",
        "do": ["let $c = choose(me, take(<cells>, 3) + a1)", "me.mark[$c] = <bool $c>"],
    },
]
_FUNCTIONS = {
    "hop(c, d, k)": "cell[c.column + k * d.dx, c.row + k * d.dy]",
    "gap(a, b)": "max(abs(a.column - b.column), abs(a.row - b.row))",
    "line(c, d)": "[hop(c, d, k) or c for k in 1..3 if hop(c, d, k)]",
    "near(c)": "[x in c.neighbours if x.row != c.row or x.column > c.column]",
    "army(p)": "[c in cells if c.side == p]",
    "strength(p, n)": "count(c in army(p) if c.row + c.column > n)",
    "run(p, c, d)": "first(k in 1..9 if not hop(c, d, k) or hop(c, d, k).side != p + 1)",
    "traps(p, c, d)": (
        "run(p, c, d) > 1 and hop(c, d, run(p, c, d)) and hop(c, d, run(p, c, d)).side == p"
    ),
    "flanks(p, c, d)": [
        "let stop = first(x in ray(c, d) if x.side != p)",
        "return stop and stop.lit and stop != step(c, d)",
    ],
    "sees(s, t)": [
        "let far = gap(s, t)",
        "return far == 1 if s.man == scout",
        "return s.row == t.row and not t.lit if s.man == tower",
        "return far == 2 and t.side != s.side",
    ],
    "chain(c)": [
        *("let found = [c]", "let i = 1"),
        {
            "while": "i <= count(found)",
            "do": "found += [x in near(found[i]) if x.side == c.side and x not in found]; i += 1",
        },
        "return found",
    ],
    "put(p, c)": "c.side = p; c.man = tower; c.lit = false",
}


class _Writer:
    def __init__(self, draw, is_risky):
        self._draw, self._count = draw, itertools.count(2)
        self._tests = _TESTS + _RISKY_TESTS * is_risky

    def pick(self, choices):
        return choices[self._draw(st.integers(0, len(choices) - 1))]

    def written(self, form, names=(), depth=3):
        fresh = {letter: f"{letter}{next(self._count)}" for letter in _TYPE_OF_NAME}
        text = re.sub(r"\$(\w)", lambda found: fresh[found[1]], form)
        return re.sub(
            r"<([a-z]+)((?: \w+)*)>",
            lambda found: self._hole(found[1], (*found[2].split(), *names), depth - 1),
            text,
        )

    def _hole(self, type_, names, depth):
        if type_ == "test":
            form = self.pick(self._tests if depth >= 0 else self._tests[:4])
            form = re.sub("TEST", lambda _: f"<test {names[0]}>", form)
            return self.written(form.replace("CELL", names[0]), names, depth)
        own = [name for name in names if _TYPE_OF_NAME[name[0]] == type_]
        if depth <= 0 or self.pick((True, False, False)):
            return self.pick(own * 3 + _LEAVES[type_])
        return self.written(self.pick(_FORMS[type_]), names, depth)

    def step(self):
        form = self.pick(_STEPS)
        if isinstance(form, str):
            return self.written(form)
        return json.loads(self.written(json.dumps(form)))


@st.composite
def games(draw):
    writer = _Writer(draw, is_risky=draw(st.integers(0, 3)) == 3)
    columns, rows = writer.pick([(4, 3), (5, 4), (9, 8), (8, 8)])
    ways = {"up": (0, 1), "across": (1, 0), "back": (-1, -1), "leap": (2, -1)}
    ways |= {"sink": (0, -1), "slant": (1, 1)}
    scatter = "c.side = players[roll(3)]; c.man = [tower, scout][roll(3)]; c.lit = roll(3) == 1"
    rules = {
        "players": writer.pick([2, 3]),
        "enums": {"man": ["tower", "scout", "cart"]},
        "boards": {"cell": {"kind": "squares", "columns": columns, "rows": rows}},
        "tables": {"way": {"rows": [{"id": n, "dx": x, "dy": y} for n, (x, y) in ways.items()]}},
        "state": {
            "cell.side": "no player",
            "cell.man": "no man",
            "cell.lit": False,
            "player.mark[cell]": False,
            "route": "list of cell",
            "marked": "no cell",
            "focus": "c2",
            "chief": "players.first",
            "pot": 0,
        },
        "functions": _FUNCTIONS,
        "play": [
            {"for": "c in cells", "do": scatter},
            {"repeat": 2, "do": [writer.step() for _ in range(8)] + ["pot += choose(chief, 0..1)"]},
        ],
        "score": "pot + count(army(p))",
    }
    return yaml.safe_dump(rules, width=1000, sort_keys=False)
