"""Guesses at the grammar of an English name, so that a sentence can be built round it.

A game corrects a wrong guess under `labels`. A name in another script matches nothing here.
"""

from __future__ import annotations

import re

_ADJECTIVES = frozenset(
    """
    active alive asleep awake bankrupt bought broken built bust chosen clockwise current dead done
    drawn empty first free frozen full held hidden immune inactive kept laid last lost next open out
    passing playing remaining waiting
    paid previous ready safe sent shown sold spent starting stolen stuck sunk taken thrown visible
    won
    """.split()  # noqa: SIM905
)
_VERBS = frozenset(
    """
    accept add allow attack bank bet bid block build buy call capture cash challenge check claim
    collect continue decline defend discard double doubt draw drop end exchange explore fight flee
    flip fold follow gain gather give go harvest heal hire hit hold keep knock lay leave meld move
    offer pay pick place play push put quit raise recruit refuse reroll reserve rest retreat reveal
    roll sell send skip spend split stand stay steal stop swap take trade upgrade use wait
    """.split()  # noqa: SIM905
)
_IRREGULAR = {"die": "dice", "man": "men", "life": "lives", "wolf": "wolves", "person": "people"}
_SINGULAR_OF = {many: one for one, many in _IRREGULAR.items()}
_UNCHANGING = ("sheep", "fish", "deer")


def is_adjective(words: str) -> bool:
    """As `folded` and `out` are, but not `speed` or `cards played`."""
    first = words.partition(" ")[0]
    return first in _ADJECTIVES or bool(re.fullmatch(r"[a-z]{2,}[a-df-z]ed", first))


def needs_noun(words: str) -> bool:
    """Whether the words cannot follow "the" by themselves."""
    return " " not in words and is_adjective(words)


def takes_an(words: str) -> bool:
    return bool(re.match("[aeio]|u(?!ni|s[ae])", words, re.IGNORECASE))


def starts_with_verb(words: str) -> bool:
    return words.partition(" ")[0] in _VERBS


def singular(words: str) -> str | None:
    """`victory point` for `victory points`, and `turn left` for `turns left`. None if no plural."""
    parts = words.split(" ")
    for at in (-1, 0):
        if one := _singular_word(parts[at]):
            parts[at] = one
            return " ".join(parts)
    return None


def _singular_word(word: str) -> str | None:
    if word in _SINGULAR_OF:
        return _SINGULAR_OF[word]
    if not re.fullmatch(r"[A-Za-z]{2,}[a-hj-rtv-z]s", word):
        return None
    return re.sub(r"(?<=\w\w)ies$", "y", re.sub(r"(?<=ch|sh|ss|ox)es$|(?<!ie)s$", "", word))


def plural_of(words: str) -> str:
    start, space, last = words.rpartition(" ")
    if last in _UNCHANGING or singular(last) or not re.fullmatch("[A-Za-z]+", last):
        return words
    if last in _IRREGULAR:
        return start + space + _IRREGULAR[last]
    if re.search("[^aeiou]y$", last):
        return words[:-1] + "ies"
    return words + ("es" if re.search("(s|x|ch|sh)$", last) else "s")
