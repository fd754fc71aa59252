"""Picking several things at the keyboard: marks, a count, taking picks back, and confirming."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from ruleengine.cli.terminal.menu import Menu, fold
from ruleengine.cli.terminal.screen import Screen
from ruleengine.cli.terminal.typed_numbers import TypedNumbers
from ruleengine.engine import Action
from ruleengine.engine.drafts import Draft, Pick, asked
from ruleengine.i18n import Message, joined, msg

_CONFIRMING = ("ok", "confirm", "done")
_COMMAS = re.compile("[,;\uff0c\uff1b\u3001]")


class _Refused(Exception):
    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class Picker:
    """One seat's draft, and the lines that change it. A line counts as a whole, or not at all."""

    def __init__(self, draft: Draft, screen: Screen, texts: Mapping[str, str]) -> None:
        self.draft, self._screen, self._texts = draft, screen, texts
        self.menu = _menu_for(draft, Menu.at(draft.table, draft.seat))
        self.to_send: list[Action] = []
        """The answers to give, once they are confirmed."""

    def offer(self, limit: int | None) -> None:
        """Prints the question with its first `limit` answers, the picks, and what to do next."""
        draft, screen = self.draft, self._screen
        screen.say()
        if draft.tip:
            prompt = asked(draft.tip, draft.seat).prompt
            marks = Counter(draft.picks[at].shown for at in _markable(draft))
            screen.say(prompt, "bold")
            barred = set(self.menu.actions) - {*draft.choices, draft.closing}
            screen.show(self.menu.draw(self._texts, limit, marks, barred))
            self.menu.tell_rest(screen, limit)
        if draft.picks:
            self._list()
        elif draft.progress and not draft.later:
            screen.say(msg("Picked ({count}): nothing yet.", count=_count(draft)))
        if draft.later:
            kept = joined([_described(pick, draft.seat) for pick in draft.later])
            screen.say(msg("Your later picks are kept where they still fit: {picks}.", picks=kept))
        screen.say(self._advice(), "dim")

    def _list(self) -> None:
        draft, say = self.draft, self._screen.say
        if self._is_one_set:
            labels = joined([pick.shown.label for pick in draft.picks])
            count = _count(draft)
            say(msg("Picked ({count}): {picks}.", count=count, picks=labels), "bold green")
            return
        heading = msg("Picked ({count}):", count=_count(draft))
        say(heading, "bold green")
        for number, pick in enumerate(draft.picks, 1):
            say(f"  {number}. {_described(pick, draft.seat)}", "green")

    @property
    def _is_one_set(self) -> bool:
        return len(_markable(self.draft)) == len(self.draft.picks)

    def _advice(self) -> Message:
        if not self.draft.picks:
            return msg("Type one answer, or several on one line. You confirm them afterwards.")
        if not self._is_one_set and self.draft.can_send:
            return msg("Press Enter to confirm. `undo` takes back the last, `undo 1` the first.")
        if not self._is_one_set:
            return msg("`undo` takes back the last, `undo 1` the first.")
        if self.draft.picks[-1].shown in self.draft.choices and not self.draft.is_once_each:
            if self.draft.can_send:
                return msg("Press Enter to confirm. `undo` takes back the last.")
            return msg("`undo` takes back the last.")
        if self.draft.can_send:
            return msg("Press Enter to confirm. To take one back, type it again, or `undo`.")
        return msg("To take one back, type it again, or `undo`.")

    def reads(self, typed: str, command: str | None) -> bool:
        """Acts on a line, if it is about the picks. `command` is the one that it may name."""
        if command and not self.menu.exact(typed) and (command != "undo" or not self.draft.picks):
            return False
        try:
            return self._read(typed)
        except _Refused as refusal:
            self._screen.say(refusal.reason, "yellow")
            return True

    def _read(self, typed: str) -> bool:
        draft, named = self.draft, self.menu.exact(typed)
        first, _, rest = fold(typed).removeprefix("/").partition(" ")
        if not named and (objection := self.menu.objection(typed)):
            raise _Refused(objection)
        if named:
            confirms = _ends(draft, named)
        else:
            confirms = fold(typed) in _CONFIRMING if typed else bool(draft.picks)
        if named and not draft.picks and named in draft.choices and not draft.holds(named):
            self.to_send = [draft.choices[named]]
        elif confirms:
            self._confirm()
        elif not named and first == "undo" and draft.picks:
            self._show(draft.without(self._pick_named(rest)))
        else:
            return self._pick_all(typed)
        return True

    def _confirm(self) -> None:
        if not self.draft.can_send:
            raise _Refused(msg("There is more to pick first."))
        self.to_send = self.draft.actions

    def _pick_named(self, words: str) -> int:
        picks = self.draft.picks
        if not words:
            return len(picks) - 1
        if self._is_one_set:
            action = self.menu.exact(words) or self.menu.partial(words)
            found = [at for at, pick in enumerate(picks) if pick.shown == action]
        else:
            found = [at for at in range(len(picks)) if str(at + 1) == words]
        if not found:
            raise _Refused(msg("There is no such pick to take back."))
        return found[-1]

    def _pick_all(self, typed: str) -> bool:
        """Returns False if the line does not even start with an answer."""
        draft, menu = self.draft, self.menu
        names = _names(typed, menu)
        for at, name in enumerate(names):
            action = menu.exact(name) or menu.partial(name)
            if action is None and at == 0:
                return False
            if action is None:
                raise _Refused(msg("`{typed}` is not one of the answers.", typed=name[:100]))
            if _ends(draft, action) and at == len(names) - 1:
                self.to_send = draft.actions
                return True
            if action in draft.choices and not draft.holds(action):
                if len(names) > 1:
                    raise _Refused(msg("Nothing can follow `{answer}`.", answer=action.label))
                self.to_send = [draft.choices[action]]
                return True
            draft = _toggled(draft, action)
            menu = _menu_for(draft, menu)
        if names:
            self._show(draft)
        return bool(names)

    def _show(self, draft: Draft) -> None:
        self.draft, self.menu = draft, _menu_for(draft, self.menu)
        self.offer(Menu.LONGEST)


