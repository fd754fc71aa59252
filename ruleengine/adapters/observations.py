"""A seat's view as one vector of fixed length. docs/adapters.md gives the layout."""

from __future__ import annotations

from collections import Counter, defaultdict
from math import prod
from typing import Any

import numpy as np

from ruleengine.adapters import facts
from ruleengine.adapters.codes import Code, Numbers, bounds, face_count
from ruleengine.engine import Game, State
from ruleengine.engine.view import Heading, PieceView, TiledBoard, View, Worded
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, union
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import Type


class Encoder:
    """Reads nothing but the view, so it can give away no more than the view does."""

    def __init__(self, game: Game) -> None:
        self.program = game.program
        program, self._intervals = game.program, Intervals(game.program)
        asks = [
            (number, step)
            for number, routine in enumerate(program.routines)
            for step in routine.code
            if isinstance(step, ins.Ask)
        ]
        self.phases = list(dict.fromkeys(r.name for r in program.routines if r.is_phase))
        self.questions = list(dict.fromkeys(step.id for _, step in asks))
        self.faces = [sorted(program.faces[p] for p in kind.pieces) for kind in program.tables]
        self.codes: dict[str, Code] = {}
        self.shapes: dict[str, tuple[int, ...]] = {
            "seat": (game.players,),
            "waiting_for": (game.players,),
            "phase": (len(self.phases),),
            "question": (len(self.questions),),
        }
        if any(step.is_wide for _, step in asks) and game.action_count > game.domains.first_digit:
            self.shapes["number"] = (3,)
        self._add_prompts(asks)
        for family in (zone for zone in program.zones if not zone.is_reserve):
            faces = face_count(program, program.tables[family.type.table])
            self.shapes[self.name("zones", family)] = (*self._axes(family, 2), 2, faces + 1)
        for family in facts.zones_with_facts(program):
            kind = program.tables[family.type.table]
            each = min(len(kind.pieces), facts.MOST_PLACES), 2, face_count(program, kind)
            self.shapes[self.name("places", family)] = (*self._axes(family, 1), *each)
        for number, family in enumerate(program.variables):
            if family.name and family.shown:
                stored = bounds(
                    self._intervals, ex.Load(number, ex.Const(family.base), family.type), 0
                )
                stored = ANY if family.base in program.readers else stored
                self._add(self.name("values", family), self._axes(family, 1), family.type, stored)
        for kind in program.tables:
            for at, type_ in enumerate(kind.show.types if kind.show else ()):
                self._add(f"show/{kind.name}/{at}", (len(kind.pieces),), type_, ANY)
        for number, table in enumerate(program.tables):
            if (tiling := table.tiling) and tiling.places == number:
                sites = self._axes(program.zones[tiling.zone], 1)
                self.shapes[f"turns/{table.name}"] = (*sites, len(tiling.sides))
                self.shapes[f"parts/{table.name}"] = (len(program.tables[tiling.parts].ids), 3)
                self.shapes[f"grown/{table.name}"] = (len(table.ids) * bool(tiling.growth), 3)
        self.shapes = {name: shape for name, shape in self.shapes.items() if prod(shape)}
        self.size = sum(map(prod, self.shapes.values()))

    def _add(self, name: str, axes: tuple[int, ...], type_: Type, interval: Interval) -> None:
        self.codes[name] = Code(self.program, type_, interval)
        self.shapes[name] = (*axes, self.codes[name].width)

    def _add_prompts(self, asks: list[tuple[int, ins.Ask]]) -> None:
        """All prompts share their places, by type."""
        intervals: dict[Type, list[Interval]] = defaultdict(list)
        most: Counter[Type] = Counter()
        for routine, step in asks:
            if step.prompt is not None:
                most |= Counter(type_.sure for type_ in step.prompt.types)
                for type_, argument in zip(step.prompt.types, step.prompt.arguments, strict=True):
                    intervals[type_.sure].append(bounds(self._intervals, argument, routine))
        for type_, count in most.items():
            self._add(self.prompt_name(type_), (count,), type_, union(intervals[type_]))

    def _axes(self, family: Family, rows_per_host: int) -> tuple[int, ...]:
        sizes = [len(axis.values) for axis in family.axes]
        on_pieces = [at for at, axis in enumerate(family.axes) if axis.type.base == "piece"]
        for at in on_pieces:
            kind = self.program.tables[family.axes[at].type.table]
            is_host = at == on_pieces[0]
            sizes[at] = sizes[at] * rows_per_host if is_host else face_count(self.program, kind) + 1
        return tuple(sizes)

    def _type_name(self, type_: Type) -> str:
        if type_.base in ("row", "piece"):
            return self.program.tables[type_.table].name
        if type_.base == "target":
            return f"{self.program.tables[type_.table].name} or player"
        if type_.base == "zone":
            return f"zone of {self.program.tables[type_.table].name}"
        return type_.base

    def name(self, section: str, family: Family) -> str:
        owner = f"{self._type_name(family.axes[0].type)}." if family.owned else ""
        return f"{section}/{owner}{family.name}"

    def prompt_name(self, type_: Type) -> str:
        return f"prompt/{'list of ' * type_.is_list}{self._type_name(type_)}"

    def parts(self, vector: Numbers) -> dict[str, Numbers]:
        """Named arrays that share the vector's memory."""
        found, start = {}, 0
        for name, shape in self.shapes.items():
            found[name] = vector[start : (start := start + prod(shape))].reshape(shape)
        return found

    def encode(
        self, seat: int, view: View | None, number: tuple[int, int, int] | None = None
    ) -> Numbers:
        """Takes what `look` gives. With no view, as before the deal, a seat knows only itself.

        `number` is the seat's `Answering.progress`.
        """
        vector = np.zeros(self.size, np.float32)
        parts = self.parts(vector)
        parts["seat"][seat] = 1
        if number is not None:
            parts["number"][:] = number
        if view is not None:
            _Writer(self, parts).view(view)
        return vector


