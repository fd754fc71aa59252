"""A game compiled for one player count, with what every part of its box needs to know of it."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from functools import cached_property

from ruleengine.definition import Document
from ruleengine.export.boards import PrintedBoards
from ruleengine.export.box.pictures import Pictures, Prepared
from ruleengine.export.model import Face
from ruleengine.i18n import Message, msg
from ruleengine.language import Compiler, Printed
from ruleengine.program.ir.hints import COLOURS, NO_HINT, Hint
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import seat_letter
from ruleengine.rulebook.words import Words
from ruleengine.scene.fronts import Fronts

SEAT_COLOURS = (
    "#c8372d",
    "#1f62c4",
    "#f0b323",
    "#8347b5",
    "#f07d1e",
    "#12a5b0",
    "#e87ab0",
    "#6b4a2f",
)
SEAT_SHAPES = ("cross", "ring", "triangle", "square", "diamond", "star", "hexagon", "moon")
"""Both are as on the web table."""
_JUST_CARDS = ("card", "cards", "卡", "牌", "卡牌", "卡片")
"""Names that would tell nothing on a back, which then has only the game's title."""
_BACK_COLOURS = ("blue", "red", "teal", "purple", "brown", "green")


class Edition:
    """Raises `DefinitionError` if the game is faulty with that many players."""

    def __init__(
        self,
        document: Document,
        players: int,
        options: Mapping[str, object],
        lang: str | None,
        prepared: Prepared,
    ) -> None:
        self.document, self.players = document, players
        compiler = Compiler(document, players, options)
        self.program, printed = compiler.program(optimise=False), Printed(compiler)
        self.tables = printed.tables
        self.lang = self.program.language(lang)
        self.words = Words(printed, document.root, self.lang)
        self.fronts = Fronts(self.program, self.lang)
        self.pictures = Pictures(self.program, prepared)
        self.boards = PrintedBoards(self.program, self.lang, self.pictures.digest)

    @cached_property
    def base_title(self) -> str:
        """That of the game that a variant extends, so that its cards can join that game's deck."""
        stack = self.document.stack
        if stack is None or not stack.layers:
            return self.program.title.plain(self.lang)
        return self.words.texts.text(stack.bottom.entries["name"])

    def say(self, message: Message) -> str:
        return message.text(self.lang)

    def of_seat(self, name: str, seat: int) -> str:
        return self.say(msg("{thing} (player {seat})", thing=name, seat=seat_letter(seat)))

    def seat(self, seat: int | None) -> Face | None:
        if seat is None:
            return None
        hint = self.program.hints.seats.get(seat, NO_HINT)
        colour = hint.colour or SEAT_COLOURS[seat % len(SEAT_COLOURS)]
        return {"letter": seat_letter(seat), "colour": colour}

    def seat_symbols(self, seat: int) -> tuple[str, ...]:
        """What tells that player's men apart, even in black and white."""
        hint = self.program.hints.seats.get(seat, NO_HINT)
        is_plain = hint.colour in (COLOURS["black"], COLOURS["white"])
        return hint.symbols or (() if is_plain else SEAT_SHAPES[seat : seat + 1])

    def back(
        self, name: str, colour: str | None, symbols: tuple[str, ...], seat: int | None = None
    ) -> Face:
        """With no colour, it gets one from its `name`, which no other edit can change."""
        usual = _BACK_COLOURS[zlib.crc32(name.encode()) % len(_BACK_COLOURS)]
        owner = self.seat(seat)
        return {
            "back": True,
            "label": self.base_title if name in _JUST_CARDS else self.words.name(name),
            "title": "" if name in _JUST_CARDS else self.base_title,
            "colour": owner["colour"] if owner else colour or COLOURS[usual],
            "symbols": list(symbols),
            "seat": owner,
        }

    def hint(self, variable: Family) -> Hint:
        return self.program.hints.variables.get((variable.name, variable.base), NO_HINT)

    def is_place(self, table: int) -> bool:
        """Whether the table's rows are places, edges, corners or routes, or parts of tiles."""
        tables = self.program.tables
        is_part = any(each.tiling and each.tiling.parts == table for each in tables)
        return bool(tables[table].board or tables[table].grid or is_part)

    def lies_on(self, family: Family) -> int | None:
        """The table of the places that a variable is kept on, if it is on a board."""
        tables = (axis.type.table for axis in family.axes if axis.type.base == "row")
        return next(filter(self.is_place, tables), None)

    @cached_property
    def variables(self) -> list[Family]:
        """Those that are shown to players."""
        variables = self.program.variables
        return [f for f in variables if f.name and f.shown and f.slots and not f.temporary]
