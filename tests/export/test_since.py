"""Version marks, and exports of only what has changed."""

import json
import os
import sys
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from ruleengine.cli import main
from ruleengine.definition import read_game
from ruleengine.export.changes import changes, manifest_of
from ruleengine.export.inventory import inventory
from ruleengine.export.parts import PARTS

STORED = Path(__file__).parents[1] / "compatibility" / "export1"
GAME = (STORED / "orchard.yaml").read_text("utf-8")


@pytest.fixture
def write(tmp_path):
    def written(*edits, name="orchard"):
        text = GAME
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / f"{name}.yaml").write_text(text, "utf-8")
        return path

    return written


@pytest.fixture
def export(capsys):
    def run(*arguments):
        status = main(["export", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else (status, err)

    return run


def marks(path):
    return {piece.id: piece.front["version"] for piece in inventory(read_game(path)).components}


def manifest(box, parts=PARTS):
    return manifest_of(box, None, False, None, parts)


def since(before, path, has_backs=True):
    box = inventory(read_game(path))
    found = changes(box, manifest(box), before, PARTS, has_backs)
    printed = {piece.name: piece.copies for piece in found.box.components}
    return printed, {entry.name: entry.copies for entry in found.to_take_out}, found


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        (("worth: 2", "worth: 4"), {"card.pear"}),
        (("Sweet.", "Sour."), {"card.plum"}),
        (("copies: 3", "copies: 5"), set()),
        (("    rows:\n", "    rows:\n      - {id: fig, name: Fig, worth: 9}\n"), set()),
        (("colour: green", "colour: red"), set()),
    ],
)
def test_a_mark_changes_only_with_its_own_front(write, edit, changed):
    before, after = marks(write()), marks(write(edit))
    assert {key for key in before if before[key] != after[key]} == changed


def test_a_mark_changes_with_the_bytes_of_its_picture_or_icon(write, tmp_path):
    path = write(
        ("name: Pear,", "name: Pear, picture: pear.png,"),
        ("Sweet.", '"Gain [sun]."'),
        ("layout:", "icons: {sun: sun.png}\nlayout:"),
    )
    for name in ("pear", "sun"):
        Image.new("RGB", (8, 8), "red").save(tmp_path / f"{name}.png")
    for name, card in (("pear", "card.pear"), ("sun", "card.plum")):
        before = marks(path)
        Image.new("RGB", (8, 8), "blue").save(tmp_path / f"{name}.png")
        assert {key for key, _ in marks(path).items() - before.items()} == {card}


@pytest.mark.parametrize(
    ("edit", "printed", "taken"),
    [
        (("copies: 3", "copies: 5"), {"Apple": 2}, {}),
        (("copies: 3", "copies: 1"), {}, {"Apple": 2}),
        (("name: Pear", "name: Quince"), {"Quince": 2}, {"Pear": 2}),
        (("id: pear", "id: williams"), {}, {}),
        (("basket: 10", "basket: 14"), {"basket": 4}, {}),
        (("basket: 10", "basket: 6"), {}, {}),
    ],
)
def test_what_to_print_and_what_to_take_out(write, edit, printed, taken):
    before = manifest(inventory(read_game(write())))
    assert since(before, write(edit))[:2] == (printed, taken)


def test_a_new_back_reprints_the_deck_unless_backs_are_not_printed(write):
    before = manifest(inventory(read_game(write())))
    path, deck = write(("colour: green", "colour: red")), {"Apple": 3, "Pear": 2, "Plum": 1}
    printed, taken, found = since(before, path)
    assert printed == taken == deck
    assert "The back has changed" in str(found.told[0])
    assert since(before, path, has_backs=False)[:2] == ({}, {})


def test_a_guessed_number_of_counters_is_not_topped_up_for_a_small_change(write):
    def growing(gain):
        return write(("basket -= 1", f"basket += {gain}"))

    before = manifest(inventory(read_game(growing(5))))
    assert since(before, growing(9))[0] == {}
    assert since(before, growing(25))[0]["basket"] > 0


def test_a_chain_of_partial_exports(write, export, tmp_path):
    first, second, third = tmp_path / "1.pdf", tmp_path / "2.pdf", tmp_path / "images"
    old_mark = marks(write())["card.pear"]
    assert export(write(), "--pdf", first, "--only", "cards")["cards"] == 6

    edit = ("worth: 2", "worth: 4")
    told = export(write(edit), "--pdf", second, "--since", first)
    assert (told["cards"], told["tokens"]) == (2, 10)  # The tokens had not been printed yet.
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(second)]
    assert f"take out 2 copies of Pear, marked {old_mark}" in " ".join(pages[0].split())
    assert "".join(pages[1:]).count(marks(write(edit))["card.pear"]) == 2
    assert "Apple" not in "".join(pages)

    kept = second.read_bytes()
    assert export(write(edit), "--pdf", second, "--since", second)["cards"] == 0
    assert second.read_bytes() == kept

    path = write(edit, ("Sweet.", "Sour."))
    told = export(path, "--images", third, "--since", second)
    assert [each["name"] for each in told["since"]["take_out"]] == ["Plum"]
    assert len(list(third.glob("*.png"))) == 2
    assert export(path, "--pdf", first, "--since", third)["cards"] == 0


def test_a_variant_needs_only_its_own_cards(write, export, tmp_path):
    write()
    (variant := tmp_path / "figs.yaml").write_text(
        "format: 1\nname: Figs\nextends: orchard.yaml\n"
        "add: {pieces: {card: {rows: [{id: fig, name: Fig, worth: 9}]}}}\n"
    )
    told = export(variant, "--pdf", tmp_path / "figs.pdf", "--since", STORED / "orchard.pdf")
    assert (told["cards"], told["since"]["take_out"]) == (1, [])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every file's name is Unicode")
def test_files_may_have_names_in_another_encoding(write, export, tmp_path):
    name = os.fsdecode("果".encode("gbk"))
    game, first = write().rename(tmp_path / f"{name}.yaml"), tmp_path / f"{name}.pdf"
    assert export(game, "--pdf", first, "--only", "cards")["cards"] > 0
    again = export(game, "--pdf", tmp_path / "again.pdf", "--only", "cards", "--since", first)
    assert again["cards"] == 0


def test_an_export_that_does_not_match_is_refused(write, export, tmp_path):
    def refusal(game, earlier, *more):
        status, message = export(game, "--pdf", tmp_path / "new.pdf", "--since", earlier, *more)
        assert status == 2 and not (tmp_path / "new.pdf").exists()
        return message

    stored = STORED / "orchard.pdf"
    assert "is an export of Orchard" in refusal("goofspiel", stored)
    assert "--card-size 63x88" in refusal(write(), stored, "--card-size", "mini")
    assert "--lang en" in refusal(write(), stored, "--lang", "de")
    assert "cannot read" in refusal(write(), tmp_path / "missing.pdf")
    assert "has no list" in refusal(write(), tmp_path)
    bad = tmp_path / "bad.pdf"
    for content in (b"", b"\xff\xfe", stored.read_bytes()[:500], b'{"format": 1}', b"[" * 9999):
        bad.write_bytes(content)
        assert "damaged" in refusal(write(), bad)
    bad.write_bytes(b'{"format": 2}')
    assert "later version" in refusal(write(), bad)
