"""Which bots stand for skilled players in a study, and why."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ruleengine.lab.series import with_training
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
    trainings: tuple[str, ...] = ()
    """The separate trainings that `trained` stands for, for each set of rules."""
    search: str | None = None
    """The search that the same time would buy, if the trained bots were checked against it."""
    checks: tuple[SearchCheck, ...] = ()

    @property
    def exact_names(self) -> list[str]:
        """The first seat's bot: a name for each training, or else its one name."""
        bot = self.bots.partition(",")[0].strip()
        return list(dict.fromkeys(with_training(bot, t) for t in self.trainings)) or [bot]
