"""Pictures and icons on the page, and that fetching them tells nothing."""

import json
from collections import defaultdict

from art_support import ART, COLOURS, paint, pixels, wood
from browser_support import Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server, Tables, fetch

import ruleengine

pytestmark = needs_chromium

SHOWS = """async ([selector, pseudo, colour]) => {
    const element = document.querySelector(selector);
    const url = element && /blob:[^"]+/.exec(getComputedStyle(element, pseudo).backgroundImage);
    if (!url) return false;
    const image = Object.assign(new Image(), {src: url[0]});
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    if (await image.decode().catch(() => true)) return false;
    canvas.drawImage(image, 0, 0);
    return String(canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)) === String(colour);
}"""
BOXES = "() => [...document.querySelectorAll('.b-piece')].map((e) => e.getBoundingClientRect())"


def shows(person, selector, colour, pseudo=None):
    for _ in range(600):
        if person.page.evaluate(SHOWS, [selector, pseudo, list(colour)]):
            return True
        person.page.wait_for_timeout(50)
    return False


def deals(game):
    """Two seeds with one hand for A and two for B, and a third with another hand for A."""
    found = defaultdict(dict)
    for seed in range(60):
        state = game.start(seed)
        own, other = (json.dumps(state.view(s)["zones"][f"{'AB'[s]}.hand"]) for s in (0, 1))
        found[own].setdefault(other, seed)
    alike = max(found.values(), key=len)
    return [*alike.values()][:2], next(min(s.values()) for s in found.values() if s is not alike)


def test_pictures_show_follow_a_save_and_give_no_card_away(browser, tmp_path):
    game = wood(tmp_path, ART + "rulebook: Get the most [gold].\n")
    alike, unlike = deals(ruleengine.load(game))
    with Server(game, folder=tmp_path / "tables") as server:
        tables = Tables(server)
        one, two, three = (tables.new(seed=seed) for seed in (*alike, unlike))
        seen = [{k: t.page(0).table[k] for k in ("scene", "art", "story")} for t in (one, two)]
        assert seen[0] == seen[1]
        assert one.page(1).table["scene"] != two.page(1).table["scene"]
        assert ".png" not in "".join(one.page(0).wire)

        requests = []
        for table in (three, one):
            link = server.url(table.links["seats"][0])
            ann, asked = Person(browser, "about:blank"), []
            ann.page.on("request", lambda request, asked=asked: asked.append(request.url))
            ann.page.goto(link)
            assert shows(ann, ".b-back", COLOURS["back"], "::after")
            ann.page.wait_for_function("() => document.adoptedStyleSheets[0].cssRules.length == 4")
            requests.append([url.removeprefix(link) for url in asked if "/pictures/" in url])
        assert requests[0] == requests[1] and len(set(requests[0])) == 4
        served = {pixels(fetch(link + path).content).getpixel((0, 0)) for path in requests[0]}
        assert served == set(COLOURS.values())
        assert fetch(f"{link}/pictures/fox.png").content == b""
        assert fetch(server.url(f"/t/unknown{requests[0][0]}")).status_code == 404

        card, frame = ann.page.locator(".b-own .b-face").first, ".b-own .b-face > .b-picture"
        name = card.locator(".b-title").inner_text().lower()
        assert shows(ann, frame, COLOURS[name])
        expect(ann.prompt.get_by_role("img", name="gold")).to_be_visible()
        before = ann.page.evaluate(BOXES)
        paint(tmp_path / "art" / f"{name}.png", (1, 2, 3), (20, 300))
        assert shows(ann, frame, (1, 2, 3))
        assert ann.page.evaluate(BOXES) == before
        game.write_text(game.read_text().replace("art/back.png", "art/late.png"))
        expect(ann.page.locator("#toast")).to_contain_text("reloaded")
        paint(tmp_path / "art" / "late.png", (4, 5, 6))
        assert shows(ann, ".b-back", (4, 5, 6), "::after")

        card.click()
        expect(ann.page.locator("#story li").get_by_role("img", name="gold")).to_be_visible()
        ann.press("Rules")
        expect(ann.page.locator(".book-text").get_by_role("img", name="gold").first).to_be_visible()
        assert not ann.errors
        tables.close()
