"""Follows the Chinese page on entering cards, and runs every effect that it suggests."""

import csv
import re
from pathlib import Path

import openpyxl
import pytest
from cli_support import run
from docs_support import blocks, commands, page, section, tables
from helpers import play_randomly

import ruleengine
from ruleengine.definition import read_game
from ruleengine.language import check

PAGE = "zh/own_cards"
ROOMY_ROUNDS = ", ".join(f"{{id: round_{n}, limit: 20}}" for n in range(1, 5))
PHRASE_BOOKS = {
    # The game, the table, its code column, other cells of a row, and what else lets each row run
    "拳师的能力": (
        "kungfu_king",
        "pieces: {boxer: {from: new.csv}}",
        "ability",
        {"strength": 5, "ability_amount": 2},
        f"tables: {{round: {{rows: [{ROOMY_ROUNDS}]}}}}",
    ),
    "回目的特殊规则": (
        "kungfu_king",
        "tables: {round: {from: new.csv}}",
        "effect",
        {"limit": 4},
        "",
    ),
    "野狼的招式": (
        "kungfu_hedgehog",
        "pieces: {card: {from: new.csv}}",
        "effect",
        {"value": 1, "effect_amount": 2, "copies": 3},
        "",
    ),
}


@pytest.fixture
def workbooks(tmp_path, monkeypatch):
    """Makes the page's workbooks, and types its tables over their rows."""
    monkeypatch.chdir(tmp_path)
    for command in commands(section(PAGE, "1. 生成工作簿")):
        assert run(*command).status == 0
    for title in re.findall("### 工作表“(.*)”", page(PAGE)):
        path = "my_hedgehog.xlsx" if title == "卡牌" else "my_king.xlsx"
        sheet = (book := openpyxl.load_workbook(path))[title]
        headings = [cell.value for cell in sheet[1]]
        sheet.delete_rows(2, sheet.max_row)
        (rows,) = tables(section(PAGE, f"工作表“{title}”"))
        for number, row in enumerate(rows, 2):
            for heading, text in row.items():
                sheet.cell(number, headings.index(heading) + 1, text.strip("`") or None)
        book.save(path)


def check_king():
    result = run("check", "my_king.yaml", "--lang", "zh-Hans")
    return result.status, result.out + result.err


def test_the_worked_example_is_read_as_the_page_says_and_plays(workbooks):
    for command in commands(section(PAGE, "3. 检查并试玩")):
        result = run(*command, *(["--bots", "random", "--seed", 1] if "play" in command else []))
        assert result.status == 0 and "警告" not in result.err, result.err
    assert "猴拳" in result.out and "嵩山" in result.out and "本回目不能调整状态。" in result.out
    assert blocks(PAGE, "text")[0] in check_king()[1]
    for row in tables(section(PAGE, "1. 生成工作簿"))[0]:
        assert Path(row["文件"].strip("`")).exists()


def test_the_error_the_mappings_and_the_triggers_are_as_the_page_says(workbooks):
    book = openpyxl.load_workbook("my_king.xlsx")
    book["地点"]["D5"] = "？, 1"
    book.save("my_king.xlsx")
    status, said = check_king()
    assert status == 1 and blocks(PAGE, "text")[1] in said
    book["地点"]["F2"], book["拳师"]["D1"] = "绿色, 蓝", "战力"
    book["拳师"]["H1"], book["拳师"]["H2"] = "画师", "小王"
    book.save("my_king.xlsx")
    mappings, triggers, _ = blocks(PAGE)
    text = f"extends: my_king.translations.yaml\n{mappings}{triggers[triggers.index('add:') :]}"
    Path("my_king.yaml").write_text(text, "utf-8")
    status, said = check_king()
    assert status == 0 and "战力 → strength" in said and "警告" not in said


@pytest.mark.parametrize("heading", PHRASE_BOOKS)
def test_every_phrase_runs_from_a_cell(heading, tmp_path):
    base, table, column, cells, more = PHRASE_BOOKS[heading]
    phrases = [row["单元格里写"].strip("`") for row in tables(section(PAGE, heading))[-1]]
    if base == "kungfu_hedgehog":
        phrases += [text for text in blocks(PAGE) if text.startswith("ask:")]
    with (tmp_path / "new.csv").open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["id", "name", column, *cells])
        sheet.writerows([f"new_{n}", n, text, *cells.values()] for n, text in enumerate(phrases))
    witness = f"""triggers: ['after {column} do say("<{{it.name}}>")']"""
    path = tmp_path / "mine.yaml"
    path.write_text(f"extends: {base}\nadd: {{{table}, {witness}}}\n{more}", "utf-8")
    assert check(read_game(path)) == []
    game, ran = ruleengine.load(path), set()
    for seed in range(12 if base == "kungfu_hedgehog" else 2):
        *_, state = play_randomly(game.start(seed), seed)
        ran |= set(re.findall(r"<(\d+)>", "".join(state.story(None))))
    assert len(ran) == len(phrases) > 5


def test_the_rulebook_shows_the_special_rules_that_were_entered(workbooks):
    heading = "名称 派遣上限 特殊规则"
    book = " ".join(run("rules", "my_king.yaml", "--lang", "zh-Hans").out.split())
    assert heading in book and "一代宗师 4 本回目不能调整状态。" in book
    assert heading not in " ".join(run("rules", "kungfu_king", "--lang", "zh-Hans").out.split())
