"""The `layout` section: which things each hint names, and whether it suits them.

A hint is not an expression. It can only place what a row holds or what `show` already tells, so it
adds no code to the game and gives no secret away.
"""

from __future__ import annotations

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from collections.abc import Mapping as Lookup
from typing import Any, NamedTuple

from ruleengine.diagnostics import Place, closest, error, suggestion
from ruleengine.document.nodes import Scalar, bare_name
from ruleengine.document.readers import entries, get, scalar
from ruleengine.i18n import Message, joined, msg, msg_in, problem, quoted
from ruleengine.language.declarations import printed_columns
from ruleengine.language.declarations.players import player_counts
from ruleengine.language.declarations.printed_hints import check_sides, printed_size
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.hints import COLOURS, NO_HINT, PICTURES, Hint, Hints, Mark, Shown
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import seat_letter

_BANDS = ("top", "middle", "bottom")
_MARKS = ("corner", "left", "right", "foot")
_LOOKS: dict[str, tuple[str, ...]] = {"colour": (), "symbol": ()}
_LONGEST_LETTERS = 2


class _Subject(NamedTuple):
    """Something that a hint can name."""

    noun: Message
    section: str
    """The field of `Hints` that holds its hint, under `key`."""
    key: Any
    takes: Lookup[str, tuple[str, ...]]
    """Each hint that suits it, with the values that do. No values means any."""


def read(context: Context, is_own: Callable[[Place], bool]) -> Hints:
    """A hint that is not in the game's own file, but inherited, may name what is gone."""
    kinds = [table for table in context.symbols.tables if table.is_kind]
    grids = {name.text for name, _ in context.section("grids")}
    return dataclasses.replace(
        _given(context, is_own) if any(context.section("layout")) else Hints(),
        untold={kind.index: printed_columns.untold(context, kind) for kind in kinds},
        show_names={kind.index: printed_columns.show_names(context, kind) for kind in kinds},
        grids=frozenset(t.index for t in context.symbols.tables if t.grid and t.name in grids),
        written={table.index: _written(table) for table in context.symbols.tables if table.board},
        board_sides={t.index: tuple(t.board_sides) for t in context.symbols.tables if t.board},
    )


def _written(table: TableSymbol) -> dict[str, tuple[str, ...]]:
    def text(row: int, heading: str) -> str:
        cell = _cell(table, row, heading)
        return cell.text if cell else ""

    rows = range(len(table.rows))
    return {heading: tuple(text(row, heading) for row in rows) for heading in table.headings}


def subjects_by_name(context: Context) -> dict[str, list[_Subject]]:
    subjects: dict[str, list[_Subject]] = {}
    for word, subject in _subjects(context):
        subjects.setdefault(word, []).append(subject)
    return subjects


def _given(context: Context, is_own: Callable[[Place], bool]) -> Hints:
    subjects = subjects_by_name(context)
    found: dict[str, Any] = defaultdict(dict)
    for name, node in context.section("layout"):
        named = subjects.get(bare_name(name.text), [])
        if not named and is_own(name.place) and not may_be_absent(context, name.text):
            with context.report.recovering():
                message = problem(
                    "unknown-layout-name",
                    "the game has no zone, value, table, row or seat called `{name}`",
                    name=name.text,
                )
                raise error(name.place, message, suggestion(name.text, subjects))
        for key, value in entries(node) if named else ():
            with context.report.recovering():
                for subject in _suited(name, named, key, scalar(value), is_own(key.place)):
                    hints = found[subject.section]
                    hint = hints.get(subject.key, NO_HINT)
                    if key.text == "during" and is_own(key.place):
                        _check_phase(context, scalar(value))
                    if key.text == "sides" and is_own(key.place):
                        check_sides(context, scalar(value))
                    if key.text not in _MARKS:
                        hints[subject.key] = _with(context, hint, key.text, scalar(value))
                        continue
                    table = context.symbols.tables[subject.key]
                    mark = _source(context, table, scalar(value), is_own(key.place))
                    if mark is not None:
                        hints[subject.key] = dataclasses.replace(
                            hint, marks={**hint.marks, key.text: mark}
                        )
    hints_given = Hints(**found)
    return dataclasses.replace(hints_given, rows=dict(_rows(context, hints_given)))


