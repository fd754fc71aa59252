"""Variants can reach the bundled games' steps by id, and keep working as those files change."""

import shutil
from pathlib import Path

from release_support import result

import ruleengine

RELEASED = Path(__file__).parents[1] / "compatibility" / "release1" / "games"


def variant(tmp_path, text, name="mine.yaml", base="kungfu_hedgehog"):
    (tmp_path / name).write_text(f"extends: {base}\n{text}", "utf-8")
    return ruleengine.load(tmp_path / name)


def test_an_expansion_can_act_on_the_flip_without_copying_its_phase(tmp_path):
    text = "add: {metrics: {wolves: 0, sheep_days: 0}}\n"
    text += "steps: {flip: {after: [wolves += 1 if c != meadow, sheep_days += 1 if c == meadow]}}"
    metrics = result(variant(tmp_path, text), 1)[-1]
    assert metrics["wolves"] + metrics["sheep_days"] == metrics["flips"] > 0


def test_a_variants_own_step_takes_an_id_over_from_its_base(tmp_path):
    text = "add: {metrics: {n: 0}}\nsteps: {shuffle_deck: {after: {id: flip, do: n += 1}}}"
    assert result(variant(tmp_path, text), 1)[-1]["n"] == 1
    later = variant(tmp_path, "steps: {flip: {replace: n += 5}}", "later.yaml", "mine.yaml")
    *_, metrics = result(later, 1)
    assert metrics["n"] == 5 and metrics["flips"] > 0


def test_a_translation_of_a_name_as_it_reads_applies_though_the_name_holds_a_value(tmp_path):
    variant(tmp_path, "translations: {de: {Scout (1): Späher (1)}}")
    game = ruleengine.load(tmp_path / "mine.yaml", lang="de")
    (cards,) = (table for table in game.program.tables if table.name == "card")
    assert cards.labels[cards.ids.index("scout")].plain("de") == "Späher (1)"


def test_a_variant_with_its_own_copy_of_the_released_card_list_plays_the_same(tmp_path):
    shutil.copy(RELEASED / "wreckers_cove.csv", tmp_path)
    mine = variant(tmp_path, "pieces: {card: {from: wreckers_cove.csv}}", base="wreckers_cove")
    assert result(mine, 1) == result(ruleengine.load(RELEASED / "wreckers_cove.yaml"), 1)


def test_a_new_default_worth_leaves_the_cards_that_have_their_own(tmp_path):
    text = "pieces: {card: {fields: {worth: 2}}}"
    now = variant(tmp_path, text, base="wreckers_cove")
    then = variant(tmp_path, text, "then.yaml", RELEASED / "wreckers_cove.yaml")
    assert [result(now, seed) for seed in range(3)] == [result(then, seed) for seed in range(3)]


def test_a_variant_with_its_own_rules_may_give_a_column_another_type(tmp_path):
    (tmp_path / "base.yaml").write_text(
        "format: 1\nname: Base\nplayers: 1\nzones: {deck: card}\nplay: nothing\n"
        "pieces: {card: {rows: [{id: x, might: 1}]}}\n"
        "functions: {worth(c): c.might}\nscore: sum(worth(c) for c in deck)\n",
        "utf-8",
    )
    (tmp_path / "cards.csv").write_text("id,might\na,weak\nb,strong\n", "utf-8")
    text = "pieces: {card: {from: cards.csv}}\nfunctions: {worth: 5 if c.might == strong else 1}"
    assert variant(tmp_path, text, base="base.yaml").start(1).scores == [5 + 1]
