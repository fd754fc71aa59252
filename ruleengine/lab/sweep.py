"""The settings that `sweep` and `tune` vary, and a sweep over all their combinations."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path

from ruleengine.definition import Document, notes
from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Game
from ruleengine.i18n import joined, msg
from ruleengine.lab.budget import Request, matched_series
from ruleengine.lab.measures import Summary, summarise
from ruleengine.lab.runs import Run, stoppable
from ruleengine.language import OptionSpec, Setting, has_gaps, option_specs, player_counts
from ruleengine.loading import build

PLAYERS = "players"
_MOST_POINTS = 500


@dataclass(frozen=True)
class GameSetup:
    """A game's file, with the players, options and language that the command line fixes."""

    document: Document
    players: int | None
    options: Mapping[str, object]
    lang: str | None

    def game(self, settings: Mapping[str, Setting] | None = None) -> Game:
        """Compiles the game with these further settings, which may include `players`."""
        options = {**self.options, **(settings or {})}
        players = options.pop(PLAYERS) if PLAYERS in (settings or {}) else self.players
        assert players is None or isinstance(players, int)
        return build(self.document, players, options, self.lang)

    @property
    def player_counts(self) -> Sequence[int]:
        return [self.players] if self.players else player_counts(self.document.root)[0]

    def each_count(self, bots: str | None) -> list[Game]:
        """The game for each player count. If `bots` names one a seat, only for that count."""
        seats = (bots or "").count(",") + 1
        counts = [seats] if seats > 1 and seats in self.player_counts else self.player_counts
        return [self.game({PLAYERS: count}) for count in counts]

    @property
    def stand_ins(self) -> int:
        return len(notes(self.document.root, "stand_in"))

    @property
    def files(self) -> list[Path]:
        return [file.resolve() for file in self.document.files]

    @property
    def bounded_options(self) -> list[str]:
        specs = option_specs(self.document.root).items()
        return [name for name, spec in specs if all_values(spec) and name not in self.options]

    def axes(self, texts: Sequence[str]) -> dict[str, Sequence[Setting]]:
        """Parses `--vary` into the values to try for each name.

        Each text is `NAME` for all its values, `NAME=1,2,5` or `NAME=1..5`.
        """
        counts, usual = player_counts(self.document.root)
        specs = option_specs(self.document.root)
        listed = tuple(map(str, counts)) if has_gaps(counts) else ()
        specs[PLAYERS] = OptionSpec(usual, counts[0], counts[-1], listed)
        found: dict[str, Sequence[Setting]] = {}
        for text in texts:
            name, equals, values = (part.strip() for part in text.partition("="))
            if name not in specs:
                hint = suggestion(name, specs) or joined(specs)
                raise UsageError(
                    msg("there is no option `{name}` to vary: {hint}", name=name, hint=hint)
                )
            if name in found or name in self.options or (name == PLAYERS and self.players):
                raise UsageError(msg("`{name}` is given twice", name=name))
            spec = specs[name]
            found[name] = _listed(name, spec, values) if equals else all_values(spec)
            if not found[name]:
                raise UsageError(
                    msg("`{name}` has no bounds: give its values, as in `{name}=1..5`", name=name)
                )
        return found


def all_values(spec: OptionSpec) -> Sequence[Setting]:
    """Every value that the option allows. Empty if it has no bounds."""
    if isinstance(spec.default, bool):
        return [False, True]
    if spec.words:
        return [setting for word in spec.words if (setting := spec.read(word)) is not None]
    return [] if spec.least is None or spec.most is None else range(spec.least, spec.most + 1)


def _listed(name: str, spec: OptionSpec, text: str) -> Sequence[Setting]:
    def read(word: object) -> Setting:
        if (setting := spec.read(word)) is None:
            raise UsageError(
                msg(
                    "`{name}` must be {allowed}, not `{word}`",
                    name=name,
                    allowed=spec.allowed,
                    word=word,
                )
            )
        return setting

    span = re.fullmatch(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})", text)
    if span is None:
        return list(dict.fromkeys(map(read, text.split(","))))
    low, high = (int(read(end)) for end in span.groups())
    if low > high:
        raise UsageError(
            msg("in `{name}={text}`, write the smaller number first", name=name, text=text)
        )
    if spec.words:
        return [value for value in all_values(spec) if low <= int(value) <= high]
    return range(low, high + 1)


def named(settings: Mapping[str, Setting]) -> str:
    """Settings as they are typed, such as `rounds=2 jinx=true`."""
    words = (f"{n}={str(v).lower() if isinstance(v, bool) else v}" for n, v in settings.items())
    return " ".join(words)


@dataclass(frozen=True)
class GridPoint:
    settings: dict[str, Setting]
    summary: Summary


@stoppable
def sweep(
    run: Run, rules: GameSetup, axes: Mapping[str, Sequence[Setting]], request: Request
) -> list[GridPoint]:
    """Plays every combination of the axes' values, on the same seeds."""
    if (size := prod(map(len, axes.values()))) > _MOST_POINTS:
        raise UsageError(
            msg(
                "that is {size:,} combinations, and the most is {most}: try `tune`",
                size=size,
                most=_MOST_POINTS,
            )
        )
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    games = [(named(settings), rules.game(settings)) for settings in grid]
    wanted = matched_series(games, request, run, run.seed_for("sweep"))
    run.play(wanted)
    return [GridPoint(at, summarise(run, series)) for at, series in zip(grid, wanted, strict=True)]
