"""A seat's legal answers in parts, tied to the pieces and zones of its view."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress

from msgspec.structs import replace

from ruleengine.engine.faults import Fault
from ruleengine.engine.operations.copies import identity, is_visible
from ruleengine.engine.presentation.actions import actions, numbered, with_price
from ruleengine.engine.presentation.piece_names import name_pieces, offered_pieces, rival_copies
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import Answer, Position
from ruleengine.engine.view import NOT_OFFERED, AnswerView, Name, Part, PieceView
from ruleengine.program import limits
from ruleengine.program.ir import prices
from ruleengine.program.ir.instructions import Field


class Offer:
    """The question that is waiting in a position, which must be a copy.

    Each piece and zone that an answer names gets a pick number. These count in the order of the
    answers, which the seat knows, so unlike a piece's own number they tell nothing.
    """

    def __init__(self, machine: Machine, position: Position, wording: Wording) -> None:
        self.machine, self.position, self.wording = machine, position, wording
        self.step = step = machine.questions[position.pc].step
        self._answers = position.answers or []
        self.pieces = {piece: n for n, piece in enumerate(offered_pieces(step, self._answers))}
        self.zones: dict[int, int] = {}
        for number, *values in self._answers:
            for field, value in zip(step.branches[number].fields, values, strict=True):
                if field.type.base == "zone":
                    self.zones.setdefault(value, len(self.zones))
        self.zones_picked_from = {position.where[piece] for piece in self.pieces}
        self._choices = self._group_copies() if self.pieces else {}

    def tied(self, view: PieceView, piece: int) -> PieceView:
        """The piece's view, with the numbers that tie it to the answers."""
        if piece not in self._choices:
            return view
        return replace(view, pick=self.pieces.get(piece), choice=self._choices[piece])

    def _group_copies(self) -> dict[int, int]:
        """For each piece, the pick of the first piece on offer that is the same choice.

        A copy that no answer names is listed only where it matters which of them it is like.
        """
        position, step, seat = self.position, self.step, self.position.asked
        first: dict[Hashable, int] = {}
        choices = {
            piece: first.setdefault(identity(position, piece, seat, step.look), pick)
            for piece, pick in self.pieces.items()
        }
        if len({position.faces[piece] for piece in choices}) == len(choices):
            return choices
        groups = rival_copies(position, step, self._answers)
        merged: dict[Answer, list[int]] = {}
        if groups:
            position.work = limits.WORK_BETWEEN_ANSWERS
            with suppress(Fault):  # With no copies merged, a question may be over a limit.
                merged = self.machine.questions[position.pc].copies(position, position.frame)
        for start, rivals in groups:
            choices.update({piece: self.pieces[piece] for piece in rivals})
            if is_visible(position, rivals[0], seat):
                for piece in rivals:
                    for copy in merged.get((*start, piece), ()):
                        if choices.get(copy, NOT_OFFERED) == NOT_OFFERED:
                            choices[copy] = self.pieces[piece]
                for copy in position.zones[position.where[rivals[0]]]:
                    if position.faces[copy] == position.faces[rivals[0]]:
                        choices.setdefault(copy, NOT_OFFERED)
        return choices

    def answers(self) -> tuple[AnswerView, ...]:
        parts, found = self._parts(), []
        names = [self.wording.word(b.name) if b.name else "" for b in self.step.branches]
        legal = actions(self.machine, self.position, self.wording)
        for action, (number, *values) in zip(legal, self._answers, strict=True):
            own = tuple([parts[number, at][value] for at, value in enumerate(values)])
            branch = self.step.branches[number]
            if own and prices.money_of(branch.fields[-1]):
                label = with_price(own[-2].label, branch, values, self.wording)
                own = (*own[:-2], replace(own[-2], label=label))
            found.append(AnswerView(action.key, action.label, names[number], own))
        return tuple(found)

    def _parts(self) -> dict[tuple[int, int], dict[int, Part]]:
        """By branch and field, the part for each value that is offered there."""
        position, wording = self.position, self.wording
        offered: dict[tuple[int, int], dict[int, None]] = defaultdict(dict)
        for number, *values in self._answers:
            for at, value in enumerate(values):
                offered[number, at][value] = None
        pieces, parts = name_pieces(self.machine, position, wording), {}
        for (number, at), distinct in offered.items():
            field = self.step.branches[number].fields[at]
            type_, name = field.type, Name(field.name, wording.field(field))
            labels = [
                pieces[value].label + pieces[value].changes
                if type_.base == "piece"
                else wording.label(type_, describe(position, type_, value))
                for value in distinct
            ]
            picks = {"piece": self.pieces, "zone": self.zones}.get(type_.base, {})
            parts[number, at] = {
                value: Part(name, type_, picks.get(value, value), label, self._text(field, value))
                for value, label in zip(distinct, numbered(labels, "{} ({})"), strict=True)
            }
        return parts

    def _text(self, field: Field, value: int) -> str:
        position, base = self.position, field.type.base
        if base == "piece" and (self.step.look or is_visible(position, value, position.asked)):
            value = position.faces[value]
        elif base != "row":
            return ""
        texts = self.wording.program.tables[field.type.table].descriptions
        text = texts[value % len(texts)]
        return text.plain(self.wording.lang) if text else ""
