"""Writes the interpreter's positions as the words that `search.h` and `arena/tracked.h` read."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from ruleengine.engine.lowlevel import InformationSet, Knowledge, Position, operations
from ruleengine.native.codegen.facts import manner
from ruleengine.native.codegen.knowledge import redraw_words
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.ir import instructions as ins

_STORED, _MOVED, _CALLED, _FOLLOWED, _SHOWN, _DISCLOSED, _ANSWERED, _INSERTED, _TOLD = range(9)


class DoesNotFit(Exception):
    """A list is longer than the room that the C has for it."""


class Importer:
    """Writes positions for one compiled library, and keeps what they all share."""

    def __init__(self, unit: TranslationUnit) -> None:
        self.unit, families = unit, unit.layout.slot_family
        self.lists = [slot for slot, family in enumerate(families) if family.type.is_list]
        self.sights = array("i", unit.sights())
        routines = enumerate(unit.program.routines)
        self.places = [(n, at) for n, routine in routines for at in range(len(routine.code))]
        """For each program counter, its routine and its place in that."""
        self._questions_before = list(
            accumulate((isinstance(step, ins.Ask) for step in unit.steps), initial=0)
        )

    def heading(self, infoset: InformationSet, iterations: int, room: int) -> array[int]:
        """The seat's earlier answers, latest first, and then its choices."""
        script = [*reversed(infoset.earlier), *infoset.choices]
        width = 1 + max(len(told.answer) for told in script)
        words = [infoset.seat, infoset.is_together, iterations, room, width]
        words += len(infoset.earlier), len(infoset.choices)
        for pc, answer in script:
            words.append(self._questions_before[pc])
            words += *answer, *[0] * (width - 1 - len(answer))
        return array("i", words)

    def position(self, infoset: InformationSet) -> array[int]:
        """The root, and then the dealer's facts, pools and secrets."""
        unit = self.unit
        words = self._root(infoset.root, *self._stack_and_journal(infoset.root))
        if unit.fact_words:
            words += self._face_sets(infoset.dealer.ruled_out)
        words.append(len(infoset.dealer.pools))
        for pieces, pack in infoset.dealer.pools:
            words += len(pieces), *pieces, len(pack), *pack
        words.append(len(infoset.dealer.secrets))
        for slot in infoset.dealer.secrets:
            family = unit.layout.slot_family[slot]
            words += unit.slot_words[slot], *redraw_words(family)
        return array("i", words)

    def waiting(self, position: Position, seat: int) -> array[int]:
        """For `import_waiting`: a position with knowledge, in which the seat is being asked.

        The position is untouched. Raises `DoesNotFit`.
        """
        unit, thread = self.unit, position.thread(seat)
        assert thread.answers is not None and thread.asked == seat
        own = operations.settled(thread)
        entry = None if thread is position else operations.settled(position)
        stack, journal = self._stack_and_journal(own, len(entry.stack) if entry else None)
        together = [-1]
        if entry is not None:
            others = sum(1 << other for other in position.forks or () if other != seat)
            together = [seat, *self._open_together(entry, others, stack, len(journal))]
            journal += self._own_journal(entry, own)
            hidden = [unit.secrets[slot] for slot in own.stored or () if slot in unit.secrets]
            together += *self._knowledge(position.knowledge), len(hidden), *hidden
        words = array("i", self._root(own, stack, journal))
        words.extend((seat, len(thread.answers), position.answered))
        words.frombytes(array("Q", [own.seed]).tobytes())
        words.extend([len(unit.streams), *(own.turns.get(key, 0) for key in unit.streams)])
        words.extend(self._knowledge(thread.knowledge) + together)
        return words

    def _root(self, root: Position, stack: list[int], journal: list[int]) -> list[int]:
        words = [self.unit.slot_words[-1], *self._values(root.values), len(root.faces), *root.faces]
        words += map(len, root.zones)
        words += chain.from_iterable(root.zones)
        return [*words, len(stack), *stack, len(journal), *journal]

    def _knowledge(self, knowledge: Knowledge | None) -> list[int]:
        assert knowledge is not None
        unit, words = self.unit, []
        if unit.hides_pieces:
            for last, pool in zip(knowledge.last_pool, knowledge.pools, strict=True):
                words += [last, len(pool), *pool]
            words += len(knowledge.on_show), *chain.from_iterable(knowledge.on_show.items())
            words += len(knowledge.handpicked), *knowledge.handpicked
        else:
            words += 0, 0
        words.append(len(knowledge.secret_viewers))
        for slot, viewers in knowledge.secret_viewers.items():
            words += unit.secrets[slot], unit.layout.everyone & ~viewers
        if unit.fact_words:
            words.append(knowledge.facts is not None)
            if facts := knowledge.facts:
                for seat in unit.layout.seats:
                    words += self._face_sets(facts.ruled_out[seat])
                words += len(facts.pointed), *chain.from_iterable(facts.pointed.items())
        return words

    def _face_sets(self, masks: dict[int, int]) -> list[int]:
        words = [len(masks)]
        for piece, mask in masks.items():
            words += piece, *array("i", mask.to_bytes(8 * self.unit.fact_words, "little"))
        return words

    def _values(self, values: list[Any]) -> list[int]:
        words: list[int] = []
        done = 0
        for slot in self.lists:
            words += values[done:slot]
            words += self._list(slot, values[slot])
            done = slot + 1
        return words + values[done:]

    def _list(self, slot: int, items: Sequence[int]) -> list[int]:
        """A variable that has never been set holds 0, which is the empty list."""
        items, starts = items or (), self.unit.slot_words
        spare = starts[slot + 1] - starts[slot] - 1 - len(items)
        if spare < 0:
            raise DoesNotFit
        return [len(items), *items, *[0] * spare]

    def _stack_and_journal(
        self, root: Position, forked: int | None = None
    ) -> tuple[list[int], list[int]]:
        """`forked` is the depth of the frame whose `together` the position is a copy in."""
        running = [*((pc, frame) for pc, frame, _ in root.stack), (root.pc, root.frame)]
        stack: list[int] = []
        journal: list[int] = []
        for depth, (pc, frame) in enumerate(running):
            routine, at = self.places[pc]
            words, is_caller = self._frame(routine, frame), depth < len(root.stack)
            # A caller's counter is already past its call, except at a join, which it repeats.
            words[0] = at if is_caller else at + 1
            if is_caller and depth != forked and isinstance(self.unit.steps[pc], ins.Join):
                join, callee = self.unit.frames[routine].join, self.places[running[depth + 1][0]][0]
                words[0] = at + 1
                words[join : join + 4] = 0, len(journal), len(journal), callee
                for effect in frame[-1]:
                    journal += self._repeated(*effect)
            stack += words
        return stack, journal

    def _open_together(
        self, entry: Position, others: int, stack: list[int], journal_end: int
    ) -> tuple[int, int, int]:
        """Sets the join's words in the stack, and gives the C's `Fork`."""
        frames, (routine, at) = self.unit.frames, self.places[entry.pc]
        frame, join = (
            sum(frames[self.places[pc][0]].size for pc, *_ in entry.stack),
            frames[routine].join,
        )
        stack[frame + join : frame + join + 3] = others, journal_end, journal_end
        code = enumerate(self.unit.program.routines[routine].code)
        start = next(n for n, step in code if isinstance(step, ins.Fork) and step.target == at)
        return frame, start + 1, join

    def _own_journal(self, entry: Position, own: Position) -> Iterator[int]:
        """What a seat has done in its copy, in a form that the C can undo. It uses `entry` up."""
        for slot, (old, new) in enumerate(zip(entry.values, own.values, strict=True)):
            if old != new:
                family = self.unit.layout.slot_family[slot]
                words = self._list(slot, old) if family.type.is_list else [old]
                yield from _entry(_STORED, self.unit.slot_words[slot], bool(family.name), *words)
        for what, *details in own.put_off:
            origin = above = is_gift = 0
            if what == "move":
                piece, origin = details[0], entry.where[details[0]]
                above = len(entry.zones[origin]) - 1 - entry.zones[origin].index(piece)
                is_gift = 0 <= self.unit.layout.zone_owner[details[1]] != own.seat
                operations.move(entry, *details)
            yield from self._repeated(what, *details, noted=(origin, above, is_gift))
        for pc, (branch, *values) in own.given:
            yield from _entry(_ANSWERED, self._questions_before[pc], branch, *values)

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

    def _repeated(self, what: str, *details: Any, noted: Sequence[int] = (0, 0, 0)) -> list[int]:
        """The journal's entries for something that a join has still to do.

        `noted` is a move's zone of origin, the pieces that lay above it, and whether it is a gift.
        """
        unit = self.unit
        if what == "move past":
            what, details = "move", details[1:]
        if what == "move":
            piece, zone, bottom, with_the_rest, insertion = details
            followed = _entry(_FOLLOWED, piece, zone, with_the_rest) if unit.hides_pieces else []
            place = insertion.position if insertion else bottom
            entries = followed + _entry(_MOVED, piece, zone, place, *noted)
            if insertion and unit.hides_pieces:
                entries += _entry(_INSERTED, zone, insertion.viewers)
            return entries
        if what in ("call", "last call"):
            routine = self.places[details[0]][0]
            arguments = self._frame(routine, details[1])[: unit.frames[routine].parameters_end]
            return _entry(_CALLED, routine, what == "last call", *arguments)
        if what == "show" and unit.hides_pieces:
            return _entry(_SHOWN, details[1], len(details[0]), *details[0])
        if what == "apply" and isinstance(details[1], ins.Narrow) and unit.fact_words:
            _, step, pieces, values, viewers, _ = details
            return _entry(_TOLD, viewers, manner(step), len(pieces), len(values), *pieces, *values)
        if what == "disclose" and details[0] in unit.secrets:
            return _entry(_DISCLOSED, *details[:2])
        return []


def _entry(*words: int) -> list[int]:
    return [len(words) + 2, *words, len(words) + 2]
