"""A wide number is typed into a field, with its limits, and no button for each number."""

from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

BETS = """\
format: 1
name: Bets
players: 2
state: {pot: 0, player.bid: {start: 0, seen_by: owner, values: 0..999999}}
play:
  - ask: players.first
    prompt: Bet?
    answers:
      fold: nothing
      give: {choose: {n: 100..5000000, whom: players}, where: n % 100 == 0, do: pot += n}
  - together: p in [players.first]
    do: p.bid = choose(p, 0..999999, "Bid?") + choose(p, 1..200, "Tip?")
  - let done = agrees(players.first, "Done?")
"""

HOLD_REPLIES = """
const socket = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    socket.set.call(this, (event) => {
      const isHeld = window.held && JSON.parse(event.data).type !== "table";
      isHeld ? held.push(() => listener(event)) : listener(event);
    });
  },
});
"""


def test_numbers_are_typed_refused_nudged_and_gathered(browser, tmp_path):
    (game := tmp_path / "game.yaml").write_text(BETS, encoding="utf-8")
    flags = "--bots", "human,random"
    with Server(game, *flags, folder=tmp_path / "t") as server:
        person = Person(browser, server.links["host"], PHONE)
        page = person.page
        page.add_init_script(HOLD_REPLIES)
        page.reload()
        field, limits = page.locator("[data-key=number]"), page.locator("#number-limits")
        person.press("Play")
        page.locator('#board button[data-target="player:1"]').click()
        field.fill("150")
        field.press("Enter")
        expect(limits).to_contain_text("these numbers: 100 to 5,000,000, in steps of 100")
        field.fill("\uff11\uff12.\uff13\u4e07")
        field.press("ArrowUp")
        expect(field).to_have_value("123,100")
        page.remove_locator_handler(person.busy)  # This player does not wait.
        page.evaluate("window.held = []")
        field.press("Enter")

        # The next question comes before the reply to this answer, and the player types at once.
        expect(person.prompt).to_have_text("Bid?")
        page.keyboard.type("54,")
        page.wait_for_function("() => held.length > 0")
        page.evaluate("held.forEach((deliver) => deliver()); held = null")
        expect(page.locator("#ask")).not_to_have_attribute("aria-busy", "true")
        page.add_locator_handler(person.busy, lambda: None)
        page.keyboard.type("321\n")
        expect(limits).to_have_text("1 to 200")
        person.press("200", "Choose", "Confirm")
        expect(person.prompt).to_have_text("Done?")
        story = " ".join(person.story)
        assert "123100" in story and "54521" in story
        assert person.errors == []
