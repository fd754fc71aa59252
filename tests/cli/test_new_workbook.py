"""`new --workbook`: unedited it is the same game, and a saved edit is the whole job."""

from functools import cache
from itertools import cycle, product
from pathlib import Path

import openpyxl
import pytest
import release_support
from cli_support import run, write_game

from ruleengine.definition import bundled_games, notes, read_game
from ruleengine.language import Compiler
from ruleengine.loading import game_of, load

NO_SHEETS = {
    "backgammon",
    "chess",
    "connect_four",
    "goofspiel",
    "hex",
    "kuhn_poker",
    "liars_dice",
    "pig",
    "reversi",
    "tic_tac_toe",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(base, lang="en"):
    result = run("new", "mine", "--from", base, "--workbook", "--lang", lang)
    assert result.status == 0, result.err
    return openpyxl.load_workbook("mine.xlsx")


def summary(name):
    """The tables in every language, and a seeded game with its story in each."""
    compiler = Compiler(document := read_game(name))
    assert not compiler.diagnostics()
    game = game_of(document, compiler.program(optimise=False))
    languages = game.program.languages
    texts = [
        (table.ids, [t and t.plain(tag) for t in (*table.labels, *table.descriptions)])
        for table in game.program.tables
        for tag in languages
    ]
    state, digest = release_support.play(game, 1)
    stories = [state.in_language(tag).story(0) for tag in languages]
    return texts, digest, state.scores, stories


base_summary = cache(summary)


def my_table(name):
    compiler = Compiler(read_game("mine.yaml"))
    assert not compiler.diagnostics()
    return next(table for table in compiler.program(optimise=False).tables if table.name == name)


LANGUAGES = ["en", "zh-Hans", "zh-Hant"]
EACH_GAME_ONCE = zip(sorted(bundled_games().keys() - NO_SHEETS), cycle(LANGUAGES), strict=False)
IN_EVERY_LANGUAGE = product(["kungfu_king", "kungfu_hedgehog", "wreckers_cove"], LANGUAGES)


@pytest.mark.parametrize(("base", "lang"), sorted({*EACH_GAME_ONCE, *IN_EVERY_LANGUAGE}))
def test_unedited_it_is_the_same_game(base, lang):
    new(base, lang)
    assert summary("mine.yaml") == base_summary(base)


@pytest.mark.parametrize("base", ["kungfu_king", "kungfu_hedgehog", "night_ferry", "wreckers_cove"])
def test_the_scenarios_of_the_base_still_pass(base):
    new(base, "zh")
    scenarios = bundled_games()[base].parent / "scenarios" / f"{base}.yaml"
    Path("scenarios").mkdir()
    Path("scenarios/mine.yaml").write_bytes(scenarios.read_bytes())
    result = run("test", "mine.yaml")
    assert result.status == 0, result.out + result.err


@pytest.mark.parametrize("base", sorted(NO_SHEETS))
def test_a_game_with_no_fixed_rows_says_so_and_gives_a_plain_variant(base):
    result = run("new", "folder/mine", "--from", base, "--workbook")
    assert result.status == 0
    assert "no rows" in result.err
    assert ("has no sheet" in result.err) == (base in ("goofspiel", "kuhn_poker"))
    assert not list(Path().rglob("*.xlsx"))
    mine, its_base = (release_support.result(load(game), 1) for game in ("folder/mine.yaml", base))
    assert mine == its_base


def test_edits_show_in_every_language_with_no_warning():
    book = new("kungfu_king", "zh-Hans")
    sheet = book["拳师"]
    column = {cell.value: cell.column for cell in sheet[1]}
    sheet["B2"] = "咏春"
    sheet.cell(2, column["武力"], 7)
    sheet.delete_rows(5)
    sheet["B5"] = "洪拳"
    sheet.cell(5, column["武力"], 1)
    book.save("mine.xlsx")
    boxers = my_table("boxer")
    for lang, kept in (("en", "Tai Chi"), ("zh-Hans", "太极拳"), ("zh-Hant", "太極拳")):
        names = [label.plain(lang) for label in boxers.labels]
        assert (names[0], *names[2:]) == ("咏春", kept, "洪拳")
        assert "7" in boxers.descriptions[0].plain(lang)


def test_the_stand_in_notes_can_be_switched_off():
    new("kungfu_king")
    text = Path("mine.yaml").read_text("utf-8")
    Path("real.yaml").write_text(text.replace("# stand_in", "stand_in"), "utf-8")
    before, after = (
        {note.subject for note in notes(read_game(file).root, "stand_in")}
        for file in ("mine.yaml", "real.yaml")
    )
    assert "pieces > boxer" in before - after


def test_text_stays_text_and_headings_explain_themselves():
    names = ["=1+1", "+1", "-x", "@", "2-4", "007", "a_x000A_b"]
    rows = [{"id": f"c{n}", "name": name, "suit": "red"} for n, name in enumerate(names)]
    rules = f"""
        enums: {{suit: [red, blue]}}
        pieces: {{card: {{start: deck, fields: {{rare: false}}, rows: {rows}}}}}
        zones: {{deck: card}}
        endings: {{over: {{rank: [{{most: count(c in deck if c.rare or c.suit == red)}}]}}}}
        play: [{{end: over}}]
    """
    sheet = new(write_game(Path("base.yaml"), rules))["card"]
    assert [label.plain("en") for label in my_table("card").labels] == names
    assert {(cell.data_type, cell.number_format) for cell in sheet["B"]} == {("s", "@")}
    assert all(cell.comment.text for cell in sheet[1])
    lists = {each.formula1 for each in sheet.data_validations.dataValidation}
    assert lists == {'"red,blue"', '"yes,no"'}


def test_a_workbook_is_never_overwritten():
    Path("mine.xlsx").write_bytes(b"precious")
    assert run("new", "mine", "--from", "hearts", "--workbook").status == 2
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == {"mine.xlsx": b"precious"}


def test_a_failure_part_way_leaves_nothing():
    too_long_for_the_third_file = "folder/" + "x" * 245
    call = ("new", too_long_for_the_third_file, "--from", "kungfu_king", "--workbook")
    assert run(*call, "--lang", "zh").status == 2
    assert not list(Path().iterdir())


def test_a_table_that_a_sheet_would_change_is_refused():
    rules = """
        pieces: {card: {start: deck, rows: [{id: a, lines: ["Stop, thief!", "Go on!"]}]}}
        zones: {deck: card}
        endings: {over: {rank: [{most: count(deck.top.lines)}]}}
        play: [{end: over}]
    """
    result = run("new", "mine", "--from", write_game(Path("base.yaml"), rules), "--workbook")
    assert (result.status, "`card`" in result.err) == (2, True)
    assert [file.name for file in Path().iterdir()] == ["base.yaml"]
