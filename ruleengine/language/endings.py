"""How a game ends: who wins, the scores, the metrics, and the invariants on the way."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ruleengine.diagnostics import Place, error, suggest
from ruleengine.document.nodes import Node, Scalar
from ruleengine.i18n import problem
from ruleengine.language import expressions, families, functions, names, texts
from ruleengine.language.body import Body
from ruleengine.language.catalog import (
    Catalog,
    Function,
    Typed,
    check_name,
    entries,
    get,
    items,
    scalar,
    text_at,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Claim
from ruleengine.program.ir.origins import RoutineKind
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx


def _rule(catalog: Catalog, key: str, make: Callable[[], Function], *types: Type) -> int:
    if key not in catalog.rules:
        catalog.rules[key] = make()
    return functions.rule(catalog, catalog.rules[key], *types)


def _for_each_player(body: Body, value: Callable[[ex.Expr], ex.Expr], place: Place) -> ex.Expr:
    seat = body.local(PLAYER)
    everyone = ex.Const(tuple(range(body.catalog.players)), PLAYER.listed)
    return ex.Fold("list", everyone, seat.slot, None, value(seat), place)


def _per_player(catalog: Catalog, key: str, node: Node, kind: RoutineKind) -> int:
    return _rule(catalog, key, lambda: functions.reader(key, node, NUMBER, "p", kind=kind), PLAYER)


def declare(catalog: Catalog) -> None:
    """Rules may call the game's `score` as a function. A `player.score` is the default."""
    node = catalog.root.entries.get("score")
    variable = catalog.families.get((PLAYER, "score"))
    if node is not None:
        catalog.rules["score"] = functions.reader("score", node, NUMBER, "p", kind="score")
        catalog.rules["score"].event = "" if "score" in catalog.functions else "score"
    elif variable is not None and variable[1].type == NUMBER and len(variable[1].axes) == 1:
        index, family = variable
        catalog.used.add((PLAYER, "score"))

        def build(body: Body) -> None:
            body.returns = NUMBER
            address = names.address(family, [body.parameters[0].expr])
            body.emit(ins.Return(body.origin(family.place), ex.Load(index, address, NUMBER)))

        catalog.rules["score"] = Function("score", family.place, ("p",), build, kind="score")
    if "score" in catalog.rules:
        catalog.functions.setdefault("score", catalog.rules["score"])
    for key, _ in catalog.section("endings"):
        with catalog.reporting():
            check_name(key.text, key.place)
            catalog.endings[key.text] = len(catalog.endings)


def score_routine(catalog: Catalog, ending: Node | None = None, name: str = "") -> int | None:
    if own := get(ending, "score"):
        return _per_player(catalog, f"{name}.score", own, "score")
    if "score" in catalog.rules:
        return functions.rule(catalog, catalog.rules["score"], PLAYER)
    return None


def lead_routine(catalog: Catalog) -> int | None:
    """From `lead`, or else from what every ending ranks by first, which may be the score."""
    firsts = {
        (word.text, scalar(key).text): key
        for _, ending in catalog.section("endings")
        for rank in items(get(ending, "rank"))[:1]
        for word, key in entries(rank)
    }
    sign, place = 1, catalog.root.place
    if node := catalog.root.entries.get("lead"):
        standing = _per_player(catalog, "lead", node, "lead")
    elif len(firsts) == 1:
        (((word, _), node),) = firsts.items()
        sign, standing = -1 if word == "fewest" else 1, _per_player(catalog, "lead", node, "lead")
    elif not firsts and (score := score_routine(catalog)) is not None:
        standing = score
    else:
        return None

    def signed(seat: ex.Expr) -> ex.Expr:
        return ex.Arithmetic("*", ex.Const(sign), ex.Call(standing, (seat,), place, NUMBER), place)

    def build(body: Body) -> None:
        body.returns = NUMBER.listed
        body.emit(ins.Return(body.origin(place), _for_each_player(body, signed, place)))

    return _rule(catalog, "standings", lambda: Function("lead", place, (), build, kind="lead"))


def _declared(catalog: Catalog, name: str, place: Place) -> Node:
    node = get(catalog.root.entries.get("endings"), name)
    if node is None:
        hint = suggest(name, [key.text for key, _ in catalog.section("endings")])
        raise error(place, f"unknown ending `{name}`", hint or "declare it under `endings`")
    catalog.used_endings.add(name)
    return node


def winners(body: Body, name: str, place: Place) -> Typed:
    """Who would win if the game ended that way now."""
    return Typed(
        _winners(body.catalog, name, _declared(body.catalog, name, place), place), PLAYER.listed
    )


