"""The sheets of boards that are too large for one. `large_boards.typ` draws them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.diagnostics import UsageError
from ruleengine.export.boards.canvas import cropped
from ruleengine.export.boards.tiling import FOOT, OVERLAP, Split, split
from ruleengine.export.model import Board, Inventory, Size
from ruleengine.export.pdf.imposition import printable
from ruleengine.export.pdf.sheets import Data
from ruleengine.export.sizes import size_in_words
from ruleengine.export.typesetting import face_data
from ruleengine.i18n import msg

MOST_SHEETS = 100
"""For one board, with all its copies."""


def board_sheets(
    box: Inventory, boards: Sequence[Board], paper: Size
) -> Iterator[tuple[Board, Data]]:
    """Each sheet, after its board. Raises `UsageError` if a board needs too many."""
    page = printable(paper)
    for board in boards:
        way = split(board.size, Size(page.width, page.height - FOOT))
        if (count := way.pages * board.copies) > MOST_SHEETS:
            raise UsageError(
                msg(
                    "the board `{name}` measures {size} mm and needs {count:,} sheets, and the "
                    "limit is {most}. Give its places a smaller `size` under `layout`, or leave "
                    "it out with --only.",
                    name=board.id,
                    size=size_in_words(board.size),
                    count=count,
                    most=MOST_SHEETS,
                )
            )
        yield from ((board, sheet) for sheet in list(_sheets(box, board, way)) * board.copies)


def _sheets(box: Inventory, board: Board, way: Split) -> Iterator[Data]:
    advice = msg(
        "Cut off the white margin along each solid line. Then glue the next parts onto the "
        "strips that name them, up to the dashed lines. Print at 100%."
    )
    face = face_data(box, board)
    for number, part in enumerate(way.parts(board.size), 1):
        title = msg(
            "{board}: part {number} of {count}", board=board.name, number=number, count=way.pages
        )
        right = part.column + 1 < way.columns and number + 1
        below = part.row + 1 < way.rows and number + way.columns
        yield {
            "place": board.place,
            "name": board.name,
            "drawing": cropped(face, part.left, part.top, part.size)["drawing"],
            "part": part._asdict(),
            "split": way._asdict(),
            "overlap": OVERLAP,
            "foot": FOOT,
            "title": str(title),
            "advice": str(advice),
            "right": str(msg("glue part {number} here", number=right)) if right else None,
            "below": str(msg("glue part {number} here", number=below)) if below else None,
        }