def _count(draft: Draft) -> Message | int:
    """`2 of 3`, or a bare number where it is not known how many there may be."""
    return (draft.has_most and draft.progress) or len(draft.picks)


def _ends(draft: Draft, action: Action) -> bool:
    """`done` still confirms when there is no room for more, and the rules no longer offer it."""
    return action == draft.closing or (draft.tip is None and action.key == "done")


def _toggled(draft: Draft, action: Action) -> Draft:
    """Picks it if there is one to pick, and otherwise takes back each pick of it."""
    if action in draft.choices:
        return draft.pick(action)
    if picked := [at for at in _markable(draft) if draft.picks[at].shown == action]:
        return draft.without(*picked)
    if not draft.choices:
        raise _Refused(msg("That is more than you can pick. Nothing on that line has counted."))
    raise _Refused(msg("`{answer}` cannot be picked now.", answer=action.label))


def _markable(draft: Draft) -> list[int]:
    """The places of the picks that answered the question which is on show."""
    last = draft.picks[-1] if draft.picks else None
    now = draft.tip or (last and last.before)
    if now is None or (asked(now, draft.seat).subject and not draft.is_once_each):
        return []
    return [
        at
        for at, pick in enumerate(draft.picks)
        if pick.table is draft.table or asked(pick.before, draft.seat) == asked(now, draft.seat)
    ]


def _menu_for(draft: Draft, menu: Menu) -> Menu:
    """What to type for an answer stays the same for as long as the list can."""
    wanted = [*draft.choices, *([draft.closing] if draft.closing else [])]
    numbers = draft.tip and TypedNumbers(draft.tip, draft.seat)
    if draft.tip is draft.table and numbers and (numbers.covered or menu.numbers):
        return Menu(wanted, numbers)
    if menu.numbers:
        return Menu(wanted)
    missing = [action for action in wanted if action not in menu.actions]
    if not missing:
        return menu
    return Menu([*menu.actions, *missing] if missing == [draft.closing] else wanted)


def _names(typed: str, menu: Menu) -> list[str]:
    """The answers on a line. Commas part them, and so do spaces where they must."""
    if menu.exact(typed):
        return [typed]
    names = []
    for part in filter(None, map(str.strip, _COMMAS.split(typed))):
        names += [part] if menu.exact(part) or menu.partial(part) else part.split()
    return names


def _described(pick: Pick, seat: int) -> str:
    prompt, subject = asked(pick.before, seat)
    return f"{subject.label} → {pick.shown.label}" if subject else f"{prompt} {pick.shown.label}"
