"""The result on the page, at laptop and phone size."""

from browser_support import DESKTOP, PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server, Tables

import ruleengine
from ruleengine.records import make_record

pytestmark = needs_chromium


def test_both_winning_lines_are_marked_and_in_sight(browser, tmp_path):
    state = ruleengine.load("tic_tac_toe").start(seed=1)
    for cell in ("b1", "b2", "c1", "c2", "a2", "b3", "a3", "c3"):  # A's last cell is forced.
        state.apply(state.to_act[0], cell)
    with Server("tic_tac_toe", folder=tmp_path) as server:
        link = Tables(server).upload(make_record(state)).json()["link"]
        for viewport in (DESKTOP, PHONE):
            person = Person(browser, server.url(link[link.index("/t/") :]), viewport)
            marked, panel = person.page.locator(".b-winning"), person.page.locator("#ask")
            expect(marked).to_have_count(5)
            cells = marked.evaluate_all("cells => cells.map((cell) => cell.dataset.id.slice(-2))")
            assert sorted(cells) == ["a1", "a2", "a3", "b1", "c1"]
            for cell in marked.all():
                expect(cell).to_be_in_viewport(ratio=0.9)
            expect(panel).to_contain_text("The marked lines decided the game.")
            expect(person.page.locator(".standings, .b-score")).to_have_count(0)
            assert person.errors == []
            person.context.close()
