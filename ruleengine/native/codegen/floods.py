"""Writes a flood fill on sets of bits, for links that never change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Writer

_MOST_SHIFTS = 8
_MOST_SHIFTED_WORDS = 2
_WORD = (1 << 64) - 1


def words_of(places: Iterable[int], words: int) -> list[str]:
    """C for each word of a set. A number that is no place of it is left out."""
    bits = sum(1 << place for place in set(places) if 0 <= place < 64 * words)
    return [f"{bits >> 64 * word & _WORD:#x}ull" for word in range(words)]


def spread(
    unit: TranslationUnit, out: Writer, links: Sequence[Sequence[int]], found: str, allowed: str
) -> None:
    """Adds to the set `found` each place of `allowed` that a chain of such places leads to."""
    words = (len(links) + 63) // 64
    sources: defaultdict[int, list[int]] = defaultdict(list)
    for place, near in enumerate(links):
        for other in near:
            if 0 <= other < len(links) and other != place:
                sources[other - place].append(place)
    is_regular = len(sources) <= _MOST_SHIFTS and all(abs(shift) < 64 for shift in sources)
    if is_regular and words <= _MOST_SHIFTED_WORDS:
        _by_shifts(out, sources, words, found, allowed)
        return
    table = f"near{len(unit.declarations)}"
    sets = ", ".join(word for near in links for word in words_of(near, words))
    unit.declarations.append(f"static const uint64_t {table}[] = {{{sets}}};")
    out.line(f"spread_places({found}, {allowed}, {table}, {words});")


def _by_shifts(
    out: Writer, sources: dict[int, list[int]], words: int, found: str, allowed: str
) -> None:
    """On a regular grid, a step in one direction adds the same to every place's number."""
    with out.under("for (;;)"):
        reached: list[list[str]] = [["0"] for _ in range(words)]
        for shift, places in sources.items():
            way, back, carry = ("<<", ">>", 1) if shift > 0 else (">>", "<<", -1)
            for word, mask in enumerate(words_of(places, words)):
                moving = f"({found}[{word}] & {mask})"
                reached[word].append(f"{moving} {way} {abs(shift)}")
                if 0 <= word + carry < words:
                    reached[word + carry].append(f"{moving} {back} {64 - abs(shift)}")
        added = [
            out.variable(f"({' | '.join(parts)}) & {allowed}[{n}] & ~{found}[{n}]", "uint64_t")
            for n, parts in enumerate(reached)
        ]
        out.line(f"if (!({' | '.join(added)})) break;")
        for word, bits in enumerate(added):
            out.line(f"{found}[{word}] |= {bits};")
