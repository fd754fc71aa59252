"""A designer's own cards, typed in Chinese into the workbooks of the two Kung Fu games."""

import re
import shutil

import openpyxl
import pytest
from cli_support import run

QUESTION = """ask: this.owner
prompt: 要抓谁？
choose:
  t: b in here if b.owner != this.owner
optional: true
say: "{this}抓伤了{t}，武力减 {this.ability_amount}。"
then: t.power -= this.ability_amount"""
SMALL_GATE = "this.power += this.ability_amount if gate == 1 or gate == gates.last"
BY_GATE = 'this.power += gate; say("{this}在第 {gate} 座山门发力，武力 {this.power}。")'
ALMS = 'this.owner.honour += 1 if agrees(this.owner, "要化缘吗？")'
OPENING = 'first.honour += 2; say("荣幸 {first.honour}。")'
POOREST = "let q = with_least(p.honour for p in order); q.honour += 3"
PEEK = 'look(user, deck.top); move_under(deck.top, deck) if agrees(user, "放到底吗？")'
NAP = 'gain(user, this.effect_amount); resting = true; say("睡了 {this.effect_amount}。")'
BITE = 'let t = choose(user, others(user), "咬谁？"); pay(t, 1) if t.tokens > 1'
KING = {
    "拳师": [
        ("名称", "武力", "能力点数", "说明", "能力"),
        ("铁砂掌", "５", 3, "在小山门时武力加 {this.ability_amount}。", SMALL_GATE),
        ("鹰爪功", 3, 2, "抓伤一名对手。", QUESTION),
        ("扫堂腿", 2, None, "武力加山门编号。", BY_GATE),
        ("罗汉拳", 1, None, "可以化缘。", ALMS),
    ],
    "地点": [
        ("名称", "正面护院", "背面护院", "声望颜色"),
        ("终南", "1，2", "2, 3", "绿, 蓝"),
        ("天山", "2, 1", "3, 2", "绿, 蓝"),
        ("雁荡", "2, 2", "3, 3", "蓝, 黄"),
        ("普陀", "无, 1", "无, 2", "蓝, 黄"),
        ("五台", "1, 无", "2, 无", "黄, 红"),
        ("九华", "3, 2", "4, 3", "黄, 红"),
    ],
    "回目": [
        ("编号", "名称", "派遣上限", "说明", "特殊规则"),
        ("round_1", "拜师", 2, "起始玩家得 2 个荣幸。", OPENING),
        ("round_2", "下山", 3, "两端多放声望。", "stock(1); stock(gates.last)"),
        ("round_3", "论剑", 4, "荣幸最少者得 3 个。", POOREST),
        ("round_4", "称王", 4, "不能调整状态。", "p.focus = false for p in players"),
    ],
}
HEDGEHOG = {
    "卡牌": [
        ("编号", "名称", "数量", "数值", "翻牌前可用", "解围", "效果点数", "特殊效果"),
        ("meadow", "草原", 13),
        (None, "窥伺", 3, 1, "是", None, None, PEEK),
        (None, "装睡", 3, 2, None, None, 2, NAP),
        (None, "扬尘", 2, 3, "是", None, None, "move(discard, deck); shuffle(deck)"),
        (None, "撕咬", 2, 4, "是", None, None, BITE),
        (None, "呼伴", 2, 5, None, "是", None, "gain(user, roll(6))"),
    ]
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for game, sheets in (("king", KING), ("hedgehog", HEDGEHOG)):
            made = run("new", game, "--from", f"kungfu_{game}", "--workbook", "--lang", "zh-Hans")
            assert made.status == 0, made.err
            book = openpyxl.load_workbook(f"{game}.xlsx")
            for title, (headings, *rows) in sheets.items():
                sheet = book[title]
                sheet.delete_rows(2, sheet.max_row)
                columns = {cell.value: cell.column for cell in sheet[1]}
                for number, row in enumerate(rows, 2):
                    for heading, value in zip(headings, row, strict=False):
                        sheet.cell(number, columns[heading], value)
            book.save(f"{game}.xlsx")
    return folder


def stories(game):
    options = ("--bots", "random", "--players", 4, "--lang", "zh-Hans")
    results = [run("play", game, *options, "--seed", seed) for seed in (1, 2)]
    assert [result.status for result in results] == [0, 0]
    assert not any("警告" in result.err for result in results)
    return "".join(result.out for result in results)


def test_new_boxers_and_round_rules_are_in_play(folder):
    story = stories(folder / "king.yaml")
    assert "荣幸 4。" in story
    assert "武力减 2。" in story
    assert set(re.findall(r"(?<!、)\w的铁砂掌进攻第 \d 座山门，共有武力 (\d+)", story)) == {"5"}
    sweeps = re.findall(r"在第 (\d) 座山门发力，武力 (\d+)", story)
    assert sweeps
    assert all(int(power) == 2 + int(gate) for gate, power in sweeps)
    assert "八极拳" not in story


def test_new_techniques_are_in_play(folder):
    story = stories(folder / "hedgehog.yaml")
    assert "睡了 2。" in story
    wolves = set(re.findall(r"翻开的是野狼：(\w+)", story))
    assert wolves == {"窥伺", "装睡", "扬尘", "撕咬", "呼伴"}


@pytest.mark.parametrize(
    ("title", "cell", "typed", "place", "advice"),
    [
        ("拳师", "D2", None, "2:4", "`武力` 列"),
        ("拳师", "D1", "战力", "1:1", "改成 `武力`"),
        ("拳师", "F2", "加 {能力点数}", "2:6", "`this.ability_amount`"),
        ("拳师", "G2", "武力+2", "2:7", "`this.power`（当前武力）"),
        ("拳师", "G2", "this.owner.荣幸 += 1", "2:7", "`honour`（荣幸标记）"),
        ("拳师", "G2", "this.power + 2", "2:7", "`this.power += 2`"),
        ("拳师", "G2", "this.power += 2 如果 gate == 1", "2:7", "`if`"),
        ("拳师", "G2", "say（“好，来！”）", "2:7", '`say("好，来！")`'),
        ("拳师", "G2", "在小山门时，武力加三。", "2:7", "“说明”"),
        ("拳师", "G2", "=this.power+2", "2:7", "删掉 `=`"),
        ("拳师", "G2", QUESTION.replace("  t:", "t:"), "2:7", "两个半角空格"),
        ("拳师", "G2", QUESTION.replace("optional", "  optional"), "2:7", "与 `choose` 对齐"),
        ("地点", "D2", "1, 2, 3", "2:4", "删掉"),
        ("地点", "D2", "1 2", "2:4", "`1, 2`"),
        ("地点", "F2", "绿色, 蓝", "2:6", "`绿`"),
        ("回目", "E2", "this.owner.honour += 1", "2:5", "`for p in players`"),
        ("卡牌", "D3", None, "3:4", "请填上"),
        ("标记分配", "C3", 2, "1:3", "`players`"),
    ],
)
def test_a_slip_is_told_at_its_cell_with_its_fix(
    folder, tmp_path, title, cell, typed, place, advice
):
    game = "king" if title in KING else "hedgehog"
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    book = openpyxl.load_workbook(folder / f"{game}.xlsx")
    book[title][cell] = typed
    book.save(tmp_path / f"{game}.xlsx")
    options = ("--no-play", "--players", 2, "--lang", "zh-Hans")
    lines = run("check", tmp_path / f"{game}.yaml", *options).err.splitlines()
    assert re.search(rf"{game}\.xlsx:{place}: ..：工作表 `{title}`，", lines[0])
    assert advice in next(line for line in lines if "提示：" in line)
