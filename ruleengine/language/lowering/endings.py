"""How a game ends: who wins, the scores, the metrics, and the invariants on the way."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from ruleengine.diagnostics import Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries, get, items, text_at
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import functions, keys, texts
from ruleengine.language.lowering.body import Body, Context, Generated, Lowered
from ruleengine.language.lowering.coercion import as_players, coerce, truth
from ruleengine.language.reading import check_name, read_expression
from ruleengine.language.symbols.entries import Function, Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Claim
from ruleengine.program.ir.origins import RoutineKind
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx


def _rule(context: Context, key: Hashable, make: Callable[[], Function], *types: Type) -> int:
    return functions.rule(context, context.generated(key, make), *types)


def for_each_player(body: Body, value: Callable[[ex.Expr], ex.Expr], place: Place) -> ex.Expr:
    seat = body.local(PLAYER)
    return ex.Fold("list", body.context.everyone, seat.slot, None, value(seat), place)


def per_player(context: Context, name: str, node: Node, kind: RoutineKind) -> int:
    return _rule(
        context, (kind, name), lambda: functions.reader(name, node, NUMBER, "p", kind=kind), PLAYER
    )


def score_reader(name: str, node: Node) -> Function:
    """A score is one expression, or named parts that are added up."""
    if not isinstance(node, Mapping):
        return functions.reader(name, node, NUMBER, "p", kind="score")

    def build(body: Body) -> None:
        first, *others = (read_expression(part) for _, part in entries(node))
        total = body.stepless(first, NUMBER).expr
        for part in others:
            op, term = "+", part
            if isinstance(part, sx.Unary) and part.op == "-":
                op, term = "-", part.operand
            total = ex.Arithmetic(op, total, body.stepless(term, NUMBER).expr, part.at.place)
        functions.give(body, Typed(total, NUMBER), first.at)

    return Generated(name, node.place, ("p",), build=build, kind="score")


def rankings(ending: Node | None) -> Iterator[tuple[Scalar, Node, Node | None]]:
    """For each entry of `rank`: its `most` or `fewest`, its expression, and its name."""
    for rank in items(get(ending, "rank")):
        for word, key in entries(rank):
            if word.text != "name":
                yield word, key, get(rank, "name")


def score_routine(context: Context, ending: Node | None = None, name: str = "") -> int | None:
    if own := get(ending, "score"):
        called = f"{name}.score"
        return _rule(context, ("score", called), lambda: score_reader(called, own), PLAYER)
    if context.symbols.score:
        return functions.rule(context, context.symbols.score, PLAYER)
    return None


def _declared(context: Context, name: str, place: Place) -> Node:
    node = get(context.root.entries.get("endings"), name)
    if node is None:
        near = suggestion(name, [key.text for key, _ in context.section("endings")])
        raise error(
            place,
            problem("unknown-ending", "unknown ending `{name}`", name=name),
            near or msg("declare it under `endings`"),
        )
    context.symbols.used_endings.add(name)
    return node


def winners(body: Body, name: str, place: Place) -> Typed:
    """Who would win if the game ended that way now."""
    return Typed(
        _winners(body.context, name, _declared(body.context, name, place), place), PLAYER.listed
    )


def _winners(context: Context, name: str, node: Node | None, place: Place) -> ex.Expr:
    at = node.place if node else place

    def build(body: Body) -> None:
        body.returns = PLAYER.listed
        among, ranks = get(node, "among"), items(get(node, "rank"))
        seat = body.bind("p", PLAYER)
        left = body.store(Typed(_among(body, among, seat), PLAYER.listed), at)
        criteria: list[tuple[ex.FoldOp, Typed, Place]] = []
        for word, key, _ in rankings(node):
            with context.report.recovering():
                value = keys.of_ranking(body, read_expression(key))
                criteria.append(("max" if word.text == "most" else "min", value, key.place))
        if among is None and not ranks:
            score = score_routine(context, node, name)
            if score is None:
                body.emit(ins.Return(body.origin(at), ex.Const((), PLAYER.listed)))
                return
            criteria.append(("max", typed(ex.Call(score, (body.read(seat),), at, NUMBER)), at))
        for op, value, where in criteria:
            _keep_best(body, left, seat, op, value, where)
        body.emit(ins.Return(body.origin(at), left))

    return ex.Call(
        _rule(
            context, ("winners", name), lambda: Generated(name, at, (), build=build, kind="winners")
        ),
        (),
        place,
        PLAYER.listed,
    )


def _among(body: Body, node: Node | None, seat: int) -> ex.Expr:
    """The players who can win, from a condition on `p` or from the players themselves."""
    if node is None:
        return body.context.everyone
    return ex.Fold(
        "list",
        body.context.everyone,
        seat,
        among_test(body, node, seat),
        body.read(seat),
        node.place,
    )


def among_test(body: Body, node: Node, seat: int) -> ex.Expr:
    """Whether the player in the local `seat` can win."""
    syntax = read_expression(node)
    found = body.stepless(syntax)
    if found.type.base == "player" and (found.type.is_list or not isinstance(syntax, sx.Member)):
        test = contains(as_players(body, Lowered(syntax.at, syntax, found)), body.read(seat))
    elif isinstance(syntax, sx.Binary) and syntax.op == "or":
        test = body.stepless(syntax, BOOL).expr  # As a value, `or` would read its zones in order.
    else:
        test = truth(body, found, syntax.at)
    return test


def _keep_best(
    body: Body, left: ex.Local, seat: int, op: ex.FoldOp, key: Typed, place: Place
) -> None:
    """Narrows the players in `left` to those with the highest, or the lowest, key."""
    if key.type.is_list:
        each = keys.ranks(left, seat, key, place)
    else:
        each = ex.Fold("list", left, seat, None, key.expr, place)
    values = body.store(Typed(each, NUMBER.listed), place)
    number, index = body.local(NUMBER), body.local(NUMBER)
    best = body.store(typed(ex.Fold(op, values, number.slot, None, number, place)), place)
    positions = ex.Range(ex.Const(1), ex.Length(left), place)
    is_best = ex.Compare("==", ex.Item(values, index), best)
    tied = ex.Fold("list", positions, index.slot, is_best, ex.Item(left, index), place)
    body.emit(ins.SetLocal(body.origin(place), left.slot, tied))


def end(body: Body, name: str, place: Place) -> None:
    node = _declared(body.context, name, place)
    _finish(body, name, node, _winners(body.context, name, node, place), place)


def win(body: Body, players: ex.Expr, place: Place) -> None:
    body.symbols.used_endings.add("win")
    seat = body.local(PLAYER)

    def in_seat_order(named: Typed) -> ex.Expr:
        listed = contains(named.expr, seat)
        return ex.Fold("list", body.context.everyone, seat.slot, listed, seat, place)

    who = body.once(Typed(players, PLAYER.listed), in_seat_order)
    _finish(body, "win", get(body.context.root.entries.get("endings"), "win"), who, place)


def run_out(body: Body, place: Place) -> None:
    """When the steps of `play` are over, the one ending that no step names applies."""
    context = body.context
    declared = [key.text for key, _ in context.section("endings")]
    spare = [name for name in declared if name not in context.symbols.used_endings]
    if len(spare) == 1:
        end(body, spare[0], place)
    elif not set(declared) - {"win"}:
        name = "end" if context.symbols.score else "draw"
        _finish(body, name, None, _winners(context, name, None, place), place)
    else:
        message = problem(
            "no-ending-reached", "the steps of `play` ran out before any `end` step was reached"
        )
        body.emit(ins.Assert(body.origin(place), ex.FALSE, message))


def _finish(body: Body, name: str, node: Node | None, who: ex.Expr, place: Place) -> None:
    context = body.context
    context.symbols.used_texts.add(name)
    check_invariants(body, "end")
    won = body.store(Typed(who, PLAYER.listed), place)
    if say := get(node, "say"):
        outer, body.scopes = body.scopes, [{"winners": Typed(won, PLAYER.listed)}]
        with context.report.recovering():
            body.emit(ins.Say(body.action(say.place), texts.phrase(body, say)))
        body.scopes = outer
    score = score_routine(context, node, name)
    if score is None:
        scores = for_each_player(body, lambda seat: _net_result(context, won, seat), place)
    else:
        scores = for_each_player(body, lambda seat: ex.Call(score, (seat,), place, NUMBER), place)
    payoffs = None
    if payoff := context.root.entries.get("payoff"):
        if text_at(context.root, "payoff") == "score":
            payoffs = scores
        else:
            routine = per_player(context, "payoff", payoff, "payoff")
            payoffs = for_each_player(
                body, lambda seat: ex.Call(routine, (seat,), place, NUMBER), place
            )
    index = context.program.endings.setdefault(name, len(context.program.endings))
    body.emit(ins.End(body.action(place), index, won, scores, payoffs, _metrics(context)))


def _net_result(context: Context, won: ex.Expr, seat: ex.Expr) -> ex.Expr:
    """With no score: 1 for a win and -1 for a loss, or 0 for all if nobody beat anybody."""
    level = ex.Position(
        ex.Length(won),
        ex.Const((0, context.players) if context.players > 1 else (0,), NUMBER.listed),
    )
    result = ex.Either(contains(won, seat), ex.Const(1), ex.Const(-1))
    return ex.Either(ex.Compare(">", level, ex.Const(0)), ex.Const(0), result)


def _metrics(context: Context) -> tuple[ex.Expr, ...]:
    found: list[ex.Expr] = []
    for key, node in context.section("metrics"):
        with context.report.recovering():
            check_name(key.text, key.place)
            if not is_counter(node):
                found.append(ex.Call(_metric(context, key.text, node), (), key.place, NUMBER))
            elif entry := context.symbols.families.get((None, key.text)):
                found.append(ex.Load(entry[0], ex.Const(entry[1].base), NUMBER))
    return tuple(found)


def _metric(context: Context, name: str, node: Node) -> int:
    def build(body: Body) -> None:
        syntax = read_expression(node)
        found = body.stepless(syntax)
        if found.type == BOOL:
            value: ex.Expr = ex.Either(found.expr, ex.Const(1), ex.Const(0))
        else:
            value = coerce(body, found, NUMBER, syntax.at).expr
        body.returns = NUMBER
        body.emit(ins.Return(body.origin(node.place), value))

    return _rule(
        context,
        ("metric", name),
        lambda: Generated(name, node.place, (), build=build, kind="metric"),
    )


def claims(context: Context, section: str) -> tuple[Claim, ...]:
    found = []
    for key, node in context.section(section):
        test = get(node, "holds") or (Scalar(True, node.place) if get(node, "ending") else node)
        with context.report.recovering():
            make = partial(functions.reader, key.text, test, BOOL, kind="claim")
            routine = _rule(context, (section, key.text), make)
            found.append(Claim(key.text, test.place, routine, _claimed_ending(context, node)))
    return tuple(found)


def _claimed_ending(context: Context, claim: Node) -> int | None:
    named = get(claim, "ending")
    if not isinstance(named, Scalar):
        return None
    if named.text not in context.program.endings:
        if context.report.failures and named.text in ("win", "end", "draw"):
            raise Reported  # The step that gives this ending may be the faulty one.
        hint = suggestion(named.text, context.program.endings)
        raise error(
            named.place, problem("unknown-ending", "unknown ending `{name}`", name=named.text), hint
        )
    return context.program.endings[named.text]


def check_invariants(body: Body, after: str) -> None:
    """Tests those that hold after this phase. Those for the end are tested in every game."""
    context = body.context
    section = context.root.entries.get("invariants")
    for claim in claims(context, "invariants"):
        if text_at(get(section, claim.text), "after") in (None, after):
            test = ex.Call(claim.routine, (), claim.place, BOOL)
            message = problem(
                "broken-invariant", "the invariant `{sentence}` is false", sentence=claim.text
            )
            origin, thorough = body.origin(claim.place), after != "end"
            body.emit(ins.Assert(origin, test, message, thorough=thorough, invariant=claim.text))


def is_counter(metric: Node) -> bool:
    return isinstance(metric, Scalar) and metric.text == "0"
