"""The words that open and close a game, whether it is played or replayed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.cli.terminal.words import Words
from ruleengine.engine import State
from ruleengine.program.ir.values import seat_letter
from ruleengine.records import HUMAN


def seating(seats: Sequence[str], words: Words, you: int | None = None) -> str:
    def who(seat: int, name: str) -> str:
        if seat == you:
            return words("you")
        return words("human") if name == HUMAN else words("bot", name=name)

    named = (f"{seat_letter(seat)} ({who(seat, name)})" for seat, name in enumerate(seats))
    return words("seats", seats=words("comma").join(named))


def closing(state: State, words: Words) -> Iterator[str]:
    """The seed gives the deal away, so it waits for the end."""
    if state.scores is None:
        yield words("unfinished")
        return
    scores = (f"{seat_letter(seat)} {score}" for seat, score in enumerate(state.scores))
    yield words("scores", scores=words("comma").join(scores))
    yield words("seed", seed=state.seed)


def summary(state: State, seats: Sequence[str] | None, viewer: int | None) -> dict[str, object]:
    """What `--json` prints."""
    return {
        "game": state.game.name,
        "players": state.game.players,
        "options": state.game.options,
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
