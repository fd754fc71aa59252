"""A print-and-play file is the same whether Typst makes it in one run or in several."""

import importlib
import json

import pypdfium2
from cli_support import run, write_game
from PIL import Image

ROWS = [{"id": f"c{n}", "name": f"Fox {n}", "copies": 3, "picture": "fox.jpg"} for n in range(5)]
GAME = f"""
pieces:
  card: {{start: deck, rows: {json.dumps(ROWS)}}}
zones:
  deck: {{holds: card, seen_by: nobody}}
play:
  - shuffle(deck)
  - end: done
endings:
  done: {{rank: [most: 0]}}
layout:
  card: {{size: jumbo}}
"""


def read(path):
    with pypdfium2.PdfDocument(path) as pdf:
        pages = [(p.get_textpage().get_text_range(), p.render(0.25).to_pil()) for p in pdf]
        marks = [(mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]
        return pages, marks, pdf.count_attachments()


def test_batches_give_the_same_pages_bookmarks_and_attachment(tmp_path, monkeypatch):
    ramp = Image.linear_gradient("L")
    Image.merge("RGB", (ramp, ramp.rotate(90), ramp)).save(tmp_path / "fox.jpg")
    game = write_game(tmp_path / "den.yaml", GAME)

    def export(name):
        result = run("export", game, "--pdf", tmp_path / name, "--only", "contents,cards")
        assert result.status == 0, result.err
        return (tmp_path / name).read_bytes()

    whole = export("whole.pdf")
    batching = importlib.import_module("ruleengine.export.typesetting.batches")
    monkeypatch.setattr(batching, "_BATCH_BYTES", 4_000_000)
    assert export("batched.pdf") == export("batched.pdf") != whole
    assert read(tmp_path / "batched.pdf") == read(tmp_path / "whole.pdf")
