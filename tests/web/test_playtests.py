"""Notes, ratings and thinking times at a table."""

import json

import pytest
from playtest_support import Evening
from web_support import ENVOYS

from ruleengine.records import record_text, stopwatch
from ruleengine.records.playtests import MOST_NOTES, Rating, playtest_of, thoughts
from ruleengine.web.tables.reloading import reload

ONE_ROUND = ENVOYS.replace("default: 2", "default: 1")
WHOLE = "A 0, B 0, A boast, B wait"


@pytest.fixture
def evening(tmp_path, monkeypatch):
    (game := tmp_path / "envoys.yaml").write_text(ONE_ROUND, encoding="utf-8")
    made = Evening(game)
    monkeypatch.setattr(stopwatch, "monotonic", lambda: made.now)
    with made:
        yield made


def notes(record):
    return [
        (note.at, note.text, [answer["answer"] for answer in note.taken_back])
        for note in playtest_of(record).notes
    ]


def times(record):
    return [(each.seat, each.seconds) for each in thoughts(record)]


def test_nothing_tells_of_a_note_until_the_game_is_over(evening):
    writers = [evening.page(0), evening.page("watch"), evening.page("screen")]
    others = [evening.page(1), evening.page("watch", "c" * 8), evening.page("host")]
    others[2].do("look", everything=True)
    evening.play("A 0, B 0")

    def known():
        return [(len(page.wire), page.own()) for page in others], record_text(evening.record())

    before = known()
    for number, page in enumerate(writers):
        assert page.note(number, f"Hush {number}")["type"] == "ok"
    assert others[2].own(seat=0) == []
    assert known() == before and evening.collected() == {}
    assert [page.own() for page in writers] == [["Hush 0"], ["Hush 1"], ["Hush 2"]]
    assert others[0].note(0, "Mine now")["reason"] == "forbidden"
    assert others[2].ask("share_note", note="0" * 8, seat=0)["reason"] == "forbidden"
    evening.play("A boast")
    assert "seconds" not in evening.record()["playtest"]
    assert not any("Hush" in message for page in others for message in page.wire)
    evening.play("B wait")
    for page in others:
        said = [(n["by"], n["seat"], n["text"]) for n in page.table["feedback"]["notes"]]
        assert said == [
            ("seat", 0, "Hush 0"),
            ("watch", None, "Hush 1"),
            ("screen", None, "Hush 2"),
        ]
    (collected,) = evening.collected().values()
    assert collected["playtest"] == evening.record()["playtest"]


def test_a_note_keeps_the_moment_at_which_it_was_begun(evening):
    page, offline = evening.page(0), evening.page("watch")
    evening.play("A 0, B 0")
    page.note(1, "", moment=page.moment)
    evening.play("A boast")
    seen = offline.moment
    evening.play("B wait")
    evening.page("host").do("again")
    offline.note(2, "Sent late", moment=seen)
    evening.stop()
    evening.start()
    evening.page(0).note(1, "Slowly written")
    (collected,) = evening.collected().values()
    assert notes(collected) == [(2, "Slowly written", []), (3, "Sent late", [])]
    assert notes(evening.record()) == []


def test_going_back_loses_no_note_and_opens_none_early(evening):
    page, host = evening.page(1), evening.page("host")
    evening.play("A 0, B 0, A boast")
    page.note(1, "On the boast")
    host.do("branch", at=2)
    evening.play("A wait, B wait")
    assert notes(evening.record()) == [(2, "On the boast", ["boast"])]
    host.do("restore", kept=1)
    page.note(2, "Still secret")
    host.do("restore", kept=2)
    assert [note["text"] for note in host.table["feedback"]["notes"]] == ["On the boast"]
    host.do("restore", kept=3)
    evening.play("B boast")
    assert notes(evening.record()) == [(3, "On the boast", []), (3, "Still secret", [])]
    assert [len(notes(record)) for record in evening.collected().values()] == [2, 2]


@pytest.mark.parametrize("how", ["carry_on", "replay"])
def test_notes_and_times_outlast_a_change_of_rules(evening, how):
    pages, host = [evening.page(0), evening.page(1)], evening.page("host")
    evening.now += 2
    evening.play("A 0, B 0, A boast")
    pages[0].note(1, "Too little")
    evening.now += 3
    evening.game.write_text(ONE_ROUND.replace("gold += 1", "gold += 5"), encoding="utf-8")
    evening.run(evening.lobby.game_file.next_save())
    evening.run(reload(evening.table))
    host.do(how, offer=host.table["host"]["offer"]["id"])
    evening.now += 4
    pages[1].answer("boast")
    assert notes(evening.record()) == [(3, "Too little", [])]
    assert playtest_of(evening.record()).seconds == [2, 2, 0.01, 3 + 4]


