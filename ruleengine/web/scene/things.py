"""Turns a view's zones and values into things to draw, as the game's hints ask.

An id says where a thing is and what it shows. It never holds a piece's number, by which a hidden
piece could be followed.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

from ruleengine.engine import Wording
from ruleengine.program.ir.hints import NO_HINT, Hint, Mark
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE, Type
from ruleengine.web.scene.answers import Offer

Data = dict[str, Any]
Drawn = dict[str, tuple[Data, Data]]
"""By a zone's id: its entry in the last view, and what was drawn from that."""

_LONGEST_ROW = 13
"""More different pieces than this make a pile."""
_LONGEST_IN_ORDER = 6
"""In a longer zone, copies stack even when they are apart, and a hand is sorted."""
_LONGEST_FAN = 20


class Drawing:
    def __init__(self, wording: Wording, seat: int | None, offer: Offer, drawn: Drawn) -> None:
        """`drawn` is kept from one drawing to the next with the same wording."""
        self.wording, self.seat, self.offer = wording, seat, offer
        self.program, self.hints = wording.program, wording.program.hints
        self.position = offer.position
        self.targets: dict[tuple[object, ...], str] = {}
        self._sizes: dict[int, str] = {}
        # Answers and grids need the targets that are noted while a zone is drawn.
        needs_targets = offer.step or any(table.grid for table in self.program.tables)
        self._drawn = None if needs_targets else drawn

    def things(self, holder: Data, path: str = "") -> list[Data]:
        """The values, zones and grids of a view, or those that ride on one of its pieces."""
        found: list[tuple[int, Data]] = []
        grids: dict[tuple[int, int | None], Data] = {}
        for entry in (*holder.get("values", {}).values(), *holder.get("zones", {}).values()):
            family, is_zone = entry["family"], "pieces" in entry
            hints = self.hints.zones if is_zone else self.hints.variables
            hint = hints.get((family.name, family.base), NO_HINT)
            if hint.place == "nowhere" and not (is_zone and self._is_needed(entry)):
                continue
            thing = (self._zone if is_zone else self._value)(entry, hint, path + entry["key"])
            table, row = entry["row"]
            if table >= 0 and self.program.tables[table].grid:
                if (key := (table, entry["player"])) not in grids:
                    grids[key] = self._grid(table, entry["player"], path)
                    found.append((self.hints.tables.get(table, NO_HINT).order, grids[key]))
                thing["label"] = entry["label"]
                grids[key]["cells"][row]["things"].append(thing)
                continue
            side = self.hints.rows.get((table, row), NO_HINT).place
            if path and side in ("left", "right"):
                thing["place"], thing["side"] = side, entry["at"][0]["label"]
                self.targets["side", holder["number"], table, row] = path + side
            found.append((hint.order, thing))
        for index, other in enumerate(self.program.tables if not path else ()):
            # A grid with nothing kept on its cells is still there to be clicked.
            if other.grid and ("cell", index, 0) not in self.targets:
                order = self.hints.tables.get(index, NO_HINT).order
                found.append((order, self._grid(index, None, "")))
        return [thing for _, thing in sorted(found, key=lambda pair: pair[0])]

    def _is_needed(self, zone: Data) -> bool:
        """No hint may hide what the seat has to choose from."""
        hosted = (z for piece in zone["pieces"] for z in piece.get("zones", {}).values())
        return zone["slot"] in self.offer.zones or any(map(self._is_needed, hosted))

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
            if key not in self.targets or (player is not None and player == self.seat):
                self.targets[key] = str(target)
        return {
            "kind": "grid",
            "id": name,
            "label": self.wording.word(table.name),
            "player": player,
            "place": hint.place or "middle",
            "form": hint.form or "squares",
            "colour": hint.colour,
            "columns": columns,
            "cells": cells,
        }

    def _thing(self, kind: str, entry: Data, hint: Hint, name: str) -> Data:
        usual = "top" if kind == "value" else "middle"
        return {
            "kind": kind,
            "id": name,
            "label": entry["title"],
            "player": entry["player"],
            "place": usual if hint.place in (None, "nowhere") else hint.place,
            "colour": hint.colour,
            "symbols": list(hint.symbols),
        }

    def _look(self, table: int, row: int) -> Data:
        hint = self.hints.rows.get((table, row), NO_HINT)
        return {"colour": hint.colour, "symbols": list(hint.symbols)}

    def _value(self, entry: Data, hint: Hint, name: str) -> Data:
        type_, value = entry["family"].type, entry["value"]
        thing = self._thing("value", entry, hint, name)
        thing.update(type=type_.base, text=entry["text"], hidden=entry["hidden"], form=hint.form)
        items = value if isinstance(value, list) else [] if value is None else [value]
        thing["items"] = items if type_.base in ("number", "player", "bool") else []
        thing["empty"] = not entry["hidden"] and (not items or value is False)
        if type_.base == "row" and isinstance(value, str):
            thing["shows"] = self._look(type_.table, self._row(type_.table, value))
        return thing

    def _row(self, table: int, row_id: str) -> int:
        return self.program.tables[table].ids.index(row_id)

    def _zone(self, entry: Data, hint: Hint, name: str) -> Data:
        if self._drawn is None:
            return self._fresh_zone(entry, hint, name)
        if name not in self._drawn or self._drawn[name][0] != entry:
            self._drawn[name] = entry, self._fresh_zone(entry, hint, name)
        return dict(self._drawn[name][1])

    def _fresh_zone(self, entry: Data, hint: Hint, name: str) -> Data:
        family, pieces = entry["family"], entry["pieces"]
        self.targets["zone", entry["slot"]] = name
        kind = self.hints.tables.get(family.type.table, NO_HINT)
        if family.type.table not in self._sizes:
            self._sizes[family.type.table] = self._size(family.type.table)
        thing = self._thing("zone", entry, hint, name)
        thing.update(count=len(pieces), visible=entry["visible"], form="row", pieces=[])
        thing.update(shape=kind.form or "card", size=self._sizes[family.type.table])
        if not pieces:
            return thing
        is_offered = any(piece["number"] in self.offer.pieces for piece in pieces)
        if is_offered and not entry["visible"]:
            pieces, thing["remembered"] = self._offered_unseen(entry)
        elif entry["visible"] and family.seen_by == "owner" and len(pieces) > _LONGEST_IN_ORDER:
            pieces = sorted(pieces, key=lambda piece: self._rank(family, piece))
        stacks = self._stacks(pieces, entry, name)
        carries = any(piece.get("zones") for piece in pieces)
        if is_offered or carries:
            form = "track" if hint.form == "track" else "row"
        elif hint.form:
            form = hint.form
        elif not entry["visible"]:
            form = "row" if family.seen_by == "owner" and len(pieces) <= _LONGEST_FAN else "pile"
        elif family.seen_by == "nobody":
            form = "pile"
        else:
            form = "pile" if len(stacks) > _LONGEST_ROW and family.seen_by != "owner" else "row"
        if form == "pile":
            thing["top"] = {**self._face(pieces[-1], entry), "id": f"{name}/top", "count": 1}
        thing.update(form=form, pieces=stacks)
        return thing

    def _size(self, index: int) -> str:
        """The same for every piece of a kind, so that backs match faces and tell nothing."""
        table = self.program.tables[index]
        is_host = any(piece in self.position.layout.piece_zones for piece in table.pieces[:1])
        if any(table.descriptions) or table.show or is_host:
            return "large"
        labels = (label.plain(self.wording.lang) for label in table.labels)
        rows = (self.hints.rows.get((index, row), NO_HINT) for row in range(len(table.ids)))
        pairs = zip(labels, rows, strict=True)
        is_brief = all(len(label) <= 3 or len(hint.symbols) > 1 for label, hint in pairs)
        return "small" if is_brief else "medium"

    def _rank(self, family: Family, piece: Data) -> tuple[int, int]:
        row = self._row(family.type.table, piece["id"])
        return self.hints.rows.get((family.type.table, row), NO_HINT).suit, row

    def _offered_unseen(self, zone: Data) -> tuple[list[Data], list[str]]:
        """The pieces of a hidden zone as they are offered, and the names of those remembered."""
        offer, kind = self.offer, self.program.tables[zone["family"].type.table]
        if not offer.looks:
            place = {piece: n for n, piece in enumerate(self.position.zones[zone["slot"]])}
            in_place = sorted(zone["pieces"], key=lambda piece: place[piece["number"]])
            # To remember that a hand holds a card is not to know which of them it is.
            backs = [
                {"id": None, "number": p["number"], "zones": p.get("zones", {})} for p in in_place
            ]
            for slot, back in enumerate(backs, 1):
                back["slot"] = slot if back["number"] in offer.pieces else None
            return backs, [piece["label"] for piece in zone["pieces"] if piece["id"]]
        seen = []
        for piece in zone["pieces"]:
            if piece["number"] in offer.pieces:
                owner, row = divmod(self.position.faces[piece["number"]], len(kind.ids))
                text = kind.descriptions[row]
                face = {"id": kind.ids[row], "label": kind.labels[row].plain(self.wording.lang)}
                face["text"] = text.plain(self.wording.lang) if text else ""
                seen.append({**piece, **face, "owner": owner if kind.owned else None})
        return sorted(seen, key=lambda piece: self.position.faces[piece["number"]]), []

    def _stacks(self, pieces: list[Data], zone: Data, name: str) -> list[Data]:
        """Pieces that look alike share a stack, unless they are different answers."""
        seen_by = zone["family"].seen_by
        gathers = seen_by == "owner" or (seen_by == "everyone" and len(pieces) > _LONGEST_IN_ORDER)
        stacks: list[Data] = []
        alike: dict[Hashable, list[Data]] = defaultdict(list)
        answer_of: dict[str, Hashable] = {}
        seen: Counter[str] = Counter()
        for piece in pieces:
            face = f"{piece['owner']}.{piece['id']}" if piece["id"] else "?"
            values = tuple(value["text"] for value in piece.get("values", {}).values())
            is_unique = piece.get("zones") or piece.get("slot")
            like = alike[len(stacks) if is_unique else (face, piece.get("show"), values)]
            answer = self.offer.pieces.get(piece["number"])
            if (
                not like
                or not (gathers or like[-1] is stacks[-1])
                or (answer is not None and answer_of.get(like[-1]["id"], answer) != answer)
            ):
                seen[face] += 1
                stacks.append(self._piece(piece, zone, f"{name}/{face}#{seen[face]}"))
                like.append(stacks[-1])
            like[-1]["count"] += 1
            if answer is not None:
                answer_of[like[-1]["id"]] = answer
                self.targets["piece", piece["number"]] = like[-1]["id"]
        for like in alike.values():
            # The engine offers one copy for all, but a player may click any.
            if len(offered := [stack["id"] for stack in like if stack["id"] in answer_of]) == 1:
                for stack in like:
                    stack["like"] = offered[0]
        return stacks

    def _piece(self, piece: Data, zone: Data, name: str) -> Data:
        drawn = {**self._face(piece, zone), "id": name, "count": 0, "slot": piece.get("slot")}
        riders = {**piece, "values": {}} if "show" in piece else piece
        if riders.get("zones") or riders.get("values"):
            drawn["things"] = self.things(riders, f"{name}/")
        return drawn

    def _face(self, piece: Data, zone: Data) -> Data:
        if piece["id"] is None:
            return {"face": None, "things": []}
        table = zone["family"].type.table
        row = self._row(table, piece["id"])
        hint = self.hints.rows.get((table, row), NO_HINT)
        marks = {
            where: self._mark(mark, piece.get("shown", {})) for where, mark in hint.marks.items()
        }
        show = piece.get("show")
        return {
            "face": f"{table}.{piece['owner']}.{piece['id']}",
            "label": piece["label"] if hint.marks else show or piece["label"],
            "name": show or piece["label"],
            "text": piece["text"],
            "owner": piece["owner"],
            "remembered": not zone["visible"] and piece["number"] not in self.offer.pieces,
            "marks": {where: mark for where, mark in marks.items() if mark},
            "things": [],
            **self._look(table, row),
        }

    def _mark(self, mark: Mark | int, shown: dict[int, tuple[Type, Any]]) -> Data | None:
        if isinstance(mark, Mark):
            return {"text": mark.text.plain(self.wording.lang), "colour": mark.colour}
        if mark not in shown:
            return None
        type_, value = shown[mark]
        is_row = type_.base == "row" and not type_.is_list and value != NONE
        colour = self._look(type_.table, value)["colour"] if is_row else None
        return {"text": self.wording.label(type_, value), "colour": colour}
