import re
from functools import partial

import helpers
import pytest
from msgspec.structs import replace
from native_support import FUZZ, needs_compiler, play_in_step, source_of

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.engine import Game, RuleFault, derive
from ruleengine.lab.playing.batches import Batches, processes
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native.engines import native_game
from ruleengine.native.game import FAULTED, OUT_OF_ROOM, NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

pytestmark = needs_compiler

LONG_GAMES = ("backgammon", "chess")
"""A random game of these takes the interpreter a second or more."""
RANKED = "\nendings: {over: {rank: [most: score(p)]}}"


def results(game, plan, jobs=1):
    """Each game's outcome and number of answers, as the lab gets them."""
    work = partial(play, Match(plan.bots, plan.seed), plan.engine)
    with processes(jobs) as workers:
        for batch in Batches(game, work, workers).over(range(plan.games)):
            yield from ((played.outcome, played.answers) for played in batch)


def plan(game, games, engine, seed=1):
    return Plan(games, seed, ("random",) * game.players, engine=engine)


def summary(game, games, engine, jobs=1, seed=1):
    found = simulate(game, plan(game, games, engine, seed), jobs)
    assert (found.pop("engine"), found.pop("seconds") > 0) == (engine, True)
    return found


@pytest.mark.parametrize("name", bundled_games())
def test_a_bundled_game_is_the_same_after_every_answer(name, monkeypatch):
    if name in ("kungfu_king", "hearts"):
        monkeypatch.delenv("RULEENGINE_CFLAGS")  # These two try the build that users get.
    few, some, many = (1, 1, 30) if name in LONG_GAMES and not FUZZ else (3, 20, 300)
    game = ruleengine.load(name)
    native = native_game(game.program, "native")
    stepped = [play_in_step(game, native, derive(1, number)) for number in range(few)]
    assert None not in stepped and list(results(game, plan(game, few, "native"))) == stepped
    whole_games = native_game(game.program, "native", playouts=True)
    assert Playouts(whole_games, 1, range(many)).unfinished() == []
    assert summary(game, some, "native") == summary(game, some, "interpreter")


def test_pieces_picked_out_by_a_printed_field():
    game = helpers.game("""
        pieces:
          tile:
            rows: [{id: a, size: 0}, {id: b, size: 2, copies: 3}, {id: c, size: 3}, {id: d, size: 0}]
        zones: {bag: tile}
        state: {x: 0}
        play:
          for: n in [-1, 0, 1, 2, 3, 4, 99]
          do: x = x * 10 + count(t in tiles if t.size == n and t in bag)
        score: x
        endings: {over: {rank: [most: x]}}
    """)  # noqa: E501
    assert summary(game, 1, "native")["seats"][0]["mean_score"] == 203100


def test_a_search_for_the_nearest_value_on_one_side_of_a_bound():
    game = helpers.game("""
        state:
          sizes: [9, 2, 5, 7, 5, 4]
        functions:
          above(bound): min(n for n in sizes if n >= bound) or 0
          below(bound): max(n for n in sizes if n <= bound) or 0
        play: nothing
        score: above(5) * 100000 + above(3) * 10000 + above(10) * 1000
          + below(5) * 100 + below(8) * 10 + below(1)
        endings: {over: {rank: [most: score(p)]}}
    """)
    assert summary(game, 1, "native")["seats"][0]["mean_score"] == 540570


@pytest.mark.parametrize("seed", [-5, 2**70 + 3])
def test_any_whole_number_is_a_seed(seed):
    game = ruleengine.load("kuhn_poker")
    assert summary(game, 30, "native", seed=seed) == summary(game, 30, "interpreter", seed=seed)


def test_jobs_change_neither_the_summary_nor_the_rows():
    game = ruleengine.load("kuhn_poker")
    assert summary(game, 5000, "native", jobs=2) == summary(game, 5000, "interpreter")
    rows = list(results(game, plan(game, 200, "native"), jobs=2))
    assert rows == list(results(game, plan(game, 200, "interpreter")))


def test_sums_of_the_largest_scores_are_exact():
    game = helpers.game(
        "state: {player.x: 0}\nplay: p.x = roll([-2147483647, 2147483647, 5]) for p in players\n"
        "score: p.x" + RANKED
    )
    assert summary(game, 500, "native") == summary(game, 500, "interpreter")


def test_a_fault_is_told_in_the_same_words_by_both_engines_and_any_jobs():
    game = helpers.game("state: {x: 0}\nplay: x = 6 // (roll(30) - 1)\nscore: x" + RANKED)
    messages = set()
    for engine, jobs in (("interpreter", 1), ("native", 1), ("native", 2)):
        with pytest.raises(RuleFault, match=r"test.yaml:2:\d+: error: this divides by z") as caught:
            summary(game, 500, engine, jobs)
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("{while: x == 0, do: nothing}", "goes on and on"),
        ("{while: x == 0, do: {ask: players.first, then: nothing}}", "has not ended after"),
        ("x = deeper(x)", "nested more than"),
        ("x = count((x..15000) + (x..15000))", "longer than the limit"),
    ],
)
def test_a_limit_is_a_fault_in_c_too(steps, message):
    functions = "functions: {deeper(n): [return 0 if n < 0, return 1 + deeper(n + 1)]}"
    game = helpers.game(f"state: {{x: 0}}\n{functions}\nplay:\n  - {steps}\nscore: x" + RANKED)
    with pytest.raises(RuleFault, match=message):
        summary(game, 1, "native")


