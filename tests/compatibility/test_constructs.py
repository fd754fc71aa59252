"""Every release plays the games in `constructs` and `workbook` as the one that stored them did.

They use what the language gained after the first release. `results.json` also has the games
bundled since then. If a test fails, mend the code or the bundled game, and never these files.
"""

import json
from pathlib import Path

import pytest
from cli_support import run
from release_support import result

import ruleengine
from ruleengine.records import make_record, read_record, recorded_game, replay

FIXTURES = Path(__file__).with_name("constructs")
WORKBOOK = Path(__file__).with_name("workbook")
RESULTS = json.loads((FIXTURES / "results.json").read_bytes())


@pytest.mark.parametrize("name", RESULTS)
def test_a_seed_gives_the_same_game(name):
    game = ruleengine.load(FIXTURES / name if name.endswith(".yaml") else name)
    assert {seed: result(game, int(seed)) for seed in RESULTS[name]} == RESULTS[name]


def test_every_stored_or_bundled_game_has_results():
    first_release = Path(__file__).with_name("release1") / "games"
    bundled = {path.stem for path in (Path(__file__).parents[2] / "games").glob("*.yaml")}
    later = bundled - {path.stem for path in first_release.glob("*.yaml")}
    assert set(RESULTS) == later | {path.name for path in FIXTURES.glob("*.yaml")}


@pytest.mark.parametrize("name", ["battlers", "facts", "sets", "wide_numbers"])
def test_stored_scenarios_pass(name):
    (tested,) = run("test", FIXTURES / f"{name}.yaml", "--json").json["games"]
    assert [scenario["ok"] for scenario in tested["scenarios"]] == [True]


def test_a_variant_adds_and_removes_sections_of_the_rulebook():
    book = run("rules", FIXTURES / "maps_storms.yaml").out
    assert book.index("Walk to the next land") < book.rindex("The dale is flooded.")
    assert "You rest if" not in book


def test_a_record_keeps_its_rulebook():
    record = read_record(FIXTURES / "maps_storms.json")
    state = replay(record, recorded_game(record))
    # Each has 5 gold from the fen and 1 from the flooded dale, and cards worth 4.
    assert state.scores == [5 + 1 + 4] * 2
    assert make_record(state)["rulebook"] == record["rulebook"]


@pytest.mark.parametrize(("lang", "kite"), [("en", "Kite"), ("zh-Hant", "風箏")])
def test_a_workbook_from_new_plays_as_its_base_game_in_each_language(lang, kite):
    mine, base = (ruleengine.load(WORKBOOK / f"{n}.yaml", lang=lang) for n in ("mine", "market"))
    assert result(mine, 11) == result(base, 11)
    assert kite in run("rules", WORKBOOK / "mine.yaml", "--technical", "--lang", lang).out
