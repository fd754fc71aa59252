"""The game and its states, as programs use them."""

from __future__ import annotations

import copy
import operator
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from ruleengine.engine.determinization import sampling
from ruleengine.engine.explanation import Explanation, ScorePart
from ruleengine.engine.faults import Fault, IllegalAction
from ruleengine.engine.presentation import narration
from ruleengine.engine.presentation.action_ids import action_ids
from ruleengine.engine.presentation.actions import Action, actions, find_action, log_answer
from ruleengine.engine.presentation.number_choices import abridged, number_choices
from ruleengine.engine.presentation.results.explaining import explain, parts_so_far
from ruleengine.engine.presentation.texts import prompt_text
from ruleengine.engine.presentation.view_json import view_json
from ruleengine.engine.presentation.viewing import view_of
from ruleengine.engine.presentation.wide_actions import WideActions
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine, Watcher
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Oracle
from ruleengine.engine.state.position import Answer, Outcome, Position
from ruleengine.engine.state.shortlists import Shortlist
from ruleengine.engine.view import NumberChoice, View
from ruleengine.i18n import msg
from ruleengine.program.analysis.domains import Domains
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.scoring import Scoring


def fresh_seed() -> int:
    """Too large to find by trying each against the cards that one has seen."""
    return secrets.randbits(53)


def _seed(seed: int | None) -> int:
    if seed is not None and not hasattr(seed, "__index__"):
        raise TypeError(msg("a seed is a whole number, not {seed}", seed=repr(seed)))
    return fresh_seed() if seed is None else operator.index(seed)


