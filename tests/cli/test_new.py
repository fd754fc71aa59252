import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from cli_support import run, write_game

import ruleengine


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_sound(file, *allowed):
    result = run("check", file, "--json")
    assert result.status == 0
    assert {fault["code"] for fault in result.json["games"][0]["faults"]} <= set(allowed)
    assert result.json["games"][0]["trial_games"] > 0


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("My game", "My game.yaml", "My game"),
        ("功夫", "功夫.yaml", "功夫"),
        ("yes", "yes.yaml", "yes"),
        ("007", "007.yaml", "007"),
        ('Who: "{me}" #1 $x?', "Who_ _{me}_ #1 $x_.yaml", 'Who: "{me}" #1 $x?'),
        ("con", "_con.yaml", "con"),
        ("drafts/v1.2.yml", "drafts/v1.2.yml", "v1.2"),
    ],
)
def test_any_name_gives_a_sound_game(name, file, title):
    assert Path(run("new", name, "--json").json["file"]) == Path(file)
    assert_sound(file)
    assert ruleengine.load(file).title == title


@pytest.mark.parametrize("name", ["", " ", "..", "a\nb", "a\x1b[2J", "x" * 300, "folder/"])
def test_what_cannot_be_a_name_is_a_wrong_call(name):
    assert run("new", name).status == 2
    assert not list(Path().iterdir())


def test_nothing_is_overwritten():
    for file in ("mine.yaml", "game.schema.json"):
        Path(file).write_bytes(b"precious")
    assert run("new", "mine").status == 2
    assert "game.schema.json is kept" in run("new", "other").err
    assert Path("mine.yaml").read_bytes() == Path("game.schema.json").read_bytes() == b"precious"


@pytest.mark.parametrize("base", ["kungfu_hedgehog", "pig", "tic_tac_toe"])
def test_a_variant_is_sound_with_and_without_its_examples(base):
    assert run("new", "mine", "--from", base).status == 0
    assert_sound("mine.yaml")
    head, examples = Path("mine.yaml").read_text("utf-8").split("## To use", 1)
    switched_on = re.sub(r"(?m)^# ", "", f"{head}\n".replace("# ", "## ") + f"##{examples}")
    Path("all.yaml").write_text(switched_on, "utf-8")
    assert yaml.safe_load(switched_on).keys() > {"extends", "name", "about"}
    assert_sound("all.yaml", "stale-section")
    assert "Tell the players what differs." in run("rules", "all.yaml").out


def test_a_moved_folder_keeps_its_base_and_its_schemas():
    run("new", "first/base")
    run("new", "first/variants/short", "--from", "first/base.yaml")
    Path("first").rename("second")
    for file in (Path("second/base.yaml"), Path("second/variants/short.yaml")):
        assert_sound(file)
        text = file.read_text("utf-8")
        schema = re.match(r"# yaml-language-server: \$schema=(.+)", text)[1]
        schema = json.loads((file.parent / schema).read_text("utf-8"))
        jsonschema.validate(yaml.safe_load(text), schema)
    assert all(name in text for name in ("rounds", "copper", "thief", "main"))


def test_a_missing_or_faulty_base_writes_nothing():
    assert run("new", "mine", "--from", "no_such_game").status == 2
    assert run("new", "mine", "--from", write_game(Path("bad.yaml"), "play: gold += 1")).status == 1
    assert [file.name for file in Path().iterdir()] == ["bad.yaml"]
