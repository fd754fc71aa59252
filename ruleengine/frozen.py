"""Small classes of unchanging data, which are quick to define and to make.

A frozen dataclass compiles six methods, and a start defines a hundred such classes. These compile
one. It is mypy that refuses an assignment to a field.
"""

from __future__ import annotations

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True)
def frozen(cls: type[_Class]) -> type[_Class]:
    """A dataclass with slots, which is compared, hashed and shown by its fields."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # `dataclass` is slow to make one up.
    made: Any = dataclass(cls, slots=True, eq=False, repr=False)
    names = [field.name for field in fields(made) if field.compare]
    key = attrgetter(*names)

    def equals(self: object, other: object) -> Any:
        return key(self) == key(other) if type(other) is type(self) else NotImplemented

    def shown(self: object) -> str:
        parts = (f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__qualname__}({', '.join(parts)})"

    made.__eq__, made.__hash__, made.__repr__ = equals, lambda self: hash(key(self)), shown
    return made  # type: ignore[no-any-return]
