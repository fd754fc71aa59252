"""The `players` section: which player counts a game allows."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.diagnostics import UsageError, error
from ruleengine.document.nodes import Mapping
from ruleengine.document.readers import get, items, scalar
from ruleengine.i18n import Message, msg, one_of, plural, problem


def player_counts(root: Mapping) -> tuple[Sequence[int], int]:
    """The allowed counts in rising order, which may have gaps, and the one used by default."""
    node = root.entries["players"]
    listed = get(node, "values") if isinstance(node, Mapping) else node
    if listed is not None:
        written = [int(scalar(count).text) for count in items(listed)]
    else:
        low, high = (int(scalar(get(node, key) or node).text) for key in ("min", "max"))
        if low > high:
            raise error(
                node.place,
                problem("bad-player-range", "`min` is {low}, which is more than `max`", low=low),
            )
        written = list(range(low, high + 1))
    counts, default = tuple(sorted(set(written))), get(node, "default")
    if default is None:
        return counts, written[0]
    if (usual := int(scalar(default).text)) in counts:
        return counts, usual
    if listed is not None:
        message = problem("out-of-range", "`default` must be {counts}", counts=one_of(counts))
    else:
        message = problem(
            "out-of-range", "`default` must be from {low} to {high}", low=low, high=high
        )
    raise error(default.place, message)


def has_gaps(counts: Sequence[int]) -> bool:
    """Whether the counts, in rising order, cannot be told as a range."""
    return counts[-1] - counts[0] >= len(counts)


def describe_counts(counts: Sequence[int]) -> Message:
    """The counts in words: "3 players", "2 to 4 players" or "4 or 6 players"."""
    if has_gaps(counts):
        return msg("{counts} players", counts=one_of(counts))
    if len(counts) > 1:
        return msg("{low} to {high} players", low=counts[0], high=counts[-1])
    return plural("{n:,} player", "{n:,} players", counts[0])


def check_count(game: str, counts: Sequence[int], players: object) -> None:
    """Raises `UsageError` unless the game allows that many players."""
    if type(players) is not int or players not in counts:
        raise UsageError(
            msg(
                "{game} is for {players}, not {given}",
                game=game,
                players=describe_counts(counts),
                given=str(players),
            )
        )
