"""A routine's control-flow graph: post-dominators, control dependence and reaching definitions.

A node is the position of an instruction. One more node, `exit`, follows every `Return`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

ENTRY = -1
"""Stands for the caller, as the definition of a parameter."""
_SETTERS = frozenset((ins.SetLocal, ins.Roll, ins.Fork, ins.Next, ins.Invoke, ins.Ask))


def written_slots(step: ins.Instruction) -> tuple[int, ...]:
    """The locals that the instruction may set."""
    if type(step) not in _SETTERS:
        return ()
    match step:
        case ins.SetLocal() | ins.Roll() | ins.Fork():
            return (step.slot,)
        case ins.Next():
            return step.slot, step.cursor
        case ins.Invoke() if step.result is not None:
            return (step.result,)
        case ins.Ask():
            return tuple(field.slot for branch in step.branches for field in branch.fields)
    return ()


def _search(
    starts: Iterable[int], edges: Sequence[Sequence[int]], stops: Collection[int]
) -> list[int]:
    """Breadth first. A stop is listed, but not passed."""
    found = list(starts)
    seen = set(found)
    for node in found:
        if node not in stops:
            for following in edges[node]:
                if following not in seen:
                    seen.add(following)
                    found.append(following)
    return found


class ControlFlow:
    """Each part is worked out when it is first used."""

    def __init__(self, routine: ins.Routine) -> None:
        self.routine, self.code, self.exit = routine, routine.code, len(routine.code)

    @cached_property
    def successors(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = []
        for at, step in enumerate(self.code):
            onward = (at + 1,) if ins.falls_through(step) else ()
            if type(step) in ins.BRANCHING:
                found.append(tuple(dict.fromkeys((*onward, *ins.targets(step)))))
            else:
                found.append((self.exit,) if type(step) is ins.Return else onward)
        return [*found, ()]

    @cached_property
    def predecessors(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.successors]
        for at, following in enumerate(self.successors):
            for node in following:
                found[node].append(at)
        return found

    @cached_property
    def branches(self) -> list[int]:
        """The instructions that can go more than one way."""
        return [at for at, following in enumerate(self.successors) if len(following) > 1]

    @cached_property
    def _writers(self) -> dict[int, list[int]]:
        found = defaultdict(list, {slot: [ENTRY] for slot in range(self.routine.parameters)})
        for at, step in enumerate(self.code):
            for slot in written_slots(step):
                found[slot].append(at)
        return found

    def writers(self, slot: int) -> list[int]:
        """Every definition of the local, in order. Empty if an expression binds it."""
        return self._writers.get(slot, [])

    @cached_property
    def _readers(self) -> dict[int, set[int]]:
        found = defaultdict(set)
        for at, step in enumerate(self.code):
            if type(step) is ins.Next:
                found[step.items].add(at)
            for part in step.expressions:
                if type(part) is ex.Local:
                    found[part.slot].add(at)
        return found

    def readers(self, slot: int) -> Collection[int]:
        """The instructions that read the local."""
        return self._readers.get(slot, ())

    def up_to(self, start: int, stops: Collection[int]) -> list[int]:
        """The nodes on the paths from `start`, as far as the first of the stops on each."""
        return _search([start], self.successors, stops)

    def back_to(self, at: int, stops: Collection[int]) -> list[int]:
        """Likewise backwards, from just before `at`. It has `ENTRY` if a path gets that far."""
        found = _search(self.predecessors[at], self.predecessors, stops)
        return [ENTRY, *found] if at == 0 or (0 in found and 0 not in stops) else found

    def reaching(self, at: int, slot: int) -> list[int]:
        """The definitions whose value the local may still have just before `at`."""
        writers = self.writers(slot)
        if len(writers) < 2:
            return writers
        seen = set(self.back_to(at, set(writers)))
        return [writer for writer in writers if writer in seen]

    def is_live(self, at: int, slot: int) -> bool:
        """Whether an expression or a loop may still read the local, when play goes on from `at`.

        A loop's cursor counts only with `is_cursor_live`.
        """
        reading = (self.code[n] for n in self._while_held(at, slot) if n in self.readers(slot))
        return any(type(step) is not ins.Ask or slot not in written_slots(step) for step in reading)

    def is_cursor_live(self, at: int, slot: int) -> bool:
        """Whether the local is the cursor of a loop that is under way."""
        steps = (self.code[n] for n in self._while_held(at, slot) if n != self.exit)
        return any(isinstance(step, ins.Next) and step.cursor == slot for step in steps)

    def _while_held(self, at: int, slot: int) -> list[int]:
        """The nodes from `at` on, as far as the next to set the local."""
        if isinstance(step := self.code[at], ins.Invoke):  # Its arguments have been worked out.
            return [] if step.result == slot else self.up_to(at + 1, self.writers(slot))
        return self.up_to(at, self.writers(slot))

    def before(self, at: int) -> list[int]:
        """The predecessors, with `ENTRY` before the first instruction."""
        if at == ENTRY:
            return []
        return [ENTRY, *self.predecessors[at]] if at == 0 else self.predecessors[at]

    def rejoin(self, at: int) -> int:
        """The immediate post-dominator: the first node on every path from `at` to the exit.

        Paths that end the game or fail do not count. A routine that never returns has its last
        instruction as its way out.
        """
        return self._post_dominators.get(at, self.exit)

    def region(self, at: int) -> list[int]:
        """The nodes that are control-dependent on `at`, directly or through other branches."""
        return self._onward(self.successors[at], {self.rejoin(at), self.exit})

    def controllers(self, at: int) -> list[int]:
        """The branches that decide whether `at` runs."""
        return self._controllers.get(at, [])

    def deciders(self, at: int, slot: int) -> list[int]:
        """The branches whose paths meet at `at`, having set the local on some of them.

        In static single assignment form, these would be the gates of a phi function there.
        """
        return self._gates.get((at, slot), []) if len(self.writers(slot)) > 1 else []

    def _onward(self, starts: Iterable[int], stops: set[int]) -> list[int]:
        return [node for node in _search(starts, self.successors, stops) if node not in stops]

    @cached_property
    def _controllers(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for branch in self.branches:
            for node in self.region(branch):
                found[node].append(branch)
        return found

    @cached_property
    def _gates(self) -> dict[tuple[int, int], list[int]]:
        found = defaultdict(list)
        for branch in self.branches:
            rejoin = self.rejoin(branch)
            for slot in self._written(self.region(branch)):
                found[rejoin, slot].append(branch)
            # Where one arm can leave early, the rest of it meets the others before they rejoin.
            stops = {branch, rejoin, self.exit}
            arms = Counter(n for s in self.successors[branch] for n in self._onward([s], stops))
            apart = [node for node, count in arms.items() if count == 1]
            meetings = {n for node in apart for n in self.successors[node] if arms[n] > 1}
            for slot in self._written(apart) if meetings else ():
                for meeting in meetings:
                    found[meeting, slot].append(branch)
        return found

    def _written(self, nodes: Iterable[int]) -> set[int]:
        return {slot for node in nodes for slot in written_slots(self.code[node])}

    @cached_property
    def _post_dominators(self) -> dict[int, int]:
        """Cooper, Harvey and Kennedy's iteration, on the reversed graph."""
        root = self.exit if self.predecessors[self.exit] else self.exit - 1
        rank = self._postorder(root)
        parent = {root: root}

        def common(first: int, second: int) -> int:
            while first != second:
                if rank[first] < rank[second]:
                    first = parent[first]
                else:
                    second = parent[second]
            return first

        has_changed, order = True, list(reversed(rank))[1:]
        while has_changed:
            has_changed = False
            for node in order:
                nearest, *others = [n for n in self.successors[node] if n in parent]
                for other in others:
                    nearest = common(nearest, other)
                has_changed |= parent.get(node) != nearest
                parent[node] = nearest
        del parent[root]
        return parent

    def _postorder(self, root: int) -> dict[int, int]:
        rank: dict[int, int] = {}
        seen, stack = {root}, [(root, iter(self.predecessors[root]))]
        while stack:
            following = next((node for node in stack[-1][1] if node not in seen), None)
            if following is None:
                rank[stack.pop()[0]] = len(rank)
            else:
                seen.add(following)
                stack.append((following, iter(self.predecessors[following])))
        return rank
