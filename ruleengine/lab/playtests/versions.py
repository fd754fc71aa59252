"""Which version of the rules a record was played by: today's, another, or another game's."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.lab.measuring.choices import questions_of
from ruleengine.lab.playtests.fingerprint import fingerprint
from ruleengine.lab.studies.sweep import PLAYERS, GameSetup
from ruleengine.program.ir.model import FORMAT
from ruleengine.records import Record, recorded_game

_SEVERAL, _NEARLY_ALL = 3, 0.75


@dataclass(frozen=True, eq=False)
class Version:
    """Rules that play alike, for one player count and one set of options."""

    game: Game
    is_today: bool
    is_this_game: bool = True


class Versions:
    """Compiles each different text of the rules once, however many records hold it."""

    def __init__(self, setup: GameSetup, today: Game) -> None:
        self._setup, self._today = setup, today
        self._by_text: dict[str, Version | DefinitionError] = {}
        self._by_play: dict[tuple[str, str], Version] = {}
        self._todays: dict[str, tuple[Game, str] | None] = {}

    def of(self, record: Record, file: str) -> list[Version]:
        """One for each set of rules that the game was played by. Raises `DefinitionError`."""
        shared = {"game": record["game"], "players": record["players"]}
        stretches = (*record.get("earlier_rules", ()), record)
        return [self._of({**stretch, **shared}, file) for stretch in stretches]

    def _of(self, stretch: Record, file: str) -> Version:
        rules = {key: stretch[key] for key in ("format", "game", "players", "options", "rules")}
        if (text := json.dumps(rules)) not in self._by_text:
            try:
                game = recorded_game(rules, file).in_language(self._setup.lang)
                game.rulebook = stretch.get("rulebook")
                self._by_text[text] = self._placed(game)
            except DefinitionError as fault:
                self._by_text[text] = fault
        if isinstance(found := self._by_text[text], DefinitionError):
            raise found.with_traceback(None)
        return found

    def _placed(self, recorded: Game) -> Version:
        game = recorded
        with suppress(DefinitionError):  # Old rules may be sound only in their own format.
            game = recorded.in_format(FORMAT)
        plays = fingerprint(game.program)
        today, today_plays = self._today_like(game) or (None, None)
        if today and today_plays == plays:
            version = Version(today, True)
        elif _are_related(game, self._today):
            version = Version(game, False)
        else:
            return Version(game, False, is_this_game=False)
        key = plays, json.dumps(version.game.options, sort_keys=True)
        return self._by_play.setdefault(key, version)

    def _today_like(self, game: Game) -> tuple[Game, str] | None:
        """Today's rules with that game's players and options, if they allow those."""
        settings = {name: v for name, v in game.options.items() if name in self._today.options}
        settings[PLAYERS] = game.players
        if (key := json.dumps(settings, sort_keys=True)) not in self._todays:
            self._todays[key] = None
            with suppress(DefinitionError):
                today = self._setup.game(settings)
                self._todays[key] = today, fingerprint(today.program)
        return self._todays[key]


def _are_related(one: Game, other: Game) -> bool:
    """Two of three signs make one game: its file's name, its title, and a question in common.

    A variant has its base's title as well as its own, or its own begins with that. Nearly all of
    several questions in common are enough by themselves.
    """
    ours, theirs = questions_of(one).keys(), questions_of(other).keys()
    titles = product(_titles(one), _titles(other))
    signs = (
        one.name == other.name,
        any(a.startswith(b) or b.startswith(a) for a, b in titles),
        bool(ours & theirs),
        len(ours & theirs) >= max(_SEVERAL, _NEARLY_ALL * len(ours | theirs)),
    )
    return sum(signs) >= 2


def _titles(game: Game) -> Iterator[str]:
    base: Any = (game.rulebook or {}).get("base", {}).get("name")
    for title in filter(None, (game.rules["name"], base)):
        yield from map(str, title.values() if isinstance(title, dict) else [title])
