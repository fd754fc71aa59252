"""The terminal's game loop: asks people, runs their commands, and passes the keyboard."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from rich.rule import Rule
from rich.text import Text

from ruleengine.cli.terminal import saving, story
from ruleengine.cli.terminal.display import Display
from ruleengine.cli.terminal.guide import READING, Guide
from ruleengine.cli.terminal.match import CannotUndo, Match, has_secrets, in_same_round
from ruleengine.cli.terminal.menu import Menu, fold
from ruleengine.cli.terminal.notes import note_lines, objection_to
from ruleengine.cli.terminal.picker import Picker
from ruleengine.cli.terminal.result import show_result
from ruleengine.cli.terminal.screen import Screen, seat_style, text
from ruleengine.engine import RuleFault, State
from ruleengine.engine.drafts import Draft
from ruleengine.i18n import Message, msg, msg_in
from ruleengine.program.ir.values import seat_letter
from ruleengine.records.playtests import plain_text
from ruleengine.records.stopwatch import Asking, Stopwatch, open_question

_COMMANDS = (*READING, "table", "story", "more", "undo", "note", "save", "quit")
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}
_MOST_PIPED_TRIES = 100


class _Quit(Exception):
    """Someone has asked to stop."""


class Session:
    """Plays one match at the keyboard, in the language being spoken.

    When people share the keyboard, the screen is cleared before another person gets it.
    """

    def __init__(self, match: Match, path: Path | None, resumed: Path | None) -> None:
        self.match, self.screen = match, Screen()
        self.file = saving.SaveFile(match, self.screen, path, resumed)
        self.guide = Guide(match.game, story.text_language(match.game))
        self._is_shared = len(match.people) > 1
        self._viewer: int | None = None
        """The last seat to have had the screen."""
        self._shows_secrets = False
        self._display = Display(match, self.screen)
        self._round: State | None = None
        """The first state of the round of simultaneous play that is going on, if one is."""
        self._visiting: tuple[State, int] | None = None
        self._unvisited: list[tuple[State, int]] = []
        """The rounds and seats that are still owed a turn at the keyboard."""

    def run(self) -> int:
        """Plays until the game ends or is left, and gives the exit status."""
        try:
            self.screen.accept_any_bytes()
            self._introduce()
            while self._advance():
                pass
            self._conclude()
        except (_Quit, EOFError):
            return 0 if self._leave() else 1
        except KeyboardInterrupt:
            self.screen.say()
            self._leave()
            return 130
        except RuleFault:
            self._leave(msg("The rules have a fault. The game is kept as it was just before."))
            raise
        return int(self.file.has_failed)

    def _introduce(self) -> None:
        people = self.match.people
        self.screen.show(Rule(text(self.match.game.title, "bold"), style="dim"))
        if self.guide.about:
            self.screen.say(self.guide.about)
        you = people[0] if len(people) == 1 else None
        self.screen.say(story.seating(self.match.game, self.match.seats, you))
        if people:
            self.screen.say(
                msg(
                    "At any question, type `why` for its rule, `rules` for the rulebook, or `help`."
                ),
                "dim",
            )

    def _advance(self) -> bool:
        """Lets one bot or person act. Returns False once the game is over."""
        match = self.match
        self._follow_round()
        if match.move_bot():
            return True
        waiting = match.state.to_act
        is_midway = self._visiting == (self._round, self._viewer) and self._viewer in waiting
        if is_midway and self._viewer is not None:
            self._ask(self._viewer)
        elif self._unvisited:
            # Everyone gets the keyboard, or being passed over would show who had no question.
            self._visiting = occasion, seat = self._unvisited.pop(0)
            self._hand_to(seat, is_secret=True)
            if occasion is self._round and seat in waiting:
                self._ask(seat)
            else:
                self.screen.say(msg("You have nothing to decide this time."))
                self._pause(msg("Press Enter to clear the screen."))
        elif waiting:
            if waiting[0] != self._viewer and self._round is None:
                self._see_off()
            self._ask(waiting[0])
        else:
            return False
        return True

    def _follow_round(self) -> None:
        """Notes a new round of simultaneous play, and queues each person who takes part in it."""
        state = self.match.state
        if self._round is not None and in_same_round(self._round, state):
            return
        self._round = state if state.is_simultaneous else None
        if state.is_simultaneous and self._is_shared:
            taking_part = state.view(None)["waiting_for"]
            people = [seat for seat in self.match.people if seat in taking_part]
            if people and not self._unvisited and people[0] != self._viewer:
                self._see_off()
            self._unvisited += [(state, seat) for seat in people]

    def _hand_to(self, seat: int, is_secret: bool) -> None:
        """Gives the screen to a seat. If secrets are involved, clears it and waits for Enter."""
        previous, must_hide = self._viewer, self._shows_secrets or is_secret
        if seat != previous and must_hide:
            if previous is not None:
                self._clear()
            self._viewer = None
            self._pause(
                msg(
                    "Pass the keyboard to {who}. When only {who} can see the screen, press Enter.",
                    who=seat_letter(seat),
                )
            )
        self._viewer = seat
        self._shows_secrets |= is_secret

    def _see_off(self) -> None:
        """Shows a person the result of their answer, and waits. Piped input does not wait."""
        if self.screen.is_typed and self._shows_secrets and self._display.tell(self._viewer):
            self._pause(msg("Press Enter to clear the screen."))

    def _pause(self, message: Message) -> None:
        self.screen.say(message, "bold")
        while True:
            command, rest = _command(self.screen.read(Text()))
            if command not in ("quit", "save", "help"):
                return
            self._obey(command, rest)

    def _clear(self) -> None:
        self._display.clear()
        self._shows_secrets = False

    def _ask(self, seat: int) -> None:
        match = self.match
        self.file.autosave()
        self._hand_to(seat, self._is_shared and has_secrets(match.state))
        menu = Menu.at(match.state, seat)
        self._display.number_columns = menu.is_numbers
        self.screen.say()
        self._display.tell(seat)
        self._display.draw(seat)
        # A script gives its answers one by one, and is never asked to confirm them.
        draft = Draft.start(match.state, seat) if self.screen.is_typed else None
        picker = Picker(draft, self.screen, self.guide.texts) if draft and draft.is_open else None
        offer = picker.offer if picker else partial(self._offer, seat, menu)
        offer(Menu.LONGEST)
        tries, stopwatch = 0, Stopwatch()
        while True:
            if draft:  # A script does not think, so it is not timed.
                stopwatch.show(self, Asking("", open_question(picker.draft if picker else draft)))
            typed = self.screen.read(Text(f"{seat_letter(seat)}> ", seat_style(seat)))
            command, rest = _command(typed)
            if picker:
                is_read, actions, menu = picker.reads(typed, command), picker.to_send, picker.menu
            else:
                action = menu.exact(typed) or (None if command else menu.partial(typed))
                is_read, actions = bool(action), [action] if action else []
            if actions:
                seconds = stopwatch.seconds("", [action.question for action in actions])
                match.answer(seat, *actions, seconds=seconds)
                self.file.autosave()
                return
            if is_read:
                continue
            if command == "undo":
                if self._undo(seat):
                    return
            elif command == "note":
                stopwatch.show(self, None)
                self._note(seat, rest or self.screen.read(text(msg("Your note: "))))
            elif command == "more":
                offer(None)
            elif command:
                self._obey(command, rest)
                if command != "save":
                    offer(Menu.LONGEST)
            else:
                self._correct(typed, menu)
            tries += 1
            if tries >= _MOST_PIPED_TRIES and not self.screen.is_typed:
                raise _Quit

    def _offer(self, seat: int, menu: Menu, limit: int | None) -> None:
        self.screen.say()
        self.screen.say(self.match.state.view(seat)["question"]["prompt"], "bold")
        self.screen.show(menu.draw(self.guide.texts, limit))
        menu.tell_rest(self.screen, limit)

    def _correct(self, typed: str, menu: Menu) -> None:
        if objection := menu.objection(typed):
            self.screen.say(objection, "yellow")
            return
        nearest = menu.nearest(typed[:100], _COMMANDS)
        hint = (
            msg("Did you mean `{name}`?", name=nearest)
            if nearest
            else msg("Type one from the list, or `help`.")
        )
        complaint = msg("`{typed}` is not one of the answers.", typed=typed[:100])
        told = msg_in("sentences", "{first} {rest}", first=complaint, rest=hint) if typed else hint
        self.screen.say(told, "yellow")

    def _obey(self, command: str, rest: str) -> None:
        screen = self.screen
        if command == "quit":
            raise _Quit
        if command == "save":
            self.file.save(Path(os.path.expanduser(rest.strip("\"'"))) if rest else None)
        elif command == "table":
            self._display.draw(self._viewer, in_full=True)
        elif command == "story":
            self._display.retell(self._viewer)
        else:
            asked = None if self._viewer is None else self.match.state.question(self._viewer)
            question = asked.id if asked else None
            screen.show(self.guide.answer(command, rest, question, screen.console.width))

    def _note(self, seat: int, typed: str) -> None:
        """It starts a record if none is kept, or the note would be lost at the end."""
        note = plain_text(typed)
        if objection := objection_to(note, seat, self.match.notes):
            self.screen.say(objection, "yellow")
        elif note:
            self.match.add_note(seat, note)
            self._shows_secrets |= self._is_shared
            self.file.save()

    def _undo(self, seat: int) -> bool:
        try:
            given = self.match.undo(seat)
        except CannotUndo as refusal:
            self.screen.say(refusal.reason, "yellow")
            return False
        self.screen.say(msg("Taken back: {answer}.", answer=given.action.label))
        self._display.go_back()
        return True

    def _conclude(self) -> None:
        self.file.autosave()
        people = self.match.people
        seat = people[0] if len(people) == 1 else None
        if self._shows_secrets:
            self._clear()
        state = self.match.state
        self._display.tell_to_the_end(seat)
        self._display.draw(seat, in_full=True)
        self.screen.say()
        if result := state.explanation(seat):
            show_result(self.screen, result)
        for line in story.closing(state):
            self.screen.say(line)
        for note in self.match.notes:
            self.screen.say("\n".join(note_lines(note, [""] * state.game.players)))
        self.file.conclude()

    def _leave(self, reason: Message | None = None) -> bool:
        """Saves and says how to resume. Returns False if moves could not be saved."""
        if self._shows_secrets:
            self._clear()
        return self.file.leave(reason)


def _command(typed: str) -> tuple[str | None, str]:
    first, _, rest = typed.removeprefix("/").partition(" ")
    name = _ALIASES.get(fold(first), fold(first))
    if name not in _COMMANDS or (rest and name not in ("help", "rules", "note", "save")):
        return None, ""
    return name, rest.strip()
