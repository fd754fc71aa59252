"""The table by which `tiles.h` follows features from tile to tile."""

from __future__ import annotations

from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.ir.tilings import Tiling
from ruleengine.program.ir.values import NONE

_WORDS_IN_A_TILING = 16


def tiling_words(unit: TranslationUnit) -> list[int]:
    """How many boards have tiles, a `Tiling` for each, and then the arrays that those point to."""
    tables = unit.program.tables
    tilings = [t.tiling for n, t in enumerate(tables) if t.tiling and t.tiling.places == n]
    heads: list[int] = []
    rest: list[int] = []
    for tiling in tilings:
        heads += _head(unit, tiling)
        for values in _arrays(unit, tiling):
            heads.append(1 + len(tilings) * _WORDS_IN_A_TILING + len(rest))
            rest += values
    return [len(tilings), *heads, *rest]


def _head(unit: TranslationUnit, tiling: Tiling) -> list[int]:
    program = unit.program
    zones, places = program.zones[tiling.zone], len(program.tables[tiling.places].ids)

    def word(variable: int) -> int:
        return unit.slot_words[program.variables[variable].base]

    return [
        *(tiling.places, tiling.parts, len(tiling.designs), len(tiling.sides), tiling.per_side),
        *(tiling.most_parts, places, len(zones.slots) > places, zones.base),
        *map(word, (tiling.turn, tiling.number, tiling.site)),
        word(tiling.growth.beside) if tiling.growth else -1,
    ]


def _arrays(unit: TranslationUnit, tiling: Tiling) -> list[list[int]]:
    board, lies = unit.program.tables[tiling.places].board, [d for t in tiling.lies for d in t]
    assert board is not None
    steps = () if tiling.growth else [board.steps[side] for side in tiling.sides]
    return [
        [other for around in zip(*steps, strict=True) for other in around],
        [
            next((nth for nth, part in enumerate(lie.parts) if segment in part.segments), NONE)
            for lie in lies
            for segment in range(len(tiling.sides) * tiling.per_side)
        ],
        [
            lie.parts[nth].word if nth < len(lie.parts) else NONE
            for lie in lies
            for nth in range(tiling.most_parts)
        ],
    ]
