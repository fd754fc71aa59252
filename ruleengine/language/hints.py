"""The `layout` section: which things each hint names, and whether it suits them.

A hint works nothing out. It can only place what a row holds or what `show` already tells, so it
adds no code to the game and gives no secret away.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from collections.abc import Mapping as Lookup
from dataclasses import replace
from typing import Any, NamedTuple

from ruleengine.diagnostics import Place, closest, error, suggest
from ruleengine.document.nodes import Node, Scalar, bare_name
from ruleengine.language import settings, texts
from ruleengine.language.catalog import Catalog, TableDraft, entries, get, scalar
from ruleengine.program.ir.hints import COLOURS, NO_HINT, PICTURES, Hint, Hints, Mark
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import seat_letter

_BANDS = ("top", "middle", "bottom")
_MARKS = ("corner", "left", "right", "foot")
_LOOKS: dict[str, tuple[str, ...]] = {"colour": (), "symbol": ()}
_LONGEST_LETTERS = 2


class _Subject(NamedTuple):
    """Something that a hint can name."""

    noun: str
    section: str
    """The field of `Hints` that holds its hint, under `key`."""
    key: Any
    takes: Lookup[str, tuple[str, ...]]
    """Each hint that suits it, with the values that do. No values means any."""


def read(catalog: Catalog, is_own: Callable[[Place], bool]) -> Hints:
    """A hint that is not in the game's own file, but inherited, may name what is gone."""
    if not any(catalog.section("layout")):
        return Hints()
    subjects: dict[str, list[_Subject]] = defaultdict(list)
    for word, subject in _subjects(catalog):
        subjects[word].append(subject)
    found: dict[str, dict[Any, Hint]] = defaultdict(dict)
    for name, node in catalog.section("layout"):
        named = subjects.get(bare_name(name.text), [])
        if not named and is_own(name.place) and not _may_be_absent(catalog, name.text):
            with catalog.reporting():
                message = f"the game has no zone, value, table, row or seat called `{name.text}`"
                raise error(name.place, message, suggest(name.text, subjects))
        for key, value in entries(node) if named else ():
            with catalog.reporting():
                for subject in _suited(name, named, key, scalar(value), is_own(key.place)):
                    hints = found[subject.section]
                    hint = hints.get(subject.key, NO_HINT)
                    if key.text not in _MARKS:
                        hints[subject.key] = _with(hint, key.text, scalar(value))
                        continue
                    table = catalog.tables[subject.key]
                    mark = _source(catalog, table, scalar(value), is_own(key.place))
                    if mark is not None:
                        hints[subject.key] = replace(hint, marks={**hint.marks, key.text: mark})
    hints_given = Hints(**found)
    return replace(hints_given, rows=dict(_rows(catalog, hints_given)))


def _subjects(catalog: Catalog) -> Iterator[tuple[str, _Subject]]:
    for section, families in (("zones", catalog.zones), ("variables", catalog.variables)):
        for family in filter(lambda family: family.name, families):
            subject = _family(section, family)
            yield family.name, subject
            if family.owned:
                owner = family.axes[0].type
                kind = catalog.tables[owner.table].name if owner.table >= 0 else "player"
                yield f"{kind}.{family.name}", subject
    for table in catalog.table_named.values():
        noun, takes = "table", _LOOKS
        if table.is_kind:
            noun = "kind of piece"
            takes = {**_LOOKS, "as": ("card", "token"), **dict.fromkeys(_MARKS, ())}
        elif table.grid:
            noun = "grid"
            takes = {"place": _BANDS, "order": (), "as": ("squares", "discs"), "colour": ()}
        yield table.name, _Subject(noun, "tables", table.index, takes)
        takes = _LOOKS if table.is_kind or table.grid else {**_LOOKS, "place": ("left", "right")}
        for row, word in enumerate(table.ids):
            subject = _Subject(f"`{table.name}`", "rows", (table.index, row), takes)
            yield from ((word, subject), (f"{table.name}.{word}", subject))
    for seat in range(settings.player_counts(catalog.root)[0][-1]):
        yield seat_letter(seat), _Subject("seat", "seats", seat, _LOOKS)


def _family(section: str, family: Family) -> _Subject:
    is_shared = all(axis.type.base not in ("player", "piece") for axis in family.axes)
    takes = {**_LOOKS, "order": (), "place": (*_BANDS, "nowhere") if is_shared else ("nowhere",)}
    if section == "zones":
        takes["as"] = ("row", "pile", "track")
    elif family.type.base == "number":
        takes["as"] = ("dice",) if family.type.is_list else ("number", "dice", "tokens")
    noun = "zone" if section == "zones" else "value"
    return _Subject(noun, section, (family.name, family.base), takes)


