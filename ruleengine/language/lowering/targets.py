"""What can be done with a target: read or change its variables, pass it on, and choose one."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from msgspec.structs import replace

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builders.routine import Code
from ruleengine.language.lowering import target_values as values
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import coerce, names_one_piece, sure, unify
from ruleengine.language.symbols.entries import Function, Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, PLAYER, Type
from ruleengine.program.ir.visitor import N, mapped
from ruleengine.syntax import expressions as sx

MOST_TARGETS = 3
"""In one answer, which becomes a branch for each way of making them pieces and players."""


def member_of(body: Body, node: sx.Syntax) -> tuple[sx.Member, Typed] | None:
    """For `x.name` or `x.name[i]`, where `x` is a target and `name` no mere function of it."""
    member = node.owner if isinstance(node, sx.Subscript) else node
    if not body.context.has_targets or not isinstance(member, sx.Member):
        return None
    if isinstance(member.owner, sx.Name) and body.scope_of(member.owner.name) is None:
        function = body.symbols.functions.get(member.owner.name)
        if function is None or function.required:
            return None
    with body.aside() as code:
        owner = body.value(member.owner)
    if owner.type.base != "target" or owner.type.is_list or not any(_sides(body, owner, member)):
        return None
    body.code += code
    return member, sure(owner, member.owner.at)


def _sides(body: Body, target: Typed, member: sx.Member) -> tuple[bool, bool]:
    """Whether the piece has something of that name, and whether a player has."""
    kind, name = body.symbols.tables[target.type.table], member.name.name
    families = body.symbols.families
    columns = (*kind.headings, *kind.code, "id", "name", "text", "copies")
    return (kind.type, name) in families or name in columns, (PLAYER, name) in families


def _with_owner(node: sx.Syntax, member: sx.Member, owner: Typed) -> sx.Syntax:
    changed = replace(member, owner=Lowered(member.owner.at, member.owner, owner))
    return replace(node, owner=changed) if isinstance(node, sx.Subscript) else changed


def _only_side(body: Body, target: Typed, member: sx.Member, is_read: bool) -> Typed | None:
    """The piece or the player, if just one of them has the name. A function serves the other."""
    of_piece, of_player = _sides(body, target, member)
    name, at = member.name.name, member.owner.at
    if (of_piece and of_player) or (is_read and name in body.symbols.functions):
        return None
    kind = body.symbols.tables[target.type.table].name
    if of_piece:
        fault = problem(
            "wrong-target",
            "`{text}` is a player here, and has no `{name}`: add `player.{name}` under `state`, "
            "or test `is_player({text})` first",
            text=at.text,
            name=name,
        )
    else:
        fault = problem(
            "wrong-target",
            "`{text}` is a `{kind}` here, and has no `{name}`: add `{kind}.{name}` under `state`, "
            "or test `is_player({text})` first",
            text=at.text,
            name=name,
            kind=kind,
        )
    return values.must_be(body, target, "piece" if of_piece else "player", at, fault)


def read(body: Body, node: sx.Syntax, member: sx.Member, target: Typed) -> Typed:
    at = member.owner.at
    if side := _only_side(body, target, member, is_read=True):
        return body.value(_with_owner(node, member, side))
    types: list[Type] = []

    def either(known: Typed) -> ex.Expr:
        sides = values.piece_in(known), values.player_in(known, at.place)
        found = [body.stepless(_with_owner(node, member, side)) for side in sides]
        arms, type_ = unify(body, found, [node.at, node.at])
        types.append(type_)
        return ex.Either(values.is_piece(known), *arms)

    return Typed(body.once(target, either), types[0])


def change(
    body: Body,
    node: sx.Syntax,
    member: sx.Member,
    target: Typed,
    lower: Callable[[sx.Syntax], None],
) -> None:
    """Calls `lower` with what is changed, once for the piece and once for the player."""
    place = node.at.place
    if side := _only_side(body, target, member, is_read=False):
        lower(_with_owner(node, member, side))
        return
    known, done = typed(body.store(target, place)), body.label()
    with body.when(values.is_piece(known), place):
        lower(_with_owner(node, member, values.piece_in(known)))
        body.emit(ins.Jump(body.origin(place), done))
    lower(_with_owner(node, member, values.player_in(known, place)))
    body.mark(done)


def alternatives(
    body: Body, node: sx.Binary, left: Typed, right: Typed, hint: Type | None
) -> tuple[Typed, Typed]:
    """The two sides of `guards or [p]`, as targets.

    That is also a true-or-false test. It stays one in a game that has no other target, and is
    sound with that meaning.
    """
    types = left.type, right.type
    if values.mixed_kind(types) is None or left.type.is_list != right.type.is_list or hint == BOOL:
        return left, right
    body.context.found.has_targets = True
    if not body.context.needs.has_targets:
        return left, right
    (first, second), both = unify(body, [left, right], [node.left.at, node.right.at])
    return Typed(first, both), Typed(second, replace(both, optional=right.type.optional))


def widened(body: Body, function: Function, position: int, value: Typed, at: sx.Span) -> Typed:
    """An input that ever gets a target always does, so that one body serves every call."""
    kind = body.context.needs.targets.get((function.name, position))
    if kind is None or value.type.is_list or value.type.table not in (kind, -1):
        return value
    if value.type.base not in ("piece", "player", "unknown") and not names_one_piece(body, value):
        return value
    return coerce(body, value, Type("target", kind, value.type.optional), at)


def ask(body: Body, question: ins.Ask) -> Code:
    """The question, with a branch for pieces and one for players in place of a choice of targets.

    So all that shows, numbers or learns from answers meets only those two types.
    """
    if not body.context.has_targets:
        return [question]
    branches: list[ins.Branch] = []
    following: Code = []
    for branch in question.branches:
        places = [n for n, field in enumerate(branch.fields) if field.type.base == "target"]
        if len(places) > MOST_TARGETS:
            message = problem(
                "too-many-choices",
                "one answer can choose at most {limit} things that may be pieces or players",
                limit=MOST_TARGETS,
            )
            raise error(branch.place, message, msg("ask for the rest in a second question"))
        for sides in product((_of_pieces, _of_players), repeat=len(places)):
            variant = branch
            for place, side in zip(places, sides, strict=True):
                variant = side(body, variant, place, following)
            branches.append(variant)
    return [replace(question, branches=tuple(branches)), *following]


def name_as_chosen(body: Body, question: ins.Ask, branch: ins.Branch) -> None:
    """For a strategy, whose inputs are a branch's fields: makes each that `ask` split a target."""
    alike = [other.fields for other in question.branches if other.name == branch.name]
    for fields in zip(*alike, strict=False):
        name, target = fields[0].name, values.common_type(body, (each.type for each in fields))
        if target and (chosen := body.scopes[-1].get(name)):
            is_player = chosen.type == PLAYER
            widest = values.of_player(body, chosen, target.table) if is_player else chosen
            body.scopes[-1][name] = Typed(widest.expr, target)


