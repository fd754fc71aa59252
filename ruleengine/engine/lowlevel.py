"""For tools that run positions directly: search, the C back end, `verify` and the lab.

A position holds every secret, so nothing that draws for a player may import this.

- `Machine` runs a `Position` from question to question, and raises `Fault`. `Layout` holds what
  follows from the program alone. A `Watcher` wraps each instruction's `Closure`.
  `running_place` tells a profiler which line it is at.
- `InformationSet` deals the determinizations that a search plays out.
- `operations` changes a position, `observations` describes its values as seats see them, `events`
  reads its log, `narration` words that log, `keys` names values, and `chance` draws numbers.
"""

from ruleengine.engine.codegen.writer import Closure, running_place
from ruleengine.engine.determinization.information_set import InformationSet
from ruleengine.engine.determinization.secret_locals import waiting_frames
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.operations import table as operations
from ruleengine.engine.operations.copies import is_visible
from ruleengine.engine.presentation import narration
from ruleengine.engine.presentation.actions import log_answer
from ruleengine.engine.presentation.telling.nouns import word_for_one
from ruleengine.engine.runtime.machine import Machine, Watcher
from ruleengine.engine.state import chance, events, keys, observations, shortlists
from ruleengine.engine.state.knowledge import Knowledge
from ruleengine.engine.state.layout import NOBODY, Layout
from ruleengine.engine.state.position import WAIT, Answer, Frame, KnownAnswer, Position

__all__ = [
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
    "Watcher",
    "chance",
    "events",
    "is_visible",
    "keys",
    "log_answer",
    "narration",
    "observations",
    "operations",
    "running_place",
    "shortlists",
    "waiting_frames",
    "word_for_one",
]
