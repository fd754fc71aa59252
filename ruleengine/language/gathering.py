"""The order in which the pieces of a list are picked up.

All see where each moved piece comes from. A list such as `cards` is in the order of the file, so
moving it in that order would tell where each hidden card was.
"""

from __future__ import annotations

from ruleengine.diagnostics import Place
from ruleengine.language.body import Body
from ruleengine.language.catalog import Typed
from ruleengine.program import expressions as ex
from ruleengine.program import instructions as ins


def in_pickup_order(body: Body, pieces: Typed, place: Place) -> Typed:
    """Zone by zone and bottom first, if the file's order could tell a secret. Else as it is."""
    catalog, type_ = body.catalog, pieces.type.item
    can_hide = any(z.type.table == type_.table and z.seen_by != "everyone" for z in catalog.zones)
    if not can_hide or not _is_part_of(body, pieces.expr, ex.Const(tuple(catalog.every(type_)))):
        return pieces
    piece = ex.Local(body.slot(type_))
    zone = ex.Where(piece, type_.table)
    ordered = pieces.expr
    for key in (ex.Position(piece, ex.Contents(zone, type_.table)), zone):
        ordered = ex.Fold("sort", ordered, piece.slot, None, key, place)
    return Typed(ordered, pieces.type)


def _is_part_of(body: Body, items: ex.Expr, whole: ex.Const) -> bool:
    """Whether it is the whole list or a filter of it, perhaps by way of names and functions."""
    pending: list[tuple[ex.Expr, bool]] = [(items, True)]
    followed: set[tuple[type, int]] = set()
    while pending:
        node, is_here = pending.pop()
        match node:
            case ex.Const() if node == whole:
                return True
            case ex.Fold(op="list", body=ex.Local(slot=slot)) if slot == node.slot:
                pending.append((node.source, is_here))
            case ex.Let():
                pending.append((node.body, is_here))
            case ex.Local() if is_here and (ex.Local, node.slot) not in followed:
                followed.add((ex.Local, node.slot))
                sets = (step for step in body.code if isinstance(step, ins.SetLocal))
                pending += [(step.value, True) for step in sets if step.slot == node.slot]
            case ex.Call() if (ex.Call, node.routine) not in followed:
                followed.add((ex.Call, node.routine))
                routine = body.catalog.routines[node.routine]
                ends = (s for s in (routine.code if routine else ()) if isinstance(s, ins.Return))
                pending += [(step.value, False) for step in ends if step.value]
    return False
