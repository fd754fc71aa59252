"""What the table and the terminal ask of a state, in place of reading its position."""

from helpers import game, play_randomly

import ruleengine
from ruleengine.engine import Story, scenario_chance, scenario_numbers


def test_a_clone_in_another_language_words_its_answers_again():
    state = game(
        "play: [{ask: players.first, answers: {yes: nothing, no: nothing}}]\nscore: 0"
    ).start(1)
    assert [str(action) for action in state.legal_actions(0)] == ["yes", "no"]
    assert [str(action) for action in state.in_language("zh").legal_actions(0)] == ["是", "否"]
    assert [str(action) for action in state.legal_actions(0)] == ["yes", "no"]


def test_a_secret_answer_changes_nothing_that_others_see():
    state = ruleengine.load("goofspiel", players=2).start(1)
    before = state.clone()
    state.apply(0, state.legal_actions(0)[0])
    assert state.is_simultaneous
    assert state.looks_unchanged_since(before)
    assert (state.question(0), state.prompt(0)) == (None, None)
    assert state.prompt(1) == before.view(1)["question"]["prompt"]
    assert state.observe(1) == before.observe(1)
    state.apply(1, state.legal_actions(1)[0])
    assert not state.looks_unchanged_since(before)


def test_a_story_kept_up_to_date_is_the_whole_story():
    story = Story()
    for state in play_randomly(ruleengine.load("goofspiel", players=2).start(1)):
        assert story.lines(state, 0, state.wording(0)) == state.story(0)


def test_a_state_is_written_as_a_scenario_would_give_it():
    rules = """
        state: {pot: 0, player.coins: 2}
        play: ["pot = roll([4])", {ask: players.first, answers: {yes: nothing, no: nothing}}]
        score: pot
    """
    state = game(rules).start(1)
    assert scenario_chance(state) == {"dice": [4], "cards": {}}
    assert scenario_numbers(state) == {"pot": "4", "A.coins": "2", "B.coins": "2"}
