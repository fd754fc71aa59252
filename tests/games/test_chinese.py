"""The kung fu games and their variants are wholly in both Chinese scripts."""

import pytest
import yaml

import ruleengine
from ruleengine.definition import bundled_games, notes, read_game
from ruleengine.document.nodes import bare_name, entries_of, items_of, text_of

FILES = {name: path for name, path in bundled_games().items() if name.startswith("kungfu_")}
SCRIPTS = {"zh-Hans", "zh-Hant"}
ONLY_IN = {
    "zh-Hans": set("个标记数张师门声对获荣拟风号为时这们选择发动点离弃库绵猬"),
    "zh-Hant": set("個標記數張師門聲對獲榮擬風號為時這們選擇發動點離棄庫綿蝟"),
}


def translations(root, script):
    known = entries_of(entries_of(root.entries["translations"])[script])
    return {key: text_of(value) for key, value in known.items()}


def chinese_texts(data):
    """Each script, with what is written under its tag, anywhere in a file."""
    if isinstance(data, dict):
        if SCRIPTS & set(data):
            assert set(data) >= SCRIPTS
            yield from ((script, str(data[script])) for script in SCRIPTS)
        data = list(data.values())
    for inner in data if isinstance(data, list) else ():
        yield from chinese_texts(inner)


@pytest.mark.parametrize("name", FILES)
def test_every_text_has_both_scripts_and_neither_is_mixed(name):
    for script, text in chinese_texts(yaml.safe_load(FILES[name].read_bytes())):
        (other,) = SCRIPTS - {script}
        assert ONLY_IN[other] & set(text) == set()
    root = read_game(name).root
    assert translations(root, "zh-Hans").keys() == translations(root, "zh-Hant").keys()


@pytest.mark.parametrize("name", FILES)
def test_every_name_and_note_is_translated(name):
    root = read_game(name).root
    sections = "options tables pieces zones state phases functions endings metrics"
    wanted = {
        bare_name(key).rpartition(".")[2]
        for section in sections.split()
        for key in entries_of(root.entries[section])
    }
    wanted |= set(entries_of(root.entries["invariants"]))
    wanted |= {note.text for kind in ("about", "reading", "stand_in") for note in notes(root, kind)}
    assert wanted - set(translations(root, "zh-Hans")) == set()


@pytest.mark.parametrize("script", sorted(SCRIPTS))
@pytest.mark.parametrize("name", FILES)
def test_each_column_has_a_heading_of_its_own(name, script):
    root = read_game(name).root
    known = translations(root, script)
    for section in ("tables", "pieces"):
        for table in map(entries_of, entries_of(root.entries[section]).values()):
            parts = [table.get("fields"), *items_of(table["rows"])]
            columns = {bare_name(key) for part in parts for key in entries_of(part)}
            columns -= {"id", "name", "text", "copies"}
            assert len({known[column] for column in columns}) == len(columns)


def test_plain_zh_is_the_script_of_the_rulebook():
    assert ruleengine.load("kungfu_hedgehog", lang="zh").title == "功夫刺蝟"
    assert "回目规则" in ruleengine.load("kungfu_king_round_rules", lang="zh").title
