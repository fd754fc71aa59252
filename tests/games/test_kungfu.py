"""Both kung fu games and their variants: scenarios, wording and the check figures."""

import re
from math import sqrt

import pytest
from docs_support import page
from helpers import play_randomly

import ruleengine
from ruleengine.definition import bundled_games, read_game
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.language import check
from ruleengine.verify.scenarios.reading import find_scenarios, read_scenarios
from ruleengine.verify.scenarios.running import run_all

FILES = {name: path for name, path in bundled_games().items() if name.startswith("kungfu_")}
VARIANTS = [name for name, path in FILES.items() if path.parent.name == "variants"]
CLAUSES = {
    "kungfu_king": {f"K{number}" for number in range(1, 23)},
    "kungfu_hedgehog": {f"H{number}" for number in range(1, 18)},
}
EXAMPLES = {"kungfu_king": 10, "kungfu_hedgehog": 9}
MARKED = {
    "kungfu_king": {
        "reading": "K2 K4 K7 K9 K10 K12 K13 K14 K15 K16 K20 K21",
        "stand_in": "K1 K2 K3 K4",
    },
    "kungfu_hedgehog": {
        "reading": "H1 H2 H5 H6 H7 H8 H9 H10 H11 H12 H14 H16 H17",
        "stand_in": "H1 H2 H13",
    },
}

# Means and standard deviations of uniformly random games, from a separate model of the rules.
MODEL_GAMES = 100_000
KING_FIGURES = {
    "score 0": (43.43, 18.8),
    "score 2": (42.90, 18.8),
    "guard_wins": (9.050, 2.22),
    "duels": (7.925, 1.62),
    "focus_rolls": (9.287, 1.47),
    "retirements": (8.423, 2.36),
    "honour_held": (7.382, 2.68),
    "tokens_left": (12.52, 1.66),
}
HEDGEHOG_FIGURES = {
    "score 0": (5.597, 4.75),
    "score 3": (6.234, 4.58),
    "wins 0": (0.234, 0.42),
    "bust": (0.823, 0.38),
    "flips": (15.42, 5.84),
    "techniques_played": (5.676, 3.20),
    "streaks": (0.330, 0.53),
    "rescues": (0.085, 0.29),
}


def rules_lines(name):
    text = FILES[name].read_text(encoding="utf-8").partition("\ntranslations:")[0]
    return [line for line in text.splitlines() if line.strip() and line.strip()[0] != "#"]


@pytest.mark.parametrize("name", FILES)
def test_the_scenarios_pass_and_cover_every_clause_and_example(name):
    scenarios = read_scenarios(*find_scenarios(name))
    assert [str(fault) for _, faults in run_all(scenarios) for fault in faults] == []
    if name in CLAUSES:
        assert {rule for scenario in scenarios for rule in scenario.rules} == CLAUSES[name]
        examples = {int(n) for s in scenarios for n in re.findall(r"^Example (\d+):", s.name)}
        assert examples == set(range(1, EXAMPLES[name] + 1))


@pytest.mark.parametrize("name", MARKED)
def test_every_reading_and_stand_in_is_marked(name):
    text = "\n".join(rules_lines(name))
    for mark, clauses in MARKED[name].items():
        marked = " ".join(re.findall(rf"{mark}: ((?:[KH]\d+,? )+)", text)).replace(",", "")
        assert set(marked.split()) == set(clauses.split())


@pytest.mark.parametrize("folder", ["games", "zh/games"])
@pytest.mark.parametrize("name", CLAUSES)
def test_a_games_page_has_every_clause(name, folder):
    assert set(re.findall(r"\*\*([KH]\d+)", page(f"{folder}/{name}"))) == CLAUSES[name]


def test_each_game_has_two_variants():
    assert sorted(name.split("_")[1] for name in VARIANTS) == ["hedgehog"] * 2 + ["king"] * 2


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_has_no_fault_or_warning(name):
    assert list(check(read_game(name))) == []


@pytest.mark.parametrize("name", FILES)
def test_narration_is_tidy_and_all_translated(name):
    for lang in ("en", "zh-Hans", "zh-Hant"):
        *_, state = play_randomly(ruleengine.load(name, lang=lang).start(seed=1))
        for sentence in state.story(0):
            assert sentence == " ".join(sentence.split())
            assert not re.search(r" [.,:]" if lang == "en" else "[a-z]", sentence), sentence


@pytest.mark.parametrize(
    ("name", "players", "games", "figures"),
    [("kungfu_king", 3, 1500, KING_FIGURES), ("kungfu_hedgehog", 4, 3000, HEDGEHOG_FIGURES)],
)
def test_random_games_agree_with_a_separate_model(name, players, games, figures):
    summary = simulate(
        ruleengine.load(name, players=players), Plan(games, 1, ("random",) * players)
    )
    means = {metric: found["mean"] for metric, found in summary["metrics"].items()}
    means |= summary["endings"]
    for number, seat in enumerate(summary["seats"]):
        means |= {f"score {number}": seat["mean_score"], f"wins {number}": seat["win_share"]}
    z_scores = {
        what: (means[what] - mean) / (deviation * sqrt(1 / games + 1 / MODEL_GAMES))
        for what, (mean, deviation) in figures.items()
    }
    assert max(map(abs, z_scores.values())) < 3.5, z_scores
