"""What is printed on tiles: their columns `sides`, `parts` and `middle`."""

from __future__ import annotations

import re

from ruleengine.diagnostics import DefinitionError, Diagnostic, error, suggestion
from ruleengine.document.nodes import Node, Scalar, Sequence
from ruleengine.document.readers import items, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import columns, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.enums import check_ids
from ruleengine.language.symbols.entries import Row, TableSymbol, literal
from ruleengine.program.ir.tilings import Design, TilePart
from ruleengine.program.ir.values import NONE, Type

_WORD = re.compile(r"[^\s,;/，、；]+")
_NO_PART = ("0", "none", "-")
MOST_PER_SIDE = 3


def prepare(kind: TableSymbol) -> None:
    """Call before the types of columns are inferred. A text may list words, as a sheet does."""
    for cells in (kind.defaults, *(row.cells for row in kind.rows)):
        for name in ("sides", "parts"):
            cell = cells.get(name)
            if isinstance(cell, Scalar) and not columns.is_declaration(cell):
                words = [Scalar(word, cell.place) for word in _WORD.findall(cell.text)]
                cells[name] = Sequence([*words], cell.place)
    if "sides" in kind.headings:  # The marks under `parts`, and the middle, need no enum.
        kind.headings.pop("parts", None)
        kind.headings.pop("middle", None)
    kind.drawn |= {"sides", "parts", "middle"}


def words_of(context: Context, kind: TableSymbol) -> TableSymbol | None:
    """The enum of what sides and middles are. None if these tiles have neither."""
    name = next((name for name in ("sides", "middle") if name in kind.headings), None)
    if name is None:
        return None
    type_ = _column(context, kind, name)[0]
    if type_.base != "row" or type_.is_amount or type_.is_list != (name == "sides"):
        message = problem("wrong-cell-type", "`{name}` must be written in words", name=name)
        raise error(kind.headings[name], message, msg("for example, `sides: [road, field, ...]`"))
    words = context.symbols.tables[type_.table]
    middles = [cell for row in kind.rows if (cell := _cell(kind, row, "middle"))]
    if name == "sides" and middles:
        for word in map(scalar, middles):
            if words.is_inferred and word.text not in (*words.ids, "none"):
                _add_word(context, words, word)
        kind.headings["middle"] = middles[0].place
        kind.column_types["middle"] = words.row_type
    if middles:
        kind.defaults.setdefault("middle", Scalar("none", middles[0].place))
    return words


def _add_word(context: Context, words: TableSymbol, word: Scalar) -> None:
    check_ids([word])
    context.symbols.words.setdefault(word.text, {})[words.index] = len(words.ids)
    words.ids.append(word.text)
    words.labels.append(texts.word_label(context, word.text))
    words.descriptions.append(None)


def _column(context: Context, kind: TableSymbol, name: str) -> tuple[Type, list[tuple[int, ...]]]:
    """The column's type, and each cell as a list."""
    if name == "middle" and name in kind.headings:
        kind.defaults.setdefault(name, Scalar("none", kind.headings[name]))
    if name not in kind.headings:
        return Type("unknown"), [()] * len(kind.ids)
    columns.read(context, literal(0, kind.row_type), name)
    column = kind.columns[name]
    return column.type, [v if isinstance(v, tuple) else (v,) for v in column.values]


def _cell(kind: TableSymbol, row: Row, name: str) -> Node | None:
    cell = row.cells.get(name, kind.defaults.get(name))
    return None if columns.is_declaration(cell) else cell


def read(
    context: Context,
    kind: TableSymbol,
    words: TableSymbol | None,
    sides: tuple[str, ...],
    features: Node | None,
) -> tuple[Design, ...]:
    """`features` lists the words that make parts, if not all of them do."""
    counted = set(range(len(words.ids) if words else 0))
    if features is not None:
        counted = {_feature(words, scalar(word)) for word in items(features)}
    rims, middles = (_column(context, kind, name)[1] for name in ("sides", "middle"))
    usual = max(map(len, rims), key=[len(rim) for rim in rims].count)
    if "sides" in kind.headings and usual not in range(
        len(sides), MOST_PER_SIDE * len(sides) + 1, len(sides)
    ):
        usual = len(sides)
    found: list[Design] = []
    faults: list[Diagnostic] = []
    for id_, row, rim, middle in zip(kind.ids, kind.rows, rims, middles, strict=True):
        if len(rim) != usual or NONE in rim:
            message = problem(
                "wrong-side-count",
                "`{name}` needs {wanted} words under `sides`, but has {found}",
                name=id_,
                wanted=usual,
                found=len(rim) - rim.count(NONE),
            )
            hint = msg("list them clockwise, from the side to the `{first}`", first=sides[0])
            faults.append(Diagnostic((_cell(kind, row, "sides") or row).place, message, hint))
            continue
        try:
            parts = _parts(rim, _cell(kind, row, "parts"), counted)
        except DefinitionError as fault:
            faults += fault.diagnostics
            continue
        found.append(Design(rim, (*parts, *(TilePart(w, ()) for w in middle if w != NONE))))
    if faults:
        raise DefinitionError(*faults)
    return tuple(found)


def _feature(words: TableSymbol | None, word: Scalar) -> int:
    ids = words.ids if words else []
    if word.text not in ids:
        message = problem("unknown-side", "no tile has a side `{name}`", name=word.text)
        raise error(word.place, message, suggestion(word.text, ids))
    return ids.index(word.text)


def _parts(rim: tuple[int, ...], cell: Node | None, counted: set[int]) -> list[TilePart]:
    """Sides with the same word are one part, unless the cell gives them different marks."""
    marks = [scalar(mark).text for mark in items(cell)]
    if marks and cell and len(marks) != len(rim):
        message = problem(
            "wrong-side-count",
            "`parts` needs {wanted} marks, one for each word under `sides`, but has {found}",
            wanted=len(rim),
            found=len(marks),
        )
        hint = msg("sides that are joined have the same mark, as in `[1, 2, 1, 3]`")
        raise error(cell.place, message, hint)
    joined: dict[str | int, list[int]] = {}
    for segment, word in enumerate(rim):
        mark = marks[segment] if marks else word
        if word in counted and mark not in _NO_PART:
            joined.setdefault(mark, []).append(segment)
    for mark, segments in joined.items():
        if cell and len({rim[segment] for segment in segments}) > 1:
            message = problem(
                "mixed-part", "the sides that are marked `{mark}` have different words", mark=mark
            )
            raise error(cell.place, message, msg("give each of those words a mark of its own"))
    return [TilePart(rim[segments[0]], tuple(segments)) for segments in joined.values()]
