"""The order in which the pieces of a list are picked up.

All see where each moved piece comes from. A list such as `cards` is in the order of the file, so
moving it in that order would tell where each hidden card was.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def order_moves(program: Program) -> Program:
    return replace(program, routines=tuple(_ordered(program, r) for r in program.routines))


def _ordered(program: Program, routine: ins.Routine) -> ins.Routine:
    """Zone by zone and bottom first, if the file's order could tell a secret. Else as it is."""
    code, types = list(routine.code), list(routine.locals)
    for at, step in enumerate(routine.code):
        if not isinstance(step, ins.SetLocal) or not isinstance(step.value, ex.Pickup):
            continue
        ordered, type_ = step.value.pieces, types[step.slot].item
        hides = any(z.type.table == type_.table and z.seen_by != "everyone" for z in program.zones)
        whole = tuple(program.tables[type_.table].pieces)
        if hides and _is_part_of(program, code[:at], ordered, whole):
            piece = ex.Local(len(types), type_)
            types.append(type_)
            zone = ex.Where(piece, type_.table)
            for key in (ex.Position(piece, ex.Contents(zone, type_.table)), zone):
                ordered = ex.Fold("sort", ordered, piece.slot, None, key, step.place)
        code[at] = replace(step, value=ordered)
    return replace(routine, code=tuple(code), locals=tuple(types))


def _is_part_of(
    program: Program, before: list[ins.Instruction], items: ex.Expr, whole: tuple[int, ...]
) -> bool:
    """Whether it is the whole list or a filter of it, perhaps by way of names and functions."""
    pending: list[tuple[ex.Expr, bool]] = [(items, True)]
    followed: set[tuple[type, int]] = set()
    while pending:
        node, is_here = pending.pop()
        match node:
            case ex.Const() if node.value == whole:
                return True
            case ex.Fold(op="list", body=ex.Local(slot=slot)) if slot == node.slot:
                pending.append((node.source, is_here))
            case ex.Let():
                pending.append((node.body, is_here))
            case ex.Local() if is_here and (ex.Local, node.slot) not in followed:
                followed.add((ex.Local, node.slot))
                sets = (step for step in before if isinstance(step, ins.SetLocal))
                pending += [(step.value, True) for step in sets if step.slot == node.slot]
            case ex.Call() if (ex.Call, node.routine) not in followed:
                followed.add((ex.Call, node.routine))
                routine = program.routines[node.routine]
                ends = (s for s in routine.code if isinstance(s, ins.Return))
                pending += [(step.value, False) for step in ends if step.value]
    return False
