"""Runs the examples in the manual."""

import json
import re
import textwrap
from pathlib import Path

import pytest
from docs_support import ROOT, blocks, commands, page, plays

from ruleengine.cli import main
from ruleengine.definition import read_game, read_game_text, schema_path
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Scalar
from ruleengine.engine import Game, Wording
from ruleengine.engine.lowlevel import observations
from ruleengine.language import BUILT_IN, Compiler, check
from ruleengine.loading import build

GAMES = [
    b
    for p in (
        "amounts",
        "boards",
        "language",
        "recipes",
        "results",
        "trying",
        "tutorial",
        "zh/tutorial",
    )
    for b in blocks(p)
    if b.startswith("format")
]


@pytest.mark.parametrize("text", GAMES, ids=lambda text: re.search("name: (.*)", text)[1])
def test_a_whole_game_is_clean_and_plays(text):
    assert check(read_game_text(text)) == []
    plays(read_game_text(text))


@pytest.mark.parametrize("example", blocks("steps")[1:], ids=lambda text: text.splitlines()[1])
def test_a_step_example_plays(example):
    workbench = blocks("steps")[0].replace("  example: nothing\n", textwrap.indent(example, "  "))
    assert example.splitlines()[1] in workbench
    plays(read_game_text(workbench))


def test_the_translation_example(tmp_path):
    for name, text in zip(("orchard", "chinese"), blocks("language"), strict=True):
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    game = build(read_game(tmp_path / "chinese.yaml"), lang="zh")
    assert game.start(1).view(0)["zones"]["A.basket"]["label"] == "果篮"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        (name, *row)
        for name in ("expressions", "amounts", "boards")
        for row in re.findall(r"^\| `([^|]+?)` \| `([^|]+?)` \|(?=.*\|)", page(name), re.M)
    ],
)
def test_an_expression_has_the_value_given(name, text, value):
    compiler = Compiler(read_game_text(blocks(name)[0]))
    probe = compiler.extras.value(Scalar(text, Place(f"{name}.md", source=text)))
    game = Game(compiler.program())
    position = game.start(1).position
    found = observations.describe(position, probe.type, game.machine.read(position, probe.routine))
    assert Wording(game.program).key(probe.type, found) == value


@pytest.mark.parametrize("name", ["tutorial", "zh/tutorial"])
def test_the_tutorial_s_commands_work(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scenarios").mkdir()
    files = {
        "extends": "gentle.yaml",
        "format": "pearls.yaml",
        "scenarios": "scenarios/pearls.yaml",
    }
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", page(name), re.S):
        if kind == "yaml":
            Path(files[text.split(":")[0]]).write_text(text, encoding="utf-8")
        for command in commands(text):
            if command[:2] == ["play", "kungfu_hedgehog"]:
                command += ["--bots", "random"]
            if command[0] == "simulate" and name != "tutorial":  # The English page plays them all.
                command += ["--games", "2", "--engine", "interpreter"]
            assert main(command) == 0, command


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_is_in_the_reference(name):
    values = page("expressions") + page("boards")
    assert f"| `{name}(" in page("steps") + values or f"({name}(" in values


def test_every_section_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    sections = json.loads(schema_path("game").read_text(encoding="utf-8"))["properties"]
    assert [key for key in sections if f"`{key}`" not in manual and f"{key}:" not in manual] == []


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere_and_no_merge_is_left_unfinished(path):
    assert not re.search(r"^(<{7}|>{7}) ", path.read_text(encoding="utf-8"), re.M)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def anchors(path):
    """The names by which GitHub links to a page's headings."""
    prose = re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_to_headings_and_pictures_lead_somewhere():
    broken = []
    for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        text = path.read_text(encoding="utf-8")
        prose = re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.S)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", prose):
            if anchor not in anchors(path.parent / file if file else path):
                broken.append((path.name, file, anchor))
        for picture in re.findall(r'<img src="(.+?)"', prose):
            if not (path.parent / picture).exists():
                broken.append((path.name, picture))
    assert broken == []


def test_the_contents_list_every_page_once():
    docs = ROOT / "docs"
    pages = {*docs.glob("*.md"), *docs.glob("games/*.md"), docs / "zh/README.md"}
    listed = [docs / name for name in re.findall(r"\]\(([^)#]+\.md)\)", page("README"))]
    assert sorted(listed) == sorted(pages - {docs / "README.md"})


def test_the_adapters_examples_run():
    examples = blocks("adapters", "python")
    assert len(examples) == 3
    exec("\n".join(examples), {})


def test_the_readme_shows_the_bundled_game():
    shown = re.search(r"```yaml\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)
    bundled = (ROOT / "games" / "tic_tac_toe.yaml").read_text(encoding="utf-8").splitlines()
    assert shown[1].splitlines() == [
        line for line in bundled if not line.startswith(("#", "about", "rulebook"))
    ]
