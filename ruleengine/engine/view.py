"""A view: what one seat, or the spectators, know of a game now, as typed and immutable data.

Two states that the reader cannot tell apart give equal views. So a view holds no hidden face and
none of the engine's piece or slot numbers, by which a hidden piece could be followed. Whatever
is drawn or encoded from a view alone can therefore give no secret away.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from ruleengine.program.ir.boards import Board, Point
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.tilings import Design
from ruleengine.program.ir.values import Type

NOT_OFFERED = -1
"""The `choice` of a copy that the rules tell apart from every copy on offer."""


class Name(Struct, frozen=True):
    id: str
    label: str


class Worded(Struct, frozen=True):
    """One value: as JSON holds it, and as people read it."""

    type: Type
    data: Any
    text: str


class Filled(Struct, frozen=True):
    """A prompt or a `show` text, and the values that were put in it."""

    text: str
    values: tuple[Worded, ...] = ()


class Heading(Struct, frozen=True):
    """Which zone or variable this is."""

    family: Family
    coordinates: tuple[int | None, ...]
    """One for each axis. For a piece it is the face, or None if that is unseen."""
    key: str
    """As the rules write it, such as `A.hand`."""
    local_key: str
    """The key without the piece that it rides on, whose face may change."""
    label: str
    title: str
    """The label, and then those of `at`."""
    player: int | None
    at: tuple[Name, ...]
    """The coordinates, but for its player and its pieces."""
    row: tuple[int, int] | None
    """The table and the row, if `at` is just one row."""


class VariableView(Struct, frozen=True):
    heading: Heading
    value: Worded | None
    """None if it is secret."""


class Face(Struct, frozen=True):
    table: int
    row: int
    id: str
    owner: int | None
    label: str
    text: str


class Change(Struct, frozen=True):
    """A value of a piece that is not the printed one."""

    column: str
    name: Name
    """That of the column, or of the variable that holds it."""
    now: Worded
    printed: Worded
    text: str
    """All of this in words: `cost 1, printed 2`."""


class Clue(Struct, frozen=True):
    """What revealed facts tell of a piece whose face is not known."""

    text: str
    """As in `a red card (not 3)`."""
    parts: tuple[str, ...]
    """The same, fact by fact: `red`, `not 3`."""
    is_vague: bool
    """No part names the piece, as `red` does and `not 3` does not."""
    table: int
    faces: tuple[int, ...]
    """Those that the facts leave possible."""
    keys: tuple[str, ...]
    """The key of each of those faces."""


class PieceView(Struct, frozen=True):
    """A hidden piece has only the zones that ride on it. A remembered one has its face too."""

    face: Face | None
    show: Filled | None = None
    values: Mapping[str, VariableView] | None = None
    zones: Mapping[str, ZoneView] | None = None
    changes: tuple[Change, ...] = ()
    pick: int | None = None
    """If an answer names this piece: the number by which its parts do."""
    choice: int | None = None
    """Copies with the same number are the same choice, and it is the `pick` of one of them."""
    slot: int | None = None
    """For a blind pick: its place in the zone, from 1."""
    clue: Clue | None = None
    """For a piece with no `face`: what the reader has been told of it."""
    owners_clue: Clue | None = None
    """In a zone that its owner cannot see: what the reader knows that the owner has been told."""


class ZoneView(Struct, frozen=True):
    heading: Heading
    is_visible: bool
    pieces: tuple[PieceView, ...]
    """From the bottom up. In another's hand, those that are remembered come first."""
    pick: int | None = None
    """If an answer names this zone: the number by which its parts do."""
    has_picks: bool = False
    """Whether an answer names a piece in it."""
    laid_out: tuple[PieceView, ...] = ()
    """A hidden zone as it is offered: backs in their places, or the faces looked through."""