def _may_be_absent(catalog: Catalog, name: str) -> bool:
    """A faulty declaration is reported already, and options may set how far `every` counts."""

    def pattern(word: str) -> str:
        return re.sub(r"\d+", "0", word)

    counted = (t for t in catalog.tables if t.grid or get(t.node, "every"))
    word = bare_name(name).rpartition(".")[2]
    has_faults = any(fault.severity == "error" for fault in catalog.diagnostics)
    return (bool(catalog.faulty) and has_faults) or any(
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
    choices = ", ".join(f"`{c}`" for c in (subject.takes[key.text] if takers else subject.takes))
    message = f"`{told}` does not suit the {subject.noun} `{name.text}`"
    raise error((value if takers else key).place, message, f"it can have {choices}")


def _with(hint: Hint, key: str, value: Scalar) -> Hint:
    match key:
        case "colour":
            return replace(hint, colour=_colour(value))
        case "symbol":
            return replace(hint, symbols=(_symbol(value),))
        case "order":
            return replace(hint, order=int(value.text))
        case "as":
            return replace(hint, form=value.text)
    return replace(hint, place=value.text)


def _colour(value: Scalar) -> str:
    if re.fullmatch(r"#[0-9a-fA-F]{6}", value.text):
        return value.text.lower()
    if value.text in COLOURS:
        return COLOURS[value.text]
    if value.value is None:
        hint = 'a `#` starts a comment, so put it in quotes: "#2a9d8f"'
        raise error(value.place, "this colour is empty", hint)
    hint = f'{suggest(value.text, COLOURS)} (or six digits in quotes, such as "#2a9d8f")'
    raise error(value.place, f"`{value.text}` is not a colour", hint)


def _symbol(value: Scalar) -> str:
    text = value.text
    if text in PICTURES or (text.isprintable() and 0 < len(text.strip()) <= _LONGEST_LETTERS):
        return text.strip()
    near = closest(text, PICTURES)
    hint = f"write one or two characters, or one of: {', '.join(PICTURES)}"
    raise error(
        value.place, f"`{text}` is not a symbol", f"did you mean `{near}`?" if near else hint
    )


def _source(catalog: Catalog, table: TableDraft, value: Scalar, must: bool) -> Mark | int | None:
    """The number of an argument of `show`, or a `Mark` that holds the name of a column."""
    if value.text in table.headings:
        table.drawn.add(value.text)
        return Mark(Text({catalog.language: (value.text,)}))
    shown = list(dict.fromkeys(_arguments(catalog, get(table.node, "show"))))
    for number, written in enumerate(shown):
        if "".join(written.split()) == "".join(value.text.split()):
            return number
    if must:
        message = f"`{value.text}` is not a column of `{table.name}`, nor in braces in its `show`"
        raise error(value.place, message, suggest(value.text, [*table.headings, *shown]))
    return None


def _arguments(catalog: Catalog, show: Node | None) -> Iterator[str]:
    """In the order in which `texts.phrase` numbers them."""
    for span in texts.versions(catalog, show).values() if show else ():
        for part in texts.split(span):
            if not isinstance(part, str):
                yield part.text.split("|")[0].strip()
                if "|" in part.text:
                    yield part.text


def _rows(catalog: Catalog, given: Hints) -> Iterator[tuple[tuple[int, int], Hint]]:
    """A row looks as its own hint says, or else as its columns' values do, or else its table."""
    for table in catalog.table_named.values():
        usual = NO_HINT if table.grid else given.tables.get(table.index, NO_HINT)
        for row in range(len(table.ids)):
            own = given.rows.get((table.index, row), NO_HINT)
            hinted = []
            for heading in table.headings:
                named = _named_row(catalog, table, row, heading)
                if named is not None and named in given.rows:
                    table.drawn.add(heading)
                    hinted.append((named[1], given.rows[named]))
            colours = [own.colour, *(hint.colour for _, hint in reversed(hinted)), usual.colour]
            inherited = tuple(symbol for _, hint in hinted for symbol in hint.symbols)
            marks = {
                where: _printed(catalog, given, table, row, mark)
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


def _cell(table: TableDraft, row: int, heading: str) -> Scalar | None:
    cell = table.rows[row].cells.get(heading, table.defaults.get(heading))
    return cell if isinstance(cell, Scalar) and cell.value is not None else None


def _named_row(
    catalog: Catalog, table: TableDraft, row: int, heading: str
) -> tuple[int, int] | None:
    """The table and the row that a cell names, if it names one."""
    cell, column = _cell(table, row, heading), table.columns.get(heading)
    type_ = column.type if column else table.column_types.get(heading)
    if cell is None or type_ is None or type_.base != "row" or type_.table == table.index:
        return None
    found = catalog.words.get(cell.text, {}).get(type_.table)
    return None if found is None else (type_.table, found)


def _printed(
    catalog: Catalog, given: Hints, table: TableDraft, row: int, source: Mark | int
) -> Mark | int | None:
    if isinstance(source, int):
        return source
    heading = source.text.plain(None)
    if named := _named_row(catalog, table, row, heading):
        label = catalog.tables[named[0]].labels[named[1]]
        return Mark(label, given.rows.get(named, NO_HINT).colour)
    cell = _cell(table, row, heading)
    return Mark(texts.label(catalog, cell)) if cell else None
