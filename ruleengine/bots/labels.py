"""Bots' names as people read them. Flags, records and JSON keep the names themselves."""

from __future__ import annotations

from ruleengine.engine import Game, Wording
from ruleengine.i18n import Message, joined, msg_in

_BUILT_IN = {
    "random": msg_in("name of a bot", "random"),
    "greedy": msg_in("name of a bot", "greedy"),
    "mcts": msg_in("name of a bot", "mcts"),
    "trained": msg_in("name of a bot", "trained"),
    "easy": msg_in("name of a bot", "easy"),
    "normal": msg_in("name of a bot", "normal"),
    "hard": msg_in("name of a bot", "hard"),
}


def bot_label(name: str, game: Game) -> Message:
    """Translates each part of a name such as `mcts:200+careful`. In English it is unchanged."""
    wording = Wording(game.program, game.lang)
    own = {strategy.name for strategy in game.program.strategies}
    parts = (wording.translated(p) if p in own else _part(p, wording) for p in name.split("+"))
    return joined(parts, Message("+"))


def _part(part: str, wording: Wording) -> Message | str:
    kind, _, rest = part.partition(":")
    if kind == "never":
        return msg_in("name of a bot", "never:{answer}", answer=wording.translated(rest))
    kind = kind.partition("@")[0]
    if kind in _BUILT_IN:
        rest = part.removeprefix(kind)
        return joined((_BUILT_IN[kind], rest), Message("")) if rest else _BUILT_IN[kind]
    return wording.translated(part)
