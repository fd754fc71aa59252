"""Answers as callers see them, each with an identity and a label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ruleengine.engine.faults import IllegalAction
from ruleengine.engine.presentation.piece_names import Named, name_pieces
from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.events import Answered
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import Answer, KnownAnswer, Position
from ruleengine.i18n import msg, msg_in
from ruleengine.program.ir import prices
from ruleengine.program.ir.instructions import Branch
from ruleengine.program.ir.texts import STANDS_FOR
from ruleengine.program.ir.values import NUMBER


@dataclass(frozen=True, slots=True)
class Action:
    """Equal actions are the same answer to the same question, whatever the language."""

    question: str
    key: str
    """The answer's name and the ids of its values, such as `bid 2 6`. Records keep this."""
    label: str = field(compare=False)
    _plain_label: str = field(default="", compare=False, repr=False)
    """The label with bare names and no changed values, by which a script may name the answer."""

    def __str__(self) -> str:
        return self.label


def is_called(action: Action, name: str) -> bool:
    """Whether `find_action` would take the name for this action."""
    return name in (action.key, action.label, action._plain_label)


def actions(
    machine: Machine, position: Position, wording: Wording, answers: Sequence[Answer] = ()
) -> list[Action]:
    """The answers to the waiting question, or only those given. No two share a key or label."""
    step, answers = machine.questions[position.pc].step, answers or position.answers or []
    has_pieces = any(f.type.base == "piece" for branch in step.branches for f in branch.fields)
    pieces = name_pieces(machine, position, wording) if has_pieces else {}
    keys, labels, plain = [], [], []
    chosen = [prices.unpriced(branch) for branch in step.branches]
    for number, *values in answers:
        branch = chosen[number]
        named: list[Named] = []
        for part, value in zip(branch.fields, values, strict=False):
            if part.type.base == "piece":
                named.append(pieces[value])
            else:
                seen = describe(position, part.type, value)
                named.append(Named(wording.key(part.type, seen), wording.label(part.type, seen)))
        keys.append(" ".join([branch.name, *(each.key for each in named)]).strip())
        plain.append(_plain_label(branch, [each.label for each in named], wording))
        label = answer_label(branch, [each.label + each.changes for each in named], wording)
        labels.append(with_price(label, step.branches[number], values, wording))
    names = numbered(keys, "{} #{}"), numbered(labels, "{} ({})"), numbered(plain, "{} ({})")
    return [Action(step.id, *each) for each in zip(*names, strict=True)]


def with_price(label: str, branch: Branch, values: Sequence[int], wording: Wording) -> str:
    """The label, followed by the answer's price if it costs anything."""
    if not values or not (money := prices.money_of(branch.fields[-1])) or not values[-1]:
        return label
    price = nouns.amount(wording, values[-1], money)
    return wording.say(msg_in("story", "{answer} (costs {price})", answer=label, price=price))


def find_action(legal: Sequence[Action], action: Action | str, seat: int) -> int:
    """The index of an action, a key or a label. Raises `IllegalAction`, saying why it is none."""
    if not legal:
        raise IllegalAction(msg("seat {seat} is not being asked anything", seat=seat))
    if action in legal:
        return legal.index(action)
    keys = [each.key for each in legal]
    for names in (keys, [each.label for each in legal], [each._plain_label for each in legal]):
        if isinstance(action, str) and action in names:
            return names.index(action)
    if isinstance(action, Action) and action.question != legal[0].question:
        raise IllegalAction(
            msg(
                "`{answer}` answers `{question}`, but `{asked}` is being asked",
                answer=str(action),
                question=action.question,
                asked=legal[0].question,
            )
        )
    raise IllegalAction(
        msg(
            "`{answer}` is not a legal answer for seat {seat}, who can give: {keys}",
            answer=str(action),
            seat=seat,
            keys=", ".join(keys[:20]) + (", ..." if len(keys) > 20 else ""),
        )
    )


def log_answer(machine: Machine, thread: Position, index: int, key: str) -> None:
    """Tells the seats of an answer that is about to be taken."""
    assert thread.answers is not None and thread.knowledge is not None
    step = machine.questions[thread.pc].step
    number, *values = thread.answers[index]
    branch, knowledge = prices.unpriced(step.branches[number]), thread.knowledge
    pairs = list(zip(branch.fields, values, strict=False))
    picked = [value for part, value in pairs if step.look and part.type.base == "piece"]
    knowledge.on_show = dict.fromkeys(picked, 1 << thread.asked)
    knowledge.handpicked |= set(picked)
    if knowledge.facts:
        knowledge.facts.pointed = {}
    if step.secret:
        for slot in machine.secret_slots(thread.pc, thread.asked):
            knowledge.secret_viewers[slot] = thread.layout.viewers(
                thread.layout.slot_family[slot], slot
            )
    if thread.seat is not None:
        thread.given += (KnownAnswer(thread.pc, thread.answers[index]),)
    told = tuple(describe(thread, part.type, value) for part, value in pairs)
    is_open = thread.seat is None and not branch.is_step
    audience = thread.layout.everyone if is_open else 1 << thread.asked
    thread.record(Answered(audience, thread.asked, step, branch, told, key))


def answer_label(branch: Branch, values: Sequence[str], wording: Wording) -> str:
    if branch.is_step and not branch.fields and not branch.declines:
        values = [wording.label(NUMBER.listed, ())]  # The empty set.
    if branch.fields and branch.fields[-1].name == STANDS_FOR:
        wild = msg_in("story", "{wild} for {good}", wild=values[-2], good=values[-1])
        values = [*values[:-2], wording.say(wild)]
    if _has_several_numbers(branch):
        names = [wording.field(part) for part in branch.fields]
        pairs = zip(names, values, strict=True)
        told = (value if names.count(name) > 1 else f"{name} {value}" for name, value in pairs)
        values = [wording.joined(list(told))]
    return " ".join([wording.word(branch.name), *values]).strip()


def _plain_label(branch: Branch, values: Sequence[str], wording: Wording) -> str:
    if _has_several_numbers(branch):
        pairs = zip(branch.fields, values, strict=True)
        values = [wording.joined([f"{wording.bare(part.name)} {value}" for part, value in pairs])]
    return " ".join([wording.bare(branch.name), *values]).strip()


def _has_several_numbers(branch: Branch) -> bool:
    return len(branch.fields) > 1 and sum(part.type.base == "number" for part in branch.fields) > 1


def numbered(names: list[str], form: str) -> list[str]:
    """Makes names unique, by putting each repeat and its count into `form`: `boar #2`."""
    if len(taken := set(names)) == len(names):
        return names
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and form.format(name, seen[name]) in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else form.format(name, seen[name]))
    return unique
