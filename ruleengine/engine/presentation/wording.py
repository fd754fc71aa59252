"""Values in words: a stable key for programs and records, and a label for people."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, cast

from ruleengine.engine.presentation import tile_names
from ruleengine.engine.state.events import Described, Sight, Spot
from ruleengine.engine.state.keys import spot_key, value_key
from ruleengine.engine.state.tiles import Sited
from ruleengine.i18n import Message, best_language, msg_in
from ruleengine.i18n.catalogue import translations
from ruleengine.program.ir.instructions import Field
from ruleengine.program.ir.keys import meaning
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.scoring import Caption, Word
from ruleengine.program.ir.texts import Phrase, Text, amount_text
from ruleengine.program.ir.values import NONE, Type, player_code, seat_letter

_ENGINES_ANSWERS = ("yes", "no", "pass", "done", "cheapest")
_ENGINES_NOUNS = ("number", "player", "target", "zone")
"""`choose(p, items)` names what is chosen after its type, so no game is asked to translate them."""
_TYPES_WITHOUT_A_NOUN = ("bool", "key", "text")

# Labels and sentences are made in great numbers, so the catalogue is asked only once for each.


@lru_cache(maxsize=1024)
def _template(context: str, english: str, lang: str) -> str:
    return translations(lang).pgettext(context, english)


@lru_cache(maxsize=64)
def _common_words(lang: str) -> dict[str, str]:
    words = {
        "comma": msg_in("list", ", "),
        "yes": msg_in("story", "yes"),
        "no": msg_in("story", "no"),
        "pass": msg_in("story", "pass"),
        "done": msg_in("story", "done"),
        "cheapest": msg_in("story", "cheapest"),
        "number": msg_in("story", "number"),
        "player": msg_in("story", "player"),
        "target": msg_in("story", "target"),
        "zone": msg_in("story", "zone"),
        "choice": msg_in("story", "choice"),
        "nothing": msg_in("story", "nothing"),
        "nobody": msg_in("story", "nobody"),
    }
    return {name: message.text(lang) for name, message in words.items()}


@lru_cache(maxsize=4096)
def _owned(lang: str, owner: str, thing: str) -> str:
    return msg_in("story", "{owner}'s {thing}", owner=owner, thing=thing).text(lang)


@lru_cache(maxsize=256)
def _hidden(lang: str, kind: str) -> str:
    return msg_in("story", "a hidden {kind}", kind=kind).text(lang)


class Wording:
    """Puts values into words for one reader: a language, the seats' names, and what was seen.

    `viewers` is a mask of seats. A piece is named only if all of them saw it, so with a mask of 0
    every piece is named.
    """

    def __init__(
        self, program: Program, lang: str | None = None, viewers: int = 0, names: Sequence[str] = ()
    ) -> None:
        self.program, self.viewers, self.names = program, viewers, names
        self.lang = program.language(lang)
        self._names: dict[str, str] = {}
        self._spots: dict[tuple[int, tuple[int | Sight, ...]], str] = {}

    @cached_property
    def _words(self) -> dict[str, str]:
        return _common_words(self.lang)

    def for_viewers(self, viewers: int) -> Wording:
        return (
            self
            if viewers == self.viewers
            else Wording(self.program, self.lang, viewers, self.names)
        )

    def sees(self, piece: Sight) -> bool:
        return piece.viewers & self.viewers == self.viewers

    def say(self, message: Message) -> str:
        """One of the engine's own sentences, which `msg_in` made from plain values."""
        return _template(message.context, message.english, self.lang).format_map(
            dict(message.values)
        )

    def word(self, name: str) -> str:
        """A name from the rules, as people read it."""
        if (found := self._names.get(name)) is None:
            label = self.program.labels.get(name)
            found = self.labelled(name, label.name if label else None) or self._unlabelled(name)
            self._names[name] = found
        return found

    def _unlabelled(self, name: str) -> str:
        found = self.bare(name)
        return self._words[name] if found == name and name in _ENGINES_NOUNS else found

    def bare(self, name: str) -> str:
        """A name without its label. The game's own translation comes before the engine's."""
        found = self.program.word(name, self.lang)
        return self._words[name] if found == name and name in _ENGINES_ANSWERS else found

    def labelled(self, name: str, text: Text | None) -> str | None:
        """A text from the name's label, unless only the name itself is in the reader's language."""
        if text is None:
            return None
        is_foreign = best_language(self.lang, text.versions) is None
        return None if is_foreign and self.translated(name) != name else text.plain(self.lang)

    def caption(self, caption: Caption) -> str:
        """What a score or a ranking goes by. An unlabelled `is_alive` reads as `alive`."""
        if isinstance(caption, Text):
            return caption.plain(self.lang)
        if isinstance(caption, Word):
            if (found := self.word(caption.name)) != caption.name.replace("_", " "):
                return found
            if caption.name == "score":
                return self.say(msg_in("result", "score"))
            return found.removeprefix("is ").removeprefix("has ")
        values = tuple(
            (name, self.caption(value) if isinstance(value, Caption) else value)
            for name, value in caption.values
        )
        return replace(caption, values=values).text(self.lang)

    def field(self, field: Field) -> str:
        """What is being chosen. A name of one letter says nothing, so the kind stands in for it."""
        word, type_ = self.word(field.name), field.type
        if type_.base == "zone" and field.name == self._kind_held(type_):
            return self.word("zone")
        is_jargon = word == type_.base and word in _TYPES_WITHOUT_A_NOUN
        if (len(word) > 1 and not is_jargon) or not word.isascii():
            return word
        if type_.base in ("piece", "row"):
            return self.word(self.program.tables[type_.table].name)
        return self._words[type_.base if type_.base in ("number", "player") else "choice"]

    def _kind_held(self, zone: Type) -> str | None:
        """`choose(p, zones)` names its answer after this, though no such piece is chosen."""
        return self.program.tables[zone.table].name if zone.table >= 0 else None

    def translated(self, name: str) -> str:
        """The game's translation of a name, or else the name exactly as the rules write it."""
        found = self.program.word(name, self.lang)
        return name if found == name.replace("_", " ") else found

    def player(self, seat: int) -> str:
        return self.names[seat] if self.names else seat_letter(seat)

    def joined(self, labels: Sequence[str]) -> str:
        return self._words["comma"].join(labels)

    def data(self, type_: Type, value: Described) -> Any:
        """The value as JSON holds it."""
        if isinstance(value, tuple):
            return [self.data(type_, item) for item in value]
        if value == NONE:
            return None
        if type_.base == "bool":
            return bool(value)
        return value if type_.base in ("number", "player") else self.key(type_, value)

    def key(self, type_: Type, value: Described) -> str:
        return value_key(self.program, type_, value, self.viewers)

    def spot_key(self, spot: Spot) -> str:
        return spot_key(self.program, spot, self.viewers)

    def label(self, type_: Type, value: Described) -> str:
        if type_.is_amount:
            labels = self.program.tables[type_.counts].labels
            return amount_text(labels, cast(tuple[int, ...], value), self.lang)
        if isinstance(value, tuple) and value and type_.nested:
            return self.joined([f"({self.label(type_.inner, part)})" for part in value])
        if isinstance(value, tuple):
            return (
                self.joined([self.label(type_, item) for item in value]) or self._words["nothing"]
            )
        if isinstance(value, Sight):
            return self.piece(value)
        if isinstance(value, Spot):
            return self.spot(value)
        if value == NONE:
            return self._words["nobody" if type_.base == "player" else "nothing"]
        match type_.base:
            case "player":
                return self.player(value)
            case "target":
                return self.player(player_code(value))
            case "row" if isinstance(value, Sited):
                return tile_names.label(self.program, type_.table, value, self.lang, self.names)
            case "row":
                return self.program.tables[type_.table].labels[value].plain(self.lang)
            case "bool":
                return self._words["yes" if value else "no"]
            case "text":
                return self.program.texts[value].plain(self.lang)
            case "key":
                return self.label(*meaning(self.program, value))
        return str(value)

    def piece(self, piece: Sight, own: int | None = None) -> str:
        """A piece of seat `own` goes without its owner's name."""
        table = self.program.tables[piece.table]
        if not self.sees(piece):
            return _hidden(self.lang, self.word(table.name))
        seat, row = divmod(piece.face, len(table.ids))
        label = table.labels[row].plain(self.lang)
        return self.owned_by(seat, label) if table.owned and seat != own else label

    def owned_by(self, seat: int, thing: str) -> str:
        return _owned(self.lang, self.player(seat), thing)

    def spot(self, spot: Spot) -> str:
        """The label of a zone or a variable. A story names the same few again and again."""
        if any(isinstance(value, Sited) for value in spot.coordinates):
            return self._spot(spot)
        key = id(spot.family), spot.coordinates
        if (label := self._spots.get(key)) is None:
            label = self._spots[key] = self._spot(spot)
        return label

    def _spot(self, spot: Spot) -> str:
        family = spot.family
        labels = [self.label(a.type, v) for a, v in zip(family.axes, spot.coordinates, strict=True)]
        name = self.word(family.name)
        if family.owned:
            name = _owned(self.lang, labels.pop(0), name)
        return f"{name} ({self.joined(labels)})" if labels else name

    def phrase(self, template: Phrase, arguments: Sequence[Described]) -> str:
        return "".join(
            part if isinstance(part, str) else self.label(template.types[part], arguments[part])
            for part in template.text.parts(self.lang)
        )
