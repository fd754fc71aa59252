"""Works out many expressions in one small game, on both engines."""

import helpers
import yaml
from native_support import play_in_step

from ruleengine.native.compilers import compilers
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify


def game_of(base, steps):
    return yaml.safe_dump({**yaml.safe_load(base), "play": steps}, sort_keys=False, width=1000)


def wrong_values(base, cases, before=()):
    """The expressions that do not equal what stands beside them. C must find the same ones."""
    tests = [f"wrong += {n} if ({found}) != ({wanted})" for n, (found, wanted) in enumerate(cases)]
    control = f"wrong += -1 if ({cases[0][0]}) != ({cases[1][0]})"
    game = helpers.game(
        game_of(base + "state: {wrong: list of number}", [*before, *tests, control])
    )
    verify(game.program.unoptimised)
    if any(compilers()):
        assert play_in_step(game, NativeGame(game.program), 0)
    position = game.machine.new_position(0, tracked=False)
    game.machine.enter(position, game.program.main)
    *wrong, last = position.values[
        next(f.base for f in game.program.variables if f.name == "wrong")
    ]
    assert last == -1, "the first two cases must differ, which shows that a case can fail"
    return [cases[n][0] for n in wrong]


def only_fault(base, step):
    (fault,) = (d for d in helpers.diagnostics(game_of(base, [step])) if d.severity == "error")
    return fault
