"""How a word looks on a board. With no hint, it looks as its name suggests, or unlike the rest."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.program.ir.hints import COLOURS, NO_HINT, PICTURES
from ruleengine.program.ir.model import Program

_GROUNDS = {
    "forest woods wood lumber jungle 森林 树林 樹林 木材": ("#3d8048", "tree"),
    "pasture meadow grass grassland plain plains wool sheep 草地 草原 牧场 牧場": ("#a4cf62", None),
    "field fields farm farmland grain wheat 农田 農田 麦田 麥田": ("#ecc94f", "wheat"),
    "hill hills clay brick 丘陵": ("#c9733f", None),
    "mountain mountains ore rock stone 山 山地 山脉 山脈": ("#98a0ab", "mountain"),
    "desert sand beach dune 沙漠": ("#eadbae", None),
    "sea water ocean lake river lagoon 海 海洋 湖 河 水": ("#6db3dd", None),
    "swamp marsh 沼泽 沼澤": ("#75876a", None),
    "snow ice 雪 冰": ("#eef4f8", None),
    "wall 墙 牆": ("#4b4f57", None),
}
_USUAL = {word: look for words, look in _GROUNDS.items() for word in words.split()}
_PICTURES = {
    **dict.fromkeys(("settlement", "village", "hut", "camp"), "house"),
    **dict.fromkeys(("castle", "tower", "fort"), "rook"),
    **dict.fromkeys(("port", "harbour", "harbor", "ship", "boat"), "anchor"),
    **dict.fromkeys(("follower", "worker", "meeple"), "person"),
    **dict.fromkeys(("pasture", "wool"), "sheep"),
    "town": "city",
    "crowned": "crown",
}
_SPARE = ("#d9a066", "#8fc1a9", "#c5a3d6", "#e6cf7a", "#8fb4dd", "#e39a94", "#b5c46e", "#b9b2a5")


class Look(NamedTuple):
    colour: str | None
    symbols: tuple[str, ...]
    picture: str | None = None


def pictured(key: str | None, name: str = "picture") -> dict[str, str]:
    """The entry for a designer's picture. A thing that has none has no such entry."""
    return {name: key} if key else {}


def suggested(word: str) -> Look:
    colour, picture = _USUAL.get(word, (COLOURS.get(word), None))
    picture = word if word in PICTURES else _PICTURES.get(word, picture)
    return Look(colour, (picture,) if picture else ())


def look_of(program: Program, table: int, row: int) -> Look:
    hint = program.hints.rows.get((table, row), NO_HINT)
    usual = suggested(program.tables[table].ids[row])
    return Look(hint.colour or usual.colour, hint.symbols or usual.symbols, hint.picture)


def spare_colour(number: int) -> str:
    return _SPARE[number % len(_SPARE)]
