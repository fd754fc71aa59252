"""Any game as an OpenSpiel game."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from math import isclose
from typing import Any, ClassVar

from ruleengine.adapters.codes import bounds, face_count
from ruleengine.adapters.extras import missing
from ruleengine.adapters.observations import Encoder
from ruleengine.adapters.tree import Chance, Move, Node, Rest, Tree
from ruleengine.definition import Document, read_game
from ruleengine.engine import view_json
from ruleengine.i18n import msg
from ruleengine.lab.exploration import has_secrets
from ruleengine.language import player_counts
from ruleengine.loading import build
from ruleengine.program import limits
from ruleengine.program.analysis.intervals import Interval, Intervals, union
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

try:
    import pyspiel
except ModuleNotFoundError as fault:
    raise missing("open_spiel", extra="openspiel") from fault

__all__ = ["register"]

_Type = pyspiel.GameType
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def register(
    game: str | os.PathLike[str],
    *,
    name: str | None = None,
    utility_sum: float | None = None,
    lang: str | None = None,
) -> str:
    """Gives the name for `pyspiel.load_game`, whose parameters are `players` and the options.

    `utility_sum` promises what the payoffs always add up to, and is checked at each game's end.
    Raises `DefinitionError` if the file is faulty, or an answer has no bounds.
    """
    document = read_game(game)
    if name is None:
        name = "ruleengine_" + re.sub(r"\W", "_", document.name)
    elif not re.fullmatch(r"\w+", name):
        raise ValueError(
            msg(
                "a name for OpenSpiel has only letters, digits and `_`, not {name}", name=repr(name)
            )
        )
    entry = _Entry(document, name, utility_sum, lang)
    # OpenSpiel lets go of its factories after Python has shut down, which only a class survives.
    pyspiel.register_game(entry.rules({}).type, type("Game", (_Game,), {"_entry": entry}))
    return name


class _Entry:
    """A registered file. OpenSpiel loads a game anew for each state that it deserialises."""

    def __init__(
        self, document: Document, name: str, utility_sum: float | None, lang: str | None
    ) -> None:
        self.document, self.name, self.utility_sum, self.lang = document, name, utility_sum, lang
        usual = build(document)
        self.defaults = {**usual.options, "players": usual.players}
        self._recent = lru_cache(maxsize=4)(lambda given: _Rules(self, dict(given)))

    def rules(self, parameters: Mapping[str, Any]) -> _Rules:
        return self._recent(frozenset({**self.defaults, **parameters}.items()))


class _Rules:
    """What OpenSpiel is told of a game, for one player count and one set of options."""

    def __init__(self, entry: _Entry, options: dict[str, Any]) -> None:
        players = options.pop("players")
        self.game = game = build(entry.document, players, options, entry.lang)
        self.utility_sum, counts = entry.utility_sum, player_counts(entry.document.root)[0]
        outcomes = max(_outcome_counts(game.program), default=0)
        lowest, highest = _payoff_range(game.program)
        self.info = pyspiel.GameInfo(
            num_distinct_actions=game.action_count,
            max_chance_outcomes=outcomes,
            num_players=players,
            min_utility=lowest,
            max_utility=highest,
            utility_sum=entry.utility_sum,
            max_game_length=limits.ANSWERS_PER_GAME,
        )
        chance, information, utility = _Type.ChanceMode, _Type.Information, _Type.Utility
        sums = {None: utility.GENERAL_SUM, 0.0: utility.ZERO_SUM}
        self.type = _Type(
            short_name=entry.name,
            long_name=game.title,
            dynamics=_Type.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if outcomes else chance.DETERMINISTIC,
            information=information.IMPERFECT_INFORMATION
            if has_secrets(game)
            else information.PERFECT_INFORMATION,
            utility=sums.get(entry.utility_sum, utility.CONSTANT_SUM),
            reward_model=_Type.RewardModel.TERMINAL,
            max_num_players=max(counts),
            min_num_players=min(counts),
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification=entry.defaults,
        )
        self.tree = Tree(game)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.game)


def _steps(program: Program) -> Iterator[tuple[int, ins.Instruction]]:
    return ((at, step) for at, routine in enumerate(program.routines) for step in routine.code)


def _outcome_counts(program: Program) -> Iterator[int]:
    intervals = Intervals(program)
    for routine, step in _steps(program):
        if isinstance(step, ins.Roll):
            yield int(min(bounds(intervals, step.outcomes, routine).length, limits.LIST_LENGTH))
        elif isinstance(step, ins.Shuffle):
            yield from (face_count(program, kind) for kind in program.tables if kind.pieces)


def _payoff_range(program: Program) -> tuple[float, float]:
    """As tight as the rules alone tell. OpenSpiel wants the two to differ."""
    intervals, largest = Intervals(program), limits.LARGEST_NUMBER
    found = union(
        Interval(0, 1) if step.payoffs is None else bounds(intervals, step.payoffs, routine)
        for routine, step in _steps(program)
        if isinstance(step, ins.End)
    )
    lowest = 0 if found.is_empty else max(found.low, -largest)
    return lowest, max(min(found.high, largest), lowest + 1)


class _Game(pyspiel.Game):  # type: ignore[misc]
    _entry: ClassVar[_Entry]

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        self._rules = self._entry.rules(parameters or {})
        super().__init__(self._rules.type, self._rules.info, parameters or {})

    def new_initial_state(self) -> _State:
        return _State(self)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> _Observer:
        if isinstance(kind, dict):  # With no kind, OpenSpiel's C++ passes only the parameters.
            kind, parameters = None, kind
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        is_own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if parameters or not is_own:
            raise ValueError(msg("only what one seat knows can be observed, with no parameters"))
        return _Observer(None if kind.perfect_recall else self._rules.encoder)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._at: Node | list[Move] = game._rules.tree.root

    @property
    def _node(self) -> Node:
        if isinstance(self._at, list):
            self._at = self.get_game()._rules.tree.reach(self._at)
        return self._at

    def current_player(self) -> int:
        if not isinstance(node := self._node, Rest):
            return _CHANCE
        return _TERMINAL if node.seat is None else node.seat

    def is_terminal(self) -> bool:
        return self.current_player() == _TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(node.ids) if isinstance(node := self._node, Rest) else []

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(enumerate(node.probabilities)) if isinstance(node := self._node, Chance) else []

    def _apply_action(self, action: int) -> None:
        self._at = self._node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        label = self._node.label(action) if player == self.current_player() else None
        return f"action {action}" if label is None else label

    def returns(self) -> list[float]:
        node = self._node
        if not isinstance(node, Rest) or (payoffs := node.state.payoffs) is None:
            return [0.0] * node.tree.game.players
        promised = self.get_game()._rules.utility_sum
        if promised is not None and not isclose(sum(payoffs), promised, abs_tol=1e-9):
            raise ValueError(
                msg(
                    "`utility_sum` is {promised}, but a game has the payoffs {payoffs}",
                    promised=promised,
                    payoffs=str(payoffs),
                )
            )
        return payoffs

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> _State:
        if not isinstance(node := self._node, Rest):
            raise ValueError(msg("a chance node cannot be resampled"))
        twin: _State = self.clone()
        twin._at = node.resampled(player, int(sampler() * 2**53))
        return twin

    def __str__(self) -> str:
        return str(self._node)


class _Observer:
    """With no encoder it gives information states, which have no tensor."""

    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self.tensor = encoder.encode(0, None) if encoder else None
        self.dict = encoder.parts(self.tensor) if encoder and self.tensor is not None else {}

    def set_from(self, state: _State, player: int) -> None:
        if self._encoder and self.tensor is not None:
            node = state._node
            self.tensor[:] = self._encoder.encode(player, node.view(player), node.number(player))

    def string_from(self, state: _State, player: int) -> str:
        if self._encoder is None:
            return state._node.information(player)
        view = state._node.view(player)
        return json.dumps(view_json(view) if view else {"seat": player}, ensure_ascii=False)
