"""Men, discs and markers, for the variables that are kept on a board or that name its places.

As on the web table, a value that is set only where there is an owner describes that owner's man.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import TypeVar

from ruleengine.export.box.counters import add_heap, counted, total
from ruleengine.export.box.edition import Edition
from ruleengine.export.box.rehearsal import Moment, Rehearsal
from ruleengine.export.box.supplies import DISC, Supplies, with_slack
from ruleengine.export.model import Face, Size
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE, Value
from ruleengine.scene.boards.contents import BLANK_WORDS
from ruleengine.scene.boards.looks import Look, look_of, spare_colour

K = TypeVar("K", bound=Hashable)

_ROAD = Size(18, 6)
_TURNS_OF_A_DISC = 5
"""In a game where men change sides this often, and never leave, each has a side for each player."""
_MOST_NUMBERS = 30
_MOST_ALIKE = 400


def on_boards(edition: Edition) -> list[Family]:
    """The variables that these components stand for."""
    apart = counted(edition)
    return [
        family
        for family in edition.variables
        if family not in apart and (_is_kept(edition, family) or _is_marker(edition, family))
    ]


def _is_kept(edition: Edition, family: Family) -> bool:
    is_plain = family.type.base == "player" or not family.type.is_list
    is_drawn = family.type.base in ("player", "row", "bool", "number") and not family.is_on_pieces
    return edition.lies_on(family) is not None and is_plain and is_drawn


def _is_marker(edition: Edition, family: Family) -> bool:
    names_places = family.type.base == "row" and edition.is_place(family.type.table)
    return names_places and edition.lies_on(family) is None


def add_men(supplies: Supplies, rehearsal: Rehearsal) -> None:
    edition, men = supplies.edition, _Men(supplies, rehearsal)
    families = on_boards(edition)
    kept = [family for family in families if _is_kept(edition, family)]
    for owners in (family for family in kept if family.type.base == "player"):
        free = (family for family in kept if family.base not in supplies.served)
        men.add_owned(owners, [family for family in free if men.describes(family, owners)])
    for family in families:
        if family not in kept and family.is_on_pieces:
            men.add_figures(family)
        elif family not in kept:
            men.add_markers(family)
        elif family.base not in supplies.served:
            men.add_unowned(family)


class _Men:
    def __init__(self, supplies: Supplies, rehearsal: Rehearsal) -> None:
        self._supplies, self._edition, self._rehearsal = supplies, supplies.edition, rehearsal
        self._program, self._moments = supplies.edition.program, rehearsal.moments()

    def describes(self, family: Family, owners: Family) -> bool:
        if family.axes != owners.axes or family.type.base == "player" or owners.type.is_list:
            return False
        pairs = (zip(m[family.base], m[owners.base], strict=True) for m in self._moments)
        found = {owner for each in pairs for v, owner in each if not self._is_blank(family, v)}
        return NONE not in found and (bool(found) or family.type.optional)

    def add_owned(self, owners: Family, describing: list[Family]) -> None:
        """Each player's men. One word says which man it is, or one number how many there are."""
        words = next((family for family in describing if family.type.base == "row"), None)
        heights = next((family for family in describing if family.type.base == "number"), None)
        if words or (heights and self._least(heights) < 0):
            heights = None

        def men(moment: Moment) -> Counter[tuple[int, int | None]]:
            found: Counter[tuple[int, int | None]] = Counter()
            for at, value in enumerate(moment[owners.base]):
                for seat in _items(value):
                    word = self._word(words, moment[words.base][at]) if words else None
                    found[seat, word] += total([moment[heights.base][at]]) if heights else 1
            return found

        self._supplies.served.update(family.base for family in (owners, words, heights) if family)
        if not describing and self._is_turned_over(owners):
            self._add_two_sided(owners)
            return
        for seat, row, copies, is_guess in self._needed(owners, words, heights is not None, men):
            front = self._front(words, row, seat) if words and row is not None else None
            front = front or self._front(owners, None, seat)
            part = (
                "" if not words or row is None else self._program.tables[words.type.table].ids[row]
            )
            size, optional = self._size(owners), copies // 2 * is_guess
            self._supplies.add(words or owners, part, front, copies, seat, size, optional=optional)

    def _needed(
        self,
        owners: Family,
        words: Family | None,
        is_stacked: bool,
        men: Callable[[Moment], Counter[tuple[int, int | None]]],
    ) -> Iterator[tuple[int, int | None, int, bool]]:
        """Each seat and word with its copies, and whether that number is only a guess."""
        seats, places = range(self._program.players), len(owners.slots)
        games = [list(map(men, game)) for game in self._rehearsal.games]
        counts = [each for game in games for each in game]
        steps = [pair for game in games for pair in pairwise(game)]
        gained = {row for before, after in steps for _, row in after - before}
        lost = {row for before, after in steps for _, row in before - after}
        first, peak = _peak(map(men, self._rehearsal.starts())), _peak(counts)
        fullest = max((each.total() for each in counts), default=0)
        is_army = 0 < fullest <= first.total()
        is_filled = not (words or is_stacked) and fullest > places / 2
        has_plain = not words or any(row is None for _, row in peak)
        rows = [*[None] * has_plain, *(self._rows(words) if words else ())]
        for seat in seats:
            for row in rows:
                most = max(peak[other, row] for other in seats)
                if is_army:  # Its men are all there from the start, but some may be promoted.
                    grows = not most or (gained and row in (gained | lost) - {None})
                    copies = max(peak[seat, row], first[seat, row] + bool(grows))
                elif is_stacked:
                    copies = with_slack(most)
                elif is_filled:
                    copies = max(most, ceil(places / len(seats)))
                else:
                    copies = min(with_slack(most), places)
                if copies:
                    yield seat, row, min(copies, _MOST_ALIKE), not (is_army or is_filled)

    def _is_turned_over(self, owners: Family) -> bool:
        turns = []
        for game in self._rehearsal.games:
            changes = Counter(
                (old != NONE, new != NONE)
                for before, after in pairwise(game)
                for old, new in zip(before[owners.base], after[owners.base], strict=True)
                if old != new
            )
            if changes[True, False]:
                return False
            turns.append(changes[True, True])
        is_simple = self._program.players == 2 and not owners.type.is_list
        return is_simple and max(turns, default=0) >= _TURNS_OF_A_DISC

    def _add_two_sided(self, owners: Family) -> None:
        front, back = (self._front(owners, None, seat) for seat in range(2))
        self._supplies.add(owners, "", front, len(owners.slots), None, self._size(owners), back)

    def add_unowned(self, family: Family) -> None:
        """A variable with no owner on the same place. Each player may have their own."""
        if family.type.base == "number" and not self._is_dealt(family):
            self._add_stacks(family)
            return
        for seat, slots in self._shares(family).items():
            peak = self._peak_of(family)
            if family.type.base == "row":
                values = self._rows(family)
            else:
                values = sorted(peak) if family.type.base == "number" else [1]
            is_dealt, tables = self._is_dealt(family), self._program.tables
            for value in values:
                copies = peak[value] if is_dealt else min(with_slack(peak[value]), len(slots))
                part = tables[family.type.table].ids[value] if family.type.base == "row" else value
                if copies:
                    front, size = self._front(family, value, seat), self._size(family)
                    optional = 0 if is_dealt else copies // 2
                    self._supplies.add(family, str(part), front, copies, seat, size, None, optional)

    def _add_stacks(self, family: Family) -> None:
        shares = self._shares(family)
        if None in shares:
            label, look = self._edition.words.name(family.name), self._supplies.look(family)
            add_heap(self._supplies, self._rehearsal, [family], label, look)
            return

        def most(moments: list[Moment]) -> int:
            held = ([m[family.base][at] for at in own] for m in moments for own in shares.values())
            return max(map(total, held), default=0)

        peak = most(self._moments)
        copies = peak if 0 < peak == most(self._rehearsal.starts()) else with_slack(peak)
        for seat in shares:
            front = self._front(family, None, seat)
            self._supplies.add(family, "", front, min(copies, _MOST_ALIKE), seat)

    def add_markers(self, family: Family) -> None:
        held = (value for moment in self._moments for value in moment[family.base])
        longest = max((len(value) for value in held if isinstance(value, tuple)), default=0)
        places = len(self._program.tables[family.type.table].ids)
        each = min(with_slack(longest), places) if family.type.is_list else 1
        look = self._supplies.look(family)
        look = look._replace(symbols=look.symbols or ("pawn",))
        for seat, slots in self._shares(family).items():
            front = self._supplies.front(self._edition.words.name(family.name), look, seat)
            self._supplies.add(family, "", front, each * len(slots), seat)

    def add_figures(self, family: Family) -> None:
        """For a variable that says where each piece stands. A token stands there itself."""
        index = family.axes[0].type.table
        if len(family.axes) > 1 or family.type.is_list:
            return
        self._supplies.served.add(family.base)
        if self._edition.fronts.shape(index) == "token":
            return
        kind, lang = self._program.tables[index], self._edition.lang
        for face, copies in Counter(self._program.faces[piece] for piece in kind.printed).items():
            owner, row = divmod(face, len(kind.ids))
            seat, look = owner if kind.owned else None, look_of(self._program, index, row)
            front = self._supplies.front(kind.labels[row].plain(lang), look, seat)
            self._supplies.add(family, kind.ids[row], front, copies, seat)

    def _shares(self, family: Family) -> dict[int | None, list[int]]:
        """By the seat whose they are, if any, the positions of the variable's slots."""
        shares = defaultdict(list)
        for at, slot in enumerate(family.slots):
            shares[family.owner(slot, "player")].append(at)
        return shares

    def _peak_of(self, family: Family) -> Counter[int]:
        """For each value, the most places that had it at once, for any one player."""
        shares = self._shares(family).values()
        held = (
            [moment[family.base][at] for at in own] for moment in self._moments for own in shares
        )
        return _peak(
            Counter(v for v in each if isinstance(v, int) and not self._is_blank(family, v))
            for each in held
        )

    def _is_dealt(self, family: Family) -> bool:
        """Whether it is set before the first question, to few different values, and then stays."""
        games = self._rehearsal.games
        stays = all(
            moment[family.base] == game[0][family.base] for game in games for moment in game
        )
        return stays and 0 < len(self._peak_of(family)) <= _MOST_NUMBERS

    def _least(self, family: Family) -> int:
        held = (value for moment in self._moments for value in moment[family.base])
        return min((number for value in held for number in _items(value)), default=0)

    def _rows(self, family: Family) -> Sequence[int]:
        rows = range(len(self._program.tables[family.type.table].ids))
        return [row for row in rows if not self._is_blank(family, row)]

    def _word(self, family: Family, value: Value) -> int | None:
        return None if self._is_blank(family, value) else next(_items(value))

    def _is_blank(self, family: Family, value: Value) -> bool:
        if value == NONE or family.type.base != "row":
            return value in (NONE, 0)
        assert isinstance(value, int)
        return self._program.tables[family.type.table].ids[value] in BLANK_WORDS

    def _front(self, family: Family, value: int | None, seat: int | None) -> Face:
        label, look = self._edition.words.name(family.name), self._supplies.look(family)
        if family.type.base == "row" and value is not None:
            label = self._program.tables[family.type.table].labels[value].plain(self._edition.lang)
            look = look_of(self._program, family.type.table, value)
            look = look._replace(colour=look.colour or spare_colour(value))
        elif seat is not None and family.type.base == "player":
            look = Look(
                None, self._edition.hint(family).symbols or self._edition.seat_symbols(seat)
            )
        number = value if family.type.base == "number" else None
        return self._supplies.front(label, look, seat, number)

    def _size(self, family: Family) -> Size:
        board = self._program.tables[self._edition.lies_on(family) or 0].board
        return _ROAD if board and board.part in ("edges", "routes") else DISC


def _items(value: Value) -> Iterator[int]:
    return (item for item in (value if isinstance(value, tuple) else (value,)) if item != NONE)


def _peak(counts: Iterable[Counter[K]]) -> Counter[K]:
    found: Counter[K] = Counter()
    for each in counts:
        found |= each
    return found
