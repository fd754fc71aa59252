"""Tables whose bots are still learning the game."""

from contextlib import closing

import pytest
from native_support import needs_compiler
from opponent_support import HIGHEST, held, is_running, wait_until  # noqa: F401
from web_support import Server, Tables

pytestmark = needs_compiler


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "g.yaml"
    path.write_text(HIGHEST, encoding="utf-8")
    return path


def save(game, table, text):
    edition = table.host.synced()["edition"]
    game.write_text(text, encoding="utf-8")
    if table.host.until(lambda now: now["edition"] != edition or now["host"]["offer"])["host"][
        "offer"
    ]:
        table.choose("replay")


def test_tables_share_a_training_that_ends_with_its_rules_or_the_server(game, held):  # noqa: F811
    with Server(game, folder=game.parent) as server, closing(Tables(server)) as tables:
        table, other = tables.at(server.links["host"]), tables.new(None, "easy")
        assert [seat["bot"] for seat in table.host.table["seats"]] == [None, "hard"]
        assert table.host.table["host"]["setup"]["bots"][:3] == ["easy", "normal", "hard"]
        table.play("A 1, A 1")
        assert other.host.until(lambda now: now["notices"])["notices"] == ["learning"]
        save(game, table, HIGHEST + "# A comment.\n")
        table.play("A 1")
        (first,) = held.started(1)
        assert is_running(first)
        save(game, table, HIGHEST.replace("1..9", "1..8"))
        _, second = held.started(2)
        wait_until(lambda: not is_running(first))
        assert is_running(second)
    wait_until(lambda: not is_running(second) and not held.scratch)


def test_bots_alone_wait_for_their_training(game, held):  # noqa: F811
    server = Server(game, "--bots", "normal@0.1s.1", folder=game.parent)
    with server, closing(Tables(server)) as tables:
        table = tables.at(server.links["host"])
        held.started(1)
        assert table.host.until(lambda now: now["notices"])["notices"] == ["learning_first"]
        assert table.answers() == ""
        held.release()
        assert table.host.until(lambda now: now["seed"])["notices"] == []


def test_without_a_compiler_an_old_default_table_comes_back_and_search_plays(game, monkeypatch):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    monkeypatch.setenv("RULEENGINE_CACHE", str(game.parent / "cache"))
    with Server(game, "--bots", "human,mcts", folder=game.parent) as earlier:
        link = earlier.links["host"].rpartition("/")[2]
    with Server(game, folder=game.parent) as server, closing(Tables(server)) as tables:
        assert server.links["host"].endswith(link)
        for rounds in (2, 3):
            table = tables.new(None, "hard", rounds=rounds)
            table.play("A 1, A 1")
            assert table.host.synced()["notices"] == ["untrained"]
        assert server.log.count("install a C compiler") == 1
