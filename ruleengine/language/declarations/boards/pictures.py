"""A grid that is drawn in text: one letter for each place."""

from __future__ import annotations

from math import gcd

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries
from ruleengine.i18n import msg, problem
from ruleengine.language.geometry.lattices import FLAT_HEXES, SQUARES, Lattice
from ruleengine.language.geometry.shapes import Cell, pictured
from ruleengine.language.lowering.body import Context

_GAP = "."


def read(
    context: Context, lattice: Lattice, picture: Scalar, key: Node | None
) -> dict[Cell, Mapping | None]:
    """Each place, with the columns that the key gives its letter."""
    meanings = {letter.text: cells for letter, cells in entries(key) if isinstance(cells, Mapping)}
    lines = picture.text.splitlines()
    marks = {
        (x, len(lines) - y): letter
        for y, line in enumerate(lines)
        for x, letter in enumerate(line)
        if not letter.isspace()
    }
    letters = {at: letter for at, letter in marks.items() if letter != _GAP or _GAP in meanings}
    if not letters:
        message = problem("empty-board", "this board has no places")
        raise error(picture.place, message, msg("write a letter for each place; a dot is a gap"))
    _check_key(context, picture, key, set(letters.values()))
    left, bottom = (min(at[axis] for at in letters) for axis in (0, 1))
    # Letters may be spaced out evenly. In a row of pointy hexes, a space is half a place.
    pitch = gcd(*(x - left for x, _ in marks)) or 1
    if lattice not in (SQUARES, FLAT_HEXES) and len({y for _, y in letters}) == 1:
        pitch = max(1, pitch // 2)
    spots = {((x - left) // pitch, y - bottom): letter for (x, y), letter in letters.items()}
    if lattice is not SQUARES:
        _check_shifts(lattice, picture, spots, len(lines) - bottom + 1)
    return {cell: meanings.get(spots[at]) for at, cell in pictured(lattice, spots).items()}


def _check_key(context: Context, picture: Scalar, key: Node | None, used: set[str]) -> None:
    known = {letter.text: letter.place for letter, _ in entries(key)}
    for letter, place in known.items():
        if len(letter) != 1:
            raise error(place, problem("long-letter", "a place in a picture is just one letter"))
    for letter in sorted(used - known.keys()) if known else ():
        raise error(
            picture.place,
            problem("unknown-letter", "the `key` does not say what `{letter}` is", letter=letter),
            msg(
                'add it there; for a place with no columns, write `"{letter}": {{}}`', letter=letter
            ),
        )
    for letter in known.keys() - used:
        if not context.variants:
            message = problem("unused-name", "the picture has no `{letter}`", letter=letter)
            context.report.warn(known[letter], message)


def _check_shifts(
    lattice: Lattice, picture: Scalar, spots: dict[tuple[int, int], str], bottom_line: int
) -> None:
    first = sum(next(iter(spots))) % 2
    for x, y in spots:
        if (x + y) % 2 != first:
            message = problem(
                "hexes-overlap",
                "the hexes in line {line} of this picture do not fit beside the others",
                line=bottom_line - y,
            )
            hint = (
                msg("give each column every second line, and shift it by one line from the last")
                if lattice is FLAT_HEXES
                else msg("put a space between letters, and shift each line by one from the last")
            )
            raise error(picture.place, message, hint)
