"""Writes an information set from the interpreter as the words that `search.h` reads."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

from ruleengine.engine.lowlevel import InformationSet, Machine
from ruleengine.native.codegen.questions import question_number
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.ir import instructions as ins

_MOVED, _CALLED = 1, 2


class DoesNotFit(Exception):
    """A list is longer than the room that the C has for it."""


class Importer:
    """Writes information sets for one compiled library, and keeps what they all share."""

    def __init__(self, unit: TranslationUnit) -> None:
        self.unit, families = unit, unit.layout.slot_family
        self.lists = [slot for slot, family in enumerate(families) if family.type.is_list]
        parts = [
            [
                unit.slot_words[slot]
                for slot in unit.layout.visible_slots(seat)
                if families[slot].type.is_list == are_lists
            ]
            for seat in unit.layout.seats
            for are_lists in (False, True)
        ]
        starts = accumulate(map(len, parts), initial=len(parts) + 1)
        self.sights = array("i", chain(starts, *parts))

    def heading(self, infoset: InformationSet, iterations: int, room: int) -> array[int]:
        """The seat's earlier answers, latest first, and then its choices."""
        machine, script = infoset.machine, [*reversed(infoset.earlier), *infoset.choices]
        width = 1 + max(len(told.answer) for told in script)
        words = [infoset.seat, infoset.is_together, iterations, room, width]
        words += len(infoset.earlier), len(infoset.choices)
        for pc, answer in script:
            words.append(question_number(self.unit.program, *_split(machine, pc)))
            words += *answer, *[0] * (width - 1 - len(answer))
        return array("i", words)

    def position(self, infoset: InformationSet) -> array[int]:
        """Values, faces, zones, stack and journal, and then the dealer's pools and secrets."""
        root, unit = infoset.root, self.unit
        words = [unit.slot_words[-1], *self._values(root.values), len(root.faces), *root.faces]
        words += map(len, root.zones)
        words += chain.from_iterable(root.zones)
        for part in self._stack_and_journal(infoset):
            words += len(part), *part
        words.append(len(infoset.dealer.pools))
        for pieces, pack in infoset.dealer.pools:
            words += len(pieces), *pieces, len(pack), *pack
        words.append(len(infoset.dealer.secrets))
        for slot in infoset.dealer.secrets:
            family = unit.layout.slot_family[slot]
            words += unit.slot_words[slot], family.type.is_list, len(family.redraw), *family.redraw
        return array("i", words)

    def _values(self, values: list[Any]) -> list[int]:
        words: list[int] = []
        done, starts = 0, self.unit.slot_words
        for slot in self.lists:
            words += values[done:slot]
            words += _padded(values[slot] or (), starts[slot + 1] - starts[slot] - 1)
            done = slot + 1
        return words + values[done:]

    def _stack_and_journal(self, infoset: InformationSet) -> tuple[list[int], list[int]]:
        machine, root = infoset.machine, infoset.root
        running = [*((pc, frame) for pc, frame, _ in root.stack), (root.pc, root.frame)]
        stack: list[int] = []
        journal: list[int] = []
        for depth, (pc, frame) in enumerate(running, 1):
            routine, at = _split(machine, pc)
            words = self._frame(routine, frame)
            # A caller's counter is already past its call, except at a join, which it repeats.
            words[0] = at + 1 if depth == len(running) else at
            if depth < len(running) and isinstance(machine.instruction(pc), ins.Join):
                join, callee = self.unit.frames[routine].join, machine.routine_at[running[depth][0]]
                words[0] = at + 1
                words[join : join + 4] = 0, len(journal), len(journal), callee
                for effect in frame[-1]:
                    journal += self._entry(machine, *effect)
            stack += words
        return stack, journal

    def _frame(self, routine: int, frame: Sequence[Any]) -> list[int]:
        layout, types = self.unit.frames[routine], self.unit.program.routines[routine].locals
        words = [0] * layout.size
        for slot, word in layout.words.items():
            if not types[slot].is_list:
                words[word] = frame[slot]
            elif items := frame[slot]:
                if len(items) > self.unit.capacities.local(routine, slot):
                    raise DoesNotFit
                words[word : word + 1 + len(items)] = len(items), *items
        return words

    def _entry(self, machine: Machine, what: str, *details: Any) -> list[int]:
        """What a join has still to do. Only moves and calls matter to a playout."""
        if what == "move":
            piece, zone, bottom, _ = details
            body = [_MOVED, piece, zone, bottom, 0, 0]
        elif what == "call":
            routine = machine.routine_at[details[0]]
            arguments = self._frame(routine, details[1])[: self.unit.frames[routine].parameters_end]
            body = [_CALLED, routine, 0, *arguments]
        else:
            return []
        return [len(body) + 2, *body, len(body) + 2]


def _split(machine: Machine, pc: int) -> tuple[int, int]:
    routine = machine.routine_at[pc]
    return routine, pc - machine.entries[routine]


def _padded(items: Sequence[int], capacity: int) -> list[int]:
    if len(items) > capacity:
        raise DoesNotFit
    return [len(items), *items, *[0] * (capacity - len(items))]
