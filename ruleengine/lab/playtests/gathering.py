"""Sorts records into versions of the rules, and counts each game once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

from ruleengine.diagnostics import DefinitionError
from ruleengine.i18n import Message, msg
from ruleengine.lab.playtests.games import PeopleGame, Source, replayed
from ruleengine.lab.playtests.versions import Version, Versions
from ruleengine.records import Parted, recorded_game, under_one_set_of_rules
from ruleengine.records.playtests import people, playtest_of

Why = Literal["damaged", "not_a_record", "other_game", "bots_only", "same_game", "branch"]


@dataclass(frozen=True)
class LeftOut:
    file: str
    why: Why
    reason: Message
    table: int | None = None


@dataclass
class Gathered:
    versions: dict[Version, list[PeopleGame]] = field(default_factory=dict)
    changed: list[PeopleGame] = field(default_factory=list)
    """The games during which the rules changed. They belong to no version."""
    left_out: list[LeftOut] = field(default_factory=list)
    unseated: int = 0
    """How many games do not say who played, and are taken for people's."""

    @property
    def games(self) -> list[PeopleGame]:
        return [game for games in (*self.versions.values(), self.changed) for game in games]


def damaged(file: str, fault: DefinitionError, table: int | None = None) -> LeftOut:
    first = fault.diagnostics[0] if fault.diagnostics else None
    is_other_file = first is not None and first.code == "not-a-record"
    reason = first.summary if first else fault.args[0]
    return LeftOut(file, "not_a_record" if is_other_file else "damaged", reason, table)


def gather(
    found: Iterable[Source | LeftOut], versions: Versions, progress: Callable[[float], None]
) -> Gathered:
    """Checks every record by replaying it. Of the records of one game, the fullest counts.

    `progress` is told the share of the replays that is done.
    """
    gathered, candidates = Gathered(), []
    for source in found:
        placed = source if isinstance(source, LeftOut) else _placed(source, versions)
        if isinstance(placed, LeftOut):
            gathered.left_out.append(placed)
        else:
            candidates.append(placed)
    counted = _Counted()
    for done, candidate in enumerate(sorted(candidates, key=_Candidate.rank)):
        progress(done / len(candidates))
        source = candidate.source
        try:
            if left_out := counted.as_a_repeat(candidate):
                # A server keeps each game at its table and as a file, so that copy is no news.
                if left_out.why != "same_game" or source.table is None:
                    gathered.left_out.append(left_out)
                continue
            game = candidate.replayed()
        except Parted as parted:
            reason = msg(
                "this record does not follow its own rules: {reason}", reason=parted.message
            )
            gathered.left_out.append(LeftOut(source.file, "damaged", reason, source.table))
            continue
        except DefinitionError as fault:
            gathered.left_out.append(damaged(source.file, fault, source.table))
            continue
        counted.add(candidate, game)
        gathered.unseated += source.record.get("bots") is None
        if candidate.has_one_version:
            gathered.versions.setdefault(candidate.versions[0], []).append(game)
        else:
            gathered.changed.append(game)
    for games in (*gathered.versions.values(), gathered.changed):
        games.sort(key=lambda game: (game.file, game.table or 0))
    gathered.left_out.sort(key=lambda each: each.file)
    return gathered


@dataclass(frozen=True)
class _Candidate:
    source: Source
    versions: list[Version]

    @property
    def has_one_version(self) -> bool:
        return len(set(self.versions)) == 1

    def rank(self) -> tuple[object, ...]:
        """The fullest first: finished, longer, with more of a playtest, or saved later."""
        record, playtest = self.source.record, playtest_of(self.source.record)
        said = len(playtest.notes) + len(playtest.ratings)
        fullness = bool(record["result"]), len(record["answers"]), bool(playtest.id), said
        return *(-n for n in fullness), self.source.table or 0, -self.source.saved

    def replayed(self) -> PeopleGame:
        source, game = self.source, self.versions[-1].game
        if not self.has_one_version:
            return replayed(
                source, recorded_game(source.record, source.file).in_language(game.lang)
            )
        return replayed(source, game)

    def beginnings(self) -> Iterator[int]:
        """A hash of the game as it stood at its start, and after each answer."""
        record = self.source.record
        answers = ((a["seat"], a["question"], a["answer"]) for a in record["answers"])
        start = hash((self.versions[0], str(record["seed"])))
        return accumulate(map(hash, answers), lambda *both: hash(both), initial=start)


def _placed(source: Source, versions: Versions) -> _Candidate | LeftOut:
    record = source.record
    try:
        played_by = versions.of(record, source.file)
    except DefinitionError as fault:
        return damaged(source.file, fault, source.table)
    if not any(version.is_this_game for version in played_by):
        reason = msg("it is a record of another game, {title}", title=played_by[-1].game.title)
        return LeftOut(source.file, "other_game", reason, source.table)
    if record.get("bots") is not None and not people(record):
        return LeftOut(source.file, "bots_only", msg("only bots played in it"), source.table)
    # Each record has its own copy of the rules, which a thousand records have no room for.
    kept = {key: value for key, value in record.items() if key != "rulebook"}
    if len(set(played_by)) == 1:
        kept = under_one_set_of_rules(kept) | {"rules": None}
    return _Candidate(replace(source, record=kept), played_by)


class _Counted:
    """The games so far. A record repeats one if it has its id, or is its beginning."""

    def __init__(self) -> None:
        self._by_id: dict[str, tuple[PeopleGame, set[int]]] = {}
        self._by_beginning: dict[int, tuple[PeopleGame, str]] = {}

    def add(self, candidate: _Candidate, game: PeopleGame) -> None:
        id_, beginnings = playtest_of(candidate.source.record).id, set(candidate.beginnings())
        if id_:
            self._by_id[id_] = game, beginnings
        for beginning in beginnings:
            self._by_beginning.setdefault(beginning, (game, id_))

    def as_a_repeat(self, candidate: _Candidate) -> LeftOut | None:
        """The counted game gains any notes and ratings that only this record has."""
        source, playtest = candidate.source, playtest_of(candidate.source.record)
        *_, whole = candidate.beginnings()
        if playtest.id in self._by_id:
            game, beginnings = self._by_id[playtest.id]
            is_branch = whole not in beginnings
        elif (known := self._by_beginning.get(whole)) and not (known[1] and playtest.id):
            game, is_branch = known[0], False
        else:
            return None
        said = {(note.by, note.seat, note.text) for note in game.notes}
        if any((note.by, note.seat, note.text) not in said for note in playtest.notes):
            game.notes += (
                n for n in candidate.replayed().notes if (n.by, n.seat, n.text) not in said
            )
        raters = {(rating.by, rating.seat) for rating in game.ratings}
        game.ratings = game.ratings + [r for r in playtest.ratings if (r.by, r.seat) not in raters]
        if is_branch:
            reason = msg("it is a branch of `{file}`, so only its notes count", file=game.file)
            return LeftOut(source.file, "branch", reason, source.table)
        reason = msg("it is a copy or an earlier save of `{file}`", file=game.file)
        return LeftOut(source.file, "same_game", reason, source.table)
