"""Shows each seat the story and the table, without repeating what it has just been shown."""

from __future__ import annotations

from rich.rule import Rule

from ruleengine.cli.terminal import story
from ruleengine.cli.terminal.match import Match
from ruleengine.cli.terminal.screen import Screen, text
from ruleengine.cli.terminal.table import TableDrawing
from ruleengine.engine import State
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import seat_letter


class Display:
    """A `seat` of None is an onlooker."""

    def __init__(self, match: Match, screen: Screen) -> None:
        self.match, self.screen = match, screen
        self.number_columns = False
        """Whether a board's columns get numbers, because the answers are numbers."""
        self._told: dict[int | None, State] = {
            seat: before for seat in match.people if (before := match.before_last_move(seat))
        }
        """How far each seat has been told the story."""
        self._drawn: object = None

    def clear(self) -> None:
        self.screen.clear()
        self._drawn = None

    def tell(self, seat: int | None) -> bool:
        """Prints the story that the seat has not yet read. Returns whether there was any."""
        state = self.match.state
        sentences = story.news(state, seat, self._told.get(seat))
        self._told[seat] = state
        for sentence in sentences:
            self.screen.tell(sentence)
        return bool(sentences)

    def retell(self, seat: int | None) -> None:
        self._told.pop(seat, None)
        self.tell(seat)

    def tell_to_the_end(self, seat: int | None) -> None:
        """All but the last sentence. A shared screen starts from whoever has read the least."""
        if len(self.match.people) > 1 and self._told:
            self._told[None] = min(self._told.values(), key=_answers_given)
        *sentences, _ = story.news(self.match.state, seat, self._told.get(seat)) or [""]
        self.screen.say()
        for sentence in sentences:
            self.screen.tell(sentence)

    def go_back(self) -> None:
        """Forgets what was shown of the moves that have just been taken back."""
        state, self._drawn = self.match.state, None
        for seat, told in self._told.items():
            if _answers_given(told) > _answers_given(state):
                self._told[seat] = state

    def draw(self, seat: int | None, in_full: bool = False) -> None:
        """Unless it is `in_full`, a table that has not changed is not drawn again."""
        game, view = self.match.game, self.match.state.observe(seat)
        drawn = (seat, view.zones, view.values, view.recent)
        if drawn == self._drawn and not in_full:
            return
        self._drawn = drawn
        heading = " · ".join([game.title, *(phase.label for phase in view.phases[-2:])])
        names = [seat_letter(other) for other in range(game.players)]
        if seat is not None:
            names[seat] = str(story.seat_named(seat, msg_in("seat", "you")))
        result = self.match.state.explanation(seat)
        drawing = TableDrawing(game.program, self.screen.console.width, in_full, result)
        # The result names a line's cells by letter.
        by_number = self.number_columns and not (result and result.lines)
        self.screen.show(Rule(text(heading, "bold"), align="left", style="dim"))
        self.screen.show(drawing.draw(view, names, by_number))


def _answers_given(state: State) -> int:
    return sum(state.answer_counts)
