"""Finds the variant's edit that allows a loop, when no line of the variant plainly does.

That is so for a changed price, a changed constant or a step that was removed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.engine import Game, Given, IllegalAction
from ruleengine.engine.lowlevel import Position
from ruleengine.i18n import problem
from ruleengine.language import Compiler
from ruleengine.verify.counterexamples.plans import Plan, Script

_NOWHERE = Place("")


def guilty_edit(
    document: Document,
    plan: Plan,
    answers: Sequence[Given],
    pays: Callable[[Game, list[Position]], bool] | None = None,
) -> Place | None:
    """The first edit with which all those answers can be given. None if the base allows them.

    If there is `pays`, it must accept them too. It gets the position before each answer.
    """
    found = Diagnostic(_NOWHERE, problem("stalemate", "this loop can go on for ever"))

    def check(earlier: Document) -> list[Diagnostic]:
        with suppress(DefinitionError, IllegalAction):
            compiler = Compiler(earlier, plan.setup.players, dict(plan.setup.options))
            game = Game(compiler.program(optimise=False))
            state = game.start(plan.seed, oracle=Script(plan.chance))
            positions = []
            for seat, action in answers:
                if pays:
                    positions.append(state.position.clone())
                state.apply(seat, action.key)
            return [] if state.is_over or (pays and not pays(game, positions)) else [found]
        return []

    [blamed] = document.blamed([found], check)
    return None if blamed.place == _NOWHERE else blamed.place