def _subjects(context: Context) -> Iterator[tuple[str, _Subject]]:
    for section, families in (
        ("zones", context.program.zones),
        ("variables", context.program.variables),
    ):
        for family in (f for f in families if f.name and not f.is_reserve and not f.temporary):
            subject = _family(section, family)
            yield family.name, subject
            if family.owned:
                owner = family.axes[0].type
                kind = context.symbols.tables[owner.table].name if owner.table >= 0 else "player"
                yield f"{kind}.{family.name}", subject
    for table in context.symbols.table_named.values():
        noun, takes = msg_in("layout", "table"), _LOOKS
        if table.is_kind:
            noun = msg_in("layout", "kind of piece")
            takes = {**_LOOKS, "as": ("card", "token"), "size": (), **dict.fromkeys(_MARKS, ())}
        elif table.grid:
            noun = msg_in("layout", "grid")
            takes = {
                "place": _BANDS,
                "order": (),
                "as": ("squares", "discs"),
                "colour": (),
                "size": (),
            }
        elif is_board(table):
            noun, takes = msg_in("layout", "board"), {"order": (), "colour": (), "size": ()}
        yield table.name, _Subject(noun, "tables", table.index, takes)
        takes = _LOOKS if table.is_kind or table.grid else {**_LOOKS, "place": ("left", "right")}
        for row, word in enumerate(table.ids):
            subject = _Subject(msg("`{name}`", name=table.name), "rows", (table.index, row), takes)
            yield from ((word, subject), (f"{table.name}.{word}", subject))
    for seat in range(player_counts(context.root)[0][-1]):
        yield seat_letter(seat), _Subject(msg_in("layout", "seat"), "seats", seat, _LOOKS)


def is_board(table: TableSymbol) -> bool:
    """Its hint is about the whole board, and is not handed down to its rows."""
    return bool(table.grid or (table.board and table.board.part == "places"))


def _family(section: str, family: Family) -> _Subject:
    is_shared = all(axis.type.base not in ("player", "piece") for axis in family.axes)
    takes = {**_LOOKS, "order": (), "place": (*_BANDS, "nowhere") if is_shared else ("nowhere",)}
    if section == "zones":
        takes.update({"as": ("row", "pile", "track"), "gap": (), "total": (), "during": ()})
    elif family.type.base == "number":
        takes["as"] = ("dice",) if family.type.is_list else ("number", "dice", "tokens")
        takes.update({} if family.type.is_list else {"sides": ()})
    noun = msg_in("layout", "zone") if section == "zones" else msg_in("layout", "value")
    return _Subject(noun, section, (family.name, family.base), takes)


def may_be_absent(context: Context, name: str) -> bool:
    """A faulty declaration is reported already, and options may set how far `every` counts."""

    def pattern(word: str) -> str:
        return re.sub(r"\d+", "0", word)

    counted = (t for t in context.symbols.tables if is_board(t) or get(t.node, "every"))
    word = bare_name(name).rpartition(".")[2]
    return bool(context.report.poisoned) or any(
        pattern(word) == pattern(row) != row for table in counted for row in table.ids
    )


def _suited(
    name: Scalar, named: list[_Subject], key: Scalar, value: Scalar, must: bool
) -> list[_Subject]:
    """Of the things with this name, those that the hint makes sense for."""
    takers = [subject for subject in named if key.text in subject.takes]
    suited = [s for s in takers if not s.takes[key.text] or value.text in s.takes[key.text]]
    if suited or not must:
        return suited
    subject = (takers or named)[0]
    told = f"{key.text}: {value.text}" if takers else key.text
    choices = joined(quoted(subject.takes[key.text] if takers else subject.takes))
    message = problem(
        "unsuitable-layout",
        "`{told}` does not suit the {noun} `{name}`",
        told=told,
        noun=subject.noun,
        name=name.text,
    )
    raise error(
        (value if takers else key).place, message, msg("it can have {choices}", choices=choices)
    )


def _with(context: Context, hint: Hint, key: str, value: Scalar) -> Hint:
    match key:
        case "colour":
            return dataclasses.replace(hint, colour=colour_of(value))
        case "symbol":
            return dataclasses.replace(hint, symbols=(_symbol(value),))
        case "order":
            return dataclasses.replace(hint, order=int(value.text))
        case "gap":
            return dataclasses.replace(hint, gap=texts.label(context, value))
        case "total":
            return dataclasses.replace(hint, total=texts.label(context, value))
        case "during":
            return dataclasses.replace(hint, during=value.text)
        case "size":
            return dataclasses.replace(hint, size=printed_size(value))
        case "sides":
            return dataclasses.replace(hint, sides=value.text)
        case "as":
            return dataclasses.replace(hint, form=value.text)
    return dataclasses.replace(hint, place=value.text)


def _check_phase(context: Context, value: Scalar) -> None:
    functions = context.symbols.functions
    phases = [name for name, each in functions.items() if each.is_phase and each.parameters]
    if value.text not in phases and not context.report.poisoned:
        message = problem(
            "unknown-layout-phase",
            "`{name}` is not a phase that is called with a gap's number",
            name=value.text,
        )
        raise error(value.place, message, suggestion(value.text, phases))


