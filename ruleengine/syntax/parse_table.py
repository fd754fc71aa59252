"""The parser for `grammar.lark`. It is slow to build, so the user's own cache folder keeps it.

lark's own `cache` option checks neither who wrote the file nor that its contents are sound.
"""

from __future__ import annotations

import hashlib
import io
import os
import stat
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine.files import cache_folder, replacing_bytes

if TYPE_CHECKING:
    import lark

_OPTIONS = {"parser": "lalr", "lexer": "basic"}
_SEAL_BYTES = hashlib.sha256().digest_size


@cache
def parser() -> lark.Lark:
    import lark

    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    recipe = repr((grammar, _OPTIONS, lark.__version__, sys.version_info[:2])).encode()
    folder = cache_folder()
    kept = folder / "parser"
    with suppress(OSError), kept.open("rb") as file:
        if _is_private(folder.stat()) and _is_private(os.fstat(file.fileno())):
            seal, saved = file.read(_SEAL_BYTES), file.read()
            if seal == _seal(recipe, saved):
                return lark.Lark.load(io.BytesIO(saved))
    built = lark.Lark(grammar, **_OPTIONS)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_private(folder.stat()):
            built.save(written := io.BytesIO())
            with replacing_bytes(kept, mode=0o600) as draft:
                draft.write(_seal(recipe, written.getvalue()) + written.getvalue())
    return built


def _seal(recipe: bytes, saved: bytes) -> bytes:
    return hashlib.sha256(recipe + saved).digest()


def _is_private(status: os.stat_result) -> bool:
    """The file is a pickle, which runs as code, so nobody else may have been able to write it."""
    if sys.platform == "win32":
        return "RULEENGINE_CACHE" not in os.environ
    return status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
