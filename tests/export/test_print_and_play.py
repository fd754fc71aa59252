"""The print-and-play file, read back."""

import csv
import errno
import shutil
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from cli_support import run, write_game
from docs_support import ROOT
from pdf_support import chinese_font, printed, squeezed  # noqa: F401

from ruleengine.cli.commands import export as command
from ruleengine.export import parts, sizes
from ruleengine.export.model import Component, Inventory, Size
from ruleengine.export.pdf.sheets import PrintSettings, cutouts
from ruleengine.program.ir.sizes import CARD_SIZES

POKER = 63, 88
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
WITH_CSV = (ROOT / "games" / "wreckers_cove.csv").read_text("utf-8-sig").splitlines()
COVE = {squeezed(row["Name"]): int(row["Copies"]) for row in csv.DictReader(WITH_CSV)}
NAMED_IN_COVE = COVE | {"Barnacle": COVE["Barnacle"] + COVE["SeaWitch"] + COVE["DryDock"]}
"""Two other cards speak of a Barnacle."""
COVE_IN_CHINESE = {
    "铜板": COVE["Penny"],
    "藤壶": NAMED_IN_COVE["Barnacle"],
    "船具店": COVE["Chandlery"],
}

CARDS = {"kungfu_hedgehog": 25, "kungfu_king": 6, "wreckers_cove": sum(COVE.values())}
COVE_RULES = "Each player runs a band of wreckers"
BUNDLED = {
    ("kungfu_hedgehog", "en"): ({"Meadow": 13, "Scout": 3, "Feint": 2}, "Bet on the next card."),
    ("kungfu_hedgehog", "zh-Hant"): ({"草原": 13}, "猜下一張牌是什麼"),
    ("kungfu_king", "en"): ({"Baji": 3, "TaiChi": 3, "Huashan": 1}, "You lead a school of boxers."),
    ("kungfu_king", "zh-Hans"): ({"太极拳": 3, "华山": 1}, "你带领一家武馆"),
    ("wreckers_cove", "en"): (NAMED_IN_COVE, COVE_RULES),
    ("wreckers_cove", "zh-Hans"): (COVE_IN_CHINESE, "靠沉船发财的人"),
}
"""Some of each game's pieces, with their copies for three players, and words from its rulebook."""

TWO_DECKS = """
pieces:
  spell:
    rows:
      - {id: frost, name: Frost, copies: 4, text: "#panic() *Cold* $x$ <b>"}
  beast:
    rows:
      - {id: wolf, name: Wolf, copies: 7, text: It bites.}
zones:
  book: {holds: spell, seen_by: nobody}
  den: {holds: beast, seen_by: nobody}
play: [shuffle(book), shuffle(den)]
"""
BOOK = """
rulebook: |
  See [the end](#end) and [the web](https://example.org/a). #panic() stays text.

  ## Turns {#turns}

  3. Third
     - Inside

  > An aside.

  ```
  a  b
  ```

  | %s |
  | %s |
  | %s |

  %s

  ## The end {#end}

  Done.

  ## Aid {#aid}

  %s
"""


@pytest.fixture
def game(tmp_path):
    return write_game(tmp_path / "decks.yaml", TWO_DECKS)


def with_book(folder, aid="Draw, then play."):
    headings = [f"Heading{letter}" for letter in "ABCDEFGHIJKLMN"]
    table = (" | ".join(row) for row in (headings, ["-"] * 14, ["cell"] * 14))
    return write_game(folder / "book.yaml", TWO_DECKS + BOOK % (*table, "w" * 120, aid))


def upright(page, cell):
    """The direction of most of the text in a cell."""
    return Counter(letter.degrees for letter in page.letters_in(cell)).most_common(1)[0][0]


