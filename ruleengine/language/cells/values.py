"""What one cell holds, and what it may be given."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Sequence as Ordered
from contextlib import suppress

from ruleengine.definition import (
    TYPED,
    CellChange,
    as_amounts,
    cell_word,
    folded,
    list_value,
    whole_number,
)
from ruleengine.diagnostics import DefinitionError, Place, UsageError, printable
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, bare_name, entries_of, plain
from ruleengine.document.readers import get, items, scalar
from ruleengine.document.spans import WholeLocator
from ruleengine.i18n import Message, msg
from ruleengine.language.cells.names import Address, hint_for, meanings, row_forms
from ruleengine.language.declarations.settings import Setting
from ruleengine.language.lowering import amount_cells
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO, is_declaration, is_none
from ruleengine.program import limits
from ruleengine.program.ir.values import NUMBER, TEXT, Type
from ruleengine.syntax.names import NAME

NO_VALUE = "none"
_SWITCHES = {**YES_OR_NO, "1": True, "0": False}


class Cell:
    """A value of it is a `Setting`: a number, true or false, or else text as it is typed.

    So no value is `"none"`, and a list is such as `"[1,2]"`.
    """

    def __init__(self, context: Context, at: Address, name: str, words: dict[str, str]) -> None:
        """`words` are those that the table's card list has in place of the game's own."""
        self.name, self._context, self._at, self._words = name, context, at, words
        table, column = at.table, at.column
        read = table.columns.get(column)
        self._type: Type | None = read.type if read else table.column_types.get(column)
        """None for a code column, which only the compiler can judge."""
        if column in ("copies", "name", "text"):
            self._type = NUMBER if column == "copies" else TEXT

    @property
    def is_list(self) -> bool:
        return self._type is not None and self._type.is_list

    @property
    def is_read(self) -> bool:
        """Whether a rule or a card's text uses its column."""
        table, column = self._at.table, self._at.column
        return column in (*table.columns, *table.code, "copies")

    @property
    def present(self) -> Setting | None:
        """The value that it has now. None if it is blank, and its column has no default."""
        table, column = self._at.table, self._at.column
        usual = table.defaults.get(column)
        for heading, default in entries_of(get(table.node, "fields")).items():
            if column in table.code and bare_name(heading) == column:
                usual = default
        if column == "copies":
            usual = get(table.node, "copies") or Scalar(1, table.place)
        node = table.rows[self._at.row].cells.get(column, usual)
        if node is None:
            return None
        if self._type and node is usual and is_declaration(node):
            return "[]" if self.is_list else NO_VALUE
        if self._type and self._type.is_amount:
            with suppress(DefinitionError):
                return self._counted(amount_cells.read(self._context, node, self._type))
        if self.is_list and all(isinstance(item, Scalar) for item in items(node)):
            return _listed([] if is_none(node) else [scalar(item).text for item in items(node)])
        if not isinstance(node, Scalar):
            return json.dumps(plain(node), ensure_ascii=False)
        if self._type and self._type.base == "row":
            return self._word(node.text, self._type) or node.text
        if self._type and self._type.base == "bool":
            return YES_OR_NO.get(node.text.lower(), node.text)
        return NO_VALUE if node.value is None else node.value

    @property
    def choices(self) -> Ordered[Setting]:
        """Every value that it can take, if its column holds true or false, or words."""
        if self._type is None or self.is_list:
            return []
        if self._type.base == "row":
            table = self._context.symbols.tables[self._type.table]
            return table.spellings or table.ids
        return [False, True] if self._type.base == "bool" else []

    def read(self, given: object) -> Setting:
        """The value that `given`, or its text, stands for. Raises `UsageError`."""
        if isinstance(given, list | tuple):
            given = _listed(given)
        text = NO_VALUE if given is None else str(given).strip()
        if not text or printable(text) != text or "\n" in text:
            raise UsageError(msg("give `{name}` a value, on one line", name=self.name))
        if self._type and self._type.is_amount:
            return self._amount(text, self._type)
        if not self.is_list:
            return self._item(text)
        found = [self._item(item) for item in self._items(text)]
        return _listed([] if found == [NO_VALUE] and "[" not in _narrow(text) else found)

    def change(self, value: Setting, line: int = 1) -> CellChange:
        """The edit that gives it a value which `read` has given."""
        source = f"{self.name}={_typed(value)}"
        place = Place(TYPED, line, 1, source, width=len(source))
        node: Node = Scalar(value, place, WholeLocator())
        if self._type and self._type.is_amount:
            node = list_value(str(value), place, {})
        elif self.is_list:
            listed = map(self._item, self._items(str(value)))
            node = Sequence([Scalar(item, place, WholeLocator()) for item in listed], place)
        table = self._at.table
        section = "pieces" if table.is_kind else "tables"
        return CellChange(section, table.name, table.ids[self._at.row], self._at.column, node)

    def _amount(self, text: str, type_: Type) -> str:
        text = re.sub("^[［【]", "[", re.sub("[］】]$", "]", text))
        written = as_amounts(list_value(text, Place(TYPED), {}))
        ids = self._context.symbols.tables[type_.counts].ids
        found = dict.fromkeys(ids, 0)
        for word, count in entries_of(written).items():
            if (meant := self._item(word, Type("row", type_.counts))) == NO_VALUE:
                continue
            if meant not in ids:
                raise self._refusal(text, self._context.symbols.describe(type_))
            found[str(meant)] += int(scalar(count).text)
        return self._counted(list(found.values()))

    def _counted(self, counts: Ordered[int]) -> str:
        """An amount, as `[wood:2,clay:1]`."""
        assert self._type is not None
        ids = self._context.symbols.tables[self._type.counts].ids
        return _listed([f"{word}:{n}" for word, n in zip(ids, counts, strict=True) if n])

    def _items(self, text: str) -> list[str]:
        text = re.sub("^[［【]", "[", re.sub("[］】]$", "]", text))
        node = list_value(text, Place(TYPED), {})
        if not isinstance(node, Mapping):
            return [scalar(item).text for item in items(node)]
        amounts = {word: int(scalar(count).text) for word, count in node.entries.items()}
        if sum(amounts.values()) > limits.LIST_LENGTH:
            allowed = msg("a list of at most {limit:,} items", limit=limits.LIST_LENGTH)
            raise self._refusal(text, allowed)
        return [word for word, count in amounts.items() for _ in range(count)]

    def _item(self, text: str, type_: Type | None = None) -> Setting:
        type_, column = type_ or self._type, self._at.column
        if type_ and type_.base == "text":
            return text
        text = self._words.get(folded(text), text)
        if type_ and (word := self._word(text, type_)):
            return word
        if cell_word(text) == NO_VALUE and column != "copies":
            return NO_VALUE
        number = whole_number(text)
        if type_ is None:
            return {"true": True, "false": False}.get(text, text) if number is None else number
        if type_.base == "bool":
            if (switch := _SWITCHES.get(cell_word(text) or _narrow(text).lower())) is not None:
                return switch
            raise self._refusal(text, msg("true or false"))
        if type_.base == "row":
            table = self._context.symbols.tables[type_.table]
            hint = hint_for(text, row_forms(self._context, table))
            allowed = self._context.symbols.describe(table.row_type)
            reason = self._refusal(text, allowed).args[0]
            raise UsageError(msg("{hint}; {further}", hint=reason, further=hint))
        most = limits.PIECES if column == "copies" else limits.LARGEST_NUMBER
        low = 0 if column == "copies" else -most
        if number is not None and low <= number <= most:
            return number
        if number is None and column != "copies":
            raise self._refusal(text, msg("a whole number"))
        raise self._refusal(text, msg("a whole number from {low} up to {high}", low=low, high=most))

    def _word(self, text: str, type_: Type) -> str | None:
        """One of the column's words, or a formula of options and constants, as a cell may hold."""
        symbols = self._context.symbols
        if type_.base == "row":
            table = symbols.tables[type_.table]
            if len(found := meanings(text, row_forms(self._context, table))) == 1:
                return (table.spellings or table.ids)[table.ids.index(found[0])]
        names = set(NAME.findall(re.sub(r"\w+\(", "(", text)))
        known = {*symbols.options, *symbols.constants, "players"}
        return text if names and names <= known else None

    def _refusal(self, text: str, allowed: Message | str) -> UsageError:
        return UsageError(
            msg(
                "`{name}` must be {allowed}, not `{word}`",
                name=self.name,
                allowed=allowed,
                word=text,
            )
        )


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("【", "[")


def _typed(value: object) -> str:
    return NO_VALUE if value is None else str(value).lower() if type(value) is bool else str(value)


def _listed(values: Ordered[object]) -> str:
    return f"[{','.join(map(_typed, values))}]"
