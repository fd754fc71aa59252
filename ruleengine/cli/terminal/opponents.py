"""The bots at the terminal's table. Those that have yet to learn the game do so as it is played."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import wait

from ruleengine.bots import Bot, Seat, make_bot
from ruleengine.bots.lessons import Lesson, Need, check_bot, need_of
from ruleengine.bots.levels import level_of
from ruleengine.bots.trained import untrained_notice
from ruleengine.bots.training import adopt
from ruleengine.cli.common import note, progress_bar
from ruleengine.engine import Action, Game, State
from ruleengine.i18n import msg, msg_in
from ruleengine.records import HUMAN

_STEPS = 100
_SECONDS_BETWEEN_LOOKS = 0.1


class Opponents:
    """Raises `UsageError` for a wrong name. Call `prepare` before the game, and `close` after."""

    def __init__(self, game: Game, seats: Sequence[str]) -> None:
        self._game, self._has_people = game, HUMAN in seats
        self._names = {seat: name for seat, name in enumerate(seats) if name != HUMAN}
        self._needs: dict[int, Need] = {}
        self._bots: dict[tuple[int, str], Bot] = {}
        for seat, name in self._names.items():
            if need := need_of(name, game.program):
                check_bot(name, game)
                self._needs[seat] = need
            else:
                self._bots[seat, name] = make_bot(name, game)
        self._lessons: dict[Need, Lesson] = {}
        self._answered_by: dict[tuple[int, int], Bot] = {}
        """By seat and answer count, so that an undone move meets the same bot again."""
        self._has_told_failure = False

    def prepare(self, is_seeded: bool) -> None:
        """Starts any training, and waits for it only if the game has to be repeatable.

        That is a game without people, or a seeded one against a bot that is not named by level.
        """
        program = self._game.program
        for need in set(self._needs.values()):
            self._lessons[need] = Lesson(program, need)
        wait([lesson.begun for lesson in self._lessons.values()])
        if any(lesson.is_learning for lesson in self._lessons.values()):
            are_levels = all(level_of(self._names[seat], program) for seat in self._needs)
            if self._has_people and (are_levels or not is_seeded):
                note(msg("The bots are still learning this game. They get stronger as you play."))
            else:
                note(msg("The bots learn this game first, so that a seed always repeats it."))
                self.wait()
        self._tell_failure()

    def wait(self) -> None:
        """Shows the progress until every training has ended."""
        lessons = self._lessons.values()
        with progress_bar(msg_in("progress", "Training"), _STEPS) as progress:
            while wait([lesson.ended for lesson in lessons], _SECONDS_BETWEEN_LOOKS).not_done:
                progress(int(min(lesson.share for lesson in lessons) * _STEPS))

    def choose(self, state: State, seat: int) -> Action:
        occasion = seat, state.answer_counts[seat]
        if occasion not in self._answered_by:
            self._answered_by[occasion] = self._bot_now(seat)
        return self._answered_by[occasion].choose(Seat(state, seat))

    def close(self) -> None:
        for lesson in self._lessons.values():
            lesson.stop()

    def _bot_now(self, seat: int) -> Bot:
        name, learnt = self._names[seat], None
        if seat in self._needs:
            self._tell_failure()
            name, learnt = self._lessons[self._needs[seat]].bot_now(name)
        if (seat, name) not in self._bots:
            if learnt:
                adopt(self._game.program, *learnt)
            self._bots[seat, name] = make_bot(name, self._game)
        return self._bots[seat, name]

    def _tell_failure(self) -> None:
        for lesson in self._lessons.values():
            if lesson.failure and not self._has_told_failure:
                self._has_told_failure = True
                note(untrained_notice(lesson.failure))