@pytest.mark.parametrize(("name", "lang"), BUNDLED)
def test_a_bundled_game_is_all_there(name, lang, tmp_path, request):
    paper = "a4" if lang == "en" else "letter"
    if lang != "en":
        request.getfixturevalue("chinese_font")
    file = printed(tmp_path, name, "--lang", lang, "--players", 3, "--paper", paper)
    assert {page.size for page in file.pages} == {PAPERS[paper]}
    assert len(file.pages) == file.said["pdf"]["pages"]
    pieces, (copies, words) = file.pieces(), BUNDLED[name, lang]
    cards = [each for each in pieces if each.cell.size == POKER]
    assert len(cards) == file.said["cards"] == CARDS[name]
    tokens = [each for each in pieces if max(each.cell.size) < 50]
    assert (len(tokens), len(pieces) - len(cards) - len(tokens)) == (file.said["tokens"], 3)
    assert sum(card.page == cards[0].page for card in cards) == min(9, len(cards))
    assert {n: sum(n in each.front for each in cards + tokens) for n in copies} == copies
    assert all(card.page % 2 == 1 and card.back for card in cards)
    assert squeezed(words) in file.text("rules")
    fonts = {
        font: there
        for page in file.pages[: cards[0].page + 1]
        for font, there in page.fonts().items()
    }
    assert fonts
    assert all(fonts.values())
    first, pages = file.pages[0], f"{cards[0].page}–{cards[-1].page + 1}"
    assert f"63×88{pages}" in first.text
    assert 100 in [length for _, _, length, _ in first.lines]
    if lang == "en":
        assert all(squeezed(words) in first.text for words in ("100%", "Flip on long edge"))
        assert ("ourownstand-ins" in first.text) == name.startswith("kungfu")
        assert sum("Playeraid" in each.front for each in pieces) == 3


@pytest.mark.parametrize(
    ("flags", "size", "first_sheet"),
    [
        (["--bleed"], POKER, 8),
        (["--card-size", "44 × 67 mm", "--paper", "Letter", "--only", "cards"], (44, 67), 11),
    ],
)
def test_each_back_is_behind_its_own_front(game, tmp_path, flags, size, first_sheet):
    file = printed(tmp_path, game, *flags)
    cards = [each for each in file.pieces() if sorted(each.cell.size) == sorted(size)]
    found = Counter(("Wolf" in card.front, "beast" in card.back.lower()) for card in cards)
    assert found == {(True, True): 7, (False, False): 4}
    assert sum(card.page == cards[0].page for card in cards) == first_sheet
    assert sum("#panic()*Cold*$x$<b>" in card.front for card in cards) == 4
    for card in cards:
        assert card.page % 2 == 1
        front, back = file.pages[card.page - 1 : card.page + 1]
        behind = back.behind(card.cell)
        assert (upright(front, card.cell) + upright(back, behind)) % 360 == 0
        assert back.middle_of_ink(behind) == pytest.approx(behind.middle, abs=0.3)


def test_the_rulebook_keeps_its_text_links_and_bookmarks(tmp_path):
    file = printed(tmp_path, with_book(tmp_path), "--only", "rules")
    (page,) = file.pages
    for words in ("#panic() stays text", "3. Third • Inside", "An aside.", "HeadingN", "w" * 120):
        assert squeezed(words) in page.text
    assert max(letter.x for letter in page.letters) < 190
    bookmarks = [(each.level, each.get_title()) for each in file.document.get_toc()]
    assert bookmarks == [(0, "Rulebook"), (1, "Turns"), (1, "The end"), (1, "Aid")]
    assert page.links() == ["page 1", "https://example.org/a"]


def test_an_aid_that_fits_no_page_is_printed_once_with_a_warning(tmp_path):
    game = with_book(tmp_path, "\n  ".join(f"- Step{number}." for number in range(70)))
    file = printed(tmp_path, game, "--only", "aids")
    assert [each["code"] for each in file.said["warnings"]] == ["aid-too-long"]
    assert file.text("rules").count("Step69.") == 1


