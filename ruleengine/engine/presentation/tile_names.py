"""What people call the places of a board that grows, and the parts of laid tiles."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.state.tiles import GrownPlace, SitedPart
from ruleengine.i18n import msg_in
from ruleengine.program.ir.boards import DIRECTION_NAMES
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import seat_letter


def label(program: Program, table: int, row: int, lang: str, players: Sequence[str]) -> str:
    if isinstance(row, GrownPlace):
        legs = [
            msg_in("board", "{way} {far}", way=DIRECTION_NAMES[way], far=far)
            for way, far in row.offsets
        ]
        if len(legs) == 2:
            return msg_in("board", "{row} {column}", row=legs[0], column=legs[1]).text(lang)
        return (legs[0] if legs else msg_in("board", "centre")).text(lang)
    tiling = program.tables[table].tiling
    if tiling is None or not isinstance(row, SitedPart):
        return program.tables[table].labels[row].plain(lang)
    what = program.tables[tiling.words].labels[row.word].plain(lang)
    if row.side:
        way = DIRECTION_NAMES[row.side]
        what = msg_in("board", "{way} {part}", way=way, part=what).text(lang)
    if row.nth:
        what = f"{what} {row.nth}"
    place = label(program, tiling.places, row.place, lang, players)
    if row.player is not None:
        owner = players[row.player] if players else seat_letter(row.player)
        place = msg_in("story", "{owner}'s {thing}", owner=owner, thing=place).text(lang)
    return msg_in("board", "{part} at {place}", part=what, place=place).text(lang)
