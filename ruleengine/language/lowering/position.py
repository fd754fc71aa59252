"""The `position` section: what must be equal for a position to count as the same again."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.diagnostics import error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import get, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.model import Family

_USUAL_MEMORY = 1_000
_LONGEST_MEMORY = 10_000

Part = tuple[int, Family]
"""A variable with its index, or a zone with -1."""


class PositionRules(NamedTuple):
    parts: tuple[Part, ...]
    memory: int
    """So many of the latest positions are kept."""


def read(context: Context) -> PositionRules:
    """With no list, all that lies open on a board counts, or with no board, all that lies open."""
    section = context.root.entries.get("position")
    listed = get(section, "counts") if isinstance(section, Mapping) else section
    memory = get(section, "memory")
    kept = evaluation.number(context, memory, 1, _LONGEST_MEMORY) if memory else _USUAL_MEMORY
    parts = _named(context, listed) if listed else _usual(context)
    variables, temporary = context.program.variables, context.symbols.temporary
    changes = [
        (index, variables[index])
        for _, family in parts
        for index in temporary.get((family.owner_type, family.name), ())
    ]
    return PositionRules((*parts, *changes), kept)


def check(context: Context) -> None:
    """Reports the section's faults, even if no step remembers a position."""
    if "position" in context.root.entries:
        with context.report.recovering():
            read(context)


def is_on_a_board(context: Context, family: Family) -> bool:
    tables = (context.symbols.tables[a.type.table] for a in family.axes if a.type.base == "row")
    return any(table.board or table.grid for table in tables)


def _usual(context: Context) -> list[Part]:
    metrics = {key.text for key, _ in context.section("metrics")}
    open_parts = [
        (index, family)
        for index, family in context.symbols.families.values()
        if family.shown and not family.is_reserve and family.name not in metrics
        if not _is_secret(context, family)
    ]
    return [part for part in open_parts if is_on_a_board(context, part[1])] or open_parts


def _named(context: Context, listed: Node) -> list[Part]:
    known: dict[str, Part] = {}
    for (owner, name), part in context.symbols.families.items():
        if owner is not None:
            is_player = owner.base == "player"
            name = f"{'player' if is_player else context.symbols.tables[owner.table].name}.{name}"
        known[name] = part
    parts = []
    for written in map(scalar, listed.items if isinstance(listed, Sequence) else [listed]):
        parts.append(_part(context, known, written))
    return parts


def _part(context: Context, known: dict[str, Part], written: Scalar) -> Part:
    name = written.text.partition("[")[0].strip()
    if name not in known:
        if context.report.is_poisoned(name.rpartition(".")[2]):
            raise Reported
        owned = [full for full in known if full.endswith(f".{name}")]
        raise error(
            written.place,
            problem("unknown-position-part", "`{name}` is not under `state` or `zones`", name=name),
            msg("did you mean `{name}`?", name=owned[0]) if owned else suggestion(name, known),
        )
    if _is_secret(context, known[name][1]):
        raise error(
            written.place,
            problem(
                "secret-position-part",
                "not everyone can see `{name}`, so counting its repeats would give a secret away",
                name=name,
            ),
            msg("list only what all players can see"),
        )
    return known[name]


def _is_secret(context: Context, family: Family) -> bool:
    """A value that names a piece, or rides on one, is as secret as such pieces can be."""
    zones = context.program.zones
    hidden = {z.type.table for z in zones if z.seen_by != "everyone" and not z.is_reserve}
    types = (family.type, *(axis.type for axis in family.axes))
    return family.seen_by != "everyone" or any(
        type_.base == "piece" and type_.table in hidden for type_ in types
    )
