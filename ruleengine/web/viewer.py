"""What one connection is shown. All that a page ever learns of a game is put together here."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import orjson

from ruleengine.engine import Game, RuleFault, State, Wording
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.web.faults import fault_json
from ruleengine.web.room import Room
from ruleengine.web.scene.drawing import scene
from ruleengine.web.settings import Role
from ruleengine.web.story import Story
from ruleengine.web.table import Table

Data = dict[str, Any]


def encoded(message: Data) -> str:
    try:
        return orjson.dumps(message).decode()
    except orjson.JSONEncodeError:  # A lone surrogate, or a number beyond 64 bits.
        return json.dumps(message, separators=(",", ":"))


class Viewer:
    def __init__(
        self, room: Room, table: Table, role: Role, seat: int | None, send: Callable[[str], None]
    ) -> None:
        self.room, self.table, self.role, self.seat, self.send = room, table, role, seat, send
        self.lang = room.rulebook.lang
        self.everything = False
        self.at: int | None = None
        """A position in the past, for a host who sees everything."""
        self._story = Story()
        self._shown: Data = {}
        self._lines: list[str] = []
        self._secrets: tuple[Game, bool] | None = None
        self._labels: tuple[object, list[Data]] = None, []

    def show(self) -> None:
        """Sends nothing unless something has changed, since a message's arrival tells too."""
        table = self.table
        if self.at is not None and self.at >= len(table.states):
            self.at = None
        if self.role != "seat" and not self.everything and not self._is_person():
            self.seat = None
        state, names = table.state_at(self.at), table.settings.shown_names
        everyone = state.position.layout.everyone
        viewers = 0 if self.everything else everyone if self.seat is None else 1 << self.seat
        wording = Wording(state.game.program, self.lang, viewers, names)
        message, lines = self._message(state, wording), self._story.lines(state, self.seat, wording)
        if message != self._shown or lines != self._lines:
            same = _common_length(self._lines, lines)
            self._shown, self._lines = message, lines
            self.send(encoded({**message, "story": {"from": same, "lines": lines[same:]}}))

    def _is_person(self) -> bool:
        return self.seat is not None and self.table.settings.bots[self.seat] is None

    def _message(self, state: State, wording: Wording) -> Data:
        table, settings, program = self.table, self.table.settings, state.game.program
        seat = self.seat if state is table.state and self._is_person() else None
        return {
            "type": "table",
            "role": self.role,
            "title": program.title.plain(self.lang),
            "about": self.room.rulebook.about(self.lang) if settings.follows else "",
            "lang": wording.lang if wording.lang in program.languages else program.languages[0],
            "languages": program.languages,
            "seats": [
                {"name": name, "bot": bot}
                for name, bot in zip(wording.names, settings.bots, strict=True)
            ],
            "seat": self.seat,
            "secrets": self._has_secrets(state.game),
            "together": self._round() if state.position.forks else None,
            "ask": None if seat is None else table.ask(seat),
            "scene": self._drawn(state, tuple(wording.names)),
            "seed": str(state.seed) if table.is_open_book or self.everything else None,
            "edition": settings.edition,
            "why": settings.why,
            "notices": self._notices(),
            "host": self._for_host(state) if self.role == "host" else None,
        }

    def _drawn(self, state: State, names: tuple[str, ...]) -> Data:
        try:
            return _scene(state, self.seat, self.lang, names, self.everything)
        except RuleFault as fault:  # In a prompt, or in the text of a card.
            if None not in self.table.failures:
                self.table.fail(None, fault)
            return {}

    def _has_secrets(self, game: Game) -> bool:
        if self._secrets is None or self._secrets[0] is not game:
            self._secrets = game, _allows_secrets(game.program)
        return self._secrets[1]

    def _round(self) -> str:
        """Only a screen that is passed around needs to tell one round from the next."""
        if self.role not in ("screen", "host"):
            return "now"
        states = self.table.states[: None if self.at is None else self.at + 1]
        moments = sum(a.position.log is not b.position.log for a, b in pairwise(states))
        return f"{self.table.settings.edition}.{moments}"

    def _notices(self) -> list[str]:
        table, bots = self.table, self.table.settings.bots
        notices = {
            "file_fault": self.room.rulebook.faults or table.misfits,
            "parted": table.settings.parted,
            "disk_fault": table.cannot_save,
        }
        for seat in table.failures:
            if seat is not None and bots[seat]:
                notices["bot_fault"] = True
            elif seat in (None, self.seat) or self.role == "host" or not table.state.position.forks:
                notices["rule_fault"] = True
        return [notice for notice, holds in notices.items() if holds]

    def _for_host(self, state: State) -> Data:
        room, table, settings = self.room, self.table, self.table.settings
        setup = room.rulebook.setup(settings.options, self.lang)
        setup["bots"] = list(dict.fromkeys([*setup["bots"], *room.thinkers.trusted]))
        return {
            "table": table.number,
            "links": settings.links(),
            "origin": room.origin,
            "tables": room.listing(),
            "setup": setup,
            "faults": list(map(fault_json, room.rulebook.faults or table.misfits)),
            "follows": settings.follows,
            "begun": self._has_begun(),
            "kept": settings.kept,
            "everything": self._behind_the_scenes(state) if self.everything else None,
        }

    def _has_begun(self) -> bool:
        """Another person's secret answer does not count until the round is over."""
        at, states, now = self.table.settings.begun_at, self.table.states, self.table.state
        if at is None or at >= len(states):
            return False
        is_own = self.seat is not None and now.answer_counts[self.seat] > 0
        return is_own or not now.position.forks or states[at].position.log is not now.position.log

    def _behind_the_scenes(self, state: State) -> Data:
        table, questions = self.table, state.game.machine.questions
        places = {s: questions[state.position.thread(s).pc].step.place for s in state.to_act}
        fault = next(iter(table.failures.values()), None)
        return {
            "at": len(table.states) - 1 if self.at is None else self.at,
            "length": len(table.states) - 1,
            "moves": self._moves(),
            "rules": [
                {"seat": seat, "file": place.file, "line": place.line, "source": place.source}
                for seat, place in places.items()
            ],
            "fault": fault and fault_json(fault),
            "parted": table.settings.parted,
        }

    def _moves(self) -> list[Data]:
        table, subject = self.table, (self.table.states[0], self.table.settings.edition, self.lang)
        moves = list(self._labels[1]) if self._labels[0] == subject else []
        done = len(moves)
        for before, (seat, action) in zip(
            table.states[done:], table.state.answers[done:], strict=False
        ):
            legal = _in_language(before, self.lang).legal_actions(seat)
            moves.append({"seat": seat, "label": legal[legal.index(action)].label})
        self._labels = subject, moves
        return moves


@lru_cache(maxsize=256)
def _scene(
    state: State, seat: int | None, lang: str | None, names: tuple[str, ...], everything: bool
) -> Data:
    return scene(_in_language(state, lang), seat, names, everything)


def _in_language(state: State, lang: str | None) -> State:
    twin = state.clone()
    if lang != state.game.lang:
        twin.game = copy.copy(state.game)
        twin.game.lang = lang
        for position in twin.position.with_forks():
            position.actions = None
    return twin


def _allows_secrets(program: Program) -> bool:
    """Read from the rules alone: whether a seat has a secret just now can itself be one."""
    return any(f.seen_by == "owner" for f in (*program.zones, *program.variables)) or any(
        isinstance(step, ins.Fork)
        or (isinstance(step, ins.Ask) and (step.secret or step.look))
        or (isinstance(step, ins.Say | ins.Show | ins.Disclose) and step.audience is not None)
        for routine in program.routines
        for step in routine.code
    )


def _common_length(old: list[str], new: list[str]) -> int:
    if new[: len(old)] == old:
        return len(old)
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), len(new))
