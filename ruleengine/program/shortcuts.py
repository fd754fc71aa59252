"""What a back end may leave undone, because no rule could tell."""

from __future__ import annotations

from ruleengine.program import expressions as ex

_COSTLY = (ex.Fold, ex.Call, ex.Need, ex.Arithmetic, ex.Range, ex.Concat)


def is_plain(*nodes: ex.Expr | None) -> bool:
    """Cannot fail and costs no work, so nobody can tell whether it was worked out."""
    return not any(isinstance(part, _COSTLY) for n in nodes if n for part in ex.walk(n))


def is_copy(node: ex.Fold) -> bool:
    """It gives the items of its source, all of them and in order."""
    return node.op == "list" and node.condition is None and node.body == ex.Local(node.slot)


def best_possible(node: ex.Fold) -> ex.Expr | None:
    """In `min(x for ... if x >= bound)` and its like, nothing after the bound can be better."""
    test = {"min": ">=", "least": ">=", "max": "<=", "most": "<="}.get(node.op)
    match node.condition:
        case ex.Compare(op, left, ex.Local() | ex.Const() as bound) if op == test:
            is_free = not isinstance(node.source, ex.Fold) and is_plain(left)
            may_settle = any(isinstance(part, ex.Contents | ex.Top) for part in ex.walk(left))
            if is_free and not may_settle and left == node.body and bound != ex.Local(node.slot):
                return bound
    return None