def colour_of(value: Scalar) -> str:
    if re.fullmatch(r"#[0-9a-fA-F]{6}", value.text):
        return value.text.lower()
    if value.text in COLOURS:
        return COLOURS[value.text]
    if value.value is None:
        hint = msg('a `#` starts a comment, so put it in quotes: "#2a9d8f"')
        raise error(value.place, problem("bad-colour", "this colour is empty"), hint)
    hint = msg(
        '{advice} (or six digits in quotes, such as "#2a9d8f")',
        advice=suggestion(value.text, COLOURS),
    )
    raise error(
        value.place, problem("bad-colour", "`{text}` is not a colour", text=value.text), hint
    )


def _symbol(value: Scalar) -> str:
    text = value.text
    if text in PICTURES or (text.isprintable() and 0 < len(text.strip()) <= _LONGEST_LETTERS):
        return text.strip()
    near = closest(text, PICTURES)
    hint = msg("write one or two characters, or one of: {names}", names=joined(PICTURES))
    raise error(
        value.place,
        problem("bad-symbol", "`{text}` is not a symbol", text=text),
        msg("did you mean `{name}`?", name=near) if near else hint,
    )


def _source(context: Context, table: TableSymbol, value: Scalar, must: bool) -> Mark | Shown | None:
    """Parts of `show`, or a `Mark` that holds the name of a column."""
    if value.text in table.headings:
        table.drawn.add(value.text)
        return Mark(Text({context.language: (value.text,)}))
    shown = printed_columns.show_arguments(context, get(table.node, "show"))
    numbers = {"".join(written.split()): n for n, written in reversed(list(enumerate(shown)))}
    # What was in braces is at the odd places. A hint with no braces is one value.
    parts = re.split(r"\{([^{}]*)\}", value.text) if "{" in value.text else ["", value.text]
    unknown = [part for part in parts[1::2] if "".join(part.split()) not in numbers]
    if not unknown:
        return tuple(
            numbers["".join(part.split())] if at % 2 else part
            for at, part in enumerate(parts)
            if part
        )
    if must:
        message = problem(
            "unknown-column",
            "`{text}` is not a column of `{table}`, nor in braces in its `show`",
            text=unknown[0],
            table=table.name,
        )
        raise error(value.place, message, suggestion(unknown[0], [*table.headings, *shown]))
    return None


def _rows(context: Context, given: Hints) -> Iterator[tuple[tuple[int, int], Hint]]:
    """A row looks as its own hint says, or else as its columns' values do, or else its table."""
    for table in context.symbols.table_named.values():
        usual = NO_HINT if is_board(table) else given.tables.get(table.index, NO_HINT)
        for row in range(len(table.ids)):
            own = given.rows.get((table.index, row), NO_HINT)
            hinted = []
            for heading in table.headings:
                named = named_row(context, table, row, heading)
                if named is not None and named in given.rows:
                    table.drawn.add(heading)
                    hinted.append((named[1], given.rows[named]))
            colours = [own.colour, *(hint.colour for _, hint in reversed(hinted)), usual.colour]
            inherited = tuple(symbol for _, hint in hinted for symbol in hint.symbols)
            marks = {
                where: _printed(context, given, table, row, mark)
                for where, mark in usual.marks.items()
            }
            hint = Hint(
                place=own.place,
                colour=next(filter(None, colours), None),
                symbols=own.symbols or inherited or usual.symbols,
                suit=hinted[-1][0] if hinted else 0,
                marks={where: mark for where, mark in marks.items() if mark is not None},
            )
            if hint != NO_HINT:
                yield (table.index, row), hint


def _cell(table: TableSymbol, row: int, heading: str) -> Scalar | None:
    cell = table.rows[row].cells.get(heading, table.defaults.get(heading))
    return cell if isinstance(cell, Scalar) and cell.value is not None else None


def named_row(
    context: Context, table: TableSymbol, row: int, heading: str
) -> tuple[int, int] | None:
    """The table and the row that a cell names, if it names one."""
    cell, column = _cell(table, row, heading), table.columns.get(heading)
    type_ = column.type if column else table.column_types.get(heading)
    if cell is None or type_ is None or type_.base != "row" or type_.table == table.index:
        return None
    found = context.symbols.words.get(cell.text, {}).get(type_.table)
    return None if found is None else (type_.table, found)


def _printed(
    context: Context, given: Hints, table: TableSymbol, row: int, source: Mark | Shown
) -> Mark | Shown | None:
    if isinstance(source, tuple):
        return source
    heading = source.text.plain(None)
    if named := named_row(context, table, row, heading):
        label = context.symbols.tables[named[0]].labels[named[1]]
        return Mark(label, given.rows.get(named, NO_HINT).colour, heading)
    cell = _cell(table, row, heading)
    return Mark(texts.label(context, cell), column=heading) if cell else None
