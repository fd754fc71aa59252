"""`report --records`: people's games beside the bots'. Figures come from the rules."""

import asyncio
import csv
import json
import shutil
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest
from cli_support import run, write_game

import ruleengine
from ruleengine.engine.changes import carried_on
from ruleengine.lab.playtests.fingerprint import fingerprint
from ruleengine.records import make_record, write_record
from ruleengine.records.playtests import Note, Playtest, Rating, with_playtest
from ruleengine.web.tables import store
from ruleengine.web.tables.notebook import KeptNote, Notebook
from ruleengine.web.tables.settings import TableSettings

RULES = """
name: Market
options:
  bonus: {default: 0, min: 0, max: 3}
pieces:
  card:
    fields: {value: 0}
    rows:
      - {id: gold, name: Gold, value: 5}
      - {id: fish, name: Fish, value: 2}
      - {id: mud, name: Mud, value: 1}
zones:
  stall: card
  player.bag: card
state:
  player.points: 0
play:
  - move(cards, stall)
  - for: p in players
    do:
      ask: p
      prompt: Take which?
      choose: {good: stall}
      then:
        - move(good, p.bag)
        - p.points = good.value + bonus
  - end: done
score: p.points
endings:
  done: {rank: [{most: p.points}]}
"""
PEOPLE = ["human", "human"]
FLAGS = ("--games", 12, "--bots", "random", "--engine", "interpreter", "--jobs", 1, "--seed", 1)


@pytest.fixture
def market(tmp_path):
    (tmp_path / "games").mkdir()
    return write_game(tmp_path / "market.yaml", RULES)


def edited(market, old, new, **how):
    """The game after an edit of its file, which is then put back."""
    text = market.read_text("utf-8")
    assert old in text
    market.write_text(text.replace(old, new), "utf-8")
    game = ruleengine.load(market, **how)
    market.write_text(text, "utf-8")
    return game


def played(game, *cards, seed=1, bots=PEOPLE, then=None, **playtest):
    state = game.start(seed)
    for card in cards:
        state.apply(state.to_act[0], card)
        if then and not state.earlier:
            state = carried_on(state, then)
    record = make_record(state, bots)
    return with_playtest(record, Playtest(**playtest)) if playtest else record


def keep(market, **records):
    for name, record in records.items():
        write_record(record, market.parent / "games" / f"{name}.json")


def report(market, *more):
    return run("report", market, "--records", market.parent / "games", *FLAGS, *more)


def people(market):
    result = report(market, "--json")
    assert result.status == 0, result.err
    return result.json["people"]


def left_out(found):
    return {Path(each["file"]).name: each["why"] for each in found["left_out"]}


def test_figures_count_people_and_not_the_bots_at_their_table(market):
    game, against = ruleengine.load(market), ["human", "hard"]
    keep(
        market,
        a=played(game, "gold", "fish", seconds=[30, 90], ratings=[Rating("seat", 4, 0)]),
        b=played(game, "fish", "gold", seed=2, seconds=[10, 50]),
        c=played(game, "gold", "mud", seed=3, bots=against, seconds=[6, None]),
        d=played(game, "mud", seed=4, seconds=[600], notes=[Note(1, "seat", "Too slow", 1)]),
    )
    (version,) = people(market)["versions"]
    assert (version["rules"], version["games"], version["finished"]) == ("today", 4, 3)
    seat_a, score = version["measures"]["seat.A"], version["measures"]["score"]
    assert (seat_a["total"], seat_a["games"], seat_a["bots"]["games"]) == (2, 3, 12)
    assert (score["total"], score["people"]) == (3.5 + 3.5 + 3, None)
    assert version["minutes"] == {"count": 3, "median": 1, "least": 0.1, "most": 2}
    against_bots = version["against_bots"]
    assert [against_bots[key] for key in ("games", "wins", "even_wins")] == [1, 1, 0.5]
    assert (against_bots["people_score"], against_bots["bots_score"]) == (5, 1)
    picks = {each["card"]: (each["picked"], each["offered"]) for each in version["picks"]}
    assert picks == {"card|gold": (3, 4), "card|fish": (2, 4), "card|mud": (0, 5)}
    assert version["never_picked"] == ["card|mud"]
    assert list(version["questions"].values()) == [
        {"count": 6, "median": 40, "least": 6, "most": 600}
    ]
    assert version["stars"]["4"] == 1
    (note,) = version["records"][3]["notes"]
    assert (note["text"], note["asked"]) == ("Too slow", [["B", ""]])
    assert not any(each["differs"] for each in [*version["picks"], *version["measures"].values()])


