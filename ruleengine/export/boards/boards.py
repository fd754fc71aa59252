"""Makes each board that has fixed places into a face. A board that grows is only its tiles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from ruleengine.export.boards.canvas import FAINT, WHITE, Canvas, mixed, rectangle
from ruleengine.export.boards.cells import cell_bounds, draw_cells
from ruleengine.export.boards.key import Key
from ruleengine.export.boards.maps import Map
from ruleengine.export.boards.printing import places_of
from ruleengine.export.boards.sizing import TILE, given_scale, scale_of
from ruleengine.export.boards.tiles import Tiles, laid_kinds
from ruleengine.export.model import Board, Size
from ruleengine.i18n import msg
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.shapes import Shape, bounds_of

Digests = Callable[[str | None], str | None]
"""Gives the digest of a hint's picture, if it has one that can be read."""


class PrintedBoards:
    """Only what the rules fix is printed. What a game's set-up deals onto places is not."""

    def __init__(self, program: Program, lang: str, digest_of: Digests = lambda _: None) -> None:
        indexes = [
            index
            for index, table in enumerate(program.tables)
            if table.board and table.board.tables["places"] == index and table.ids
        ]
        self._plans = [_Plan(program, i, lang, digest_of, len(indexes) == 1) for i in indexes]
        self.tiles = {kind: plan.tiles(kind) for plan in self._plans for kind in plan.laid}
        """By the kind of piece."""

    def boards(self, sizes: Mapping[int, Size]) -> Iterator[tuple[int, Board]]:
        """Each after the table of its places. `sizes` are those of the kinds of piece."""
        return ((plan.index, plan.board(sizes)) for plan in self._plans if not plan.shape.grows)


class _Plan:
    def __init__(
        self, program: Program, index: int, lang: str, digest_of: Digests, is_alone: bool
    ) -> None:
        self._program, self.index, self._lang = program, index, lang
        self._table, self._hint = program.tables[index], program.hints.tables.get(index, NO_HINT)
        self.shape = Shape(program, index, lang)
        self._places = places_of(program, self.shape, lang)
        for place in self._places:
            place.picture = digest_of(place.drawn.get("picture"))
        self._picture = digest_of(self._hint.picture)
        title, word = program.title.plain(lang), program.word(self._table.name, lang)
        one_of_several = msg("{game}: {board}", game=title, board=word).text(lang)
        self._name = title if is_alone else one_of_several
        self._key = Key(self._places, "" if is_alone else word)
        self._map = Map(self.shape, self._places) if self.shape.form == "map" else None
        self.laid = list(laid_kinds(program, index))

    def tiles(self, kind: int) -> Tiles:
        board, tiling = self._table.board, self._table.tiling
        assert board is not None
        if tiling:
            corners = [(x, -y) for x, y in tiling.outline]
        else:
            left, top = board.positions[0]
            corners = [(x - left, top - y) for x, y in board.outlines[0]]
        return Tiles(self._program, self._lang, kind, corners, self._scale({}), self.shape.art)

    def board(self, sizes: Mapping[int, Size]) -> Board:
        scale = self._scale({} if self.laid else sizes)
        size, (left, top, width, height) = self._size(scale), self._bounds(scale)
        canvas = Canvas((left, top), scale)
        corners = rectangle(left, top, width, size.height / scale.height)
        # Half of this line lies outside the face.
        canvas.polygon(corners, fill=self._background(), light=WHITE, stroke=FAINT, width=0.7)
        if self._map:
            if self._picture:
                canvas.picture(self._picture, rectangle(*self.shape.frame["bounds"]), True)
            self._map.draw(canvas)
        else:
            colour = None if self._is_island() else self._hint.colour
            draw_cells(canvas, self.shape, self._places, self._form(), colour, self._picture)
        self._key.draw(canvas, (left, top + height), size.width)
        tables = self._program.tables
        middles = {tables[p.table].ids[p.row]: canvas.point(p.drawn["at"]) for p in self._places}
        return Board(self._table.name, self._name, size, self._copies(), canvas.face(size), middles)

    def _scale(self, sizes: Mapping[int, Size]) -> Size:
        """A place is as large as the tile that covers it."""
        hints = (self._program.hints.tables.get(kind, NO_HINT) for kind in self.laid)
        given = self._hint.size or next((hint.size for hint in hints if hint.size), None)
        if self.shape.grows and not given:
            return Size(TILE, TILE)
        board = self._table.board
        assert board is not None
        if given:
            return given_scale(board.kind, Size(*given), has_art=bool(self.shape.art))
        return scale_of(self._program, self.index, self.shape, self._places, sizes, self._size)

    @cached_property
    def _bounds(self) -> Callable[[Size], Sequence[float]]:
        """The left, the top, the width and the height at a scale, without the key."""
        if not self._map:
            return cell_bounds(self.shape, self._places)
        corners = rectangle(*self._map.bounds)
        # A picture covers what it does on the web table, so that the stops lie on the same spots.
        corners += rectangle(*self.shape.frame["bounds"]) if self._picture else []
        bounds = bounds_of(iter(corners), 0)
        return lambda _: bounds

    def _size(self, scale: Size) -> Size:
        _, _, width, height = self._bounds(scale)
        across = round(width * scale.width, 2)
        return Size(across, round(height * scale.height + self._key.height(across), 2))

    def _is_rack(self) -> bool:
        return self.index in self._program.hints.grids or bool(self._hint.form)

    def _form(self) -> str:
        return self._hint.form or ("squares" if self._is_rack() else self.shape.form)

    def _is_island(self) -> bool:
        """Whether its colour is that of what lies round its terrain."""
        has_terrain = self.laid or any(place.drawn.get("colour") for place in self._places)
        return self.shape.form == "hexes" and bool(has_terrain)

    def _background(self) -> str:
        is_coloured = self.shape.form == "map" or self._is_island()
        return mixed(self._hint.colour, WHITE, 0.45) if is_coloured and self._hint.colour else WHITE

    def _copies(self) -> int:
        """A grid on which only players keep things is drawn for each of them too."""
        program, board = self._program, self._table.board
        families = [
            family
            for family in (*program.variables, *program.zones)
            if family.name and family.shown
            if any(axis.type.table == self.index for axis in family.axes)
        ]
        is_players = [any(axis.type.base == "player" for axis in f.axes) for f in families]
        is_own = self._is_rack() and is_players and all(is_players)
        return program.players if is_own or (board and board.is_owned) else 1
