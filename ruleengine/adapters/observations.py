"""A seat's view as one vector of fixed length. docs/adapters.md gives the layout."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ruleengine.adapters.codes import Code, Numbers, bounds, face_count
from ruleengine.engine import Game, State, Wording
from ruleengine.engine.lowlevel import Described, Sight, Spot, spot, views
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, union
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.texts import Phrase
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
        self.rows = [{id_: row for row, id_ in enumerate(kind.ids)} for kind in program.tables]
        self.faces = [sorted(program.faces[p] for p in kind.pieces) for kind in program.tables]
        self.codes: dict[str, Code] = {}
        self.shapes: dict[str, tuple[int, ...]] = {
            "seat": (game.players,),
            "waiting_for": (game.players,),
            "phase": (len(self.phases),),
            "question": (len(self.questions),),
        }
        self._add_prompts(asks)
        for family in program.zones:
            faces = face_count(program, program.tables[family.type.table])
            self.shapes[self.name("zones", family)] = (*self._axes(family, 2), 2, faces + 1)
        for number, family in enumerate(program.variables):
            if family.name and family.shown:
                stored = bounds(
                    self._intervals, ex.Load(number, ex.Const(family.base), family.type), 0
                )
                self._add(self.name("values", family), self._axes(family, 1), family.type, stored)
        for kind in program.tables:
            for at, type_ in enumerate(kind.show.types if kind.show else ()):
                self._add(f"show/{kind.name}/{at}", (len(kind.pieces),), type_, ANY)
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

    def encode(self, seat: int, view: views.Data | None) -> Numbers:
        """Takes what `look` gives. With no view, as before the deal, a seat knows only itself."""
        vector = np.zeros(self.size, np.float32)
        parts = self.parts(vector)
        parts["seat"][seat] = 1
        if view is not None:
            _Writer(self, parts, seat).view(view)
        return vector


def look(state: State, seat: int) -> views.Data:
    """Equal to `state.view(seat)`, but its entries and texts remember what they were made of."""
    game = state.game
    wording = _KeepingValues(game.program, game.lang, 1 << seat)
    with game.locating(state.position, state.seed):
        return views.view(game.machine, state.position, seat, wording, _KeepingSpots)


class _Filled(str):
    """A prompt or a `show` text that remembers what was put in it."""

    values: list[tuple[Type, Any]]


class _KeepingValues(Wording):
    def phrase(self, template: Phrase, arguments: Sequence[Described]) -> str:
        filled = _Filled(super().phrase(template, arguments))
        pairs = zip(template.types, arguments, strict=True)
        filled.values = [(type_, self.data(type_, value)) for type_, value in pairs]
        return filled


class _Entry(dict[str, Any]):
    spot: Spot


class _KeepingSpots(views.Viewer):
    def entry(self, family: Family, slot: int) -> tuple[str, views.Data]:
        key, plain = super().entry(family, slot)
        entry = _Entry(plain)
        entry.spot = spot(self.position, family, slot)
        return key, entry


class _Writer:
    def __init__(self, encoder: Encoder, parts: dict[str, Numbers], seat: int) -> None:
        self.encoder, self.parts, self.seat = encoder, parts, seat
        self.met: Counter[tuple[int, int]] = Counter()
        """How many pieces have come so far in the view, by kind and face."""

    def view(self, view: views.Data) -> None:
        encoder, parts = self.encoder, self.parts
        parts["waiting_for"][view["waiting_for"]] = 1
        for phase in view["phase"]:
            parts["phase"][encoder.phases.index(phase["name"])] = 1
        if question := view["question"]:
            parts["question"][encoder.questions.index(question["id"])] = 1
            used: Counter[str] = Counter()
            for type_, value in getattr(question["prompt"], "values", ()):
                name = encoder.prompt_name(type_)
                encoder.codes[name].write(parts[name][used[name]], value)
                used[name] += 1
        self.holder(view, None)

    def holder(self, holder: views.Data, host: int | None) -> None:
        """The zones and values of the table, or of the piece that has the row `host`."""
        encoder = self.encoder
        for entry in holder.get("values", {}).values():
            name = encoder.name("values", entry.spot.family)
            out = self.parts[name][self.index(entry, host)]
            encoder.codes[name].write(out, entry["value"], entry["hidden"])
        for entry in holder.get("zones", {}).values():
            family = entry.spot.family
            counts, nearness = self.parts[encoder.name("zones", family)][self.index(entry, host)]
            for below, piece in enumerate(entry["pieces"]):
                face = self.piece(piece, family.type.table)
                counts[face] += 1
                nearness[face] = 1 / (len(entry["pieces"]) - below)

    def piece(self, piece: views.Data, table: int) -> int:
        """Writes what is on the piece. Gives its face, or -1 if that is unknown."""
        encoder, face = self.encoder, -1
        kind, faces = encoder.program.tables[table], encoder.faces[table]
        if piece["id"] is not None:
            face = (piece["owner"] or 0) * len(kind.ids) + encoder.rows[table][piece["id"]]
        if piece.keys() & {"show", "values", "zones"}:
            row = (len(faces) if face < 0 else faces.index(face)) + self.met[table, face]
            self.met[table, face] += 1
            for at, (_, value) in enumerate(getattr(piece.get("show"), "values", ())):
                name = f"show/{kind.name}/{at}"
                encoder.codes[name].write(self.parts[name][row], value)
            self.holder(piece, row)
        return face

    def index(self, entry: _Entry, host: int | None) -> tuple[int, ...]:
        """A piece's own number could be followed, so it goes by its row or its face."""
        found = []
        for axis, value in zip(entry.spot.family.axes, entry.spot.coordinates, strict=True):
            if not isinstance(value, Sight):
                found.append(axis.values.index(value))
            elif host is not None:
                found.append(host)
                host = None
            else:
                found.append(value.face if value.viewers >> self.seat & 1 else -1)
        return tuple(found)