class Part(Struct, frozen=True):
    """The value that an answer gives to one of its fields."""

    field: Name
    type: Type
    value: int
    """For a piece or a zone, its `pick`. Otherwise the number, the seat or the row."""
    label: str
    """Unlike that of any other value of this field."""
    text: str
    """What the row or the piece does, unless it is face down."""


class AnswerView(Struct, frozen=True):
    key: str
    label: str
    name: str
    """The kind of answer as people read it, or "" if it has no name."""
    parts: tuple[Part, ...]


class NumberChoice(Struct, frozen=True):
    """Many answers that differ only in one number. The key of each is `before`, it, and `after`."""

    answers: tuple[int, ...]
    """The indexes of those that are listed."""
    part: int
    runs: tuple[range, ...]
    before: str
    after: str
    suggested: tuple[int, ...]


class QuestionView(Struct, frozen=True):
    id: str
    prompt: Filled
    answers: tuple[AnswerView, ...]
    """In the order of `State.legal_actions`. Of a wide number, only a few are listed."""
    numbers: tuple[NumberChoice, ...] = ()


class Result(Struct, frozen=True):
    ending: Name
    winners: tuple[int, ...]
    scores: tuple[int, ...]


class Rolls(Struct, frozen=True):
    """The latest numbers that were rolled in the open, with no open answer between them."""

    dice: tuple[int, ...]
    count: int
    """How many have been rolled in the open in the whole game."""


class Glimpse(Struct, frozen=True):
    """A piece as it was seen, and whom it came from."""

    face: Face | None
    seat: int | None


class Share(Struct, frozen=True):
    """A value as it was at some moment, and whose it was."""

    label: str
    """Empty if the value is a word, which speaks for itself."""
    seat: int | None
    value: Worded


class Moment(Struct, frozen=True):
    """What decided something between two questions, and may be gone from the table by now."""

    title: str
    zone: str | None
    """The key of the zone that the pieces were swept from, if they were."""
    pieces: tuple[Glimpse, ...]
    dice: tuple[int, ...]
    values: tuple[Share, ...]
    said: str


class Recent(Struct, frozen=True):
    """What the reader has lately seen happen, which the position alone does not show."""

    moment: Moment | None
    played: Mapping[str, tuple[Glimpse, ...]]
    """By the key of an open, shared zone: the pieces in it that were seen to arrive."""


class LaidPart(Struct, frozen=True):
    row: int
    """In the table of parts, by which zones, variables and answers name it."""
    name: Name
    position: Point
    """Where a follower stands, on the board."""


class LaidTile(Struct, frozen=True):
    place: int
    player: int | None
    """Whose board it is on, if each player has one."""
    face: Face
    turn: int
    design: Design
    """As it lies."""
    parts: tuple[LaidPart, ...]
    """One for each of `design.parts`."""


class TiledBoard(Struct, frozen=True):
    board: Board
    """As it is now. One that grows has only its first rows: those at or beside a tile."""
    names: tuple[Name, ...]
    """Of each of those places."""
    tiles: tuple[LaidTile, ...]


class View(Struct, frozen=True):
    """A brief view leaves out the answers and their picks, `scores`, `rolls` and `recent`."""

    seat: int | None
    lang: str
    players: tuple[str, ...]
    """The name of each seat."""
    phases: tuple[Name, ...]
    """Those that are running, outermost first."""
    waiting_for: tuple[int, ...]
    question: QuestionView | None
    """Only if this seat is being asked."""
    zones: Mapping[str, ZoneView]
    values: Mapping[str, VariableView]
    result: Result | None
    scores: tuple[int, ...] | None = None
    """The scores so far, if the game goes on and they depend on no secret."""
    rolls: Rolls | None = None
    recent: Recent | None = None
    subjects: Mapping[str, int] | None = None
    """For each running phase that a `during` hint names: its first argument, unless secret."""
    tiled: Mapping[int, TiledBoard] | None = None
    """By the table of its places, each board that tiles are laid on."""
