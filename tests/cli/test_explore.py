from cli_support import run


def test_kuhn_poker_has_its_published_figures():
    found = run("explore", "kuhn_poker", "--players", 2, "--json").json
    assert found["terminal_histories"] == 30
    assert found["information_states"] == [6, 6]
    assert found["mean_scores"] == ["1/8", "-1/8"]
    assert "-1/8" in run("explore", "kuhn_poker", "--players", 2).out


def test_depth_gives_only_the_sequences():
    found = run("explore", "tic_tac_toe", "--depth", 3, "--json").json
    assert found == {"sequences": [9, 9 * 8, 9 * 8 * 7]}


def test_a_tree_that_is_too_large_is_refused():
    result = run("explore", "hearts", "--json")
    assert (result.status, result.out) == (1, "")
    assert "too large" in result.err and "--depth" in result.err


def test_a_depth_of_nothing_is_a_wrong_call():
    assert run("explore", "tic_tac_toe", "--depth", 0).status == 2


def test_it_says_that_it_skips_forced_answers_unless_it_counts_them():
    assert "--count-forced" in run("explore", "kuhn_poker", "--depth", 2).err
    assert run("explore", "kuhn_poker", "--depth", 2, "--count-forced").err == ""
