"""Prints faces one to a page, and reads them back. Lengths are millimetres from the top left."""

import shutil
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2
import pytest
from pdf_support import MM

from ruleengine.definition import read_game
from ruleengine.export.inventory import inventory
from ruleengine.export.typesetting import face_data, typeset, typesetter

_PAGES = """
#import "/typesetting/base.typ": data, setup
#import "/typesetting/faces.typ": face
#set page(width: auto, height: auto, margin: 0mm)
#show: setup
#for it in data.faces { page(face(it, bleed: data.bleed * 1mm, save-ink: data.save_ink)) }
"""


class Letter(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class PrintedFace:
    page: pypdfium2.PdfPage

    @property
    def size(self):
        return tuple(round(side * MM, 1) for side in self.page.get_size())

    @property
    def letters(self):
        text, height = self.page.get_textpage(), self.page.get_height()
        boxes = (
            (text.get_text_range(n, 1), text.get_charbox(n)) for n in range(text.count_chars())
        )
        return [
            Letter(letter, left * MM, (height - top) * MM, right * MM, (height - bottom) * MM)
            for letter, (left, bottom, right, top) in boxes
            if letter.strip()
        ]

    @property
    def text(self):
        return "".join(letter.text for letter in self.letters)

    def text_in(self, x, y, width, height):
        return "".join(
            each.text
            for each in self.letters
            if x <= each.left <= each.right <= x + width
            and y <= each.top <= each.bottom <= y + height
        )

    @property
    def fonts(self):
        texts = self.page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
        return " ".join({text.get_font().get_base_name() for text in texts})

    def image(self):
        """Four pixels to a millimetre."""
        return self.page.render(scale=4 * MM).to_pil().convert("RGB")

    def colour_at(self, x, y):
        return self.image().getpixel((int(4 * x), int(4 * y)))


@pytest.fixture
def print_faces(tmp_path, monkeypatch):
    """Gives each piece's face by its id, and the warnings."""
    sources = tmp_path / "sources"
    shutil.copytree(typesetter._SOURCES / "typesetting", sources / "typesetting")
    (sources / "pages.typ").write_text(_PAGES, encoding="utf-8")
    monkeypatch.setattr(typesetter, "_SOURCES", sources)

    def printed(game, lang=None, size=None, bleed=0, save_ink=False, back=False):
        box = inventory(read_game(game), lang=lang, card_size=size)
        pieces = [piece for piece in box.components if piece.kind]
        faces = [face_data(box, piece, back) for piece in pieces]
        data = {"faces": faces, "bleed": bleed, "save_ink": save_ink}
        made = typeset("pages.typ", data, lang=box.lang, game_file=game)
        pages = map(PrintedFace, pypdfium2.PdfDocument(made.pdf))
        return dict(zip((piece.id for piece in pieces), pages, strict=True)), made.warnings

    return printed
