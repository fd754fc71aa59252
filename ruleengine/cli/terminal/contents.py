"""One value, zone or piece of a view as a run of text, for `table` to lay out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

from rich.text import Text

from ruleengine.cli.terminal.screen import seat_style, text
from ruleengine.engine import Faces, whole_amounts
from ruleengine.engine.view import PieceView, VariableView, ZoneView
from ruleengine.i18n import msg, msg_in
from ruleengine.program.analysis.blind_picks import picked_blind
from ruleengine.program.ir import model
from ruleengine.program.ir.hints import NO_HINT, PICTURES, Hint
from ruleengine.program.ir.values import seat_letter

Entry: TypeAlias = VariableView | ZoneView

_LONGEST_PILE = 12
_LONGEST_HINTED_PILE = 2
_LONGEST_UNSORTED_HAND = 6


class Contents:
    """For one drawing. It notes which bare numbers it has printed, so that `key` can name them."""

    def __init__(self, program: model.Program, lang: str, in_full: bool) -> None:
        self.program, self.lang, self.in_full = program, lang, in_full
        self.faces = Faces(program, lang)
        self._comma = str(msg_in("list", ", "))
        self._keys: dict[int, str] = {}

    def hint(self, entry: Entry) -> Hint:
        family, hints = entry.heading.family, self.program.hints
        given = hints.zones if isinstance(entry, ZoneView) else hints.variables
        return given.get((family.name, family.base), NO_HINT)

    def shown(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those that the hints leave on the table, in their order."""
        whole = whole_amounts(entries, self.program, self.lang)
        kept = (e for e in whole if self.in_full or self.hint(e).place != "nowhere")
        return sorted(kept, key=lambda entry: self.hint(entry).order)

    def grid_of(self, entry: Entry) -> model.Table | None:
        axes = [axis.type for axis in entry.heading.family.axes if axis.type.base != "player"]
        if len(entry.heading.at) != 1 or len(axes) != 1 or axes[0].base != "row":
            return None
        table = self.program.tables[axes[0].table]
        return table if table.grid else None

    def is_track(self, zone: ZoneView) -> bool:
        return self.hint(zone).form == "track" and bool(zone.pieces)

    def key(self) -> Iterator[Text]:
        """A line such as `Key: card (cost)`, if any piece has had a bare number."""
        if self._keys:
            kinds = (self.program.word(self.program.tables[k].name, self.lang) for k in self._keys)
            told = [f"{kind} {key}" for kind, key in zip(kinds, self._keys.values(), strict=True)]
            yield text(msg("Key: {meanings}", meanings=self._comma.join(told)), "dim")

    def joined(self, items: Iterable[Text]) -> Text:
        return Text(self._comma).join(items)

    def labelled(self, label: str, entry: Entry) -> Text:
        return Text.assemble(
            text(msg_in("moment", "{title}: ", title=label), "dim"), self.of(entry)
        )

    def of(self, entry: Entry) -> Text:
        is_no = isinstance(entry, VariableView) and entry.value and entry.value.data is False
        if is_empty(entry) and (not is_no or self.grid_of(entry)):
            return Text("·", "dim")
        if isinstance(entry, ZoneView):
            return self._pile(entry)
        if (value := entry.value) is None:
            return Text("?")
        if value.type.base == "row" and isinstance(value.data, str) and self.grid_of(entry):
            row = self.program.tables[value.type.table].ids.index(value.data)
            return text(self.letters(value.type.table, row) or value.text)
        is_seat = value.type.base == "player" and isinstance(value.data, int)
        return text(value.text, seat_style(value.data) if is_seat else "")

    def stacks(self, zone: ZoneView) -> list[tuple[Text, PieceView]]:
        """The known pieces from the bottom up, with copies counted. A long hand is sorted."""
        pieces = zone.pieces
        known = [(len(pieces) - at, piece) for at, piece in enumerate(pieces) if piece.face]
        if _is_hand(zone) and len(known) > _LONGEST_UNSORTED_HAND:
            known.sort(key=lambda pair: pair[1].face.row if pair[1].face else 0)
        named = [(self._name(p, zone, depth if len(pieces) > 1 else 0), p) for depth, p in known]
        copies = Counter(name.plain for name, _ in named)
        return [
            (name + f" ×{copies[key]}" if copies[key] > 1 else name, piece)
            for key, (name, piece) in {pair[0].plain: pair for pair in named}.items()
        ]

    def host_name(self, piece: PieceView, zone: ZoneView) -> Text:
        """The name of a piece that has a line of its own."""
        if piece.face is None:
            return Text("?")
        name = self._name(piece, zone, is_host=True)
        return name if zone.is_visible else text(_remembered(name.plain), "italic")

    def _pile(self, zone: ZoneView) -> Text:
        if zone.heading.family.seen_by == "others":
            return self._places(zone)
        pieces, items = zone.pieces, [name for name, _ in self.stacks(zone)]
        if zone.heading.family.shows_top and pieces[-1].face and not self.in_full:
            top = self._face(pieces[-1], zone) + self._load(pieces[-1])
            told = msg("{count}, with {top} on top", count=len(pieces), top=top)
            return text(told if len(pieces) > 1 else top)
        if _is_hand(zone) and (suits := _suits([item.plain for item in items], self._comma)):
            return Text(" · ").join(map(text, suits))
        longest = _LONGEST_PILE if zone.heading.player is None else len(items)
        if self.hint(zone).form == "pile" and zone.is_visible and not _is_hand(zone):
            longest = _LONGEST_HINTED_PILE
        if len(items) > longest and not self.in_full:
            face = pieces[-1].face
            top = "?" if not face else face.label if zone.is_visible else _remembered(face.label)
            return text(msg("{count}, with {top} on top", count=len(pieces), top=top))
        has_places = zone.heading.family.seen_by == "nobody" and len(pieces) > 1
        if items and not zone.is_visible and not has_places:
            items = [text(_remembered(self.joined(items).plain), "italic")]
        items += self._clues(zone, has_places)
        if hidden := sum(piece.face is None and piece.clue is None for piece in pieces):
            items.append(text(msg_in("pile", "{count} hidden", count=hidden)))
        return self.joined(items)

    def _places(self, zone: ZoneView) -> Text:
        """Each piece by its number, as answers name it, with what its owner has been told."""
        items = []
        for number, piece in enumerate(zone.pieces, 1):
            item = Text.assemble((f"[{number}]", "dim"), " ", self.host_name(piece, zone))
            item += self._load(piece) if zone.is_visible else ""
            if clue := piece.clue or piece.owners_clue:
                item += text(f" ({self._comma.join(clue.parts)})", "italic")
            items.append(item)
        return Text("  ").join(items)

    def _clues(self, zone: ZoneView, has_places: bool) -> Iterator[Text]:
        """The hidden pieces of which something is known."""
        told: Counter[str] = Counter()
        for number, piece in enumerate(zone.pieces, 1):
            if piece.clue is None:
                continue
            what, depth = piece.clue.text, len(zone.pieces) + 1 - number
            if has_places and zone.heading.family.name in self._numbered_by_answers:
                what = str(msg("{what} at no. {number}", what=what, number=number))
            elif has_places:
                what = str(msg("{what} at no. {depth} from the top", what=what, depth=depth))
            told[what] += 1
        for what, copies in told.items():
            yield text(f"{what} ×{copies}" if copies > 1 else what, "italic")

    def _name(
        self, piece: PieceView, zone: ZoneView, depth: int = 0, is_host: bool = False
    ) -> Text:
        assert piece.face is not None
        name, owner = self._face(piece, zone), piece.face.owner
        if owner == zone.heading.player:
            owner = None
        if owner is not None:
            name = f"{seat_letter(owner)}:{name}"
        if zone.is_visible:
            name += "".join(f" [{change.text}]" for change in piece.changes)
            if not is_host:
                name += self._load(piece)
            return text(name, "" if owner is None else seat_style(owner))
        if depth == 1 and zone.heading.family.shows_top:
            return text(name + self._load(piece))
        if depth and zone.heading.family.seen_by == "nobody":
            told = msg("{what} (remembered, no. {depth} from the top)", what=name, depth=depth)
            if zone.heading.family.name in self._numbered_by_answers:
                number = len(zone.pieces) + 1 - depth
                told = msg("{what} (remembered, no. {number})", what=name, number=number)
            return text(told, "italic")
        return text(name, "italic")

    def _face(self, piece: PieceView, zone: ZoneView) -> str:
        """Its name or its `show` text, and then the marks that those leave out."""
        face, marks = piece.face, self.faces.marks(piece)
        assert face is not None
        name, keys = face.label, []
        if marks and self.is_track(zone):  # It has places of its own for the other marks.
            marks = {where: mark for where, mark in marks.items() if where == "corner"}
        elif piece.show:
            name, keys = piece.show.text, [self.faces.show_key(face.table)]
            in_show = ("", *self.program.hints.show_names[face.table])
            marks = {where: mark for where, mark in marks.items() if mark.name not in in_show}
        elif self.grid_of(zone):
            name = self.letters(face.table, face.row) or name
        rest = list(marks.values())
        if len(rest) > 1 or (rest and not rest[0].change and not _has(name, rest[0].text)):
            name += f" ({self._comma.join(mark.text for mark in rest)})"
            keys.append(f"({self._comma.join(mark.label for mark in rest)})")
        key = " ".join(filter(None, keys))
        if len(key) > len(self._keys.get(face.table, "")):
            self._keys[face.table] = key
        return name

    def letters(self, table: int, row: int) -> str:
        """The row's own symbol, if it has one that a terminal can print."""
        hints = self.program.hints
        symbols = hints.rows.get((table, row), NO_HINT).symbols
        is_own = symbols != hints.tables.get(table, NO_HINT).symbols
        return "".join(symbols) if is_own and not set(symbols) & set(PICTURES) else ""

    @cached_property
    def _numbered_by_answers(self) -> set[str]:
        """Answers count a zone's pieces from the bottom, so in these zones the table does too."""
        return {self.program.zones[index].name for index in picked_blind(self.program)}

    def _load(self, piece: PieceView) -> str:
        """What is on a piece, in brackets."""
        held = (
            rider
            for rider in self.shown(riders(piece))
            if not is_empty(rider)
            if isinstance(rider, ZoneView) or rider.value is None or rider.value.text != "0"
        )
        told = self.joined(self.labelled(rider.heading.title, rider) for rider in held)
        return f" [{told.plain}]" if told else ""


