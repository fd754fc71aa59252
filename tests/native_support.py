"""Plays a game on the interpreter and in C side by side."""

import os
import subprocess
from ctypes import c_int32
from itertools import accumulate

import pytest
from hypothesis import HealthCheck, Phase, settings

from ruleengine.bots import bot_stream
from ruleengine.engine.lowlevel import Fault
from ruleengine.engine.operations import table
from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.compilers import compilers
from ruleengine.native.game import FAULTED, OUT_OF_ROOM, OVER, WAITING, pointer

TOOLS_ARE_REQUIRED = bool(os.environ.get("CI") or os.environ.get("RULEENGINE_REQUIRE_TOOLS"))
FUZZ = int(os.environ.get("RULEENGINE_FUZZ", 0))
"""How many random programs a long run tries, different ones each time."""

needs_compiler = pytest.mark.skipif(
    not any(compilers()) and not TOOLS_ARE_REQUIRED, reason="there is no C compiler"
)


def programs_to_try(usual):
    """Hypothesis's settings for random programs. Each is a compile, so none is shrunk."""
    return settings(
        max_examples=FUZZ or usual,
        derandomize=not FUZZ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )


def source_of(game):
    return emit(TranslationUnit(game.program))


def native_table(native, state):
    """Every variable, every zone's pieces and every piece's zone."""
    words = (c_int32 * (native.state_size // 4))()
    native.call("read_table", pointer(state), words)
    program, layout, starts = native.program, native.unit.layout, native.unit.slot_words
    values = [
        tuple(words[at + 1 : at + 1 + words[at]]) if family.type.is_list else words[at]
        for at, family in zip(starts, layout.slot_family, strict=False)
    ]
    sizes = max(1, starts[-1])
    where = sizes + max(1, len(layout.zone_family))
    cells = where + max(1, len(program.faces))
    widths = [len(program.tables[family.type.table].pieces) for family in layout.zone_family]
    zones = [
        tuple(words[at : at + words[sizes + zone]])
        for zone, at in enumerate(list(accumulate(widths, initial=cells))[:-1])
    ]
    return values, zones, words[where : where + len(program.faces)]


def interpreted_table(position):
    settled = position.clone()
    for zone in list(settled.unsettled):
        table.settle(settled, zone)
    return settled.values, settled.zones, settled.where


def course(game, seed):
    """A random game on the interpreter: the answers on offer and the work left, up to its end."""
    machine, stream, seen = game.machine, bot_stream(seed, 0), []
    try:
        position = machine.new_position(seed, tracked=False)
        machine.enter(position, game.program.main)
        while position.outcome is None:
            seat = position.waiting()[0]
            thread = position.thread(seat)
            seen.append((seat, thread.answers, thread.work, dict(thread.unsettled)))
            machine.answer(position, seat, stream.below(len(thread.answers)))
    except Fault as fault:
        return [*seen, (fault.place, fault.message)]
    return [*seen, (position.outcome, position.work)]


def goes_as(fast, plain, seed):
    """Whether an optimised game takes the same course as the plain one, with no more work."""
    for own, other in zip(course(fast, seed), course(plain, seed), strict=True):
        if len(own) == 4:
            own, other = (own[:2] + own[3:], own[2]), (other[:2] + other[3:], other[2])
        is_work = isinstance(own[1], int)
        if own[0] != other[0] or (own[1] < other[1] if is_work else own[1] != other[1]):
            return False
    return True


def play_in_step(game, native, seed):
    """Compares the states after each answer. Gives the result, or `None` if a rule failed."""
    machine, streams = game.machine, [bot_stream(seed, seat) for seat in range(game.players)]
    state, status = native.start(seed)
    try:
        position = machine.new_position(seed, tracked=False)
        machine.enter(position, game.program.main)
        while position.outcome is None and status != OUT_OF_ROOM:
            seat = position.waiting()[0]
            thread = position.thread(seat)
            assert (status, native.question(state)) == (WAITING, (seat, len(thread.answers)))
            assert native_table(native, state) == interpreted_table(thread)
            index, state = streams[seat].below(len(thread.answers)), bytearray(state)
            status = native.answer(state, index)
            machine.answer(position, seat, index)
    except Fault:
        # In `together`, C reaches a later seat's fault only when the earlier seats have answered.
        while status == WAITING:
            seat, count = native.question(state)
            status = native.answer(state, streams[seat].below(count))
        assert status in (FAULTED, OUT_OF_ROOM)
        return None
    if status == OUT_OF_ROOM:
        return play_in_step(game, native.larger(), seed)
    assert status == OVER
    assert native_table(native, state) == interpreted_table(position)
    assert native.outcome(state) == (position.outcome, position.answered)
    return position.outcome, position.answered


_SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_DRIVER = """
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  const int32_t options[] = {%s 0};
  State *state = malloc(sizeof *state), *twin = malloc(sizeof *twin);
  Outcome *outcomes = malloc(%d * sizeof *outcomes);
  Totals *totals = calloc(1, sizeof *totals);
  int games = %d, unfinished = play_out(state, options, 1, 0, games, outcomes);
  add_up(outcomes, games, totals);
#if !PLAYOUTS
  for (int seed = 0; seed < games; seed++)
    for (int status = start(state, options, seed), turn = 0; status == WAITING; turn++) {
      State *old = state;
      clone(twin, old);
      memset(old, 0x7f, sizeof *old);
      state = twin, twin = old;
      status = answer(state, below(mix(seed * 1000 + turn), state->answers));
    }
#endif
  printf("%%d %%lld", unfinished, (long long)totals->answers);
  free(state), free(twin), free(outcomes), free(totals);
}
"""


def run_sanitized(source, folder):
    """Builds and runs a C program under ASan and UBSan."""
    text, program = folder / "sanitized.c", folder / "sanitized.exe"
    text.write_text(source, encoding="ascii")
    command = [*next(compilers()), "-std=c11", "-w", *_SANITIZERS, "-o", program, text, "-lm"]
    subprocess.run(command, check=True)
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run([program], capture_output=True, text=True, env=environment)


def play_sanitized(game, games, folder, playouts=False):
    """How many games of seed 1's run did not finish, and how many answers the others took."""
    options = "".join(f"{int(value)}, " for value in game.program.option_values)
    source = emit(TranslationUnit(game.program, playouts=playouts))
    source = source.replace("#define CHECKS_INDEXES 0", "#define CHECKS_INDEXES 1")
    run = run_sanitized(source + _DRIVER % (options, games, games), folder)
    assert (run.returncode, run.stderr) == (0, "")
    return tuple(map(int, run.stdout.split()))
