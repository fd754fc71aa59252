"""Reads the values and zones on a board's places as ground, numbers and men.

A man is anything that stands on a place: a disc, a house, a road, a stack of pieces. A value that
is set only where there is an owner describes that owner's man. Any other describes the place.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ruleengine.engine.view import VariableView, ZoneView
from ruleengine.program.ir.hints import COLOURS
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.looks import Look, look_of, pictured, spare_colour, suggested

Data = dict[str, Any]

BLANK_WORDS = ("empty", "nothing", "blank", "vacant")
MOSTLY = 0.75
"""Pieces that lie one to a place, on this share of a board, are its ground."""


class Entry(NamedTuple):
    """One place's share of a variable or a zone, and that as it would be drawn off a board."""

    source: VariableView | ZoneView
    thing: Data


Layer = Mapping[int, Entry]
"""One variable or zone, by the row of each place."""


def is_blank(source: VariableView | ZoneView) -> bool:
    if isinstance(source, ZoneView):
        return not source.pieces
    if (value := source.value) is None:
        return False
    if value.type.base == "player" and not value.type.is_list:
        return value.data is None
    return not value.data or value.data in BLANK_WORDS


class Contents:
    """Puts layers on `places`, which are by the rows of one table. No layer has a blank entry."""

    def __init__(self, program: Program, places: Mapping[int, Data], owner: int | None) -> None:
        self._program, self._places, self._owner = program, places, owner
        self._men: dict[int, Data] = {}

    def fill(self, layers: Sequence[Layer]) -> None:
        owners = next((layer for layer in layers if self._names_owners(layer)), {})
        for row, (_, thing) in owners.items():
            self._men[row] = self._stand(row, thing["items"][0])
        for layer in (layer for layer in layers if layer is not owners):
            if isinstance(next(iter(layer.values())).source, ZoneView):
                self._zone(layer)
                continue
            words = Counter(thing["text"] for _, thing in layer.values())
            is_of_men = all(row in owners for row in layer)
            for row, entry in layer.items():
                is_usual = words[entry.thing["text"]] > len(self._places) / 2
                self._value(row, entry, is_of_men, is_usual)

    def _names_owners(self, layer: Layer) -> bool:
        return all(
            thing.get("type") == "player" and len(thing["items"]) == 1 and not self._seat_of(thing)
            for _, thing in layer.values()
        )

    def _seat_of(self, thing: Data) -> list[int]:
        """The player whose share this is, if the board is not theirs alone."""
        return [thing["player"]] if thing["player"] not in (None, self._owner) else []

    def _stand(self, row: int, seat: int | None, **more: Any) -> Data:
        man = {"seat": seat, "count": 1, "symbols": [], "told": [], **more}
        place = self._places[row]
        place["men"] = [*place.get("men", ()), man]
        return man

    def _tell(self, row: int, text: str) -> None:
        self._places[row]["told"] = [*self._places[row]["told"], text]

    def _add(self, row: int, key: str, item: object) -> None:
        self._places[row][key] = [*self._places[row].get(key, ()), item]

    def _value(self, row: int, entry: Entry, is_of_men: bool, is_usual: bool) -> None:
        thing, place, seats = entry.thing, self._places[row], self._seat_of(entry.thing)
        told = thing["label"] if thing["items"] == [True] and thing["type"] == "bool" else None
        told = told or f"{thing['label']} {thing['text']}"
        if thing["hidden"]:
            if not seats:
                place["hidden"] = True
                self._tell(row, told)
        elif thing["type"] == "player":
            for seat in thing["items"]:
                self._stand(row, seat, told=[thing["label"]])
        elif seats:
            self._describe(self._stand(row, seats[0]), entry, told, "count")
        elif is_of_men or (row in self._men and place["role"] != "cell" and "shows" in thing):
            self._describe(self._men[row], entry, told, "number")
        else:
            self._mark(row, entry, is_usual)
            self._tell(row, told)

    def _look(self, entry: Entry) -> Look:
        """That of its word, or else that of the variable itself."""
        source, thing = entry
        assert isinstance(source, VariableView) and source.value is not None
        if "shows" in thing:
            table = source.value.type.table
            row = self._program.tables[table].ids.index(source.value.data)
            return look_of(self._program, table, row)
        usual = suggested(source.heading.family.name)
        return Look(thing["colour"] or usual.colour, tuple(thing["symbols"]) or usual.symbols)

    def _describe(self, man: Data, entry: Entry, told: str, numbers: str) -> None:
        thing, look = entry.thing, self._look(entry)
        man |= pictured(look.picture)
        man["told"].append(thing["text"] if "shows" in thing else told)
        if thing["type"] == "number" and len(thing["items"]) == 1 and "number" not in man:
            man["number" if thing["items"][0] < 0 else numbers] = thing["items"][0]
        elif look.symbols and not man["symbols"]:
            man["symbols"] = list(look.symbols)
        elif "shows" in thing and not man["symbols"]:
            man.setdefault("label", thing["text"])
        elif numbers == "number":
            man["flagged"] = True

    def _mark(self, row: int, entry: Entry, is_usual: bool) -> None:
        (source, thing), place, look = entry, self._places[row], self._look(entry)
        assert isinstance(source, VariableView) and source.value is not None
        value = source.value
        if thing["type"] == "number":
            self._add(row, "numbers", thing["text"])
        elif "shows" not in thing:
            # A board's only yes or no needs no name on it.
            flag = thing["label"] if self._flags(source) > 1 else None
            name = flag if thing["type"] == "bool" else thing["text"]
            symbols = list(look.symbols)
            self._stand(
                row, self._owner, label=name, symbols=symbols, colour=look.colour, said=True
            )
        elif value.data in COLOURS and source.heading.family.type.optional:
            self._stand(row, None, colour=look.colour, said=True)
        elif place["role"] in ("cell", "stop") and "title" not in place:
            number = self._program.tables[value.type.table].ids.index(value.data)
            self._lay_ground(row, thing["text"], look, number)
        elif not is_usual:
            symbols = list(look.symbols)
            self._stand(row, None, label=value.text, symbols=symbols, colour=look.colour, said=True)

    def _flags(self, source: VariableView) -> int:
        axes = source.heading.family.axes
        shown = (family for family in self._program.variables if family.name and family.shown)
        return sum(family.type.base == "bool" and family.axes == axes for family in shown)

    def _lay_ground(self, row: int, title: str, look: Look, number: int) -> None:
        colour = look.colour or spare_colour(number)
        self._places[row].update(title=title, colour=colour, symbols=list(look.symbols))
        self._places[row] |= pictured(look.picture)

    def _zone(self, layer: Layer) -> None:
        first = next(iter(layer.values()))
        family = first.source.heading.family
        table, place = family.type.table, self._places[next(iter(layer))]
        tilings = (each.tiling for each in self._program.tables if each.tiling)
        is_tiles = any(self._program.zones[tiling.zone].base == family.base for tiling in tilings)
        is_ground = is_tiles or (
            place["role"] == "cell"
            and not self._program.tables[table].owned
            and first.thing["shape"] != "token"
            and len(layer) >= MOSTLY * len(self._places)
            and all(thing["count"] == 1 for _, thing in layer.values())
        )
        ids = self._program.tables[table].ids
        for row, (_, zone) in layer.items():
            is_pile = zone["form"] == "pile" and not zone["visible"]
            for piece in [{**zone["top"], "count": zone["count"]}] if is_pile else zone["pieces"]:
                number = ids.index(piece["face"].split(".", 2)[2]) if piece["face"] else None
                look = Look(None, ()) if number is None else look_of(self._program, table, number)
                if not is_ground:
                    self._stand_piece(row, piece, zone, look)
                    continue
                self._places[row]["ground"] = {**piece, "art": None}
                if number is None:
                    self._places[row].update(hidden=True, **pictured(zone.get("back")))
                else:
                    self._lay_ground(row, piece["label"], look, number)

    def _stand_piece(self, row: int, piece: Data, zone: Data, look: Look) -> None:
        seat = piece.get("owner")
        seat = next(iter(self._seat_of(zone)), None) if seat is None else seat
        man = self._stand(row, seat, piece=piece, count=piece["count"], colour=look.colour)
        man["symbols"] = list(look.symbols)
        man |= pictured(look.picture if piece["face"] else zone.get("back"))
        if not piece["face"]:
            man["label"] = "?"
        elif corner := piece["marks"].get("corner"):
            man["number"] = corner["text"]
        table = piece["face"] and self._program.tables[int(piece["face"].partition(".")[0])]
        if table and (len(table.ids) > 1 or seat is None):
            man["label"] = piece["label"]
