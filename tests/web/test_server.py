"""Play, secrets and refusals, at one real server."""

import asyncio
import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from cli_support import run
from starlette.responses import PlainTextResponse
from web_support import ENVOYS, Page, Server, Tables, fetch, line_of
from websockets.exceptions import ConnectionClosed, InvalidStatus

import ruleengine
from ruleengine.records import make_record
from ruleengine.web.routes.origin_check import OriginCheck

ROUND = "A 0, B 0, A boast, B wait"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "envoys.yaml"
    path.write_text(ENVOYS, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def server(game):
    flags = ["--bots", "human", "--allow-host", "table.test"]
    with Server(game, *flags, folder=game.parent / "tables") as running:
        yield running


@pytest.fixture
def tables(server):
    with contextlib.closing(Tables(server)) as opened:
        yield opened


def hands(game, seed):
    state = ruleengine.load(game).start(seed)
    return [state.view(s)["zones"][f"{'AB'[s]}.hand"]["pieces"][0]["id"] for s in (0, 1)]


def test_a_whole_game_ends_with_its_seed_and_a_record_that_replays(tables, tmp_path):
    table = tables.new(seed=987654321987, rounds=1)
    table.play("A 0, B 0, A boast")
    for page in (table.page(0), table.page(1), table.host):
        assert "987654321987" not in "".join(page.wire)
    assert fetch(f"{table.page(1).url}/record").status_code == 403
    table.play("B wait")
    end = table.page(1).table
    assert (end["seed"], end["scene"]["result"]["winners"]) == ("987654321987", [0])
    (tmp_path / "game.json").write_bytes(fetch(f"{table.page(1).url}/record").content)
    assert run("replay", tmp_path / "game.json", "--json").json["scores"] == [1, 0]


def test_each_seat_gets_its_own_story_and_its_own_cards(tables, game):
    table, state = tables.new(), ruleengine.load(game).start(1)
    pages = {0: table.page(0), 1: table.page(1), None: table.page("watch")}
    for move in "B 1, A 0, B south, A gamble, B boast, A 2, A north".split(", "):  # noqa: SIM905
        table.play(move)
        state.apply("AB".index(move[0]), move[2:])
        assert {s: p.story for s, p in pages.items()} == {s: state.story(s) for s in pages}
    mine, yours = hands(game, 1)
    cards = ["amber", "beryl", "coral", "garnet", "jasper"]
    seen = [[c for c in cards if c in "".join(page.wire)] for page in (*pages.values(), table.host)]
    assert seen == [[mine], [yours], [], []]
    table.everything()
    assert all(card in table.host.wire[-2] for card in cards)


@pytest.mark.parametrize("order", ["{B}, A 1, A north", "A 1, A north, {B}", "A 1, {B}, A north"])
def test_games_that_differ_only_in_secrets_send_the_same_bytes(tables, game, order):
    """The seed, B's card, the deck, B's choices and the number of B's questions all differ."""
    seeds = {tuple(hands(game, seed)): seed for seed in range(1, 12)}
    twins = next((seeds[x], seeds[y]) for x in seeds for y in seeds if x[0] == y[0] and x != y)
    wires = []
    for seed, errands in zip(twins, ("B 0", "B 3, B north, B south, B north"), strict=True):
        table = tables.new(seed=seed)
        pages = [table.page(0), table.page("watch"), table.page("screen"), table.host]
        table.play(f"{order.format(B=errands)}, A boast, B wait")
        with contextlib.closing(Page(pages[0].url)) as refreshed:
            views = [[m for m in p.wire if '"refused"' not in m] for p in (*pages, refreshed)]
        own = {"table": 0, "links": 0, "tables": 0, "stamp": 0, "same_deal": 0}
        views[3] = [{**m, "host": {**m["host"], **own}} for m in map(json.loads, views[3])]
        wires.append([*views, table.page(1).wire])
    assert wires[0][:-1] == wires[1][:-1]
    assert wires[0][-1] != wires[1][-1]


def test_secret_dispatches_in_a_bundled_game_change_nothing_on_the_wire(tables):
    record = make_record(ruleengine.load("kungfu_king", players=2).start(5))
    wires, chosen = [], []
    for pick, seed in ((0, 5), (-1, 6)):
        table = tables.open({**record, "seed": seed})
        mine, other = table.page(0), table.page(1)
        while other.table["ask"]:
            other.answer(other.keys[pick])
        mine.answer()
        wires.append(mine.wire)
        chosen.append(table.answers())
    assert wires[0] == wires[1]
    assert chosen[0] != chosen[1]


def test_each_viewer_has_a_language_and_the_rules_in_it(tables):
    table = tables.new()
    table.play("A 0, B 0")
    english = table.page(0)
    with contextlib.closing(Page(english.url, "zh")) as chinese:
        for page, title, label in ((chinese, "使节", "等待"), (english, "Envoys", "wait")):
            first = page.synced()["scene"]["answers"][0]
            assert (page.table["title"], first["label"], first["key"]) == (title, label, "wait")
        chinese.do("lang", lang="en")
        assert (chinese.table["scene"], chinese.story) == (english.table["scene"], english.story)
    assert fetch(f"{english.url}/rules?lang=zh").json()["title"] == "使节"


def test_a_name_is_text_and_reaches_the_others(tables):
    table, name = tables.new(), "<b>{0}</b> 李"
    table.page(0).do("name", seat=0, name=name)
    table.play(ROUND)
    assert table.page(1).table["seats"][0]["name"] == name
    assert f"{name} chooses “boast”." in table.page(1).story


def test_a_shared_screen_plays_for_each_person_and_sees_no_bot_s_hand(tables):
    screen = tables.new(None, None, "random").page("screen")
    first_round = screen.table["together"]
    assert screen.ask("look", seat=2)["reason"] == "forbidden"
    for seat, key in ((1, "0"), (0, "0"), (0, "wait"), (1, "wait")):
        screen.do("look", seat=seat)
        screen.answer(key)
    assert screen.until(lambda table: table["together"])["together"] != first_round
    assert screen.table["secrets"]


def test_two_answers_at_once_both_count_and_a_double_click_counts_once(tables):
    table = tables.new()
    pages = [table.page(0), table.page(1)]
    for page in pages * 2:
        page.post("answer", ask=page.table["ask"], key="0")
    for page in pages:
        assert [page.reply().get("reason") for _ in range(2)] == [None, "stale"]
    assert sorted(table.answers().split(", ")) == ["A 0", "B 0"]


def test_a_double_click_does_not_answer_the_next_question_of_the_same_kind(tables):
    table = tables.new()
    table.play("A 2")
    with contextlib.closing(Page(table.page(0).url)) as second_tab:
        pages = [table.page(0), second_tab]
        for page in pages:
            page.post("answer", ask=page.table["ask"], key="north")
        assert sorted(page.reply()["type"] for page in pages) == ["ok", "refused"]
    assert table.answers() == "A 2, A north"


REFUSED = [
    (0, "", "malformed"),
    (0, "{", "malformed"),
    (0, "[" * 9000, "malformed"),
    (0, b"{}", "malformed"),
    (0, {"type": ["answer"]}, "malformed"),
    (0, {"type": "answer", "ask": "0.0.0"}, "malformed"),
    (0, {"type": "answer", "ask": "0.0.0", "key": 0}, "malformed"),
    (0, {"type": "answer", "ask": "0.0.0", "key": "0", "seat": 1}, "malformed"),
    (0, {"type": "answer", "ask": "0.0.0", "key": "0", "id": "x"}, "malformed"),
    (0, {"type": "answer", "ask": "0.0.0", "key": "0" * 20_000}, "too_large"),
    (0, {"type": "answer", "ask": "0.0.0", "key": "4"}, "illegal"),
    (0, {"type": "answer", "ask": "0.1.0", "key": "0"}, "stale"),
    (0, {"type": "look", "seat": 1}, "forbidden"),
    (0, {"type": "name", "seat": 1, "name": "x"}, "forbidden"),
    (0, {"type": "name", "seat": False, "name": "x"}, "malformed"),
    (0, {"type": "name", "seat": 0, "name": "x" * 41}, "invalid"),
    (0, {"type": "name", "seat": 0, "name": "\x1b[2J"}, "invalid"),
    (0, {"type": "name", "seat": 0, "name": "\ud800"}, "invalid"),
    (0, {"type": "lang", "lang": "{}"}, "invalid"),
    (0, {"type": "again", "id": 10**30}, "forbidden"),
    ("watch", {"type": "answer", "ask": "0.0.0", "key": "0"}, "forbidden"),
    ("screen", {"type": "answer", "ask": "0.0.0", "key": "0"}, "forbidden"),
    ("screen", {"type": "look", "everything": True}, "forbidden"),
    ("screen", {"type": "look", "seat": -1}, "invalid"),
    ("screen", {"type": "branch", "at": 0}, "forbidden"),
    ("host", {"type": "look", "at": 0}, "forbidden"),
    ("host", {"type": "branch", "at": -1}, "invalid"),
    ("host", {"type": "restore", "kept": 10**30}, "invalid"),
    ("host", {"type": "close", "table": 10**30}, "invalid"),
    ("host", {"type": "seat", "seat": 2, "bot": "random"}, "invalid"),
    ("host", {"type": "seat", "seat": 0, "bot": "clever"}, "invalid"),
    ("host", {"type": "seat", "seat": 0, "bot": "\ud800"}, "invalid"),
    ("host", {"type": "new", "seats": []}, "invalid"),
    ("host", {"type": "new", "seats": [1, 2]}, "malformed"),
    ("host", {"type": "new", "seats": [{}, {}], "options": {"rounds": 99}}, "invalid"),
    ("host", {"type": "new", "seats": [{}, {}], "options": {"rounds": []}}, "malformed"),
]


def test_a_bad_message_is_refused_and_changes_nothing(tables):
    table = tables.new()
    pages = [table.page(who) for who in (0, 1, "watch", "screen", "host")]
    assert pages[0].table["ask"] == "0.0.0"
    for who, message, reason in REFUSED:
        table.page(who).socket.send(json.dumps(message) if isinstance(message, dict) else message)
        reply = table.page(who).reply()
        assert (reply["type"], reply["reason"]) == ("refused", reason), message
    for page in pages:
        page.synced()
        assert sum('"type":"table"' in message for message in page.wire) == 1
    assert table.answers() == ""
    table.play("A 0")


def test_an_enormous_message_closes_only_its_own_connection(tables):
    table = tables.new()
    with contextlib.closing(Page(table.page(0).url)) as page, pytest.raises(ConnectionClosed):
        page.socket.send("x" * 2_000_000)
        page.receive()
    table.play("A 0")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9", "origin": "http://localhost:9"}, 200),
        ({"host": "table.test", "origin": "https://table.test"}, 200),
        ({"host": "other.test"}, 403),
        ({"host": "localhost.other.test"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_a_request_must_name_this_server_and_come_from_its_page(server, headers, status):
    response = fetch(server.links["watch"], headers=headers)
    assert response.status_code == status
    assert "default-src 'self'" in response.headers["content-security-policy"]


def test_a_server_for_other_devices_answers_to_addresses_but_not_to_strange_names():
    async def status(host):
        guard = OriginCheck(PlainTextResponse("in"), ["0.0.0.0"], is_shared=True)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(guard)) as client:
            return (await client.get("http://localhost/", headers={"host": host})).status_code

    hosts = ["192.0.2.1:8642", "[2001:db8::1]:8642", "other.test", "192.0.2.1.other.test"]
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one.
        assert list(thread.map(asyncio.run, map(status, hosts))) == [200, 200, 403, 403]


def test_a_socket_is_checked_in_the_same_way(server):
    link = server.links["watch"]
    Page(link, origin=server.url("")).close()
    with pytest.raises(InvalidStatus, match="403"):
        Page(link, origin="http://other.test")
    own = socket.create_connection(("127.0.0.1", server.links["port"]))
    with own, pytest.raises(InvalidStatus, match="403"):
        Page(link.replace("127.0.0.1", "other.test"), sock=own)


def test_only_a_link_opens_a_table_and_only_the_host_s_has_its_tools(server, tables):
    table = tables.new()
    links = [table.links[role] for role in ("host", "screen", "watch")] + table.links["seats"]
    assert len(set(links)) == 5 and all(len(link) >= len("/t/") + 22 for link in links)
    for who in (0, "screen", "watch"):
        page = table.page(who)
        assert not any(link in page.wire[0] for link in links)
        assert fetch(f"{page.url}/scenario").status_code == 403
        assert fetch(f"{page.url}/open", "POST").status_code == 403
    assert fetch(table.host.url[:-1]).status_code == 404
    assert "/t/" not in fetch(server.url("/")).text
    with pytest.raises(ConnectionClosed, match="4404"):
        Page(table.host.url[:-1])


def test_a_rule_that_fails_in_play_is_shown_and_loses_nothing(tables):
    table = tables.new(seed=987654321987)
    table.play("A 0, B 0")
    page = table.page(0)
    assert page.ask("answer", ask=page.table["ask"], key="blunder")["reason"] == "rule_fault"
    for viewer in (page, table.host):
        assert viewer.synced()["notices"] == ["rule_fault"]
        assert "987654321987" not in "".join(viewer.wire)
        assert "p.gold" not in "".join(viewer.wire)
    assert table.everything()["fault"]["line"] == line_of("blunder")
    assert "987654321987" not in tables.server.log
    table.play("A boast")
    assert (table.answers(), page.table["notices"]) == ("A 0, B 0, A boast", [])


def test_the_host_steps_back_alone_and_branches_for_everyone(tables):
    table = tables.new()
    table.play(ROUND)
    seat, now = table.page(0), table.page(0).table
    past = table.everything(at=2, seat=0)
    assert (past["at"], past["length"], table.host.table["ask"]) == (2, 4, None)
    assert [move["label"] for move in past["moves"]] == ["0", "0", "boast", "wait"]
    assert [(rule["seat"], rule["line"]) for rule in past["rules"]] == [(0, line_of("  ask: p"))]
    assert "A chooses “boast”." in set(seat.story) - set(table.host.story)
    assert seat.synced() is now
    table.host.do("branch", at=0)
    assert seat.ask("answer", ask="0.0.0", key="0")["reason"] == "stale"
    assert seat.table["why"] == "branch"
    table.play("B 1")
    assert table.host.table["host"]["everything"]["at"] == 1
    assert (table.answers(), table.answers(kept=1)) == ("B 1", ROUND)
    table.host.do("restore", kept=1)
    assert (table.answers(), table.answers(kept=2)) == (ROUND, "B 1")
    assert seat.synced()["scene"] == now["scene"]
    table.host.do("again")
    assert (table.answers(), table.answers(kept=3)) == ("", ROUND)
    assert table.host.table["seed"] != "1"


def test_a_closed_table_leaves_its_record(tables):
    table, other = tables.new(), tables.new()
    table.play(ROUND)
    number = table.host.table["host"]["table"]
    file = other.host.do("close", table=number)["file"]
    assert run("replay", file, "--json").json["decisions"] == 4
    assert number not in [entry["id"] for entry in other.host.table["host"]["tables"]]
    with pytest.raises(ConnectionClosed, match="4404"):
        table.page(0).receive()


def test_saved_positions_pass_as_scenarios_and_fail_when_the_rules_change(tables, game):
    table = tables.new(rounds=1)
    table.play("A 1, B 0, A south, A gamble, B boast")
    file = game.parent / "scenarios" / game.name
    assert table.host.do("scenario", name="Midway", at=1)["file"] == str(file)
    mine = "# Mine.\nscenarios:\n    Old: {script: [asked: [A, B]]}  # Too.\nplayers: 2"
    assert run("test", game).status == 0
    file.write_text(mine, encoding="utf-8")
    for at, name in enumerate(["no", "使节: #1", "12", "x" * 150, "'", ""]):
        table.host.do("scenario", name=name, at=at)
    assert table.host.ask("scenario", name="Old")["reason"] == "invalid"
    written = file.read_text(encoding="utf-8")
    assert all(line in written for line in mine.splitlines())
    assert [s["ok"] for s in run("test", game, "--json").json["games"][0]["scenarios"]] == [
        True
    ] * 7
    changed = game.with_name("changed.yaml")
    changed.write_text(ENVOYS.replace("p.gold += 1", "p.gold += 2"), encoding="utf-8")
    file.with_name(changed.name).write_bytes(fetch(f"{table.host.url}/scenario").content)
    assert "0 scenarios passed, 1 failed" in run("test", changed).out


def test_an_opened_record_keeps_its_own_rules_until_told_to_follow(tables, game):
    state = ruleengine.load(game).start(1)
    for seat, key in ((0, "0"), (1, "0"), (0, "boast")):
        state.apply(seat, key)
    record = json.dumps(make_record(state)).replace("p.gold += 1", "p.gold += 90210")
    table = tables.open(record.encode())
    assert not table.host.table["host"]["follows"]
    assert table.gold() == [90210, 0]
    assert "90210" in fetch(f"{table.host.url}/rules").text
    table.host.do("follow")
    table.choose("replay")
    assert table.gold() == [1, 0]
    assert "90210" not in fetch(f"{table.host.url}/rules").text


def test_a_lone_surrogate_in_a_record_is_replaced_and_a_huge_seed_is_kept(tables, game):
    record = make_record(ruleengine.load(game).start(10**30))
    table = tables.open({**record, "rules": {**record["rules"], "name": "odd \ud800"}})
    table.everything()
    assert (table.host.table["title"], table.host.table["seed"]) == ("odd \ufffd", str(10**30))
    assert tables.upload({**record, "\ud800": 1}).status_code == 400


def test_neither_a_record_nor_a_page_can_run_python(tables, game, tmp_path):
    marker, bot = tmp_path / "ran", f"{tmp_path / 'bot.py'}:Bot"
    (tmp_path / "bot.py").write_text(f"open({str(marker)!r}, 'w').close()", encoding="utf-8")
    table = tables.open(make_record(ruleengine.load(game).start(1), [bot, f"never:wait+{bot}"]))
    assert [seat["bot"] for seat in table.host.table["seats"]] == [None, None]
    assert table.host.ask("seat", seat=0, bot=bot)["reason"] == "invalid"
    assert table.host.ask("new", seats=[{}, {"bot": bot}])["reason"] == "invalid"
    assert not marker.exists()


def test_a_faulty_record_is_refused_with_the_reason(tables, game):
    record = make_record(ruleengine.load(game).start(1))
    for content, words in (
        (b"\xff", "not a record"),
        (b" " * 10_000_001, "at most"),
        ({**record, "format": 99}, "format 99"),
        ({**record, "players": 7}, "damaged"),
        ({**record, "rules": {"format": 1}}, "error"),
        ({**record, "answers": [{"seat": 0, "question": "x", "answer": "0"}]}, "its own rules"),
    ):
        response = tables.upload(content)
        assert response.is_client_error and words in response.json()["message"]


def test_a_wrong_call_says_why(server, game, tmp_path):
    (tmp_path / "envoys.tables").write_text("not a database, but somebody's " * 9, encoding="utf-8")
    fresh = ["--tables", tmp_path / "fresh"]
    for flags, words in (
        (["--tables", server.folder], "another server is using it"),
        (["--tables", tmp_path], "it belongs to another program"),
        ([*fresh, "--port", server.links["port"]], "cannot listen"),
        ([*fresh, "--port", 65536], "expected a port"),
        ([*fresh, "--bots", "clever"], "no bot `clever`"),
    ):
        result = run("serve", game, *flags)
        assert result.status == 2 and words in result.err
