"""The `score`, `lead`, `endings` and `invariants` sections."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from ruleengine.diagnostics import DefinitionError, error, suggestion
from ruleengine.document.nodes import Node
from ruleengine.document.readers import get, scalar, text_at
from ruleengine.i18n import problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import keys, variables
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.lowering.endings import (
    end,
    for_each_player,
    per_player,
    rankings,
    score_reader,
    score_routine,
)
from ruleengine.language.lowering.functions import rule
from ruleengine.language.reading import check_name, read_expression
from ruleengine.language.symbols.entries import Event
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, PLAYER

_RULES_OF_AN_ENDING = ("among", "rank", "score", "say")


def declare(context: Context) -> None:
    """Rules may call the game's `score` as a function. A `player.score` is the default."""
    node = context.root.entries.get("score")
    variable = context.symbols.families.get((PLAYER, "score"))
    if node is not None:
        score = context.symbols.score = score_reader("score", node)
        score.event = None if "score" in context.symbols.functions else Event("call", "score")
    elif variable is not None and variable[1].type == NUMBER and len(variable[1].axes) == 1:
        index, family = variable
        context.symbols.used.add((PLAYER, "score"))

        def build(body: Body) -> None:
            body.returns = NUMBER
            points = variables.read(body, index, family.address([body.parameters[0].expr]))
            body.emit(ins.Return(body.origin(family.place), points.expr))

        context.symbols.score = Generated("score", family.place, ("p",), build=build, kind="score")
    if context.symbols.score:
        context.symbols.functions.setdefault("score", context.symbols.score)
    for key, _ in context.section("endings"):
        with context.report.recovering():
            check_name(key.text, key.place)
            context.program.endings[key.text] = len(context.program.endings)


def _is_list_of_keys(context: Context, node: Node) -> bool:
    """Such a ranking has no number by which a player could lead."""
    body = context.body("", node.place)
    body.bind("p", PLAYER)
    with suppress(DefinitionError, Reported):  # The ending itself reports it.
        return keys.of_ranking(body, read_expression(node)).type.is_list
    return False


def lead_routine(context: Context) -> int | None:
    """From `lead`, or else from what every ending ranks by first, which may be the score."""
    firsts = {
        (word.text, scalar(key).text): key
        for _, ending in context.section("endings")
        for word, key, _ in islice(rankings(ending), 1)
    }
    sign, place = 1, context.root.place
    if node := context.root.entries.get("lead"):
        standing = per_player(context, "lead", node, "lead")
    elif any(_is_list_of_keys(context, key) for key in firsts.values()):
        return None
    elif len(firsts) == 1:
        (((word, _), node),) = firsts.items()
        sign, standing = -1 if word == "fewest" else 1, per_player(context, "lead", node, "lead")
    elif not firsts and (score := score_routine(context)) is not None:
        standing = score
    else:
        return None

    def signed(seat: ex.Expr) -> ex.Expr:
        return ex.Arithmetic("*", ex.Const(sign), ex.Call(standing, (seat,), place, NUMBER), place)

    def build(body: Body) -> None:
        body.returns = NUMBER.listed
        body.emit(ins.Return(body.origin(place), for_each_player(body, signed, place)))

    return rule(context, Generated("lead", place, (), build=build, kind="lead"))


def check_sections(context: Context) -> None:
    """Checks the endings and invariants that no step led to."""
    phases = [name for name, function in context.symbols.functions.items() if function.is_phase]
    for _, node in context.section("invariants"):
        after = text_at(node, "after")
        if after is not None and after not in (*phases, "end", *context.report.poisoned):
            with context.report.recovering():
                place = (get(node, "after") or node).place
                raise error(
                    place,
                    problem("unknown-phase", "unknown phase `{after}`", after=after),
                    suggestion(after, [*phases, "end"]),
                )
    for key, node in context.section("endings"):
        if key.text not in context.symbols.used_endings and not context.report.has_errors:
            context.report.warn(
                key.place,
                problem("unused-ending", "no step ends the game with `{name}`", name=key.text),
            )
        if key.text == "win" and not any(get(node, part) for part in _RULES_OF_AN_ENDING):
            continue  # Words alone add nothing to the program.
        with context.report.recovering():
            end(context.body(key.text, key.place), key.text, key.place)
