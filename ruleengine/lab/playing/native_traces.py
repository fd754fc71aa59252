"""Reads the traces that the C has gathered."""

from __future__ import annotations

from ruleengine.lab.playing.tracing import Trace, answer_name, band_name, piece_name
from ruleengine.native.arena.games import STAGES, Batch
from ruleengine.native.codegen.shapes import Label
from ruleengine.program.ir.model import Program


def read_traces(batch: Batch) -> list[Trace] | None:
    """One for each game, which means nothing if it did not finish.

    None if the C kept apart two names that read the same, such as the number 1 and the id `1`.
    """
    traces, program, labels = batch.traces, batch.native.program, batch.native.unit.shapes.labels
    assert traces is not None
    names = [_name(program, labels[label], value) for label, value in traces.named()]
    if len(set(names)) < len(names):
        return None
    tallies = traces.tallies(names, len(batch.numbers))
    types = (labels[label].type for label, _ in traces.named())
    pairs = zip(names, types, strict=True)
    if sited := {name for name, type_ in pairs if type_ and program.is_sited(type_)}:
        tallies = [{name: n for name, n in each.items() if name not in sited} for each in tallies]
    seats, leader_of = program.players, [*range(program.players), None].__getitem__
    found = []
    for game, at in enumerate(range(0, len(tallies), traces.tallies_per_game)):
        changes, *leaders = traces.leads[game * STAGES : (game + 1) * STAGES]
        came_up, only_one, forced = tallies[at : at + 3]
        asked = at + 3
        offered, taken, gained = asked + seats, asked + 2 * seats, asked + 3 * seats
        found.append(
            Trace(
                list(map(leader_of, leaders)) if changes >= 0 else [],
                changes if changes >= 0 else None,
                {name: (came_up[name], only_one.get(name, 0)) for name in sorted(came_up)},
                sorted(forced),
                tallies[asked:offered],
                tallies[offered:taken],
                tallies[taken:gained],
                tallies[gained : gained + seats],
            )
        )
    return found


def _name(program: Program, label: Label, value: int) -> str:
    if label.type is None:
        word = ""
    elif label.is_banded:
        word = band_name(value)
    elif label.type.base == "row":
        word = program.tables[label.type.table].ids[value]
    else:
        word = str(value) if label.type.base == "number" else "true" if value else "false"
    if label.question is None:
        assert label.type is not None
        return piece_name(program.tables[label.type.table].name, word)
    if label.branch is None:
        return label.question
    return answer_name(label.question, label.branch, label.field, word)
