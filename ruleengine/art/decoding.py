"""Decodes a designer's image, and encodes it afresh. Only its pixels ever leave this file."""

from __future__ import annotations

import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.i18n import msg, problem
from ruleengine.program.ir.art import PictureName

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 25_000_000
MOST_PIXELS = 40_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
_FEW_COLOURS = 256


@dataclass(frozen=True, slots=True)
class Picture:
    """Upright, in sRGB, and with none of the file's metadata."""

    data: bytes = field(repr=False)
    suffix: Literal["png", "jpg"]
    digest: str
    """Of the designer's file and this size, so it is the same with any version of Pillow."""
    width: int
    height: int
    is_clear: bool
    """Some of it is transparent."""


def decoded(data: bytes, name: PictureName, longest: int) -> Image:
    """As RGB or RGBA, at most `longest` pixels each way. Raises `DefinitionError`."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    with _opened(data, name) as image:
        profile = image.info.get("icc_profile")
        scale = min(1, longest / max(image.size))
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        image = _in_full_colour(image)
        image.thumbnail((longest, longest), Pillow.Resampling.LANCZOS)
        image.load()
        with suppress(SyntaxError, ValueError, TypeError, OSError):  # Its EXIF is damaged.
            ImageOps.exif_transpose(image, in_place=True)
        return _in_srgb(image, profile)


def verify(data: bytes, name: PictureName) -> None:
    """Raises what `decoded` would, but sooner: a PNG has checksums, and a JPEG a small draft."""
    with _opened(data, name) as image:
        if image.format == "PNG":
            image.verify()
        else:
            image.draft(None, (1, 1))
            image.load()


@contextmanager
def _opened(data: bytes, name: PictureName) -> Iterator[Image]:
    """Only its heading has been read. Any failure in the block is a `DefinitionError`."""
    from PIL import Image as Pillow
    from PIL import UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Pillow.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise Pillow.DecompressionBombError
            yield image
    except Pillow.DecompressionBombError:
        message = problem(
            "over-limit",
            "`{name}` is over the limit of {limit} million pixels",
            name=name.text,
            limit=MOST_PIXELS // 1_000_000,
        )
        hint = msg("make it smaller: 1,100 pixels are enough for a card's long side")
        raise error(name.place, message, hint) from None
    except UnidentifiedImageError:
        raise unusable(name) from None
    except Exception:  # Pillow's decoders raise errors of many classes for a damaged file.
        message = problem("bad-picture", "the picture `{name}` is damaged", name=name.text)
        raise error(name.place, message, msg("save or copy it again")) from None


def unusable(name: PictureName) -> DefinitionError:
    message = problem(
        "bad-picture", "`{name}` is not a PNG, JPEG, WebP, GIF or BMP picture", name=name.text
    )
    return error(name.place, message, msg("open it in a drawing program, and export it as PNG"))


def _in_full_colour(image: Image) -> Image:
    if image.mode.startswith("I"):  # Converting 16 bits would clip them, not scale them.
        return image.point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image, profile: bytes | None) -> Image:
    from PIL import ImageCms

    is_clear = image.mode == "RGBA" and image.getchannel("A").getextrema()[0] != 255
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):  # It is damaged, or for another mode.
            mode = "RGBA" if image.mode == "RGBA" else "RGB"
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    image = image.convert("RGBA" if is_clear else "RGB")
    image.info = {}
    return image


def encoded(image: Image, source: bytes, quality: int) -> Picture:
    """Flat or transparent drawings become PNG, and anything else JPEG of that quality."""
    is_clear, stream = image.mode == "RGBA", io.BytesIO()
    is_flat = is_clear or image.getcolors(_FEW_COLOURS) is not None
    if is_flat:
        image.save(stream, "PNG", compress_level=3)
    else:
        image.save(stream, "JPEG", quality=quality, subsampling=0)
    digest = hashlib.sha256(source)
    digest.update(repr(image.size).encode())
    suffix: Literal["png", "jpg"] = "png" if is_flat else "jpg"
    return Picture(stream.getvalue(), suffix, digest.hexdigest()[:24], *image.size, is_clear)
