"""Writes the cache of a memoized routine.

The state counts the stores to each variable and the moves of each kind of piece. A cached result
holds while the counts of all that the routine reads stay the same.
"""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from ruleengine.program.ir.instructions import Memo
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import Type

_NUMBERS_CACHED = 32
_MOST_ENTRIES = 1024
_MOST_WORDS = 100_000
_HASH_BITS = 9


class _Entries(NamedTuple):
    """C that finds the entry for the arguments."""

    size: int
    chosen: str
    exists: str = "1"
    is_shared: bool = False
    """Other arguments may have the same entry, so it notes which it is for."""


def _entries(program: Program, parameters: tuple[Type, ...], capacity: int) -> _Entries:
    """Lists never share an entry, since one may still be in use while another is worked out."""
    sizes = [_values(program, type_) for type_ in parameters]
    names = [f"(uint32_t)l{slot}" for slot in range(len(sizes))]
    is_open = len(sizes) > 1 and any(type_.base == "number" for type_ in parameters)
    if not capacity and (is_open or prod(sizes) > _MOST_ENTRIES):
        mixed = "0"
        for name in names:
            mixed = f"({mixed} + {name}) * 0x9E3779B1u"
        return _Entries(1 << _HASH_BITS, f"({mixed} >> {32 - _HASH_BITS})", is_shared=True)
    size = max(1, min(prod(sizes), _MOST_ENTRIES, _MOST_WORDS // max(1, capacity)))
    index = " + ".join(f"{name} * {prod(sizes[:n])}u" for n, name in enumerate(names)) or "0"
    tests = [f"{name} < {count}" for name, count in zip(names, sizes, strict=True)]
    return _Entries(size, f"({index})", " && ".join([*tests, f"{index} < {size}"]))


def _values(program: Program, type_: Type) -> int:
    if type_.base == "row":
        return len(program.tables[type_.table].ids)
    sizes = {"bool": 2, "player": program.players, "piece": len(program.faces)}
    return sizes.get(type_.base, _NUMBERS_CACHED)


def wrapper(program: Program, number: int, reads: Memo, capacity: int, is_counted: bool) -> str:
    """C for `pureN`, around `freshN`. If work `is_counted`, a hit costs what the first call did."""
    routine = program.routines[number]
    gives_list = routine.returns is not None and routine.returns.is_list
    kind, room = ("List", ", int32_t *result") if gives_list else ("int32_t", "")
    slots, capacity = range(routine.parameters), max(1, capacity) * gives_list
    parameters, arguments = ("".join(f", {t}l{n}" for n in slots) for t in ("int32_t ", ""))
    entries = _entries(program, routine.locals[: routine.parameters], capacity)
    keys = slots if entries.is_shared else ()
    counters = [f"s->stores[{n}]" for n in sorted(reads.variables)]
    kinds = reads.located | {program.zones[zone].type.table for zone in reads.zones}
    counters += [f"s->moves[{n}]" for n in sorted(kinds)]
    changes = " + ".join(["s->visit", *counters])
    is_current = f"memo->changes == {changes}"
    is_current += "".join(f" && memo->l{n} == l{n}" for n in keys)
    fits, counts = f"(IS_SHALLOW || depth + {reads.height} <= CALL_DEPTH)", int(is_counted)
    result, into = (", result", ", is_kept ? memo->room : result") if gives_list else ("", "")
    return f"""
static struct Memo{number} {{
  uint64_t changes; int64_t cost; {kind} value;
  int32_t {"".join(f"l{n}, " for n in keys)}room[{max(1, capacity)} + PLAYOUTS * SLACK];
}} memos{number}[{entries.size}];

APART {kind} learn{number}(State *s, int depth{room}{parameters}) {{
  int is_kept = !(HAS_TRIES && s->tries) && {entries.exists} && {fits};
  struct Memo{number} *memo = memos{number} + (is_kept ? {entries.chosen} : 0);
  int64_t before = s->work;
  {kind} value = fresh{number}(s, depth{into}{arguments});
  if (is_kept) {{
    memo->changes = {changes};
    memo->value = value;
    if ({counts}) memo->cost = before - s->work;
    {"".join(f"memo->l{n} = l{n}; " for n in keys)}
  }}
  return value;
}}

__attribute__((always_inline))
static inline {kind} pure{number}(State *s, int depth{room}{parameters}) {{
  if ({entries.exists} && {fits}) {{
    const struct Memo{number} *memo = memos{number} + {entries.chosen};
    if ({is_current} && (!{counts} || can_skip(s, memo->cost))) {{
      if ({counts}) spend(s, memo->cost);
      return memo->value;
    }}
  }}
  return learn{number}(s, depth{result}{arguments});
}}"""
