"""A game's names and values as a rulebook prints them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from ruleengine.document.nodes import Mapping, Node, Sequence, text_of
from ruleengine.engine import Wording
from ruleengine.i18n import Message, joined, msg_in
from ruleengine.language import Printed
from ruleengine.program.ir.instructions import Field
from ruleengine.program.ir.keys import meaning
from ruleengine.program.ir.scoring import Caption
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, Type, Value, inner_lists, seat_letter
from ruleengine.sheet.texts import Texts

NOTHING = "–"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Words:
    def __init__(self, printed: Printed, root: Mapping, lang: str) -> None:
        self._printed, self.lang = printed, lang
        self.texts = Texts(root, lang)
        self._wording = Wording(printed.program, lang)

    def say(self, message: Message) -> str:
        return message.text(self.lang)

    def name(self, name: str) -> str:
        return self._wording.word(name)

    def field(self, field: Field) -> str:
        return self._wording.field(field)

    def caption(self, caption: Caption) -> str:
        return " ".join(self._wording.caption(caption).split())

    def heading(self, name: str) -> str:
        return capitalised(self.name(name))

    def text(self, text: Text | None) -> str:
        return " ".join(text.plain(self.lang).split()) if text else ""

    def listed(self, words: list[str]) -> str:
        return self.say(joined(words))

    def all_of(self, words: list[str]) -> str:
        """`a, b and c`."""
        if len(words) < 2:
            return "".join(words)
        most = self.listed(words[:-1])
        return self.say(msg_in("story", "{most} and {last}", most=most, last=words[-1]))

    def setting(self, value: int | bool | str) -> str:
        """An option's value."""
        if isinstance(value, bool):
            return self.say(msg_in("story", "yes") if value else msg_in("story", "no"))
        return self.name(value) if isinstance(value, str) else str(value)

    def values(self, values: Iterable[Value], type_: Type) -> list[str]:
        """A column. If any list in it repeats a word, all read as amounts: `2 wood, 1 clay`."""
        if type_.nested:
            return [self._lists(value, type_) for value in values]
        values = list(values)
        if type_.is_amount:
            told = ((each, self._wording.label(type_, each)) for each in values)
            return [
                text if isinstance(each, tuple) and any(each) else NOTHING for each, text in told
            ]
        lists = [value for value in values if isinstance(value, tuple)]
        if type_.base in ("row", "piece") and any(len(set(each)) < len(each) for each in lists):
            amounts = (Counter(self._one(item, type_) for item in each) for each in lists)
            words = [[self._amount(n, thing) for thing, n in each.items()] for each in amounts]
        else:
            items = (value if isinstance(value, tuple) else (value,) for value in values)
            words = [[self._one(item, type_) for item in each] for each in items]
        return [self.listed(each) if each else NOTHING for each in words]

    def _lists(self, value: Value, type_: Type) -> str:
        parts = inner_lists(value) if isinstance(value, tuple) else ()
        return self.listed([f"({self.value(part, type_.inner)})" for part in parts]) or NOTHING

    def value(self, value: Value, type_: Type) -> str:
        return self.values([value], type_)[0]

    def _one(self, value: int, type_: Type) -> str:
        if value == NONE:
            return "?" if type_.base == "number" else NOTHING
        match type_.base:
            case "row" | "piece":
                table = self._printed.tables[type_.table]
                row = self._printed.program.faces[value] if type_.base == "piece" else value
                return self.text(table.labels[row % len(table.ids)])
            case "text":
                return self.text(self._printed.program.texts[value])
            case "bool":
                return self.setting(bool(value))
            case "player":
                return seat_letter(value)
            case "key":
                kind, meant = meaning(self._printed.program, value)
                return self._one(meant, kind)
        return str(value)

    def written(self, cell: Node | None) -> str:
        """A cell that no rule could read, such as one that only some rows have."""
        if isinstance(cell, Sequence):
            words = [self.written(item) for item in cell.items]
            if len(set(words)) < len(words) and not words[0].lstrip("-").isdecimal():
                words = [self._amount(n, thing) for thing, n in Counter(words).items()]
            return self.listed(words) if words else NOTHING
        if isinstance(cell, Mapping):
            return self.texts.text(cell)
        text = text_of(cell)
        if text in ("true", "false"):
            return self.setting(text == "true")
        return NOTHING if text in ("", "none") else " ".join(self.name(text).split())

    def _amount(self, n: int, thing: str) -> str:
        return self.say(msg_in("rulebook", "{n} {thing}", n=n, thing=thing))
