import json
import os

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.records import Parted, make_record, read_record, recorded_game, replay, write_record

DIE = """
    state: {total: 0}
    play:
      - total = roll(6)
      - {ask: players.first, choose: {extra: 1..3}}
      - total += extra + roll(6)
      - win(players.first if total > 9 else players.last)
"""


def finished(rules, seed=1):
    *_, state = play_randomly(rules.start(seed), seed)
    return state


@pytest.fixture
def file(tmp_path):
    write_record(make_record(finished(game(DIE))), tmp_path / "game.json")
    return tmp_path / "game.json"


@pytest.mark.parametrize("name", ["kungfu_king", "kungfu_hedgehog", "hearts", "liars_dice"])
def test_a_record_stands_alone_and_needs_no_seed(name, tmp_path):
    state = finished(ruleengine.load(name))
    write_record(make_record(state), tmp_path / "game.json")
    record = read_record(tmp_path / "game.json")
    again = replay({**record, "seed": 999}, recorded_game(record))
    assert again.game.name == name
    assert (again.scores, again.history(0)) == (state.scores, state.history(0))


def test_a_record_made_at_any_question_has_the_same_future():
    rules = ruleengine.load("goofspiel", options={"cards": 4})
    records = [make_record(state) for state in play_randomly(rules.start(5))]
    for record in records:
        state = replay(record, rules)
        for answer in records[-1]["answers"][len(record["answers"]) :]:
            state.apply(answer["seat"], answer["answer"])
        assert make_record(state) == records[-1]


def test_the_recorded_rolls_decide_the_result():
    record = make_record(finished(game(DIE)))
    for roll, winner in (("6", 0), ("1", 1)):
        chance = dict.fromkeys(record["chance"], roll)
        result = {**record["result"], "winners": [winner]}
        result["scores"] = [1, -1] if winner == 0 else [-1, 1]
        state = replay({**record, "chance": chance, "result": result}, game(DIE))
        assert state.winners == [winner]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda r: r["answers"][0].update(answer="4"), "after 0 answers.*answers are: 1, 2, 3"),
        (lambda r: r["answers"][0].update(seat=1), "the rules ask seat 0"),
        (lambda r: r["answers"][0].update(question="other"), "but the rules ask `"),
        (lambda r: r["answers"].append(r["answers"][0]), "after 1 answer,.*the game is over"),
        (lambda r: r["answers"].clear(), "the rules give a game that goes on"),
        (lambda r: r["result"].update(scores=[7, 7]), r"scores \[7, 7\]"),
        (lambda r: r.update(chance=dict.fromkeys(r["chance"], "7")), "cannot give `7`"),
    ],
)
def test_an_untrue_record_parts_from_its_rules(edit, message):
    record = make_record(finished(game(DIE)))
    edit(record)
    with pytest.raises(Parted, match=message):
        replay(record, game(DIE))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "novelty": 1}, "needs a newer ruleengine"),
        ({"seed": 2}, "changed since it was written"),
        ({"seed": 1.0}, "damaged at `seed`"),
        ({"answers": [{"seat": "A"}]}, r"damaged at `answers\[0\]"),
    ],
)
def test_an_edited_file_is_refused(file, change, message):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(ruleengine.DefinitionError, match=message):
        read_record(file)


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "ans', b"[]", b"\xff\x00\x80", None])
def test_a_file_that_is_no_record_is_refused(file, content):
    file.write_bytes(b"[" * 100_000 if content is None else content)
    with pytest.raises(ruleengine.DefinitionError, match="not a record"):
        read_record(file)


def test_layout_is_no_edit(file):
    record = read_record(file)
    file.write_text(json.dumps(record, indent=4), encoding="utf-8-sig")
    assert read_record(file) == record


def test_an_interrupted_write_leaves_the_old_record(file, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_record(make_record(game(DIE).start(2)), file)
    assert [path.read_bytes() for path in file.parent.iterdir()] == [before]


def test_a_record_keeps_its_format_whichever_game_replays_it():
    rules = game(DIE)
    new = make_record(finished(rules))
    old = {**new, "format": 1}
    assert new["format"] == 2
    for record in (old, new):
        for replayer in (rules, recorded_game(old), recorded_game(new)):
            state = replay(record, replayer)
            assert state.game.program.format == record["format"]
            assert make_record(state) == record
    assert replay(new, rules).game is rules


def test_a_sample_cannot_be_recorded():
    with pytest.raises(ValueError, match="sample"):
        make_record(game(DIE).start(1).sample(0, 1))
