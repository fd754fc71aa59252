"""The words that open and close a game, whether it is played or replayed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.bots import bot_label
from ruleengine.engine import Game, State
from ruleengine.engine.story import lines_since
from ruleengine.i18n import Message, joined, msg, msg_in
from ruleengine.program.ir.values import seat_letter
from ruleengine.records import HUMAN


def text_language(game: Game) -> str:
    """The language in which the game's own texts come out. The terminal's words follow it."""
    return game.program.language(game.lang)


def seating(game: Game, seats: Sequence[str], you: int | None = None) -> Message:
    """Says who is in each seat. `you` is the seat of the only person at the keyboard."""

    def who(seat: int, name: str) -> Message:
        if seat == you:
            return msg_in("seat", "you")
        return (
            msg_in("seat", "person")
            if name == HUMAN
            else msg_in("seat", "{name} bot", name=bot_label(name, game))
        )

    named = (seat_named(seat, who(seat, name)) for seat, name in enumerate(seats))
    return msg("At the table: {seats}.", seats=joined(named))


def seat_named(seat: int, who: Message) -> Message:
    """Such as `A (you)`."""
    return msg("{seat} ({who})", seat=seat_letter(seat), who=who)


def news(state: State, seat: int | None, since: State | None) -> list[str]:
    """The story that a seat has not read. The rest of a turn is indented under its first line."""
    told, indent = [], ""
    for text, turn in lines_since(state, seat, since):
        told.append(text.strip() if turn is not None else indent + text.strip())
        indent = "  " if turn is not None else indent
    return told


def closing(state: State) -> Iterator[Message]:
    """The seed gives the deal away, so it waits for the end."""
    yield msg("Seed: {seed}", seed=state.seed) if state.is_over else msg("The game is not over.")


def summary(state: State, seats: Sequence[str] | None, viewer: int | None) -> dict[str, object]:
    """What `--json` prints."""
    return {
        "game": state.game.name,
        "players": state.game.players,
        "options": state.game.settings,
        "bots": seats,
        "seed": state.seed if state.is_over else None,
        "is_over": state.is_over,
        "ending": state.ending,
        "winners": state.winners,
        "scores": state.scores,
        "metrics": state.metrics,
        # A count would tell a seat how many secret questions the others had.
        "decisions": len(state.answers) if viewer is None else None,
        "story": state.story(viewer),
    }
