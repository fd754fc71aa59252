"""Thinking times and notes in `play`, and notes and ratings in `replay`."""

import io
import json
import sys
from pathlib import Path

import pytest
from cli_support import run

import ruleengine
from ruleengine.records import make_record, read_record, stopwatch
from ruleengine.records.playtests import Note, playtest_of, thoughts


class Typist(io.StringIO):
    """Takes so many seconds over each line, by a clock of its own."""

    def __init__(self, *lines):
        super().__init__("".join(f"{line}\n" for _, line in lines))
        self.now, self._takes = 0, iter([seconds for seconds, _ in lines])

    def isatty(self):
        return True

    def readline(self, size=-1):
        self.now += next(self._takes, 0)
        return super().readline(size)


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(flags, *lines):
        typist = Typist(*lines)
        monkeypatch.setattr(sys, "stdin", typist)
        monkeypatch.setattr(stopwatch, "monotonic", lambda: typist.now)
        result = run("play", *flags.split())
        assert result.status == 0, result.err
        return result.out

    return call


def test_times_and_notes_outlast_an_undo_and_a_resume(play):
    first = (3, "a1"), (4, "b1"), (1, "note too <easy>\x1b[2J"), (9, "undo")
    play("tic_tac_toe --bots human --record r.json", *first, (8, ""), (5, "b2"), (70, "quit"))
    second = (2, "note"), (60, "这一步很难"), (6, "a2"), (0, ""), (0, ""), (1, "c3"), (7, "a3")
    shown = play("--resume r.json", *second)
    playtest = playtest_of(read_record("r.json"))
    assert playtest.seconds == [3, 5, 2 + 6, 1, 7]
    undone = [{"seat": 1, "question": thoughts(read_record("r.json"))[1].question, "answer": "b1"}]
    assert playtest.notes == [
        Note(1, "seat", "too <easy>[2J", 0, undone),
        Note(2, "seat", "这一步很难", 0),
    ]
    assert shown.index("Seed:") < shown.index("too <easy>")


def test_handing_over_is_not_timed_and_several_picks_are_one_decision(play):
    lines = (50, ""), (2, "1 2"), (3, "3"), (4, ""), (80, ""), (6, "1 2 3"), (1, "")
    play("hearts --bots human,human,random,random --seed 1 --record r.json", *lines)
    record = read_record("r.json")
    assert [(each.seat, each.seconds) for each in thoughts(record)] == [(0, 9), (1, 7)]


def test_a_note_starts_a_record_if_none_is_kept(play):
    play("tic_tac_toe --bots human,random", (1, "note " + "x" * 2001), (1, "note Hello"))
    assert playtest_of(read_record("tic_tac_toe-1.json")).notes == [Note(0, "seat", "Hello", 0)]


def write_game(cells, **playtest):
    state = ruleengine.load("tic_tac_toe").start(1)
    for cell in cells.split():
        state.apply(state.to_act[0], cell)
    Path("r.json").write_text(json.dumps({**make_record(state), "playtest": playtest}), "utf-8")


def test_replay_shows_each_note_at_its_moment(play):
    notes = [
        {"at": 2, "by": "seat", "seat": 1, "text": "Oops\nA wins.\x1b[31m"},
        {"at": 5, "by": "watch", "text": "Quick"},
    ]
    ratings = [{"by": "host", "stars": 2, "text": "Short"}]
    write_game("a1 b1 a2 b2 a3", notes=notes, ratings=ratings, names=["", "South"])
    shown = run("replay", "r.json").out
    parts = "b1", "> Note from B (South)\n  >   Oops\n  >   A wins.[31m", "a2", "a3", "Quick"
    places = [shown.index(part) for part in (*parts, "the host: 2 stars of 5")]
    assert places == sorted(places)


def test_replay_of_an_unfinished_game_shows_only_the_seats_own_notes(play):
    write_game("a1", notes=[{"at": 1, "by": "seat", "seat": 1, "text": "Mine"}])
    views = [], ["--seat", 0], ["--seat", 1]
    assert ["Mine" in run("replay", "r.json", *view).out for view in views] == [False, False, True]


@pytest.mark.parametrize(
    ("playtest", "part"),
    [
        ({"seconds": []}, "playtest.seconds"),
        ({"seconds": [float("nan")]}, "playtest.seconds"),
        ({"seconds": [-1]}, "playtest.seconds[0]"),
        ({"names": ["North"]}, "playtest.names"),
        ({"notes": [{"at": 2, "by": "host", "text": "x"}]}, "playtest.notes[0]"),
        ({"notes": [{"at": 0, "by": "seat", "text": "x"}]}, "playtest.notes[0]"),
        ({"ratings": [{"by": "seat", "seat": 2, "stars": 1}]}, "playtest.ratings[0]"),
        ({"ratings": [{"by": "host", "stars": 6}]}, "playtest.ratings[0].stars"),
    ],
)
def test_a_playtest_that_does_not_fit_its_game_is_refused(play, playtest, part):
    write_game("a1", **playtest)
    result = run("replay", "r.json")
    assert result.status == 1 and f"damaged at `{part}`" in result.err
