"""Draws a board of laid tiles: each side as a letter, and each free place as its name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.canvas import plotted
from ruleengine.cli.terminal.contents import Contents, Entry
from ruleengine.cli.terminal.places import Marks, is_blank
from ruleengine.cli.terminal.screen import text
from ruleengine.engine.view import LaidTile, TiledBoard
from ruleengine.program.ir import model
from ruleengine.program.ir.boards import Point
from ruleengine.program.ir.tilings import Tiling
from ruleengine.program.ir.values import seat_letter

_INSET = 0.6
"""How far a side's letter is from the tile's middle, as a share of the way to the side."""


def tiling_of(program: model.Program, entry: Entry) -> Tiling | None:
    """The tiled board on one of whose places or parts the entry is."""
    table = program.tables[entry.heading.row[0]] if entry.heading.row else None
    return table.tiling if table and not table.pieces else None


class TileDrawing:
    """One board: the shared one, or that player's."""

    def __init__(
        self, contents: Contents, tiling: Tiling, tiled: TiledBoard, player: int | None
    ) -> None:
        self._contents, self._tiling, self._tiled, self._player = contents, tiling, tiled, player
        self._tiles = {tile.place: tile for tile in tiled.tiles if tile.player == player}
        self._marks = Marks(contents, longest=1 if tiling.designs[0].rim else 4)

    def draw(self, entries: Sequence[Entry], width: int) -> RenderableType:
        """`entries` are all that is on tiled boards. They are listed under the picture."""
        things = [each for place in range(len(self._tiled.names)) for each in self._things(place)]
        picture = plotted(things, width)
        title = [] if self._player is None else [text(seat_letter(self._player), "dim")]
        body = [*picture, *self._marks.key()] if picture else [self._listing()]
        return Group(*title, *body, *self._standing(entries))

    def _word(self, word: int) -> str:
        return (
            self._contents.program.tables[self._tiling.words]
            .labels[word]
            .plain(self._contents.lang)
        )

    def _sides(self, tile: LaidTile) -> list[str]:
        """The word in the middle of each side, clockwise."""
        per_side = self._tiling.per_side
        return [self._word(word) for word in tile.design.rim[per_side // 2 :: per_side]]

    def _things(self, place: int) -> Iterator[tuple[Point, Text]]:
        (x, y), tile = self._tiled.board.positions[place], self._tiles.get(place)
        if tile is None:
            yield (x, y), text(self._tiled.names[place].id, "dim")
            return
        if not tile.design.rim:
            yield (x, y), text(self._marks.word(tile.face.label))
            return
        middle = next((part.word for part in tile.design.parts if not part.segments), None)
        yield (x, y), Text("■") if middle is None else text(self._marks.word(self._word(middle)))
        corners = self._tiling.outline
        for a, b, word in zip(corners, (*corners[1:], corners[0]), self._sides(tile), strict=True):
            at = x + _INSET * (a[0] + b[0]) / 2, y + _INSET * (a[1] + b[1]) / 2
            yield at, text(self._marks.word(word), "bold")

    def _listing(self) -> Table:
        listing = Table.grid(padding=(0, 2))
        for place, tile in self._tiles.items():
            sides = self._contents.joined(map(text, self._sides(tile)))
            listing.add_row(text(self._tiled.names[place].id, "bold"), text(tile.face.label), sides)
        return listing

    def _standing(self, entries: Sequence[Entry]) -> Iterator[Text]:
        """The followers, and whatever else is on a place or a part."""
        program, tiling = self._contents.program, self._tiling
        for entry in entries:
            heading = entry.heading
            is_tile = heading.family == program.zones[tiling.zone]
            is_here = tiling_of(program, entry) is tiling and self._player in (None, heading.player)
            if is_here and not is_tile and not is_blank(entry):
                yield self._contents.labelled(heading.title, entry)
