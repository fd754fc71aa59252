"""Makes ids, which rules can name, from texts as a designer types them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from ruleengine.syntax.parser import is_name

_APOSTROPHE = re.compile("['’]")
_NOT_PLAIN = re.compile("[^a-z0-9 ]")
_SIGNS = {"+": "plus", "-": "minus"}
_FILLER = re.compile(r"\b(?:BLACK|WHITE|SUIT|SIGN|MARK|FULLWIDTH)\b")


def id_from(text: str, prefix: str) -> str:
    """`King's Guard` gives `kings_guard`. What cannot be a name gets the prefix: `card_7`."""
    letters = _NOT_PLAIN.sub(
        lambda c: c[0] if _is_letter(c[0]) else " ", _APOSTROPHE.sub("", text.lower())
    )
    word = "_".join(letters.split())
    return word if word[:1].isalpha() and is_name(word) else f"{prefix}_{word}"


def implied_id(name: str, table: str, number: int) -> str:
    """The id of a row that reaches the compiler without one: from its name, or else its number.

    It differs from `id_from`, which a card list applies first. Games rely on both.
    """
    word = re.sub(r"\W+", "_", name.lower()).strip("_")
    return word if is_name(word) else f"{table}_{number}"


def distinct_ids(texts: list[str], prefix: str, taken: Iterable[str] = ()) -> list[str]:
    """An id for each text, all different and none of them `taken`.

    Where two texts would share an id, their signs are spelt out, so `Strike+` is `strike_plus`.
    If that is not enough, the later one is numbered.
    """
    used = set(taken)
    plain = [id_from(text, prefix) for text in texts]
    counts = Counter([*plain, *used])
    repeats: Counter[str] = Counter()
    ids = []
    for text, word in zip(texts, plain, strict=True):
        if counts[word] > 1:
            word = stem = id_from("".join(map(_spelt, text)), prefix)
            while word in used or counts[word] == 1:
                repeats[stem] += 1
                word = f"{stem}_{repeats[stem] + 1}"
        used.add(word)
        ids.append(word)
    return ids


def _is_letter(char: str) -> bool:
    return unicodedata.category(char)[0] in "LM" or char.isdecimal()


def _spelt(char: str) -> str:
    if char in _SIGNS:
        return f" {_SIGNS[char]} "
    is_sign = unicodedata.category(char)[0] in "SN" or char in "!?*#"
    if char.isdecimal() or not is_sign:
        return char
    return f" {_FILLER.sub('', unicodedata.name(char, ''))} "
