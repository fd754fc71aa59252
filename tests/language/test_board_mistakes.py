"""The sides of a pictured board, and the hints for usual mistakes with places."""

import pytest
from helpers import game

from ruleengine import DefinitionError
from ruleengine.language.geometry import shapes
from ruleengine.language.geometry.lattices import FLAT_HEXES, POINTY_HEXES


@pytest.mark.parametrize(
    ("lattice", "shape", "columns", "rows"),
    [
        (lattice, shape, *size)
        for lattice in (POINTY_HEXES, FLAT_HEXES)
        for shape, size in [
            ("rectangle", (5, 5)),
            ("rectangle", (4, 3)),
            ("rectangle", (3, 4)),
            ("rhombus", (4, 4)),
            ("hexagon", (3, 3)),
            ("triangle", (4, 4)),
        ]
    ],
)
def test_a_picture_of_a_shape_has_the_sides_of_that_shape(lattice, shape, columns, rows):
    cells = shapes.shaped(lattice, shape, columns, rows)
    unit = (3, 1) if lattice is FLAT_HEXES else (1, 3)
    marks = [(c.spot[0] // unit[0], c.spot[1] // unit[1]) for c in cells]
    drawn = list(shapes.pictured(lattice, marks).values())
    assert shapes.board_sides(lattice, "picture", drawn) == shapes.board_sides(
        lattice, shape, cells
    )


BOARDS = """
boards:
  cell: {kind: squares, size: 4, per: player}
  space: {kind: loop, size: 9}
  rung: {kind: track, size: 3}
pieces: {pawn: {}}
zones: {box: pawn, space.guests: pawn}
state: {at: space_1, "player.ship[cell]": false}
"""


@pytest.mark.parametrize(
    ("step", "hint"),
    [
        ("at += 2", "`ahead(at, 3)`"),
        ("at = space[a1 + 1]", "`step(place, direction)`"),
        ("move(pawns, at)", "`at.guests`"),
        ("move(pawns, rung_1)", "declare `rung.pieces`"),
        ("at = ahead(box.top)", "`host(box.top)`"),
        ("a1.ship = true", "`p.ship[a1]`"),
        ("at = space[count(a1.edges)]", "`edges: edge`"),
        ("players.first.ship[e5] = true", "its last `d4`"),
    ],
)
def test_a_mistake_with_a_place_says_what_to_write(step, hint):
    with pytest.raises(DefinitionError) as caught:
        game(f"{BOARDS}play: {step}")
    assert hint in str(caught.value)
