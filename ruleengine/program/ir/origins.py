"""Where an instruction came from. Later stages read this, and never guess from names or text."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from ruleengine.diagnostics import Place

Role = Literal["action", "if", "filter", "loop", "support"]
"""What an instruction does for its step.

`action`: does what the step says. `if`: tests the designer's `if`. `filter`: tests the `if` of a
`for`, `turns` or `react`. `loop`: tests a `while` or an `until`, and jumps to leave the loop.
`support`: anything that the language adds, such as a loop's counter.
"""

RoutineKind = Literal[
    "play",
    "phase",
    "function",
    "field",  # A row's code in one column, or that column's default.
    "trigger",  # The `do` or the `to` of one trigger.
    "trigger_test",  # Whether one trigger is live and its `when` holds.
    "event",  # Runs a function, phase or column with its triggers around it.
    "move_event",  # Likewise a move. Takes the piece, its zone, the new zone and "at the bottom".
    "dispatch",  # Picks one row's code or one trigger, or is otherwise the language's own.
    "shared_change",  # One step of a `together` that waits for the join.
    "afterwards",  # Inside `together`, it waits until every seat's other changes have been made.
    "trial",  # The steps and the value of one `try`. Its changes are undone when it returns.
    "set_search",  # Finds the picks that can still end in a legal set.
    "setup",
    "score",
    "lead",
    "winners",
    "payoff",
    "metric",
    "claim",
    "strategy",
    "scenario",
]


class StepRef(Struct, frozen=True):
    """A step that the designer wrote. It is equal in every program made from the same files."""

    place: Place
    id: str | None = None
    parent: StepRef | None = None
    """The step that it is written inside."""
    heading: str = ""
    """Its own code, without the steps inside it."""


class LocalRef(Struct, frozen=True):
    """What a local is to the designer."""

    step: StepRef | None = None
    """The step that made it."""
    name: str = ""
    """Empty for one that only its step uses, such as a loop's cursor."""
    holds_handlers: bool = False
    """Its numbers are the codes of handlers. `TriggerRef` says how to read them."""


RUNNING_HANDLERS = "running handlers"
"""The name of a local that keeps the list of running `instead` handlers, to put it back later."""


MODIFIER = "modify handler"
"""The name of the local in which an event's routine takes each of its modifiers."""


class RowRef(Struct, frozen=True):
    table: str
    id: str


class TriggerRef(Struct, frozen=True):
    place: Place
    timing: Literal["after", "instead", "modify"]
    event: str
    """As the designer wrote it."""
    heading: str = ""
    """Its `id`, or else its test."""
    number: int = 0
    count: int = 1
    """The game's triggers. A handler's code is its piece times `count`, plus `number`."""


class Origin(Struct, frozen=True):
    place: Place
    """What a message points at."""
    role: Role = "support"
    step: StepRef | None = None
    """The innermost step, if the instruction is part of one."""
    row: RowRef | None = None
    """The row whose code or trigger this is."""
    trigger: TriggerRef | None = None
    variant: str | None = None
    """The name of the variant that wrote it, or `None` for the base game."""
