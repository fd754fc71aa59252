"""How much room each zone and value needs, so that a page can set it aside before play.

A few games are rehearsed at random, from fixed seeds. So the result depends on the rules alone,
and says nothing of a game at the table. Its texts are blanked, and keep only their widths.
"""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from ruleengine.engine import Game, RuleFault, State, shortlist
from ruleengine.scene.drawing import draw
from ruleengine.scene.things import Drawn

Data = dict[str, Any]

_GAMES = 12
_EFFORT = 12_000
"""The rehearsal stops after about this many answers, pieces and cells have been looked at."""
_EFFORT_OF_FIRST_GAME = 30_000
"""Zones are often fullest at the end, so one game gets more."""
_EFFORT_OF_A_MOVE = 6
_SHARE_DRAWN = 0.3
_USUAL = 0.97
"""A zone gets the room that was enough in this share of the moments when it held anything."""
_OFTEN = 0.1
"""A zone that is picked from in this share of them gets the most room that it ever needed."""
_WORDY_PARTS = ("label", "text", "stats")
_KEPT_WORDS = {"kind", "form", "shape", "size", "type", "place"}

_rooms: WeakKeyDictionary[object, dict[str, Data]] = WeakKeyDictionary()


def room(game: Game) -> Data:
    """The fullest look of each thing, by its name, and the most dice in a `roll`.

    Things are grouped as the viewer's `own`, an `other` player's, `shared`, or a piece's `riders`.
    A zone has a number of `stacks`, its wordiest `piece`, the share of moments when it was
    `picked` from, whether it is `hidden`, and whether it `varies` so much that it may need more.
    `filled` is the share of moments when it held anything.
    """
    by_language, lang = _rooms.setdefault(game.machine, {}), game.program.language(game.lang)
    if lang not in by_language:
        survey = _Survey()
        with suppress(RuleFault):  # The table reports a fault if its own game meets one.
            survey.rehearse(game)
        by_language[lang] = survey.room()
    return by_language[lang]


@dataclass
class _Seen:
    """One zone or value, over all the moments that were drawn."""

    stacks: list[int] = field(default_factory=list)
    picked: int = 0
    hidden: bool = False
    copies: int = 1
    width: int = -1
    widest: Data = field(default_factory=dict)
    longest: Data = field(default_factory=dict)
    """For each part of a piece's face, the longest that any piece had."""
    labels: list[str] = field(default_factory=list)
    """Those of the pieces that took the most room side by side."""


class _Survey:
    def __init__(self) -> None:
        self._seen: defaultdict[tuple[str, str], _Seen] = defaultdict(_Seen)
        self._empty: Counter[tuple[str, str]] = Counter()
        self._dice = self._effort = 0
        self._drawn = Drawn()

    def rehearse(self, game: Game) -> None:
        chance = random.Random(0)
        for seed in range(_GAMES):
            state, asked = game.start(seed=seed), set()
            self._note(state, seed % game.players)
            while not state.is_over:
                if self._effort > (_EFFORT if seed else _EFFORT_OF_FIRST_GAME):
                    return
                seat = state.to_act[0]
                actions, question = shortlist(state, seat), state.question(seat)
                place = question and question.place
                if place not in asked or chance.random() < _SHARE_DRAWN:
                    asked.add(place)
                    self._note(state, seat)
                elif chance.random() < _SHARE_DRAWN:
                    self._note(state, chance.randrange(game.players))
                self._effort += _EFFORT_OF_A_MOVE + len(actions) // 4
                state.apply(seat, chance.choice(actions))
            self._note(state, seed % game.players)

    def room(self) -> Data:
        room: Data = {"own": {}, "other": {}, "shared": {}, "riders": {}, "roll": self._dice}
        for (group, name), seen in self._seen.items():
            room[group][name] = sample = _blanked(seen.widest)
            if seen.stacks:
                moments, most = len(seen.stacks), max(seen.stacks)
                picked = round(seen.picked / moments, 2)
                usual = sorted(seen.stacks)[int(moments * _USUAL)]
                stacks = most if picked >= _OFTEN else usual
                varies = most > 1 and seen.stacks.count(most) < moments / 4
                sample.update(stacks=stacks, picked=picked, varies=varies, hidden=seen.hidden)
                sample["filled"] = round(moments / (moments + self._empty[group, name]), 2)
                if seen.widest["piece"]["face"]:
                    sample["labels"] = _blanked(seen.labels)
                    sample["piece"].update(_blanked(seen.longest), count=seen.copies)
        return room

    def _note(self, state: State, seat: int) -> None:
        drawn = draw(state.observe(seat), state.game.program, self._drawn)
        targets = {part["target"] for answer in drawn["answers"] for part in answer["parts"]}
        for group, name, thing in _things(drawn):
            self._effort += 1 + len(thing.get("cells", ())) + len(thing.get("places", ())) // 4
            if thing["kind"] == "zone" and thing["count"]:
                self._note_zone(self._seen[group, name], thing, targets)
            elif thing["kind"] == "zone":
                self._empty[group, name] += 1
            elif thing["kind"] == "value":
                seen, width = self._seen[group, name], _value_width(thing)
                if width > seen.width:
                    kept = "text", "items", "empty", "hidden", "shows"
                    seen.width, seen.widest = width, {key: thing.get(key) for key in kept}
        if drawn["roll"]:
            self._dice = max(self._dice, len(drawn["roll"]["dice"]))

    def _note_zone(self, seen: _Seen, zone: Data, targets: set[str | None]) -> None:
        is_pile = zone["form"] == "pile"
        pieces = [zone["top"]] if is_pile else zone["pieces"]
        seen.stacks.append(len(pieces))
        seen.copies = max(seen.copies, *(piece["count"] for piece in pieces))
        seen.hidden |= not zone["visible"]
        seen.picked += any(piece["id"] in targets for piece in pieces)
        labels = [piece.get("label", "") for piece in pieces]
        seen.labels = max(seen.labels, labels, key=lambda each: len("    ".join(each)))
        for piece in pieces:
            for part in _WORDY_PARTS if piece["face"] else ():
                seen.longest[part] = max(
                    piece[part], seen.longest.get(part, ""), key=lambda each: len(str(each))
                )
            if "picture" in piece:
                seen.longest["picture"] = "-"
            if (width := _piece_width(piece)) > seen.width:
                seen.width = width
                seen.widest = {"form": zone["form"], "piece": _without_riders(piece)}
        if zone["form"] == "track" or is_pile:
            seen.widest["form"] = zone["form"]


