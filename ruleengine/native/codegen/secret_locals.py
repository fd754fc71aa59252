"""Writes the twin of `engine/determinization/secret_locals.py`.

The first run after a deal resumes every frame in turn, so each redraws its own locals on the way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.writer import Items
from ruleengine.program.analysis.secret_locals import ATTEMPTS, Draw, Redraw, draw_number
from ruleengine.program.ir import expressions as ex


def write_redraws(
    expressions: ExpressionWriter, at: int, set_list: Callable[[int, Items], None]
) -> None:
    """For a frame that is about to be resumed at that instruction."""
    out, unit = expressions.out, expressions.unit
    redraws = () if unit.sites else unit.secret_locals.at(expressions.routine, at)
    if not redraws:
        return
    with out.under(f"if (f[0] == {at + 1} && s->guesser)"):
        work = out.variable("s->work", "int64_t")
        given = out.variable("take_passed(f)", "Passed")
        out.line("passed.to = callee;")
        for number, redraw in enumerate(redraws):
            with out.statement(f"redraw{at}_{number}"):
                _Writer(expressions, redraw, given, f"redrawn{at}_{number}").write(set_list)
            out.line(f"redrawn{at}_{number}:;")
        out.line(f"s->work = {work};")


class _Writer:
    def __init__(
        self, expressions: ExpressionWriter, redraw: Redraw, given: str, done: str
    ) -> None:
        self.expressions, self.out = expressions, expressions.out
        self.redraw, self.given, self.done = redraw, given, f"goto {done};"

    def write(self, set_list: Callable[[int, Items], None]) -> None:
        out, redraw, value = self.out, self.redraw, self.expressions.value
        if redraw.only_if is not None:
            out.line(f"if (!{value(redraw.only_if)}) {self.done}")
        for players in redraw.known_by:
            listed = players if players.type.is_list else ex.MakeList((players,))
            start, length = self.expressions.items(listed)
            out.line(f"if (position_of(s->guesser - 1, {start}, {length})) {self.done}")
        for draw in redraw.draws:
            if not redraw.is_argument and redraw.slot in self.expressions.lists:
                self._list(draw, set_list)
                continue
            with self._candidates(draw, str(ATTEMPTS)) as (_, candidate):
                new = out.variable(candidate)
                if draw.rounded is not None:
                    new = out.variable(
                        self.expressions.binding(redraw.slot, new).value(draw.rounded)
                    )
                tester = self.expressions.binding(redraw.slot, new)
                for test in draw.tests:
                    out.line(f"if (!{tester.value(test)}) continue;")
                keep = "pass({}, {});" if redraw.is_argument else "l{} = {};"
                out.line(f"{keep.format(redraw.slot, new)} {self.done}")

    def _list(self, draw: Draw, set_list: Callable[[int, Items], None]) -> None:
        assert draw.source is not None
        if not draw.picks:
            set_list(self.redraw.slot, self.expressions.items(draw.source))
            return
        start, length = self.expressions.lists[self.redraw.slot]
        with self._candidates(draw, length) as (index, candidate):
            self.out.line(f"{start}[{index}] = {candidate};")

    @contextmanager
    def _candidates(self, draw: Draw, picks: str) -> Iterator[tuple[str, str]]:
        """Opens a loop, and gives C for its counter and for that turn's value."""
        out, source, slot = self.out, draw.source, self.redraw.slot
        attempt = out.name()
        bits = f"redraw_bits(s, depth, {draw_number(0, self.redraw)}, {attempt})"
        if source is None:
            times, candidate = f"was_passed(&{self.given}, {slot})", f"{self.given}.values[{slot}]"
        elif not draw.picks:
            times, candidate = "1", self.expressions.kept(source)
        elif isinstance(source, ex.Range):
            low, high = map(self.expressions.kept, (source.low, source.high))
            times = f"({low} <= {high} ? {picks} : 0)"
            candidate = f"{low} + below({bits}, {high} - {low} + 1)"
        else:
            start, length = self.expressions.items(source)
            times, candidate = f"({length} ? {picks} : 0)", f"{start}[below({bits}, {length})]"
        with out.under(f"for (int {attempt} = 0; {attempt} < {times}; {attempt}++)"):
            yield attempt, candidate
