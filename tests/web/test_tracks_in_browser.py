"""Crowds in a track's gaps, and picking a gap."""

import pytest
from browser_support import DESKTOP, PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

BRIDGE = """\
format: 1
name: Bridge
players: 2
enums: {side: [left, right]}
pieces:
  pier: {rows: [{id: north}, {id: south}]}
  troll: {every: {age: 1..16}, label: "Troll of {age} winters"}
  coin: {rows: [{id: gold, copies: 2}, {id: tin}]}
zones:
  span: pier
  cave: troll
  mint: coin
  pier.deck: troll
  pier.trolls[side]: troll
  player.purse: coin
play:
  - move(mint.bottom, players.first.purse); move(mint.top, players.first.purse)
  - move(mint, players.first.purse)
  - move(cave.top, span.top.deck); move(cave.top, span.top.deck)
  - ask: players.first
    prompt: Who goes where?
    choose: {who: span.top.deck, way: side}
    then: move(who, span.top.trolls[way])
  - move(cave.top, span.bottom.trolls[right]) for n in 1..CROWD
  - {ask: players.first, prompt: Crowded?}
layout:
  span: {as: track}
  cave: {place: nowhere}
  left: {place: left}
  right: {place: right}
  troll: {as: token}
  coin: {as: token}
"""
HIDDEN = """() => [...document.querySelectorAll(".b-gap .b-piece")].filter((piece) => {
    piece.scrollIntoView({block: "center", inline: "center"});
    const [box, gap] = [piece, piece.closest(".b-gap")].map((e) => e.getBoundingClientRect());
    const onTop = document.elementFromPoint(box.x + box.width / 2, box.bottom - 2);
    return !piece.contains(onTop) || box.bottom > gap.bottom || piece.closest(".b-crammed");
}).length"""


@pytest.mark.parametrize(("size", "crowd"), [(DESKTOP, 13), (PHONE, 12)], ids=["laptop", "phone"])
def test_a_gap_is_picked_anywhere_and_shows_its_whole_crowd(browser, tmp_path, size, crowd):
    (tmp_path / "game.yaml").write_text(BRIDGE.replace("CROWD", str(crowd)), encoding="utf-8")
    with Server(tmp_path / "game.yaml", "--bots", "human", folder=tmp_path / "tables") as server:
        person = Person(browser, server.links["seats"][0], size)
        page = person.page
        expect(page.locator(".b-own .b-piece")).to_have_text(["gold×2", "tin"])
        page.locator(".b-riders .b-pick").first.click()
        expect(page.locator(".b-offered .b-arch")).to_have_text(["2", "3"])
        between = page.locator(".b-gap").nth(1)
        between.locator(".b-arch").click()
        expect(person.prompt).to_have_text("Crowded?")
        expect(between.locator(".b-whose")).to_have_text(["north", "south"])
        expect(between.locator(".b-right .b-piece")).to_have_count(crowd)
        expect(between.locator(".b-left .b-piece")).to_have_count(1)
        assert page.evaluate(HIDDEN) == 0
        person.context.close()
    assert person.errors == []
