"""What spreadsheet programs store in a cell is read as it is shown, or is an error at that cell."""

import io
import zipfile

import pytest
import xlsxwriter
from definition.support import HEAD, faults, write

from ruleengine.definition import plain, read_game
from ruleengine.definition.spreadsheets import xlsx

HEADINGS = ["name", "attack", "defence", "text"]
CARDS = [
    {"id": "elk", "name": "Elk", "attack": 1, "defence": 2},
    {"id": "owl", "name": "Owl", "attack": 3, "defence": 4},
]


def workbook(change=None, *edits, **options):
    """Two cards. `change` writes more cells, and each edit replaces some bytes of the XML."""
    saved, edited = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(saved, options) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADINGS, ["Elk", 1, 2], ["Owl", 3, 4]]):
            sheet.write_row(number, 0, row)
        if change:
            change(sheet, lambda code: book.add_format({"num_format": code}))
    with (
        zipfile.ZipFile(saved) as old,
        zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        parts = {name: old.read(name) for name in old.namelist()}
        for before, after in edits:
            assert any(before in part for part in parts.values())
            parts = {name: part.replace(before, after) for name, part in parts.items()}
        for name, part in parts.items():
            new.writestr(name, part)
    return edited.getvalue()


@pytest.fixture
def game(tmp_path):
    def make(content, name="cards.xlsx"):
        write(tmp_path, name, content)
        table = f"pieces: {{card: {{fields: {{attack: 0, defence: 0}}, from: {name}}}}}\n"
        return write(tmp_path, "game.yaml", f"{HEAD}play: a\n{table}")

    return make


def rows(path):
    document = read_game(path)
    assert not document.diagnostics
    return plain(document.root)["pieces"]["card"]["rows"]


def fault(path):
    (found,) = faults(path)
    return found.code, found.place.line, found.place.column


@pytest.mark.parametrize("code", [14, 22, 46, *range(27, 37), *range(50, 59), 71, 'm"月"d"日"'])
def test_a_date_in_any_format_is_an_error(game, code):
    content = workbook(lambda sheet, style: sheet.write("B3", 45293, style(code)))
    assert fault(game(content)) == ("cell-is-date", 3, 2)


def test_a_formula_that_was_never_calculated_is_an_error(game):
    content = workbook(lambda sheet, _: sheet.write("B3", "=1+2"))
    assert fault(game(content)) == ("unsaved-formula", 3, 2)


def test_a_calculated_formula_gives_its_result_even_if_that_is_zero(game):
    given = workbook(lambda sheet, _: sheet.write_formula("B3", "=1+2", None, 3))
    assert rows(game(given)) == CARDS
    zero = workbook(lambda sheet, _: sheet.write("B3", "=1-1"), (b' fullCalcOnLoad="1"', b""))
    assert rows(game(zero))[1]["attack"] == 0


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [(1, 9, "100%"), (0.07, 10, "7%"), (0.125, "0.0%;[Red]-0.0%", "12.5%"), (5, '0"%"', "5")],
)
def test_a_percentage_is_the_text_that_is_shown(game, value, code, text):
    content = workbook(lambda sheet, style: sheet.write("D2", value, style(code)))
    assert rows(game(content))[0]["text"] == text


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("a_x000A_b", "a\nb"),
        ("a_x000D__x000a_b", "a\nb"),
        ("a_x000D_\nb", "a\nb"),
        ("a_x005F_x000A_b", "a_x000A_b"),
        ("_xD83D__xDE00_", "😀"),
        ("a_x001B_b", "ab"),
        ("max005F_", "max005F_"),
    ],
)
def test_escapes(game, stored, text, inline):
    def change(sheet, _):
        sheet.write("D3", "HERE")

    content = workbook(change, (b"HERE", stored.encode()), constant_memory=inline)
    assert rows(game(content))[1]["text"] == text


def test_rich_text_is_joined_without_its_phonetic_guide(game):
    rich = '<r><t>山</t></r><r><t>門</t></r><rPh sb="0" eb="2"><t>サンモン</t></rPh>'.encode()
    content = workbook(lambda sheet, _: sheet.write("D2", "HERE"), (b"<t>HERE</t>", rich))
    assert rows(game(content))[0]["text"] == "山門"