def _winners(catalog: Catalog, name: str, node: Node | None, place: Place) -> ex.Expr:
    at = node.place if node else place

    def build(body: Body) -> None:
        body.returns = PLAYER.listed
        among, ranks = get(node, "among"), items(get(node, "rank"))
        seat = body.bind("p", PLAYER)
        left = body.store(Typed(_among(body, among, seat, at), PLAYER.listed), at)
        keys: list[tuple[ex.FoldOp, ex.Expr, Place]] = []
        for word, key in (entry for rank in ranks for entry in entries(rank)):
            with catalog.reporting():
                number = expressions.stepless(body, expressions.read(key), NUMBER).expr
                keys.append(("max" if word.text == "most" else "min", number, key.place))
        if among is None and not ranks:
            score = score_routine(catalog, node, name)
            if score is None:
                body.emit(ins.Return(body.origin(at), ex.Const((), PLAYER.listed)))
                return
            keys.append(("max", ex.Call(score, (body.read(seat),), at, NUMBER), at))
        for op, number, where in keys:
            best = body.store(
                Typed(ex.Fold(op, left, seat, None, number, where), NUMBER.maybe), where
            )
            tied = ex.Fold(
                "list", left, seat, ex.Compare("==", number, best), body.read(seat), where
            )
            body.emit(ins.SetLocal(body.origin(where), left.slot, tied))
        body.emit(ins.Return(body.origin(at), left))

    return ex.Call(
        _rule(catalog, f"{name}.winners", lambda: Function(name, at, (), build, kind="winners")),
        (),
        place,
        PLAYER.listed,
    )


def _among(body: Body, node: Node | None, seat: int, place: Place) -> ex.Expr:
    """A condition on `p`, or the players themselves."""
    everyone = ex.Const(tuple(range(body.catalog.players)), PLAYER.listed)
    if node is None:
        return everyone
    syntax = expressions.read(node)
    with body.aside():
        found = expressions.stepless(body, syntax).type
    if found.base == "player" and (found.is_list or not isinstance(syntax, sx.Member)):
        listed = ex.Position(body.read(seat), names.players(body, syntax))
        test: ex.Expr = ex.Compare(">", listed, ex.Const(0))
    else:
        test = expressions.stepless(body, syntax, BOOL).expr
    return ex.Fold("list", everyone, seat, test, body.read(seat), node.place)


def end(body: Body, name: str, place: Place) -> None:
    node = _declared(body.catalog, name, place)
    _finish(body, name, node, _winners(body.catalog, name, node, place), place)


def win(body: Body, players: ex.Expr, place: Place) -> None:
    body.catalog.used_endings.add("win")
    seat = body.local(PLAYER)
    everyone = ex.Const(tuple(range(body.catalog.players)), PLAYER.listed)
    listed = ex.Compare(">", ex.Position(seat, players), ex.Const(0))
    in_order = ex.Fold("list", everyone, seat.slot, listed, seat, place)
    _finish(body, "win", get(body.catalog.root.entries.get("endings"), "win"), in_order, place)


def run_out(body: Body, place: Place) -> None:
    """When the steps of `play` are over, the one ending that no step names applies."""
    catalog = body.catalog
    declared = [key.text for key, _ in catalog.section("endings")]
    spare = [name for name in declared if name not in catalog.used_endings]
    if len(spare) == 1:
        end(body, spare[0], place)
    elif not set(declared) - {"win"}:
        name = "end" if "score" in catalog.rules else "draw"
        _finish(body, name, None, _winners(catalog, name, None, place), place)
    else:
        message = "the steps of `play` ran out before any `end` step was reached"
        body.emit(ins.Assert(body.origin(place), ex.FALSE, message))


def _finish(body: Body, name: str, node: Node | None, who: ex.Expr, place: Place) -> None:
    catalog = body.catalog
    catalog.used_texts.add(name)
    check_invariants(body, "end")
    won = body.store(Typed(who, PLAYER.listed), place)
    if say := get(node, "say"):
        outer, body.scopes = body.scopes, [{"winners": Typed(won, PLAYER.listed)}]
        with catalog.reporting():
            body.emit(ins.Say(body.origin(say.place, "action"), texts.phrase(body, say)))
        body.scopes = outer
    score = score_routine(catalog, node, name)
    if score is None:
        scores = _for_each_player(body, lambda seat: _net_result(catalog, won, seat), place)
    else:
        scores = _for_each_player(body, lambda seat: ex.Call(score, (seat,), place, NUMBER), place)
    payoffs = None
    if payoff := catalog.root.entries.get("payoff"):
        if text_at(catalog.root, "payoff") == "score":
            payoffs = scores
        else:
            routine = _per_player(catalog, "payoff", payoff, "payoff")
            payoffs = _for_each_player(
                body, lambda seat: ex.Call(routine, (seat,), place, NUMBER), place
            )
    index = catalog.endings.setdefault(name, len(catalog.endings))
    body.emit(ins.End(body.origin(place, "action"), index, won, scores, payoffs, _metrics(catalog)))


