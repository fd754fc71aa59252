import subprocess

import helpers
import pytest
import random_games
from hypothesis import HealthCheck, Phase, given, settings
from native_support import FUZZ, TOOLS_ARE_REQUIRED, needs_compiler, play_sanitized, run_sanitized

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.engine import RuleFault, derive
from ruleengine.lab.playing.simulation import play_out

pytestmark = needs_compiler


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where to build, once the sanitizers have caught a fault each."""
    folder = tmp_path_factory.mktemp("sanitizers")
    for fault, report in (
        ("char *p = malloc(1); free(p); return *p;", "heap-use-after-free"),
        ("volatile int n = 2147483647; n += count; return 0;", "signed integer overflow"),
    ):
        source = f"#include <stdlib.h>\nint main(int count, char **words) {{ {fault} }}"
        try:
            works = report in run_sanitized(source, folder).stderr
        except subprocess.CalledProcessError:
            works = False
        if not works:
            (pytest.fail if TOOLS_ARE_REQUIRED else pytest.skip)("ASan and UBSan do not work here")
    return folder


def interpreted(game, games):
    faults = answers = 0
    for number in range(games):
        try:
            answers += play_out(game, derive(1, number), ("random",) * game.players)[1]
        except RuleFault:
            faults += 1
    return faults, answers


@pytest.mark.parametrize("name", bundled_games() if FUZZ else ["kungfu_king", "hearts"])
def test_a_bundled_game_is_clean(name, folder):
    game = ruleengine.load(name)
    assert play_sanitized(game, 20, folder) == interpreted(game, 20)


def test_running_out_of_room_is_clean(folder):
    game = helpers.game("""
        state: {log: [0], player.x: 0}
        functions: {dive(n): [players.first.x += 1, dive(n - 1) if n > 0]}
        play:
          - let way = roll(3)
          - {repeat: 300, do: log += 1, if: way == 1}
          - dive(60) if way == 2
          - {together: p in players, do: {repeat: 900, do: p.x += 1}}
        endings: {over: {rank: [most: p.x]}}
    """)
    assert play_sanitized(game, 20, folder) == (20, 0)


@settings(
    max_examples=2 + FUZZ // 10,
    derandomize=not FUZZ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(text=random_games.games())
def test_a_random_program_is_clean(folder, text):
    game = helpers.game(text)
    unfinished, answers = play_sanitized(game, 20, folder)
    faults, expected = interpreted(game, 20)
    assert unfinished > faults or (unfinished, answers) == (faults, expected)
