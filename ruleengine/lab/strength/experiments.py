"""The strength of every card, by experiment: one seat goes without it, on the same deals.

A first round tries every row alike. A second, on fresh games, goes mostly to the rows that are
near the top or near a flag, and it alone can confirm a flag.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import partial
from math import ceil

import msgspec

from ruleengine.bots import is_plugged
from ruleengine.bots.training import policy_for, training_of
from ruleengine.engine import Game, derive
from ruleengine.lab.measuring.teams import Teams
from ruleengine.lab.planning.budget import FEWEST_GAMES, Costs, Request
from ruleengine.lab.playing.matches import Match
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.playing.series import guesses_better, with_training
from ruleengine.lab.playing.skill import Skill
from ruleengine.lab.statistics import Figure, Mean
from ruleengine.lab.strength import verdicts
from ruleengine.lab.strength.games import Measure, Trial, TrialSums, play_trial
from ruleengine.lab.strength.verdicts import Evidence, Experiment, Reason, Standard, Verdict
from ruleengine.native.engines import native_game
from ruleengine.program.ir.model import Table
from ruleengine.program.ir.values import NONE
from ruleengine.program.passes.withholding import Mark, Withholding, withholding

_FIRST_ROUND = 0.25
_REAL_GAMES = 0.25
"""The least share of a round that goes to games by the real rules."""
_SECONDS_PER_TRIAL, _MOST_IN_A_TRIAL = 1.0, 20_000
_GAMES_A_SECOND_FOR_A_ROW = 400
"""More would only narrow intervals that are narrow enough."""
_TIME_TO_PLAY = 0.85
"""The rest is for compiling."""
_SECONDS_FOR_MARKS, _SECONDS_TO_SWITCH_ROWS = 5e-8, 0.001
_MANY_ROWS = 100
_INTERPRETED_SECONDS = 0.003
_LEAST_SPREAD = 0.15
"""Wins that vary less than this, as when nearly every game is lost, cannot rank the pieces."""
_FEWEST_IN_A_DECK = 3
_SEARCH = re.compile(r"(^|\+)\s*(mcts\b|greedy\b|trained:|hard@)")
_COST_COLUMNS = ("cost", "price", "费用", "費用", "花费", "花費", "价格", "價格", "成本")


@dataclass(frozen=True)
class PieceStrength:
    """One row of the table."""

    id: str
    kind: str
    effect: Figure
    """Its holder's share of the wins, less the share in the same games without it."""
    verdict: Verdict
    experiment: Experiment
    is_blank: bool
    """It has no effect, though most pieces of its kind do."""
    one_copy: bool
    """The seat starts with several, and went without only one of them."""
    held: float
    """The share of games in which the seat had it."""
    offered: float
    """The share of games in which it could have taken or played it."""
    cost: int | None
    confirmation: Figure | None
    """The effect in the second round alone."""


@dataclass(frozen=True)
class Untested:
    id: str
    kind: str
    reason: Reason


@dataclass
class Experiments:
    """How the table was made, and what it leaves out."""

    players: int
    bots: str
    measure: Measure = "wins"
    games: int = 0
    untested: list[Untested] = field(default_factory=list)
    lost_to_search: bool = False
    """A search beat these bots, but is too slow for the table."""


def usual_count(games: Sequence[Game]) -> int:
    """The index of the game to test: the one with the default number of players, or the first."""
    counts = (games[0].rules or {}).get("players")
    default = counts.get("default") if isinstance(counts, dict) else None
    return next((at for at, game in enumerate(games) if game.players == default), 0)


def measure_strength(
    run: Run,
    costs: Costs,
    skill: Skill,
    teams: Teams,
    request: Request,
    seconds: float,
    progress: tuple[float, float] = (0, 1),
) -> tuple[list[PieceStrength], Experiments | None]:
    """The table, strongest first, from about `seconds` on one core. None if there are no pieces."""
    if (rules := withholding(costs.game.program)) is None:
        return [], None
    study = _Study(run, costs, rules, _bots(skill, costs), teams)
    rows, (start, stop) = len(rules.subjects), progress
    games = int(max(seconds * _TIME_TO_PLAY - study.overhead, seconds / 4) / study.seconds)
    games = max(FEWEST_GAMES, min(games, int(request.seconds * _GAMES_A_SECOND_FOR_A_ROW * rows)))
    middle = start + (stop - start) * _FIRST_ROUND
    if request.games:
        study.choose_engine(request.games * (1 + rows))
        first = ceil(request.games * _FIRST_ROUND)
        study.play(first, first * rows, [1] * rows, start, middle)
        rest = request.games - first
        study.play(rest, rest * rows, study.weights(), middle, stop)
        return study.table(skill)
    study.choose_engine(games)
    real = ceil(games * _FIRST_ROUND * _REAL_GAMES)
    study.play(real, ceil(games * _FIRST_ROUND) - real, [1] * rows, start, middle)
    weights, rest = study.weights(), max(0, games - study.games)
    real = ceil(rest * max(_REAL_GAMES, 1 / (1 + study.replays_per_game(weights))))
    study.play(real, rest - real, weights, middle, stop)
    return study.table(skill)


