"""Answers a page's requests for pictures. A request never holds a file's name."""

from __future__ import annotations

from starlette.responses import JSONResponse, Response

from ruleengine.engine import Game
from ruleengine.web.tables.pictures import Pictures

_TYPES = {"png": "image/png", "jpg": "image/jpeg"}


async def picture_response(pictures: Pictures, game: Game, address: str | None) -> Response:
    """With no address, the address of each picture by its key. A bad picture has no content."""
    if address is None:
        return JSONResponse(list(pictures.shelf(game).addresses.items()))
    if (picture := await pictures.picture(game, address)) is None:
        return Response(status_code=204)
    fit = {"picture-fit": "contain" if picture.is_clear else "cover"}
    return Response(picture.data, headers=fit, media_type=_TYPES[picture.suffix])