def look(state: State, seat: int) -> View:
    """The typed form of `state.view(seat)`."""
    return state.observe(seat, brief=True)


class _Writer:
    def __init__(self, encoder: Encoder, parts: dict[str, Numbers]) -> None:
        self.encoder, self.parts = encoder, parts
        self.met: Counter[tuple[int, int]] = Counter()
        """How many pieces have come so far in the view, by kind and face."""
        self.ids: dict[tuple[int, str], str] = {}
        """By table and name, the id of each grown place and each part of a tile."""

    def view(self, view: View) -> None:
        encoder, parts = self.encoder, self.parts
        for table, tiled in (view.tiled or {}).items():
            self.tiles(table, tiled)
        parts["waiting_for"][list(view.waiting_for)] = 1
        for phase in view.phases:
            parts["phase"][encoder.phases.index(phase.id)] = 1
        if question := view.question:
            parts["question"][encoder.questions.index(question.id)] = 1
            used: Counter[str] = Counter()
            for value in question.prompt.values:
                name = encoder.prompt_name(value.type)
                encoder.codes[name].write(parts[name][used[name]], self.data(value))
                used[name] += 1
        self.holder(view, None)

    def tiles(self, table: int, tiled: TiledBoard) -> None:
        tables, parts = self.encoder.program.tables, self.parts
        name, tiling = tables[table].name, tables[table].tiling
        assert tiling is not None
        for row, place in enumerate(tiled.names if tiling.growth else ()):
            parts[f"grown/{name}"][row] = (1, *tiled.board.positions[row])
            self.ids[table, place.id] = tables[table].ids[row]
        for tile in tiled.tiles:
            site = (tile.place,) if tile.player is None else (tile.player, tile.place)
            parts[f"turns/{name}"][(*site, tile.turn)] = 1
            for part in tile.parts:
                parts[f"parts/{name}"][part.row] = (1, *part.position)
                self.ids[tiling.parts, part.name.id] = tables[tiling.parts].ids[part.row]

    def data(self, value: Worded) -> Any:
        if not self.ids or value.type.base != "row" or value.type.nested:
            return value.data
        if value.type.is_list:
            return [self.ids.get((value.type.table, item), item) for item in value.data]
        return self.ids.get((value.type.table, value.data), value.data)

    def holder(self, holder: View | PieceView, host: int | None) -> None:
        """The zones and values of the table, or of the piece that has the row `host`."""
        encoder = self.encoder
        for variable in (holder.values or {}).values():
            name, value = encoder.name("values", variable.heading.family), variable.value
            out = self.parts[name][_index(variable.heading, host)]
            encoder.codes[name].write(out, value and self.data(value), value is None)
        for zone in (holder.zones or {}).values():
            family = zone.heading.family
            counts, nearness = self.parts[encoder.name("zones", family)][_index(zone.heading, host)]
            for below, piece in enumerate(zone.pieces):
                face = self.piece(piece, family.type.table)
                counts[face] += 1
                nearness[face] = 1 / (len(zone.pieces) - below)
            if (places := self.parts.get(encoder.name("places", family))) is not None:
                rows = len(encoder.program.tables[family.type.table].ids)
                facts.write_places(places[_index(zone.heading, host)], zone, rows)

    def piece(self, piece: PieceView, table: int) -> int:
        """Writes what is on the piece. Gives its face, or -1 if that is unknown."""
        encoder, face = self.encoder, -1
        kind, faces = encoder.program.tables[table], encoder.faces[table]
        if piece.face is not None:
            face = (piece.face.owner or 0) * len(kind.ids) + piece.face.row
        if piece.show or piece.values is not None or piece.zones is not None:
            row = (len(faces) if face < 0 else faces.index(face)) + self.met[table, face]
            self.met[table, face] += 1
            for at, value in enumerate(piece.show.values if piece.show else ()):
                name = f"show/{kind.name}/{at}"
                encoder.codes[name].write(self.parts[name][row], self.data(value))
            self.holder(piece, row)
        return face


def _index(heading: Heading, host: int | None) -> tuple[int, ...]:
    """The piece that it rides on goes by its row, `host`. Any other goes by its face, or -1."""
    found = []
    for axis, value in zip(heading.family.axes, heading.coordinates, strict=True):
        if axis.type.base == "piece" and host is not None:
            found.append(host)
            host = None
        elif value is None:
            found.append(-1)
        else:
            found.append(value if axis.type.base == "piece" else axis.values.index(value))
    return tuple(found)
