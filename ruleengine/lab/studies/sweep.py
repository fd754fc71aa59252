"""The settings that `sweep` and `tune` vary, and a sweep over all their combinations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ruleengine.definition import Document, notes
from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Game
from ruleengine.i18n import joined, msg
from ruleengine.lab.measuring.measures import Summary, summarise
from ruleengine.lab.planning.budget import Request, matched_series
from ruleengine.lab.playing.runs import Run, stoppable
from ruleengine.lab.studies.axes import Axes, all_values, cell_values, grid, option_values
from ruleengine.lab.studies.setting_costs import SettingCosts, Warn
from ruleengine.language import (
    Cells,
    OptionSpec,
    Setting,
    has_gaps,
    names_a_cell,
    option_specs,
    player_counts,
)
from ruleengine.loading import build

PLAYERS = "players"


@dataclass(frozen=True)
class GameSetup:
    """A game's file, with the players, options, cells and language that the command line fixes."""

    document: Document
    players: int | None
    options: Mapping[str, object]
    lang: str | None

    def game(self, settings: Mapping[str, Setting] | None = None) -> Game:
        """Compiles the game with these further settings, which may include `players`."""
        options = {**self.options, **(settings or {})}
        players = options.pop(PLAYERS) if PLAYERS in (settings or {}) else self.players
        assert players is None or isinstance(players, int)
        document = self.document
        if any(map(names_a_cell, options)):
            document, options = self.cells.applied(options)
        return build(document, players, options, self.lang)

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

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.document, self.players, self.options)

    def present(self, names: Iterable[str]) -> dict[str, Setting]:
        """The values that these options and cells have before any is varied."""
        game = self.game()
        known = game.options | {PLAYERS: game.players}
        found = {n: known[n] if n in known else self.cells.find(n).present for n in names}
        return {name: value for name, value in found.items() if value is not None}

    def axes(self, texts: Sequence[str]) -> dict[str, Sequence[Setting]]:
        """Parses `--vary` into the values to try for each option, cell or `players`.

        Each text is `NAME` for all its values, `NAME=1,2,5` or `NAME=1..5`.
        """
        fixed = {*self.options, *self.document.cells, *([PLAYERS] if self.players else [])}
        found: dict[str, Sequence[Setting]] = {}
        for text in texts:
            typed, *listed = (part.strip() for part in re.split("[=＝]", text, maxsplit=1))
            name, values = self._axis(typed, listed[0] if listed else None)
            if name in found or name in fixed:
                raise UsageError(msg("`{name}` is given twice", name=name))
            found[name] = values
        return found

    def _axis(self, name: str, values: str | None) -> tuple[str, Sequence[Setting]]:
        if names_a_cell(name):
            cell = self.cells.find(name)
            if not cell.is_read:
                raise UsageError(
                    msg("no rule reads `{name}`, so every value gives the same games", name=name)
                )
            return cell.name, cell_values(cell, values)
        counts, usual = player_counts(self.document.root)
        specs = option_specs(self.document.root)
        listed = tuple(map(str, counts)) if has_gaps(counts) else ()
        specs[PLAYERS] = OptionSpec(usual, counts[0], counts[-1], listed)
        if name not in specs:
            self.cells.refuse_half_a_name(name)
            hint = suggestion(name, specs) or joined(specs)
            raise UsageError(
                msg("there is no option `{name}` to vary: {hint}", name=name, hint=hint)
            )
        return name, option_values(name, specs[name], values)


def named(settings: Mapping[str, Setting]) -> str:
    """Settings as they are typed, such as `rounds=2 jinx=true`."""
    words = (f"{n}={str(v).lower() if isinstance(v, bool) else v}" for n, v in settings.items())
    return " ".join(words)


@dataclass(frozen=True)
class GridPoint:
    settings: dict[str, Setting]
    summary: Summary


@stoppable
def sweep(run: Run, rules: GameSetup, axes: Axes, request: Request, warn: Warn) -> list[GridPoint]:
    """Plays every combination of the axes' values, on the same seeds."""
    points = grid(axes)
    costs = SettingCosts(rules.game, axes, run.asked_engine)
    request = costs.left_for_play(request, len(points), warn)
    games = [(named(settings), rules.game(settings)) for settings in points]
    wanted = matched_series(games, request, run, run.seed_for("sweep"))
    if run.skill and run.skill.reason == "no_time" and len(games) > 1:
        warn(
            msg(
                "There is too little time to train bots for {n} settings, so weaker bots play. "
                "Try fewer values, or more `--seconds`.",
                n=len(games),
            )
        )
    run.play(wanted)
    return [
        GridPoint(at, summarise(run, series)) for at, series in zip(points, wanted, strict=True)
    ]
