"""A record and a tables file with notes, a rating and times. They are never written again.

The table's first game, which is also the record, went back once and was finished. In its second,
A has answered after 6 seconds, and B has left a note and has thought for 7.
"""

import shutil
from pathlib import Path

from playtest_support import Evening

from ruleengine.records import read_record, recorded_game, replay, stopwatch
from ruleengine.records.playtests import Note, Playtest, Rating, playtest_of

FIXTURES = Path(__file__).with_name("playtests")


def test_the_record_replays_and_keeps_its_playtest():
    record = read_record(FIXTURES / "record.json")
    assert replay(record, recorded_game(record)).scores == [0, 1]
    boast = {"seat": 0, "question": "speech", "answer": "boast"}
    assert playtest_of(record) == Playtest(
        record["playtest"]["id"],
        ["North", ""],
        [2, 3, 4, 5],
        [Note(2, "seat", "Taken back", 1, [boast]), Note(2, "watch", "看不懂")],
        [Rating("seat", 4, 0, "Short")],
    )


def test_the_table_goes_on_with_its_notes_and_times(tmp_path, monkeypatch):
    monkeypatch.setattr(stopwatch, "monotonic", lambda: 0)
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    with Evening(tmp_path / "envoys.yaml") as evening:
        first = evening.table.notebook.published(evening.run(evening.table.kept(2)))
        assert playtest_of(first) == playtest_of(read_record(FIXTURES / "record.json"))
        assert playtest_of(evening.record()).notes == []
        assert evening.page(1).own() == ["Taken back", "Private"]
        evening.play("B 0, A wait, B wait")
        playtest = playtest_of(evening.record())
        assert (playtest.seconds[:2], playtest.notes) == ([6, 7], [Note(1, "seat", "Private", 1)])
