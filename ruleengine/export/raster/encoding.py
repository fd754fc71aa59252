"""Encodes PNG files.

Pillow's encoder is over ten times as slow, and would be most of an export. This code is five times
as slow with `zlib` in place of `isal`.
"""

from __future__ import annotations

import struct

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows of pixels, each RGB or RGBA."""

_COLOUR_TYPES = {3: 2, 4: 6}
_UP = 2
"""The filter that stores each byte's difference from the one above it."""
_BAND_ROWS = 128


def png(pixels: Pixels, dpi: float) -> bytes:
    height, width, channels = pixels.shape
    per_metre = round(dpi / 0.0254)
    compressor, parts = isal_zlib.compressobj(2), []
    above = np.zeros((1, width * channels), np.uint8)
    for top in range(0, height, _BAND_ROWS):
        rows = pixels[top : top + _BAND_ROWS].reshape(-1, width * channels)
        band = np.empty((len(rows), 1 + width * channels), np.uint8)
        band[:, 0] = _UP
        np.subtract(rows[:1], above, out=band[:1, 1:])
        np.subtract(rows[1:], rows[:-1], out=band[1:, 1:])
        parts.append(compressor.compress(band.data))
        above = rows[-1:]
    chunks = [
        (b"IHDR", struct.pack(">IIBBxxx", width, height, 8, _COLOUR_TYPES[channels])),
        (b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)),
        *((b"IDAT", part) for part in (*parts, compressor.flush()) if part),
        (b"IEND", b""),
    ]
    return b"".join([b"\x89PNG\r\n\x1a\n", *(_chunk(*each) for each in chunks)])


def _chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", isal_zlib.crc32(body))
