"""Writes the cache of a memoized routine.

The state counts the stores to each variable and the moves of each kind of piece. A cached result
holds while the counts of all that the routine reads stay the same.
"""

from __future__ import annotations

from ruleengine.program.ir.instructions import Memo
from ruleengine.program.ir.model import Program

_ARGUMENTS_CACHED = 32


def wrapper(program: Program, number: int, reads: Memo, capacity: int) -> str:
    """C for `pureN`, around `freshN`. A hit is charged the work that the first call cost."""
    routine = program.routines[number]
    gives_list = routine.returns is not None and routine.returns.is_list
    kind, room = ("List", ", int32_t *result") if gives_list else ("int32_t", "")
    parameter, argument, key = (
        (", int32_t l0", ", l0", "l0") if routine.parameters else ("", "", "0")
    )
    size = _ARGUMENTS_CACHED if routine.parameters else 1
    counters = [f"s->stores[{n}]" for n in sorted(reads.variables)]
    kinds = reads.located | {program.zones[zone].type.table for zone in reads.zones}
    counters += [f"s->moves[{n}]" for n in sorted(kinds)]
    changes = " + ".join(counters) or "0"
    result, into = (", result", ", is_kept ? memo->room : result") if gives_list else ("", "")
    return f"""
static struct Memo{number} {{
  uint64_t visit, changes; int64_t cost; {kind} value; int32_t room[{max(1, capacity)}];
}} memos{number}[{size}];

APART {kind} learn{number}(State *s, int depth{room}{parameter}) {{
  int is_kept = (uint32_t){key} < {size} && depth + {reads.height} <= CALL_DEPTH;
  struct Memo{number} *memo = memos{number} + (is_kept ? {key} : 0);
  int64_t before = s->work;
  {kind} value = fresh{number}(s, depth{into}{argument});
  if (is_kept) {{
    memo->visit = s->visit, memo->changes = {changes};
    memo->cost = before - s->work, memo->value = value;
  }}
  return value;
}}

__attribute__((always_inline))
static inline {kind} pure{number}(State *s, int depth{room}{parameter}) {{
  if ((uint32_t){key} < {size} && depth + {reads.height} <= CALL_DEPTH) {{
    const struct Memo{number} *memo = memos{number} + {key};
    if (memo->visit == s->visit && memo->changes == {changes} && can_skip(s, memo->cost)) {{
      spend(s, memo->cost);
      return memo->value;
    }}
  }}
  return learn{number}(s, depth{result}{argument});
}}"""
