"""The game file as it was last saved without a fault, and the games that are built from it."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import to_builtins

from ruleengine.bots.levels import LEVELS, usual_opponent
from ruleengine.definition import Document, bundled_games, from_data, read_game
from ruleengine.diagnostics import DefinitionError, Diagnostic, UsageError
from ruleengine.document.nodes import entries_of
from ruleengine.engine import Game, Wording, with_onlooker
from ruleengine.file_watcher import PAUSE, Watched
from ruleengine.i18n import speaking
from ruleengine.language import Compiler, option_specs, player_counts, with_cells
from ruleengine.loading import build
from ruleengine.program.ir.model import FORMAT
from ruleengine.records import Record, recorded_game
from ruleengine.rulebook import book_faults, book_of
from ruleengine.sheet import rules_sheet
from ruleengine.sheet.texts import Texts
from ruleengine.web.refusals import diagnostics

T = TypeVar("T")
Options = Mapping[str, object]
_BOTS = (*LEVELS, "mcts", "greedy", "random")


class GameFile:
    """Watches the file, and caches a `Game` for each player count, options and record format."""

    def __init__(
        self,
        game: str,
        players: int | None,
        options: Options,
        lang: str | None,
        last_good: Callable[[Path, DefinitionError], Record | None] = lambda path, fault: None,
    ) -> None:
        """`players` and `options` are the command line's. Raises `DefinitionError`.

        Cells among the options hold for every table, and are set again after each save.
        If the file is faulty, the rules of the record that `last_good` gives stand in for it.
        """
        self._watched, self._thread, self.lang = Watched(), ThreadPoolExecutor(1), lang
        self.faults: list[Diagnostic] = []
        """What is wrong with the file as it is now. `document` is then an earlier, sound one."""
        self.is_stand_in = False
        """The file has been faulty from the start, and `document` is one table's saved rules."""
        try:
            document = read_game(game, self._watched.remember)
            self.document, self.usual = self._built(document, players, options)
        except DefinitionError as fault:
            path = Path(game)
            if not os.path.isfile(path) or not (record := last_good(path, fault)):
                raise
            try:
                document = replace(
                    from_data(record["rules"], game, record.get("rulebook")),
                    name=path.stem,
                    path=path,
                )
                self.document, self.usual = self._built(document, players, options)
            except DefinitionError:
                raise fault from None
            self.faults, self.is_stand_in = diagnostics(fault, game), True
        assert self.document.path is not None
        self.path = self.document.path
        self.is_bundled = self.path.resolve() in (p.resolve() for p in bundled_games().values())
        self._games = {self._key(self.usual.players, self.changed(self.usual.options)): self.usual}

    def _built(
        self, document: Document, players: int | None, options: Options
    ) -> tuple[Document, Game]:
        document, options = with_cells(document, players, options)
        return document, with_onlooker(build(document, players, options, self.lang))

    async def in_thread(self, work: Callable[..., T], *arguments: object) -> T:
        """Runs slow work, such as reading rules, off the event loop and one piece at a time."""
        return await asyncio.wrap_future(self._thread.submit(work, *arguments))

    def changed(self, options: Options) -> dict[str, object]:
        """The options that differ from the file's defaults. The rest follow it when it changes."""
        specs = option_specs(self.document.root)
        return {
            name: value
            for name, value in options.items()
            if name not in specs or specs[name].read(value) != specs[name].default
        }

    def _key(self, players: int, options: Options, format: int = FORMAT) -> str:
        return json.dumps([players, options, format], sort_keys=True)

    async def game(self, players: int, options: Options, format: int = FORMAT) -> Game:
        """The file's rules, as records of that format mean them. Raises `DefinitionError`."""
        games, key = self._games, self._key(players, options, format)
        if key not in games:
            work = partial(build, self.document, players, options, self.lang, format=format)
            games.setdefault(key, with_onlooker(await self.in_thread(work)))
        return games[key]

    async def game_for(self, players: int, options: Options, format: int) -> Game:
        """As `game`, for a table under way: options that the file no longer has are dropped."""
        specs = option_specs(self.document.root)
        return await self.game(players, {k: v for k, v in options.items() if k in specs}, format)

    async def game_of(self, record: Record, file: str = "record") -> tuple[Game, bool]:
        """The record's own rules in its own format, and whether they are the file's rules too.

        Raises `DefinitionError`.
        """
        if record["rules"] == self.usual.rules:
            try:
                options = self.changed(record["options"])
                game = await self.game(record["players"], options, record["format"])
                # The order of keys counts in rules, and `==` has ignored it.
                if json.dumps(game.rules) == json.dumps(record["rules"]):
                    return game, True
            except UsageError:
                pass
        game = await self.in_thread(recorded_game, record, file, None, self.lang)
        return with_onlooker(game), False

    async def next_save(self) -> bool:
        """Waits for a save, and says whether it brought sound rules."""
        while not self._watched.is_saved():
            await asyncio.sleep(PAUSE)
        self._watched = Watched()
        try:
            self.document, self.usual = await self.in_thread(self._read)
        except DefinitionError as fault:
            self.faults = diagnostics(fault, str(self.path))
            return False
        self.faults, self._games = [], {self._key(self.usual.players, {}): self.usual}
        self.is_stand_in = False
        return True

    def _read(self) -> tuple[Document, Game]:
        self._watched.remember(self.path)
        # Absolute, or a missing file could be taken for the bundled game of that name.
        path = self.path if self.path.is_file() else self.path.absolute()
        return self._built(read_game(path, self._watched.remember), None, self.document.cells)

    def document_of(self, game: Game) -> Document:
        """The file's, if the game was built from it, or else one made from the game's rules."""
        if any(game is built for built in tuple(self._games.values())):
            return self.document
        return from_data(game.rules, game.name)

    async def sheet(self, game: Game, lang: str | None) -> dict[str, Any]:
        """The rules sheet, as JSON-ready data."""
        return await self.in_thread(
            lambda: asdict(rules_sheet(self.document_of(game), game.program, lang))
        )

    async def book(self, game: Game, lang: str | None) -> dict[str, Any]:
        """The rulebook, as JSON-ready data."""
        book: dict[str, Any] = to_builtins(await self.in_thread(book_of, game, lang))
        return book

    async def book_errors(self, game: Game, lang: str | None) -> list[str]:
        """A faulty book stops no game, so the host is told on opening it."""

        def worded() -> list[str]:
            document = self.document_of(game)
            found = book_faults(document, [Compiler(document, game.players, game.options)])
            with speaking(lang):
                return [str(fault) for fault in found if fault.severity == "error"]

        return await self.in_thread(worded)

    def about(self, lang: str | None) -> str:
        return Texts(self.document.root, lang).text(self.document.root.entries.get("about"))

    def setup(self, chosen: Options, lang: str | None) -> dict[str, Any]:
        """What the host can choose for a new table."""
        root = self.document.root
        allowed, texts = player_counts(root)[0], Texts(root, lang)
        written, options = entries_of(root.entries.get("options")), []
        word = Wording(self.usual.program, lang).word
        for name, spec in option_specs(root).items():
            option: dict[str, Any] = {
                "name": name,
                "label": word(name),
                "value": spec.read(chosen.get(name, spec.default)),
                "about": texts.text(entries_of(written[name]).get("about")),
                "min": spec.least,
                "max": spec.most,
                "choices": list(map(spec.read, spec.words)) or None,
                "labels": list(map(word, spec.words)) or None,
            }
            options.append({key: value for key, value in option.items() if value is not None})
        return {
            "players": list(allowed),
            "bots": [*_BOTS, *(strategy.name for strategy in self.usual.program.strategies)],
            "usual_bot": usual_opponent(self.usual.program),
            "options": options,
        }
