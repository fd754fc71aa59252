"""The page, in Chromium, against real servers. Any error on a console fails its test."""

import gettext
import json
import random
import re

import pytest
from babel.messages.plurals import PLURALS
from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server, write_catalogues

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.cli import main
from ruleengine.records import replay
from ruleengine.scene.drawing import scene

pytestmark = needs_chromium

BIDS = """\
format: 1
name: Bids
players: 2
options:
  prize: {default: 5, min: 1, max: 9, about: Gold for the higher bid}
enums: {hand: [left, right]}
state:
  player.bid: {start: 0, values: 0..3, seen_by: owner}
  player.gold: 0
play:
  - together: p in players
    do: {ask: p, prompt: Bid how much?, choose: {n: 1..3}, then: p.bid = n}
  - together: p in players
    do: {if: p.bid == 1, ask: p, prompt: "So little?"}
  - for: p in players
    do: {say: "Only you know that you bid {p.bid}.", to: p}
  - for: p in players
    do:
      ask: p
      prompt: Take how much, in which hand?
      choose: {amount: 1..2, hand: hands}
      say: "{p} takes {amount} in the {hand} hand."
      then: p.gold += amount * prize
score: p.gold
narrate: []
"""
COUNTING = """\
format: 1
name: Counting
players: 2
state: {total: 0}
play:
  turns: p in players
  do:
    - ask: p
      prompt: Add how many to {total}?
      choose: {n: 1..3}
      say: "{p} adds {n}."
      then: total += n
    - win(p) if total >= 10
narrate: []
"""
MARKUP = "<img src=x onerror=alert(1)><b>x</b>"


class Room:
    """One server, and the people who come to it."""

    def __init__(self, browser, folder):
        self.browser, self.folder, self.file = browser, folder, folder / "game.yaml"
        self.server, self.people, self.locales = None, [], None

    def serve(self, game, *flags):
        """`game` is a bundled game's name, or the text of a file."""
        if "\n" in (text := game):
            self.save(game)
            game = self.file
        if "--bots" not in flags:  # The default opponent would start a training.
            flags += ("--bots", "human,mcts" if "players: 2" in text else "human")
        self.server = Server(
            game, *flags, folder=self.folder / "tables", locales=self.locales
        ).start()
        return self.server.links

    def save(self, text):
        self.file.write_text(text, encoding="utf-8")

    def enter(self, url, **how):
        self.people.append(Person(self.browser, url, **how))
        return self.people[-1]


@pytest.fixture
def room(browser, tmp_path):
    room = Room(browser, tmp_path)
    yield room
    for person in room.people:
        person.context.close()
    if room.server:
        room.server.kill()
    assert [error for person in room.people for error in person.errors] == []


def download(person, name):
    with person.page.expect_download() as started:
        person.press(name)
    return started.value


def moves_of_people(state, seed):
    """Plays a game out, with `random` in the last seat. People mostly pass, to keep it short."""
    chooser, bot = random.Random(seed), make_bot("random", state.game)
    while not state.is_over:
        seat = state.to_act[0]
        legal = state.legal_actions(seat)
        if seat == 2:
            action = bot.choose(Seat(state, seat))
        else:
            action = legal[-1] if chooser.random() < 0.9 else chooser.choice(legal)
            yield seat, action.key
        state.apply(seat, action)


@pytest.mark.parametrize(
    ("game", "seed", "lang", "game_over"),
    [("kungfu_hedgehog", 177, "zh-TW", "遊戲結束"), ("kungfu_king", 210, "zh-CN", "游戏结束")],
    ids=["hedgehog", "king"],
)
def test_two_people_and_a_bot_play_a_whole_game(room, game, seed, lang, game_over):
    links = room.serve(game, "--seed", seed, "--bots", "human,random,random")
    host = room.enter(links["host"])
    host.page.get_by_label("Name for seat A").fill("Mei")
    host.page.get_by_label("Who plays seat B").select_option(label="Person, with own link")
    link = host.page.get_by_label("Private link for B").input_value()
    host.press("Play")
    expect(host.prompt).to_be_visible()
    guest = room.enter(link, viewport=PHONE, locale=lang)

    end, translated = (ruleengine.load(game, lang=tag).start(seed=seed) for tag in ("en", lang))
    names, on_table = ["Mei", "B", "C"], set()
    moves = zip(moves_of_people(end, seed), moves_of_people(translated, seed), strict=True)
    for (seat, key), _ in moves:
        shown = scene((end, translated)[seat], seat, names)
        [parts] = [answer["parts"] for answer in shown["answers"] if answer["key"] == key]
        (host, guest)[seat].give(shown["prompt"], parts, by_keyboard=seat == 1)
        on_table |= {seat for part in parts if part["target"]}
    assert on_table == {0, 1}, "choose a seed with which both people pick something on the table"

    record = json.loads(download(host, "Save the record").path().read_bytes())
    played = replay(record, end.game)
    assert [played.history(seat) for seat in range(3)] == [end.history(seat) for seat in range(3)]
    expect(guest.page.locator("#ask .status")).to_contain_text(game_over)
    for person in (host, guest):
        players = person.page.locator(".standings tbody tr:first-child")
        rows = [row.split("\t") for row in players.all_inner_texts()]
        assert {name.split()[0]: int(score) for _, name, score in rows} == dict(
            zip(names, end.scores, strict=True)
        )
        assert [name.split()[0] for _, name, _ in rows if "★" in name] == [
            names[seat] for seat in end.winners
        ]
    assert [line.replace("Mei", "A") for line in guest.story] == translated.story(1)
    assert game_over in guest.story[-1]


