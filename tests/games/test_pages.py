"""The kung fu games' pages match the games, and each Chinese page matches its English one."""

import re

import pytest
from docs_support import ROOT, blocks, commands, page, tables
from helpers import play_randomly

import ruleengine
from ruleengine.definition import read_game
from ruleengine.definition.spreadsheets.vocabulary import COLUMNS, written
from ruleengine.definition.yaml.reader import parse
from ruleengine.document.nodes import bare_name, plain
from ruleengine.language import check

GAMES = ["kungfu_king", "kungfu_hedgehog"]
TRANSLATED = ["tutorial", *(f"games/{name}" for name in GAMES)]
PROSE = {"language", "name", "about", "text", "prompt", "translations"}


def game_data(name):
    return plain(read_game(name).root)


def listed(name, *headings):
    """Those cells of the page's table that has the headings, without their backticks."""
    (table,) = (rows for rows in tables(page(name)) if set(headings) <= set(rows[0]))
    return [tuple(row[heading].strip("`") for heading in headings) for row in table]


def step_ids(steps):
    if isinstance(steps, dict):
        yield from [steps["id"]] if "id" in steps else ()
        steps = list(steps.values())
    for inner in steps if isinstance(steps, list) else ():
        yield from step_ids(inner)


def without_prose(data, key=None):
    """An example's rules. Of narration, only the values that it shows are kept."""
    if key == "say":
        return re.findall(r"\{([^|}]*)", data)
    if key in ("invariants", "scenarios"):
        return without_prose(list(data.values()))
    if isinstance(data, dict):
        return {k: without_prose(v, k) for k, v in data.items() if k not in PROSE}
    return [without_prose(item) for item in data] if isinstance(data, list) else data


@pytest.mark.parametrize("name", GAMES)
def test_a_page_lists_every_step_id(name):
    game = game_data(name)
    bodies = {"play": game["play"], **game["phases"], **game["functions"]}
    expected = [(step, where) for where, body in bodies.items() for step in step_ids(body)]
    assert listed(f"games/{name}", "Step id", "In") == expected
    assert listed(f"zh/games/{name}", "步骤的 id", "所在位置") == expected


@pytest.mark.parametrize("name", GAMES)
def test_a_page_lists_every_column(name):
    game = game_data(name)
    columns = {
        (kind, bare_name(key))
        for kind, table in (game["tables"] | game["pieces"]).items()
        for part in (table.get("fields", {}), *table["rows"])
        for key in part
        if key not in ("id", "name", "text")
    }
    assert set(listed(f"games/{name}", "Table", "Column")) == columns
    headings = game["translations"]["zh-Hans"] | {"copies": written(COLUMNS["copies"], "zh-Hans")}
    expected = {(kind, column, headings[column]) for kind, column in columns}
    assert set(listed(f"zh/games/{name}", "表格", "列", "列标题")) == expected


@pytest.mark.parametrize("text", [text for name in GAMES for text in blocks(f"games/{name}")])
def test_a_pages_variant_is_clean_and_plays(text, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    assert check(read_game(path)) == []
    *_, state = play_randomly(ruleengine.load(path).start(seed=1))
    assert state.is_over


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_has_the_examples_of_the_english_page(name):
    english, chinese = (
        [without_prose(plain(parse(text, each)[0])) for text in blocks(each)]
        for each in (name, f"zh/{name}")
    )
    assert chinese == english != []
    assert commands(page(f"zh/{name}")) == [
        [*command, "--lang", "zh-Hans"] for command in commands(page(name))
    ]
    assert f"zh/{name}.md)" in page(name)


def test_the_chinese_page_of_constructs_shows_only_what_its_english_pages_do():
    for part in page("zh/constructs").split("\n## ")[1:]:
        english = "".join(page(name) for name in re.findall(r"\]\(\.\./(\w+)\.md", part))
        lines = "".join(re.findall(r"```yaml\n(.*?)```", part, re.S)).splitlines()
        shown = [line.strip() for line in lines] + re.findall(r"^\| `(.+?)` \|", part, re.M)
        assert english and [code for code in shown if code not in english] == []


@pytest.mark.parametrize("path", sorted((ROOT / "docs/zh").rglob("*.md")), ids=lambda p: p.name)
def test_a_chinese_page_says_who_wrote_it_and_is_in_the_index(path):
    assert "中文由模型撰写" in path.read_text(encoding="utf-8").split("\n\n")[1]
    link = f"({path.relative_to(ROOT / 'docs/zh').as_posix()})"
    assert path.name == "README.md" or link in page("zh/README")
