"""The parts of an export, which `--only` chooses among."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import structs

from ruleengine.export.model import Inventory
from ruleengine.i18n import Message, msg, msg_in, plural

PARTS = {
    "contents": msg("What is in the box"),
    "rules": msg_in("part of an export", "Rulebook"),
    "aids": msg_in("part of an export", "Player aids"),
    "cards": msg_in("part of an export", "Cards"),
    "tiles": msg_in("part of an export", "Tiles"),
    "tokens": msg_in("part of an export", "Tokens"),
    "boards": msg_in("part of an export", "Boards"),
}
PART_OF_FORM = {"card": "cards", "tile": "tiles", "token": "tokens"}


def only(box: Inventory, parts: Collection[str]) -> Inventory:
    """The box without the components and boards of other parts."""
    return structs.replace(
        box,
        components=tuple(each for each in box.components if PART_OF_FORM[each.form] in parts),
        boards=box.boards if "boards" in parts else (),
    )


def counted(form: str, n: int) -> Message:
    """`form` is a component's, or else `board` or `aid`."""
    return {
        "card": plural("{n} card", "{n} cards", n),
        "tile": plural("{n} tile", "{n} tiles", n),
        "token": plural("{n} token", "{n} tokens", n),
        "board": plural("{n} board", "{n} boards", n),
        "aid": plural("{n} player aid", "{n} player aids", n),
    }[form]
