"""A whole program as one C file: sizes and tables, the runtime, the routines, the entry points."""

from __future__ import annotations

from functools import cache
from itertools import accumulate

from ruleengine.engine.lowlevel import NOBODY, chance
from ruleengine.i18n import msg
from ruleengine.native.codegen import knowledge, wide_offers
from ruleengine.native.codegen.headers import header
from ruleengine.native.codegen.playouts import PlayoutFunction
from ruleengine.native.codegen.preferences import preference_function
from ruleengine.native.codegen.prepaid import HELD_BACK
from ruleengine.native.codegen.probes import claims_function
from ruleengine.native.codegen.routines import StepsFunction
from ruleengine.native.codegen.trying import plain_function
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import SLACK, initializer
from ruleengine.native.compilers import Unavailable
from ruleengine.program import limits
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import instructions as ins

_RECURSIVE_FRAMES = 24
_JOURNAL_WORDS_PER_SEAT = 128
_LISTS_STORED_PER_SEAT = 4
_STATE_PARTS = ("CELLS", "VALUE_WORDS", "STACK_WORDS", "JOURNAL_WORDS")
_LARGEST_STATE_WORDS = 8_000_000
_ARENA_BEFORE_RULES = (
    "arena/facts.h",
    "arena/knowledge.h",
    "arena/telling.h",
    "arena/question.h",
)
_ARENA_AFTER_RULES = (
    "arena/tracked.h",
    "arena/standings.h",
    "learning/interface.h",
    "learning/feature_tables.h",
    "learning/features.h",
    "learning/odds.h",
    "learning/mentions.h",
    "learning/tiles.h",
    "learning/observation.h",
    "learning/policy.h",
    "learning/self_play.h",
)
_SEARCHES = (
    "arena/information_set.h",
    "arena/plain_search.h",
    "learning/guided_tree.h",
    "learning/guided_search.h",
)
_WHOLE_GAMES = (*_SEARCHES, "arena/narrowing.h", "arena/trace.h", "arena/games.h")
_FUZZER = (
    "arena/standings.h",
    "fuzzing/tapes.h",
    "fuzzing/loop_memory.h",
    "fuzzing/search.h",
    "fuzzing/feedback.h",
    "fuzzing/habits.h",
    "fuzzing/playing.h",
    "fuzzing/tactics.h",
    "fuzzing/tastes.h",
    "fuzzing/loops.h",
    "fuzzing/entry.h",
)
# The headers that come before the rules, and those that come after them.
_PLAYOUTS = ("playouts.h",), ("playout_entry.h", "entry.h")
_FUZZING = ("fuzzing/probes.h",), ("stepping.h", "entry.h", *_FUZZER)
_SEARCHING = (
    ("search_tree.h", "secret_locals.h"),
    ("stepping.h", "entry.h", "fitting.h", "search.h"),
)
_SPARE_CELLS = 16
"""After each zone, for `lift` in the playout build."""


def emit(unit: TranslationUnit) -> str:
    """Fills the unit in as it goes, so each is emitted once. Raises `Unavailable` if too large."""
    program, sites = unit.program, unit.sites
    entries = [unit.function(routine, False) for routine in (program.setup, program.main)]
    has_bots = unit.arena or sites is not None
    lead = unit.function(program.lead, True) if has_bots and program.lead is not None else None
    claims = claims_function(unit, sites) if sites else []
    preferences = preference_function(unit) if unit.arena else []
    steps = PlayoutFunction if unit.playouts else StepsFunction
    # Writing one function adds those that it calls to the list.
    functions = [(plain_function if pure else steps)(unit, n) for n, pure in unit.wanted]
    sizes = _sizes(unit) | wide_offers.sizes(unit)
    if sum(sizes[name] for name in _STATE_PARTS) > _LARGEST_STATE_WORDS:
        raise Unavailable(msg("this game's state is too large for C"))
    before_rules, after_rules = _PLAYOUTS if unit.playouts else _FUZZING if sites else _SEARCHING
    return "\n".join(
        [
            "#include <stdint.h>",
            "#define NONE INT32_MIN",
            *(f"#define {name} {value}" for name, value in sizes.items()),
            *(f"static const int32_t {n}[] = {initializer(v)};" for n, v in _tables(unit).items()),
            # A search deals them anew.
            f"static {'const ' * unit.playouts}int32_t FACES[] = {initializer(program.faces)};",
            _keys("STREAM_KEYS", list(unit.streams)),
            _keys(
                "BOT_KEYS", [chance.stream_key(f"bot {seat}") for seat in range(program.players)]
            ),
            *map(header, ("values.h", "face_sets.h", "runtime.h", "together.h")),
            *map(header, before_rules),
            *([header("wide.h")] if sizes["WIDE_FIELDS"] else []),
            *map(header, _ARENA_BEFORE_RULES if unit.arena else ()),
            *unit.declarations,
            *(f"{function.heading};" for function in functions),
            *(line for function in functions for line in function.out.lines),
            f"#define SETUP {entries[0]}\n#define MAIN {entries[1]}",
            *([f"#define LEAD {lead}"] if lead else []),
            *claims,
            *map(header, after_rules),
            *map(header, _ARENA_AFTER_RULES if unit.arena else ()),
            *(_whole_games(unit, preferences) if unit.arena else ()),
        ]
    )


