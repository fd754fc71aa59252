"""Card lists as spreadsheets save them."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from definition.support import HEAD, assert_says, faults, write

from ruleengine.definition import limits, plain, read_game

CSV = "name,copies,cost\nScout,3,1\nKing's Guard,2,4\n"
CARDS = [
    {"id": "scout", "name": "Scout", "copies": 3, "cost": 1},
    {"id": "kings_guard", "name": "King's Guard", "copies": 2, "cost": 4},
]
SHEET = [["Name", "Copies", "Cost"], ["Scout", 3.0, 1], ["King's Guard", 2, 4]]


@pytest.fixture
def game(tmp_path):
    def make(content, more="", name="cards.csv"):
        write(tmp_path, name, content)
        fields = "{cost: 0, tags: [], rare: false, victoryPoints: 0, effect(user): []}"
        table = f"pieces:\n  card:\n    fields: {fields}\n    from: {name}\n    {more}\n"
        return write(tmp_path, "game.yaml", f"{HEAD}play: a\n{table}")

    return make


def rows(path, warnings=0):
    document = read_game(path)
    assert len(document.diagnostics) == warnings, document.diagnostics
    table = plain(document.root)["pieces"]["card"]
    assert table.keys() == {"fields", "rows"}
    return table["rows"]


def workbook(*, edit=(), merge="", **sheets):
    """`edit` patches the XML, for what only a spreadsheet program would write."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in sheets.items():
        page = book.create_sheet(title)
        for row in content:
            page.append(row)
        if merge:
            page.merge_cells(merge)
    saved, edited = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
            new.writestr(name, part.replace(*edit) if edit else part)
    return edited.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace(",", ";"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        "sep=;\n" + CSV.replace(",", ";"),
        "Cards, second draft\n\n" + CSV.replace(",", ";"),
        "Name,,\n,,\n" + CSV,
        ' NAME , Copies ,COST\n Scout , 3.0 , 1\n\n,,\n"King\'s Guard",２,4.00',
        CSV.replace("copies", "Qty"),
        CSV.replace("3", "3.00E+00"),
        CSV.replace("\n", ",,\n"),
        CSV + "Total,5,5\n",
        CSV + "TOTAL:,5,\n",
        CSV + ",5,\n",
        CSV.replace("King", "name,copies,cost\nKing"),
    ],
    ids=lambda content: ascii(content)[:30],
)
def test_every_way_to_save_gives_the_same_cards(game, content):
    assert rows(game(content)) == CARDS


def test_cells_take_the_type_of_their_column(game):
    path = game(
        "ID,Name,name (zh-hant),Text,Tags,Rare,Victorypoints,Effect,Set Code,Foil\n"
        '7,3.0,三,"Draw.\nDiscard.","red, 2",Yes,-1,"gain(user, 2)",a.b,TRUE\n'
        "b,,,,red,,,,,\n"
    )
    assert rows(path) == [
        {
            "id": "card_7",
            "name": {"en": "3.0", "zh-Hant": "三"},
            "text": "Draw.\nDiscard.",
            "tags": ["red", 2],
            "rare": True,
            "victoryPoints": -1,
            "effect": "gain(user, 2)",
            "set_code": "a.b",
            "foil": True,
        },
        {"id": "b", "tags": ["red"]},
    ]


def test_a_span_in_a_cell_names_its_row_and_heading(game):
    path = game('Title\nname,Effect\nScout,"a = 1\nb = gold"\nSpy,x\n')
    scout, spy = read_game(path).root.entries["pieces"].entries["card"].entries["rows"].items
    place = scout.entries["effect"].place_at(10, 14)
    assert (place.line, place.column, str(place.cell)) == (3, 2, "row 3, column `Effect`")
    assert place.excerpt() == "    b = gold\n        ^^^^"
    assert spy.place.line == 4


