"""What the terminal and the rules sheet call values, amounts and places."""

import io
import re

import pytest
from cli_support import run

HEAD = "format: 1\nname: Probe\nplayers: 1\n"


@pytest.fixture
def shown(tmp_path, monkeypatch):
    def shown(rules, command="play", typed="1\n" * 5):
        (file := tmp_path / "game.yaml").write_text(HEAD + rules, encoding="utf-8")
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        flags = ("--bots", "human", "--seed", 1) if command == "play" else ("--technical",)
        return run(command, file, *flags).out

    return shown


def test_none_is_nothing_unless_it_is_printed_on_a_piece(shown):
    told = shown("""
pieces:
  gate:
    show: "{this} {this.guard}/{this.toll}"
    rows: [{id: east, guard: none}, {id: west, guard: 2}]
zones: {wall: gate}
state: {mark: no number, gate.toll: no number}
play:
  - mark = choose(players.first, 1..2, "Not {mark}, but which?")
  - mark = none
""")
    assert "Not nothing, but which?" in told
    assert "east ?/nothing, west 2/nothing" in told


def test_a_remembered_card_has_the_number_of_its_answer(shown):
    told = shown("""
pieces: {card: {every: {rank: 1..6}}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: nobody}
  table: card
play:
  - shuffle(deck)
  - let p = players.first; deal(deck, p.hand, 3); look(p, p.hand[1]); look(p, deck.top)
  - move(choose(p, p.hand, "Play which?"), table)
""")
    played = re.search(r"\btable: (\d)", told)[1]
    assert f"{played} (remembered, no. 1), 2 hidden" in told and "1) A's hand, no. 1" in told
    assert re.search(r"deck: \d \(remembered, no. 1 from the top\)", told)


def test_the_sheet_gives_every_amount_and_one_language_of_a_text(shown):
    rules = """
enums: {gem: [white, blue]}
tables:
  noble:
    rows: [{id: duke, needs: {white: 4, blue: 3}, motto: {en: Onward, zh-Hans: 前进}}]
play: say("{count(duke.needs, blue)} {duke.motto}")
"""
    assert "duke: needs 4 white + 3 blue, motto Onward" in shown(rules, "rules")
