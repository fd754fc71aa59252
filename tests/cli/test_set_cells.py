"""`ROW.COLUMN=VALUE`: any cell can be set as if it were an option."""

import asyncio
import json
import shlex

import pytest
from cli_support import run, write_game

import ruleengine
from ruleengine.diagnostics import UsageError
from ruleengine.lab.measuring.measures import command
from ruleengine.web.tables.game_file import GameFile

GAME = """
options:
  bonus: 7
enums:
  suit: [red, blue]
pieces:
  card:
    fields: {worth: 1, rare: false, guard: no number, cost: list of suit}
    rows:
      - {id: ruby, name: Red Ruby, worth: 3, suit: red, text: "Worth {this.worth}."}
      - {id: sun, suit: blue, rare: true}
      - {name: St. Ives, suit: blue}
  chip:
    every: {suit: suits, rank: 1..2}
    fields:
      points(): this.rank
  coin: {copies: 4}
  tool: {from: tools.csv, fields: {weight: 0}}
tables:
  weather:
    rows: [{id: sun, worth: 2, heat: 9}]
zones: {deck: card, bag: chip, bank: coin, shed: tool}
state:
  player.score: 0
play:
  - for: p in players
    do: p.score += choose(p, [0, 1], "How many?")
metrics:
  worth: sum(c.worth for c in deck)
  weather: sum(w.worth + w.heat for w in weathers)
  rare: count(c in deck if c.rare)
  reds: count(c in deck if c.suit == red)
  guarded: count(c in deck if c.guard != none)
  red_cost: sum(count(c.cost, red) for c in deck)
  points: sum(c.points for c in bag)
  coins: count(bank)
  weight: sum(t.weight for t in shed)
  heavy: count(t in shed if t.type == heavy_tool)
translations:
  zh-Hans: {Red Ruby: 红宝石, worth: 价值, card: 卡牌, red: 红, weight: 重量}
"""
AS_IT_IS = {
    "worth": 5,
    "weather": 11,
    "rare": 1,
    "reds": 1,
    "guarded": 0,
    "red_cost": 0,
    "points": 6,
    "coins": 4,
    "weight": 7,
    "heavy": 1,
}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    """`play` saves a game that is left unfinished in the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def game(tmp_path):
    tools = "名称,重量,Type\n铁锤,5,Heavy Tool\n剪刀,2,Light Tool\n"
    (tmp_path / "tools.csv").write_text(tools, encoding="utf-8")
    return write_game(tmp_path / "gems.yaml", GAME)


def metrics(game, *settings):
    flags = [word for setting in settings for word in ("--set", setting)]
    result = run("simulate", game, "--games", 1, "--engine", "interpreter", "--json", *flags)
    assert result.status == 0, result.err
    return {name: found["mean"] for name, found in result.json["metrics"].items()}


@pytest.mark.parametrize(
    ("setting", "changed"),
    [
        ("ruby.worth=10", {"worth": 12}),
        ("ruby.worth=bonus", {"worth": 9}),
        ("card.sun.worth=-1", {"worth": 3}),
        ("weather.sun.worth=0", {"weather": 9}),
        ("sun.heat=1", {"weather": 3}),
        ("St. Ives.worth=2", {"worth": 6}),
        ("ruby.copies=0", {"worth": 2, "reds": 0}),
        ("ruby.rare=yes", {"rare": 2}),
        ("sun.rare=否", {"rare": 0}),
        ("sun.suit=红", {"reds": 2}),
        ("ruby.guard=2", {"guarded": 1}),
        ("ruby.guard=none", {}),
        ("ruby.cost=[red, blue, red]", {"red_cost": 2}),
        ("ruby.cost=red:3", {"red_cost": 3}),
        ("red_2.rank=5", {"points": 9}),
        ("blue_1.points=10", {"points": 15}),
        ("red 2.copies=3", {"points": 10}),
        ("coin.copies=count(players) + 1", {"coins": 3}),
        ("coin.copies=9", {"coins": 9}),
        ("卡牌。红宝石．价值＝１０", {"worth": 12}),
        ("红宝.价值=10", {"worth": 12}),
        ("铁锤.重量=1", {"weight": 3}),
        ("剪刀.数量=2", {"weight": 9}),
        ("剪刀.Type=heavy_tool", {"heavy": 2}),
    ],
)
def test_a_cell_changes_the_game_and_nothing_else(game, setting, changed):
    assert metrics(game, setting) == AS_IT_IS | changed


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("rubi.worth=1", "did you mean `ruby`?"),
        ("红宝玉.价值=1", "did you mean `红宝石`?"),
        ("ruby.wurth=1", "did you mean `worth`?"),
        ("cart.ruby.worth=1", "did you mean `card`?"),
        ("sun.worth=1", "`card.sun.worth` or `weather.sun.worth`"),
        ("card.worth=1", "as in `ruby.worth`"),
        ("worth=1", "its row and its column"),
        ("ruby.id=opal", "only a variant"),
        ("ruby.worth=lots", "must be a whole number"),
        ("ruby.worth=", "a value"),
        ("ruby.copies=-1", "from 0"),
        ("ruby.rare=2", "true or false"),
        ("ruby.suit=bleu", "did you mean `blue`?"),
        ("red_1.points=this.rnak", "the rules do not allow `red_1.points=this.rnak`"),
        ("铁锤.type=Light Tool", "the rules do not allow `铁锤.type=Light Tool`"),
    ],
)
def test_a_wrong_cell_is_a_wrong_call(game, setting, advice):
    for verb in ("rules", "check"):
        result = run(verb, game, "--set", setting)
        assert result.status == 2
        assert advice in result.err


def test_a_faulty_game_is_still_at_fault(game):
    write_game(game, GAME.replace("count(bank)", "count(bnak)"))
    result = run("rules", game, "--set", "ruby.worth=1")
    assert result.status == 1
    assert "bnak" in result.err


def test_a_fault_in_play_names_the_cell(game):
    result = run("play", game, "--bots", "random", "--set", "ruby.worth=none")
    assert result.status == 1
    assert "You set `ruby.worth=none`" in result.err


def test_the_sheet_and_the_cards_text_show_the_change(game):
    out = run("rules", game, "--technical", "--set", "ruby.worth=8", "--set", "red_2.points=77").out
    assert "Worth 8." in out
    assert "77" in out


def test_the_value_that_a_cell_has_leaves_the_rules_as_they_are(game):
    same = {"card.sun.worth": 1, "ruby.rare": "no", "ruby.cost": [], "ruby.guard": None}
    assert ruleengine.load(game, options=same).rules == ruleengine.load(game).rules


def test_a_record_stands_alone(game, tmp_path):
    record, cell = tmp_path / "game.json", ("--set", "red_2.points=9")
    played = run("play", game, "--bots", "random", "--record", record, "--json", *cell)
    assert played.json["options"] == {"bonus": 7, "red_2.points": 9}
    game.unlink()
    assert run("replay", record).status == 0
    rules = json.loads(record.read_text(encoding="utf-8"))["rules"]
    assert rules["pieces"]["chip"]["except"] == [{"id": "red_2", "points": 9}]
    assert run("play", "--resume", record, "--json", *cell).status == 0
    assert run("play", "--resume", record, "--set", "red_2.points=8").status == 2
    assert run("replay", record, "--set", "ruby.worth=1").status == 0


def test_the_command_for_a_game_gives_its_rules_again(game):
    options = {"卡牌.sun.价值": "４", "ruby.cost": "红，红", "ruby.rare": True}
    changed = ruleengine.load(game, options=options)
    words = shlex.split(command("play", changed))
    given = dict(word.split("=") for word in words if "=" in word)
    assert given == {"card.sun.worth": "4", "ruby.cost": "[red,red]", "ruby.rare": "true"}
    assert ruleengine.load(game, options=given).rules == changed.rules


def test_a_variant_changes_a_row_that_every_makes(game, tmp_path):
    variant = tmp_path / "variant.yaml"
    variant.write_text("extends: gems.yaml\npieces: {chip: {rows: [{id: red_2, points: 7}]}}")
    assert metrics(variant)["points"] == 11
    assert metrics(variant, "red_2.copies=2", "blue_1.points=0")["points"] == 17
    variant.write_text("extends: gems.yaml\npieces: {chip: {rows: [{id: red_3, points: 7}]}}")
    result = run("check", variant)
    assert result.status == 1
    assert "variant.yaml:2:" in result.err


def test_a_row_that_every_makes_only_with_other_options_is_skipped(game):
    text = GAME.replace("rank: 1..2}", "rank: 1..bonus}\n    except: [{id: red_7, points: 0}]")
    write_game(game, text)
    assert metrics(game)["points"] == 2 * 28 - 7
    assert metrics(game, "bonus=2")["points"] == 6
    with pytest.raises(UsageError, match="no row is called `red_7`"):
        ruleengine.load(game, options={"bonus": 2, "red_7.points": 1})


def test_the_web_table_keeps_the_cell_when_the_file_is_saved(game):
    served = GameFile(str(game), None, {"ruby.worth": "8"}, None)
    write_game(game, GAME.replace("rare: true}", "rare: true, worth: 22}"))
    assert asyncio.run(served.next_save())
    rows = asyncio.run(served.game(2, {"bonus": 1})).rules["pieces"]["card"]["rows"]
    assert [row["worth"] for row in rows[:2]] == [8, 22]