def test_markup_in_a_game_and_in_names_stays_text(room):
    said = json.dumps(MARKUP)
    links = room.serve(f"""\
format: 1
name: {said}
about: {said}
players: 2
options:
  odd: {{default: 1, about: {said}}}
pieces:
  card: {{rows: [{{id: one, name: {said}, text: {said}}}, {{id: two}}]}}
zones: {{row: card}}
play:
  - move(cards, row)
  - {{say: {said}}}
  - {{ask: players.first, prompt: {said}, choose: {{taken: row}}, then: win(players.first)}}
""")
    host = room.enter(links["host"])
    page, injected = host.page, host.page.locator("img[src=x], b")

    def stays_text(*places):
        for place in places:
            expect(page.locator(place)).to_contain_text(MARKUP)
        assert injected.count() == 0

    stays_text("h1", "#welcome .about", "#welcome .options")
    page.get_by_label("Name for seat A").fill(MARKUP)
    host.press("Play", "List them")
    stays_text("#prompt", "#ask .status", "#ask .answers", "#board", "#story", "#announcer")
    host.press("Rules")
    stays_text("#dialog .book-text")
    host.press("Exact rules")
    stays_text("#dialog details[open] >> nth=0")
    page.keyboard.press("Escape")
    expect(host.button("Rules")).to_be_focused()
    room.save(f"{room.file.read_text(encoding='utf-8')}{said}: 1\n")
    stays_text("#notices pre")
    page.locator("#board button[data-target]").first.click()
    expect(host.prompt).to_have_text(f"You win, {MARKUP}!")
    assert injected.count() == 0


def test_a_token_with_a_picture_shows_its_name(room):
    links = room.serve("""\
format: 1
name: Pawns
players: 2
pieces: {pawn: {rows: [{id: knight, text: Leaps}]}}
zones: {yard: pawn}
layout: {pawn: {as: token}, knight: {symbol: crown}}
play: ["move(pawns, yard)", {ask: players.first}]
""")
    piece = room.enter(links["watch"]).page.locator(".b-piece.b-token")
    expect(piece).to_have_text("knight")
    expect(piece.locator("svg")).to_be_visible()


def test_a_card_is_clicked_at_once_unless_two_things_can_be_done_with_it(room):
    links = room.serve("""\
format: 1
name: Stall
players: 2
narrate: []
pieces: {card: {rows: [{id: fig, cost: 1}, {id: yam, cost: 2}, {id: nut, cost: 3}]}}
zones: {stall: card}
play:
  - move(cards, stall)
  - repeat: 3
    do:
      ask: players.first
      answers:
        buy: {choose: {card: c in stall if c.cost < 3}, say: "Bought: {card}."}
        taste: {choose: {card: c in stall if c.cost > 1}, say: "Tasted: {card}."}
""")
    person = room.enter(links["seats"][0])
    cards = person.page.locator("#board button[data-target]")
    expect(cards).to_contain_text(["fig", "nut"])
    assert cards.count() == 2
    cards.last.click()
    person.answer("buy")
    expect(cards).to_contain_text(["fig", "yam"])
    person.page.keyboard.press("Escape")
    person.answer("taste")
    cards.first.click()
    expect(person.page.locator("#story li")).to_have_text(["Tasted: nut.", "Tasted: yam."])