def test_a_clear_difference_is_told_but_not_a_rare_event_that_a_dozen_games_lack(market):
    """Random bots take mud and then gold in 1 game of 6, and (5/6)**12 is 11%."""
    rare = "metrics: {rare: 1 if players.first.points == 1 and players.last.points == 5 else 0}"
    market.write_text(market.read_text("utf-8") + rare, "utf-8")
    game = ruleengine.load(market)
    keep(market, **{f"g{n}": played(game, "mud", "fish", seed=n) for n in range(12)})
    (version,) = report(market, "--json", "--games", 100).json["people"]["versions"]
    found = version["measures"]["metric.rare"]
    assert found["total"] == 0 < found["bots"]["low"] and not found["differs"]
    assert version["measures"]["score"]["differs"] and not version["measures"]["length"]["differs"]
    assert version["minutes"] is None


@pytest.mark.parametrize(
    ("old", "new", "plays_alike"),
    [
        ("name: Gold", "name: {en: Coin, zh: 金}, text: Shiny", True),
        ("prompt: Take which?", "prompt: Which? # reworded", True),
        ("  - end: done", "  - {if: bonus > 0, say: Bonus!}\n  - end: done", True),
        ("good.value + bonus", "(good.value+bonus)", True),
        ("endings:", "metrics: {left: count(stall)}\nendings:", True),
        ("  - end: done", "  - ends += 1\n  - end: done\nmetrics: {ends: 0}", True),
        ("  - end: done", "  - p.points += 1 for p in players\n  - end: done", False),
        ("endings:", "layout: {card: {colour: red}}\nendings:", True),
        ("value: 5", "value: 6", False),
        ("value: 1}", "value: 1, copies: 2}", False),
        ("good.value + bonus", "good.value - bonus", False),
        ("most:", "fewest:", False),
        ("player.bag: card", "player.bag: {holds: card, seen_by: owner}", False),
        ("default: 0", "default: 1", False),
    ],
)
def test_only_what_plays_makes_a_new_version(market, old, new, plays_alike):
    games = ruleengine.load(market), edited(market, old, new)
    assert (len({fingerprint(game.program) for game in games}) == 1) == plays_alike


def test_versions_are_kept_apart_each_with_its_own_bots(market):
    today, rich = ruleengine.load(market), edited(market, "value: 5", "value: 500")
    reworded = edited(market, "name: Gold", "name: Coin")
    keep(
        market,
        a=played(today, "gold", "fish"),
        b=played(reworded, "gold", "mud", seed=2),
        c=played(reworded, "gold", "mud", seed=3, then=today),
        d=played(today.in_format(1), "gold", "mud", seed=4),
        e=played(ruleengine.load(market, options={"bonus": 3}), "gold", "mud"),
        f=played(rich, "gold", "fish"),
        g=played(edited(market, "most:", "fewest:"), "gold", "fish"),
        h=played(rich, "gold", "fish", seed=5, then=today, notes=[Note(2, "host", "Changed")]),
    )
    found = people(market)
    assert [
        (v["rules"], v["options"], v["games"], v["differences"]) for v in found["versions"]
    ] == [
        ("today", {"bonus": 0}, 4, []),
        ("today", {"bonus": 3}, 1, []),
        ("other", {"bonus": 0}, 1, ["Gold, value: 500 (instead of 5)"]),
        ("other", {"bonus": 0}, 1, ["Written differently: endings > done"]),
    ]
    usual, bonus, other, _ = (v["measures"]["score"]["bots"]["value"] for v in found["versions"])
    assert usual <= 3.5 < bonus <= 6.5 < other
    assert [note["text"] for game in found["changed_midway"] for note in game["notes"]] == [
        "Changed"
    ]