def _of_pieces(body: Body, branch: ins.Branch, at: int, following: Code) -> ins.Branch:
    field = branch.fields[at]
    each = body.local(field.type)
    piece, test = values.piece_in(typed(each)), values.is_piece(typed(each))
    source = ex.Fold("list", field.source, each.slot, test, piece.expr, branch.place)
    fields = list(branch.fields)
    fields[at] = replace(field, type=piece.type, source=source)
    return replace(branch, fields=tuple(fields))


def _of_players(body: Body, branch: ins.Branch, at: int, following: Code) -> ins.Branch:
    field, place, label = branch.fields[at], branch.place, body.label()
    each, player = body.local(field.type), body.read(body.slot(PLAYER))
    seat = values.player_in(typed(each), place).expr
    source = ex.Fold(
        "list", field.source, each.slot, ex.Not(values.is_piece(typed(each))), seat, place
    )
    target = values.of_player(body, typed(player), field.type.table).expr
    origin = body.origin(place)
    following += [label, ins.SetLocal(origin, field.slot, target), ins.Jump(origin, branch.target)]
    branch = _substituted(branch, field.slot, target)
    fields = list(branch.fields)
    fields[at] = replace(field, slot=player.slot, type=PLAYER, source=source)
    return replace(branch, fields=tuple(fields), target=label)


def _substituted(node: N, slot: int, value: ex.Expr) -> N:
    def part(child: ex.Expr) -> ex.Expr:
        return value if ex.is_local(child, slot) else _substituted(child, slot, value)

    return mapped(node, part)
