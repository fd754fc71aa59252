"""A Hypothesis strategy for well-typed games.

In a form, `<type>` stands for any form of that type. `$n` is a fresh name, whose letter gives its
type, and `<type $n>` may use it.
"""

import itertools
import re

import yaml
from hypothesis import strategies as st

_TYPE_OF_NAME = {"n": "num", "c": "card", "p": "player", "k": "colour", "l": "nums"}
_LEAVES = {
    "num": ["2", "0", "1", "(-3)", "7", "pot", "size", "count(deck)", "chief.gold", "sum(log)"],
    "bool": ["true", "false", "flag", "(pot > 1)"],
    "player": ["chief", "players.first", "players.last"],
    "colour": ["red", "blue", "trump"],
    "card": ["cards.first", "cards.last", "(deck.top or cards.first)"],
    "zone": ["deck", "pile", "chief.hand"],
    "nums": ["log", "[3, 1, 3]", "(1..size)", "chief.notes"],
    "cards": ["[c0 for c0 in deck]", "[c0 for c0 in chief.hand]", "cards"],
    "players": ["players", "others(chief)"],
}
_FORMS = {
    "num": [
        *("(<num> + <num>)", "(<num> - <num>)", "(<num> * (<num> % 9))", "(-<num>)"),
        *("(<num> // (<num> * 2 + 1))", "(<num> % (<num> * 2 - 1))", "abs(<num>)"),
        *("min(<num>, <num>)", "max(<num>, <num>)", "(<num> if <bool> else <num>)"),
        *("sum(<num $n> for $n in <nums> if <bool $n>)", "count($c in <cards> if <bool $c>)"),
        *("(min(<nums>) or <num>)", "(max(<num $p> for $p in <players>) or <num>)"),
        *("(first($n in <nums> if <bool $n>) or 5)", "(last(<nums>) or <num>)"),
        *("(<nums>[<num> + pot % 2] or 4)", "position(<num>, <nums>)", "count(<nums>, <num>)"),
        *("<card>.value", "<card>.wear", "<player>.gold", "<player>.bid", "tally[<colour>]"),
        *("position(<card>)", "count(<zone>)", "<card>.points", "weigh(<player>)"),
        *("fold_up(<nums>, <num> % 4)", "count(lines(cell[1 + <num> % 3, 2], 2))"),
        *("twice(<num>)", "sign(<num>)", "owned(<player>)", "next_up(<nums>, <num>)"),
    ],
    "bool": [
        *("(<num> < <num>)", "(<num> <= <num>)", "(<num> > <num>)", "(<num> >= <num>)"),
        *("(<colour> == <colour>)", "(<player> != <player>)", "(<nums> == <nums>)"),
        *("(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<num> in <nums>)"),
        *("any(<bool $c> for $c in <cards>)", "all(<bool $n> for $n in <nums>)"),
        *("(<card> in <zone>)", "(holder(<card>) == <player>)", "(<nums> != <nums>)"),
        *("(<zone>.top != none and true)", "(<card> not in <zone>)", "(<zone>.top in pile)"),
        *("(<zone>.top not in chief.hand)", "holds(<player>, <card>)"),
    ],
    "player": [
        *("(<player> + <num>)", "(holder(<card>) or <player>)", "owner(pawns.last)"),
        "(with_most(<num $p> for $p in <players>) or chief)",
    ],
    "colour": ["<card>.colour", "(<colour> if <bool> else <colour>)"],
    "card": [
        *(
            "(<zone>.top or <card>)",
            "(bottom(<zone>) or <card>)",
            "(<cards>[<num> + pot % 2] or <card>)",
        ),
        "(with_least(<num $c> for $c in <cards>) or <card>)",
    ],
    "zone": ["<player>.hand", "(<zone> if <bool> else <zone>)", "zone(<card>)", "<player>.table"],
    "nums": [
        *("[<num>, <num>]", "((<num> % 3)..(<num> % 6))", "(<nums> + <nums>)", "(<nums> - <nums>)"),
        *("[<num $c> for $c in <cards>]", "[$n for $n in <nums> if <bool $n>]", "sorted(<nums>)"),
        *("[<num $n $p> for $n in <nums> for $p in <players>]", "(<nums> or <nums>)"),
        *("reversed(<nums>)", "distinct(<nums>)", "take(<nums>, <num> % 4)", "<player>.notes"),
        *("(<nums> if <bool> else <nums>)", "<card>.pips", "ranks(<player>)", "evens(<nums>)"),
    ],
    "cards": [
        *("[$c for $c in <zone> if <bool $c>]", "sorted_by(<num $c> for $c in <cards>)"),
        *("(<cards> or <cards>)", "(<cards> - <card>)", "take(<cards>, 3)"),
    ],
    "players": ["players_from(<player>)", "[$p for $p in <players> if <bool $p>]"],
}
_CALLS = re.compile(r"points|weigh|fold_up|ranks|evens|twice|sign|owned|next_up|holds")
_SIMPLE_STEPS = [
    *("pot = <num> % 100", "flag = <bool>", "chief = <player>", "trump = <colour>"),
    *("log = take(<nums>, 6)", "let $p = <player>; $p.notes = take(<nums $p>, 4)"),
    *("tally[<colour>] += <num> % 5", "let $c = <card>; $c.wear = <num $c> % 2"),
    *("move(<card>, <zone>)", "move_under(take(<cards>, 2), <zone>)", "shuffle(<zone>)"),
    *("deal_up_to(deck, <player>.hand, 2, pile)", "reveal(<cards>)", "look(<player>, chief.bid)"),
    "reveal($c.colour) for $c in <zone>; look(<player>, cards.last.colour == trump)",
    *(
        "pot += roll(6) + roll(<nums> + [1])",
        "gain(<player>, <num> % 4)",
        "<card>.effect(<player>)",
    ),
    *(
        "log = take(dive(<player>, take(<nums>, 2)), 5)",
        "pot = choose(<player>, <nums> + [0]) % 50",
    ),
    "let $l = <nums>; log = take(<nums $l>, 3); $l = <nums $l>; pot = sum($l) % 30",
    "let $n = <num>; pot = 3; $n = <num $n>; pot += $n % 7",
    "move(choose_some(<player>, <zone>, 0, 2), pile)",
    "pot = (owned(<player>) + next_up(<nums>, pot % 4) + sign(<num>)) % 30",
    "flag = holds(<player>, <card>) or weigh(<player>) > weigh(chief)",
    "let $l = take(<nums>, 7); log = left_over($l, sets($l, 2, 0) + runs($l, 2..4, <num>))",
    "log = [count(m) for m in best_melds(<num $c> for $c in <zone>, combinations(pile, 2))]",
    "log = max([$c.value for $c in g] for g in group_by(x.colour for x in <zone>))",
    "flag = keys(<colour>, -<nums>) < keys(trump, <nums>) or <nums> >= log",
    "log = group(<num> % 6, [$n + 2, <num $n> % 7] for $n in 0..5 if <bool $n>)",
    "pot = distance(a1, cell[3, 2], abs(<num> + x.row) % 4 for x in cells if x != b1) or 0",
    "pot = longest_trail(x in cells if x.column != <num> % 4)",
    {"say": "{<num>}"},
]
_OWN_STEPS = [
    *("me.bid = choose(me, <nums> + [1]) % 6", "me.gold = <num> % 20", "gain(me, <num> % 3)"),
    *("me.notes = take(<nums>, 4)", "move(choose(me, me.hand), me.table) if me.hand"),
    *("move_under(me.table, me.hand) if agrees(me)", "reveal(me.bid)"),
    "reveal($c.colour == red) for $c in me.hand",
    "$c.wear = <num $c> % 3 for $c in me.hand",
    *("pot = (pot + <num>) % 40", "<player>.gold += <num> % 3", "log -= <num>"),
    *("move(me.hand, (me + 1).hand)", "move(choose(me, me.hand), <zone>) if me.hand"),
    *("deal_up_to(deck, me.hand, 2)", "let $c = <card>; $c.wear = ($c.wear + 1) % 3"),
    "afterwards(<card>.effect(me))",
]
_COMPOUND_STEPS = [
    {"if": "<bool>", "then": "<steps>", "else": "<steps>"},
    {"for": "$n in take(<nums>, 3) if <bool $n>", "do": "<steps $n>"},
    {"repeat": 2, "do": [{"do": "<steps>"}, "break if <bool>", "continue if <bool>", "pot += 1"]},
    {"together": "me in <players>", "do": "<own me>"},
    {"together": "me in players", "do": "<own me>"},
    {"ask": "<player>", "choose": {"$n": "<nums>"}, "where": "<bool $n>", "optional": True},
    {"ask": "<player>", "then": "<steps>", "else": "<steps>", "secret": True},
    {"ask": "<player>", "choose": {"$c": "<zone>"}, "look": True, "optional": True},
    {
        "ask": "<player>",
        "choose": {"$c": "<cards>", "$n": "<nums $c>"},
        "where": "<bool $c $n>",
        "optional": True,
        "then": "<steps $c $n>",
    },
    {
        "ask": "<player>",
        "answers": {
            "low": {"if": "<bool>", "choose": {"$k": "colours"}, "do": "<steps $k>"},
            "high": {"choose": {"$n": "1..3"}, "range": {"$n": "0..3"}, "do": "<steps $n>"},
        },
    },
]
_RISKS = [
    "nothing",
    "pot = 9 // ((<num> + pot) % 7)",
    "pot = (roll(3) - 1) * 1073741824 % 10",
    "pot = <zone>.top.value",
    "pot = partial(<num>)",
    "pot = choose(chief, <nums>)",
    "end sudden if <bool>",
    {"together": "me in players", "do": "move(<card me>, me.hand) if agrees(me)"},
]
_SKELETON = {
    "format": 1,
    "name": "Random",
    "options": {"size": {"default": 3, "min": 1, "max": 5}},
    "enums": {"colour": ["red", "green", "blue"]},
    "grids": {"cell": {"columns": 3, "rows": 3}},
    "pieces": {
        "card": {
            "fields": {"effect(user)": "nothing", "points()": "this.value"},
            "rows": [
                {"id": "ant", "copies": 3, "colour": "red", "value": 1, "pips": [1]},
                {"id": "bee", "copies": 2, "colour": "blue", "value": 5, "pips": [2, 4, 2]}
                | {"effect": "user.gold += 1", "triggers": "modify value in hand to value + 1"},
                {"id": "cat", "copies": 4, "colour": "green", "value": 2, "pips": [6, 0]}
                | {"points": "this.wear + pot", "effect": "pot += choose(user, 1..2)"},
            ],
        },
        "pawn": {"per": "player"},
    },
    "zones": {
        "deck": {"holds": "card", "seen_by": "nobody"},
        "pile": "card",
        "player.hand": {"holds": "card", "seen_by": "owner"},
        "player.table": "card",
        "player.home": "pawn",
    },
    "state": {
        "pot": 0,
        "flag": False,
        "chief": "players.first",
        "trump": "red",
        "log": [2],
        "player.gold": 1,
        "player.notes": [0],
        "card.wear": 0,
        "tally[colour]": 0,
        "player.bid": {"start": 0, "seen_by": "owner", "values": "0..5"},
    },
}
_FUNCTIONS = {
    "weigh(p1)": "sum(<num $c p1> for $c in p1.hand) % 40",
    "ranks(p1)": "[<num $c p1> for $c in p1.hand]",
    "evens(l1)": ["let l2 = take(l1, 0)", "l2 += $n for $n in l1 if $n % 2 == 0", "return l2"],
    "fold_up(l1, n1)": ["return sum(l1) if n1 <= 0", "return fold_up(l1 + [<num n1>], n1 - 1)"],
    "twice(n1)": "n1 % 50 + sum(<num $n n1> % 9 for $n in [n1, 1])",
    "sign(n1)": ["return -1 if n1 < 0", "return 1 if <bool n1>", "return 0"],
    "owned(p1)": "count(w for w in pawns if owner(w) == p1 and w in chief.home)",
    "next_up(l1, n1)": "min(n2 for n2 in l1 if n2 >= n1) or 0",
    "holds(p1, c1)": "c1 in p1.hand or twice(c1.value) > 9",
    "partial(n1)": ["return n1 % 9 if n1 != 2"],
    "gain(p1, n1)": "p1.gold += n1",
    "dive(p1, l1)": [
        "let n1 = choose(p1, 0..2)",
        "return l1 if n1 == 0 or count(l1) > 3",
        "return dive(p1 + 1, l1 + [n1]) + [<num n1 l1>]",
    ],
}
_ENDING = {
    "invariants": {"no card is lost": "count(cards) == 9"},
    "triggers": [{"after": "gain", "when": "<bool p1 n1>", "do": "pot += choose(p1, 0..1)"}],
    "score": "<num p>",
    "endings": {"sudden": {"among": "<players>", "rank": [{"fewest": "<num p>"}]}}
    | {"over": {"rank": [{"most": "<num p>"}, {"most": "p.gold"}]}},
    "metrics": {"figure": "<num> + pot"},
}