@pytest.mark.parametrize(
    ("content", "line", "column", "words"),
    [
        ("name,copeis\nScout,3", 1, 2, "rename it `copies`"),
        ("name,Costs\nScout,3", 1, 2, "rename it `cost`"),
        ("name,Victory Points\nScout,3", 1, 2, "rename it `victoryPoints`"),
        ("Card Name,cost\nScout,3", 1, 1, "rename it `name`"),
        ("name,# of copies\nScout,3", 1, 2, "rename it `copies`"),
        ("name,cost,Cost\nScout,1,2", 1, 3, "both the column `cost`"),
        ("name,qty,count\nScout,1,2", 1, 3, "both the column `copies`"),
        ("name,cost\nScout,1\nscout,2", 3, 1, "row 2 already has the id `scout`"),
        ("name,cost\nScout,1\n,2", 3, 2, "no `id` or `name`"),
        ("id,cost\nold scout,1", 2, 1, "one word"),
        ("name,effect\nScout,gain(user, 2)", 2, 3, "more cells than there are headings"),
        ('name,text\nScout,"Draw\nSpy,Look', 2, 1, "never closed"),
        ("name,cost\nScout,1.000", 2, 2, "`1000`"),
        ("name,cost\nScout,(1)", 2, 2, "write `-1` or `1`"),
        ("name,cost\nScout,#REF!", 2, 2, "spreadsheet error"),
        (CSV + "Total,9,\n", 4, 1, "not the sums"),
        ("name\n侦察兵".encode("gbk"), 2, 1, "encoding: gbk"),
        ("\n\n", 1, 1, "empty"),
        ("name\n" + "a\n" * limits.CARD_LIST_ROWS, 20_001, 1, "limit of 20,000 rows"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_fault_names_its_cell(game, content, line, column, words):
    (found,) = faults(game(content))
    assert found.place.file.endswith("cards.csv")
    assert_says(found, line, column, words)


def test_no_card_is_dropped_silently(game):
    assert rows(game("id,name,cost\na,A,1\nb,B,1\ntotal,Total,2"))[2]["id"] == "total"
    assert rows(game(CSV + "Total War,5,5"))[2]["id"] == "total_war"
    assert rows(game("Spy,1,1\n" + CSV), warnings=1) == CARDS
    assert rows(game("name,cost\nScout,1\nSum,1"), warnings=1) == [
        {"id": "scout", "name": "Scout", "cost": 1}
    ]
    assert rows(game(CSV + "Spells,,"), warnings=1)[2] == {"id": "spells", "name": "Spells"}


@pytest.mark.parametrize(
    ("name", "encoding"), [("侦察兵", "gbk"), ("偵察兵", "big5"), ("späher", "windows-1252")]
)
def test_a_named_encoding_is_used_unless_the_file_is_utf8(game, name, encoding):
    content, expected = f"name\n{name}", [{"id": name, "name": name}]
    assert rows(game(content.encode(encoding), f"encoding: {encoding}")) == expected
    assert rows(game(content, f"encoding: {encoding}"), warnings=1) == expected


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "unicode_escape"])
def test_an_encoding_is_a_character_set(game, encoding):
    assert_says(faults(game(CSV, f"encoding: {encoding}"))[0], 9, 15, "not an encoding")


def test_a_list_with_no_cards_is_a_warning(game):
    assert rows(game("name,cost\n"), warnings=1) == []


def test_only_tables_are_read(game):
    assert_says(faults(game(CSV, name="cards.txt"))[0], 8, 11, ".csv or .tsv or .xlsx")


def test_rows_beside_from_are_appended(game):
    assert rows(game(CSV, "rows: [{id: spy}]")) == [*CARDS, {"id": "spy"}]


def test_a_variant_changes_replaces_or_adds_to_a_list(game, tmp_path):
    game(CSV)
    write(tmp_path, "v/more.csv", 'name,tags\nSpy,"a, b"')
    spy = {"id": "spy", "name": "Spy", "tags": ["a", "b"]}

    def variant(text):
        return rows(write(tmp_path, "v/variant.yaml", f"extends: ../game.yaml\n{text}"))

    assert variant("pieces: {card: {rows: [{id: scout, cost: 2}]}}")[0] == CARDS[0] | {"cost": 2}
    assert variant("add: {pieces: {card: {from: more.csv}}}") == [*CARDS, spy]
    replaced = variant("pieces: {card: {from: more.csv, rows: [{id: spy, cost: 2}]}}")
    assert replaced == [spy | {"cost": 2}]


@pytest.mark.parametrize(
    ("content", "more"),
    [
        (workbook(Cards=SHEET), ""),
        (workbook(Notes=[["Second draft"]], Cards=[["My cards"], [], *SHEET]), ""),
        (workbook(Old=SHEET[:2], Cards=SHEET), "sheet: cards"),
        (workbook(Cards=[*SHEET, ["Total", "=SUM(B2:B3)"]]), ""),
        (workbook(Cards=SHEET, edit=(b'ref="A1:C3"', b'ref="A1"')), ""),
        (
            workbook(Cards=[*SHEET[:2], ["King's Guard", 2, "=2*2"]], edit=(b"<v/>", b"<v>4</v>")),
            "",
        ),
    ],
    ids=["plain", "notes-and-title", "named-sheet", "totals", "wrong-size", "formula"],
)
def test_workbook(game, content, more):
    assert rows(game(content, more, "cards.xlsx")) == CARDS


def test_merged_cells_and_an_unused_column_of_dates(game):
    day = datetime.date(2024, 3, 1)
    content = workbook(Cards=[["id", "cost", "edited"], ["a", 2, day], ["b"]], merge="B2:B3")
    assert rows(game(content, name="cards.xlsx")) == [
        {"id": "a", "cost": 2, "edited": "2024-03-01"},
        {"id": "b", "cost": 2},
    ]


@pytest.mark.parametrize(
    ("cell", "words"),
    [("=1+1", "no saved result"), ("#DIV/0!", "error"), (datetime.date(2024, 1, 2), "a date")],
)
def test_faulty_workbook_cell(game, cell, words):
    (found,) = faults(game(workbook(Cards=[*SHEET, ["Spy", 1, cell]]), name="cards.xlsx"))
    assert_says(found, 4, 3, words)
    assert str(found.place.cell) == "row 4, column `Cost`"


@pytest.mark.parametrize(
    ("content", "more", "words"),
    [
        (workbook(Old=SHEET, Cards=SHEET), "", "several sheets"),
        (workbook(Cards=SHEET), "sheet: Crads", "did you mean `Cards`?"),
        (workbook(Cards=SHEET)[:900], "", "not a workbook"),
        (workbook(Cards=SHEET, edit=(b"<sheetData>", b" " * 41_000_000)), "", "limit of 40 MB"),
    ],
    ids=["ambiguous", "misspelt", "damaged", "huge"],
)
def test_faulty_workbook(game, content, more, words):
    (found,) = faults(game(content, more, "cards.xlsx"))
    assert found.place.file.endswith("game.yaml")
    assert words in str(found)
