"""Works out the texts of a game that have values in them: prompts, and pieces' `show`.

Working one out may settle a shuffle, so give these functions a copy of the position. They raise
`Fault` if the text's own expressions do.
"""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.events import Described
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import Filled, Worded
from ruleengine.i18n import msg_in
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Table
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import NONE, Type


def worded(type_: Type, value: Described, wording: Wording) -> Worded:
    return Worded(type_, wording.data(type_, value), wording.label(type_, value))


def prompt_text(machine: Machine, position: Position, wording: Wording) -> Filled:
    """The prompt of the question that is waiting. It names every piece in it, even a hidden one."""
    question = machine.questions[position.pc]
    step = question.step
    if step.prompt is not None:
        position.work = limits.WORK_BETWEEN_ANSWERS
        values = (argument(position, position.frame) for argument in question.prompt)
        pairs = zip(step.prompt.types, values, strict=True)
        told = [describe(position, t, value, position.layout.everyone) for t, value in pairs]
        return _filled(step.prompt, told, wording)
    if (first := step.branches[0]).name:
        return Filled(wording.say(msg_in("story", "Your choice?")))
    names = wording.joined([wording.field(field) for field in first.fields])
    return Filled(wording.say(msg_in("story", "Choose: {what}", what=names)))


def show_text(machine: Machine, position: Position, piece: int, wording: Wording) -> Filled | None:
    """How a piece that can be seen appears on the table. None if its kind has no `show`."""
    table = position.layout.piece_table[piece]
    kind = machine.program.tables[table]
    if kind.show is None:
        return None
    position.work = limits.WORK_BETWEEN_ANSWERS
    frame = [piece] + [0] * kind.show_locals
    pairs = zip(kind.show.types, machine.shows(table), strict=True)
    told = [describe(position, type_, value(position, frame)) for type_, value in pairs]
    queried = [
        at
        for at, value in enumerate(told)
        if value == NONE and _may_be_printed(kind, kind.show.arguments[at])
    ]
    return _filled(kind.show, told, wording, queried)


def _may_be_printed(kind: Table, value: ex.Expr) -> bool:
    """Whether a `none` here may come from a cell of numbers, where it stands for a printed `?`."""
    types = (column.type for column in kind.columns.values())
    has_gaps = any(type_.base == "number" and type_ != type_.sure for type_ in types)
    return has_gaps and value.type.base == "number" and not isinstance(value, ex.Load)


def _filled(
    template: Phrase, told: Sequence[Described], wording: Wording, queried: Sequence[int] = ()
) -> Filled:
    """The values at the places in `queried` read `?`."""
    values = tuple(
        Worded(type_, None, "?") if at in queried else worded(type_, value, wording)
        for at, (type_, value) in enumerate(zip(template.types, told, strict=True))
    )
    parts = template.text.parts(wording.lang)
    return Filled("".join([p if isinstance(p, str) else values[p].text for p in parts]), values)
