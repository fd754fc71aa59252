"""The sentence for an answer."""

from __future__ import annotations

from ruleengine.engine.presentation.telling import english, nouns
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.texts import STANDS_FOR
from ruleengine.program.ir.values import Type


def sentence(event: ev.Answered, wording: Wording) -> str:
    return wording.say(_message(event, wording))


def _message(event: ev.Answered, wording: Wording) -> Message:
    who, branch, prompt = wording.player(event.seat), event.branch, event.question.prompt
    name, what = wording.word(branch.name), _chosen(event, wording)
    if not branch.name:
        return msg_in("story", "{who} chooses {what}.", who=who, what=what)
    if branch.name == "pass" and not what and branch.name not in wording.program.labels:
        return msg_in("story", "{who} passes.", who=who)
    if branch.name in ("yes", "no") and not what:
        # A prompt with values in it is only for the player who was asked.
        if prompt is None or prompt.arguments:
            return msg_in("story", "{who} says {answer}.", who=who, answer=name)
        question = wording.phrase(prompt, ())
        return msg_in(
            "story", "{who} says {answer} to “{question}”", who=who, answer=name, question=question
        )
    if english.starts_with_verb(name):
        act = f"{name} {what}".strip()
        return msg_in("story", "{who} chooses to {act}.", who=who, act=act)
    if what:
        return msg_in(
            "story", "{who} chooses “{name}”, with {what}.", who=who, name=name, what=what
        )
    return msg_in("story", "{who} chooses “{name}”.", who=who, name=name)


def _is_turn(type_: Type, wording: Wording) -> bool:
    tilings = (table.tiling for table in wording.program.tables if table.tiling)
    return type_.base == "row" and any(tiling.turns == type_.table for tiling in tilings)


def _chosen(event: ev.Answered, wording: Wording) -> str:
    """The answer's values. A number gets its field's name, unless the answer's name explains it."""
    branch, told = event.branch, list[str]()
    numbers = sum(field.type.base == "number" for field in branch.fields)
    for field, value in zip(branch.fields, event.values, strict=True):
        name = wording.field(field)
        is_nameless = name != wording.word(field.name)
        if field.name == STANDS_FOR:
            good = wording.label(field.type, value)
            told[-1] = wording.say(msg_in("story", "{wild} for {good}", wild=told[-1], good=good))
        elif told and not field.type.is_list and _is_turn(field.type, wording):
            told[-1] = wording.joined([told[-1], wording.label(field.type, value)])
        elif isinstance(value, ev.Sight):
            told.append(nouns.pieces(wording, [value], event.seat))
        elif isinstance(value, tuple) and field.type.is_list and not field.type.is_amount:
            sights = [item for item in value if isinstance(item, ev.Sight)]
            labels = [wording.label(field.type, item) for item in value or ((),)]
            told += [nouns.pieces(wording, sights, event.seat)] if sights else labels
        elif isinstance(value, ev.Spot):
            told.append(nouns.zone(wording, value, event.seat))
        elif field.type.base != "number" or not isinstance(value, int):
            told.append(wording.label(field.type, value))
        elif nouns.word_for_one(wording, field.name):
            told.append(nouns.amount(wording, value, field.name))
        elif (branch.name and numbers == 1) or field.name == "number" or is_nameless:
            told.append(str(value))
        else:
            told.append(f"{name} {value}")
    return nouns.series(wording, told)