class Game:
    """The rules, for one player count and one set of options."""

    def __init__(
        self,
        program: Program,
        rules: Any = None,
        lang: str | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self.program = program
        self.rules = rules
        """The merged game file, as data, for records."""
        self.rules_with_pictures = rules
        """With its columns of pictures still in, as the first release named its kept runs."""
        self.rulebook: Any = None
        """The rulebook's texts, as data, for records. It is no part of the rules."""
        self.lang = lang
        self.origin = program.name
        """What a command line calls it: a path, or a bundled game's name."""
        self.cells: dict[str, int | bool | str] = {}
        """The cells that the call set, such as `baji.strength`. `rules` has their values."""
        self.machine = Machine(program, watcher)
        self.recompile: Callable[[int], Game] | None = None
        """Compiles the same file for another record format. None for a bare program."""
        self.scoring: Callable[[], Scoring] | None = None
        """Compiles what explains a result. None for a bare program."""
        self._formats: dict[int, Game] = {}

    def in_format(self, format: int) -> Game:
        """The same rules, with the meaning that they have in records of that format.

        A game that was made from a bare program has only its own meaning, and gives itself.
        """
        if format == self.program.format or self.recompile is None:
            return self
        if format not in self._formats:
            self._formats[format] = self.recompile(format)
        return self._formats[format].in_language(self.lang)

    def _with_onlooker(self) -> Game:
        twin, recompile = copy.copy(self), self.recompile
        twin.machine = Machine(self.program, self.machine.watcher, has_onlooker=True)
        twin.recompile = recompile and (lambda format: recompile(format)._with_onlooker())
        twin._formats = {}
        return twin

    def in_language(self, lang: str | None) -> Game:
        """The same game, sharing all that has been compiled, with its labels in that language."""
        if lang == self.lang:
            return self
        twin = copy.copy(self)
        twin.lang = lang
        return twin

    @property
    def name(self) -> str:
        return self.program.name

    @property
    def title(self) -> str:
        return self.program.title.plain(self.lang)

    @property
    def players(self) -> int:
        return self.program.players

    @property
    def options(self) -> dict[str, int | bool | str]:
        return dict(self.program.options)

    @property
    def settings(self) -> dict[str, int | bool | str]:
        """The options, and the cells that were set: what gives this game again from its file."""
        return self.options | self.cells

    @cached_property
    def domains(self) -> Domains:
        return Domains(self.program.unoptimised or self.program)

    @property
    def action_count(self) -> int:
        """Every action id is below this. Raises `DefinitionError` if a number has no bounds."""
        return self.domains.count

    def start(self, seed: int | None = None, *, oracle: Oracle | None = None) -> State:
        """Plays up to the first question. Chance is answered by the oracle, or else the seed."""
        seed = _seed(seed)
        with self.locating(None, seed):
            position = self.machine.new_position(seed, True, oracle)
        with self.locating(position, seed):
            self.machine.enter(position, self.program.main)
        return State(self, position, seed)

    @contextmanager
    def locating(self, position: Position | None, seed: int) -> Iterator[None]:
        """Turns a fault in the rules into a `RuleFault` that names the phase and the seed."""
        try:
            yield
        except Fault as fault:
            phases = self.machine.phases(position) if position else []
            raise fault.located(phases, self.players, seed) from None


def with_onlooker(game: Game) -> Game:
    """The same game, in which a view without a seat has only what was done openly.

    Otherwise that view has all that the seats share, such as a card passed between two players.
    Its states are for playing and showing: a bot that searches needs a plain game.
    """
    return game._with_onlooker()


class Given(NamedTuple):
    seat: int
    action: Action


class Stretch(NamedTuple):
    """Rules that a game was played by, until it had so many answers."""

    game: Game
    until: int


Trail: TypeAlias = "tuple[Given, Trail] | None"


class State:
    """One game in progress."""

    __slots__ = (
        "_legal",
        "_trail",
        "answer_counts",
        "earlier",
        "game",
        "is_sample",
        "position",
        "seed",
    )

    def __init__(self, game: Game, position: Position, seed: int) -> None:
        self.game, self.position, self.seed = game, position, seed
        self.is_sample = False
        self.earlier: tuple[Stretch, ...] = ()
        """The rules before each change of rules, oldest first."""
        self._trail: Trail = None
        self._legal: dict[int, tuple[list[Answer], str | None, list[Action]]] = {}
        """By seat, the answers last offered and their actions. Clones share it: never change it."""
        self.answer_counts = (0,) * game.players

    @property
    def is_over(self) -> bool:
        return self.position.outcome is not None

    @property
    def to_act(self) -> list[int]:
        """Several seats during simultaneous play, and none once the game is over."""
        return self.position.waiting()

    @property
    def ending(self) -> str | None:
        outcome = self.position.outcome
        return self.game.program.endings[outcome.ending] if outcome else None

    @property
    def winners(self) -> list[int] | None:
        return list(self.position.outcome.winners) if self.position.outcome else None

    @property
    def scores(self) -> list[int] | None:
        return list(self.position.outcome.scores) if self.position.outcome else None

    @property
    def payoffs(self) -> list[float] | None:
        outcome = self.position.outcome
        return payoffs(outcome) if outcome else None

    @property
    def metrics(self) -> dict[str, int] | None:
        outcome = self.position.outcome
        return (
            dict(zip(self.game.program.metrics, outcome.metrics, strict=True)) if outcome else None
        )

    @property
    def answers(self) -> list[Given]:
        """Every answer given so far, secret ones too."""
        found, trail = [], self._trail
        while trail is not None:
            given, trail = trail
            found.append(given)
        return found[::-1]

    @property
    def disclosures(self) -> int:
        """Changes whenever anyone learns something hidden. Undo must not go back past that."""
        counts = [p.knowledge.disclosures for p in self.position.with_forks() if p.knowledge]
        return counts[0] + sum(count - counts[0] for count in counts[1:])

    @property
    def is_simultaneous(self) -> bool:
        """Whether the seats are answering at the same time, inside a `together`."""
        return bool(self.position.forks)

    def looks_unchanged_since(self, earlier: State) -> bool:
        """Whether all answers since an earlier copy of this state are still secret.

        That is so while both are in the same round of simultaneous play.
        """
        return self.position.log is earlier.position.log

    def question(self, seat: int) -> Ask | None:
        """The instruction that is asking the seat, with its place in the file. None if none is."""
        thread = self.position.thread(self._checked(seat))
        if thread.answers is None or thread.asked != seat:
            return None
        return self.game.machine.questions[thread.pc].step

    def legal_actions(self, seat: int) -> Sequence[Action]:
        """Empty for a seat that is not being asked.

        It is a list, unless a wide number is chosen: then each action is made when it is wanted.
        """
        listed, thread = self._listed(seat), self.position.thread(self._checked(seat))
        if listed and type(thread.answers) is Shortlist:
            return WideActions(self.game.machine, thread.clone(), self.wording(seat), listed)
        return listed

    def _listed(self, seat: int) -> list[Action]:
        thread = self.position.thread(self._checked(seat))
        if thread.answers is None or thread.asked != seat:
            return []
        offered, lang, legal = self._legal.get(seat, (None, None, []))
        if offered is not thread.answers or lang != self.game.lang:
            legal = actions(self.game.machine, thread, self.wording(seat))
            self._legal = {**self._legal, seat: (thread.answers, self.game.lang, legal)}
        return list(legal)

    def action_ids(self, seat: int) -> list[int]:
        """The fixed number of each of `legal_actions`, in the same order.

        Answers that differ only in a wide number share one, and only a few of them are listed.
        """
        thread = self.position.thread(self._checked(seat))
        if thread.answers is None or thread.asked != seat:
            return []
        return action_ids(thread, self.game.machine.questions[thread.pc].step, self.game.domains)

    def action_id(self, seat: int, action: Action | str) -> int:
        """The fixed number of a legal answer."""
        (index, chosen), ids = self._find(seat, action), self.action_ids(seat)
        if isinstance(answers := self.position.thread(seat).answers, Shortlist):
            has_all = len(ids) == answers.total
            index = self.legal_actions(seat).index(chosen) if has_all else answers.nearest(index)
        return ids[index]

    def apply(self, seat: int, action: Action | str) -> None:
        """Gives an answer: one of `legal_actions`, or its key or its label.

        If the answer is illegal, or a rule then fails, the state stays as it was.
        """
        index, chosen = self._find(seat, action)
        position, seat = self.position.clone(), self._checked(seat)
        log_answer(self.game.machine, position.thread(seat), index, chosen.key)
        with self.game.locating(position, self.seed):
            self.game.machine.answer(position, seat, index)
        self.position, self._trail = position, (Given(seat, chosen), self._trail)
        counts = self.answer_counts
        self.answer_counts = (*counts[:seat], counts[seat] + 1, *counts[seat + 1 :])

    def _find(self, seat: int, action: Action | str) -> tuple[int, Action]:
        if self.is_over:
            raise IllegalAction(msg("the game is over"))
        if not _is_seat(seat, self.game.players):
            raise IllegalAction(msg("there is no seat {seat}", seat=repr(seat)))
        legal = self.legal_actions(seat)
        if type(legal) is WideActions:
            return legal.find(action, seat)
        index = find_action(legal, action, seat)
        return index, legal[index]

    def view(self, seat: int | None, *, names: Sequence[str] = ()) -> dict[str, Any]:
        """What the seat may see now, as JSON-ready data. With `None`, what everyone may."""
        return view_json(self.observe(seat, names=names, brief=True))

    def observe(
        self,
        seat: int | None,
        *,
        names: Sequence[str] = (),
        everything: bool = False,
        brief: bool = False,
    ) -> View:
        """What the seat knows now, or with `None` what everyone does, as typed data.

        `everything` shows every secret too. `brief` saves working out the parts that `view` lacks.
        """
        wording = self.wording(seat, names, everything)
        with self.game.locating(self.position, self.seed):
            return view_of(self.game.machine, self.position, seat, wording, brief)

    def explanation(
        self, seat: int | None, *, names: Sequence[str] = (), everything: bool = False
    ) -> Explanation | None:
        """Why the game ended as it did, from what the seat knows. None until it is over."""
        if not self.is_over:
            return None
        wording = self.wording(seat, names, everything)
        return explain(self.game.machine, self.position, wording, self.game.scoring)

    def score_parts(self, view: View) -> list[tuple[ScorePart, ...]]:
        """What each of the running scores in a view of this state is made of."""
        if not view.scores:
            return []
        position = self.position if view.seat is None else self.position.thread(view.seat)
        wording = self.wording(view.seat, view.players)
        return parts_so_far(self.game.machine, position, wording, self.game.scoring, view.scores)

    def prompt(self, seat: int) -> str | None:
        """The words of the question that the seat is being asked. None if it is not."""
        if self.question(seat) is None:
            return None
        thread = self.position.thread(seat)
        with self.game.locating(thread, self.seed):
            return prompt_text(self.game.machine, thread.clone(), self.wording(seat)).text

    def history(self, seat: int | None) -> list[dict[str, Any]]:
        """All that the seat has seen and answered, as JSON-ready data."""
        wording = self.wording(seat)
        return narration.history(events.witnessed(self._log(seat), wording.viewers), wording)

    def story(
        self, seat: int | None, *, since: State | None = None, names: Sequence[str] = ()
    ) -> list[str]:
        """The seat's history in sentences, after that of an earlier copy of this state."""
        wording = self.wording(seat, names)
        return list(narration.sentences(self._witnessed(seat, since), wording))

    def _witnessed(self, seat: int | None, since: State | None) -> list[tuple[events.Event, int]]:
        viewers = self.wording(seat).viewers
        if since and not self.is_sample and events.follows(self._log(seat), since._log(seat)):
            return list(events.witnessed(self._log(seat), viewers, since._log(seat)))
        seen = list(events.witnessed(self._log(seat), viewers))
        if since is not None:
            del seen[: sum(1 for _ in events.witnessed(since._log(seat), viewers))]
        return seen

    def clone(self) -> State:
        """An independent copy, with the same future."""
        twin = State(self.game, self.position.clone(), self.seed)
        twin._trail, twin.is_sample, twin.earlier = self._trail, self.is_sample, self.earlier
        twin.answer_counts, twin._legal = self.answer_counts, self._legal
        return twin

    def in_language(self, lang: str | None) -> State:
        """A clone whose labels, views and story are in that language."""
        twin = self.clone()
        twin.game = self.game.in_language(lang)
        return twin

    def sample(self, seat: int, seed: int | None = None) -> State:
        """A state that the seat cannot tell from this one: all else redrawn, with a new future."""
        seed = _seed(seed)
        with self.game.locating(self.position, seed):
            position = sampling.sample(self.game.machine, self.position, self._checked(seat), seed)
        drawn = State(self.game, position, seed)
        drawn.is_sample = True
        return drawn

    def _log(self, seat: int | None) -> events.Log:
        return (self.position if seat is None else self.position.thread(seat)).log

    def _checked(self, seat: int) -> int:
        if not _is_seat(seat, self.game.players):
            last = self.game.players - 1
            raise ValueError(
                msg("there is no seat {seat}: seats are 0 to {last}", seat=repr(seat), last=last)
            )
        return operator.index(seat)

    def wording(
        self, seat: int | None, names: Sequence[str] = (), everything: bool = False
    ) -> Wording:
        """Names what the seat has seen: with `None` what all have, and with `everything` all."""
        if names and len(names) != self.game.players:
            raise ValueError(
                msg(
                    "give a name for each of the {players} seats, or none",
                    players=self.game.players,
                )
            )
        viewers = self.position.layout.public if seat is None else 1 << self._checked(seat)
        return Wording(self.game.program, self.game.lang, 0 if everything else viewers, names)


def shortlist(state: State, seat: int) -> list[Action]:
    """The legal actions, but of a wide number only a few. They match the position's answers."""
    return state._listed(seat)


def find_answer(state: State, seat: int, action: Action | str) -> tuple[int, Action]:
    """A legal answer's index in the position's answers, and its action. Raises `IllegalAction`."""
    return state._find(seat, action)


def typed_numbers(state: State, seat: int) -> list[NumberChoice]:
    """The long runs of numbers among the seat's answers. Their indexes are in its `shortlist`."""
    step, keys = state.question(seat), [action.key for action in state._listed(seat)]
    return number_choices(step, state.position.thread(seat).answers or [], keys) if step else []


def legal_keys(state: State, seat: int) -> list[str]:
    """The key of each legal answer. Those of a wide number read as `raise 100..30000`."""
    is_wide = type(state.position.thread(seat).answers) is Shortlist
    keys = [action.key for action in state._listed(seat)]
    return abridged(typed_numbers(state, seat), keys) if is_wide else keys


def action_with_key(state: State, seat: int, key: str) -> Action | None:
    """The legal action that has exactly this key."""
    step = state.question(seat)
    wanted, legal = Action(step.id if step else "", key, ""), state.legal_actions(seat)
    return legal[legal.index(wanted)] if wanted in legal else None


def _is_seat(seat: object, players: int) -> bool:
    return hasattr(seat, "__index__") and seat in range(players)


def win_shares(outcome: Outcome) -> list[float]:
    seats = range(len(outcome.scores))
    return [1 / len(outcome.winners) if seat in outcome.winners else 0.0 for seat in seats]


def payoffs(outcome: Outcome) -> list[float]:
    return win_shares(outcome) if outcome.payoffs is None else list(map(float, outcome.payoffs))
