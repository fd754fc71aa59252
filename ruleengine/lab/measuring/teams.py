"""Finds the seats that play as a team, from how their games end."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from ruleengine.engine import Outcome
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.program.ir.values import seat_letter

Team = tuple[int, ...]
Teams = tuple[Team, ...]
"""Every seat is in exactly one. A seat with no partner is a team of one."""

_GAMES_READ = 1000
_FEWEST_SIGNS = 4


def no_teams(players: int) -> Teams:
    return tuple((seat,) for seat in range(players))


def measure_of(team: Team) -> str:
    """The measure that is a team's share of the wins: `team.A+C`, or `seat.A` for one alone."""
    return f"{'team' if len(team) > 1 else 'seat'}.{'+'.join(map(seat_letter, team))}"


def teams_of(run: Run, *played: Series) -> Teams:
    """The teams that show in the first games of these series, which have the same rules."""
    outcomes = [
        game.outcome
        for series in played
        for part in series.parts
        for game in islice(run.games(part, traces=False), _GAMES_READ // len(series.parts))
        if game.outcome
    ]
    teams: list[list[int]] = []
    for seat in range(played[0].game.players):
        if team := next((t for t in teams if _are_partners(t[0], seat, outcomes)), None):
            team.append(seat)
        else:
            teams.append([seat])
    return tuple(map(tuple, teams))


def _are_partners(one: int, other: int, outcomes: Sequence[Outcome]) -> bool:
    """Whether two seats never win apart, and that is not just because all games end alike."""
    if any((one in end.winners) != (other in end.winners) for end in outcomes):
        return False
    wins = sum(one in end.winners for end in outcomes)
    if wins >= _FEWEST_SIGNS and any(len(end.winners) < len(end.scores) for end in outcomes):
        return True
    scores = {(end.scores[one], end.scores[other]) for end in outcomes}
    return len(scores) >= _FEWEST_SIGNS and all(mine == theirs for mine, theirs in scores)