def test_a_shared_screen_is_covered_between_people(room):
    screen = room.enter(room.serve(BIDS, "--bots", "human")["screen"], viewport=PHONE)
    body = screen.page.locator("body")

    def hand_to(who):
        expect(screen.prompt).to_have_text(f"Pass the screen to {who}")
        assert "you bid" not in body.text_content()
        assert screen.page.locator(".answer").count() == 0
        screen.press(f"I am {who}: show my view")

    hand_to("A")
    screen.answer("3")
    hand_to("B")
    screen.answer("1")
    screen.answer("yes")
    expect(screen.page.locator("#board")).to_be_hidden()
    hand_to("A")  # That round is over, but passing A by would tell B that A did not bid 1.
    expect(screen.prompt).to_have_text("You have nothing to decide this time.")
    screen.press("Go on")
    expect(screen.prompt).to_have_text("Take how much, in which hand?")
    expect(body).to_contain_text("you bid 3")
    screen.page.reload()
    hand_to("A")
    screen.answer("1")
    screen.press("← Back")
    screen.answer("2")
    expect(screen.page.locator(".trail")).to_contain_text("So far: 2")
    screen.answer("left")
    hand_to("B")
    expect(screen.page.locator("#story")).to_contain_text("you bid 1")
    assert "you bid 3" not in body.text_content()
    assert screen.story[-1] == "A takes 2 in the left hand."


def test_a_new_table_takes_the_options_and_gives_its_links(room):
    host = room.enter(room.serve(BIDS, "--bots", "human")["host"])
    host.page.get_by_label("Who plays seat B").select_option(label="Person, with own link")
    host.page.get_by_text("Options").click()
    host.page.get_by_label("Gold for the higher bid").fill("7")
    host.press("Play")
    guest = room.enter(host.page.get_by_label("Private link for B").input_value())
    host.press("Close")
    guest.answer("2")
    expect(guest.prompt).to_have_text("Waiting for A to choose in secret…")
    for person, label in ((host, "3"), (host, "2"), (host, "left"), (guest, "1"), (guest, "left")):
        person.answer(label)
    expect(guest.prompt).to_have_text("A wins!")
    expect(guest.page.locator(".standings td.figure")).to_have_text(["14", "7"])


def test_play_goes_on_after_a_refresh_and_a_restart(room):
    seats = room.serve(COUNTING, "--bots", "human")["seats"]
    first, second = map(room.enter, seats)
    news = first.page.locator("#story li.new")
    first.answer("1")
    second.answer("2")
    first.answer("3")
    second.answer("1")
    expect(news).to_have_text(["A adds 3.", "B adds 1."])
    expect(first.page.locator("#announcer")).to_contain_text(re.compile("B adds 1.*to 7"))

    first.page.reload()
    expect(news).to_have_text(["A adds 3.", "B adds 1."])
    assert first.story == ["A adds 1.", "B adds 2.", "A adds 3.", "B adds 1."]

    room.server.kill()
    expect(first.page.locator("#connection")).to_contain_text("The connection is lost")
    first.answer("1")
    expect(first.page.locator("#toast")).to_contain_text("There is no connection")
    room.server.start()
    expect(first.page.locator("#connection")).to_be_empty()
    first.answer("3")
    expect(first.prompt).to_have_text("You win, A!")
    expect(second.prompt).to_have_text("A wins!")
    for person in room.people:  # Chromium itself reports each try at a server that is down.
        person.errors[:] = [e for e in person.errors if not e.startswith("WebSocket connection")]


def test_saving_the_file_shows_its_fault_and_keeps_the_game(room):
    host = room.enter(room.serve(COUNTING, "--bots", "human")["host"])
    banner = host.page.locator("#notices")
    host.press("Play")
    # The second click lands on the next player's button, and must not answer for them.
    host.answer("1")
    expect(host.prompt).to_have_text("Add how many to 1?")
    host.page.locator("#ask:not([aria-busy]) .answer").first.dispatch_event("click", {"detail": 2})

    room.save(COUNTING.replace("total += n", "totl += n"))
    expect(banner).to_contain_text("game.yaml, line 12")
    expect(banner).to_contain_text("totl")
    host.answer("3")
    expect(host.prompt).to_have_text("Add how many to 4?")

    room.save(COUNTING.replace("total += n", "total += 2 * n"))
    host.press("Replay from the start")
    expect(host.prompt).to_have_text("Add how many to 8?")
    expect(banner).to_be_empty()
    expect(host.page.locator("#toast")).to_contain_text("The rules were reloaded.")

    room.save(COUNTING.replace("1..3", "1..2"))
    host.press("Replay from the start")
    expect(banner).to_contain_text("replayed as far as they allow")
    # The notice is drawn at once, and the story only when the next player's view has come.
    expect(host.page.locator("#story li")).to_have_text(["A adds 1."])

    room.save(COUNTING.replace("{total}", "{1 // (total - 4)}"))
    expect(banner).to_contain_text("A rule failed")
    host.press("Show why (reveals every secret)")
    expect(banner).to_contain_text("game.yaml, line 9")