class _Author:
    def __init__(self, draw):
        self.draw, self.numbers, self.may_call = draw, itertools.count(10), True

    def fill(self, form, scope=(), depth=2, suffix=None):
        suffix = suffix or str(next(self.numbers))
        if isinstance(form, dict):
            return {
                re.sub(r"\$(\w)", rf"\g<1>{suffix}", key): self.fill(part, scope, depth, suffix)
                for key, part in form.items()
            }
        if isinstance(form, list):
            return [self.fill(part, scope, depth, suffix) for part in form]
        if not isinstance(form, str):
            return form
        form = re.sub(r"\$(\w)", rf"\g<1>{suffix}", form)
        if block := re.fullmatch(r"<(steps|own)([\w ]*)>", form):
            own = block[1] == "own"
            forms = st.sampled_from(_OWN_STEPS if own else _SIMPLE_STEPS)
            steps = self.draw(st.lists(forms, min_size=1 + 2 * own, max_size=2 + 2 * own))
            return [self.fill(step, (*scope, *block[2].split()), 1) for step in steps]
        return re.sub(r"<(\w[\w ]*)>", lambda m: self.expression(m[1].split(), scope, depth), form)

    def expression(self, words, scope, depth):
        wanted, scope = words[0], (*scope, *words[1:])
        names = [n for n in scope if _TYPE_OF_NAME.get(n[0], "player") == wanted]
        forms = [form for form in _FORMS[wanted] if self.may_call or not _CALLS.search(form)]
        leaves = names * 4 + _LEAVES[wanted]
        form = self.draw(st.sampled_from(forms + names * 2 + leaves[-2:] if depth else leaves))
        return self.fill(form.replace("c0", "$c"), scope, depth - 1)


@st.composite
def games(draw):
    """The text of a game that has every form of step, in some order."""
    author = _Author(draw)
    steps = draw(st.permutations(_SIMPLE_STEPS + _COMPOUND_STEPS))
    play = ["shuffle(deck); deal(deck, p.hand, 2) for p in players"]
    play += [author.fill(step) for step in (*steps, draw(st.sampled_from(_RISKS)))]
    game = {**_SKELETON, "players": draw(st.integers(2, 3)), "play": [*play, "end over"]}
    game |= author.fill(_ENDING, depth=1) | draw(st.sampled_from([{}, {"payoff": "score"}]))
    author.may_call = False
    game["functions"] = author.fill(_FUNCTIONS, depth=1)
    return yaml.safe_dump(game, sort_keys=False, width=1000)
