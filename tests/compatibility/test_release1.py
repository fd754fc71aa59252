"""Every release plays the games in `release1` as commit 8493c06 did.

That commit wrote `results.json` and the records. If a test fails, mend the code or the bundled
game, and never these files.
"""

import hashlib
import json
from pathlib import Path

import pytest
from cli_support import run
from release_support import result

import ruleengine
from ruleengine.records import make_record, read_record, recorded_game, replay

FIXTURES = Path(__file__).with_name("release1")
RESULTS = json.loads((FIXTURES / "results.json").read_bytes())
COPIES = [name for name in RESULTS if name.startswith("games/")]
RECORDS = sorted(path.name for path in (FIXTURES / "records").iterdir())


def assert_plays_as_released(game, name):
    loaded = {}
    for players, options, seed, expected in RESULTS[name]["played"]:
        setup = players, *options.items()
        if setup not in loaded:
            loaded[setup] = ruleengine.load(game, players=players, options=options)
        assert result(loaded[setup], seed) == expected, (setup, seed)


def test_the_fixtures_are_as_they_were_released():
    files = sorted((p.as_posix(), p) for p in FIXTURES.rglob("[!.]*") if p.is_file())
    content = b"".join(path.read_bytes() for _, path in files)
    assert hashlib.sha256(content).hexdigest()[:16] == "4014a821db1c4711"


@pytest.mark.parametrize("name", RESULTS)
def test_a_released_game_or_variant_plays_the_same_seed_for_seed(name):
    assert_plays_as_released(FIXTURES / name, name)


@pytest.mark.parametrize("name", COPIES)
def test_a_bundled_game_plays_as_its_released_copy(name):
    assert_plays_as_released(Path(name).stem, name)


@pytest.mark.parametrize("name", RESULTS)
def test_random_bots_play_the_same_games(name):
    call = "--games", 40, "--seed", 1, "--engine", "interpreter", "--json"
    found = run("simulate", FIXTURES / name, *call).json
    found["mean_scores"] = [seat["mean_score"] for seat in found["seats"]]
    expected = RESULTS[name]["simulated"]
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("name", RECORDS)
def test_a_released_record_replays_and_can_be_saved_again(name):
    """Some are of the games in `corrected`, which later releases ask other questions in."""
    record = read_record(FIXTURES / "records" / name)
    state = replay(record, recorded_game(record))
    assert state.scores == record["result"]["scores"]
    saved = make_record(state)
    assert replay(saved, recorded_game(saved)).scores == state.scores
