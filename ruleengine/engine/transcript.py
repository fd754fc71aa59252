"""A state's draws and numbers under their stable keys, for writing a record or a scenario.

All of this includes secrets, so it is not for showing to a player.
"""

from __future__ import annotations

from collections import defaultdict

from ruleengine.engine.game import State
from ruleengine.engine.state import events
from ruleengine.engine.state.keys import spot_key, value_key
from ruleengine.engine.state.observations import spot, zone_spot


def chance_of(state: State) -> dict[str, str]:
    """The outcome of every draw so far, by the draw's name, as `Fixed` takes them."""
    position = state.position
    logged = events.since(position.log)
    for fork in (position.forks or {}).values():
        logged += events.since(fork.log, position.log)
    return {str(event.draw): event.outcome for event in logged if isinstance(event, events.Drawn)}


def scenario_chance(state: State) -> dict[str, object]:
    """The draws so far as a scenario's `dice` and `cards`. Either is `{}` if it has none."""
    position, program = state.position, state.game.program
    dice, piles = [], defaultdict[str, dict[int, list[str]]](dict)
    for event in events.since(position.log):
        if isinstance(event, events.Drawn) and event.draw.depth:
            zone = position.layout.zone_stream.index(event.draw.stream)
            if position.layout.zone_family[zone].is_reserve:
                continue  # Spares are taken by face, so their order decides nothing.
            shuffles = piles[spot_key(program, zone_spot(position, zone))]
            shuffles.setdefault(event.draw.turn, []).append(event.outcome)
        elif isinstance(event, events.Drawn):
            dice.append(int(event.outcome) if event.outcome.isdecimal() else event.outcome)
    cards = {
        zone: turns[1] if max(turns) == 1 else [turns.get(n + 1, []) for n in range(max(turns))]
        for zone, turns in piles.items()
    }
    return {"dice": dice or {}, "cards": cards}


def scenario_numbers(state: State) -> dict[str, str]:
    """The shown numbers of the table and of each player, as rules write them: `A.coins`: `3`."""
    position, program = state.position, state.game.program
    return {
        spot_key(program, spot(position, family, slot)): value_key(
            program, family.type, position.values[slot]
        )
        for family in program.variables
        if family.shown and family.type.base == "number" and not family.type.is_list
        if family.base not in program.readers  # The rules do not read those as they are stored.
        if [axis.type.base for axis in family.axes] in ([], ["player"])
        for slot in family.slots
    }
