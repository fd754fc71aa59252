"""For tools that run positions directly: search, the C back end, `verify` and the lab.

A position holds every secret, so nothing that draws for a player may import this.
"""

from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.determinization.information_set import InformationSet, KnownAnswer
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.presentation import narration
from ruleengine.engine.presentation.actions import log_answer
from ruleengine.engine.presentation.narration import event_data
from ruleengine.engine.runtime import operations
from ruleengine.engine.runtime.machine import Machine, Watcher
from ruleengine.engine.runtime.operations import top
from ruleengine.engine.runtime.questions import is_visible
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import GAMMA, MASK, below, mix, stream_key
from ruleengine.engine.state.events import Spot
from ruleengine.engine.state.keys import face_key
from ruleengine.engine.state.knowledge import Knowledge
from ruleengine.engine.state.layout import NOBODY, Layout, has_piece_axis
from ruleengine.engine.state.observations import describe, spot, zone_spot
from ruleengine.engine.state.position import WAIT, Answer, Frame, Position
from ruleengine.i18n import languages

LANGUAGES = languages()

__all__ = [
    "GAMMA",
    "LANGUAGES",
    "MASK",
    "NOBODY",
    "WAIT",
    "Answer",
    "Closure",
    "Fault",
    "Frame",
    "InformationSet",
    "Knowledge",
    "KnownAnswer",
    "Layout",
    "Machine",
    "OutOfWork",
    "Position",
    "Spot",
    "Watcher",
    "below",
    "describe",
    "event_data",
    "events",
    "face_key",
    "has_piece_axis",
    "is_visible",
    "log_answer",
    "mix",
    "narration",
    "operations",
    "spot",
    "stream_key",
    "top",
    "zone_spot",
]
