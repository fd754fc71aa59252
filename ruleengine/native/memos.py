"""Remembers what a pure routine gave, until something that it reads changes.

Rules call the same function again and again, and a designer should not have to name its result.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ruleengine.program import expressions as ex
from ruleengine.program.model import Program

_ARGUMENTS_REMEMBERED = 32


class Reads(NamedTuple):
    variables: frozenset[int]
    kinds: frozenset[int]
    """The kinds of piece whose zones it looks at."""
    has_loop: bool
    height: int


def worth_remembering(program: Program) -> dict[int, Reads]:
    """Routines with a loop, several callers, no recursion and at most one simple argument."""
    parts = [[part for step in r.code for part in ex.walk(step)] for r in program.routines]
    callers = Counter(part.routine for own in parts for part in own if isinstance(part, ex.Call))
    known: dict[int, Reads | None] = {}

    def reads(number: int) -> Reads | None:
        if number not in known:
            known[number], own = None, parts[number]
            found = [reads(part.routine) for part in own if isinstance(part, ex.Call)]
            if len(called := [each for each in found if each]) == len(found):
                variables = frozenset(part.variable for part in own if isinstance(part, ex.Load))
                kinds = frozenset(
                    p.table for p in own if isinstance(p, ex.Contents | ex.Top | ex.Where)
                )
                known[number] = Reads(
                    variables.union(*(each.variables for each in called)),
                    kinds.union(*(each.kinds for each in called)),
                    any(isinstance(p, ex.Fold) for p in own) or any(c.has_loop for c in called),
                    1 + max((each.height for each in called), default=0),
                )
        return known[number]

    chosen = {}
    for number, count in callers.items():
        parameters = program.routines[number].locals[: program.routines[number].parameters]
        is_simple = len(parameters) <= 1 and not any(type_.is_list for type_ in parameters)
        if count > 1 and is_simple and (read := reads(number)) and read.has_loop:
            chosen[number] = read
    return chosen


def wrapper(program: Program, number: int, reads: Reads, capacity: int) -> str:
    """C for `pureN`, around `freshN`. A hit is charged the work that the first call cost."""
    routine = program.routines[number]
    gives_list = routine.returns is not None and routine.returns.is_list
    kind, room = ("List", ", int32_t *result") if gives_list else ("int32_t", "")
    parameter, argument, key = (
        (", int32_t l0", ", l0", "l0") if routine.parameters else ("", "", "0")
    )
    size = _ARGUMENTS_REMEMBERED if routine.parameters else 1
    dates = [f"s->stores[{n}]" for n in sorted(reads.variables)]
    dates += [f"s->moves[{n}]" for n in sorted(reads.kinds)]
    changes = " + ".join(dates) or "0"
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
    if (memo->visit == s->visit && memo->changes == {changes}) {{
      spend(s, memo->cost);
      return memo->value;
    }}
  }}
  return learn{number}(s, depth{result}{argument});
}}"""
