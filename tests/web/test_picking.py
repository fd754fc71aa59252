"""Picking several things at the web table: over the socket, and then in Chromium."""

import contextlib

import pytest
from browser_support import Person, needs_chromium
from playwright.sync_api import expect
from web_support import Page, Server, Tables

MARKET = """\
format: 1
name: Market
players: 2
enums:
  stall: [fish, fruit, cloth]
pieces:
  card: {rows: [{id: amber}, {id: beryl}, {id: coral}, {id: copper, copies: 3}]}
  porter: {per: player, rows: [{id: ann}, {id: bo}]}
  stock: {every: {value: 1..9}}
zones:
  deck: {holds: stock, seen_by: nobody}
  player.drawn: {holds: stock, seen_by: owner}
  player.crew: porter
  hand: card
  discard: card
state:
  porter.post: {start: no stall, shown: false}
  player.bid: {start: 0, values: 0..2, seen_by: owner}
play:
  - move(cards, hand); move(stocks, deck); shuffle(deck)
  - together: p in players
    do:
      for: b in p.crew
      do: b.post = choose(p, stalls, "Send {b} where?")
  - let old = choose_some(players.first, hand, 0, 3, "Discard which?")
  - move(old, discard); deal(deck, players.first.drawn, count(old))
  - together: p in players
    do: p.bid = choose(p, 1..2, "Bid what?")
  - win(players.first)
"""
DISPATCH = "A fish, A fish, B fish, B fish"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    game = tmp_path_factory.mktemp("picking") / "market.yaml"
    game.write_text(MARKET, encoding="utf-8")
    with Server(game, "--bots", "human", folder=game.parent / "tables") as running:
        yield running


@pytest.fixture
def tables(server):
    with contextlib.closing(Tables(server)) as opened:
        yield opened


def pick(page, *keys):
    for key in keys:
        page.do("pick", draft=page.synced()["draft"]["id"], key=key)
    return page.table["draft"]


def labels(picks):
    return [each["label"] for each in picks]


def test_a_draft_is_its_seats_alone_and_outlasts_a_reload_and_anothers_answer(tables):
    table = tables.new()
    first, others = table.page(0), [table.page(1), table.page("watch"), table.host]
    heard = [len(page.wire) + 1 for page in others if page.synced()]
    pick(first, "fruit")
    assert [len(page.wire) for page in others if page.synced()] == heard
    table.play("B fish, B cloth")
    with contextlib.closing(Page(first.url)) as again:
        assert labels(again.table["draft"]["picks"]) == ["fruit"]
    assert labels(table.page(1).table["sent"]) == ["fish", "cloth"]
    assert first.table["sent"] == []


def test_a_late_doubled_or_unfinished_request_changes_nothing(tables):
    table = tables.new()
    page = table.page(0)
    early = pick(page, "fruit")["id"]
    assert page.ask("confirm", draft=early)["reason"] == "illegal"
    for wrong in ([], [1], [-1], ["0"], [True]):
        assert page.ask("unpick", draft=early, picks=wrong)["reason"] == "invalid"
    full = pick(page, "cloth")["id"]
    assert page.ask("pick", draft=full, key="fish")["reason"] == "illegal"
    assert page.ask("confirm", draft=early)["reason"] == "stale"
    assert table.page(1).ask("confirm", draft=full)["reason"] == "stale"
    assert table.answers() == ""
    page.do("confirm", draft=full)
    assert page.ask("confirm", draft=full)["reason"] == "stale"
    assert table.answers() == "A fruit, A cloth"


def test_going_back_drops_the_draft(tables):
    table = tables.new()
    table.play("B fish")
    stale = pick(table.page(0), "fruit", "cloth")["id"]
    table.host.do("branch", at=0)
    assert table.page(0).synced()["draft"]["picks"] == []
    assert table.page(0).ask("confirm", draft=stale)["reason"] == "stale"


def test_two_deals_give_the_same_bytes_until_the_picks_are_sent(tables):
    wires = []
    for seed in (1, 2):
        table = tables.new(seed=seed)
        table.play(DISPATCH)
        page = table.page(0)
        page.do("unpick", draft=pick(page, "amber", "copper", "copper")["id"], picks=[0])
        wires.append(page.wire[:])
        page.do("confirm", draft=page.table["draft"]["id"])
        wires.append(page.table["scene"])
    assert wires[0] == wires[2] and wires[1] != wires[3]


def test_saving_the_file_keeps_the_picks_that_still_fit(server, tables):
    table, file = tables.new(), server.arguments[0]
    table.play(DISPATCH)
    page = table.page(0)
    pick(page, "coral", "amber", "beryl")
    edits = [
        (MARKET + "rulebook: Discard up to three.\n", ["coral", "amber", "beryl"]),
        (MARKET.replace("hand, 0, 3", "hand, 0, 2"), ["coral", "amber"]),
        (MARKET.replace("Discard which?", "Keep which?"), []),
        (MARKET, []),
    ]
    for text, kept in edits:
        edition = page.table["edition"]
        file.write_text(text, encoding="utf-8")
        page.until(lambda now, edition=edition: now["edition"] != edition)
        assert labels(page.table["draft"]["picks"]) == kept
    assert table.answers() == DISPATCH


@needs_chromium
def test_a_person_marks_counts_changes_and_confirms(browser, server, tables):
    table = tables.new()
    person = Person(browser, server.url(table.links["seats"][0]))
    page = person.page
    count, pressed = page.locator("#ask .count"), page.locator("#board [aria-pressed=true]")
    card = page.locator("#board").get_by_role

    person.answer("fish")
    person.answer("cloth")
    expect(page.locator("#ask .pick")).to_have_text(["ann → fish×", "bo → cloth×"])
    expect(page.locator("#board .b-tags")).to_have_text(["fish", "cloth"])
    pressed.first.click()
    expect(person.prompt).to_contain_text("ann")
    person.answer("fruit")
    expect(person.button("Confirm")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#ask span.pick")).to_have_text(["ann → fruit", "bo → cloth"])

    table.play("B fish, B fish")
    expect(count).to_have_text("0 of up to 3")
    places = card("button", name="coral").bounding_box(), person.button("Undo").bounding_box()
    for name in ("amber", "copper", "copper"):
        card("button", name=name).click()
    expect(count).to_have_text("3 of up to 3")
    expect(page.locator("#board .b-chosen")).to_have_text(["✓", "✓2"])
    card("button", name="amber").click()
    expect(pressed).to_have_count(1)
    page.keyboard.press("Escape")
    expect(count).to_have_text("1 of up to 3")
    now = card("button", name="coral").bounding_box(), person.button("Undo").bounding_box()
    assert now == places
    person.press("Confirm")

    expect(person.prompt).to_have_text("Bid what?")
    person.answer("2")
    expect(page.locator("#ask span.pick")).to_have_text(["2"])
    assert table.answers() == "A fruit, A cloth, B fish, B fish, A copper, A done, A 2"
    person.context.close()
    assert person.errors == []
