"""What a game says of its pictures and icons. No rule can read it, and no file has been opened."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ruleengine.diagnostics import Place

ICON = re.compile(r"(?<![A-WYZa-wyz_])(?<![A-Za-z_][Xx])[\[【]([^\[\]【】\n]{1,40})[\]】]")
"""What may be an icon in a text, as in `X[gold]`. In `bank[gold]` the brackets are an index."""


@dataclass(frozen=True, slots=True)
class PictureName:
    text: str
    """As the designer typed it."""
    place: Place
    folder: str
    """That of the game or variant which names it. The file must be somewhere under it."""
    list_folder: str
    """That of the card list which names it, or else `folder` again."""
    is_board: bool = False


@dataclass(frozen=True, slots=True)
class Icon:
    symbol: str | None = None
    """The name of a built-in picture."""
    picture: str | None = None
    """A key in `Hints.pictures`."""
    colour: str | None = None
