"""Variants can reach the kung fu games' steps by id, and keep working when more steps get one."""

from release_support import result

import ruleengine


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