def _things(drawn: Data) -> Iterator[tuple[str, str, Data]]:
    """Each thing with its group, and the name that it has for every seat and on every piece."""
    found = [("shared", thing["id"], thing) for band in drawn["table"].values() for thing in band]
    for player in drawn["players"]:
        group = "own" if player["seat"] == drawn["seat"] else "other"
        prefix = player["letter"] + "."
        found += [(group, thing["id"].removeprefix(prefix), thing) for thing in player["things"]]
    for group, name, thing in found:
        yield group, name, thing
        for piece in thing.get("pieces", ()):
            yield from (("riders", _rider_name(rider), rider) for rider in piece["things"])


def _rider_name(rider: Data) -> str:
    return str(rider["id"].rpartition("/")[2])


def _without_riders(piece: Data) -> Data:
    """The zones on a piece are emptied, and get the `rider` name under which their room is."""
    empty = {"pieces": [], "count": 0, "top": None, "remembered": None}
    things = [
        {**thing, **empty, "rider": _rider_name(thing)} if thing["kind"] == "zone" else thing
        for thing in piece["things"]
    ]
    return {**piece, "things": things}


def _piece_width(piece: Data) -> int:
    """Grows with the room that the piece takes. A name's letters are the larger."""
    if not piece["face"]:
        return min(int(piece["count"]), 99)
    lines = len(piece.get("changes", ())) + sum(not v.get("empty", True) for v in piece["things"])
    return 100 + 2 * len(piece["label"]) + len(piece["text"] or "") + 20 * lines


def _value_width(value: Data) -> int:
    if value["hidden"] or value["empty"]:
        return 0
    chips = value["items"][0] if value["form"] == "tokens" else 0
    return 1 + 30 * (len(value["text"]) + len(value["items"])) + max(0, min(int(chips), 20))


def _blanked(data: Any, key: str = "") -> Any:
    if key == "art":
        return data
    if isinstance(data, dict):
        return {name: _blanked(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_blanked(item, key) for item in data]
    if not isinstance(data, str) or key in _KEPT_WORDS or key == "rider":
        return data
    if key in ("colour", "id", "face", "picture"):
        return None if key == "colour" else "-"
    if key == "symbols":
        return "circle"
    return re.sub(r"\w", lambda found: _blank(found[0]), data)


def _blank(letter: str) -> str:
    if letter >= "\u2e80":
        return "\u53e3"
    return "0" if letter.isdigit() else "H" if letter.isupper() else "n"
