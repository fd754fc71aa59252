"""A game's pieces as components: their form, size, back and number of copies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import Scalar, entries_of, plain
from ruleengine.engine import PrintedPieces
from ruleengine.export.boards.sizing import MAN
from ruleengine.export.box.designs import Filling, places_of
from ruleengine.export.box.edition import Edition
from ruleengine.export.box.fronts import KindFronts
from ruleengine.export.model import POKER, Component, Face, Form, Outline, Size
from ruleengine.i18n import joined, msg, msg_in, problem
from ruleengine.language import TableSymbol
from ruleengine.program.ir.designs import Design
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.values import seat_letter

_TOKEN, _TOKEN_WITH_VALUES, _TOKEN_WITH_TEXT = 22.0, 30.0, 44.0
_TOKEN_BACK = "#4b5668"
"""Slate, which no colour word gives. A token with a red back would be taken for a red token."""
_SPARES = 2
"""So many more are printed of a row that the rules may copy, unless `reserve` gives a number."""
_MOST_NAMED = 5


class _Body(NamedTuple):
    form: Form
    outline: Outline
    size: Size


class Pieces:
    """Those of one edition."""

    def __init__(self, edition: Edition, card_size: Size | None) -> None:
        self._edition, self._program = edition, edition.program
        self._card_size = card_size or POKER
        self.components: list[Component] = []
        self.groups: dict[str, str] = {}
        self.sizes: dict[int, Size] = {}
        """By the kind of piece."""
        self.notes: list[str] = []
        self.warnings: list[Diagnostic] = []
        printed = PrintedPieces(edition.program, edition.lang)
        for kind in edition.tables:
            if kind.is_kind and kind.pieces:
                self._add(kind, KindFronts(edition, printed, kind))

    def _add(self, kind: TableSymbol, fronts: KindFronts) -> None:
        edition, table, faces = self._edition, self._program.tables[kind.index], self._program.faces
        samples = {faces[piece]: piece for piece in table.pieces}
        sides = {face: fronts.sides(samples[face]) for face in sorted(samples)}
        if all(both[1:] == both[:1] for both in sides.values()):
            sides = {face: both[:1] for face, both in sides.items()}
        body = self._body(kind.index, [side for both in sides.values() for side in both])
        self.sizes[kind.index] = body.size
        copies = Counter(faces[piece] for piece in table.printed)
        for face, both in sides.items():
            seat, row = divmod(face, len(kind.ids))
            owner = seat if kind.owned else None
            both = [self._finished(kind, row, side, body) for side in both]
            for number, side in enumerate(both if both[1:] else (), 1):
                told = edition.say(msg_in("on a card", "side {n}", n=number))
                side["note"] = " · ".join(filter(None, [told, side["note"]]))
            back = both[1] if both[1:] else self._back(kind, fronts, owner, body)
            for is_spare, count in ((False, copies[face]), (True, _spares(kind, row))):
                if not count:
                    continue
                suffix = "" if owner is None else f".{seat_letter(owner)}"
                piece = Component(
                    f"{kind.name}.{kind.ids[row]}{suffix}" + "+spare" * is_spare,
                    self._group(kind, owner, is_spare),
                    table.labels[row].plain(edition.lang),
                    both[0]["text"],
                    *body,
                    count,
                    both[0],
                    back,
                    kind.rows[row].place,
                    kind.name,
                    places_of(kind, row, self._design(kind.index)),
                )
                if is_spare and copies[face]:
                    piece = piece.noted(edition.say(msg_in("on a card", "spare")))
                self.components.append(piece)
        if any(both[1:] for both in sides.values()):
            turned = msg(
                "These have two sides, and start with side 1 up: {kind}.",
                kind=edition.words.name(kind.name),
            )
            self.notes.append(edition.say(turned))
        self._tell_of_spares(kind)
        self._warn_of_other_backs(kind, fronts)
        self._warn_of_silence(kind, {face % len(kind.ids) for face in sides})

    def _design(self, kind: int) -> Design | None:
        return self._program.hints.tables.get(kind, NO_HINT).design

    def _body(self, kind: int, fronts: list[Face]) -> _Body:
        """The same for a whole kind, so that no piece can be told by its shape."""
        edition, given = self._edition, self._program.hints.tables.get(kind, NO_HINT).size
        if tiles := edition.boards.tiles.get(kind):
            return _Body("tile", tiles.outline, tiles.size)
        if given and (design := self._design(kind)):
            is_card = edition.fronts.shape(kind) == "card" and not design.is_round
            outline: Outline = "circle" if design.is_round else "rectangle"
            return _Body("card" if is_card else "token", outline, Size(*given))
        if edition.fronts.shape(kind) == "card":
            return _Body("card", "rectangle", Size(*given) if given else self._card_size)
        zones = (zone for zone in self._program.zones if zone.type.table == kind)
        width = MAN if any(edition.lies_on(zone) is not None for zone in zones) else _TOKEN
        if any(front["text"] for front in fronts):
            width = _TOKEN_WITH_TEXT
        elif any(front["stats"] or front["marks"].keys() - {"corner"} for front in fronts):
            width = _TOKEN_WITH_VALUES
        size = Size(*given) if given else Size(width, width)
        is_round = width <= _TOKEN and size.width == size.height
        return _Body("token", "circle" if is_round else "rectangle", size)

    def _finished(self, kind: TableSymbol, row: int, front: Face, body: _Body) -> Face:
        if body.form != "card":  # Only cards have two styles, so a mark must not depend on it.
            front["size"] = "large"
        if is_stand_in(kind, row) and body.outline != "circle":
            front["note"] = self._edition.say(msg_in("on a card", "stand-in values"))
        if design := self._design(kind.index):
            filling = Filling(self._edition, kind.index, row, design, front)
            return {**front, "design": filling.design()}
        tiles = self._edition.boards.tiles.get(kind.index)
        return tiles.face(row, front) if tiles else front

    def _back(self, kind: TableSymbol, fronts: KindFronts, owner: int | None, body: _Body) -> Face:
        """One for the whole kind, if it is ever face down: whose a piece is may be a secret too."""
        hints = self._program.hints
        zones = [hints.zones.get((zone.name, zone.base), NO_HINT) for zone in fronts.hidden_zones]
        own = hints.tables.get(kind.index, NO_HINT)
        usual = _TOKEN_BACK if body.form == "token" else None
        colour = next((hint.colour for hint in zones if hint.colour), usual)
        symbols = next((hint.symbols for hint in (*zones, own) if hint.symbols), ())
        picture = self._back_picture(kind, fronts)
        back = self._edition.back(kind.name, colour, symbols, None if zones else owner)
        return {**back, "picture": self._edition.pictures.digest(picture)}

    def _back_picture(self, kind: TableSymbol, fronts: KindFronts) -> str | None:
        """The key of the kind's own, or else of the first that a hidden zone has."""
        hints = self._program.hints
        zones = (hints.zones.get((zone.name, zone.base), NO_HINT) for zone in fronts.hidden_zones)
        own = hints.tables.get(kind.index, NO_HINT)
        return next((hint.back for hint in (own, *zones) if hint.back), None)

    def _warn_of_other_backs(self, kind: TableSymbol, fronts: KindFronts) -> None:
        hints, digest = self._program.hints, self._edition.pictures.digest
        if (printed := self._back_picture(kind, fronts)) is None:
            return
        zones = (zone for zone in self._program.zones if zone.type.table == kind.index)
        keys = (hints.zones.get((zone.name, zone.base), NO_HINT).back for zone in zones)
        for key in filter(None, dict.fromkeys(keys)):
            if digest(key) not in (None, digest(printed)):
                message = problem(
                    "unprinted-back",
                    "the back `{name}` is not printed, because every `{kind}` gets `{printed}`",
                    name=hints.pictures[key].text,
                    kind=kind.name,
                    printed=hints.pictures[printed].text,
                )
                hint = msg("give all its rows one back, or make a kind of piece for each back")
                self.warnings.append(
                    Diagnostic(hints.pictures[key].place, message, hint, "warning")
                )

    def _group(self, kind: TableSymbol, owner: int | None, is_spare: bool) -> str:
        edition = self._edition
        group, name = kind.name, edition.words.name(kind.name)
        if owner is not None:
            group, name = f"{group}.{seat_letter(owner)}", edition.of_seat(name, owner)
        if is_spare:
            group, name = f"{group}+spare", edition.say(msg("{things} (spare)", things=name))
        self.groups[group] = name
        return group

    def _tell_of_spares(self, kind: TableSymbol) -> None:
        sizes = kind.reserve.sizes if kind.reserve else {}
        name = self._edition.words.name(kind.name)
        if sizes:
            told = msg(
                "Keep the spares ({kind}) apart. They come into the game only when a rule "
                "creates them.",
                kind=name,
            )
            self.notes.append(self._edition.say(told))
        if any(_spares(kind, row) < size for row, size in sizes.items()):
            told = msg("If the spares run out, write the name on a slip of paper.")
            self.notes.append(self._edition.say(told))

    def _warn_of_silence(self, kind: TableSymbol, rows: set[int]) -> None:
        silent = [row for row in sorted(rows) if not kind.descriptions[row] and _acts(kind, row)]
        if silent:
            names = [kind.labels[row].plain(self._edition.lang) for row in silent[:_MOST_NAMED]]
            message = problem(
                "no-printed-text",
                "these have an effect but no `text`, so their faces do not say what they do: "
                "{names}",
                names=joined([*names, *["…"] * (len(silent) > _MOST_NAMED)]),
            )
            hint = msg("give each of them a `text`")
            self.warnings.append(Diagnostic(kind.rows[silent[0]].place, message, hint, "warning"))


def is_stand_in(kind: TableSymbol, row: int) -> bool:
    return "stand_in" in entries_of(kind.node) or "stand_in" in kind.rows[row].cells


def _spares(kind: TableSymbol, row: int) -> int:
    """How many are printed for the rules to create."""
    size = kind.reserve.sizes.get(row, 0) if kind.reserve else 0
    given = entries_of(kind.node).get("reserve")
    is_given = isinstance(given, Scalar) or kind.ids[row] in entries_of(given)
    return size if is_given or not kind.copies[row] else min(size, _SPARES)


def _acts(kind: TableSymbol, row: int) -> bool:
    """Whether the row has steps or a formula of its own."""
    cells = kind.rows[row].cells
    written: Iterator[object] = (plain(cells[n]) for n in (*kind.code, "triggers") if n in cells)
    return any(
        code and code != "nothing" and not str(code).lstrip("-").isdecimal() for code in written
    )
