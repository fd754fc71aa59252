"""Counterfactuals: a game played again with other hidden cards, rolls or one secret answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from ruleengine.engine import Draw, shortlist
from ruleengine.engine.lowlevel import Answer, Position, events, keys
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NONE
from ruleengine.verify.counterexamples.plans import key
from ruleengine.verify.counterexamples.playthrough import Asked, Deal, Playthrough

_SWAPS_PER_CARD = 8


class Counterfactuals:
    """Makes counterfactuals of one traced playthrough."""

    def __init__(self, run: Playthrough) -> None:
        self._run, self._plan = run, run.as_played()
        self._layout = run.traced.game.machine.layout
        self._rolls = list(self._hidden_rolls())
        self._answers = [
            (number, asked)
            for number, each in enumerate(run.rounds)
            for asked in each.asked
            if len(asked.legal) > 1 and self._may_be_secret(asked)
        ]

    def start(self, focus: int, seed: int, is_traced: bool) -> Counterfactual | None:
        """Starts one whose secrets differ by the round `focus`. `None` if it has none by then."""
        random = Random(seed)
        deals = [deal for deal in self._run.deals if deal.round <= focus and len(deal.pieces) > 1]
        rolls = [draw for number, draw in self._rolls if number <= focus]
        answers = [asked for number, asked in self._answers if number <= focus]
        ways = ["cards"] * 3 * bool(deals) + ["swap"] * bool(deals)
        ways += ["rolls"] * 3 * bool(rolls) + ["answer"] * 2 * bool(answers)
        if not ways:
            return None
        chance, changed = dict(self._plan.chance), None
        match random.choice(ways):
            case "cards":
                # A shuffle in this round would hide the secrets that the round began with.
                if deals[0].round < deals[-1].round == focus and random.random() < 0.5:
                    deals, focus = [deal for deal in deals if deal.round < focus], focus - 1
                for deal, depths, told in self._unknown_cards(deals, focus, random):
                    self._permute(chance, deal, depths, self._mixed(deal, depths, told, random))
            case "swap":
                deal = random.choice(deals)
                depths = random.sample(range(len(deal.pieces)), 2)
                self._permute(chance, deal, depths, depths[::-1])
            case "rolls":
                for draw in random.choices(rolls, k=random.choice((1, 2, 4))):
                    chance[draw] = random.choice(self._run.script.sides[draw])
            case _:
                changed = random.choice(answers[-random.choice((2, 8, len(answers))) :])
        run = Playthrough(
            self._run.traced,
            replace(self._plan, chance=chance),
            None,
            is_traced or changed is not None,
        )
        return Counterfactual(run, changed, random)

    def _hidden_rolls(self) -> Iterator[tuple[int, Draw]]:
        for number, each in enumerate(self._run.rounds):
            for drawn, rolled in zip(each.events, each.events[1:], strict=False):
                is_roll = isinstance(rolled, events.Rolled)
                is_hidden = is_roll and rolled.audience != self._layout.everyone
                if is_hidden and isinstance(drawn, events.Drawn):
                    yield number, key(drawn.draw)

    def _may_be_secret(self, asked: Asked) -> bool:
        hidden = {z.type.table for z in self._layout.program.zones if z.seen_by != "everyone"}
        types = (field.type for branch in asked.step.branches for field in branch.fields)
        picks_a_card = any(type_.base == "piece" and type_.table in hidden for type_ in types)
        return asked.step.secret or asked.thread.seat is not None or picks_a_card

    def _unknown_cards(
        self, deals: list[Deal], focus: int, random: Random
    ) -> Iterator[tuple[Deal, list[int], Mapping[int, int]]]:
        """For each shuffle, the depths of the pieces last shuffled there that one seat never saw,
        and by piece the mask of the faces that the seat has been told it does not have.

        One that it saw and then lost track of must stay, or the games would part where it saw it.
        The engine's knowledge only suggests what to change. It has no say in the verdict.
        """
        position = (self._run.rounds[focus].after or self._run.state).position
        assert position.knowledge is not None
        seats = [*range(self._layout.program.players), *position.waiting() * 2]
        seat = random.choice(seats)
        unknown = {piece for piece, pool in enumerate(position.knowledge.pools[seat]) if pool}
        since, facts = focus, position.knowledge.facts
        told = facts.stated[seat] if facts else {}
        for deal in reversed(deals):
            for each in self._run.rounds[deal.round : since]:
                assert each.after is not None and each.after.position.knowledge is not None
                pools = each.after.position.knowledge.pools[seat]
                unknown = {piece for piece in unknown if pools[piece]}
            since = deal.round
            yield deal, [depth for depth, piece in enumerate(deal.pieces) if piece in unknown], told
            unknown -= set(deal.pieces)

    def _mixed(
        self, deal: Deal, depths: list[int], told: Mapping[int, int], random: Random
    ) -> list[int]:
        """The depths in a new order that keeps to the facts, so the games do not part there."""
        masks = [told.get(deal.pieces[depth], 0) for depth in depths]
        if not any(masks):
            return random.sample(depths, len(depths))
        mixed, faces = depths[:], [self._layout.program.faces[piece] for piece in deal.pieces]
        for _ in range(_SWAPS_PER_CARD * len(depths)):
            a, b = random.randrange(len(depths)), random.randrange(len(depths))
            if not (masks[a] >> faces[mixed[b]] | masks[b] >> faces[mixed[a]]) & 1:
                mixed[a], mixed[b] = mixed[b], mixed[a]
        return mixed

    def _permute(self, chance: dict[Draw, str], deal: Deal, old: list[int], new: list[int]) -> None:
        program = self._layout.program
        for depth, source in zip(old, new, strict=True):
            piece = deal.pieces[source]
            table = program.tables[self._layout.piece_table[piece]]
            chance[Draw(deal.stream, deal.turn, depth + 1)] = keys.face_key(
                table, program.faces[piece]
            )


class Counterfactual:
    """A game with other secrets, which follows the original round by round."""

    def __init__(self, run: Playthrough, changed: Asked | None, random: Random) -> None:
        self.run, self._changed, self._random = run, changed, random

    def play_round(self, model: list[Asked]) -> None:
        """Gives the original's answers, or the nearest, apart from the one to be changed."""
        run, remaining = self.run, list(model)
        number = len(run.rounds)
        while run.goes_on and (len(run.rounds) == number or run.rounds[-1].after is None):
            seat = run.state.to_act[0]
            legal = shortlist(run.state, seat)
            choices = list(range(len(legal)))
            if asked := next((asked for asked in remaining if asked.seat == seat), None):
                remaining = [other for other in remaining if other is not asked]
                same = [i for i in choices if legal[i] == asked.legal[asked.chosen]]
                others = [i for i in choices if i not in same]
                if asked is self._changed:
                    choices = others or choices
                else:
                    choices = same or _stand_ins(asked, run.state.position.thread(seat)) or choices
            run.answer(self._random.choice(choices))


def _stand_ins(asked: Asked, thread: Position) -> list[int]:
    """The answers that differ from the original's only in which pieces they pick from each zone.

    Those that pick from the same places in the zones are preferred. Any other answer, such as
    keeping fewer cards, would be seen by all, and end the comparison before it reached its focus.
    """
    if thread.pc != asked.thread.pc:
        return []
    original = (asked.thread.answers or ())[asked.chosen]
    for is_exact in (True, False):
        wanted = _outline(asked.step, asked.thread, original, is_exact)
        outlines = (_outline(asked.step, thread, each, is_exact) for each in thread.answers or ())
        if found := [n for n, outline in enumerate(outlines) if outline == wanted]:
            return found
    return []


def _outline(step: ins.Ask, thread: Position, answer: Answer, is_exact: bool) -> list[object]:
    """The answer with each piece replaced by its zone and, if `is_exact`, its place there."""
    number, *values = answer
    outline: list[object] = [number]
    for field, value in zip(step.branches[number].fields, values, strict=True):
        if field.type.base == "piece" and value != NONE:
            zone = thread.where[value]
            outline.append((zone, thread.zones[zone].index(value) if is_exact else None))
        else:
            outline.append(value)
    return outline
