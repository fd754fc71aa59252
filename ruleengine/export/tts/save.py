"""Sorts a game's box into decks, stacks and bags, and writes the save that holds them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ruleengine.export import manifest
from ruleengine.export.file_names import stem
from ruleengine.export.folders import replacing_export
from ruleengine.export.model import Component, Inventory
from ruleengine.export.raster import Renderer, look
from ruleengine.export.tts import objects, table
from ruleengine.export.tts.addresses import local_base
from ruleengine.export.tts.objects import DICE, Placer, Thing
from ruleengine.export.tts.text import notebook, plain
from ruleengine.export.tts.textures import SHEET_CARDS, Textures, grid
from ruleengine.i18n import Message, msg
from ruleengine.rulebook import Book

_MOST_STACKS, _TALLEST_STACK = 16, 20


class Save(NamedTuple):
    file: Path
    images: list[str]
    lacks: list[Message]
    """What the game needs and the program cannot give."""


def write_save(
    renderer: Renderer, book: Book | None, folder: Path, base_url: str | None = None
) -> Save:
    """`base_url` comes from `hosted_base`. Several games' saves can share a folder."""
    box = renderer.box
    name = stem(box.name)
    with replacing_export(folder, f"tts-{name}") as draft:
        textures = Textures(renderer, draft, name, base_url or local_base(folder.resolve()))
        things = [
            objects.board(board, copy, image)
            for board, image in zip(box.boards, textures.boards(box.boards), strict=True)
            for copy in range(board.copies)
        ]
        things += [*_decks(box, textures), *_supplies(box, textures), *_dice(box)]
        draft.add(manifest.file_name("tts", box.name), box.manifest.encode())
        state = _save_state(box, things, book)
        draft.add(f"{name}.json", msgspec.json.format(msgspec.json.encode(state)))
    return Save(folder / f"{name}.json", textures.files, list(_lacks(box)))


def _save_state(box: Inventory, things: Sequence[Thing], book: Book | None) -> dict[str, Any]:
    scale, centres = table.arrange([thing.room for thing in things])
    placer = Placer(scale)
    return {
        "SaveName": (title := plain(box.title)),
        "GameMode": title,
        "VersionNumber": "v13.2.2",
        "Gravity": 0.5,
        "PlayArea": 0.5,
        "Table": table.TABLE,
        "Sky": "Sky_Museum",
        "Note": "",
        "Rules": "",
        "LuaScript": "",
        "LuaScriptState": "",
        "XmlUI": "",
        "Hands": {"Enable": True, "DisableUnused": False, "Hiding": 0},
        "TabStates": notebook(book, box.notes, box.lang),
        "ObjectStates": [
            *(placer.hand(hand) for hand in table.hands(box.players)),
            *(placer.thing(thing, *at) for thing, at in zip(things, centres, strict=True)),
        ],
    }


def _is_card(piece: Component) -> bool:
    return piece.form == "card" and piece.outline == "rectangle"


def _decks(box: Inventory, textures: Textures) -> Iterator[Thing]:
    decks = defaultdict(list)
    for piece in filter(_is_card, box.components):
        decks[piece.group, piece.size].append(piece)
    numbers = count(1)
    for (group, _), pieces in decks.items():
        cards = []
        for start in range(0, len(pieces), SHEET_CARDS):
            on_sheet = pieces[start : start + SHEET_CARDS]
            number, custom = next(numbers), _custom_deck(on_sheet, textures)
            cards += [
                objects.card(piece, copy, number, cell, custom)
                for cell, piece in enumerate(on_sheet)
                for copy in range(piece.copies)
            ]
        if cards:
            yield objects.deck(box.groups[group], cards)


def _custom_deck(cards: Sequence[Component], textures: Textures) -> dict[str, Any]:
    """Backs that differ make a second sheet, with the same cells as the first."""
    cells = grid(len(cards), cards[0].size)
    backs_differ = len({look(card, back=True) for card in cards}) > 1
    if backs_differ:
        back = textures.sheet(cards, True, cells)
    else:
        (back,) = textures.sides([(cards[0], True)]).values()
    return {
        "FaceURL": textures.sheet(cards, False, cells),
        "BackURL": back,
        "NumWidth": cells.columns,
        "NumHeight": cells.rows,
        "BackIsHidden": True,
        "UniqueBack": backs_differ,
        "Type": 0,
    }


def _supplies(box: Inventory, textures: Textures) -> Iterator[Thing]:
    """Tiles, and tokens of many kinds, are drawn from a bag. Other tokens are sorted."""
    pieces = [piece for piece in box.components if piece.copies and not _is_card(piece)]
    urls = textures.sides((piece, back) for piece in pieces for back in (False, True))

    def sides(piece: Component) -> tuple[str, str]:
        return urls[look(piece, back=False)], urls[look(piece, back=True)]

    def bag(name: str, held: Sequence[Component]) -> Thing:
        tiles = [objects.tile(p, copy, *sides(p)) for p in held for copy in range(p.copies)]
        return objects.bag(name, held, tiles)

    groups = defaultdict(list)
    for piece in pieces:
        groups[piece.group].append(piece)
    for group, held in groups.items():
        if len(held) > _MOST_STACKS or (held[0].form != "token" and len(held) > 1):
            yield bag(box.groups[group], held)
            continue
        for piece in held:
            is_tall = piece.copies > _TALLEST_STACK
            yield bag(piece.name, [piece]) if is_tall else objects.stack(piece, *sides(piece))


def _dice(box: Inventory) -> Iterator[Thing]:
    """A die that the program lacks becomes the next larger one, which is sometimes rolled again."""
    for dice in box.dice:
        sides = min((each for each in DICE if each >= dice.sides), default=None)
        if sides is None:
            continue
        again = msg("Roll again if it shows more than {most}.", most=dice.sides).text(box.lang)
        for number in range(dice.count):
            name, text = f"d{dice.sides}", again if sides > dice.sides else ""
            yield objects.die(f"{name} {number} die", sides, name, text)


def _lacks(box: Inventory) -> Iterator[Message]:
    if box.players > len(table.COLOURS):
        yield msg(
            "Tabletop Simulator seats at most {most} players, so the others have no hand.",
            most=len(table.COLOURS),
        )
    for dice in box.dice:
        if dice.sides > max(DICE):
            yield msg(
                "Tabletop Simulator has no die with {sides} sides, so the save has none.",
                sides=dice.sides,
            )