def test_a_one_sided_export_has_no_other_pages_and_is_replaced_by_the_same_bytes(game, tmp_path):
    (path := tmp_path / "out.pdf").touch()
    flags = "--no-backs", "--only", "cards", "--save-ink"
    file = printed(tmp_path, game, *flags)
    assert Counter(card.page for card in file.pieces()) == {1: 9, 2: 2}
    assert (len(file.pages), file.said["pdf"]["two_sided"]) == (2, False)
    first = path.read_bytes()
    said = run("export", game, "--pdf", path, *flags).out
    assert f"Wrote {path}: 2 pages, for 2 sheets of paper.\nIt has 11 cards.\n" in said
    assert "on one side only" in said
    assert path.read_bytes() == first
    assert b"CreationDate" not in first
    path.write_bytes(first + b"\n9 0 obj (A viewer's note) endobj\n%%EOF\n")
    assert "changed afterwards" in run("export", game, "--pdf", path).err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "say what to write"),
        ("--pdf decks.yaml", "must end in .pdf"),
        ("--pdf theirs.pdf", "is not an earlier export"),
        ("--pdf folder.pdf", "Is a directory"),
        ("--pdf nowhere/a.pdf", "there is no folder `nowhere`"),
        ("--pdf a.pdf --images decks.yaml", "Not a directory"),
        ("--pdf a.pdf --card-size 200x290", "a page has room for 197.3 × 284.3 mm"),
        ("--pdf a.pdf --card-size 195x280 --bleed", "needs 201 × 286 mm"),
        ("--pdf a.pdf --card-size 2.5x3.5", "from 20 to 300 millimetres"),
        ("--pdf a.pdf --card-size pokr", "poker, bridge"),
        ("--pdf a.pdf --bleed nan", "from 0 to 10"),
        ("--pdf a.pdf --only card", "cards, tiles"),
        ("--pdf a.pdf --only boards", "nothing to print"),
        ("--pdf a.pdf --players 9", "player"),
    ],
)
def test_a_wrong_call_writes_nothing(game, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    Path("theirs.pdf").write_bytes(b"%PDF-1.7\n(The publisher's rulebook)")
    Path("folder.pdf").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
    result = run("export", game, *flags.split())
    assert (result.status, result.out) == (2, "")
    assert words in result.err
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before


def test_too_many_pieces_are_refused(game, tmp_path, monkeypatch):
    monkeypatch.setattr("ruleengine.export.pdf.sheets.MOST_PIECES", 10)
    result = run("export", game, "--pdf", tmp_path / "a.pdf")
    assert result.status == 2
    assert "11 pieces, and one file holds at most 10" in result.err


def test_a_full_disk_and_a_locked_file_are_told_before_the_game_is_read(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "")

    (path := tmp_path / "a.pdf").touch()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        assert "No space left" in run("export", "no_such_game", "--pdf", path).err
    monkeypatch.setattr(Path, "open", locked)
    assert "another program has it open" in run("export", "no_such_game", "--pdf", path).err


def test_on_one_side_a_piece_with_two_faces_is_printed_as_two():
    sides = {"label": "Black"}, {"label": "White"}
    disc = Component("disc", "discs", "Disc", "", "token", "circle", Size(16, 16), 5, *sides)
    box = Inventory("Test", "en", 2, {"discs": "Discs"}, (disc,))
    cut = cutouts(box, PrintSettings(Size(210, 297), backs=False))
    found = [(each.front["label"], each.back, each.copies) for each in cut]
    assert found == [(["Black"], None, 5), (["White"], None, 5)]


def test_the_column_with_the_most_text_gets_the_most_room(tmp_path):
    odd, rule = "one two three four five six seven eight", "zz " * 40
    rows = [f"{odd} | {odd} | {odd} | {rule}", *[f"a | b | c | {rule}"] * 8]
    table = "".join(f"  | {row} |\n" for row in ["A | B | C | D", "- | - | - | -", *rows])
    game = write_game(tmp_path / "wide.yaml", f"{TWO_DECKS}\nrulebook: |\n{table}")
    (page,) = printed(tmp_path, game, "--only", "rules").pages
    across = [letter.x for letter in page.letters if letter.text == "z"]
    assert max(across) - min(across) > 168 / 2


def test_the_help_names_every_paper_size_and_part():
    named = command.PAPERS, command.CARD_SIZES, command.PARTS
    assert named == (tuple(sizes.PAPERS), tuple(CARD_SIZES), tuple(parts.PARTS))


def test_without_its_packages_it_says_what_to_install(tmp_path, monkeypatch):
    for name in ("cli.exporting", "export.raster", "export.raster.encoding", "export.images"):
        monkeypatch.delitem(sys.modules, f"ruleengine.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "isal", None)
    result = run("export", "hearts", "--pdf", tmp_path / "a.pdf")
    assert result.status == 2 and "pip install typst isal" in result.err
