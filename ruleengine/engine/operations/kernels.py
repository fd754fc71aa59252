"""What each `Kernel` does. `native/kernels.h` is the twin, down to the order and the work.

Each function gives its list and the work to charge. Positions count from 1, and where a result is
a list of lists, 0 follows each of them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from operator import mul

from ruleengine.diagnostics import Place
from ruleengine.engine import faults
from ruleengine.engine.operations import trails
from ruleengine.engine.state.chance import FINGERPRINT_KEYS, GAMMA, mix
from ruleengine.i18n import msg, problem
from ruleengine.program.ir.values import NONE, inner_lists
from ruleengine.program.limits import ITEMS_TO_MELD, LIST_LENGTH, MELD_SEARCH_STEPS

Numbers = tuple[int, ...]
Result = tuple[Numbers, int]

_STEPS_PER_STATE = 8
_STEPS_PER_WORK = 4


def _check_size(place: Place, count: int) -> None:
    if count > ITEMS_TO_MELD:
        message = problem(
            "too-many-to-meld",
            "runs and melds are found among at most {limit} items, but here there are {count}",
            limit=ITEMS_TO_MELD,
            count=count,
        )
        raise faults.Fault(place, message, msg("look at one suit, or one hand, at a time"))


def _too_hard(place: Place) -> faults.Fault:
    message = problem(
        "too-many-ways",
        "there are too many ways to combine these items: the search stops after {limit:,} steps",
        limit=MELD_SEARCH_STEPS,
    )
    return faults.Fault(place, message, msg("give it fewer items, or fewer and shorter melds"))


def _check_length(place: Place, found: list[int]) -> None:
    if len(found) > LIST_LENGTH:
        raise faults.too_long(place)


def _ranks(place: Place, lists: Numbers) -> Result:
    keys = list(inner_lists(lists))
    rank = {key: number for number, key in enumerate(sorted(set(keys)), 1)}
    return tuple([rank[key] for key in keys]), len(lists)


def _grouped(keys: Numbers) -> list[list[int]]:
    groups = defaultdict(list)
    for position, key in enumerate(keys, 1):
        groups[key].append(position)
    return [groups[key] for key in sorted(groups)]


def _groups(place: Place, keys: Numbers) -> Result:
    found = [position for group in _grouped(keys) for position in (*group, 0)]
    _check_length(place, found)
    return tuple(found), len(keys)


def _sets(place: Place, keys: Numbers, sizes: Numbers) -> Result:
    least, most, wilds = sizes
    count = len(keys)
    found: list[int] = []
    for group in _grouped(keys):
        group += range(count + 1, count + wilds + 1)
        for size in range(max(least, 1), min(most, len(group)) + 1):
            for chosen in combinations(group, size):
                if chosen[0] > count:
                    break  # From here on, all are wild.
                found += (*chosen, 0)
                _check_length(place, found)
    return tuple(found), count + len(found)


def _runs(place: Place, groups: Numbers, places: Numbers, sizes: Numbers) -> Result:
    least, most, wilds = sizes
    count = len(groups)
    _check_size(place, count + wilds)
    has_choices = len(places) != count
    if has_choices:
        options = enumerate(zip(groups, inner_lists(places), strict=True), 1)
        stops = [(group, at, item) for item, (group, own) in options for at in own]
    else:
        pairs = enumerate(zip(groups, places, strict=True), 1)
        stops = [(group, at, item) for item, (group, at) in pairs if at != NONE]
    stops.sort()
    found: list[int] = []
    seen: set[frozenset[int]] = set()
    steps = 0

    def step() -> None:
        nonlocal steps
        if (steps := steps + 1) > MELD_SEARCH_STEPS:
            raise _too_hard(place)

    def keep(run: Numbers) -> None:
        """With wild items in place of its zeros, in each way."""
        for chosen in combinations(range(count + 1, count + wilds + 1), run.count(0)):
            step()
            spare = iter(chosen)
            filled = [item or next(spare) for item in run]
            if has_choices:
                if (members := frozenset(filled)) in seen:
                    continue
                seen.add(members)
            found.extend((*filled, 0))
            _check_length(place, found)

    def extend(last: int, run: Numbers, spare: int) -> None:
        length = len(run)
        if length + spare >= least:
            for extra in range(max(0, least - length), min(spare, most - length) + 1):
                keep(run + (0,) * extra)
        group, at, _ = stops[last]
        for index in range(last + 1, len(stops)):
            other, later, item = stops[index]
            if other != group or (gap := later - at - 1) > spare or length + gap >= most:
                break
            step()
            if gap >= 0 and item not in run:
                extend(index, (*run, *(0,) * gap, item), spare - gap)

    for index, (_, _, item) in enumerate(stops):
        extend(index, (item,), wilds)
    return tuple(found), len(places) + steps // _STEPS_PER_WORK + len(found)


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class _Split:
    """The melds that leave the least cost, by dynamic programming over bit masks of the items.

    Each item in turn is put in a meld or left over. The turns go along a narrow frontier, so that
    few different sets of items can remain. Of equal items, the earliest is always used first.
    """

    def __init__(self, place: Place, items: Numbers, costs: Numbers, melds: Numbers) -> None:
        _check_size(place, len(items))
        self._place, self._costs, self.steps = place, costs, 0
        copies: dict[int, int] = {}
        for index, item in enumerate(items):
            copies[item] = copies.get(item, 0) | 1 << index
        self._copies = [copies[item] for item in items]
        self._has_copies = len(copies) < len(items)
        self.everything = (1 << len(items)) - 1
        self._melds: list[tuple[int, list[int]]] = []
        """Each that can be made: its items if it is made first, and the copies of each item."""
        for meld in inner_lists(melds):
            needs = [copies.get(item, 0) for item in meld]
            if mask := _taken(needs, self.everything):
                self._melds.append((mask, needs))
        self._turns, covered = self._plan()
        self._can_stop_at_0 = min(costs, default=0) >= 0
        self._best: dict[int, tuple[int, list[int] | None]] = {}
        self._solve(covered, 0)
        self.melds = list(self._chosen(covered))

    def _plan(self) -> tuple[list[tuple[int, list[tuple[int, list[int]]]]], int]:
        """For each turn, an item's copies and the melds still to try. Then all the melds' items."""
        near: dict[int, int] = {}
        for mask, needs in self._melds:
            members = 0
            for copies in needs:
                members |= copies
            for index in _bits(mask):
                near[self._copies[index]] = near.get(self._copies[index], 0) | members
        waiting = sorted(near, key=lambda copies: copies & -copies)
        turns, reached, done = [], 0, 0
        while waiting:
            own = min(waiting, key=lambda c: (not c & reached, (near[c] & ~reached).bit_count()))
            waiting.remove(own)
            turns.append((own, [m for m in self._melds if m[0] & own and not m[0] & done]))
            reached, done = reached | near[own], done | own
        return turns, done

    def _solve(self, left: int, turn: int) -> int:
        if not left:
            return 0
        if known := self._best.get(left):
            return known[0]
        while not left & self._turns[turn][0]:
            turn += 1
        own, melds = self._turns[turn]
        self.steps += _STEPS_PER_STATE + len(melds)
        if self.steps > MELD_SEARCH_STEPS:
            raise _too_hard(self._place)
        best, choice = None, None
        for mask, needs in melds:
            if self._has_copies:
                mask = _taken(needs, left)
            if mask and mask & left == mask:
                cost = self._solve(left ^ mask, turn)
                if best is None or cost < best:
                    best, choice = cost, needs
                if cost == 0 and self._can_stop_at_0:
                    break
        item = _lowest(left & own)
        cost = self._costs[item.bit_length() - 1]
        if best is None or cost < best or not self._can_stop_at_0:
            cost += self._solve(left ^ item, turn)
            if best is None or cost < best:
                best, choice = cost, None
        self._best[left] = best, choice
        return best

    def _chosen(self, left: int) -> Iterator[list[int]]:
        """The positions in each meld of the best split."""
        for own, _ in self._turns:
            while left & own:
                needs, positions = self._best[left][1], []
                for copies in needs or (own,):
                    item = _lowest(left & copies)
                    positions.append(item.bit_length())
                    left ^= item
                if needs:
                    yield positions


def _lowest(mask: int) -> int:
    return mask & -mask


def _taken(needs: list[int], left: int) -> int:
    """The earliest items among those left that make the meld, or 0 if some are missing."""
    mask = 0
    for copies in needs:
        if not (free := copies & left & ~mask):
            return 0
        mask |= free & -free
    return mask


def _split(place: Place, items: Numbers, costs: Numbers, melds: Numbers) -> Result:
    split = _Split(place, items, costs, melds)
    found = tuple([position for meld in split.melds for position in (*meld, 0)])
    return found, len(items) + len(melds) + split.steps // _STEPS_PER_WORK


def _rest(place: Place, items: Numbers, costs: Numbers, melds: Numbers) -> Result:
    used, work = _split(place, items, costs, melds)
    return tuple([at for at in range(1, len(items) + 1) if at not in used]), work


def _fingerprint(place: Place, earlier: Numbers, items: Numbers) -> Result:
    """Each block of items is a sum of products with fixed random keys, which C does quickly."""
    found = mix((earlier[0] << 32) + earlier[1] + len(items) * GAMMA)
    words = [(item << 1 & 0xFFFFFFFF) | (item < 0) for item in items]
    for start in range(0, len(words), len(FINGERPRINT_KEYS)):
        block = words[start : start + len(FINGERPRINT_KEYS)]
        found = mix(found + sum(map(mul, block, FINGERPRINT_KEYS)))
    return (found >> 33, found & 0x1FFFFFF), 0


KERNELS: dict[str, Callable[..., Result]] = {
    "ranks": _ranks,
    "groups": _groups,
    "sets": _sets,
    "runs": _runs,
    "split": _split,
    "rest": _rest,
    "trail": trails.longest,
    "fingerprint": _fingerprint,
}
