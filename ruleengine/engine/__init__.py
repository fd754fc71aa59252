"""The interpreter's front door: all that playing and showing a game needs.

Tools that run positions directly (search, the C back end, `verify`, the lab) use `lowlevel` too.
"""

from ruleengine.engine.before_play import BeforePlay
from ruleengine.engine.carrying.refusal import CannotCarryOn
from ruleengine.engine.faults import IllegalAction, RuleFault
from ruleengine.engine.game import (
    Game,
    Given,
    State,
    action_with_key,
    find_answer,
    fresh_seed,
    legal_keys,
    shortlist,
    typed_numbers,
    win_shares,
    with_onlooker,
)
from ruleengine.engine.presentation.actions import Action, is_called
from ruleengine.engine.presentation.faces import Faces, Imprint, gap_total
from ruleengine.engine.presentation.number_choices import in_words, spelt_out
from ruleengine.engine.presentation.printed_pieces import BLANK, PrintedPieces
from ruleengine.engine.presentation.view_json import view_json
from ruleengine.engine.presentation.whole_amounts import whole_amounts
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state.chance import (
    Draw,
    Fixed,
    Foreseen,
    Impossible,
    Oracle,
    Stream,
    Undecided,
    derive,
)
from ruleengine.engine.state.position import Outcome
from ruleengine.engine.story import Story
from ruleengine.engine.transcript import chance_of, scenario_chance, scenario_numbers
from ruleengine.engine.view import View

__all__ = [
    "BLANK",
    "Action",
    "BeforePlay",
    "CannotCarryOn",
    "Draw",
    "Faces",
    "Fixed",
    "Foreseen",
    "Game",
    "Given",
    "IllegalAction",
    "Impossible",
    "Imprint",
    "Oracle",
    "Outcome",
    "PrintedPieces",
    "RuleFault",
    "State",
    "Story",
    "Stream",
    "Undecided",
    "View",
    "Wording",
    "action_with_key",
    "chance_of",
    "derive",
    "find_answer",
    "fresh_seed",
    "gap_total",
    "in_words",
    "is_called",
    "legal_keys",
    "scenario_chance",
    "scenario_numbers",
    "shortlist",
    "spelt_out",
    "typed_numbers",
    "view_json",
    "whole_amounts",
    "win_shares",
    "with_onlooker",
]
