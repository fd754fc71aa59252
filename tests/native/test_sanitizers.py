import subprocess

import helpers
import pytest
import random_facts
import random_games
from hypothesis import HealthCheck, Phase, given, settings
from native_support import FUZZ, TOOLS_ARE_REQUIRED, needs_compiler, play_sanitized, run_sanitized

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.engine import RuleFault, derive
from ruleengine.lab.playing.simulation import play_out
from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.sites import Sites
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import initializer
from ruleengine.native.fuzzing.search import EVERY_TACTIC, Reason
from ruleengine.native.learning.feature_tables import feature_tables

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
    expected = interpreted(game, 20)
    assert play_sanitized(game, 20, folder) == expected
    if FUZZ or name == "hearts":
        assert play_sanitized(game, 20, folder, playouts=True) == expected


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


_SEARCH_DRIVER = """
#include <stdio.h>
int main(void) {
  const int32_t options[] = {%s 0};
  Search *opened = calloc(1, (size_t)search_size());
  int reasons = 0;
  open_search(opened, 1, 500, %d);
  add_setup(opened, options);
  if (PIECES) add_changed_piece(opened, PIECES - 1);
  while (opened->tally.work < %d) {
    for (int count = explore(opened, opened->tally.work + 2000); count--;) {
      Find find;
      read_find(opened, count, &find);
      for (int at = 0; at < find.answers; at++)
        if (find.tape->picks[at].index < 0) return 1;
      reasons |= 1 << find.reason;
    }
    is_closing_in(opened);
    drop_finds(opened);
  }
  for (int tactic = 0; tactic < TACTIC_COUNT; tactic++)
    if (!opened->spent[tactic]) return 2;
  close_search(opened);
  free(opened);
  printf("%%d", reasons);
}
"""


def search_sanitized(game, work, folder):
    """Runs every tactic of the search that `verify` makes. Gives why it handed games over."""
    program = game.program
    source = emit(TranslationUnit(program, sites=Sites(program, {})))
    options = "".join(f"{int(value)}, " for value in program.option_values)
    run = run_sanitized(source + _SEARCH_DRIVER % (options, EVERY_TACTIC.value, work), folder)
    assert (run.returncode, run.stderr) == (0, "")
    return {reason for reason in Reason if int(run.stdout) >> reason & 1}


@pytest.mark.parametrize("name", bundled_games() if FUZZ else ["hearts"])
def test_the_search_of_a_bundled_game_is_clean(name, folder):
    assert Reason.FAULTED not in search_sanitized(ruleengine.load(name), 100_000, folder)


def test_a_search_that_meets_every_kind_of_find_is_clean(folder):
    game = helpers.game("""
        constants: {fee: {0: 1, 1: 2, 2: 3, 3: 5}}
        pieces: {card: {rows: [{id: ace, copies: 3}, {id: two, copies: 3}]}}
        zones: {deck: {holds: card, seen_by: nobody}, pile: card}
        state: {log: [0], player.gold: 0, done: false}
        play:
          - shuffle(deck)
          - turns: p in players
            until: done
            do:
              ask: p
              answers:
                earn: p.gold += roll(6)
                draw: 'deal(deck, pile) if count(deck) > 0'
                pay: 'p.gold -= fee[count(pile)]'
                mix: 'move(pile, deck); shuffle(deck)'
                write: [{repeat: 300, do: log += 1, if: count(pile) == 3}]
                stop: done = true
        endings: {over: {rank: [most: p.gold]}}
        possible: {two cards are left out: count(pile) == 2}
    """)
    assert search_sanitized(game, 200_000, folder) == set(Reason)


_ARENA_DRIVER = """
#include <stdio.h>
%s
/* In place of a network. It reads every feature, and finds all answers alike. */
static void judge(const Network *network, const Observation *seen, float *chances, float *values) {
  for (int i = 0; i < seen->ends[seen->answers]; i++)
    if (!(seen->features[i].value > -1e9f && seen->features[i].value < 1e9f)) puts("no number");
  for (int i = 0; i < seen->answers; i++) chances[i] = 1 / (float)seen->answers;
  for (int seat = 0; values && seat < PLAYERS; seat++) values[seat] = 0;
}
static void reward(const Network *network, const Result *result, float *rewards) {
  memcpy(rewards, result->payoffs, PLAYERS * sizeof *rewards);
}
int main(void) {
  static State state;
  static Outcome outcomes[8];
  Policy policy = {&(NetworkCalls){judge, reward}, 0, {%s}};
  Player players[] = {{POLICY_PLAYER, 0, 0, &policy}, {SEARCH_PLAYER, 0, 0, &policy, 4},
                      {SEARCH_PLAYER, 0, 0, 0, 4}};
  const int64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  Series series = {1, numbers, 8, 1, INT32_MAX, 1, (int32_t[]){0}, players};
  for (int game = play_series(&state, &series, outcomes); game--;)
    printf("%%d", outcomes[game].ending);
}
"""


def test_facts_with_their_searches_and_features_are_clean(folder):
    game = helpers.game(random_facts.game_of(random_facts.STEPS))
    unit = TranslationUnit(game.program, arena=True)
    source, tables = emit(unit), feature_tables(unit)
    arrays = (f"static const int32_t t{n}[] = {initializer(t)};" for n, t in enumerate(tables))
    pointers = ", ".join(f"(const void *)t{n}" for n in range(len(tables)))
    run = run_sanitized(source + _ARENA_DRIVER % ("\n".join(arrays), pointers), folder)
    assert (run.returncode, run.stderr, run.stdout) == (0, "", "0" * 8)
