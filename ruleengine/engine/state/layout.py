"""Facts about zones, slots and pieces that follow from the program, worked out once."""

from __future__ import annotations

from functools import cached_property

from ruleengine.engine.state.chance import stream_key
from ruleengine.engine.state.events import Spot
from ruleengine.program.ir.model import Family, Program

NOBODY = -1


class Layout:
    """Lookup tables by zone, slot and piece number. A set of seats is a bit mask."""

    def __init__(self, program: Program, has_onlooker: bool = False) -> None:
        self.program = program
        self.seats = range(program.players)
        self.observers = range(program.players + has_onlooker)
        """The seats, and then any onlooker, who has no seat and sees only what is done openly."""
        self.everyone = (1 << len(self.observers)) - 1
        self.public = 1 << program.players if has_onlooker else self.everyone
        """Whose knowledge a view without a seat shows: the onlooker's, or else what all share."""
        self.zone_family = [family for family in program.zones for _ in family.slots]
        self.zone_viewers = [self.viewers(f, z) for z, f in enumerate(self.zone_family)]
        self.is_hand = [family.seen_by == "owner" for family in self.zone_family]
        """Whether the zone's order is its owner's secret. Elsewhere, all can follow each place."""
        self.open_tops = [z for z, family in enumerate(self.zone_family) if family.shows_top]
        self.zone_stream = [
            f"{f.axes[0].type.base}.{f.name}[{z - f.base}]" if f.axes else f.name
            for z, f in enumerate(self.zone_family)
        ]
        self.zone_key = [stream_key(name) for name in self.zone_stream]
        self.zone_spots: dict[int, Spot] = {}
        """Kept as they are needed, for the zones that are not on a piece."""
        self.kinds_in_piles = {z.type.table for z in program.zones if z.seen_by == "nobody"}
        """Only in a zone that nobody sees can a shuffle be left unsettled."""
        self.slot_family = [family for family in program.variables for _ in family.slots]
        self.piece_table = [i for i, table in enumerate(program.tables) for _ in table.pieces]
        self.piece_slots: dict[int, list[int]] = {}
        self.piece_zones: dict[int, list[int]] = {}
        for families, hosted in (
            (program.variables, self.piece_slots),
            (program.zones, self.piece_zones),
        ):
            for family in families:
                for slot in family.slots if family.is_on_pieces else ():
                    host = family.owner(slot, "piece")
                    assert host is not None
                    hosted.setdefault(host, []).append(slot)

    @cached_property
    def hands(self) -> list[int]:
        """The zones that their owner sees and others do not."""
        return [
            z for z, v in enumerate(self.zone_viewers) if self.is_hand[z] and v != self.everyone
        ]

    @cached_property
    def secret_spares(self) -> list[int]:
        """The pieces that start in a reserve that nobody sees."""
        homes = enumerate(self.zone_family[zone] for zone in self.program.homes)
        return [piece for piece, home in homes if home.is_reserve and home.seen_by == "nobody"]

    @cached_property
    def zone_owner(self) -> list[int]:
        return [_owner(family, zone) for zone, family in enumerate(self.zone_family)]

    @cached_property
    def slot_owner(self) -> list[int]:
        return [_owner(family, slot) for slot, family in enumerate(self.slot_family)]

    def visible_slots(self, seat: int) -> list[int]:
        """The variables on the table that the seat sees, leaving out the fields of pieces."""
        return [
            slot
            for family in self.program.variables
            if family.name and family.shown and not family.is_on_pieces
            for slot in family.slots
            if self.viewers(family, slot) >> seat & 1
        ]

    def viewers(self, family: Family, slot: int) -> int:
        """The seats that see this zone or variable by its `seen_by`."""
        if family.seen_by == "owner":
            return 1 << (family.owner(slot, "player") or 0)
        if family.seen_by == "others":
            return (1 << self.program.players) - 1 ^ 1 << (family.owner(slot, "player") or 0)
        return self.everyone if family.seen_by == "everyone" else 0


def _owner(family: Family, slot: int) -> int:
    """A seat, `NOBODY`, or `-2 - piece` for whoever owns or else holds that piece."""
    seat, host = family.owner(slot, "player"), family.owner(slot, "piece")
    if seat is not None or host is None:
        return NOBODY if seat is None else seat
    return -2 - host


def mask_of(seats: tuple[int, ...]) -> int:
    """The seats as a bit mask."""
    return sum(1 << seat for seat in set(seats))
