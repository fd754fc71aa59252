"""The line that is to blame when two games look different to a seat."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from ruleengine.definition import Document
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import entries_of
from ruleengine.engine.lowlevel import Machine
from ruleengine.i18n import Problem, problem
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.syntax import steps, walk
from ruleengine.verify.counterexamples.playthrough import Asked

_REACH = 400
"""How many instructions on each side of a difference are lined up."""
_TESTS = (ins.JumpUnless, ins.Switch, ins.Next)

Channel = Literal[
    "narration",
    "value",
    "move",
    "player",
    "branch",
    "step",
    "question",
    "answers",
    "prompt",
    "view",
]
"""What gave the secret away."""

_CHANNELS: dict[type, Channel] = {
    ins.Say: "narration",
    ins.Store: "value",
    ins.Move: "move",
    ins.Ask: "player",
}


def leak_problem(channel: Channel, seat: str) -> Problem:
    """What to say of a leak to the seat with that letter."""
    return {
        "narration": problem(
            "leak-by-narration",
            "this narration tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "value": problem(
            "leak-by-value", "this value tells {seat} something that is hidden from them", seat=seat
        ),
        "move": problem(
            "leak-by-move", "this move tells {seat} something that is hidden from them", seat=seat
        ),
        "player": problem(
            "leak-by-player",
            "who is asked here tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "branch": problem(
            "leak-by-branch",
            "what happens after this test tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "step": problem(
            "leak-by-step", "this step tells {seat} something that is hidden from them", seat=seat
        ),
        "question": problem(
            "leak-by-question",
            "which question comes next tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "answers": problem(
            "leak-by-answers",
            "the choice of answers tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "prompt": problem(
            "leak-by-prompt",
            "this prompt tells {seat} something that is hidden from them",
            seat=seat,
        ),
        "view": problem(
            "leak-by-view",
            "what is shown here tells {seat} something that is hidden from them",
            seat=seat,
        ),
    }[channel]


class Side(NamedTuple):
    trace: list[int]
    since: int
    """The last moment at which the games looked alike."""
    moment: int


def difference(machine: Machine, first: Side, second: Side) -> tuple[Place, Channel]:
    """Aligns two traces, and blames the step that showed something else, or the branch that led
    only one game to a step.
    """
    sides = (first, second)
    shown = [machine.instruction(side.trace[side.moment]) for side in sides]
    starts = [max(side.since, side.moment - _REACH) for side in sides]
    a, b = (s.trace[n : s.moment + _REACH] for s, n in zip(sides, starts, strict=True))
    ours, theirs = (side.moment - start for side, start in zip(sides, starts, strict=True))
    i = j = 0
    while i <= ours and j <= theirs:
        if a[i] != b[j]:
            fork = a[i - 1] if i and j else a[i]
            i, j = _meeting(machine, fork, a, i, b, j)
            if (i > ours or j > theirs) and isinstance(test := machine.instruction(fork), _TESTS):
                return test.place, "branch"
        else:
            i, j = i + 1, j + 1
    culprit = shown[0 if i > ours else 1]
    return culprit.place, _CHANNELS.get(type(culprit), "step")


def _meeting(
    machine: Machine, fork: int, a: list[int], i: int, b: list[int], j: int
) -> tuple[int, int]:
    """Where two traces that part after `fork` run alike again, or else their ends.

    That is past both arms of the branch or, if one arm skips an item, at the head of the loop.
    """
    first_in_b = {pc: n for n, pc in reversed(list(enumerate(b[j:], j)))}
    meetings = [(n, first_in_b[pc]) for n, pc in enumerate(a[i:], i) if pc in first_in_b]
    low, high = sorted((a[i], b[j]))
    joins = range(high, machine.entries[machine.routine_at[fork] + 1])
    proper = [(n, m) for n, m in meetings if (a[n] == low if low < fork else a[n] in joins)]
    return min(proper or meetings, key=sum, default=(len(a), len(b)))


def prompt(document: Document, step: ins.Ask) -> Place:
    """The place of the question's `prompt`, or else of the call that asks it."""
    question = _question(document, step)
    return question.place_of("prompt") if question else step.place


def choice(document: Document, first: Asked, second: Asked) -> Place:
    """The `if`, `where` or `choose` of the first answer that only one of them is offered."""
    odd = (
        (asked.thread.answers or ())[n][0]
        for asked, other in ((first, second), (second, first))
        for n, action in enumerate(asked.legal)
        if action not in other.legal
    )
    number = next(odd, 0)
    branch, question = first.step.branches[number], _question(document, first.step)
    if question is None or number >= len(question.answers):
        return branch.place
    answer = question.answers[number]
    machine = first.state.game.machine

    def differs(expression: Any) -> bool:
        values = (machine.closure(expression)(t, t.frame) for t in threads)
        return len(set(values)) > 1

    threads = [asked.thread.clone() for asked in (first, second)]
    if branch.condition is not None and differs(branch.condition):
        return answer.place_of("if")
    if answer.where and not (branch.fields and differs(branch.fields[0].source)):
        return answer.place_of("where")
    if not answer.choices:
        return branch.place
    return answer.choices[0 if answer.where else -1].value.at.scalar.place


def show(
    document: Document, program: Program, first: dict[str, Any], second: dict[str, Any]
) -> Place | None:
    """The `show` of a kind of piece, if that is what differs between two views of a zone."""
    pairs = zip(first.get("pieces", ()), second.get("pieces", ()), strict=False)
    if all(a.get("show") == b.get("show") for a, b in pairs):
        return None
    table = next(program.tables[z.type.table] for z in program.zones if z.name == first["name"])
    kind = entries_of(document.root.entries.get("pieces")).get(table.name)
    found = entries_of(kind).get("show")
    return found.place if found else None


def _question(document: Document, step: ins.Ask) -> steps.Question | None:
    """The `ask` or `react` step behind the instruction. `None` if a call such as `choose` asks."""
    code = document.code
    for node in (node for site in code.sites for node in walk(code.tree(site))):
        if isinstance(node, steps.Question):
            head = node.place_of("ask" if isinstance(node, steps.Ask) else "react")
            if head == step.place:
                return node
    return None
