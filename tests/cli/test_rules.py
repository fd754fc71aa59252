import re

import pytest
from cli_support import run, write_game
from rich.cells import cell_len

from ruleengine.definition import bundled_games

GAME = """
    players: {min: 2, max: 3}
    options: {rounds: {default: 2, min: 1, max: 5, about: Rounds played}}
    pieces:
      card:
        start: deck
        stand_in: The card list is lost.
        rows: [{id: ace, name: "[bold]Ace", copies: count(players) * 10, worth: 3}]
    zones: {deck: {holds: card, seen_by: nobody}, player.hand: {holds: card, seen_by: owner}}
    state: {player.gold: 0}
    phases:
      turn(p):
        ask: p
        prompt: Take a card?
        reading: Taking is optional.
        then: deal(deck, p.hand)
        else: p.gold += 1 if p.hand
    play:
      - repeat: rounds
        do: turn(p) for p in players
      - p.gold -= c.worth for p in players for c in p.hand
    endings: {done: {rank: [most: p.gold, fewest: count(p.hand)]}}
"""


def lines(items):
    return [line for item in items for line in (item["text"], *lines(item["items"]))]


def sections(*call):
    result = run("rules", *call, "--json")
    assert result.status == 0, result.err
    return {section["id"]: lines(section["items"]) for section in result.json["sections"]}


def test_the_sheet_says_what_the_file_says(tmp_path):
    game = write_game(tmp_path / "a.yaml", GAME)
    assert sections(game, "--players", 3, "--set", "rounds=4") == {
        "players": ["2 to 3. This sheet counts pieces for 3."],
        "components": ["`card`: 30 in all, starting in `deck`", "30 × [bold]Ace `ace`: worth 3"],
        "zones": [
            "`deck`: holds card, seen by nobody",
            "`player.hand`: holds card, seen only by its owner",
        ],
        "state": ["`player.gold`: starts at 0"],
        "play": [
            "`rounds` times: for each `p in players`: do `turn(p)`.",
            "For each `p in players`: for each `c in p.hand`: take `c.worth` from `p.gold`.",
        ],
        "phases": [
            "`turn(p)`",
            "Ask `p`: Take a card?",
            "If they agree: deal one from `deck` to `p.hand`.",
            "If they decline, or cannot answer: if `p.hand`: add 1 to `p.gold`.",
        ],
        "endings": [
            "`done`",
            "The highest `p.gold` wins.",
            "In a tie, the lowest `count(p.hand)`.",
        ],
        "options": ["`rounds`: 4, at least 1, at most 5, the default is 2"],
        "readings": ["`phases > turn(p)`: Taking is optional."],
        "stand_ins": ["`pieces > card`: The card list is lost."],
    }


def test_a_designers_text_stays_text(tmp_path):
    game = write_game(tmp_path / "a.yaml", GAME + '    about: "{0} [/x] :smile:"')
    out = run("rules", game, "--technical").out
    assert "[bold]Ace" in out and "{0} [/x] :smile:" in out
    assert "The card list is lost. [a.yaml:6]" in out


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_has_a_sheet_with_all_its_notes(name):
    sheet, path = sections(name), bundled_games()[name]
    assert sheet["play"] and sheet["endings"]
    listed = " ".join(sheet.get("readings", []) + sheet.get("stand_ins", []))
    for start in re.findall(r"\b(?:reading|stand_in): (\w[\w ]*)", path.read_text("utf-8")):
        assert start in listed


def test_chinese_uses_the_games_own_words_and_fits_the_page():
    out = run("rules", "kungfu_hedgehog", "--technical", "--lang", "zh-TW").out
    assert out.startswith("功夫刺蝟\n========\n")
    assert "13 × 草原" in out and "遊戲流程" in out
    assert max(map(cell_len, out.splitlines())) <= 100


def test_each_branch_of_a_choice_is_told(tmp_path):
    text = """
        state: {n: 0}
        play:
          - {if: n > 5, then: n = 1}
          - {elif: n > 2, then: n = 2, rule: R2}
          - else: n = 3
    """
    assert sections(write_game(tmp_path / "a.yaml", text))["play"] == [
        "If `n > 5`: set `n` to 1.",
        "Otherwise, if `n > 2`: set `n` to 2.",
        "Otherwise: set `n` to 3.",
    ]


def test_counting_for_a_metric_is_left_out_unless_a_rule_reads_it(tmp_path):
    text = """
        metrics: {rolls: 0, laps: 0}
        play: [rolls += 1; laps += 1, win(players.first) if laps > 0]
    """
    assert sections(write_game(tmp_path / "a.yaml", text))["play"] == [
        "Add 1 to `laps`.",
        "If `laps > 0`: `players.first` wins.",
    ]