def _bots(skill: Skill, costs: Costs) -> list[str]:
    """A bot for each training. A search is too slow, and would see the experiment coming."""
    if skill.trainings:
        return [with_training("trained", each) for each in skill.trainings[costs.game.players]]
    names = {costs.pinned(name.strip()) for name in skill.bots.split(",")}
    is_usable = len(names) == 1 and not any(is_plugged(n) or _SEARCH.search(n) for n in names)
    return [*names] if is_usable else ["random"]


def _places(trainings: int, players: int, rows: int) -> list[tuple[int, int]]:
    """Pairs of a training and a seat, with each seat equally often.

    Every row costs some time in every pair, so with many rows a training takes fewer seats.
    """
    if rows < _MANY_ROWS:
        return [(bot, seat) for seat in range(players) for bot in range(trainings)]
    return [(n % trainings, n % players) for n in range(trainings + -trainings % players)]


class _Study:
    def __init__(
        self, run: Run, costs: Costs, rules: Withholding, bots: list[str], teams: Teams
    ) -> None:
        self._run, self._costs, self._rules, self._bots = run, costs, rules, bots
        self._teams, self._game, self._engine = teams, Game(rules.program), run.engine
        players, rows = costs.game.players, len(rules.subjects)
        self.seconds = costs.of(bots[:1] * players, False) + rows * _SECONDS_FOR_MARKS
        self._places = _places(len(bots), players, rows)
        self.overhead = 2 * len(self._places) * rows * _SECONDS_TO_SWITCH_ROWS
        self._rounds: list[list[tuple[int, TrialSums]]] = []

    def choose_engine(self, games: int) -> None:
        """A few games are played sooner by the interpreter than C is compiled."""
        if self._engine == "auto" and self._bots == ["random"]:
            seconds = games * _INTERPRETED_SECONDS
            if not native_game(self._game.program, "auto", seconds, arena=True):
                self._engine = "interpreter"

    def play(
        self, games: int, replays: int, weights: Sequence[float], start: float, stop: float
    ) -> None:
        """Plays one round: `games` by the real rules, and at most `replays` without a row."""
        game, seed = self._costs.game, self._run.seed_for(f"strength {len(self._rounds)}")
        size = min(_MOST_IN_A_TRIAL, _SECONDS_PER_TRIAL / self.seconds)
        places = self._places * (ceil((games + replays) / len(self._places) / size) if games else 0)
        trials = [
            Trial(
                Match((self._bots[bot],) * game.players, derive(seed, at), limit=self._costs.limit),
                *(seat, self._teams, ceil(games / len(places)), ceil(replays / len(places))),
                tuple(weights),
            )
            for at, (bot, seat) in enumerate(places)
        ]
        tasks = [(self._key(trial), partial(self._work, trial)) for trial in trials]
        kept = self._run.compute(self._game, tasks, start, stop)
        self._rounds.append(
            [
                (bot, msgspec.json.decode(sums, type=TrialSums))
                for (bot, _), sums in zip(places, kept, strict=True)
                if sums
            ]
        )

    def _key(self, trial: Trial) -> str:
        game = self._costs.game
        settled_by = ["strength", game.rules, game.players, game.options, game.program.format]
        if guesses_better(game, trial.match):
            settled_by.append("facts")
        return hashlib.sha256(json.dumps([*settled_by, astuple(trial)]).encode()).hexdigest()[:32]

    def _work(self, trial: Trial) -> Callable[[Game], bytes]:
        """The bots are those that learnt the real rules."""
        program = self._costs.game.program
        training = training_of(trial.match.bots[0], program)
        policy = policy_for(program, training) if training else None
        return partial(play_trial, trial, self._rules.subjects, self._engine, policy)

    @property
    def _trials(self) -> list[TrialSums]:
        return [sums for played in self._rounds for _, sums in played]

    def _results(self, measure: Measure) -> Mean:
        means = [sums.results[measure] for sums in self._trials]
        return Mean(*map(sum, zip((0, 0, 0), *map(astuple, means), strict=True)))

    @property
    def games(self) -> int:
        replays = sum(row.replays for sums in self._trials for row in sums.rows)
        return self._results("wins").games + replays

    @property
    def _measure(self) -> Measure | None:
        """None if every game has had the same result."""
        wins, score = self._results("wins"), self._results("score")
        if wins.games < FEWEST_GAMES or wins.deviation >= _LEAST_SPREAD:
            return "wins"
        return "score" if score.deviation > 1e-6 else "wins" if wins.deviation > 1e-6 else None

    @property
    def _is_spoilt(self) -> bool:
        """Whether many games by the real rules met a fault or were cut off."""
        unfinished = sum(sums.unfinished for sums in self._trials)
        return unfinished > verdicts.MOST_SPOILT * (unfinished + self._results("wins").games)

    def _evidence(self, first_round: int = 0) -> list[Evidence]:
        found, measure = [Evidence(s) for s in self._rules.subjects], self._measure or "wins"
        for played in self._rounds[first_round:]:
            for training, sums in played:
                for evidence, row in zip(found, sums.rows, strict=True):
                    evidence.add(training, row, measure)
        return found

    def _experiments(self, found: Sequence[Evidence]) -> dict[int, Experiment]:
        """By subject, for those that can be tested. A plain deck's cards go by the deal."""
        chosen: dict[int, Experiment] = {}
        dealt = [evidence.subject.table for evidence in found if evidence.is_dealt_by_chance]
        for at, evidence in enumerate(found):
            is_in_a_deck = dealt.count(evidence.subject.table) >= _FEWEST_IN_A_DECK
            if evidence.experiment and not evidence.is_needed:
                chosen[at] = evidence.experiment
            elif evidence.is_dealt_by_chance and is_in_a_deck:
                chosen[at] = "not_dealt"
        return chosen if self._measure and not self._is_spoilt else {}

    def _figures(
        self, found: Sequence[Evidence], chosen: Mapping[int, Experiment]
    ) -> dict[int, Figure]:
        usual = max((evidence.gains.whole.games for evidence in found), default=0)
        return {at: found[at].figure(experiment, usual) for at, experiment in chosen.items()}

    def weights(self) -> list[float]:
        """Each subject's claim on the second round. One that was not met yet may still be."""
        found = self._evidence()
        chosen = {at: how for at, how in self._experiments(found).items() if how != "not_dealt"}
        figures = self._figures(found, chosen)
        best = max((figure.low for figure in figures.values()), default=0)
        standards = _standards(found, figures, chosen)
        return [
            verdicts.attention(figures[at], standards[at], best)
            if at in figures
            else float(not evidence.marks[Mark.HAD])
            for at, evidence in enumerate(found)
        ]

    def replays_per_game(self, weights: Sequence[float]) -> float:
        """If the rows with the most weight replay all their games, and the others fewer."""
        held = (evidence.marks[Mark.HAD] for evidence in self._evidence())
        wanted = sum(games * weight for games, weight in zip(held, weights, strict=True))
        return wanted / max(1, self._results("wins").games * max(weights))

    def table(self, skill: Skill) -> tuple[list[PieceStrength], Experiments]:
        found, tables = self._evidence(), self._rules.program.tables
        bots = self._bots[0].partition("@")[0] if len(self._bots) > 1 else self._bots[0]
        about = Experiments(self._game.players, bots, self._measure or "wins", self.games)
        about.lost_to_search = skill.reason == "search_won"
        if not self._results("wins").games:
            return [], about
        chosen = self._experiments(found)
        for at, evidence in enumerate(found):
            if at not in chosen:
                table = tables[evidence.subject.table]
                reason = _reason(evidence) if self._measure else "same_result"
                reason = "unfinished" if self._is_spoilt else reason
                about.untested.append(Untested(table.ids[evidence.subject.row], table.name, reason))
        return sorted(self._pieces(found, chosen), key=lambda piece: -piece.effect.value), about

    def _pieces(
        self, found: Sequence[Evidence], chosen: Mapping[int, Experiment]
    ) -> Iterator[PieceStrength]:
        fresh, games = self._evidence(1), self._results("wins").games
        figures, again = self._figures(found, chosen), self._figures(fresh, chosen)
        standards = _standards(found, figures, chosen)
        for at, how in chosen.items():
            (table, row, _, _), marks = found[at].subject, found[at].marks
            first = verdicts.verdict_of(figures[at], how, standards[at], found[at].uptake)
            second = verdicts.verdict_of(again[at], how, standards[at], fresh[at].uptake)
            kind = self._rules.program.tables[table]
            yield PieceStrength(
                *(kind.ids[row], kind.name, figures[at]),
                verdicts.confirmed(first, second, figures[at]),
                how,
                is_blank=found[at].subject.is_blank,
                one_copy=how != "not_dealt" and 2 * marks[Mark.SEVERAL] > marks[Mark.HAD],
                held=marks[Mark.DEALT if how == "not_dealt" else Mark.HAD] / games,
                offered=marks[Mark.OFFERED] / games,
                cost=_cost(kind, row, how),
                confirmation=again[at] if again[at].games else None,
            )


def _standards(
    found: Sequence[Evidence], figures: dict[int, Figure], chosen: Mapping[int, Experiment]
) -> dict[int, Standard | None]:
    values = {at: figure.value for at, figure in figures.items() if chosen[at] != "not_dealt"}
    return dict.fromkeys(figures) | verdicts.standards(found, values)


def _reason(evidence: Evidence) -> Reason:
    if not evidence.marks[Mark.HAD]:
        return "never_held"
    return "needed" if evidence.is_needed or evidence.forced else "no_effect"


def _cost(table: Table, row: int, experiment: Experiment) -> int | None:
    """A list of things to pay counts as its length. A 0 counts only for a piece that is taken."""
    columns = {name.lower(): column for name, column in table.columns.items()}
    for column in (columns[name] for name in _COST_COLUMNS if name in columns):
        value = column.values[row]
        if isinstance(value, tuple):
            return sum(value) if column.type.base == "number" else len(value)
        if column.type.base == "number" and value != NONE:
            return value if value or experiment == "never_taken" else None
    return None