def riders(piece: PieceView) -> list[Entry]:
    """The values and zones on a piece. Its `show` text, if it has one, replaces the values.

    A value that has changed from a printed one is left out, since it is told with the name.
    """
    changed = {change.name.id for change in piece.changes}
    values = () if piece.show else (piece.values or {}).values()
    unchanged = (value for value in values if value.heading.family.name not in changed)
    return [*unchanged, *(piece.zones or {}).values()]


def carries_something(zone: ZoneView) -> bool:
    return any(other.pieces for piece in zone.pieces for other in (piece.zones or {}).values())


def is_empty(entry: Entry) -> bool:
    if isinstance(entry, ZoneView):
        return not entry.pieces
    value = entry.value
    return value is not None and (value.data is False or value.data in (None, []))


def owner_of(entry: Entry) -> str:
    player = entry.heading.player
    return "" if player is None else f"{seat_letter(player)} "


def owned_title(entry: Entry) -> str:
    return owner_of(entry) + entry.heading.title


def _has(name: str, value: str) -> bool:
    """Whether a name has the value in it, whole: `red 3` and `红3` have 3, but `red 30` has not."""
    return bool(re.search(rf"(?<![0-9A-Za-z]){re.escape(value)}(?![0-9A-Za-z])", name))


def _is_hand(zone: ZoneView) -> bool:
    return zone.is_visible and zone.heading.family.seen_by == "owner"


def _remembered(what: str) -> str:
    return str(msg("(remembered: {what})", what=what))


def _suits(labels: list[str], comma: str) -> list[str]:
    """Groups labels that end alike, as in `two, ten of clubs`.

    Returns nothing unless every label is one word and then an ending of two or more words.
    """
    suits: dict[str, list[str]] = {}
    for label in labels:
        rank, _, suit = label.partition(" ")
        if " " not in suit or any(sign in suit for sign in "×(["):
            return []
        suits.setdefault(suit, []).append(rank)
    return [f"{comma.join(ranks)} {suit}" for suit, ranks in sorted(suits.items())]
