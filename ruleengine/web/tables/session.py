"""One table's game in progress. Each change is saved first, and only then applied and shown."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from ruleengine.bots.lessons import Learnt
from ruleengine.diagnostics import DefinitionError, Diagnostic
from ruleengine.engine import Action, RuleFault, State, action_with_key
from ruleengine.engine.drafts import is_unfinished
from ruleengine.engine.timeline import Timeline
from ruleengine.i18n import msg
from ruleengine.records import HUMAN, Parted, Record, make_record
from ruleengine.records.playtests import Playtest, new_id, playtest_of, with_playtest
from ruleengine.records.stopwatch import Stopwatch
from ruleengine.web.bots.pool import BotPool
from ruleengine.web.bots.trainer import Trainer
from ruleengine.web.refusals import Refusal, diagnostics, report
from ruleengine.web.tables import store
from ruleengine.web.tables.collecting import collect
from ruleengine.web.tables.deals import Deals
from ruleengine.web.tables.drafts import Drafts
from ruleengine.web.tables.game_file import GameFile
from ruleengine.web.tables.kept import KeptGame, unfinished_seeds, with_changes, with_entry
from ruleengine.web.tables.notebook import Notebook, sitting_of
from ruleengine.web.tables.offer import Offer
from ruleengine.web.tables.settings import TableSettings

_DISK_RETRY = 2.0
_LESSON_POLL = 0.05


@dataclass(frozen=True)
class Services:
    """What the tables of one server share."""

    store: store.Store
    game_file: GameFile
    bot_pool: BotPool
    trainer: Trainer
    deals: Deals
    pace: float
    on_settings: Callable[[int, TableSettings], None]


class TableSession:
    """Changes take turns under `lock`. One that raises `Refusal` has changed nothing.

    `seating`, `games` and `reloading` make theirs through `save` and `put_game`, holding the lock.

    A game keeps the record format that it began in, through reloads and branches, since a later
    format may ask other questions. Only a new deal, or going on under changed rules, takes the
    current format.
    """

    def __init__(
        self,
        number: int,
        settings: TableSettings,
        states: Timeline,
        services: Services,
        origin: Record | None = None,
    ):
        """`origin` is the record that the states come from, unless they are a new deal."""
        self.number, self.settings, self.services = number, settings, services
        self.states = states
        """The first, and the one after each answer. None of them is ever changed."""
        self.listeners: list[Callable[[int | None], None]] = []
        """Called after each change, with the one seat that may notice it, or `None` for all."""
        self.build_faults: list[Diagnostic] = []
        """Why the file's rules cannot be built for this table's players and options."""
        self.setup_fault: Diagnostic | None = None
        """Why the file's rules cannot set up this table's deal. It can give a card away."""
        self.offer: Offer | None = None
        """The file's rules, while they wait for the host to say how they take over."""
        self.failures: dict[int | None, Diagnostic] = {}
        """Rules and bots that failed in play, by the seat that was to answer, if any."""
        self.parted: Parted | None = None
        """Why the file's rules cut the game short, while `settings.parted` says they do."""
        self.cannot_save = False
        self.rematch: set[int] = set()
        """The seats that have asked to play again since this game ended."""
        self.kept_games: dict[int, KeptGame] = {}
        """The games that the host can return to, by number."""
        self.drafts = Drafts()
        self.sitting, self._seconds = self._taken_from(origin, states)
        self.notebook = Notebook(number, services.store.notes)
        self.stopwatch = Stopwatch(services.store.notes.get(f"stopwatch {number}"))
        self._left: dict[int, tuple[str, Timeline]] = {}
        """The sitting and states of the last edition, for a note that was begun while offline."""
        self.lock = asyncio.Lock()
        self._thinking: dict[int, asyncio.Task[None]] = {}
        self._moved_at = time.monotonic()

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def is_deal_public(self) -> bool:
        """The game is over, and no game with its deal can be taken up, so anyone may know it."""
        return self.state.is_over and not self.services.deals.tables_playing(self.state.seed)

    def _unfinished_seeds(self) -> set[int]:
        if self.settings.closed:
            return set()
        goes_on = not self.state.is_over or self.settings.parted is not None
        return unfinished_seeds(self.kept_games) | ({self.state.seed} if goes_on else set())

    def ask(self, seat: int) -> str | None:
        """An id for the seat's present question, if it has one. It tells nothing of other seats."""
        if seat not in self.state.to_act:
            return None
        return f"{self.settings.edition}.{seat}.{self.state.answer_counts[seat]}"

    def record(self) -> Record:
        """For the server's own use. One that leaves it goes through `notebook.published`."""
        return self._record(self.state, self.sitting, self._seconds)

    def _record(self, state: State, sitting: str, seconds: list[float | None]) -> Record:
        record = make_record(state, [bot or HUMAN for bot in self.settings.bots])
        return with_playtest(record, Playtest(sitting, self.settings.names, list(seconds)))

    def _taken_from(
        self, origin: Record | None, states: Timeline
    ) -> tuple[str, list[float | None]]:
        """The sitting and the thinking times of a game that has the first of `origin`'s answers."""
        if origin is None:
            return new_id(), []
        return sitting_of(origin, self.number), playtest_of(origin).seconds[: len(states) - 1]

    def game_in(self, edition: int) -> tuple[str, Timeline]:
        """The sitting and the states of that edition, or else of the present one."""
        return self._left.get(edition, (self.sitting, self.states))

    async def collect(self, sitting: str) -> None:
        """Writes the sitting's games where the host finds them. Call it with the lock held."""
        kept = [number for number, game in self.kept_games.items() if game.sitting == sitting]
        records = [self.record()] if sitting == self.sitting else []
        records += [await self.kept(number) for number in reversed(kept)]
        if published := list(map(self.notebook.published, records)):
            await asyncio.to_thread(collect, self.services.store.path, self.number, published)

    async def kept(self, number: int) -> Record:
        if number not in self.kept_games:
            raise Refusal("invalid", msg("This table has no such kept game."))
        return await self.services.store.kept(self.number, number)

    def state_at(self, at: int | None) -> State:
        if at is not None and not 0 <= at < len(self.states):
            raise Refusal("invalid", msg("The game has no such position."))
        return self.states[-1 if at is None else at]

    async def answer(self, seat: int, ask: str, *keys: str) -> None:
        """A person's answer, or several in a row, of which all are taken or none."""
        async with self.lock:
            if self.settings.bots[seat]:
                raise Refusal("forbidden", msg("A bot plays this seat."))
            await self._move(seat, ask, *keys)

    async def _move(self, seat: int, ask: str, *keys: str) -> None:
        if ask != self.ask(seat):
            raise Refusal(
                "stale", msg("That question has been answered, or the game has moved on.")
            )
        before, after, settings = self.state, self.state, self.settings
        states, moves = [], []
        for key in keys:
            after, action = self._after(after, seat, key)
            states.append(after)
            moves.append({"seat": seat, "question": action.question, "answer": key})
        seconds: list[float | None] = [None] * len(moves)
        if not settings.bots[seat]:
            seconds = self.stopwatch.seconds(ask, [str(move["question"]) for move in moves])
        writes = [store.put_move(self.number, *timed) for timed in zip(moves, seconds, strict=True)]
        if not settings.bots[seat] and (settings.begun_at is None or settings.resume):
            begun_at = len(self.states) - 1 if settings.begun_at is None else settings.begun_at
            settings = replace(settings, begun_at=begun_at, resume=None, parted=None)
        if after.is_over:
            settings = replace(settings, over=True)
        is_plain = settings is self.settings and not self.failures and not self.cannot_save
        opened = self.notebook.at_end(self.sitting) if after.is_over else {}
        await self.save(settings, *writes, *self.notebook.writes(opened))
        self.states.append(*states)
        self._seconds += seconds
        self.stopwatch.forget(ask)
        self.notebook.apply(opened)
        if after.is_over:
            await self.collect(self.sitting)
        self.failures = {
            other: f for other, f in self.failures.items() if other not in (seat, None)
        }
        self._moved_at = time.monotonic()
        is_unseen = after.is_simultaneous and after.looks_unchanged_since(before)
        is_unseen |= not after.is_simultaneous and is_unfinished(after, seat)
        self.changed(seat if is_plain and is_unseen else None)

    def _after(self, before: State, seat: int, key: str) -> tuple[State, Action]:
        action = action_with_key(before, seat, key)
        if action is None:
            raise Refusal("illegal", msg("That is not one of the answers on offer."))
        after = before.clone()
        try:
            after.apply(seat, action)
        except RuleFault as fault:
            self.fail(seat, fault)
            message = msg(
                "A rule failed on that answer. The game is as it was, and the host can see why."
            )
            raise Refusal("rule_fault", message) from None
        return after, action

    async def save(self, settings: TableSettings, *writes: store.Write) -> None:
        is_new = settings is not self.settings
        extra = store.put_settings(self.number, asdict(settings)) if is_new else []
        await self.services.store.write(*writes, *extra)
        self.settings, self.cannot_save = settings, False
        if is_new:
            self.services.on_settings(self.number, settings)

    def fail(self, seat: int | None, fault: DefinitionError) -> None:
        """Notes that a rule or a bot failed, and tells the pages and the server's terminal."""
        self.failures[seat] = self.reported(fault)
        self.changed()

    def reported(self, fault: DefinitionError) -> Diagnostic:
        found = diagnostics(fault, str(self.services.game_file.path))[0]
        report(msg("Table {number}:", number=self.number), found)
        return found

    def tell_listeners(self, only_seat: int | None = None) -> None:
        for listener in tuple(self.listeners):
            listener(only_seat)

    def changed(self, only_seat: int | None = None) -> None:
        """Tells the listeners, and starts any training and each bot that has a question."""
        bots = () if self.settings.closed else self.settings.bots
        self.services.trainer.seat(self.number, self.state.game, bots)
        self.services.deals.note(self.number, self._unfinished_seeds())
        self.tell_listeners(only_seat)
        for seat in () if self.settings.closed else self.state.to_act:
            if self.settings.bots[seat] and seat not in (*self._thinking, *self.failures):
                self._thinking[seat] = asyncio.create_task(self._play_bot(seat))

    async def _play_bot(self, seat: int) -> None:
        state, ask, bot = self.state, self.ask(seat), self.settings.bots[seat]
        assert ask is not None and bot is not None
        playthrough = self.number, self.settings.edition
        try:
            player, learnt = await self._player(bot)
            key = await self.services.bot_pool.choose(playthrough, state, seat, player, learnt)
            # A pause for each secret answer would let the others count them.
            pace = 0 if state.is_simultaneous or is_unfinished(state, seat) else self.services.pace
            await asyncio.sleep(self._moved_at + pace - time.monotonic())
            async with self.lock:
                await self._move(seat, ask, key)
        except DefinitionError as fault:
            self.fail(seat, fault)
        except Refusal as refusal:
            if refusal.reason == "not_saved":
                self.cannot_save = True
                self.changed()
                await asyncio.sleep(_DISK_RETRY)
        del self._thinking[seat]
        self.changed(seat)

    async def _player(self, bot: str) -> tuple[str, Learnt | None]:
        """Who answers for the bot now. Without people it waits to learn, so that a seed repeats."""
        lesson = self.services.trainer.lesson(self.number, bot)
        if lesson is None:
            return bot, None
        while not (lesson.ended if all(self.settings.bots) else lesson.begun).done():
            await asyncio.sleep(_LESSON_POLL)
        return lesson.bot_now(bot)

    async def stop(self) -> None:
        """Stops the bots, and holds the lock so that nothing changes again."""
        await self.lock.acquire()
        thinking = tuple(self._thinking.values())
        self.stop_bots()
        await asyncio.gather(*thinking, return_exceptions=True)

    async def save_stopwatch(self) -> None:
        name, spent = f"stopwatch {self.number}", self.stopwatch.spent()
        if spent or name in self.services.store.notes:
            with suppress(Refusal):  # The open questions are then timed from the restart.
                await self.services.store.write(store.put_note(name, spent))

    def stop_bots(self, only_seat: int | None = None) -> None:
        for seat in [seat for seat in self._thinking if only_seat in (None, seat)]:
            self._thinking.pop(seat).cancel()

    async def put_game(
        self,
        states: Timeline,
        settings: TableSettings,
        why: str | None,
        *,
        keep: bool = True,
        is_mended: bool = False,
        taking: int | None = None,
        origin: Record | None = None,
    ) -> None:
        """Puts another game on the table. With `keep`, the host can return to the present one.

        What keeps the table from the file's rules still holds, unless it `is_mended`.
        `taking` is the number of the kept game that this one is. It is then kept no longer.
        `origin` is the record that the states come from, if not the present game or a new deal.
        """
        asks = {seat: self.ask(seat) for seat in self.state.to_act}
        goes_on = why in ("reload", "carry") and len(states) == len(self.states)
        origin = None if why == "again" else origin or self.record()
        sitting, seconds = self._taken_from(origin, states)
        # Coming back to a finished game must not open the notes of an unfinished branch.
        is_ending = states[-1].is_over and not (origin and origin["result"])
        opened = self.notebook.at_end(sitting) if is_ending else {}
        writes = store.put_record(self.number, self._record(states[-1], sitting, seconds))
        writes += self.notebook.writes(opened)
        left = self.record() if keep else None
        if left:
            settings = with_entry(settings, self.states, why)
            writes += store.put_kept(self.number, len(settings.kept), left)
        if taking:
            name = settings.kept[taking - 1].get("name", "")
            settings = replace(with_changes(settings, taking, removed=True), game_name=name)
            writes.append(store.drop_kept(self.number, taking))
        settings = replace(settings, edition=settings.edition + 1, why=why)
        settings = replace(settings, over=states[-1].is_over, title=states[-1].game.title)
        await self.save(settings, *writes)
        if left:
            self.kept_games[len(settings.kept)] = KeptGame.of(left, self.number)
        if taking:
            del self.kept_games[taking]
        self.stop_bots()
        self._left = {settings.edition - 1: (self.sitting, self.states)}
        self.states, self.failures, self.rematch = states, {}, set()
        self.sitting, self._seconds = sitting, seconds
        self.notebook.apply(opened)
        going_on = [(ask, self.ask(seat)) for seat, ask in asks.items() if goes_on]
        self.stopwatch.start_over({old: new for old, new in going_on if old and new})
        for seat, ask in asks.items() if goes_on else ():
            self.drafts.carry_over(self.state, seat, ask, self.ask(seat))
        if is_mended:
            self.build_faults, self.setup_fault, self.offer = [], None, None
        self._moved_at = time.monotonic()
        if is_ending:
            await self.collect(sitting)
        self.changed()
