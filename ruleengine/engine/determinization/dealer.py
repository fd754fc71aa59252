"""The one dealer of hidden cards and secret values. `deal` in `native/search.h` is its twin."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ruleengine.engine.determinization.fitting import Counted, Matched, fitting
from ruleengine.engine.determinization.spares import put_spares_back
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.values import Value


class Pool(NamedTuple):
    """Pieces whose faces a seat knows only as a group."""

    pieces: list[int]
    """In the order in which they are dealt a face."""
    pack: list[int]
    """The same pieces, in the order that their faces have before the shuffle."""


class Dealer:
    """Deals again what one seat does not know, uniformly among all that fits its knowledge.

    Pieces stay where they are: their faces, with their changing fields, are shuffled within each
    pool. A deal depends only on the stream and on what the seat knows, never on the true faces.
    """

    def __init__(self, position: Position, seat: int, zones: Iterable[Sequence[int]]) -> None:
        """`zones` gives every piece, in an order that tells the seat nothing that it lacks."""
        assert position.knowledge is not None
        numbers, viewers = position.knowledge.pools[seat], position.knowledge.secret_viewers
        members: dict[int, list[int]] = {}
        for pieces in zones:
            for piece in pieces:
                if numbers[piece]:
                    members.setdefault(numbers[piece], []).append(piece)
        self.pools = [Pool(m, _in_order(position, m)) for m in members.values() if len(m) > 1]
        facts, faces = position.knowledge.facts, position.faces
        self.ruled_out = facts.ruled_out[seat].copy() if facts else {}
        """By piece, the mask of the faces that it must not be dealt."""
        self._fittings: list[Counted | Matched | None] = [None] * len(self.pools)
        for number, (pieces, pack) in enumerate(self.pools if self.ruled_out else ()):
            masks = tuple([self.ruled_out.get(piece, 0) for piece in pieces])
            self._fittings[number] = fitting(tuple([faces[piece] for piece in pack]), masks)
        self.secrets = [slot for slot in sorted(viewers) if not viewers[slot] >> seat & 1]
        """The slots of the variables whose values the seat does not know."""

    def deal(self, copies: Sequence[Position], stream: Stream) -> None:
        """Gives each copy of the dealer's position the same new faces, secret values and seed."""
        own = copies[-1]
        layout, faces = own.layout, list(own.faces)
        for (pieces, pack), fit in zip(self.pools, self._fittings, strict=True):
            if fit is None:
                drawn = pack[:]
                stream.shuffle(drawn)
            else:
                drawn = [pack[card] for card in fit.deal(stream)]
            if layout.secret_spares:
                put_spares_back(own, pieces, drawn, self.ruled_out, stream)
            for piece, source in zip(pieces, drawn, strict=True):
                faces[piece] = own.faces[source]
            for copy in copies if pieces[0] in layout.piece_slots else ():
                carried = [_fields(copy, source) for source in drawn]
                for piece, values in zip(pieces, carried, strict=True):
                    for slot, value in zip(layout.piece_slots[piece], values, strict=True):
                        copy.values[slot] = value
        for slot in self.secrets:
            choices, old = layout.slot_family[slot].redraw, own.values[slot]
            if isinstance(old, tuple):
                new: Value = tuple([choices[stream.below(len(choices))] for _ in old])
            else:
                new = choices[stream.below(len(choices))]
            for copy in copies:
                copy.values[slot] = new
        dealt, future = tuple(faces), stream.bits()
        for copy in copies:
            copy.faces, copy.seed = dealt, future


def _in_order(position: Position, pieces: list[int]) -> list[int]:
    """By face and then by fields, which is an order that hides where each one was."""
    if pieces[0] in position.layout.piece_slots:
        pieces = sorted(pieces, key=lambda piece: _fields(position, piece))
    return sorted(pieces, key=position.faces.__getitem__)


def _fields(position: Position, piece: int) -> list[Value]:
    return [position.values[slot] for slot in position.layout.piece_slots[piece]]
