"""Whether something has been told already, by the game's own `say` or by an answer.

Only what the reader saw is compared. To compare a hidden face would give it away.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ruleengine.engine.presentation.telling import changes, nouns
from ruleengine.engine.presentation.telling.moves import Transfer
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import PLAYER, Type


class Told:
    """The values and the words that one sentence has put before the reader."""

    def __init__(self, wording: Wording, types: Sequence[Type], values: Sequence[ev.Described]):
        self._wording = wording
        self._values = {
            named
            for type_, value in zip(types, values, strict=True)
            for named in _named(type_, value, wording)
        }
        self._words = ""
        """What the designer wrote round the values, in the game's own language."""
        self._reads: set[str] = set()
        self._is_answer = False

    @classmethod
    def by_say(cls, event: ev.Said, wording: Wording) -> Told:
        phrase, program = event.step.phrase, wording.program
        told = cls(wording, phrase.types, event.arguments)
        words = [part for part in phrase.text.parts(None) if isinstance(part, str)]
        for type_, value in zip(phrase.types, event.arguments, strict=True):
            if type_.base == "text" and isinstance(value, int) and 0 <= value < len(program.texts):
                words.append(program.texts[value].plain(None))
        told._words = " ".join(words).lower()
        loads = (each for each in event.step.expressions if isinstance(each, ex.Load))
        told._reads = {program.variables[load.variable].name for load in loads}
        return told

    @classmethod
    def by_answer(cls, event: ev.Answered, wording: Wording) -> Told:
        told = cls(wording, [field.type for field in event.branch.fields], event.values)
        told._values.add(("player", -1, event.seat))
        told._words, told._is_answer = event.branch.name.replace("_", " "), True
        return told

    def has(self, type_: Type, value: ev.Described) -> bool:
        items = value if isinstance(value, tuple) else (value,)
        named = list(_named(type_, value, self._wording))
        return len(named) == len(items) > 0 and self._values.issuperset(named)

    def has_pieces(self, pieces: Sequence[ev.Sight]) -> bool:
        return self.has(Type("piece"), tuple(pieces))

    def covers_answer(self, answer: ev.Answered) -> bool:
        branch = answer.branch
        pairs = zip(branch.fields, answer.values, strict=True)
        return (
            self.has(PLAYER, answer.seat)
            and all(self.has(field.type, value) for field, value in pairs)
            and (bool(branch.fields) or self._mentions(branch.name))
        )

    def covers_move(self, transfer: Transfer) -> bool:
        """It names the pieces, or the open zone that is cleared away, as "takes the trick" does."""
        is_cleared = not transfer.destination.family.shown and transfer.origin.family.shown
        return self.has_pieces(transfer.pieces) or (
            is_cleared and not self._is_answer and self._mentions(transfer.origin.family.name)
        )

    def covers_roll(self, event: ev.Rolled) -> bool:
        return not self._is_answer and self.has(event.type, event.value)

    def covers_change(self, event: ev.Changed, rolls: Sequence[ev.Rolled]) -> bool:
        spot, step = event.variable, changes.step_of(event)
        family, is_mentioned = spot.family, self._mentions(spot.family.name)
        pairs = zip(family.axes, spot.coordinates, strict=True)
        if not all(self.has(axis.type, index) for axis, index in pairs):
            return False
        if family.type.base == "bool":
            return is_mentioned and bool(event.value)
        if self._is_answer:
            # Who answered is no value that was chosen, and a new total is news.
            is_news = step is not None or family.type.base == "player" or bool(family.axes[1:])
            return not is_news and self.has(family.type, event.value)
        if self.has(family.type, event.value) and (is_mentioned or family.name in self._reads):
            return True
        if step is None and event.value == 0 and family.type.base == "number":
            return family.name in self._reads  # It has told what was there to be cleared.
        if step is None:
            return family.type.base not in ("number", "player") and self.has(
                family.type, event.value
            )
        if is_mentioned and str(abs(step)) in re.findall(r"\d+", self._words):
            return True
        # A sentence about a roll has its number too, and yet does not say what came of it.
        is_roll = any(roll.value == abs(step) for roll in rolls)
        return self.has(family.type, abs(step)) and (is_mentioned or (family.owned and not is_roll))

    def _mentions(self, name: str) -> bool:
        """Whether the words have the name, or its label, in some form: `folds` for `folded`."""
        label = self._wording.program.labels.get(name)
        forms = [
            name.replace("_", " "),
            *([label.name.plain(None)] if label and label.name else []),
        ]
        stems = (re.sub(r"(?<=\w{3})(ed|s)$", "", form.lower()) for form in forms)
        return any(re.search(f"(?<![a-z]){re.escape(stem)}", self._words) for stem in stems)


def _named(type_: Type, value: ev.Described, wording: Wording) -> Iterator[tuple[str, int, object]]:
    if isinstance(value, tuple):
        for item in value:
            yield from _named(type_, item, wording)
    elif isinstance(value, ev.Sight):
        if wording.sees(value):
            yield "piece", value.table, value.face
    elif isinstance(value, ev.Spot):
        yield "zone", -1, wording.spot_key(value)
    else:
        yield type_.base, type_.table if type_.base == "row" else -1, value


def is_told_by_effects(
    answer: ev.Answered, moved: Sequence[Transfer], changed: Sequence[ev.Changed], wording: Wording
) -> bool:
    """Whether an answer with no name only picks what the next sentences are about."""
    spots = [spot for each in moved for spot in (each.origin, each.destination)]
    spots += [each.variable for each in changed if nouns.cell(wording, each.variable)]
    types = [axis.type for spot in spots for axis in spot.family.axes]
    values: list[ev.Described] = [index for spot in spots for index in spot.coordinates]
    pieces = [piece for each in moved for piece in each.pieces]
    values += [*spots, *pieces]
    told = Told(wording, [*types, *[Type("piece")] * (len(values) - len(types))], values)
    return not answer.branch.name and all(
        any(piece.table == value.table for piece in pieces)
        if isinstance(value, ev.Sight) and not wording.sees(value)
        else told.has(field.type, value)
        for field, whole in zip(answer.branch.fields, answer.values, strict=True)
        for value in ev.items_of((whole,)) or (whole,)
    )
