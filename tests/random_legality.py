"""A Hypothesis strategy for turns of `inference_support.TRICKS`, with random rules of play.

In a form, `<type>` stands for any form of that type. `$` is the card that a test is about, and `@`
a fresh name for one. Many forms read secrets, of which nothing may be concluded.
"""

import itertools
import re

from hypothesis import strategies as st

_LEAVES = {
    "cards": ["following(p)", "trumps(p)", "[z for z in p.hand]"],
    "test": [
        *("follows($)", "$.suit == hearts", "$.rank == 1", "beats($)", "$.suit == led"),
        *("$.rank > count(trick)", "$.rank + p.bid > 2", "$.worn", "$.rank == limit"),
        *("$.suit == (trick.top or $).suit", "$.rank * 2 - count(played) > 2"),
    ],
    "fact": [
        *("can_follow(p)", "trick", "p.bid == 1", "clubs_1 in p.hand", "limit == 2"),
        "count(trumps(p + 1)) == 0",
    ],
}
_FORMS = {
    "cards": [
        *("[@ in p.hand if <test @>]", "[@ in <cards> if <test @>]", "(<cards> or <cards>)"),
        *("(<cards> if <fact> else <cards>)", "(<cards> + <cards>)", "(<cards> - <cards>)"),
        *("sorted_by(@.rank for @ in <cards>)", "distinct(<cards>)", "take(<cards>, 1)"),
    ],
    "test": [
        *("(<test $> and <test $>)", "(<test $> or <fact>)", "(not <test $>)", "($ in <cards>)"),
        *("all($.rank >= @.rank for @ in <cards>)", "any($.suit != @.suit for @ in trick)"),
    ],
    "fact": [
        *("any(<test @> for @ in p.hand)", "all(<test @> for @ in <cards>)", "(not <fact>)"),
        *("count(<cards>) == 0", "count(<cards>) > 1", "(<fact> and <fact>)", "(<fact> or <fact>)"),
        *("first(<cards>) == none", "(max(@.rank for @ in <cards>) or 0) < 2"),
    ],
}
_BEFORE = [
    *("nothing", "limit = 2 if <fact>", "p.bid = 1 if <fact> else 0", 'say("Hm.") if <fact>'),
    *("z.worn = <test z> for z in p.hand", "move(y, played) for y in take(trick, 1) if <fact>"),
    'say("Hm.") if <fact> else say("Ah.")',
]
_PLAYS = [
    "move(choose(p, <cards> or p.hand), trick)",
    "move(choose(p, <cards> or <cards> or p.hand), trick)",
    "move(choose(p, <cards> or p.hand), deck)",
    "move(choose(p, p.hand), trick) if <fact>",
    "move(choose(p, p.hand), trick) if <fact> else move(choose(p, <cards> or p.hand), trick)",
    "let options = <cards>; options = p.hand if not options; move(choose(p, options), trick)",
    "move(choose(p, p.hand), trick); move([y in p.hand if <test y>], played)",
]


@st.composite
def turns(draw):
    names = (f"c{n}" for n in itertools.count())

    def filled(form, depth, card="$"):
        form = form.replace("$", card).replace("@", next(names))

        def part(match):
            kind, about = match[1], match[2] or card
            forms = _FORMS[kind] if depth and draw(st.integers(0, 2)) else _LEAVES[kind]
            return filled(draw(st.sampled_from(forms)), depth - 1, about)

        return re.sub(r"<(cards|test|fact)(?: (\w+))?>", part, form)

    steps = [filled(draw(st.sampled_from(forms)), 2) for forms in (_BEFORE, _BEFORE, _PLAYS)]
    lines = ["return if not p.hand", "let limit = 1", *steps]
    return "\n".join(f"- '{line}'" for line in lines)
