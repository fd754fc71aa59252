"""Which bots stand for skilled players in a study, and why."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ruleengine.lab.playing.series import with_training
from ruleengine.lab.statistics import Figure

Reason = Literal[
    "asked", "trained_held", "search_won", "no_compiler", "interpreter", "no_time", "name_taken"
]
"""`asked`: `--bots` named them. `trained_held`: search did not beat the trained bots.
`search_won`: it did. The rest say why nothing was trained; with `name_taken`, one of the game's
strategies is named `trained`."""


@dataclass(frozen=True)
class SearchCheck:
    """How a lone search did against the trained bots of one set of rules."""

    players: int
    share: Figure | None
    """The search's share of the wins, or its team's."""
    even_share: float
    """What it would win if it were as strong as they are."""
    edge: Figure | None
    """Its gain over them: in payoff if the game has one, and otherwise in wins."""


@dataclass(frozen=True)
class Skill:
    bots: str
    """As `--bots` takes them, such as `trained` or `mcts:16`."""
    reason: Reason
    trainings: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The separate trainings that `trained` stands for, by the number of players."""
    search: str | None = None
    """The search that the same time would buy, if the trained bots were checked against it."""
    checks: tuple[SearchCheck, ...] = ()

    def trainings_for(self, players: int) -> tuple[str, ...]:
        return self.trainings.get(players, ())

    def exact_names(self, players: int) -> list[str]:
        """The first seat's bot: a name for each training, or else its one name."""
        bot = self.bots.partition(",")[0].strip()
        names = (with_training(bot, training) for training in self.trainings_for(players))
        return list(dict.fromkeys(names)) or [bot]
