"""Explains a rule that fails or a game that does not end: the line, the values and the cause."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine import Wording
from ruleengine.engine.lowlevel import Position, observations
from ruleengine.i18n import Message, Problem, joined, msg, msg_in, plural, problem
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import Type
from ruleengine.verify.counterexamples.findings import Finding, record, story
from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.counterexamples.playthrough import Playthrough, TracedGame

_MOST_VALUES = 16
_MOST_PIECES = 8


def broken_invariant(fault: Diagnostic) -> str | None:
    """The sentence of the invariant that the fault reports as false, if it reports one."""
    match fault.message:
        case Problem(code="broken-invariant") as message:
            return str(message.arguments["sentence"])
    return None


def failed_rule(run: Playthrough) -> Finding:
    """The finding for a run that ended in a fault: its line, the story and the values read."""
    assert run.fault is not None
    game = run.traced.game
    # The seed alone does not give this game, so only the phase is worth keeping.
    found = run.fault.without_seed
    ran = [game.machine.instruction(pc) for pc in dict.fromkeys(reversed(run.trace))]
    steps = [step for step in ran if step.place == found.place] or ran[:1]
    return Finding(
        "rule" if broken_invariant(found) is None else "invariant",
        found,
        run.as_played(),
        story(game, run.position.log),
        _values(run, steps),
        records=[record(run)],
    )


def endless(traced: TracedGame, plan: Plan, stuck_after: int) -> Finding:
    """The finding for a game that random play cannot end after `stuck_after` answers.

    It blames the outermost loop that still turns in the second half of the rest of the plan.
    """
    machine = traced.game.machine
    loops: set[tuple[int, int, int]] = set()
    half = (stuck_after + len(plan.picks)) // 2

    def note(position: Position, pc: int) -> None:
        step, entry = machine.instruction(pc), machine.entries[machine.routine_at[pc]]
        if position.answered > half and isinstance(step, ins.Jump) and entry + step.target <= pc:
            loops.add((len(position.stack), step.target, -pc))

    whole = Playthrough(traced, plan, note).follow()
    step = machine.instruction(-min(loops)[2] if loops else whole.trace[-1])
    run = Playthrough(traced, replace(plan, picks=plan.picks[:stuck_after])).follow()
    message = problem(
        "endless-game",
        "this loop keeps turning: from the position below, random play does not end the game",
    )
    hint = msg("can its condition still come true?")
    return Finding(
        "endless",
        Diagnostic(step.place, message, hint),
        run.as_played(),
        story(traced.game, run.state.position.log),
        records=[record(run)],
    )


def _values(run: Playthrough, steps: list[ins.Instruction]) -> list[Message]:
    """The values, at the fault, of the variables and zones that those instructions read."""
    game, position = run.traced.game, run.position
    wording = Wording(game.program, game.lang)
    found: list[Message | str] = []
    effects = Effects(game.program)
    read = (each for step in steps for each in families_read(game.program, effects, step))
    for family, is_zone in dict.fromkeys(read):
        for slot in family.slots[:_MOST_VALUES]:
            if is_zone:
                pieces = position.zones[slot]
                zone = wording.spot_key(observations.zone_spot(position, slot))
                if (count := len(pieces)) > _MOST_PIECES:
                    found.append(
                        plural(
                            "{zone} holds {n} piece", "{zone} holds {n} pieces", count, zone=zone
                        )
                    )
                else:
                    listed = wording.label(
                        Type("piece"), observations.describe(position, Type("piece"), pieces)
                    )
                    found.append(msg("{zone} holds {pieces}", zone=zone, pieces=listed))
            elif family.name:
                value = observations.describe(position, family.type, position.values[slot])
                name = wording.spot_key(observations.spot(position, family, slot))
                found.append(f"{name} = {wording.key(family.type, value)}")
    values = joined(found[:_MOST_VALUES], msg_in("list", "; "))
    return [msg("At that point: {values}", values=values)] if found else []


def families_read(program: Program, effects: Effects, node: Node) -> Iterator[tuple[Family, bool]]:
    """The variables and the zones that it names, also in calls, each with whether it is a zone."""
    for reader in effects.readers(node):
        if isinstance(reader, ex.Load):
            yield program.variables[reader.variable], False
        elif not isinstance(reader, ex.Where) and (family := family_at(program.zones, reader.zone)):
            yield family, True


def same_deal(program: Program) -> Iterator[Finding]:
    """Warns of each deal from a face-down pile of different cards that nothing shuffles."""
    steps = [step for routine in program.routines for step in routine.code]
    shuffled = [family_at(program.zones, s.zone) for s in steps if isinstance(s, ins.Shuffle)]
    if None in shuffled:
        return
    kinds = {family.type.table for family in shuffled if family}
    for step in steps:
        for top in (part for part in ex.walk(step) if isinstance(part, ex.Top)):
            pile = family_at(program.zones, top.zone)
            if pile is None or pile.seen_by != "nobody" or top.table in kinds:
                continue
            homes = zip(program.faces, program.homes, strict=True)
            if len({face for face, home in homes if home == pile.base}) > 1:
                kinds.add(top.table)
                message = problem(
                    "same-deal",
                    "nothing shuffles `{zone}`, so every game has the same deal",
                    zone=pile.name,
                )
                hint = msg("put `shuffle({zone})` before this", zone=pile.name)
                yield Finding("same_deal", Diagnostic(step.place, message, hint, "warning"))