@pytest.mark.parametrize("text", ["#¡REF!", "#¿NOMBRE?", "#ДЕЛ/0!", "#NV", "#WERT!", "#VÆRDI!"])
def test_an_error_value_in_any_language(game, text):
    content = workbook(lambda sheet, _: sheet.write("D2", text))
    assert fault(game(content)) == ("cell-error", 2, 4)
    listed = f"name,attack,defence,text\nElk,1,2,{text}"
    assert fault(game(listed, "cards.csv")) == ("cell-error", 2, 4)


def test_whatever_is_stored_as_an_error_is_one(game):
    def change(sheet, _):
        sheet.write_formula("D2", "=A9", None, "#REF!")

    assert fault(game(workbook(change, (b"#REF!", b"#GETTING_DATA")))) == ("cell-error", 2, 4)


@pytest.mark.parametrize("text", ["#1", "#1!", "#Wow!", "#FF0000", "#REF"])
def test_other_text_after_a_hash_is_text(game, text):
    assert rows(game(workbook(lambda sheet, _: sheet.write("D2", text))))[0]["text"] == text


def merged(*ranges):
    listed = "".join(f'<mergeCell ref="{each}"/>' for each in ranges)
    return b"</sheetData>", f"</sheetData><mergeCells>{listed}</mergeCells>".encode()


@pytest.mark.parametrize(
    ("area", "values"),
    [("B2:C2", [1, 1, 3, 4]), ("B2:B3", [1, 2, 1, 4]), ("B2:C3", [1, 1, 1, 1])],
)
def test_a_merged_value_is_in_every_cell_that_it_covers(game, area, values):
    found = rows(game(workbook(None, merged(area))))
    assert [row[column] for row in found for column in ("attack", "defence")] == values


def test_merges_that_are_only_layout_change_nothing(game):
    def change(sheet, _):
        sheet.write("D2", "Wide")
        sheet.write_row("A4", ["Total", None, 6])

    content = workbook(change, merged("D1:F1", "D2:F2", "A4:B4"))
    assert rows(game(content)) == [CARDS[0] | {"text": "Wide"}, CARDS[1]]


def test_strict_open_xml(game):
    old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    strict = (
        (old + b"spreadsheetml/2006/main", new + b"spreadsheetml/main"),
        (old + b"officeDocument/2006/relationships", new + b"officeDocument/relationships"),
    )
    assert rows(game(workbook(None, *strict))) == CARDS
    day = (b'<c r="B3"><v>3</v>', b'<c r="B3" t="d"><v>2024-01-02</v>')
    assert fault(game(workbook(None, *strict, day))) == ("cell-is-date", 3, 2)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"Run!" he said', '"Run!" he said'),
        ('"Never closed', '"Never closed'),
        ('"a ""big"" one"', 'a "big" one'),
        ('"two\nlines"', "two\nlines"),
    ],
)
def test_a_tsv_cell_that_starts_with_a_quote(game, cell, text):
    listed = "\t".join(HEADINGS) + f'\nElk\t1\t2\t{cell}\nOwl\t3\t4\tRange 6"\n'
    assert [row["text"] for row in rows(game(listed, "cards.tsv"))] == [text, 'Range 6"']


def test_a_million_styled_rows_are_skipped_unparsed(game, monkeypatch):
    blank = b'<row r="%d" s="0"><c r="A%d" s="0"/></row>'
    filler = b"".join(blank % (n, n) for n in range(4, 1_000_000))
    last = b'<row r="1000000"><c t="inlineStr"><is><t>Yak</t></is></c><c><f>1</f></c></row>'
    fed = []

    class Counting(xlsx.XMLPullParser):
        def feed(self, data):
            fed.append(len(data))
            super().feed(data)

    monkeypatch.setattr(xlsx, "XMLPullParser", Counting)
    content = workbook(None, (b"</sheetData>", filler + last + b"</sheetData>"))
    assert fault(game(content)) == ("unsaved-formula", 1_000_000, 2)
    assert sum(fed) < len(filler) / 100


def test_a_card_far_below_the_rest_is_read(game):
    content = workbook(None, (b'<row r="3"', b'<row r="1048576"'))
    assert rows(game(content)) == CARDS


def test_entities_are_refused(game):
    content = workbook(None, (b"<sst ", b'<!DOCTYPE sst [<!ENTITY a "b">]><sst '))
    assert fault(game(content))[0] == "unreadable-file"
