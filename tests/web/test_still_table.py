"""The table holds still and fits its window, measured in Chromium over whole games."""

import json
import random
import re

import pytest
from browser_support import DESKTOP, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Page, Server

pytestmark = needs_chromium

SMALL_PHONE = {"width": 360, "height": 640}
SHEDDING = """\
format: 1
name: Shedding
players: 2
pieces: {card: {every: {rank: 1..24}}}
zones:
  deck: {holds: card, seen_by: nobody}
  heap: card
  player.hand: {holds: card, seen_by: owner}
play:
  - shuffle(deck); deal(deck, p.hand, 9) for p in players
  - for: turn in 1..4
    do:
      - move(choose(players.first, players.first.hand, "Card {turn}?"), heap)
      - deal(deck, heap)
      - deal(deck, players.first.hand) if turn == 2
  - move(deck, heap)
  - move(choose(players.first, heap, "Take which?"), players.first.hand)
  - ask: players.first
"""
# The page gets the tables of a game that was played before, as fast as it can draw them.
REPLAYING = """window.WebSocket = class {
    static OPEN = 1;
    constructor() { window.show = (data) => this.onmessage({data}); }
}"""
MEASURE = """(tables) => tables.map((table) => {
    show(table);
    const stage = document.getElementById("stage"), room = stage.getBoundingClientRect();
    const scrolls = (e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1;
    const parts = [...document.querySelectorAll("#ask, #story, #stage, .b-player, [data-box]")];
    const place = (part) => {
        const {x, y, width, height} = part.getBoundingClientRect();
        // Beside the table, the story has the room that the question leaves.
        if (["ask", "story"].includes(part.id) && x > 0) {
            return [x, width, part.id === "ask" ? y : y + height].map(Math.round);
        }
        if (part.id === "story") return [x, y, width];  // It shares its room with the last moment.
        const down = part.id || part.closest(".b-dock") ? 0 : stage.scrollTop;
        const across = part.closest(".b-scroller")?.scrollLeft ?? 0;
        // A crowded gap may hang over what is below it, so long as that stays where it is.
        const hangs = part.matches(".b-gap.b-overhang");
        const deep = hangs ? parseFloat(getComputedStyle(part).minHeight) : height;
        return [x + across, y + down, width, deep].map(Math.round);
    };
    const gaps = [...document.querySelectorAll(".b-gap")].map((e) => e.getBoundingClientRect());
    const marked = document.querySelector(".b-disputed .b-arch");
    const box = marked?.getBoundingClientRect();
    return {
        places: parts.map(place),
        scrolling: ["html", "#stage"].filter((name) => scrolls(document.querySelector(name))),
        inOneLine: gaps.every((gap, at) => !at || (gap.x > gaps[at - 1].x && gap.y === gaps[0].y)),
        marked: marked && Number(marked.textContent),
        inSight: marked && ["top", "left"].every((side) => box[side] >= room[side])
            && ["bottom", "right"].every((side) => box[side] <= room[side]),
    };
})"""
CARDS = """() => Object.fromEntries(
  [...document.querySelectorAll(".b-hand .b-piece")].map((card) => {
    const {x, y, width, height} = card.getBoundingClientRect();
    const isOnTop = card.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    return [card.dataset.id, {x, y, width, height, isOnTop}];
}))"""


def played(server, lang):
    """Every table that seat A is sent in a game of random answers."""
    pages, chance = [Page(link, lang) for link in server.links["seats"]], random.Random(1)
    while asked := next((page for page in pages if page.synced()["ask"]), None):
        asked.answer(chance.choice(asked.keys))
    for page in pages:
        page.close()
    return [message for message in pages[0].wire if json.loads(message)["type"] == "table"]


def measured(browser, server, tables, size, lang):
    person = Person(browser, "about:blank", size, lang)
    person.page.add_init_script(REPLAYING)
    person.page.goto(server.links["seats"][0])
    person.page.wait_for_function("() => window.show")
    moments = person.page.evaluate(MEASURE, tables)
    person.context.close()
    assert person.errors == []
    return moments


@pytest.mark.parametrize(
    ("game", "players", "lang"), [("kungfu_king", 4, "en"), ("kungfu_hedgehog", 6, "zh-CN")]
)
def test_a_whole_game_holds_still_and_fits(browser, tmp_path, game, players, lang):
    flags = "--players", players, "--bots", "human", "--seed", 1
    with Server(game, *flags, folder=tmp_path) as server:
        tables = played(server, lang)
        laptop = measured(browser, server, tables, DESKTOP, lang)
        early = tables[:50]
        phone = measured(browser, server, early, SMALL_PHONE, lang)
    # The result may take room from the story.
    for moments in (laptop[:-1], phone):
        assert [at for at, now in enumerate(moments) if now["places"] != moments[0]["places"]] == []
        assert all(now["inOneLine"] for now in moments)
    assert {name for now in laptop for name in now["scrolling"]} == set()
    assert "html" not in {name for now in phone for name in now["scrolling"]}

    prompts = [json.loads(table)["scene"]["prompt"] or "" for table in tables]
    gates = {at: int(n) for at, text in enumerate(prompts) for n in re.findall(r"Gate (\d)", text)}
    assert (min(gates, default=len(early)) < len(early)) == (game == "kungfu_king")
    for moments in (laptop, phone):
        for at in gates.keys() & range(len(moments)):
            assert (moments[at]["marked"], moments[at]["inSight"]) == (gates[at], True)


@pytest.mark.parametrize("size", [DESKTOP, SMALL_PHONE], ids=["laptop", "phone"])
def test_a_hand_is_in_reach_and_no_card_slides_under_the_pointer(browser, tmp_path, size):
    (tmp_path / "game.yaml").write_text(SHEDDING, encoding="utf-8")
    with Server(tmp_path / "game.yaml", "--bots", "human", folder=tmp_path / "tables") as server:
        person = Person(browser, server.links["seats"][0], size)
        page = person.page
        page.add_init_script("performance.now = () => 0")  # However slow, a click was just now.
        page.reload()
        expect(person.prompt).to_have_text("Card 1?")
        for prompt in ("Card 2?", "Card 3?", "Card 4?", "Take which?"):
            before = page.evaluate(CARDS)
            for card in before.values():
                assert card["isOnTop"]
                assert min(card["width"], card["height"]) >= 40
            card = list(before.values())[1]
            point = [card["x"] + card["width"] / 2, card["y"] + card["height"] / 2]
            page.mouse.click(*point)
            expect(person.prompt).to_have_text(prompt)
            after = page.evaluate(CARDS)
            stayed = before.keys() & after.keys()
            assert len(stayed) == len(before) - 1
            assert all(before[id] == after[id] for id in stayed)
            under = "([x, y]) => Boolean(document.elementFromPoint(x, y).closest('.b-piece'))"
            assert prompt == "Take which?" or not page.evaluate(under, point)
        page.locator("#board .b-pick").last.click()
        expect(page.locator(".b-hand .b-piece")).to_have_count(7)
        person.context.close()
    assert person.errors == []
