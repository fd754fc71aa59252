"""Ranks a variant's changes by how closely a failure depended on them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleengine.definition import Difference
from ruleengine.diagnostics import Place
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RowRef
from ruleengine.verify.counterexamples.dependences import Dependences, Step

FAR = 1000.0
"""The distance of a change that the failure is not known to depend on, such as a missing step."""
_NAMED = ("options", "constants", "state", "zones", "enums", "boards", "grids")
_CLAIMS = ("invariants", "possible")
_HORIZON = 40


class Suspect(NamedTuple):
    distance: float
    place: Place
    difference: Difference
    has_run: bool = False
    """The line is new code, and the failure depended on its running."""


class Evidence:
    """The lines, names and rows that a failure depended on, each at its nearest."""

    def __init__(self) -> None:
        self.places: dict[Place, float] = {}
        self.words: dict[tuple[str, RowRef | None], float] = {}
        """A name that some step used, alone and with each row whose columns that step read."""

    def add(self, dependences: Dependences, steps: Iterable[tuple[Step, int]]) -> None:
        seen: dict[tuple[int, tuple[int, ...]], float] = {}
        for step, distance in steps:
            for pc, depth in ((step.pc, -1), *(step.formulas or {}).items()):
                pieces = step.pieces if distance < _HORIZON else ()
                if dependences.is_written(pc) and distance < seen.get((pc, pieces), FAR):
                    seen[pc, pieces] = distance
                    instruction = dependences.machine.instruction(pc)
                    self.add_instruction(
                        instruction, distance + depth + 1, dependences.rows(pieces)
                    )

    def add_instruction(
        self, instruction: ins.Instruction, distance: float, rows: Iterable[RowRef] = ()
    ) -> None:
        places = [instruction.place]
        places += (part.place for part in instruction.expressions if hasattr(part, "place"))
        if isinstance(instruction, ins.Ask):
            places += (branch.place for branch in instruction.branches)
        texts = {place.source for place in places}
        if instruction.origin.step is not None:
            texts.add(instruction.origin.step.heading)
        for place in places:
            self.places[place] = min(distance, self.places.get(place, FAR))
        for word in {"", *re.findall(r"\w+", " ".join(texts))}:
            for row in (None, *rows):
                self.words[word, row] = min(distance, self.words.get((word, row), FAR))


def is_new(differences: Iterable[Difference], place: Place) -> bool:
    """Whether a variant wrote that line, and did not just repeat it from its base."""
    return any(each.is_new and each.covers(place) for d in differences for each in d.written)


def ranked(differences: Iterable[Difference], evidence: Evidence) -> list[Suspect]:
    """The likeliest line of each change, likeliest first. Among equals, a later change leads."""
    changes = [each for each in differences if each.edit.address[0] not in _CLAIMS]
    found = [min(_lines(each, evidence), key=_distance) for each in reversed(changes)]
    return sorted(found, key=_distance)


def _distance(suspect: Suspect) -> float:
    return suspect.distance


def _lines(difference: Difference, evidence: Evidence) -> Iterator[Suspect]:
    edit = difference.edit
    address = edit.address
    new = [each for each in difference.written if each.is_new]
    is_row = len(address) > 3 and address[2] == "rows"
    row = RowRef(address[1], address[3]) if is_row and address[0] == "pieces" else None
    is_whole = not new or (is_row and len(address) == 4)
    whole = edit.place if is_whole else new[0].value.place
    yield Suspect(FAR, whole, difference)
    own = [(p, d) for p, d in evidence.places.items() if p.file in difference.layer.files]
    for written in difference.written:
        for place, distance in own:
            if not written.covers(place):
                continue
            if written.is_new:
                yield Suspect(distance, place, difference, True)
            else:  # What is missing from a copy, or what decides that it runs, lies near it.
                lines = [each.value.place for each in new] or [edit.place]
                nearest = min(lines, key=lambda at: abs(at.line - place.line))
                yield Suspect(distance + 4, nearest, difference)
    if is_row:
        for written in new:
            distance = evidence.words.get((written.key, row), FAR)
            yield Suspect(distance + 0.5, written.value.place, difference)
        if row is not None:
            yield Suspect(evidence.words.get(("", row), FAR) + 6, whole, difference)
    elif len(address) > 1 and (address[0] in _NAMED or "fields" in address):
        name = address[1 if address[0] in _NAMED else -1].rpartition(".")[2]
        yield Suspect(evidence.words.get((name, None), FAR) + 0.5, whole, difference)
