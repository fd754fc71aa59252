"""Tells a game whose rules changed on the way. Each event is worded by the rules of its time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import msg_in
from ruleengine.program.ir.model import Program

_Seen = tuple[ev.Event, int]


def stretches(
    witnessed: Iterable[_Seen], wording: Wording
) -> Iterator[tuple[list[_Seen], Wording]]:
    """The runs of events that share a program, each with its wording.

    The marks of changes are runs of their own.
    """

    def stretch(pair: _Seen) -> tuple[int, bool]:
        program = pair[0].program if isinstance(pair[0], ev.Earlier) else wording.program
        return id(program), isinstance(ev.bare(pair[0]), ev.RulesChanged)

    for _, run in groupby(witnessed, stretch):
        pairs = list(run)
        first = pairs[0][0]
        words = _under(first.program, wording) if isinstance(first, ev.Earlier) else wording
        yield [(ev.bare(event), viewers) for event, viewers in pairs], words


def mark(wording: Wording) -> str:
    return wording.say(msg_in("story", "The rules changed here."))


def _under(program: Program, wording: Wording) -> Wording:
    return Wording(program, wording.lang, wording.viewers, wording.names)


def consequences(change: ev.RulesChanged, wording: Wording) -> Iterator[str]:
    """What the change did to the table. `wording` is for the rules that it brought in."""
    before, arrivals = _under(change.before, wording), defaultdict(list)
    for piece, zone in change.added:
        arrivals[wording.spot(zone)].append(piece)
    for place, pieces in arrivals.items():
        what = _counted(pieces, wording)
        yield wording.say(msg_in("story", "Added to {zone}: {what}.", zone=place, what=what))
    if change.removed:
        what = _counted(change.removed, before)
        yield wording.say(msg_in("story", "Taken out of the game: {what}.", what=what))
    for family in change.closed:
        yield wording.say(
            msg_in(
                "story",
                "Anything in a {zone} that is gone goes back to where it starts the game.",
                zone=before.word(family.name),
            )
        )
    if started := [wording.word(family.name) for family in change.started if family.shown]:
        yield wording.say(
            msg_in("story", "New, and as at the start: {what}.", what=wording.joined(started))
        )
    for family in change.reshown:
        yield wording.say(
            msg_in("story", "Who can see {what} has changed.", what=wording.word(family.name))
        )


def _counted(pieces: Iterable[ev.Sight], wording: Wording) -> str:
    counts = Counter(map(wording.piece, pieces))
    return wording.joined([name if n == 1 else f"{name} ×{n}" for name, n in counts.items()])
