"""What a seat has picked, in words and tied to the things on its table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ruleengine.engine import Action, State
from ruleengine.engine.drafts import Draft, Pick, Subject, asked, is_in_place
from ruleengine.scene.answers import stands_for

Data = dict[str, Any]


class PickDrawing:
    """For one seat, whose page shows the state `table`. `scene_of` draws a state for that page."""

    def __init__(
        self,
        table: State,
        seat: int,
        lang: str | None,
        names: Sequence[str],
        scene_of: Callable[[State], Data],
    ) -> None:
        self._table, self._seat, self._lang, self._names = table, seat, lang, names
        self._scene_of = scene_of

    def draft(self, draft: Draft) -> Data:
        """`count` is worded in the language being spoken."""
        question = draft.tip and asked(draft.tip.in_language(self._lang), self._seat, self._names)
        offered = {answer["key"]: answer for answer in self._scene_of(draft.table)["answers"]}
        in_use = [*draft.choices, *(pick.shown for pick in draft.picks[-1:])]
        kinds = [_kind(offered[each.key]) for each in in_use if each.key in offered]
        # What is picked keeps its place among the answers, so that no button moves.
        answers = {
            key: {**answer, "spent": True}
            for key, answer in offered.items()
            if draft.is_once_each and "field" in answer["parts"][-1] and _kind(answer) in kinds
        }
        typed = [answer for answer in offered.values() if "number" in answer["parts"][-1]]
        for choice in draft.choices:
            assert draft.tip is not None
            if many := next((each for each in typed if stands_for(each, choice.key)), None):
                is_held = answers.get(many["key"], {}).get("held", True) and draft.holds(choice)
                answers[many["key"]] = {**many, "held": is_held}
                continue
            answer = offered.get(choice.key) or self._plain(draft.tip, choice)
            answers[choice.key] = {**answer, "held": draft.holds(choice)}
        return {
            "prompt": question and question.prompt,
            "subject": question and self._place(question.subject),
            "answers": [*answers.values()],
            "picks": self.picks(draft.picks),
            "count": draft.progress and str(draft.progress),
            "can_send": draft.can_send,
            "closing": draft.tip and draft.closing and self._plain(draft.tip, draft.closing),
        }

    def picks(self, picks: Sequence[Pick]) -> list[Data]:
        return [self._pick(pick) for pick in picks]

    def _pick(self, pick: Pick) -> Data:
        question = asked(pick.before.in_language(self._lang), self._seat, self._names)
        offered = self._scene_of(pick.table)["answers"]
        answer = next((each for each in offered if each["key"] == pick.shown.key), None)
        if answer is None or "number" in answer["parts"][-1]:
            answer = self._plain(pick.before, pick.action)
        targets = [part["target"] for part in answer["parts"] if part["target"]]
        return {
            "prompt": question.prompt,
            "key": answer["key"],
            "label": answer["label"],
            "targets": targets if is_in_place(pick, self._table, self._seat) else [],
            "subject": question.subject
            and {"label": question.subject.label, "target": self._place(question.subject)},
        }

    def _plain(self, state: State, action: Action) -> Data:
        """An answer that has no parts, such as `done`."""
        legal = state.in_language(self._lang).legal_actions(self._seat)
        label = legal[legal.index(action)].label
        return {"key": action.key, "label": label, "parts": [{"label": label, "target": None}]}

    def _place(self, subject: Subject | None) -> str | None:
        """The id of the piece, if the table shows just one like it."""
        if subject is None:
            return None
        scene, face = self._scene_of(self._table), f"{subject.table}.{subject.owner}.{subject.id}"
        groups = [*scene["table"].values(), *(player["things"] for player in scene["players"])]
        found = [each for things in groups for each in _pieces(things) if each["face"] == face]
        return str(found[0]["id"]) if len(found) == 1 else None


def _kind(answer: Data) -> list[str]:
    """Equal for answers that differ only in their last part."""
    return [part["label"] for part in answer["parts"][:-1]]


def _pieces(things: list[Data]) -> Iterator[Data]:
    for thing in things:
        yield from thing.get("pieces", ())
        for holder in (*thing.get("pieces", ()), *thing.get("cells", ())):
            yield from _pieces(holder["things"])
