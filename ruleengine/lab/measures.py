"""The numbers that one game gives, by name, and their means over a series.

The names are those of the JSON, the CSV's columns and `tune`'s targets.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ruleengine.engine import Game, derive
from ruleengine.lab.matches import GameResult, worded_fault
from ruleengine.lab.runs import Run, Series
from ruleengine.lab.statistics import Figure, Mean
from ruleengine.lab.tracing import STAGES
from ruleengine.program.analysis.live_code import live_code
from ruleengine.program.ir.instructions import End
from ruleengine.program.ir.values import seat_letter
from ruleengine.shell import command_line

_SHARES = ("seat", "ending", "shared", "no_winner", "halfway_leader", "cut_off", "fault")
_FAULTS_KEPT = 5


def is_share(name: str) -> bool:
    return name.partition(".")[0] in _SHARES


def measure(game: Game, played: GameResult) -> dict[str, float]:
    """One game's measures, by name. An unfinished game has only `cut_off` and `fault`."""
    found: dict[str, float] = {}
    if outcome := played.outcome:
        program, winners = game.program, outcome.winners
        for seat, share in enumerate(played.shares):
            found[f"seat.{seat_letter(seat)}"] = share
        for seat, payoff in enumerate(outcome.payoffs or ()):
            found[f"payoff.{seat_letter(seat)}"] = payoff
        for index, name in enumerate(program.endings):
            found[f"ending.{name}"] = int(index == outcome.ending)
        found |= {"shared": int(len(winners) > 1), "no_winner": int(not winners)}
        found["length"] = played.answers
        if program.score is not None:
            found["score"] = sum(outcome.scores) / game.players
            if (gap := margin(played)) is not None:
                found["margin"] = gap
        if (trace := played.trace) and trace.lead_changes is not None:
            found["lead_changes"] = trace.lead_changes
            if (leader := trace.leaders[STAGES // 2 - 1]) is not None:
                found["halfway_leader"] = played.shares[leader]
        for name, value in zip(program.metrics, outcome.metrics, strict=True):
            found[f"metric.{name}"] = value
    return found | {status: int(played.status == status) for status in ("cut_off", "fault")}


def has_payoff(game: Game) -> bool:
    """Whether bots play for something other than the win, such as chips."""
    program = game.program
    return any(
        step.payoffs is not None and (program.score is not None or step.payoffs != step.scores)
        for routine in program.routines
        for step in routine.code
        if isinstance(step, End)
    )


def names(game: Game) -> list[str]:
    """The names of the measures that apply to this game, in the order of a table."""
    program, seats = game.program, [seat_letter(seat) for seat in range(game.players)]
    return [
        *(f"seat.{seat}" for seat in seats),
        *(f"payoff.{seat}" for seat in (seats if has_payoff(game) else ())),
        *(f"ending.{name}" for name in program.endings),
        *("shared", "no_winner", "length"),
        *(("score", "margin") if program.score is not None else ()),
        *(("halfway_leader", "lead_changes") if program.lead is not None else ()),
        *(f"metric.{name}" for name in program.metrics),
        *("cut_off", "fault"),
    ]


def margin(played: GameResult) -> int | None:
    """The gap between a winner's score and the nearest loser's, or None if nobody won."""
    assert played.outcome is not None
    scores, winners = played.outcome.scores, played.outcome.winners
    losers = [score for seat, score in enumerate(scores) if seat not in winners]
    gaps = (abs(scores[winner] - score) for winner in winners for score in losers)
    return min(gaps, default=0 if winners else None)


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

    @property
    def finished(self) -> int:
        return self.games - self.cut_off - self.faults

    @property
    def even_share(self) -> float:
        """What each seat would win if all were equal. A draw is nobody's."""
        drawn = self.figures.get("no_winner")
        return (1 - (drawn.value if drawn else 0)) / self.players

    @property
    def has_mixed_bots(self) -> bool:
        return len(set(self.bots)) > 1


def figures_of(means: dict[str, Mean], order: Iterable[str]) -> dict[str, Figure]:
    found = (
        (n, means[n].share() if is_share(n) else means[n].figure()) for n in order if n in means
    )
    return {name: figure for name, figure in found if figure}


def summarise(run: Run, series: Series) -> Summary:
    """Reads a series' games back from the run, and averages their measures."""
    game, match = series.game, series.match
    means: defaultdict[str, Mean] = defaultdict(Mean)
    lengths: Counter[int] = Counter()
    unusual = _Unusual(series, run.engine)
    for played in run.games(series):
        values = measure(game, played)
        for name, value in values.items():
            means[name].add(value)
        if played.outcome:
            lengths[played.answers] += 1
        unusual.consider(played, values)
    counts = means["fault"].games, int(means["cut_off"].total), int(means["fault"].total)
    figures, in_order = figures_of(means, names(game)), dict(sorted(lengths.items()))
    settings = game.players, game.settings, match.bots, match.limit
    return Summary(*settings, *counts, figures, in_order, unusual.examples(), _ruled_out(game))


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

    def __init__(self, series: Series, engine: str) -> None:
        self._game, self._match, self._engine = series.game, series.match, engine
        self._records: dict[str, Example] = {}
        self._unfinished: dict[str, Example] = {}

    def consider(self, played: GameResult, values: dict[str, float]) -> None:
        place = played.fault_place
        is_new = place not in self._unfinished and len(self._unfinished) < _FAULTS_KEPT
        if played.outcome is None and is_new:
            self._unfinished[place] = self._example(played.status, played.answers, played)
        for why, name, sign in self._RECORDS:
            best = self._records.get(why)
            if values.get(name) and (best is None or sign * values[name] > sign * best.value):
                self._records[why] = self._example(why, int(values[name]), played)

    def _example(self, why: str, value: int, played: GameResult) -> Example:
        seed = derive(self._match.seed, played.number)
        bots = ",".join(self._match.plan().bots_in_game(played.number))
        again = command("play", self._game, "--seed", str(seed), "--bots", bots)
        fault = worded_fault(self._match, self._engine, self._game, played)
        return Example(why, value, seed, again, fault)

    def examples(self) -> list[Example]:
        records = (self._records[why] for why, _, _ in self._RECORDS if why in self._records)
        return [*self._unfinished.values(), *records]