def _net_result(catalog: Catalog, won: ex.Expr, seat: ex.Expr) -> ex.Expr:
    """With no score: 1 for a win and -1 for a loss, or 0 for all if nobody beat anybody."""
    level = ex.Position(
        ex.Length(won),
        ex.Const((0, catalog.players) if catalog.players > 1 else (0,), NUMBER.listed),
    )
    result = ex.Either(
        ex.Compare(">", ex.Position(seat, won), ex.Const(0)), ex.Const(1), ex.Const(-1)
    )
    return ex.Either(ex.Compare(">", level, ex.Const(0)), ex.Const(0), result)


def _metrics(catalog: Catalog) -> tuple[ex.Expr, ...]:
    found: list[ex.Expr] = []
    for key, node in catalog.section("metrics"):
        with catalog.reporting():
            check_name(key.text, key.place)
            if not families.is_counter(node):
                found.append(ex.Call(_metric(catalog, key.text, node), (), key.place, NUMBER))
            elif entry := catalog.families.get((None, key.text)):
                found.append(ex.Load(entry[0], ex.Const(entry[1].base), NUMBER))
    return tuple(found)


def _metric(catalog: Catalog, name: str, node: Node) -> int:
    def build(body: Body) -> None:
        syntax = expressions.read(node)
        found = expressions.stepless(body, syntax)
        if found.type == BOOL:
            value: ex.Expr = ex.Either(found.expr, ex.Const(1), ex.Const(0))
        else:
            value = expressions.stepless(body, syntax, NUMBER).expr
        body.returns = NUMBER
        body.emit(ins.Return(body.origin(node.place), value))

    return _rule(
        catalog, f"metric {name}", lambda: Function(name, node.place, (), build, kind="metric")
    )


def claims(catalog: Catalog, section: str) -> tuple[Claim, ...]:
    found = []
    for key, node in catalog.section(section):
        test = get(node, "holds") or (Scalar(True, node.place) if get(node, "ending") else node)
        with catalog.reporting():
            make = partial(functions.reader, key.text, test, BOOL, kind="claim")
            routine = _rule(catalog, f"{section} {key.text}", make)
            found.append(Claim(key.text, test.place, routine, _claimed_ending(catalog, node)))
    return tuple(found)


def _claimed_ending(catalog: Catalog, claim: Node) -> int | None:
    named = get(claim, "ending")
    if not isinstance(named, Scalar):
        return None
    if named.text not in catalog.endings:
        hint = suggest(named.text, catalog.endings)
        raise error(named.place, f"unknown ending `{named.text}`", hint)
    return catalog.endings[named.text]


def check_invariants(body: Body, after: str) -> None:
    """Tests those that hold after this phase. Those for the end are tested in every game."""
    catalog = body.catalog
    section = catalog.root.entries.get("invariants")
    for claim in claims(catalog, "invariants"):
        if text_at(get(section, claim.text), "after") in (None, after):
            test = ex.Call(claim.routine, (), claim.place, BOOL)
            body.emit(
                ins.Assert(
                    body.origin(claim.place),
                    test,
                    problem(
                        "broken-invariant",
                        "the invariant `{sentence}` is false",
                        sentence=claim.text,
                    ),
                    thorough=after != "end",
                    invariant=claim.text,
                )
            )


def check_sections(catalog: Catalog) -> None:
    """Checks the endings and invariants that no step led to."""
    phases = [name for name, function in catalog.functions.items() if function.is_phase]
    for _, node in catalog.section("invariants"):
        after = text_at(node, "after")
        if after is not None and after not in (*phases, "end", *catalog.faulty):
            with catalog.reporting():
                place = (get(node, "after") or node).place
                raise error(place, f"unknown phase `{after}`", suggest(after, [*phases, "end"]))
    for key, _ in catalog.section("endings"):
        if key.text not in catalog.used_endings:
            catalog.warn(key.place, f"no step ends the game with `{key.text}`")
        with catalog.reporting():
            end(Body(catalog, key.text, key.place), key.text, key.place)
