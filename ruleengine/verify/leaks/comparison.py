"""Compares what each seat observes in a game and in a counterfactual, until a disclosure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import structs

from ruleengine.definition import Document
from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.engine import State, Wording
from ruleengine.engine.drafts import is_unfinished
from ruleengine.engine.lowlevel import Machine, narration, observations
from ruleengine.engine.lowlevel import events as ev
from ruleengine.i18n import Message, joined, msg
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.expressions import Const
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify.counterexamples.diagnosis import failed_rule
from ruleengine.verify.counterexamples.findings import Finding, record, story
from ruleengine.verify.counterexamples.playthrough import Asked, Playthrough, Round
from ruleengine.verify.leaks import blame
from ruleengine.verify.leaks.counterfactuals import Counterfactual
from ruleengine.verify.leaks.declarations import missing_seen_by
from ruleengine.verify.leaks.kept_secrets import kept_secrets
from ruleengine.verify.leaks.suspects import Suspects

_ROUNDS_PAST_FOCUS = 8
_SUBJECT = ("seat", "question", "zone")
"""What must be the same for two answers or two shuffles to be the same one."""
_HINT = msg(
    "if this is meant, tell it with `announce`, `reveal` or `look` before the next question"
)


class NeedsTrace(Exception):
    """A difference was found, and the counterfactual must be played with a trace to say where."""


class _Seen(NamedTuple):
    event: ev.Event
    data: dict[str, Any]


class Comparison:
    def __init__(
        self, document: Document, run: Playthrough, counterfactual: Counterfactual
    ) -> None:
        self._document, self._counterfactual, self._runs = (
            document,
            counterfactual,
            (run, counterfactual.run),
        )
        self._game = run.traced.game
        self._unaware = set(range(self._game.players))
        self._round = 0

    def findings(self, focus: int) -> Iterator[Finding]:
        """Plays the counterfactual to a few rounds past `focus`. Gives warnings, then any leak."""
        run, other = self._runs
        for number, ours in enumerate(run.rounds):
            self._round = number
            if number:
                self._counterfactual.play_round(ours.asked)
            if other.fault is not None:
                self._need_trace()
                yield failed_rule(other)
                return
            theirs = other.rounds[-1]
            if _picking_on(ours) != _picking_on(theirs):
                # One player chose a set of another size, so the rounds no longer match.
                for seat in sorted(self._unaware):
                    yield from self._questions(seat, ours, theirs)
                return
            for seat in sorted(self._unaware):
                yield from self._questions(seat, ours, theirs)
                if _places_picked(ours, seat) != _places_picked(theirs, seat):
                    self._unaware.discard(seat)
                if seat in self._unaware and ours.after is not None:
                    yield from self._events(seat, ours, theirs)
            # A view is slow to make, and holds little that the history does not.
            if number == focus and self._unaware:
                seats = sorted(self._unaware)
                yield from self._views(seats[focus % len(seats)], ours, theirs)
            if not self._unaware or not other.goes_on or number > focus + _ROUNDS_PAST_FOCUS:
                return

    def _need_trace(self) -> None:
        if not self._counterfactual.run.is_traced:
            raise NeedsTrace

    def _questions(self, seat: int, ours: Round, theirs: Round) -> Iterator[Finding]:
        own = ([asked for asked in each.asked if asked.seat == seat] for each in (ours, theirs))
        for a, b in zip(*own, strict=False):
            if self._seen(seat, _in_private(a)) != self._seen(seat, _in_private(b)):
                break
            states, who = (a.state, b.state), seat_letter(seat)
            if a.step.id != b.step.id:
                place = self._blame((a.moment, b.moment))[0]
                asked = (
                    msg("{seat} is asked `{question}`", seat=who, question=each.step.id)
                    for each in (a, b)
                )
                yield self._leak(seat, place, "question", states, *asked)
                return
            if a.legal != b.legal:
                offers = (_offer(x, y) for x, y in ((a, b), (b, a)))
                place = blame.choice(self._document, a, b)
                yield self._leak(seat, place, "answers", states, *offers)
                return
            if a.step.prompt and a.step.prompt.arguments and _prompt(a) != _prompt(b):
                prompts = (
                    msg('{seat} is asked "{prompt}"', seat=who, prompt=_prompt(each))
                    for each in (a, b)
                )
                place = blame.prompt(self._document, a.step)
                yield self._leak(seat, place, "prompt", states, *prompts)
                return
            yield from kept_secrets(a, b)
            if a.chosen != b.chosen:
                break
        else:
            return
        self._unaware.discard(seat)

    def _seen(self, seat: int, events: list[ev.Event]) -> list[dict[str, Any]]:
        return [seen.data for seen in self._witnessed(seat, events)]

    def _witnessed(self, seat: int, events: list[ev.Event]) -> list[_Seen]:
        wording = Wording(self._game.program, self._game.lang, 1 << seat)
        return [
            _Seen(e, narration.event_data(e, wording)) for e in events if e.audience >> seat & 1
        ]

    def _look_alike(self, seat: int, ours: list[ev.Event], theirs: list[ev.Event]) -> bool:
        """A quick test, which puts into words only the events that differ."""
        ours, theirs = ([e for e in side if e.audience >> seat & 1] for side in (ours, theirs))
        return len(ours) == len(theirs) and all(
            a == b
            or _is_same_blind_move(a, b, seat)
            or self._seen(seat, [a]) == self._seen(seat, [b])
            for a, b in zip(ours, theirs, strict=True)
        )

    def _events(self, seat: int, ours: Round, theirs: Round) -> Iterator[Finding]:
        assert ours.after is not None and theirs.after is not None
        states = (ours.after, theirs.after)
        waiting = [list(state.position.forks or state.to_act) for state in states]
        if waiting[0] == waiting[1] and self._look_alike(seat, ours.events, theirs.events):
            return
        seen = [self._witnessed(seat, each.events) for each in (ours, theirs)]
        pairs = enumerate(zip_longest(*([s.data for s in side] for side in seen)))
        at = next((n for n, (a, b) in pairs if a != b), None)
        if at is None and waiting[0] == waiting[1]:
            return
        if ours.after.is_over or theirs.after.is_over or self._is_disclosed(seat, seen):
            self._unaware.discard(seat)
            return
        self._need_trace()
        at = len(seen[0]) if at is None else at
        moments, since, told = [], [], []
        for run, each, side, seats in zip(self._runs, (ours, theirs), seen, waiting, strict=True):
            last = each.end - 1
            moments.append(run.moments.get(id(side[at].event), last) if side[at:] else last)
            earlier = [run.moments.get(id(s.event), each.start) for s in side[:at]]
            waits = msg(
                "{seat} sees the game wait for {seats}",
                seat=seat_letter(seat),
                seats=joined(map(seat_letter, seats)),
            )
            told.append(self._in_words(seat, side[at]) if side[at:] else waits)
            if side[at:] and isinstance(said := side[at].event, ev.Said):
                moments[-1] = _moment_of(run, said, moments[-1])
            since.append(min(moments[-1], max([each.start, *earlier])))
        place, channel = self._blame((moments[0], moments[1]), (since[0], since[1]))
        if channel == "branch" and (say := self._telling_say(seen, at)):
            place, channel = say.place, "narration"
        found = self._leak(seat, place, channel, states, *told)
        odd = (side[at].event for side in seen if side[at:])
        changed = [event.variable.family for event in odd if isinstance(event, ev.Changed)]
        if note := missing_seen_by(self._game.program, changed, place):
            found.cause, found.notes = note.place, [note]
        yield found

    def _telling_say(self, seen: list[list[_Seen]], at: int) -> ins.Say | None:
        """The `say` that only one game has at the difference, if its words hold a secret.

        It would leak without the test that led to it, so it is to blame and the test is not.
        """
        for ours, theirs in (seen, seen[::-1]):
            is_odd = ours[at:] and all(ours[at].data != other.data for other in theirs[at:])
            said = ours[at].event if is_odd else None
            if isinstance(said, ev.Said) and Suspects(self._game.program).names_secret(said.step):
                return said.step
        return None

    def _is_disclosed(self, seat: int, seen: list[list[_Seen]]) -> bool:
        """Whether the seat was told, on purpose, anything that differs between the games."""
        told = [[s.data for s in side if self._discloses(seat, s.event)] for side in seen]
        if told[0] != told[1]:
            return True
        for kind in (ev.Rolled, ev.Shuffled, ev.Answered):
            sides = ([s for s in side if type(s.event) is kind] for side in seen)
            for a, b in zip(*sides, strict=False):
                if a.data != b.data and all(a.data.get(k) == b.data.get(k) for k in _SUBJECT):
                    return True
        rounds = [run.rounds[self._round] for run in self._runs]
        origins = [[_origins(a) for a in r.asked if not a.step.secret] for r in rounds]
        if any(a and b and a != b for a, b in zip(*origins, strict=False)):
            return True
        chosen = [[(a.seat, a.legal[a.chosen]) for a in r.asked if _is_open(a)] for r in rounds]
        at_join = [
            [s.data for s in side if self._is_joined(run, s.event)]
            for run, side in zip(self._runs, seen, strict=True)
        ]
        return chosen[0] != chosen[1] and at_join[0] != at_join[1]

    def _discloses(self, seat: int, event: ev.Event) -> bool:
        match event:
            case ev.Moved():
                return _is_in_sight(event.destination, seat) > _is_in_sight(event.origin, seat)
            case ev.Shown() | ev.Told():
                return bool(event.viewers >> seat & 1)
            case ev.Changed():
                return event.disclosed
            case ev.Said():
                return event.step.announced
        return False

    def _is_joined(self, run: Playthrough, event: ev.Event) -> bool:
        """Whether it is part of what a `together` shows at its end, and names no hidden card."""
        moment = run.moments.get(id(event))
        if moment is None or not _is_at_join(self._game.machine, run.trace, moment):
            return False
        hidden = {z.type.table for z in self._game.program.zones if z.seen_by != "everyone"}
        types = event.step.phrase.types if isinstance(event, ev.Said) else ()
        return not any(type_.base == "piece" and type_.table in hidden for type_ in types)

    def _views(self, seat: int, ours: Round, theirs: Round) -> Iterator[Finding]:
        if ours.after is None or theirs.after is None:
            return
        states, program = (ours.after, theirs.after), self._game.program
        a, b = (state.view(seat) for state in states)
        for part, families in (("zones", program.zones), ("values", program.variables)):
            for name, entry in a[part].items():
                if entry != (other := b[part].get(name, {})):
                    place = next(f.place for f in families if f.name == entry["name"])
                    shown = (
                        msg(
                            "{seat} sees {name} as {shown}",
                            seat=seat_letter(seat),
                            name=name,
                            shown=_shown(each),
                        )
                        for each in (entry, other)
                    )
                    place = blame.show(self._document, program, entry, other) or place
                    yield self._leak(seat, place, "view", states, *shown)
                    return

    def _blame(
        self, moments: tuple[int, int], since: tuple[int, int] | None = None
    ) -> tuple[Place, blame.Channel]:
        self._need_trace()
        before = max(0, self._round - (since is None))
        sides = [
            blame.Side(run.trace, since[n] if since else run.rounds[before].start, moments[n])
            for n, run in enumerate(self._runs)
        ]
        return blame.difference(self._game.machine, *sides)

    def _in_words(self, seat: int, seen: _Seen) -> Message:
        program = structs.replace(
            self._game.program, narrate=frozenset({"moves", "answers", "rolls"})
        )
        wording = Wording(program, self._game.lang, 1 << seat)
        who = seat_letter(seat)
        if isinstance(event := seen.event, ev.Changed):
            value = wording.key(event.variable.family.type, event.value)
            return msg(
                "{seat} sees {name} become {value}", seat=who, name=seen.data["name"], value=value
            )
        sentence = next(narration.sentences([(seen.event, 1 << seat)], wording), None)
        if sentence:
            return msg('{seat} is told "{sentence}"', seat=who, sentence=sentence.strip())
        return msg("{seat} sees {event}", seat=who, event=str(seen.data))

    def _leak(
        self,
        seat: int,
        place: Place,
        channel: blame.Channel,
        states: tuple[State, State],
        *told: Message,
    ) -> Finding:
        self._unaware.clear()
        who, (run, other) = seat_letter(seat), self._runs
        return Finding(
            "leak",
            Diagnostic(place, blame.leak_problem(channel, who), _HINT),
            run.as_played(self._round + 1),
            story(self._game, states[0].position.thread(seat).log, 1 << seat),
            [
                msg("Here, {observation}", observation=told[0]),
                msg("If only the secrets differ, {observation}", observation=told[1]),
            ],
            seat=seat,
            records=[record(run, states[0]), record(other, states[1])],
        )


def _is_at_join(machine: Machine, trace: Sequence[int], moment: int) -> bool:
    """Whether it is a `Join`, or a seat's own step that has waited for one. A trigger is not."""
    for join in range(moment, -1, -1):
        if type(machine.instruction(trace[join])) is ins.Join:
            if join == moment:
                return True
            called = machine.program.routines[machine.routine_at[trace[join + 1]]]
            return called.kind in ("shared_change", "afterwards")
    return False


