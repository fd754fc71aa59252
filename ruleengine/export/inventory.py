"""Everything in a game's box."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ruleengine.definition import Document
from ruleengine.export.box import extras
from ruleengine.export.box.counters import add_counters, counted
from ruleengine.export.box.edition import Edition
from ruleengine.export.box.men import add_men, on_boards
from ruleengine.export.box.pictures import Prepared
from ruleengine.export.box.pieces import Pieces, is_stand_in
from ruleengine.export.box.player_counts import for_all_counts, is_marked
from ruleengine.export.box.rehearsal import rehearse
from ruleengine.export.box.supplies import Supplies
from ruleengine.export.box.versions import Icons, digest, with_version
from ruleengine.export.model import Board, Component, Inventory, Size
from ruleengine.i18n import Message, joined, msg
from ruleengine.language import describe_counts, player_counts, with_cells
from ruleengine.program.ir.art import ICON


def inventory(
    document: Document,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
    card_size: Size | None = None,
) -> Inventory:
    """With no `players`, it serves every count that the game allows. Raises `DefinitionError`.

    `card_size` is for the kinds of card whose layout gives no size.
    """
    document, options = with_cells(document, players, options)
    counts = player_counts(document.root)[0] if players is None else [players]
    boxes: dict[int, Inventory] = {}
    prepared: Prepared = {}
    for count in counts:
        edition = Edition(document, count, options, lang, prepared)
        boxes[count] = _box(edition, card_size)
    largest, icons = boxes[counts[-1]], edition.pictures.icons()
    components = for_all_counts({n: box.components for n, box in boxes.items()}, largest.lang)
    groups = {group: name for box in reversed(boxes.values()) for group, name in box.groups.items()}
    order = {group: at for at, group in enumerate(groups)}
    components.sort(key=lambda piece: order[piece.group])
    notes = [
        *(note.text(largest.lang) for note in _general_notes(edition, counts, components)),
        *(note for box in reversed(boxes.values()) for note in box.notes),
    ]
    return replace(
        largest,
        groups=groups,
        components=tuple(_in_words(with_version(piece, icons), icons) for piece in components),
        boards=tuple(_boards(boxes)),
        notes=tuple(dict.fromkeys(notes)),
        pictures={picture.digest: picture for picture in prepared.values()},
        icons=icons,
        counts=tuple(counts) if len(counts) > 1 else (),
        warnings=(*largest.warnings, *edition.pictures.gallery.faults()),
    )


def _box(edition: Edition, card_size: Size | None) -> Inventory:
    """For one player count."""
    program, pieces, supplies = edition.program, Pieces(edition, card_size), Supplies(edition)
    watched = [*counted(edition), *on_boards(edition), *extras.held_dice(edition)]
    rehearsal = rehearse(program, watched)
    add_men(supplies, rehearsal)
    add_counters(supplies, rehearsal)
    dice, rolls = extras.dice(edition, rehearsal)
    told = [*rolls, *extras.to_keep_track_of(edition, supplies.served)]
    boards = edition.boards.boards(pieces.sizes)
    return Inventory(
        program.title.plain(edition.lang),
        edition.lang,
        edition.players,
        pieces.groups | supplies.groups,
        (*pieces.components, *supplies.components),
        tuple(replace(board, place=edition.tables[table].place) for table, board in boards),
        tuple(dice),
        (*pieces.notes, *supplies.notes, *map(edition.say, told)),
        # A file's name may hold bytes that the locale cannot decode, and JSON cannot store those.
        program.name.encode(errors="surrogateescape").decode(errors="replace"),
        base_title=edition.base_title,
        warnings=tuple(pieces.warnings),
    )


def _in_words(piece: Component, icons: Icons) -> Component:
    """Its name and its text are for lists and messages, where an icon is just its word."""

    def worded(text: str) -> str:
        return ICON.sub(lambda found: found[1] if found[1] in icons else found[0], text)

    return replace(piece, name=worded(piece.name), text=worded(piece.text))


def _boards(boxes: Mapping[int, Inventory]) -> Iterator[Board]:
    """A board that differs with the number of players is there in each of its forms."""
    forms: dict[str, dict[str, dict[int, Board]]] = {}
    for count, box in boxes.items():
        for board in box.boards:
            forms.setdefault(board.id, {}).setdefault(digest(board.face), {})[count] = board
    for alike in forms.values():
        for boards in alike.values():
            board = boards[max(boards)]
            if len(boards) < len(boxes):
                name = msg(
                    "{board} ({players})", board=board.name, players=describe_counts([*boards])
                )
                tag, lang = ",".join(map(str, boards)), boxes[max(boards)].lang
                board = replace(board, id=f"{board.id}@{tag}", name=name.text(lang))
            yield board


def _general_notes(
    edition: Edition, counts: Sequence[int], components: Sequence[Component]
) -> Iterator[Message]:
    if len(counts) > 1:
        yield msg("This set is for {players}.", players=describe_counts(counts))
    if any(map(is_marked, components)):
        yield msg("A piece that is marked with a number of players is used only with that many.")
    kinds = [
        edition.words.name(table.name)
        for table in edition.tables
        if any(is_stand_in(table, row) for row in range(len(table.rows)))
    ]
    if kinds:
        yield msg(
            "These have stand-in values, which were made up for this game file and are not a "
            "publisher's: {kinds}.",
            kinds=joined(kinds),
        )
    if any(not piece.kind for piece in components):
        yield msg(
            "The numbers of counters and markers come from trial games, and are no part of the "
            "rules. If they run out, use anything else."
        )
