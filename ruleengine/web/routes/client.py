"""What one connection is shown. All that a page ever learns of a game is put together here."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ruleengine.diagnostics import printable
from ruleengine.engine import Game, RuleFault, State, Story, Wording
from ruleengine.i18n import speaking
from ruleengine.i18n.negotiation import chinese_script
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.records.stopwatch import Asking, open_question
from ruleengine.scene.drawing import scene
from ruleengine.scene.room import room
from ruleengine.web.encoding import encoded
from ruleengine.web.refusals import fault_json
from ruleengine.web.routes.catalogue import in_games_script, page_language
from ruleengine.web.routes.once import stamp
from ruleengine.web.routes.picks import own_picks
from ruleengine.web.routes.playtest import Feedback
from ruleengine.web.tables import kept
from ruleengine.web.tables.collecting import playtests_folder
from ruleengine.web.tables.lobby import Lobby
from ruleengine.web.tables.session import TableSession
from ruleengine.web.tables.settings import Role

Data = dict[str, Any]


class Client:
    """One page's connection: its role, the seat that it looks from, and what it was last sent."""

    def __init__(
        self,
        lobby: Lobby,
        table: TableSession,
        role: Role,
        seat: int | None,
        send: Callable[[str], None],
    ) -> None:
        self.lobby, self.table, self.role, self.seat, self.send = lobby, table, role, seat, send
        self.asked_lang = lobby.game_file.lang
        self.everything = False
        self.at: int | None = None
        """A position in the past, for a host who sees everything."""
        self.is_writing = False
        """A note is being written, which is not time spent on the question."""
        self._feedback = Feedback()
        self._story = Story()
        self._shown: Data = {}
        self._lines: list[str] = []
        self._secrets: tuple[Game, bool] | None = None
        self._labels: tuple[object, list[Data]] = None, []

    @property
    def lang(self) -> str | None:
        """The language that was asked for, in a script that the table's game has."""
        return in_games_script(self.asked_lang, self.table.state.game)

    @property
    def page_lang(self) -> str:
        """The language of the page's own words, and of the refusals and faults that it is sent."""
        return page_language(self.lang or self.table.state.game.program.languages[0])

    def show(self) -> None:
        """Sends the table if it looks different. A needless message would betray a secret move."""
        table = self.table
        if self.at is not None and self.at >= len(table.states):
            self.at = None
        if self.role != "seat" and not self.everything and not self.plays_seat:
            self.seat = None
        state = table.state_at(self.at)
        wording = self._wording(state)
        table.stopwatch.show(self, self._asking(state))
        message, lines = self._message(state, wording), self._story.lines(state, self.seat, wording)
        if message != self._shown or lines != self._lines:
            same = _common_length(self._lines, lines)
            self._shown, self._lines = message, lines
            story = {"from": same, "lines": lines[same:], "turns": self._story.turns[same:]}
            self.send(encoded({**message, "story": story}))

    def _wording(self, state: State) -> Wording:
        names = self.table.settings.shown_names
        return state.in_language(self.lang).wording(self.seat, names, self.everything)

    def _asking(self, state: State) -> Asking | None:
        """What the person at this page is thinking about."""
        table, seat = self.table, self.seat
        if seat is None or state is not table.state or not self.plays_seat:
            return None
        if (ask := table.ask(seat)) is None:
            return None
        return Asking(ask, open_question(table.drafts.of(state, seat, ask).draft), self.is_writing)

    @property
    def plays_seat(self) -> bool:
        """Whether this page answers for the seat that it looks from."""
        if self.role != "seat":
            return self.seat in self.table.settings.people_here
        return self.seat is not None and self.table.settings.bots[self.seat] is None

    def _message(self, state: State, wording: Wording) -> Data:
        table, settings, program = self.table, self.table.settings, state.game.program
        seat = self.seat if state is table.state and self.plays_seat else None
        return {
            "type": "table",
            "role": self.role,
            "title": program.title.plain(self.lang),
            "about": self.lobby.game_file.about(self.lang) if settings.follows else "",
            "lang": wording.lang if wording.lang in program.languages else program.languages[0],
            "languages": program.languages,
            "art": self.lobby.pictures.summary(table.state.game),
            "page_lang": self.page_lang,
            "seats": [
                {"name": name, "bot": bot and printable(bot), "rematch": number in table.rematch}
                for number, (name, bot) in enumerate(zip(wording.names, settings.bots, strict=True))
            ],
            "away": settings.away if self.role in ("host", "screen") else [],
            "seat": self.seat,
            "secrets": self._has_secrets(state.game),
            "together": self._round() if state.is_simultaneous else None,
            "ask": None if seat is None else table.ask(seat),
            **self._scene_and_picks(state, seat, tuple(wording.names)),
            "seed": str(state.seed) if table.is_deal_public or self.everything else None,
            "edition": settings.edition,
            "why": settings.why,
            "notices": self._notices(),
            "feedback": self._feedback.of(table, self.seat, self._wording),
            "host": self._for_host(state) if self.role == "host" else None,
        }

    def _scene_and_picks(self, state: State, seat: int | None, names: tuple[str, ...]) -> Data:
        def scene_of(shown: State) -> Data:
            return _scene(shown, self.seat, self.lang, names, self.everything)

        drawn = self._drawn(state, names)
        with speaking(self.page_lang):
            picks = own_picks(self.table, seat if drawn else None, self.lang, names, scene_of)
        return {"scene": drawn, **picks}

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
        """An id for this round of simultaneous play. Only a shared screen gets distinct ones."""
        if self.role not in ("screen", "host"):
            return "now"
        return f"{self.table.settings.edition}.{self.table.states.open_answers(self.at)}"

    def _notices(self) -> list[str]:
        table, bots = self.table, self.table.settings.bots
        trainer = self.lobby.trainer
        is_learning = trainer.is_learning(table.number) and not table.state.is_over
        notices = {
            "file_fault": self.lobby.game_file.faults or table.build_faults,
            "setup_fault": table.setup_fault,
            "parted": table.settings.parted,
            "disk_fault": table.cannot_save,
            "other_script": chinese_script(self.asked_lang) not in (None, self.lang),
            "learning_first" if all(bots) else "learning": is_learning,
            "untrained": trainer.failure(table.number),
        }
        for seat in table.failures:
            if seat is not None and bots[seat]:
                notices["bot_fault"] = True
            elif (
                seat in (None, self.seat) or self.role == "host" or not table.state.is_simultaneous
            ):
                notices["rule_fault"] = True
        return [notice for notice, holds in notices.items() if holds]

    def _for_host(self, state: State) -> Data:
        lobby, table, settings = self.lobby, self.table, self.table.settings
        faults = lobby.game_file.faults or table.build_faults
        setup = lobby.game_file.setup(settings.options, self.lang)
        setup["bots"] = list(
            dict.fromkeys([*setup["bots"], *map(printable, lobby.bot_pool.trusted)])
        )
        return {
            "table": table.number,
            "links": settings.links(),
            "origin": lobby.origin,
            "playtests": printable(str(playtests_folder(lobby.store.path.absolute()))),
            "tables": lobby.listing(),
            "closed_tables": lobby.listing(closed=True),
            "same_deal": lobby.deals.tables_playing(table.state.seed),
            "stamp": stamp(lobby, table),
            "setup": setup,
            "faults": [fault_json(fault, self.page_lang) for fault in faults],
            "follows": settings.follows,
            "offer": table.offer
            and table.offer.to_json(table.state, settings.shown_names, self.lang, self.page_lang),
            "begun": self._has_begun(),
            "kept": kept.listing(settings, table.kept_games, table.state),
            "everything": self._inspection(state) if self.everything else None,
        }

    def _has_begun(self) -> bool:
        """Whether a person has answered. Another's secret answer counts once its round is over."""
        at, states, now = self.table.settings.begun_at, self.table.states, self.table.state
        if at is None or at >= len(states):
            return False
        is_own = self.seat is not None and now.answer_counts[self.seat] > 0
        return is_own or not now.is_simultaneous or not states.looks_unchanged_since(at)

    def _inspection(self, state: State) -> Data:
        """What only the view of everything has: the moves, the rules that ask, and any fault."""
        table = self.table
        places = {seat: ask.place for seat in state.to_act if (ask := state.question(seat))}
        with speaking(self.page_lang):
            parted = table.settings.parted and str(table.parted or table.settings.parted)
        fault = next(iter(table.failures.values()), None)
        return {
            "at": len(table.states) - 1 if self.at is None else self.at,
            "length": len(table.states) - 1,
            "moves": self._moves(),
            "rules": [
                {
                    "seat": seat,
                    "file": printable(place.file),
                    "line": place.line,
                    "source": place.source,
                }
                for seat, place in places.items()
            ],
            "fault": fault and fault_json(fault, self.page_lang),
            "setup_fault": table.setup_fault and fault_json(table.setup_fault, self.page_lang),
            "parted": parted,
        }

    def _moves(self) -> list[Data]:
        table, subject = self.table, (self.table.states[0], self.table.settings.edition, self.lang)
        moves = list(self._labels[1]) if self._labels[0] == subject else []
        for at in range(len(moves), len(table.states) - 1):
            seat, action = table.states.given(at)
            legal = table.states[at].in_language(self.lang).legal_actions(seat)
            moves.append({"seat": seat, "label": legal[legal.index(action)].label})
        self._labels = subject, moves
        return moves


@lru_cache(maxsize=256)
def _scene(
    state: State, seat: int | None, lang: str | None, names: tuple[str, ...], everything: bool
) -> Data:
    state = state.in_language(lang)
    return {**scene(state, seat, names, everything), "room": room(state.game)}


def _allows_secrets(program: Program) -> bool:
    """Whether one seat can ever know more than another. Whether it does now may be a secret."""
    return any(f.is_held for f in (*program.zones, *program.variables)) or any(
        isinstance(step, ins.Fork)
        or (isinstance(step, ins.Ask) and (step.secret or step.look))
        or (
            isinstance(step, ins.Say | ins.Show | ins.Narrow | ins.Disclose)
            and step.audience is not None
        )
        for routine in program.routines
        for step in routine.code
    )


def _common_length(old: list[str], new: list[str]) -> int:
    if new[: len(old)] == old:
        return len(old)
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), len(new))
