"""Any game as an OpenSpiel game."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from math import isclose
from typing import Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from ruleengine.adapters.bounds import Utilities, game_bounds, has_secrets
from ruleengine.adapters.extras import missing
from ruleengine.adapters.observations import Encoder
from ruleengine.adapters.recall import Recall
from ruleengine.adapters.resampling import resample
from ruleengine.adapters.tree import Chance, Node, Rest, Tree
from ruleengine.definition import Document, read_game
from ruleengine.document.nodes import plain
from ruleengine.engine import view_json
from ruleengine.i18n import msg
from ruleengine.language import player_counts
from ruleengine.loading import build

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
    zero_sum: bool = False,
) -> str:
    """Gives the name for `pyspiel.load_game`, whose parameters are `players` and the options.

    `utility_sum` promises what the payoffs always add up to, and is checked at each game's end.
    `zero_sum` makes them add up to 0, by taking their mean from each.
    Raises `DefinitionError` if the file is faulty, or an answer has no bounds.
    """
    if zero_sum and utility_sum:
        raise ValueError(msg("with `zero_sum`, `utility_sum` can only be 0"))
    document = read_game(game)
    if name is None:
        name = "ruleengine_" + re.sub(r"\W", "_", document.name) + "_zero_sum" * zero_sum
    elif not re.fullmatch(r"\w+", name):
        raise ValueError(
            msg(
                "a name for OpenSpiel has only letters, digits and `_`, not {name}", name=repr(name)
            )
        )
    _entry(_Source(document, name, 0 if zero_sum else utility_sum, lang, zero_sum)).register()
    return name


class _Source(NamedTuple):
    """All that a pickled game needs, so that another process reads no file."""

    document: Document
    name: str
    utility_sum: float | None
    lang: str | None
    zero_sum: bool


_entries: WeakValueDictionary[tuple[Any, ...], _Entry] = WeakValueDictionary()


def _entry(source: _Source) -> _Entry:
    """Copies of a game share one entry, and so all that has been compiled and walked."""
    rules = json.dumps(plain(source.document.root))
    digest = hashlib.blake2b(rules.encode(), digest_size=8).hexdigest()
    key = (digest, source.document.path, *source[1:])
    if (entry := _entries.get(key)) is None:
        entry = _entries[key] = _Entry(source, digest)
    return entry


def _unpickled_game(source: _Source, parameters: Mapping[str, Any]) -> _Game:
    entry = _entry(source)
    if source.name not in pyspiel.registered_names():
        entry.register()
    return entry.factory(parameters)


def _replayed(game: _Game, actions: list[int]) -> _State:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


class _Entry:
    """A registered file. OpenSpiel loads a game anew for each state that it deserialises."""

    def __init__(self, source: _Source, digest: str) -> None:
        self.source, self.digest = source, digest
        usual = build(source.document)
        self.defaults = {**usual.options, "players": usual.players}
        self._recent = lru_cache(maxsize=4)(lambda given: _Rules(self, dict(given)))
        # OpenSpiel lets go of its factories after Python has shut down. Only a class survives that.
        self.factory: type[_Game] = type("Game", (_Game,), {"_entry": self})

    def register(self) -> None:
        pyspiel.register_game(self.rules({}).type, self.factory)

    def rules(self, parameters: Mapping[str, Any]) -> _Rules:
        return self._recent(frozenset({**self.defaults, **parameters}.items()))


class _Rules:
    """What OpenSpiel is told of a game, for one player count and one set of options."""

    def __init__(self, entry: _Entry, options: dict[str, Any]) -> None:
        players, source = options.pop("players"), entry.source
        self.game = game = build(source.document, players, options, source.lang)
        if source.zero_sum and players == 1:
            raise ValueError(msg("a game for one player has no zero-sum form"))
        actions, counts = game.action_count, player_counts(source.document.root)[0]
        self.utilities = Utilities(game, source.zero_sum, source.utility_sum)
        self.bounds = bounds = game_bounds(game, self.utilities)
        total = bounds.total if source.utility_sum is None else source.utility_sum
        self.info = pyspiel.GameInfo(
            num_distinct_actions=actions,
            max_chance_outcomes=bounds.outcomes,
            num_players=players,
            min_utility=bounds.lowest,
            max_utility=bounds.highest,
            utility_sum=total,
            max_game_length=bounds.moves,
        )
        chance, information, utility = _Type.ChanceMode, _Type.Information, _Type.Utility
        sums = {None: utility.GENERAL_SUM, 0.0: utility.ZERO_SUM}
        self.type = _Type(
            short_name=source.name,
            long_name=game.title,
            dynamics=_Type.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if bounds.draws else chance.DETERMINISTIC,
            information=information.IMPERFECT_INFORMATION
            if has_secrets(game.program)
            else information.PERFECT_INFORMATION,
            utility=sums.get(total, utility.CONSTANT_SUM),
            reward_model=_Type.RewardModel.TERMINAL,
            max_num_players=max(counts),
            min_num_players=min(counts),
            provides_information_state_string=True,
            provides_information_state_tensor=True,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification=entry.defaults,
        )
        self.tree = Tree(game)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.game)


class _Game(pyspiel.Game):  # type: ignore[misc]
    _entry: ClassVar[_Entry]

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        self._rules = self._entry.rules(parameters or {})
        super().__init__(self._rules.type, self._rules.info, parameters or {})

    def new_initial_state(self) -> _State:
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._rules.bounds.draws

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_game, (self._entry.source, self.get_parameters())

    def __deepcopy__(self, memo: object) -> _Game:
        """A game never changes."""
        return self

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> _Observer | _Recaller:
        if isinstance(kind, dict):  # With no kind, OpenSpiel's C++ passes only the parameters.
            kind, parameters = None, kind
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        is_own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if parameters or not is_own:
            raise ValueError(msg("only what one seat knows can be observed, with no parameters"))
        return _Recaller(self._rules) if kind.perfect_recall else _Observer(self._rules.encoder)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._at: Node | list[int] = game._rules.tree.root
        self._digest = game._entry.digest
        """OpenSpiel saves a game as its name alone, which other rules may have by now."""

    @property
    def _node(self) -> Node:
        if isinstance(self._at, list):
            game = self.get_game()
            if self._digest != game._entry.digest:
                raise ValueError(
                    msg(
                        "this state was saved with other rules than those registered as {name}",
                        name=game._entry.source.name,
                    )
                )
            self._at = game._rules.tree.reach(self._at)
        return self._at

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.get_game(), self._node.actions())

    def __copy__(self) -> _State:
        twin: _State = self.clone()
        return twin

    def __deepcopy__(self, memo: object) -> _State:
        return self.__copy__()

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
        if not isinstance(node, Rest) or node.seat is not None:
            return [0.0] * node.tree.game.players
        utilities: Utilities = self.get_game()._rules.utilities
        if (payoffs := node.state.payoffs) is None:
            return [utilities.cut_short] * utilities.players
        if utilities.zero_sum:
            return utilities.of(payoffs)
        promised = utilities.promised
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
        found = resample(node, player, int(sampler() * 2**53))
        twin = _replayed(self.get_game(), found.actions() if found.has_history else [])
        twin._at = found
        return twin

    def __str__(self) -> str:
        return str(self._node)


class _Observer:
    """What a seat sees now."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.tensor = encoder, encoder.encode(0, None)
        self.dict = encoder.parts(self.tensor)

    def set_from(self, state: _State, player: int) -> None:
        node = state._node
        self.tensor[:] = self._encoder.encode(player, node.view(player), node.number(player))

    def string_from(self, state: _State, player: int) -> str:
        view = state._node.view(player)
        return json.dumps(view_json(view) if view else {"seat": player}, ensure_ascii=False)


class _Recaller:
    """A seat's information state."""

    def __init__(self, rules: _Rules) -> None:
        self._recall = Recall(rules.encoder, rules.bounds.moves)
        self.tensor, self.dict = self._recall.tensor, self._recall.parts

    def set_from(self, state: _State, player: int) -> None:
        self._recall.set_from(state._node, player)

    def string_from(self, state: _State, player: int) -> str:
        return state._node.information(player)
