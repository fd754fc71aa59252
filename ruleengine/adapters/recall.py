"""An information state as one vector of fixed length. docs/adapters.md gives the layout."""

from __future__ import annotations

import hashlib
import re
from functools import lru_cache

import numpy as np

from ruleengine.adapters.codes import Numbers
from ruleengine.adapters.observations import Encoder
from ruleengine.adapters.tree import Node, Rest

_MOST_ROWS = 64
_CODE_BITS = 16
_DIGEST_BITS = 64
_ANSWER = re.compile(r'\n(?=\["(?:answer|pick)", )')


def _bits(text: str, count: int) -> Numbers:
    digest = hashlib.blake2b(text.encode(), digest_size=count // 8).digest()
    return np.unpackbits(np.frombuffer(digest, np.uint8)).astype(np.float32) * 2 - 1


@lru_cache(maxsize=4096)
def _row(passage: str, players: int) -> Numbers:
    """A passage is an answer's line, or the first line of all, and the lines that followed it."""
    row = np.zeros(players + 2 * _CODE_BITS, np.float32)
    first, _, followed = passage.partition("\n")
    if not first.startswith('["seat"'):
        row[int(first.split(", ")[1])] = 1
        row[players:-_CODE_BITS] = _bits(first, _CODE_BITS)
    if followed:
        row[-_CODE_BITS:] = _bits(followed, _CODE_BITS)
    return row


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
        self._seen = lru_cache(maxsize=2 * self._players)(self._encoded)

    def _encoded(self, asked: Rest | None, seat: int) -> Numbers:
        if asked is None:
            return self._encoder.encode(seat, None)
        return self._encoder.encode(seat, asked.view(seat), asked.number(seat))

    def set_from(self, node: Node, seat: int) -> None:
        text, history = node.information(seat), self.parts["history"]
        self.tensor[: self._encoder.size] = self._seen(node.last_asked(seat), seat)
        self.parts["digest"][:] = _bits(text, _DIGEST_BITS)
        told = text.partition('\n["asked", ')[0].rstrip("\n")
        rows = [_row(passage, self._players) for passage in _ANSWER.split(told)[-self._rows :]]
        history[: len(rows)], history[len(rows) :] = rows, 0
