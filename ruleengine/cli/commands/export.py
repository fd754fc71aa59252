"""`export`: a game's components as a print-and-play file, as images, or for Tabletop Simulator."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import joined, msg

if TYPE_CHECKING:
    from ruleengine.export.model import Size

# The names are repeated here, since `--help` must not import the packages that define them.
PAPERS = ("a4", "letter")
CARD_SIZES = ("poker", "bridge", "euro", "mini", "tarot", "square", "jumbo")
PARTS = ("contents", "rules", "aids", "cards", "tiles", "tokens", "boards")

_USUAL_BLEED, _MOST_BLEED = 3.0, 10
_SHORTEST_SIDE, _LONGEST_SIDE = 20, 300


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=help_text(GAME))
    add("--pdf", type=Path, metavar="FILE", help=help_text(msg("write a print-and-play file")))
    add("--images", type=Path, metavar="FOLDER", help=help_text(msg("write a PNG for each face")))
    about = msg("write a Tabletop Simulator save, with its images")
    add("--tts", type=Path, metavar="FOLDER", help=help_text(about))
    about = msg("the web folder to which you will upload the images of `--tts`")
    add("--base-url", metavar="URL", help=help_text(about))
    about = msg("the paper to print on; A4 by default")
    add("--paper", type=str.lower, choices=PAPERS, default="a4", help=help_text(about))
    about = msg("{names}, or millimetres such as 63x88", names=joined(CARD_SIZES))
    add("--card-size", type=_card_size, metavar="SIZE", help=help_text(about))
    about = msg("add extra colour round each piece, to cut off; 3 mm unless you give a length")
    add(
        "--bleed",
        type=_bleed,
        nargs="?",
        const=_USUAL_BLEED,
        default=0.0,
        metavar="MM",
        help=help_text(about),
    )
    add("--save-ink", action="store_true", help=help_text(msg("leave out large areas of colour")))
    about = msg("leave the backs out of the PDF, to print on one side")
    add("--no-backs", action="store_true", help=help_text(about))
    about = msg("export only these, with commas between them: {parts}", parts=joined(PARTS))
    add("--only", type=_parts, action="extend", metavar="PART,...", help=help_text(about))
    about = msg("print only what has changed since this export, which is a PDF or a folder")
    add("--since", type=Path, metavar="EARLIER", help=help_text(about))
    add_common(parser, "players", "set", "json")


def run(arguments: Namespace) -> int:
    try:
        from ruleengine.cli.exporting import export
    except ModuleNotFoundError as fault:
        if fault.name not in ("typst", "isal"):
            raise
        raise UsageError(
            msg(
                "`export` needs two more packages: run `pip install typst isal`. On Windows for "
                "ARM, that works only in the x64 version of Python."
            )
        ) from None
    return export(arguments)


def _card_size(text: str) -> Size:
    from ruleengine.export.model import Size
    from ruleengine.program.ir.sizes import read_sides

    if (sides := read_sides(text)) is None:
        raise ArgumentTypeError(
            msg(
                "expected one of {names}, or millimetres such as 63x88, not {text!r}",
                names=joined(CARD_SIZES),
                text=text,
            )
        )
    if not all(_SHORTEST_SIDE <= side <= _LONGEST_SIDE for side in sides):
        raise ArgumentTypeError(
            msg(
                "each side must be from {least} to {most} millimetres, unlike {text!r}. "
                "For inches, write 2.5x3.5in",
                least=_SHORTEST_SIDE,
                most=_LONGEST_SIDE,
                text=text,
            )
        )
    return Size(*sides)


def _bleed(text: str) -> float:
    from ruleengine.program.ir.sizes import read_length

    if (length := read_length(text)) is None or length > _MOST_BLEED:
        raise ArgumentTypeError(
            msg("expected millimetres from 0 to {most}, not {text!r}", most=_MOST_BLEED, text=text)
        )
    return length


def _parts(text: str) -> list[str]:
    names = text.lower().replace("，", " ").replace(",", " ").split()
    if not names or not set(names) <= set(PARTS):
        raise ArgumentTypeError(
            msg("expected some of {parts}, not {text!r}", parts=joined(PARTS), text=text)
        )
    return names