def _whole_games(unit: TranslationUnit, preferences: list[str]) -> list[str]:
    return [
        header("arena/shapes.h"),
        *unit.shapes.definitions(),
        header("arena/answers.h"),
        *preferences,
        *map(header, _WHOLE_GAMES),
    ]


def _keys(name: str, keys: list[int]) -> str:
    return f"static const uint64_t {name}[] = {{{', '.join(f'{key}u' for key in keys or [0])}}};"


def _zone_starts(unit: TranslationUnit) -> list[int]:
    kinds = (unit.program.tables[family.type.table] for family in unit.layout.zone_family)
    return list(
        accumulate((len(kind.pieces) + _SPARE_CELLS * unit.playouts for kind in kinds), initial=0)
    )


def _sizes(unit: TranslationUnit) -> dict[str, int]:
    program = unit.program
    results = map(unit.capacities.result, (n for n, pure in unit.wanted if not pure))
    return {
        "ARENA": int(unit.arena),
        "PLAYOUTS": int(unit.playouts),
        "IS_PROFILED": int(unit.profiled_places is not None),
        "IS_SHALLOW": int(unit.is_shallow),
        "SLACK": SLACK,
        "CHECKS_INDEXES": int(not unit.playouts),
        "SETUP_IS_FIXED": int(_is_setup_fixed(unit)),
        "DICE": len(set(unit.die_keys)),
        **knowledge.sizes(unit),
        **({"SITES": len(unit.sites.all)} if unit.sites else {}),
        "PLAYERS": program.players,
        "LEAD_WORDS": 1 if program.lead is None else max(1, unit.capacities.result(program.lead)),
        "FACE_COUNT": unit.face_count,
        "PIECES": len(program.faces),
        "ZONES": len(unit.layout.zone_family),
        "CELLS": _zone_starts(unit)[-1],
        "VALUE_WORDS": unit.slot_words[-1],
        "STREAMS": len(unit.streams),
        "OPTIONS": len(program.option_values),
        "HAS_MEMOS": int(bool(unit.memos or unit.bit_boards)),
        "VARIABLES": len(program.variables),
        "KINDS": len(program.tables),
        "ENDINGS": len(program.endings),
        "METRICS": len(program.metrics),
        "RESULT_WORDS": 1 + max(results),
        "STACK_WORDS": _stack_words(unit),
        "HAS_TOGETHER": int(unit.has_together),
        "HAS_AFTERWARDS": int(any(routine.kind == "afterwards" for routine in program.routines)),
        "HAS_TRIES": int(any(routine.is_trial for routine in program.routines)),
        "JOURNAL_WORDS": _journal_words(unit),
        "CALL_DEPTH": limits.CALL_DEPTH,
        "WORK_PER_TURN": limits.WORK_PER_TURN,
        "WORK_BETWEEN_ANSWERS": limits.WORK_BETWEEN_ANSWERS - HELD_BACK * bool(unit.prepaid),
        "ESTIMATES_WORK": int(bool(unit.prepaid)),
        "OVERTIME": limits.OVERTIME,
        "OVERTIME_LAPS": limits.OVERTIME_LAPS,
        "HEAVY_LAPS": limits.HEAVY_LAPS,
        "HEAVY_LAPS_WORK": limits.HEAVY_LAPS_WORK,
        "ANSWERS_PER_GAME": limits.ANSWERS_PER_GAME,
        "ANSWERS_PER_QUESTION": limits.ANSWERS_PER_QUESTION,
    }