def _picking_on(played: Round) -> bool:
    """Whether the round leaves an answer unfinished."""
    after = played.after
    return after is not None and any(is_unfinished(after, seat) for seat in after.to_act)


def _moment_of(run: Playthrough, said: ev.Said, join: int) -> int:
    """A `together` tells its narration at its end. This is when the `say` itself ran."""
    machine = run.traced.game.machine
    found = (n for n in range(join, -1, -1) if machine.instruction(run.trace[n]) is said.step)
    return next(found, join)


def _is_same_blind_move(a: ev.Event, b: ev.Event, seat: int) -> bool:
    return (
        isinstance(a, ev.Moved)
        and isinstance(b, ev.Moved)
        and not (a.piece.viewers | b.piece.viewers) >> seat & 1
        and (a.origin, a.destination, a.bottom) == (b.origin, b.destination, b.bottom)
    )


def _origins(asked: Asked) -> list[int]:
    """The zones of the pieces in the answer. All see from which pile a hidden one is picked."""
    number, *values = (asked.thread.answers or ())[asked.chosen]
    pairs = zip(asked.step.branches[number].fields, values, strict=True)
    return [asked.thread.where[value] for field, value in pairs if field.type.base == "piece"]


def _places_picked(played: Round, seat: int) -> list[tuple[int, int]]:
    """The zone and place of each piece that another player picked blindly, in the seat's sight.

    The answer to a set names only the pieces, but the seat sees which of two copies has gone.
    """
    found = []
    for asked in played.asked:
        thread = asked.thread
        number, *values = (thread.answers or ())[asked.chosen]
        for field, value in zip(asked.step.branches[number].fields, values, strict=True):
            if field.type.base == "piece" and asked.seat != seat and not asked.step.secret:
                zone = thread.where[value]
                family = family_at(thread.layout.program.zones, Const(zone))
                if family and family.seen_by == "others" and family.owner(zone, "player") != seat:
                    found.append((zone, thread.zones[zone].index(value)))
    return found