def test_each_game_counts_once_and_every_other_file_is_told(market):
    game, folder = ruleengine.load(market), market.parent / "games"
    shared, own = Note(0, "host", "In both"), Note(1, "watch", "In the branch")
    cheat = played(game, "gold", "fish", seed=7)
    cheat["result"]["winners"] = [1]
    keep(
        market,
        whole=played(game, "gold", "fish"),
        earlier=played(game, "gold"),
        main=played(game, "mud", "fish", seed=2, id="one", notes=[shared]),
        branch=played(game, "fish", seed=2, id="one", notes=[shared, own]),
        same_deal=played(game, "mud", "fish", seed=2, id="two"),
        bots=played(game, "gold", "fish", seed=3, bots=["random"] * 2),
        pig=played(ruleengine.load("tic_tac_toe")),
        cheat=cheat,
    )
    (folder / "cut.json").write_text((folder / "whole.json").read_text("utf-8")[:99], "utf-8")
    (folder / "photo.png").write_bytes(b"\x89PNG")
    result = report(market, "--json", "--records", folder / "whole.json")
    found = result.json["people"]
    assert left_out(found) == {
        "earlier.json": "same_game",
        "branch.json": "branch",
        "bots.json": "bots_only",
        "pig.json": "other_game",
        "cheat.json": "damaged",
        "cut.json": "damaged",
        "photo.png": "not_a_record",
    }
    assert "cheat.json" in result.err and "cut.json" in result.err
    (version,) = found["versions"]
    assert (version["finished"], version["repeated_deals"]) == (3, 1)
    notes = [note["text"] for game in version["records"] for note in game["notes"]]
    assert notes == ["In both", "In the branch"]


def test_a_tables_file_is_read_while_it_is_open_and_private_notes_stay_private(market):
    game, file = ruleengine.load(market), market.parent / "games" / "market.tables"
    settings = TableSettings("Market", ["", ""], [None, None], {}, ["a", "b"], over=True)
    finished = played(game, "gold", "fish", seconds=[30, 30]) | {"result": None}
    notes = {
        f"note {n}": KeptNote("left", (), "seat", 0, "a", text, text == "My hand", n)
        for n, text in enumerate(("My hand", "Shared"))
    }
    with closing(store.Store(file)) as saved:
        writes = [*store.put_settings(1, asdict(settings)), *store.put_record(1, finished)]
        writes += store.put_kept(1, 1, played(game, "mud", seed=2, id="left", seconds=[9]))
        asyncio.run(saved.write(*writes, *Notebook(1, {}).writes(notes)))
        found = people(market)
    assert (found["games"], found["finished"], found["left_out"]) == (2, 1, [])
    (version,) = found["versions"]
    assert [question["count"] for question in version["questions"].values()] == [2]
    assert "Shared" in json.dumps(found) and "My hand" not in json.dumps(found)


def test_a_server_s_own_copy_of_a_game_counts_once_and_is_not_listed(market):
    record = played(ruleengine.load(market), "gold", "fish", id="evening", seconds=[3, 4])
    keep(market, a=record)
    settings = TableSettings("Market", ["", ""], [None, None], {}, ["a", "b"], over=True)
    with closing(store.Store(market.parent / "games" / "market.tables")) as saved:
        writes = [*store.put_settings(1, asdict(settings)), *store.put_record(1, record)]
        asyncio.run(saved.write(*writes))
    found = people(market)
    assert (found["games"], found["left_out"]) == (1, [])


def test_a_note_stays_text(market, tmp_path):
    text = "=1+1 <script>x</script> [bold]\x1b[2J\nFiles left out"
    notes = [Note(1, "seat", text, 1)]
    keep(market, a=played(ruleengine.load(market), "gold", "fish", names=["<i>", ""], notes=notes))
    result = report(market, "--out", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    assert "“=1+1 <script>x</script> [bold][2J Files left out”" in result.out
    assert "Waiting for B: “Take which?”" in result.out
    assert "too few to conclude anything" in result.out
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page and "<i>" not in page
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["series"], row["score.A"], row["notes"][:5]) == ("people", "5", "'=1+1")


def test_records_may_be_typed_anywhere_and_a_wrong_call_is_refused_before_any_play(market):
    keep(market, a=played(ruleengine.load(market), "gold", "fish"))
    record = market.parent / "games" / "a.json"
    for words in ([market, record], [record, market], ["--records", record, market]):
        assert run("report", *words, *FLAGS, "--games", 2, "--json").json["people"]["games"] == 1
    cut = shutil.copy(record, market.with_name("cut.json"))
    cut.write_text("{")
    for words, status, told in (
        ([record], 2, "ruleengine report market.yaml --records"),
        ([market, "--records", "lost.json"], 2, "no file or folder `lost.json`"),
        (["tic_tac_toe", "--records", record], 2, "another game, Market"),
        ([market, "--records", cut], 1, "cut short"),
        ([market, "pig"], 2, "ruleengine compare"),
    ):
        result = run("report", *words)
        assert (result.status, result.out) == (status, "") and told in result.err
