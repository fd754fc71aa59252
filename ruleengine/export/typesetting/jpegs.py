"""Typst decodes every JPEG and keeps its pixels, but it copies a PDF's pictures as they are."""

from __future__ import annotations

from ruleengine.art import Picture


def as_pdf(picture: Picture) -> bytes:
    """One page that an RGB JPEG covers. It is written here because Pillow would encode it again."""
    size = picture.width, picture.height
    image = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8" % size
    objects = (
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 4 0 R" % size
        + b"/Resources<</XObject<</Picture 5 0 R>>>>>>",
        _stream(b"", b"%d 0 0 %d 0 0 cm /Picture Do" % size),
        _stream(b"/Type/XObject" + image + b"/Filter/DCTDecode", picture.data),
    )
    body, table = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, each)
    return body + table + b"trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(body)


def _stream(entries: bytes, data: bytes) -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)
