"""The names of the numbers that one game gives, and their means over a series.

The names are those of the JSON, the CSV's columns and `tune`'s targets.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ruleengine.engine import Game, derive
from ruleengine.lab.measuring.columns import chunks, columns
from ruleengine.lab.measuring.teams import Teams, measure_of, teams_of
from ruleengine.lab.playing.matches import GameResult, worded_fault
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.statistics import ClusteredMean, Figure, Floats
from ruleengine.program.analysis.live_code import live_code
from ruleengine.program.ir.instructions import End
from ruleengine.program.ir.values import seat_letter
from ruleengine.shell import command_line

_SHARES = ("seat", "team", "ending", "shared", "no_winner", "halfway_leader", "cut_off", "fault")
_FAULTS_KEPT = 5


def is_share(name: str) -> bool:
    return name.partition(".")[0] in _SHARES


def has_payoff(game: Game) -> bool:
    """Whether bots play for something other than the win, such as chips."""
    program = game.program
    return any(
        step.payoffs is not None and (program.score is not None or step.payoffs != step.scores)
        for routine in program.routines
        for step in routine.code
        if isinstance(step, End)
    )


def names(game: Game, teams: Teams = ()) -> list[str]:
    """The names of the measures that apply to this game, in the order of a table."""
    program, seats = game.program, [seat_letter(seat) for seat in range(game.players)]
    return [
        *(measure_of(team) for team in teams if len(team) > 1),
        *(f"seat.{seat}" for seat in seats),
        *(f"payoff.{seat}" for seat in (seats if has_payoff(game) else ())),
        *(f"ending.{name}" for name in program.endings),
        *("shared", "no_winner", "length"),
        *(("score", "margin") if program.score is not None else ()),
        *(("halfway_leader", "lead_changes") if program.lead is not None else ()),
        *(f"metric.{name}" for name in program.metrics),
        *("cut_off", "fault"),
    ]


@dataclass(frozen=True)
class Example:
    """A game worth a look, and the command that plays it again."""

    why: str
    value: int
    seed: int
    command: str
    fault: str = ""

    @property
    def code(self) -> str:
        return f"{self.fault}\n{self.command}".strip()


def command(verb: str, game: Game, *flags: str) -> str:
    """A command line for this game, with its players and options."""
    words = ["ruleengine", verb, game.origin, "--players", str(game.players)]
    for name, value in game.settings.items():
        declared = None if name in game.cells else game.rules["options"][name]
        if value != (declared["default"] if isinstance(declared, dict) else declared):
            words += ["--set", f"{name}={str(value).lower() if type(value) is bool else value}"]
    return command_line([*words, *flags])


@dataclass
class Summary:
    """One series' settings, and the mean of each measure."""

    players: int
    options: dict[str, int | bool | str]
    bots: tuple[str, ...]
    limit: int
    games: int = 0
    cut_off: int = 0
    faults: int = 0
    figures: dict[str, Figure] = field(default_factory=dict)
    """Over the finished games, but for `cut_off` and `fault`."""
    lengths: dict[int, int] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    """The measures of the endings that no game with these options can reach."""
    teams: Teams = ()
    """Empty if every seat plays for itself. A co-operative game has one team."""
    trainings: int = 0
    """How many separate trainings of `trained` shared the games."""

    @property
    def finished(self) -> int:
        return self.games - self.cut_off - self.faults

    @property
    def even_share(self) -> float:
        """What each seat would win if all were equal. A draw is nobody's."""
        drawn = self.figures.get("no_winner")
        return (1 - (drawn.value if drawn else 0)) / self.players

    @property
    def sides(self) -> int:
        """How many teams, or else seats, compete."""
        return len(self.teams) or self.players

    @property
    def even_team_share(self) -> float:
        """What each of the `sides` would win if all were equal."""
        return self.even_share * self.players / self.sides

    @property
    def has_mixed_bots(self) -> bool:
        return len(set(self.bots)) > 1


