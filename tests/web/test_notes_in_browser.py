"""Writing a note on the page, and reading it after the end."""

from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server, Tables, fetch

pytestmark = needs_chromium
_SOCKETS = """{
    const Real = WebSocket;
    window.WebSocket = class extends Real {
        constructor(address) { super(address); window.socket = this; }
    };
}"""


def test_a_note_outlasts_whatever_happens_while_it_is_written(browser, tmp_path):
    with Server("connect_four", "--bots", "human", folder=tmp_path) as server:
        table = Tables(server).at(server.links["host"])
        guest = Person(browser, server.links["seats"][1], PHONE)
        page, box = guest.page, guest.page.locator("textarea")
        page.add_init_script(_SOCKETS)
        table.page(0).answer("1")
        expect(page.locator("#ask")).to_have_attribute("data-state", "asked")
        stage = page.locator("#stage").bounding_box()
        page.keyboard.press("n")
        page.keyboard.type("<b>4</b> ")
        assert page.locator("#stage").bounding_box() == stage
        page.reload()
        expect(box).to_be_focused()

        method = guest.context.new_cdp_session(page)
        method.send(
            "Input.imeSetComposition", {"text": "tai", "selectionStart": 3, "selectionEnd": 3}
        )
        table.play("B 2, A 1")
        expect(page.locator("#story li")).to_have_count(len(table.page(1).story))
        box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        method.send("Input.insertText", {"text": "太强"})
        expect(box).to_have_value("<b>4</b> 太强")
        # The note is saved while the line is down.
        box.evaluate("(box) => { socket.close(); box.form.requestSubmit(); }")
        page.wait_for_function("() => localStorage[`${location.pathname} outbox`] === '[]'")
        assert "太强" not in fetch(f"{table.host.url}/record").text

        table.play("B 2, A 1, B 2, A 1")
        assert table.answers() == "A 1, B 2, A 1, B 2, A 1, B 2, A 1"
        guest.press("Rate the game")
        page.get_by_label("4 stars of 5").check()
        guest.press("Save the rating")

        host = Person(browser, server.links["host"])
        expect(host.page.locator("#story .said")).to_have_text("<b>4</b> 太强")
        host.press("Notes and ratings")
        expect(host.page.get_by_role("img", name="4 stars of 5")).to_be_visible()
        host.press("Go to this moment")
        expect(host.page.locator("#inspector output")).to_contain_text("Move 1 of 7")
        expect(host.page.locator("#inspector .said")).to_have_text("<b>4</b> 太强")
        host.press("Back to the result")
        expect(host.button("Play again")).to_be_visible()
        assert guest.errors == host.errors == []
        for person in (guest, host):
            person.context.close()
        table.close()
