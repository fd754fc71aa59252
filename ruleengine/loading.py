"""From a file to a game that can be played."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial

from ruleengine.definition import Document, bundled_games, read_game
from ruleengine.diagnostics import DefinitionError
from ruleengine.document.nodes import plain
from ruleengine.engine import Game
from ruleengine.i18n.negotiation import chinese_tags, one_script
from ruleengine.language import Compiler, with_cells
from ruleengine.program.ir.model import FORMAT, Program
from ruleengine.program.ir.scoring import Scoring


def load(
    game: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> Game:
    """Loads a game file, or a bundled game by its name. Raises `DefinitionError`.

    `options` may also name cells, such as `baji.strength`. `lang` is the language of the game's
    texts, and of that error.
    """
    document = None
    try:
        document = read_game(game)
        return build(document, players, options, lang)
    except DefinitionError as fault:
        tags = chinese_tags([document and plain(document.root)])
        fault.lang = lang and one_script(lang, [tags])
        raise


def build(
    document: Document,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
    *,
    format: int = FORMAT,
    optimise: bool = True,
) -> Game:
    """Compiles a game file that has been read. Raises `DefinitionError`.

    `format` is the record format whose meaning the rules are to have. Without `optimise`, every
    call and step stays in the program, so that it can be watched.
    """
    document, options = with_cells(document, players, options)
    program = Compiler(document, players, options).program(format, optimise)
    return game_of(document, program, lang)


def game_of(document: Document, program: Program, lang: str | None = None) -> Game:
    """The game of a program that was compiled from `document`."""
    game = Game(program, plain(document.root), lang)
    if whole := document.art.put_back(document.root):
        game.rules_with_pictures = plain(whole)
    game.cells = document.cells
    game.rulebook = document.book.stored(document.root, document.stack)
    game.recompile = partial(_recompiled, document, game.players, game.options, lang)
    game.scoring = partial(_scoring, document, game.players, game.options)
    if document.path is not None and bundled_games().get(document.name) != document.path:
        game.origin = str(document.path)
    return game


def _scoring(document: Document, players: int, options: Mapping[str, object]) -> Scoring:
    return Compiler(document, players, options).scoring()


def _recompiled(
    document: Document, players: int, options: Mapping[str, object], lang: str | None, format: int
) -> Game:
    return build(document, players, options, lang, format=format)
