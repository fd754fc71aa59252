from cli_support import run

from ruleengine.definition import bundled_games


def test_every_bundled_game_is_listed_with_its_players_and_a_description():
    games = {game["game"]: game for game in run("list", "--json").json["games"]}
    assert list(games) == list(bundled_games())
    assert games["kungfu_hedgehog"]["players"] == [2, 3, 4, 5, 6]
    assert all(game["about"] for game in games.values())
    for name, path in bundled_games().items():
        assert (games[name]["extends"] in games) == (path.parent.name == "variants")


def test_players_narrows_the_list_and_lang_translates_it():
    result = run("list", "--players", 6, "--lang", "zh-Hant")
    row = next(line for line in result.out.splitlines() if line.startswith("kungfu_hedgehog "))
    assert result.status == 0
    assert "2-6" in row and "功夫刺蝟" in row
    assert "tic_tac_toe" not in result.out