def _is_setup_fixed(unit: TranslationUnit) -> bool:
    sites = Effects(unit.program).of_routine(unit.program.setup).sites
    return not any(isinstance(site.step, ins.Roll | ins.Shuffle | ins.Ask) for site in sites)


def _journal_words(unit: TranslationUnit) -> int:
    """A guess, which every entry checks. A list that is stored takes its whole capacity."""
    longest = max(map(unit.capacities.variable, range(len(unit.program.variables))), default=0)
    each = (_JOURNAL_WORDS_PER_SEAT + _LISTS_STORED_PER_SEAT * longest) * unit.room
    if unit.arena:  # It also notes answers, and what each move or `look` shows.
        each = 2 * each + 2 * len(unit.program.faces) * unit.room
    return each * unit.program.players if unit.has_together else 0


def _stack_words(unit: TranslationUnit) -> int:
    """Exact without recursion. With it, a guess that every call checks."""
    if unit.playouts:  # It keeps only the frame of a call that waits for a join.
        return max((unit.frames[n].size for n in unit.deferred_routines), default=1)
    running: set[int] = set()
    rows = max((len(table.ids) for table in unit.program.tables), default=0)
    frames = _RECURSIVE_FRAMES * unit.room + rows * (unit.room // 2)  # As for a flood fill.
    recursive = (n for n, pure in unit.wanted if not pure and unit.loops.is_recursive(n))
    widest = max((unit.frames[n].size for n in (*recursive, *unit.deferred_routines)), default=0)
    spare = min(limits.CALL_DEPTH, frames) * widest

    @cache
    def deepest(routine: int) -> int:
        code = unit.program.routines[routine].code
        called = {step.routine for step in code if isinstance(step, ins.Invoke)}
        called.update(
            unit.deferred_routines if any(isinstance(step, ins.Fork) for step in code) else ()
        )
        running.add(routine)
        below = max((spare if n in running else deepest(n) for n in sorted(called)), default=0)
        running.remove(routine)
        return unit.frames[routine].size + below

    return max(deepest(unit.program.setup), deepest(unit.program.main))


def _tables(unit: TranslationUnit) -> dict[str, list[int]]:
    program, layout = unit.program, unit.layout
    pieces, zones = range(len(program.faces)), list(enumerate(layout.zone_family))
    fields = [layout.piece_slots.get(piece, []) for piece in pieces]
    seats = (family.owner(zone, "player") for zone, family in zones)
    return {
        **knowledge.tables(unit),
        **(unit.sites.tables(unit.questions) if unit.sites else {}),
        "PIECE_KIND": layout.piece_table,
        "KIND_FACES": unit.kind_faces,
        "OWNED_ROWS": [len(kind.ids) * kind.owned for kind in program.tables],
        "HOMES": list(program.homes),
        "HOSTS_ZONES": [piece in layout.piece_zones for piece in pieces],
        "FIELDS_START": list(accumulate(map(len, fields), initial=0)),
        "FIELD_WORD": [unit.slot_words[slot] for own in fields for slot in own],
        "FIELD_IS_LIST": [layout.slot_family[slot].type.is_list for own in fields for slot in own],
        "ZONE_KIND": [family.type.table for family in layout.zone_family],
        "ZONE_START": _zone_starts(unit),
        "ZONE_STREAM": [unit.streams[key] for key in layout.zone_key],
        "ZONE_VIEWERS": layout.zone_viewers,
        "ZONE_SEAT": [NOBODY if seat is None else seat for seat in seats],
        "ZONE_OWNER": layout.zone_owner,
        "SLOT_OWNER": layout.slot_owner,
        "FRAME_WORDS": [frame.size for frame in unit.frames],
    }
