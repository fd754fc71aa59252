"""A designer's strategies: for each preference, a test of each kind of answer that it speaks of."""

from __future__ import annotations

from typing import cast

from ruleengine.diagnostics import DefinitionError, error, suggestion
from ruleengine.document.nodes import Mapping
from ruleengine.document.readers import get, items, scalar
from ruleengine.i18n import joined, msg, problem
from ruleengine.language.lowering import functions, targets
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.reading import check_name, read_expression
from ruleengine.program.analysis.prompts import subjects_of
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Preference, PreferenceTest, Strategy
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.visitor import children

_NOT_ASKED = ("unknown-question", "unknown-answer")
_BOT_NAMES = ("human", "random", "greedy", "mcts", "never")


def lower(context: Context) -> tuple[Strategy, ...]:
    steps = (step for routine in context.program.routines if routine for step in routine.code)
    asks = {step.id: step for step in steps if isinstance(step, ins.Ask)}
    may_have_lost_questions = context.report.has_errors
    found = []
    for key, node in context.section("strategies"):
        preferences = []
        with context.report.recovering():
            check_name(key.text, key.place)
            if key.text in _BOT_NAMES:
                raise error(
                    key.place,
                    problem("built-in-name", "`{name}` is a built-in bot", name=key.text),
                    msg("choose another name"),
                )
        for preference in items(node):
            with context.report.recovering():
                try:
                    preferences.append(_preference(context, cast(Mapping, preference), asks))
                except DefinitionError as fault:
                    if not may_have_lost_questions or fault.diagnostics[0].code not in _NOT_ASKED:
                        raise
        found.append(Strategy(key.text, tuple(preferences)))
    return tuple(found)


def _preference(context: Context, node: Mapping, asks: dict[str, ins.Ask]) -> Preference:
    kind = next(key for key in ("prefer", "avoid", "most", "fewest") if key in node.entries)
    written, guard = scalar(node.entries[kind]), get(node, "if")
    if where := get(node, "question"):
        name = scalar(where).text
        known = [part for key in asks for part in (key, key.rpartition(".")[0] or key)]
        asks = {key: ask for key, ask in asks.items() if name in (key, key.rpartition(".")[0])}
        if not asks:
            raise error(
                where.place,
                problem("unknown-question", "no question or phase `{name}` asks", name=name),
                suggestion(name, known),
            )
    branches = [(ask, *entry) for ask in asks.values() for entry in enumerate(ask.branches)]
    answers = {branch.name for _, _, branch in branches}
    is_answer = kind in ("prefer", "avoid") and written.text in answers
    value = None if is_answer else read_expression(written)
    test = read_expression(guard) if guard else None
    named = {name for part in (value, test) if part for name in _free_names(part)}
    picks = {field.name for _, _, branch in branches for field in branch.fields}
    if is_answer:
        branches = [entry for entry in branches if entry[2].name == written.text]
    # A name that one of these answers chooses means that choice, and never what a prompt shows.
    chosen = {field.name for _, _, branch in branches for field in branch.fields}
    shown = {key: _shown(context, ask, chosen) for key, ask in asks.items()}
    nameable = picks.union(*shown.values())
    needed = nameable & named
    if not is_answer and not needed:
        hint = suggestion(
            min(_free_names(value) if value else (), default=written.text),
            sorted((answers | nameable) - {""}),
        )
        raise error(
            written.place,
            problem("unknown-answer", "this names no answer, and nothing that a question chooses"),
            hint,
        )
    tests: dict[str, dict[int, PreferenceTest]] = {}
    for ask, number, branch in branches:
        # To prefer or avoid what a prompt shows is to speak of the answers that use it.
        subjects = shown[ask.id] if is_answer or not branch.declines else {}
        if needed <= {field.name for field in branch.fields}.union(subjects):
            read = {name: subjects[name] for name in sorted(needed & subjects.keys())}
            routine = _test(context, kind, value, test, ask, branch, read)
            fields = enumerate(branch.fields)
            pieces = tuple(n for n, f in fields if f.type.base == "piece" and f.name in needed)
            tests.setdefault(ask.id, {})[number] = PreferenceTest(routine, tuple(read), pieces)
    if not tests:
        raise error(
            written.place,
            problem(
                "unknown-answer", "no one answer has all of {names}", names=joined(sorted(needed))
            ),
        )
    return Preference(kind, tests)


def _shown(context: Context, ask: ins.Ask, taken: set[str]) -> dict[str, Type]:
    """The names that the question's prompt gives to a strategy, but for any that mean more."""
    symbols = context.symbols
    return {
        name: subject.type
        for subject, _ in subjects_of(ask)
        for name in subject.names
        if not (name in taken or name == "me" or name in symbols.words)
        and not (symbols.is_global(name) or name in symbols.functions)
    }


def _test(
    context: Context,
    kind: str,
    written: sx.Syntax | None,
    guard: sx.Syntax | None,
    ask: ins.Ask,
    branch: ins.Branch,
    subjects: dict[str, Type],
) -> int:
    """The routine of a `PreferenceTest`. It gives none if the `if` fails."""
    place = part.at.scalar.place if (part := written or guard) else branch.place

    def build(body: Body) -> None:
        body.returns = BOOL if kind in ("prefer", "avoid") else NUMBER
        targets.name_as_chosen(body, ask, branch)
        value: ex.Expr = ex.TRUE
        if written is not None:
            value = body.stepless(written, body.returns).expr
        if guard is not None:
            holds = body.stepless(guard, BOOL).expr
            value = ex.Either(holds, value, ex.Const(NONE, body.returns.maybe))
            body.returns = body.returns.maybe
        body.emit(ins.Return(body.origin(place), value))

    names = ("me", *(field.name for field in branch.fields), *subjects)
    types = (PLAYER, *(field.type for field in branch.fields), *subjects.values())
    function = Generated("strategy", place, names, build=build, kind="strategy")
    return functions.rule(context, function, *types)


def _free_names(node: sx.SyntaxNode) -> set[str]:
    """The names that an expression reads from outside: not members, functions or its own `for`s."""
    match node:
        case sx.Name():
            return {node.name}
        case sx.Member():
            return _free_names(node.owner)
    parts = (
        node.arguments
        if isinstance(node, sx.Call) and isinstance(node.callee, sx.Name)
        else children(node)
    )
    clauses = node.clauses if isinstance(node, sx.Comprehension) else ()
    if isinstance(node, sx.Conditional) and (clause := sx.as_clause(node)):
        clauses = (clause,)
    return {name for part in parts for name in _free_names(part)} - {c.name.name for c in clauses}