class Tally:
    """One reading of a series' games: the sums of each measure, and the unusual games."""

    def __init__(self, run: Run, series: Series, teams: Teams) -> None:
        self.series, self.teams = series, teams
        self.means: defaultdict[str, ClusteredMean] = defaultdict(ClusteredMean)
        self.edges = [ClusteredMean() for _ in teams]
        """Each team's share of the wins, less the mean team's."""
        self._lengths: Counter[int] = Counter()
        self._unusual = _Unusual(run.engine)
        for at, part in enumerate(series.parts):
            for chunk in chunks(run.games(part)):
                found = columns(series.game, teams, chunk)
                for name, values in found.items():
                    self.means[name].part(at).add_all(values)
                even = (1 - found["no_winner"]) / len(teams)
                for edge, team in zip(self.edges, teams, strict=True):
                    edge.part(at).add_all(found[measure_of(team)] - even)
                self._lengths.update(played.answers for played in chunk if played.outcome)
                self._unusual.consider(part, chunk, found)

    def summary(self) -> Summary:
        series, means = self.series, self.means
        game, match = series.game, series.match
        found = {
            name: means[name].share() if is_share(name) else means[name].figure()
            for name in names(game, self.teams)
        }
        cut_off, faults = means["cut_off"].whole, means["fault"].whole
        return Summary(
            *(game.players, game.settings, match.bots, match.limit),
            *(faults.games, int(cut_off.total), int(faults.total)),
            figures={name: figure for name, figure in found.items() if figure},
            lengths=dict(sorted(self._lengths.items())),
            examples=self._unusual.examples(),
            ruled_out=_ruled_out(game),
            teams=self.teams if len(self.teams) < game.players else (),
            trainings=0 if series.parts[0] is series else means["fault"].clusters,
        )


def summarise(run: Run, series: Series, teams: Teams = ()) -> Summary:
    """Averages a series' measures. The intervals allow for the spread between its trainings."""
    return Tally(run, series, teams or teams_of(run, series)).summary()


def _ruled_out(game: Game) -> list[str]:
    endings = game.program.endings
    possible = live_code(game.program).endings if len(endings) > 1 else endings
    return [f"ending.{name}" for name in endings if name not in possible]


class _Unusual:
    """Keeps the first game to set each record (such as the longest), and to meet each fault."""

    _RECORDS = (
        ("longest", "length", 1),
        ("shortest", "length", -1),
        ("widest", "margin", 1),
        ("wildest", "lead_changes", 1),
    )

    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._records: dict[str, Example] = {}
        self._unfinished: dict[str, Example] = {}

    def consider(self, part: Series, games: Sequence[GameResult], found: dict[str, Floats]) -> None:
        for played in (played for played in games if played.outcome is None):
            place = played.fault_place
            if place not in self._unfinished and len(self._unfinished) < _FAULTS_KEPT:
                self._unfinished[place] = self._example(part, played.status, played.answers, played)
        for why, name, sign in self._RECORDS:
            if name not in found:
                continue
            values = np.where(found[name] > 0, sign * found[name], -np.inf)
            at, best = int(values.argmax()), self._records.get(why)
            if values[at] > (sign * best.value if best else -np.inf):
                self._records[why] = self._example(part, why, int(found[name][at]), games[at])

    def _example(self, part: Series, why: str, value: int, played: GameResult) -> Example:
        seed = derive(part.match.seed, played.number)
        bots = ",".join(part.match.plan().bots_in_game(played.number))
        again = command("play", part.game, "--seed", str(seed), "--bots", bots)
        fault = worded_fault(part.match, self._engine, part.game, played)
        return Example(why, value, seed, again, fault)

    def examples(self) -> list[Example]:
        records = (self._records[why] for why, _, _ in self._RECORDS if why in self._records)
        return [*self._unfinished.values(), *records]
