"""A designer's strategies: for each preference, a test of each kind of answer that it speaks of."""

from __future__ import annotations

import re
from typing import cast

from ruleengine.diagnostics import error, suggest
from ruleengine.document.nodes import Mapping, Node
from ruleengine.language import expressions, functions
from ruleengine.language.body import Body
from ruleengine.language.catalog import Catalog, Function, check_name, get, items, scalar
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Preference, Strategy
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER

_BOT_NAMES = ("human", "random", "greedy", "mcts", "never")
_NAMED = re.compile(r"(?<![.\w])\w+(?![\w(])")


def lower(catalog: Catalog) -> tuple[Strategy, ...]:
    steps = (step for routine in catalog.routines if routine for step in routine.code)
    asks = {step.id: step for step in steps if isinstance(step, ins.Ask)}
    found = []
    for key, node in catalog.section("strategies"):
        preferences = []
        with catalog.reporting():
            check_name(key.text, key.place)
            if key.text in _BOT_NAMES:
                raise error(key.place, f"`{key.text}` is a built-in bot", "choose another name")
        for preference in items(node):
            with catalog.reporting():
                preferences.append(_preference(catalog, cast(Mapping, preference), asks))
        found.append(Strategy(key.text, tuple(preferences)))
    return tuple(found)


def _preference(catalog: Catalog, node: Mapping, asks: dict[str, ins.Ask]) -> Preference:
    kind = next(key for key in ("prefer", "avoid", "most", "fewest") if key in node.entries)
    written, guard = scalar(node.entries[kind]), get(node, "if")
    if where := get(node, "question"):
        name = scalar(where).text
        known = [part for key in asks for part in (key, key.rpartition(".")[0] or key)]
        asks = {key: ask for key, ask in asks.items() if name in (key, key.rpartition(".")[0])}
        if not asks:
            raise error(where.place, f"no question or phase `{name}` asks", suggest(name, known))
    branches = [(ask.id, *entry) for ask in asks.values() for entry in enumerate(ask.branches)]
    answers = {branch.name for _, _, branch in branches}
    is_answer = kind in ("prefer", "avoid") and written.text in answers
    spoken = ("" if is_answer else written.text) + " " + (scalar(guard).text if guard else "")
    bound = set(re.findall(r"(?:for |[(\[])(\w+) in ", spoken))
    picks = {field.name for _, _, branch in branches for field in branch.fields}
    needed = picks & set(_NAMED.findall(spoken)) - bound
    if not is_answer and not needed:
        hint = suggest(written.text.split(".")[0].split()[0], sorted((answers | picks) - {""}))
        raise error(
            written.place, "this names no answer, and nothing that a question chooses", hint
        )
    tests: dict[str, dict[int, int]] = {}
    for question, number, branch in branches:
        is_named = not is_answer or branch.name == written.text
        if is_named and needed <= {field.name for field in branch.fields}:
            routine = _test(catalog, kind, None if is_answer else written, guard, branch)
            tests.setdefault(question, {})[number] = routine
    if not tests:
        raise error(written.place, f"no one answer has all of {', '.join(sorted(needed))}")
    return Preference(kind, tests)


def _test(
    catalog: Catalog, kind: str, written: Node | None, guard: Node | None, branch: ins.Branch
) -> int:
    """A pure routine of the player and the answer's fields. It is none if the `if` fails."""
    place = (written or guard or branch).place

    def build(body: Body) -> None:
        body.returns = BOOL if kind in ("prefer", "avoid") else NUMBER
        value: ex.Expr = ex.TRUE
        if written is not None:
            value = expressions.stepless(body, expressions.read(written), body.returns).expr
        if guard is not None:
            holds = expressions.stepless(body, expressions.read(guard), BOOL).expr
            value = ex.Either(holds, value, ex.Const(NONE))
        body.emit(ins.Return(body.origin(place), value))

    function = Function(
        "strategy", place, ("me", *(f.name for f in branch.fields)), build, kind="strategy"
    )
    return functions.rule(catalog, function, PLAYER, *(field.type for field in branch.fields))