@pytest.mark.parametrize(
    "steps",
    [
        "{repeat: 300, do: log += 1}",
        "dive(95)",
        "{together: p in players, do: {repeat: 40, do: p.x += 1}}",
    ],
)
def test_a_game_that_outgrows_its_room_gets_more(steps):
    game = helpers.game(
        "state: {log: [0], player.x: 0}\n"
        "functions: {dive(n): [let way = n..30, dive(n - 1) if n > 0, 'log = take(way, 9)']}\n"
        f"play:\n  - {steps}\nscore: count(log) + p.x" + RANKED
    )
    native = native_game(game.program, "native")
    assert native.start(1)[1] == OUT_OF_ROOM
    played = Playouts(native, 1, range(2))
    assert list(played.results()) == list(results(game, plan(game, 2, "interpreter")))


def test_a_game_that_would_exhaust_the_c_stack_is_left_to_the_interpreter():
    game = helpers.game(
        "state: {x: 0}\n"
        "functions: {wide(n): [let all = 1..15000, return 0 if n == 0, "
        "'return all[n] + wide(n - 1)']}\n"
        "play: x = wide(90)\nscore: x" + RANKED
    )
    found = summary(game, 1, "native")
    assert found["seats"][0]["mean_score"] == sum(range(91))


def test_a_sweep_of_a_number_compiles_once():
    text = """
        options: {goal: {default: 3, min: 1, max: 50}}
        state: {x: 0}
        play: x = sum(1..goal)
        score: x
        endings: {over: {rank: [most: score(p)]}}
    """
    games = [helpers.game(text, options={"goal": goal}) for goal in (3, 40)]
    assert source_of(games[0]) == source_of(games[1])
    assert [summary(game, 1, "native")["seats"][0]["mean_score"] for game in games] == [6, 820]


def test_no_text_of_a_game_reaches_the_c():
    text = """
        name: 'WORD */ #error "x"'
        options: {WORD_size: 2}
        enums: {WORD_hue: [WORD_red, WORD_blue]}
        pieces: {WORD_card: {rows: [{id: WORD_ace, text: WORD, WORD_value: 1}, {id: WORD_two, WORD_value: 2}]}}
        zones: {WORD_deck: WORD_card}
        state: {WORD_pot: 0, WORD_trump: WORD_red}
        functions: {WORD_twice(WORD_n): WORD_n * WORD_size}
        phases:
          WORD_turn:
            - shuffle(WORD_deck); WORD_pot = WORD_twice(roll(6)) + WORD_deck.top.WORD_value
            - {ask: players.first, prompt: WORD, answers: {WORD_yes: say("WORD"), WORD_no: nothing}}
        play: WORD_turn
        endings: {WORD_over: {rank: [most: WORD_pot]}}
        metrics: {WORD_metric: WORD_pot}
        invariants: {WORD stays: WORD_pot >= 0}
    """  # noqa: E501
    first, second = (source_of(helpers.game(text.replace("WORD", w))) for w in ("zebra", "斑马"))
    assert "zebra" not in first and second.isascii()
    # Streams of chance are keyed by the digests of their names.
    assert len({re.sub(r"STREAM_KEYS\[\] = .*", "", source) for source in (first, second)}) == 1


def test_an_index_out_of_range_is_caught_even_if_the_language_lets_it_through():
    game = helpers.game(
        "options: {pick: 0}\npieces: {card: {every: {rank: 1..2}}, pawn: {}}\n"
        "zones: {deck: card, box: pawn}\nstate: {x: 0}\nplay: x = deck.top.rank\nscore: x" + RANKED
    )
    program = game.program
    main = program.routines[program.main]
    place, wild = main.origin, ex.Const(1_000_000)
    reads = [
        ex.Load(0, wild, wild.type),
        ex.Lookup(0, wild, wild.type),
        ex.Face(wild, 0),
        ex.Where(wild, 0),
    ]
    reads += [ex.Top(wild, 0), ex.Length(ex.Contents(wild, 0))]
    steps = [
        ins.Store(place, 0, ex.Const(0), ex.Const(1)),
        *(ins.Store(place, 0, ex.Const(0), read) for read in reads),
        ins.Store(place, 0, ex.Const(-1), ex.Const(1)),
        ins.Move(place, wild, ex.Const(0)),
        ins.Move(place, ex.Const(0), wild),
        ins.Move(place, ex.Const(0), ex.Const(1)),
        ins.Shuffle(place, wild),
    ]
    nobody, zeros = (ex.Const(items, wild.type.listed) for items in ((), (0, 0)))
    end = ins.End(place, 0, nobody, zeros, None, ())
    code = [ins.Switch(place, ex.Option(0, wild.type), tuple(range(1, 2 * len(steps), 2)))]
    code += [part for step in steps for part in (step, end)]
    routines = list(program.routines)
    routines[program.main] = replace(main, code=tuple(code))
    damaged = replace(program, routines=tuple(routines))
    faulted = [
        NativeGame(replace(damaged, option_values=(pick,))).start(1)[1] == FAULTED
        for pick in range(len(steps) + 1)
    ]
    assert faulted == [False] + [True] * len(steps)


def test_a_watched_game_stays_on_the_interpreter():
    game = Game(ruleengine.load("kuhn_poker").program, watcher=lambda pc, closure: closure)
    assert simulate(game, plan(game, 5, "native"))["engine"] == "interpreter"
