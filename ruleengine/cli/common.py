"""What the commands share: loading from their flags, and printing."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine.control_characters import escaped_json
from ruleengine.diagnostics import DefinitionError, Place, error, printable
from ruleengine.i18n import (
    Message,
    best_language,
    joined,
    msg,
    problem,
)

if TYPE_CHECKING:
    from ruleengine.engine import Game
    from ruleengine.program.ir.model import Program
    from ruleengine.records import Parted


def load_game(arguments: Namespace) -> Game:
    """Loads the game named by `GAME`, `--players`, `--set` and `--lang`."""
    from ruleengine.loading import load

    game = load(arguments.game, arguments.players, dict(arguments.set), arguments.lang)
    note_language(game.program, arguments.asked_lang)
    return game


def note_language(program: Program, lang: str | None) -> None:
    """Warns if the game has no text in the language that `--lang` asked for."""
    languages = program.languages
    if lang and best_language(lang, languages) is None:
        note(
            msg(
                "{game} has no text in `{lang}`, only in {languages}.",
                game=program.name,
                lang=lang,
                languages=joined(languages),
            )
        )


def note_cells_in_play(fault: DefinitionError, settings: Sequence[tuple[str, str]]) -> None:
    """After a rule has failed in play, names the cells of `--set`, which its line does not show."""
    from ruleengine.engine import RuleFault
    from ruleengine.language import names_a_cell

    cells = [f"`{name}={value}`" for name, value in settings if names_a_cell(name)]
    if cells and isinstance(fault, RuleFault):
        note(msg("You set {cells}, which may be the cause of this.", cells=joined(cells)))


def seated(listed: str | None, game: Game) -> list[str]:
    """Who `--bots` puts in each seat: by default a person, and then hard bots."""
    from ruleengine.bots import seat_bots
    from ruleengine.bots.levels import usual_opponent
    from ruleengine.records import HUMAN

    if listed is None:
        return [HUMAN] + [usual_opponent(game.program)] * (game.players - 1)
    return seat_bots(listed, game)


def broken_record(file: str, parted: Parted) -> DefinitionError:
    """The error for a record that its own rules cannot replay."""
    message = problem(
        "record-breaks-its-rules",
        "this record does not follow its own rules: {reason}",
        reason=parted.message,
    )
    return error(Place(file), message)


def extends(game: str, folder: Path) -> str:
    """The `extends` value for a variant in `folder`: a relative path, or a bundled game's name."""
    if not os.path.isfile(game):
        return game
    file = Path(game).parent.resolve() / Path(game).name
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return file.as_posix()


def say(message: Message | str) -> None:
    """Prints a line of the result."""
    print(message)


def note(message: Message | str) -> None:
    """As `say`, to standard error: for progress, warnings and errors."""
    print(message, file=sys.stderr)


def print_json(data: object) -> None:
    print(escaped_json(json.dumps(data, ensure_ascii=False, indent=2)))


def print_table(headings: Sequence[Message | str], rows: Sequence[Sequence[object]]) -> None:
    """Prints aligned columns. Text from a game file is never read as Rich markup."""
    from rich.table import Table
    from rich.text import Text

    from ruleengine.cli.console import SafeConsole

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(Text(printable(str(heading))), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    SafeConsole(sys.stdout, width=None if sys.stdout.isatty() else 120).print(table)


@contextmanager
def progress_bar(label: Message | str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that takes the number done. Draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.progress import Progress

    from ruleengine.cli.console import SafeConsole

    with Progress(console=SafeConsole(sys.stderr), transient=True) as progress:
        task = progress.add_task(str(label), total=total)
        yield lambda done: progress.update(task, completed=done)
