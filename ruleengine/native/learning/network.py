"""The network's C, which serves every game. It is compiled once for each kind of processor."""

from __future__ import annotations

import ctypes
import mmap
from functools import cache
from importlib.resources import files

from ruleengine.native import cache as libraries

_PRELUDE = """
#include <stdint.h>
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif
"""
_PARTS = ("interface.h", "vectors.h", "network.h", "rewards.h", "learner.h", "actor_critic.h")
_VECTOR_FLAGS = ((), ("-mavx2",), ("-mavx512f",))


def network_source() -> str:
    folder = files("ruleengine.native.learning")
    return _PRELUDE + "\n".join(folder.joinpath(name).read_text("utf-8") for name in _PARTS)


@cache
def network_library(vector_level: int) -> ctypes.PyDLL:
    """`vector_level` is what a game's C finds the processor to have. It changes only the speed."""
    return libraries.load(network_source(), _VECTOR_FLAGS[vector_level])


def zeroed(size: int) -> ctypes.Array[ctypes.c_char]:
    """Memory that is aligned for vectors. Only the pages that are used take up room."""
    return (ctypes.c_char * size).from_buffer(mmap.mmap(-1, size))
