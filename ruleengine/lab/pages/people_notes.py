"""What people wrote, and the lists of their games and of the files that were left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import TypeVar

from ruleengine.i18n import Message, joined, msg, msg_in, plural
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playtests.games import PeopleGame, PlacedNote
from ruleengine.lab.playtests.gathering import LeftOut
from ruleengine.lab.playtests.study import stars
from ruleengine.program.ir.values import seat_letter
from ruleengine.shell import command_line

T = TypeVar("T")

_NOTES_SHOWN, _FILES_SHOWN = 20, 10
_WRITERS = {"host": msg("The host"), "screen": msg("The shared screen"), "watch": msg("A watcher")}


def first_few(items: Sequence[T], shown: int, block: Callable[[Sequence[T]], Block]) -> list[Block]:
    """A block of the first items, and a folded one of the rest."""
    if len(items) <= shown + 2:
        return [block(items)] if items else []
    title = plural("{n:,} more", "{n:,} more", len(items) - shown)
    return [block(items[:shown]), Group(title, [block(items[shown:])], "folded")]


def place(file: str, table: int | None) -> Message:
    return joined([file]) if table is None else msg("{file}, table {n}", file=file, n=table)


def _writer(words: PageWording, by: str, seat: int | None, name: str) -> str:
    if seat is None:
        return words(_WRITERS.get(by, _WRITERS["watch"]))
    letter = words.side(seat_letter(seat))
    return (
        words(msg_in("interval", "{main} ({aside})", main=name, aside=letter)) if name else letter
    )


def _quoted(writer: str, text: str) -> Message:
    """On one line, so that no part of it can pass for the report's own words."""
    return msg("{writer}: “{text}”", writer=writer, text=" ".join(text.split()))


def ratings(words: PageWording, games: Sequence[PeopleGame]) -> Iterator[Block]:
    given = [(game, rating) for game in games for rating in game.ratings]
    if not given:
        return
    counts = (f"{number}★ × {n}" for number, n in reversed(stars(games).items()) if n)
    yield Paragraph(
        plural(
            "{n:,} rating from {games}: {counts}. The average is {mean:.1f} out of 5.",
            "{n:,} ratings from {games}: {counts}. The average is {mean:.1f} out of 5.",
            len(given),
            games=words.games(sum(bool(game.ratings) for game in games)),
            counts=words.listed(counts),
            mean=fmean(rating.stars for _, rating in given),
        )
    )
    comments = []
    for game, rating in (pair for pair in given if pair[1].text):
        name = "" if rating.seat is None else game.names[rating.seat]
        writer = words.listed([_writer(words, rating.by, rating.seat, name), f"{rating.stars}★"])
        comments.append(Point(_quoted(writer, rating.text), place(game.file, game.table)))
    yield from first_few(comments, _NOTES_SHOWN, Points)


def notes(words: PageWording, games: Sequence[PeopleGame]) -> Iterator[Block]:
    points = [
        Point(
            _quoted(_writer(words, note.by, note.seat, note.name), note.text),
            _moment(words, note, game),
            advice=_where(note, game),
        )
        for game in games
        for note in sorted(game.notes, key=lambda note: note.at)
    ]
    yield from first_few(points, _NOTES_SHOWN, Points)
    if points:
        way_back = msg(
            "To go back to a note, run `ruleengine serve`. In the host's tools, choose “Open a "
            "record…” and the note's file. Then choose “Notes and ratings” and “Go to this "
            "moment”. `ruleengine replay FILE` tells the whole game, with its notes."
        )
        yield Paragraph(way_back, "fine")


def _moment(words: PageWording, note: PlacedNote, game: PeopleGame) -> Message:
    when = plural("After {n:,} answer.", "After {n:,} answers.", note.at)
    if not note.asked or not note.at:
        when = msg("At the start.") if note.asked else msg("At the end.")
    by_prompt: dict[str, list[str]] = {}
    for who, prompt in note.asked:
        by_prompt.setdefault(prompt, []).append(who)
    waiting = [
        msg("Waiting for {who}: “{prompt}”", who=words.names(who), prompt=prompt)
        if prompt
        else msg("Waiting for {who}.", who=words.names(who))
        for prompt, who in by_prompt.items()
    ]
    taken_back = plural(
        "The note came {n:,} answer later, in play that was then taken back.",
        "The note came {n:,} answers later, in play that was then taken back.",
        note.taken_back,
    )
    return common.sentences(
        when,
        *note.before,
        *waiting,
        taken_back if note.taken_back else "",
        "" if game.is_finished else msg("This game is unfinished."),
    )


def _where(note: PlacedNote, game: PeopleGame) -> Message:
    if note.table is not None:
        return msg("It is at table {n} of the web table.", n=note.table)
    if not game.is_finished:
        seat = [] if note.seat is None else ["--seat", str(note.seat)]
        call = command_line(["ruleengine", "replay", note.file, *seat])
        return msg("`{call}` shows it in the game's story.", call=call)
    return msg("It is in `{file}`.", file=note.file)


def _player(words: PageWording, game: PeopleGame, seat: int) -> str:
    if seat in game.people:
        return game.names[seat] or words(msg("a person"))
    if any(thought.seat == seat for thought in game.thoughts):
        return words(msg("a person and a bot"))
    return words.bot(game.bots[seat])


def _games_table(words: PageWording, games: Sequence[PeopleGame]) -> TableBlock:
    def row(game: PeopleGame) -> list[str]:
        outcome = game.result.outcome
        seats = [_player(words, game, seat) for seat in range(len(game.bots))]
        won = words.names(map(seat_letter, outcome.winners)) or "–" if outcome else ""
        return [
            f"{words(place(game.file, game.table))}\n{words.names(seats)}",
            f"{game.result.answers:,}",
            "–" if game.minutes is None else f"{game.minutes:,.1f}",
            won or words(msg("unfinished")),
        ]

    headings = (words.measure("length"), words(msg("Minutes of thinking")), words(msg("Winners")))
    return TableBlock(["", *headings], list(map(row, games)))


def games_list(words: PageWording, games: Sequence[PeopleGame]) -> Group:
    title = msg_in("heading", "{what}: {n}", what=msg("The games, one by one"), n=len(games))
    return Group(title, [_games_table(words, games)], "folded")


def changed_section(words: PageWording, games: Sequence[PeopleGame]) -> Group:
    about = msg("These games belong to no one version of the rules, so no figure counts them.")
    cards = (
        ("", first_few(games, _FILES_SHOWN, lambda some: _games_table(words, some))),
        (msg_in("playtest", "Ratings"), list(ratings(words, games))),
        (msg_in("playtest", "Notes"), list(notes(words, games))),
    )
    groups = [Group(title, blocks) for title, blocks in cards if blocks]
    return common.section(msg("People, with rules that changed midway"), about, *groups)


def left_out_line(each: LeftOut) -> Message:
    return msg("{file}: {reason}", file=place(each.file, each.table), reason=each.reason)


def left_out_section(left_out: Sequence[LeftOut]) -> Group:
    damaged_first = sorted(
        left_out, key=lambda each: (each.why != "damaged", each.why == "same_game")
    )
    points = [Point(left_out_line(each)) for each in damaged_first]
    return Group(
        msg("Files left out"), [Group("", first_few(points, _FILES_SHOWN, Points))], "section"
    )
