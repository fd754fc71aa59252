"""Bots' names as people read them. Flags, records and JSON keep the names themselves."""

from __future__ import annotations

from ruleengine.engine import Game, Wording
from ruleengine.i18n import Message, joined, msg_in

_BUILT_IN = {
    "random": msg_in("name of a bot", "random"),
    "greedy": msg_in("name of a bot", "greedy"),
    "mcts": msg_in("name of a bot", "mcts"),
}


def bot_label(name: str, game: Game) -> Message:
    """Translates each part of a name such as `mcts:200+careful`. In English it is unchanged."""
    wording = Wording(game.program, game.lang)
    return joined((_part(part, wording) for part in name.split("+")), Message("+"))


def _part(part: str, wording: Wording) -> Message | str:
    kind, colon, rest = part.partition(":")
    if kind == "never":
        return msg_in("name of a bot", "never:{answer}", answer=wording.translated(rest))
    if kind in _BUILT_IN:
        return joined((_BUILT_IN[kind], rest), Message(":")) if colon else _BUILT_IN[kind]
    return wording.translated(part)
