"""The interpreter. Other packages use these names, and those in `lowlevel` if they must."""

from ruleengine.engine.faults import IllegalAction, RuleFault
from ruleengine.engine.game import Game, Given, State, fresh_seed, win_shares
from ruleengine.engine.presentation.actions import Action
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state.chance import (
    Draw,
    Fixed,
    Impossible,
    Oracle,
    Stream,
    Undecided,
    derive,
)
from ruleengine.engine.state.position import Outcome

__all__ = [
    "Action",
    "Draw",
    "Fixed",
    "Game",
    "Given",
    "IllegalAction",
    "Impossible",
    "Oracle",
    "Outcome",
    "RuleFault",
    "State",
    "Stream",
    "Undecided",
    "Wording",
    "derive",
    "fresh_seed",
    "win_shares",
]
