"""Amounts as a designer meets them: in card lists, at the command line, in books and scenarios."""

import pytest

import ruleengine
from ruleengine.cli import main
from ruleengine.engine import whole_amounts

GAME = """\
format: 1
name: Village
players: 2
enums:
  good: [wood, clay, gold]
constants:
  usual: 1 wood + 1 gold
pieces:
  building: {from: village.csv, fields: {cost: amount of good}}
zones:
  site: building
state:
  player.store: 9 wood + 9 clay + 900 gold
  player.bid: {start: 1 wood, seen_by: owner, values: 0..2}
payments:
  goods:
    sources:
      store: {spend: p.store}
translations:
  zh-Hans: {wood: 木材, clay: 黏土}
play:
  - {ask: players.first, prompt: Ready?, then: nothing}
  - say("{b.cost}") for b in site
  - pay(players.first, site.bottom.cost); reveal(p.bid) for p in players
"""
CELLS = {
    "2 wood + 1 clay": "2 wood and 1 clay",
    "clay, wood, clay": "1 wood and 2 clay",
    "wood: 2, gold: 500": "2 wood and 500 gold",
    "3 clay and 1 gold": "3 clay and 1 gold",
    "2木材、黏土×3": "2 wood and 3 clay",
    "2 usual": "2 wood and 2 gold",
    "0": "nothing",
    "": "nothing",
}


@pytest.fixture
def village(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f'b{n},"{cell}",Costs {{this.cost}}.\n' for n, cell in enumerate(CELLS))
    (tmp_path / "village.csv").write_text("id,Cost,Text\n" + "".join(rows), encoding="utf-8")
    (tmp_path / "village.yaml").write_text(GAME, encoding="utf-8")
    return tmp_path


def costs(path, **settings):
    state = ruleengine.load(path, **settings).start(seed=0)
    state.apply(0, "yes")
    return [event["text"] for event in state.history(0) if event["event"] == "say"]


def test_each_way_of_writing_a_cell_is_read_and_survives_a_workbook(village):
    assert costs("village.yaml") == list(CELLS.values())
    assert main(["new", "mine", "--from", "village.yaml", "--workbook"]) == 0
    assert costs("mine.yaml") == list(CELLS.values())


def test_a_cell_is_set_at_the_command_line(village, capsys):
    assert main(["rules", "village.yaml", "--set", "b0.cost=70 gold + clay"]) == 0
    assert "Costs 1 clay and 70 gold." in capsys.readouterr().out
    assert main(["rules", "village.yaml", "--set", "b0.cost=2 wod"]) != 0
    assert "did you mean `wood`?" in capsys.readouterr().err


def test_a_misspelt_word_is_blamed_on_its_cell(village, capsys):
    (village / "village.csv").write_text("id,Cost\nhut,2 wod + 1 clay\n", encoding="utf-8")
    assert main(["check", "village.yaml"]) != 0
    told = "".join(capsys.readouterr())
    assert "row 2" in told and "did you mean `wood`?" in told


def test_the_technical_rules_tell_of_payments(village, capsys):
    assert main(["rules", "village.yaml", "--technical"]) == 0
    assert "`store`: goods are spent from `p.store`" in capsys.readouterr().out


def test_the_table_shows_an_amount_as_one_value(village):
    game = ruleengine.load("village.yaml")
    state = game.start(seed=0)
    state.apply(0, "yes")
    view = state.observe(1)
    shown = whole_amounts(view.values.values(), game.program, "en")
    assert [(each.heading.title, each.value.text) for each in shown] == [
        ("store", "7 wood, 8 clay and 900 gold"),
        ("store", "9 wood, 9 clay and 900 gold"),
        ("bid", "1 wood"),
        ("bid", "1 wood"),
    ]


def test_a_scenario_sets_and_checks_amounts(village):
    (village / "scenarios").mkdir()
    (village / "scenarios" / "village.yaml").write_text(
        """\
scenarios:
  A secret bid:
    set: {A.store: 2 wood + 4 gold}
    start: A.bid = choose_counts(A, A.store, 2, 2)
    script:
      - A: 1
      - expect: A.bid == 1 wood + 1 gold
      - knows: {A: A.bid}
      - does_not_know: {B: A.bid}
""",
        encoding="utf-8",
    )
    assert main(["test", "village.yaml"]) == 0
