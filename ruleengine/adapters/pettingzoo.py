"""Any game as a PettingZoo AEC environment."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ruleengine.adapters.codes import Numbers
from ruleengine.adapters.digits import Answering
from ruleengine.adapters.extras import missing
from ruleengine.adapters.observations import Encoder, look
from ruleengine.definition import Document, read_game
from ruleengine.engine import IllegalAction, State, derive
from ruleengine.i18n import msg
from ruleengine.loading import build
from ruleengine.program import limits

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as fault:
    raise missing("pettingzoo", extra="pettingzoo") from fault

__all__ = ["env"]

_RENDER_MODES = ("ansi", "human")


def env(
    game: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
    *,
    render_mode: str | None = None,
) -> AECEnv:
    """Takes what `ruleengine.load` does. Raises `DefinitionError` if an answer has no bounds."""
    if render_mode not in (None, *_RENDER_MODES):
        raise ValueError(
            msg("render_mode is 'ansi', 'human' or None, not {mode}", mode=repr(render_mode))
        )
    rules = (read_game(game), players, dict(options or {}), lang)
    return OrderEnforcingWrapper(_Environment(rules, render_mode))


_Rules = tuple[Document, int | None, Mapping[str, object], str | None]


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, rules: _Rules, render_mode: str | None) -> None:
        super().__init__()
        self._rules, self.render_mode = rules, render_mode
        self._game = game = build(*rules)
        self._encoder = Encoder(game)
        self.metadata = {
            "name": game.name,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._action_count = max(game.action_count, 1)
        self.action_spaces = {a: spaces.Discrete(self._action_count) for a in self.possible_agents}
        self.observation_spaces = {a: self._new_space() for a in self.possible_agents}
        self.game_state: State
        self._next_seed: int | None = None
        self._rendered = 0
        self._begun: tuple[int | None, str] = None, ""
        """The id that began a wide number, and its digits so far."""

    def _new_space(self) -> spaces.Dict:
        shape, largest = (self._encoder.size,), limits.LARGEST_NUMBER
        return spaces.Dict(
            observation=spaces.Box(-largest, largest, shape, np.float32),
            action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def parts(self, observation: Numbers) -> dict[str, Numbers]:
        """An observation's vector as named arrays."""
        return self._encoder.parts(observation)

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With no seed, the game follows from the last seed given."""
        self.game_state = self._game.start(self._next_seed if seed is None else seed)
        self._next_seed, self._rendered = derive(self.game_state.seed, 0), 0
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._move_on()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self._action_count, np.int8)
        number = None
        if agent == self.agent_selection and not self._has_ended(agent):
            answering = Answering(self.game_state, seat, *self._begun)
            mask[answering.ids], number = 1, answering.progress
        vector = self._encoder.encode(seat, look(self.game_state, seat), number)
        return {"observation": vector, "action_mask": mask}

    def _has_ended(self, agent: str) -> bool:
        """A wrapper may set these flags too, as one with a time limit does."""
        return agent not in self.agents or self.terminations[agent] or self.truncations[agent]

    def step(self, action: int | None) -> None:
        state = self.game_state
        if self._has_ended(self.agent_selection):
            for agent in self.agents:  # No game goes on with an empty seat.
                self.truncations[agent] |= not self.terminations[agent]
            self._was_dead_step(action)
            return
        seat = state.to_act[0]
        answering = Answering(state, seat, *self._begun)
        if action is None or action not in answering.ids:
            raise IllegalAction(
                msg(
                    "{action} is not in the action mask of {agent}",
                    action=str(action),
                    agent=self.agent_selection,
                )
            )
        following = answering.after(int(action))
        if isinstance(following, Answering):
            self._begun = following.kind, following.digits
            return
        state.apply(seat, following)
        self._move_on()

    def _move_on(self) -> None:
        state, self._begun = self.game_state, (None, "")
        self.agent_selection = self.agents[0 if state.is_over else state.to_act[0]]
        if (payoffs := state.payoffs) is not None:
            self.rewards = dict(zip(self.agents, payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif state.position.answered >= limits.ANSWERS_PER_GAME:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The story as everyone knows it: `ansi` gives it all, and `human` prints what is new."""
        story = self.game_state.story(None)
        if self.render_mode == "human":
            for sentence in story[self._rendered :]:
                print(sentence)
            self._rendered = len(story)
        return "\n".join(story) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        """A game holds generated code, so a copy is built anew and told the answers."""
        kept = {k: v for k, v in vars(self).items() if k not in ("_game", "_encoder")}
        if state := kept.pop("game_state", None):
            kept["played"] = state.seed, state.answers
        return kept

    def __setstate__(self, kept: dict[str, Any]) -> None:
        played = kept.pop("played", None)
        self.__dict__.update(kept)
        self._game = build(*self._rules)
        self._encoder = Encoder(self._game)
        if played:
            self.game_state = self._game.start(played[0])
            for seat, action in played[1]:
                self.game_state.apply(seat, action)