def test_an_abandoned_games_note_stays_private_until_its_writer_gives_it(evening):
    page, host = evening.page(0), evening.page("host")
    page.note(1, "Given")
    page.note(2, "Kept back")
    host.do("again")
    closed = evening.run(evening.lobby.close_table(1))
    assert not any("Kept back" in f.read_text("utf-8") for f in closed.parent.glob("*.json"))
    evening.run(evening.lobby.reopen_table(1))
    evening.play(WHOLE)
    assert [notes(record) for record in evening.collected().values()] == [[]]
    page.do("share_note", note="00000001")
    (given,) = (r for name, r in evening.collected().items() if name.endswith("-unfinished.json"))
    assert notes(given) == [(0, "Given", [])]
    page.do("remove_note", note="00000001")
    assert (len(evening.collected()), page.own()) == (1, ["Kept back"])
    host.do("remove_kept", kept=1)
    assert page.own() == []


def test_a_rating_waits_for_the_end_and_may_come_after_the_next_deal(evening):
    page, host = evening.page(0), evening.page("host")
    sitting = evening.record()["playtest"]["id"]
    assert page.ask("rate", sitting=sitting, stars=3)["reason"] == "invalid"
    evening.play(WHOLE)
    assert page.ask("rate", sitting=sitting, stars=6)["reason"] == "invalid"
    page.do("rate", sitting=sitting, stars=1)
    host.do("again")
    page.do("rate", sitting=sitting, stars=4, text="Better than I thought")
    (collected,) = evening.collected().values()
    assert playtest_of(collected).ratings == [Rating("seat", 4, 0, "Better than I thought")]


def test_an_opened_record_brings_its_playtest(evening):
    evening.page(0).do("name", seat=0, name="North")
    evening.page(0).note(1, "Travels")
    evening.play(WHOLE)
    record = evening.record()
    evening.table = evening.run(evening.lobby.open_record(json.dumps(record).encode()))
    assert evening.record() == record
    record["playtest"]["id"] = "../elsewhere"
    evening.table = evening.run(evening.lobby.open_record(json.dumps(record).encode()))
    assert evening.record()["playtest"]["id"].isalnum()


def test_the_limits_on_notes(evening):
    page = evening.page(0)
    assert "2,000" in page.note(0, "长" * 2001)["message"]
    assert page.note(0, "长" * 1998 + "\r\n\x00\u202e好")["type"] == "ok"
    assert page.own() == ["长" * 1998 + "\n好"]
    replies = [page.note(number, "More")["type"] for number in range(1, MOST_NOTES + 1)]
    assert replies == ["ok"] * (MOST_NOTES - 1) + ["refused"]
    assert page.note(1, "Changed")["type"] == evening.page(1).note(999, "Mine")["type"] == "ok"


def test_each_seat_has_its_own_time_for_each_question_of_a_draft(evening):
    first, second, _twin = evening.page(0), evening.page(1), evening.page(1)
    for seconds, key in ((3, "2"), (4, "north"), (5, "south")):
        evening.now += seconds
        first.pick(key)
    evening.now += 1
    first.confirm()
    evening.now += 7
    second.answer("0")
    evening.now += 6
    first.answer("wait")
    second.do("writing", is_writing=True)
    evening.now += 100
    second.do("writing", is_writing=False)
    evening.now += 2
    second.answer("wait")
    assert playtest_of(evening.record()).seconds == [3, 4 + 5 + 1, 0, 13 + 7, 6, 2]


def test_a_shared_screen_times_only_the_person_who_has_it(evening):
    screen = evening.page("screen")
    for seat, key, seconds in ((0, "0", 3), (1, "0", 4), (0, "wait", 5), (1, "wait", 6)):
        screen.do("look", seat=None)
        evening.now += 100
        screen.do("look", seat=seat)
        evening.now += seconds
        screen.answer(key)
    assert times(evening.record()) == [(0, 3), (1, 4), (0, 5), (1, 6)]


def test_a_stopped_server_and_a_move_taken_back_are_not_timed(evening):
    pages = [evening.page(0), evening.page(1)]
    evening.now += 3
    pages[0].answer("0")
    evening.now += 4
    evening.stop()
    evening.now += 1000
    evening.start()
    pages = [evening.page(0), evening.page(1)]
    for seconds, seat, key in ((5, 1, "0"), (50, 0, "boast")):
        evening.now += seconds
        pages[seat].answer(key)
    evening.page("host").do("branch", at=2)
    for seconds, seat in ((6, 0), (7, 1)):
        evening.now += seconds
        pages[seat].answer("wait")
    assert times(evening.record()) == [(0, 3), (1, 3 + 4 + 5), (0, 6), (1, 7)]