def _is_open(asked: Asked) -> bool:
    return asked.thread.seat is not None and not asked.step.secret


def _is_in_sight(zone: ev.Spot, seat: int) -> bool:
    family = zone.family
    pairs = zip(family.axes, zone.coordinates, strict=True)
    owner = next((value for axis, value in pairs if axis.type.base == "player"), None)
    if family.seen_by == "others":
        return owner != seat
    return family.seen_by == "everyone" or (family.seen_by == "owner" and owner == seat)


def _in_private(asked: Asked) -> list[ev.Event]:
    """What has happened so far in the seat's own part of a `together`."""
    return ev.since(asked.thread.log, asked.state.position.log)


def _prompt(asked: Asked) -> str:
    game, position, prompt = asked.state.game, asked.thread.clone(), asked.step.prompt
    assert prompt is not None
    values = (
        value(position, position.frame) for value in game.machine.questions[position.pc].prompt
    )
    everyone = position.layout.everyone
    told = [
        observations.describe(position, t, v, everyone)
        for t, v in zip(prompt.types, values, strict=True)
    ]
    return Wording(game.program, game.lang, 1 << asked.seat).phrase(prompt, told)


def _offer(asked: Asked, other: Asked) -> Message:
    """The answers on offer in one game. Those that the other lacks come first."""
    labels = [a.label for a in sorted(asked.legal, key=other.legal.__contains__)]
    seat, answers = seat_letter(asked.seat), joined(labels[:8])
    if more := len(labels[8:]):
        return msg(
            "{seat} may answer {answers}, and {more} more", seat=seat, answers=answers, more=more
        )
    return msg("{seat} may answer {answers}", seat=seat, answers=answers)


def _shown(entry: dict[str, Any]) -> str:
    pieces = (p.get("show") or p.get("label", "?") for p in entry.get("pieces", ()))
    return str(entry.get("text") or ", ".join(pieces))
