"""An information state as one vector of fixed length. docs/adapters.md gives the layout."""

from __future__ import annotations

import hashlib
import json
from functools import lru_cache

import numpy as np

from ruleengine.adapters.codes import Numbers
from ruleengine.adapters.observations import Encoder
from ruleengine.adapters.tree import Node

_MOST_ROWS = 64
_CODE_BITS = 16
_DIGEST_BITS = 64


def _bits(text: str, count: int) -> Numbers:
    digest = hashlib.blake2b(text.encode(), digest_size=count // 8).digest()
    return np.unpackbits(np.frombuffer(digest, np.uint8)).astype(np.float32) * 2 - 1


@lru_cache(maxsize=4096)
def _code(text: str) -> Numbers:
    return _bits(text, _CODE_BITS)


class Recall:
    """Holds nothing that the information-state string does not settle, and a digest of that."""

    def __init__(self, encoder: Encoder, moves: int) -> None:
        self._encoder, self._players = encoder, encoder.program.players
        self._rows, width = min(moves + 1, _MOST_ROWS), self._players + 2 * _CODE_BITS
        self.tensor = np.zeros(encoder.size + self._rows * width + _DIGEST_BITS, np.float32)
        self.parts = encoder.parts(self.tensor) | {
            "history": self.tensor[encoder.size : -_DIGEST_BITS].reshape(self._rows, width),
            "digest": self.tensor[-_DIGEST_BITS:],
        }

    def set_from(self, node: Node, seat: int) -> None:
        text, encoder, history = node.information(seat), self._encoder, self.parts["history"]
        self.tensor[: encoder.size] = encoder.encode(seat, *node.last_question(seat))
        self.parts["digest"][:] = _bits(text, _DIGEST_BITS)
        passages: list[list[str]] = [[""]]
        for line in text.split("\n")[1:]:
            if line.startswith(('["answer",', '["pick",')):
                passages.append([line])
            elif line and not line.startswith('["asked",'):
                passages[-1].append(line)
        history[:] = 0
        for row, (answer, *followed) in zip(history, passages[-self._rows :], strict=False):
            if answer:
                row[json.loads(answer)[1]] = 1
                row[self._players : -_CODE_BITS] = _code(answer)
            if followed:
                row[-_CODE_BITS:] = _code("\n".join(followed))
