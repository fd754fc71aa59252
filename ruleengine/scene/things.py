"""Turns a view's zones and values into things to draw, as the game's hints ask.

An id says where a thing is and what it shows, so the page can tell what has moved.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from ruleengine.engine import Imprint, gap_total, whole_amounts
from ruleengine.engine.view import Clue, Face, Heading, PieceView, VariableView, View, ZoneView
from ruleengine.program.ir.hints import NO_HINT, Hint
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.drawing import Boards
from ruleengine.scene.boards.looks import pictured
from ruleengine.scene.fronts import Fronts, imprint

Data = dict[str, Any]

_LONGEST_ROW = 13
"""More different pieces than this make a pile."""
_LONGEST_IN_ORDER = 6
"""In a longer zone, copies stack even when they are apart, and a hand is sorted."""
_LONGEST_FAN = 20
_MOST_FRONTS = 500


class Drawn:
    """What is kept from one drawing to the next, for one program in one language."""

    def __init__(self) -> None:
        self.zones: dict[str, tuple[ZoneView, Data]] = {}
        """By a zone's id: how it was in the last view, and what was drawn from that."""
        self.fronts: Fronts | None = None
        self.seen: dict[Hashable, Data] = {}
        """Fronts, by all that shows on a piece."""


class Drawing:
    """Draws one view. It notes in `targets` the id of each thing that an answer may name."""

    def __init__(self, view: View, program: Program, drawn: Drawn) -> None:
        self.view, self.program, self.hints = view, program, program.hints
        self.targets: dict[tuple[object, ...], str] = {}
        self._fronts = drawn.fronts = drawn.fronts or Fronts(program, view.lang)
        self._faces, self._seen = self._fronts.faces, drawn.seen
        self.boards = Boards(view, program, self._fronts.shapes, self.targets)
        # Answers and grids need the targets that are noted while a zone is drawn.
        needs_targets = view.question or any(table.grid for table in program.tables)
        self._drawn = None if needs_targets or self._fronts.shapes else drawn.zones

    def table(self) -> list[Data]:
        """The values, zones and grids of the view, in the order that the hints ask for."""
        return self._things([*self.view.values.values(), *self.view.zones.values()], None, "")

    def key(self) -> list[Data]:
        """What the marks mean on those kinds of piece that have no room to say so themselves."""
        found = []
        for index, kind in self.hints.tables.items():
            if not kind.marks or (kind.form != "token" and self._fronts.size(index) != "small"):
                continue
            name = self.program.word(self.program.tables[index].name, self.view.lang)
            for where in ("corner",) if kind.form == "token" else ("corner", "foot"):
                if label := self._faces.label(index, where):
                    found.append({"kind": name, "where": where, "label": label})
        return found

    def _things(
        self, entries: Sequence[VariableView | ZoneView], host: PieceView | None, path: str
    ) -> list[Data]:
        found: list[tuple[int, Data]] = []
        grids: dict[tuple[int, int | None], Data] = {}
        for entry in whole_amounts(entries, self.program, self.view.lang):
            heading = entry.heading
            family, name = heading.family, path + heading.local_key
            spot = self.boards.spot_of(heading) if self.boards.tables and host is None else None
            if spot and not self.boards.shows(spot, entry):
                continue
            if isinstance(entry, ZoneView):
                hint = self.hints.zones.get((family.name, family.base), NO_HINT)
                if hint.place == "nowhere" and not _is_needed(entry):
                    continue
                thing = self._zone(entry, hint, name)
                if hint.during:
                    thing["disputed"] = (self.view.subjects or {}).get(hint.during)
            else:
                hint = self.hints.variables.get((family.name, family.base), NO_HINT)
                if hint.place == "nowhere":
                    continue
                thing = self._value(entry, hint, name)
                if not spot:
                    self.boards.mark(entry, thing, host, path)
            if spot:
                self.boards.put(spot, entry, thing)
                continue
            table, row = heading.row or (-1, 0)
            if heading.row and self.program.tables[table].grid and table not in self.boards.tables:
                if (key := (table, heading.player)) not in grids:
                    grids[key] = self._grid(table, heading.player, path)
                    found.append((self.hints.tables.get(table, NO_HINT).order, grids[key]))
                thing["label"] = heading.label
                grids[key]["cells"][row]["things"].append(thing)
                continue
            side = self.hints.rows.get((table, row), NO_HINT).place
            if host is not None and side in ("left", "right"):
                thing["place"], thing["side"] = side, heading.at[0].label
                for pick in _picks_on(host) if self.view.question else ():
                    self.targets["side", pick, table, row] = path + side
            found.append((hint.order, thing))
        for index, other in enumerate(self.program.tables if host is None else ()):
            # A grid with nothing kept on its cells is still there to be clicked.
            is_rack = other.grid and index not in self.boards.tables
            if is_rack and ("cell", index, 0) not in self.targets:
                order = self.hints.tables.get(index, NO_HINT).order
                found.append((order, self._grid(index, None, "")))
        found += self.boards.things() if host is None else ()
        return [thing for _, thing in sorted(found, key=lambda pair: pair[0])]

    def _grid(self, index: int, player: int | None, path: str) -> Data:
        table, hint = self.program.tables[index], self.hints.tables.get(index, NO_HINT)
        assert table.grid is not None
        name = f"{path}grid:{table.name}" + ("" if player is None else f":{player}")
        cells = [
            {"id": f"{name}/{cell}", "label": cell, "things": [], **self._look(index, row)}
            for row, cell in enumerate(table.ids)
        ]
        columns = [f"{name}/column:{x + 1}" for x in range(table.grid[0])]
        # Where each player has a grid, a cell is picked on the first that is drawn, or one's own.
        claims: dict[tuple[object, ...], object] = {
            **{("cell", index, row): cell["id"] for row, cell in enumerate(cells)},
            **{("column", x): column for x, column in enumerate(columns, 1)},
        }
        for key, target in claims.items():
            if key not in self.targets or (player is not None and player == self.view.seat):
                self.targets[key] = str(target)
        return {
            "kind": "grid",
            "id": name,
            "label": self.program.word(table.name, self.view.lang),
            "player": player,
            "place": hint.place or "middle",
            "form": hint.form or "squares",
            "colour": hint.colour,
            **pictured(hint.picture),
            "columns": columns,
            "cells": cells,
        }

    def _thing(self, kind: str, heading: Heading, hint: Hint, name: str) -> Data:
        usual = "top" if kind == "value" else "middle"
        return {
            "kind": kind,
            "id": name,
            "label": heading.title,
            "player": heading.player,
            "place": usual if hint.place in (None, "nowhere") else hint.place,
            "colour": hint.colour,
            "symbols": list(hint.symbols),
        }

    def _look(self, table: int, row: int) -> Data:
        hint = self.hints.rows.get((table, row), NO_HINT)
        return {"colour": hint.colour, "symbols": list(hint.symbols), **pictured(hint.picture)}

    def _row_look(self, table: int, row_id: str) -> Data:
        return self._look(table, self.program.tables[table].ids.index(row_id))

    def _value(self, variable: VariableView, hint: Hint, name: str) -> Data:
        type_, known = variable.heading.family.type, variable.value
        value, text = (None, "?") if known is None else (known.data, known.text)
        thing = self._thing("value", variable.heading, hint, name)
        thing.update(type=type_.base, text=text, hidden=known is None, form=hint.form)
        items = value if isinstance(value, list) else [] if value is None else [value]
        thing["items"] = items if type_.base in ("number", "player", "bool") else []
        thing["empty"] = known is not None and (not items or value is False)
        if variable.heading.family.is_amount:
            thing.update(type="text", items=[], form=None)
        if type_.base == "row" and isinstance(value, str):
            thing["shows"] = self._row_look(type_.table, value)
        return thing

    def _zone(self, zone: ZoneView, hint: Hint, name: str) -> Data:
        if self._drawn is None:
            return self._fresh_zone(zone, hint, name)
        if name not in self._drawn or self._drawn[name][0] != zone:
            self._drawn[name] = zone, self._fresh_zone(zone, hint, name)
        return dict(self._drawn[name][1])

    def _fresh_zone(self, zone: ZoneView, hint: Hint, name: str) -> Data:
        family, pieces = zone.heading.family, zone.pieces
        if zone.pick is not None:
            self.targets["zone", zone.pick] = name
        thing = self._thing("zone", zone.heading, hint, name)
        thing.update(count=len(pieces), visible=zone.is_visible, form="row", pieces=[])
        kind = family.type.table
        thing.update(shape=self._fronts.shape(kind), size=self._fronts.size(kind))
        usual_back = self.hints.tables.get(family.type.table, NO_HINT).back
        thing |= pictured(hint.back or usual_back, "back")
        if family.seen_by == "others":
            thing["numbered"] = True
        if not pieces:
            return thing
        is_top_up = family.shows_top and pieces[-1].face is not None
        if zone.laid_out and (family.seen_by == "others" or family.shows_top):
            pieces = zone.laid_out
        elif zone.laid_out:
            is_blind = zone.laid_out[0].face is None
            # Only where nobody can reorder the pieces does a view keep their places.
            is_placed = family.seen_by == "nobody"
            thing["remembered"] = [
                {"label": piece.face.label, "slot": slot if is_placed else None}
                for slot, piece in enumerate(pieces, 1)
                if piece.face and is_blind
            ]
            pieces = zone.laid_out
        elif zone.is_visible and family.seen_by == "owner" and len(pieces) > _LONGEST_IN_ORDER:
            by_suit = self.hints.zones.get((family.name, family.base), NO_HINT).form != "row"
            pieces = tuple(sorted(pieces, key=lambda piece: self._rank(piece, by_suit)))
        stacks = self._stacks(pieces, zone, name)
        is_top_offered = is_top_up and all(piece.pick is None for piece in pieces[:-1])
        if (
            is_top_offered
            and hint.form in (None, "pile")
            and not any(piece.zones for piece in pieces)
        ):
            form = "pile"
        elif zone.has_picks or any(piece.zones for piece in pieces):
            form = "track" if hint.form == "track" else "row"
        elif hint.form:
            form = hint.form
        elif not zone.is_visible:
            form = "row" if family.is_held and len(pieces) <= _LONGEST_FAN else "pile"
        elif family.seen_by == "nobody":
            form = "pile"
        else:
            form = "pile" if len(stacks) > _LONGEST_ROW and not family.is_held else "row"
        if form == "pile":
            thing["top"] = {**self._face(pieces[-1], zone), "id": f"{name}/top", "count": 1}
            if is_top_up:
                thing["top"]["remembered"] = False
            if pieces[-1].pick is not None:
                self.targets["piece", pieces[-1].pick] = f"{name}/top"
        if form == "track":
            thing["gaps"] = self._gaps(pieces, hint)
        thing.update(form=form, pieces=stacks)
        return thing

    def _rank(self, piece: PieceView, by_suit: bool) -> tuple[int, int]:
        assert piece.face is not None
        return self._hint(piece.face).suit * by_suit, piece.face.row

    def _hint(self, face: Face) -> Hint:
        return self.hints.rows.get((face.table, face.row), NO_HINT)

    def _stacks(self, pieces: Sequence[PieceView], zone: ZoneView, name: str) -> list[Data]:
        """Pieces that look alike share a stack, unless they are different choices."""
        family = zone.heading.family
        form = self.hints.zones.get((family.name, family.base), NO_HINT).form
        is_track = form == "track"
        is_token = self.hints.tables.get(family.type.table, NO_HINT).form == "token"
        is_heap = is_token and not form and zone.heading.player is not None
        is_loose = is_heap or len(pieces) > _LONGEST_IN_ORDER
        gathers = family.seen_by == "owner" or (family.seen_by == "everyone" and is_loose)
        stacks: list[Data] = []
        alike: dict[Hashable, list[Data]] = defaultdict(list)
        choice_of: dict[str, int] = {}
        offered: dict[int, str] = {}
        named: set[str] = set()
        seen: Counter[str] = Counter()
        for piece in pieces:
            face = f"{piece.face.owner}.{piece.face.id}" if piece.face else "?"
            values = piece.values and tuple(
                [v.value and v.value.text for v in piece.values.values()]
            )
            is_unique, choice = piece.zones or piece.slot or is_track, piece.choice
            changes = tuple([change.text for change in piece.changes])
            looks = face, piece.show and piece.show.text, values or (), changes, piece.clue
            is_unique = is_unique or family.seen_by == "others"
            like = alike[len(stacks) if is_unique else looks]
            if (
                not like
                or not (gathers or like[-1] is stacks[-1])
                or (choice is not None and choice_of.get(like[-1]["id"], choice) != choice)
            ):
                seen[face] += 1
                stacks.append(self._piece(piece, zone, f"{name}/{face}#{seen[face]}"))
                like.append(stacks[-1])
            like[-1]["count"] += 1
            if choice is not None:
                choice_of[like[-1]["id"]] = choice
            if choice is not None and piece.pick is not None:
                offered[choice] = self.targets["piece", piece.pick] = like[-1]["id"]
                named.add(like[-1]["id"])
        for number, stack in enumerate(stacks if family.seen_by == "others" else (), 1):
            stack["slot"] = number
        if family.shows_top and stacks[-1]["face"]:
            stacks[-1]["remembered"] = False
        for like in alike.values() if offered else ():
            _link_copies(like, choice_of, offered, named)
        return stacks

    def _piece(self, piece: PieceView, zone: ZoneView, name: str) -> Data:
        drawn = {**self._face(piece, zone), "id": name, "count": 0, "slot": piece.slot}
        if piece.owners_clue:
            drawn["told"] = self._clue(piece.owners_clue)
        values = list(piece.values.values()) if piece.values and piece.show is None else []
        if piece.changes:
            changed = {change.name.id for change in piece.changes}
            values = [value for value in values if value.heading.family.name not in changed]
        if values or piece.zones:
            riders: list[VariableView | ZoneView] = [*values, *(piece.zones or {}).values()]
            drawn["things"] = self._things(riders, piece, f"{name}/")
        return drawn

    def loose(self, face: Face | None, zone: ZoneView) -> Data:
        """A piece that is no longer in the zone, as it looked there."""
        return {**self._face(PieceView(face), zone), "count": 1, "slot": None}

    def _face(self, piece: PieceView, zone: ZoneView) -> Data:
        if (face := piece.face) is None:
            known = {"clue": self._clue(piece.clue)} if piece.clue else {}
            return {"face": None, "things": [], **known}
        values = piece.values and tuple([v.value and v.value.text for v in piece.values.values()])
        shown = piece.show and (piece.show.text, *[value.text for value in piece.show.values])
        changes = tuple([change.text for change in piece.changes])
        key = face.table, face.owner, face.row, shown, values or (), changes
        if (front := self._seen.get(key)) is None:
            if len(self._seen) >= _MOST_FRONTS:
                self._seen.clear()
            front = self._seen[key] = self._fronts.front(piece, face)
        return {**front, "remembered": not zone.is_visible and piece.pick is None}

    def _clue(self, clue: Clue) -> Data:
        """It has a colour if every face that is still possible has that one."""
        rows = len(self.program.tables[clue.table].ids)
        colours = {self._look(clue.table, face % rows)["colour"] for face in clue.faces}
        colour = colours.pop() if len(colours) == 1 else None
        return {"text": clue.text, "parts": list(clue.parts), "colour": colour}

    def _gaps(self, pieces: Sequence[PieceView], hint: Hint) -> list[Data]:
        """For each gap in a track, from the left: its name, and the total of its two sides."""
        lang, marks = self.view.lang, [{}, *map(self._faces.marks, pieces), {}]
        gaps = []
        for number, (before, after) in enumerate(pairwise(marks), 1):
            facing = [mark.text for mark in (before.get("right"), after.get("left")) if mark]
            total = hint.total and facing and Imprint(hint.total.plain(lang), gap_total(facing))
            name = f"{hint.gap.plain(lang)} {number}" if hint.gap else str(number)
            gaps.append({"name": name, "total": imprint(total) if total else None})
        return gaps


def _is_needed(zone: ZoneView) -> bool:
    """No hint may hide what the seat has to choose from."""
    hosted = (other for piece in zone.pieces for other in (piece.zones or {}).values())
    return zone.pick is not None or zone.has_picks or any(map(_is_needed, hosted))


def _picks_on(host: PieceView) -> Iterator[int]:
    for zone in (host.zones or {}).values():
        if zone.has_picks:
            yield from (p.pick for p in zone.laid_out or zone.pieces if p.pick is not None)


def _link_copies(
    stacks: list[Data], choice_of: dict[str, int], offered: dict[int, str], named: set[str]
) -> None:
    """The engine offers one copy for all that are the same choice, but a player may click any.

    So each of these stacks, which look alike, gets as `like` the id of the one that it stands for.
    `offered` has that id for each choice, and `named` are the stacks that answers name themselves.
    """
    choices = {choice_of[stack["id"]] for stack in stacks if stack["id"] in choice_of}
    only = next(iter(choices)) if len(choices) == 1 else None
    for stack in stacks:
        if (choice := choice_of.get(stack["id"], only)) is not None and choice in offered:
            stack["like"] = stack["id"] if stack["id"] in named else offered[choice]
