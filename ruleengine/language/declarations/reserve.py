"""The reserve: spare pieces for `create`, `copy` and `transform`, in zones that nobody is shown.

A piece's face never changes, so each row that may be created has its own spares.
"""

from __future__ import annotations

from ruleengine.diagnostics import error, suggestion
from ruleengine.document.nodes import Mapping
from ruleengine.document.readers import entries, get
from ruleengine.i18n import msg, problem
from ruleengine.language.declarations.families import next_base
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.symbols.entries import Reserve, TableSymbol
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, SeenBy
from ruleengine.program.ir.values import Type


def add_spares(context: Context, kind: TableSymbol) -> None:
    """Numbers the spares after the kind's own pieces: the open, the secret, and the patterns."""
    sizes, needs, faces = _sizes(context, kind), context.needs, context.program.faces
    if kind.index not in needs.destroyed:
        return
    rows, owners = len(kind.ids), context.players if kind.owned else 1
    created, secret = (
        [face for face in range(rows * owners) if (kind.index, face % rows) in wanted]
        for wanted in (needs.created, needs.created_in_secret)
    )
    groups = [[f for f in listed for _ in range(sizes[f % rows])] for listed in (created, secret)]
    if len(faces) + sum(map(len, groups)) + len(created) > limits.PIECES:
        message = problem(
            "too-many-pieces", "a game has at most {limit:,} pieces", limit=limits.PIECES
        )
        hint = msg("the pieces that can be created count too, so lower `reserve`")
        raise error((get(kind.node, "reserve") or kind).place, message, hint)
    numbers = []
    for group in (*groups, created):
        numbers.append(range(len(faces), len(faces) + len(group)))
        faces += group
    open_, hidden, patterns = numbers
    kind.reserve = Reserve({f % rows: sizes[f % rows] for f in created}, open_, hidden, patterns)
    kind.pieces = range(kind.pieces.start, len(faces))


def _sizes(context: Context, kind: TableSymbol) -> list[int]:
    """How many of each row can be created."""
    sizes = [limits.CREATED_COPIES if copies else limits.CREATED_TOKENS for copies in kind.copies]
    given = get(kind.node, "reserve")
    if given is not None and not isinstance(given, Mapping):
        with context.report.recovering():
            sizes = [evaluation.number(context, given, 1, limits.PIECES)] * len(sizes)
    for key, node in entries(given if isinstance(given, Mapping) else None):
        with context.report.recovering():
            if key.text not in kind.ids:
                message = problem("unknown-row", "this table has no row `{name}`", name=key.text)
                raise error(key.place, message, suggestion(key.text, kind.ids))
            sizes[kind.ids.index(key.text)] = evaluation.number(context, node, 1, limits.PIECES)
    return sizes


def declare_zones(context: Context, kind: TableSymbol) -> None:
    """They follow all of the game's own. A kind that is never hidden gets no hidden one."""
    zones, homes, reserve = context.program.zones, context.program.homes, kind.reserve
    if reserve is None:
        return
    type_ = Type("zone", kind.index)

    def add(name: str, seen_by: SeenBy, pieces: range = range(0)) -> ex.Const:
        base, name = next_base(zones, (), kind.place), f"({name} {kind.name})"
        zones.append(Family(name, kind.place, type_, base, (), False, seen_by, is_reserve=True))
        if len(homes) >= pieces.stop:  # Otherwise some kind has nowhere to start.
            homes[pieces.start : pieces.stop] = [base] * len(pieces)
        return ex.Const(base, type_)

    can_hide = any(zone.type == type_ and zone.seen_by != "everyone" for zone in zones)
    reserve.open_zone = add("spare", "everyone", reserve.open)
    if reserve.patterns:
        add("pattern", "everyone", reserve.patterns)
    if reserve.secret:
        reserve.secret_zone = add("secret spare", "nobody", reserve.secret)
    if can_hide:
        reserve.void_zone = add("destroyed", "nobody")


def shuffle_secret_spares(main: Body) -> None:
    for kind in main.symbols.tables:
        if kind.reserve and kind.reserve.secret_zone:
            main.emit(ins.Shuffle(main.origin(main.place), kind.reserve.secret_zone))