def test_the_host_steps_back_branches_and_saves(room):
    host = room.enter(room.serve(COUNTING, "--bots", "human")["host"])
    page, inspector = host.page, host.page.locator("#inspector")
    host.press("Play")
    for label, total in (("1", 1), ("2", 3), ("3", 6)):
        host.answer(label)
        expect(host.prompt).to_have_text(f"Add how many to {total}?")
    host.press("Host’s tools")
    download(host, "Save the record").save_as(record := room.folder / "record.json")

    host.press("See everything")
    expect(inspector).to_contain_text("game.yaml, line 8 - ask: p")
    host.press("One move back", "One move back")
    expect(inspector).to_contain_text("Move 1 of 3")
    # The notice is drawn at once, and the story only when the next player's view has come.
    expect(host.page.locator("#story li")).to_have_text(["A adds 1."])
    host.press("One move forward")
    expect(inspector).to_contain_text("Move 2 of 3 · B: 2")
    host.press("Play on from here")
    host.answer("1")
    expect(host.prompt).to_have_text("Add how many to 4?")

    host.press("Save as a scenario…")
    page.get_by_label("Name of the scenario").fill("Four so far")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Saved in")
    [saved] = (room.folder / "scenarios").rglob("*.yaml")
    assert "total == 4" in saved.read_text(encoding="utf-8")
    assert main(["test", str(room.file)]) == 0

    host.press("Host’s tools", "Return to it")
    expect(host.prompt).to_have_text("Add how many to 6?")
    host.press("Host’s tools", "Start again")
    expect(host.prompt).to_have_text("Add how many to 0?")

    host.press("Host’s tools")
    page.locator("input[type=file]").set_input_files(room.file)
    expect(page.locator("#toast")).to_contain_text("That cannot be done.")
    assert "status of 4" in host.errors.pop()
    page.locator("input[type=file]").set_input_files(record)
    expect(host.prompt).to_have_text("Add how many to 6?")


def test_a_new_language_needs_only_its_catalogue(room):
    room.locales = room.folder / "locales"
    write_catalogues(room.locales)
    host = room.enter(
        room.serve("format: 1\nname: Few\nplayers: {min: 1, max: 5}\nplay: {ask: players.first}\n")[
            "host"
        ]
    )
    counts = host.page.get_by_label("Number of players").locator("option")
    expect(counts).to_have_text(["1 player", *(f"{n} players" for n in range(2, 6))])
    host.page.get_by_label("Language").select_option(label="polski")
    expect(counts).to_have_text(["1 gracz", "2 gracze", "3 gracze", "4 gracze", "5 graczy"])
    expect(host.button("Zasady {gry}")).to_be_visible()
    expect(host.button("Play")).to_be_visible()  # Its translation is marked as a guess.


def test_the_page_reads_plural_rules_as_gettext_does(room):
    page = room.enter(room.serve(COUNTING, "--bots", "human")["watch"]).page
    rules = sorted({rule for _, rule in PLURALS.values()} | {"!(n / 2 * 2 - n + 1)"})
    counts = [*range(230), 1000, 1011, 1_000_000]
    forms = page.evaluate(
        """async ([rules, counts]) => {
            const { pluralRule } = await import("/static/plural_rule.js");
            return rules.map((rule) => counts.map(pluralRule(rule)));
        }""",
        [rules, counts],
    )
    assert forms == [list(map(gettext.c2py(rule), counts)) for rule in rules]


def test_a_browser_s_region_picks_its_script(room):
    person = room.enter(room.serve(COUNTING, "--bots", "human")["watch"], locale="zh-MO")
    expect(person.button("規則")).to_be_visible()
    person.page.get_by_label("語言").select_option(label="简体中文")
    expect(person.button("规则")).to_be_visible()


def test_a_game_with_one_script_says_so_until_that_is_dismissed(room):
    links = room.serve(COUNTING + "\nlanguage: zh-Hant\n", "--bots", "human")
    person = room.enter(links["watch"], locale="zh-CN")
    expect(person.button("規則")).to_be_visible()
    notice = person.page.locator("[data-notice=other_script]")
    notice.get_by_role("button").click()
    expect(notice).to_have_count(0)
