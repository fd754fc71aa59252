"""Combos and stalemates: what is a loop and what is not, its line, and marking one as meant."""

import textwrap
from pathlib import Path

import pytest
from cli_support import run, write_game
from helpers import diagnostics, document

from ruleengine.definition import read_game
from ruleengine.language import Compiler
from ruleengine.loading import build, game_of
from ruleengine.native.compilers import Unavailable
from ruleengine.native.fuzzing.search import NativeSearch, Reason
from ruleengine.records import recorded_game, replay
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.loops import search as searching
from ruleengine.verify.watchable import watchable_program

FAULTY = Path(__file__).parent / "faulty" / "loops"


@pytest.fixture(autouse=True)
def little_shortening(monkeypatch):
    monkeypatch.setattr(searching, "_EFFORT_FOR_A_SHORTER_GAME", 1500)


def loops(rules, answers=4000, players=2):
    """What the search finds within so many answers. It stops at a combo."""
    rules = document(rules) if isinstance(rules, str) else rules

    def compiled(setup):
        program = watchable_program(Compiler(rules, setup.players, dict(setup.options)))
        return game_of(rules, program, None)

    search = searching.LoopSearch(rules, Setups(rules, players), compiled, 1)
    while search.answers < answers and not any(found.is_error for found in search.findings):
        search.play()
    return search.findings


def variant(folder, base, changes):
    head = "format: 1\nname: Base\nplayers: 2\n"
    (folder / "base.yaml").write_text(head + textwrap.dedent(base), encoding="utf-8")
    path = folder / "changed.yaml"
    path.write_text(f"extends: base.yaml\n{textwrap.dedent(changes)}", encoding="utf-8")
    return read_game(path)


def is_marked(finding):
    return finding.diagnostic.place.source.rstrip().endswith("# fault")


TAKE_BACK = """
    pieces:
      card:
        fields: {effect(p): nothing}
        rows:
          - {id: rope, copies: 2}
          - id: mate
            name: Mate
            copies: 2
            effect:
              - p.pearls += 1
              - let c = may_choose(p, c in played if c != this, "Take back which card?") # fault
              - move(c, p.hand) if c
    zones: {played: card, player.hand: card}
    state: {player.pearls: 0}
    metrics: {plays: 0}
    play:
      - move(cards, players.first.hand)
      - repeat: forever
        do:
          ask: players.first
          answers:
            play:
              choose: {card: players.first.hand}
              do: move(card, played); plays += 1; card.effect(players.first)
            stop: break
    score: p.pearls
"""


def test_a_combo_is_told_as_its_shortest_loop_after_the_shortest_game():
    [found] = loops(TAKE_BACK)
    assert (found.kind, found.diagnostic.code) == ("combo", "endless-combo")
    assert found.is_error and is_marked(found)
    told = str(found.diagnostic.message)
    assert told.endswith(": +1 pearl each time")
    assert sorted(told.split(": ")[1].split(", ")) == ["play Mate", "take back Mate"]
    assert len(found.plan.picks) <= 2


def test_its_record_replays_and_goes_round_the_loop():
    [found] = loops(TAKE_BACK)
    [record] = found.records
    assert len(record["answers"]) == len(found.plan.picks) + 3 * 2
    state = replay(record, recorded_game(record))
    assert not state.is_over


def turn(answers, state="{player.gold: 0}", more=""):
    """A game of one turn, in which the first player gives those answers until they stop."""
    return f"""
        state: {state}
        play:
          - let p = players.first
          - repeat: forever
            do:
              ask: p
              answers: {{{answers}, stop: break}}
        score: p.gold
        {more}
    """


@pytest.mark.parametrize(
    "rules",
    [
        turn("dig: {if: fuel > 0, do: fuel -= 1; p.gold += 1}", "{player.gold: 0, fuel: 90000}"),
        turn("dig: [p.gold += 1, break if p.gold >= 1000000]"),
        turn("dig: [break if roll(6) == 1, p.gold += 1]"),
        turn("dig: [break if roll(300) == 300, p.gold += 1]"),
        turn("dig: p.gold += 1").replace("forever", "20000"),
        turn("wait: nothing"),
        turn("wait: waits += 1", more="metrics: {waits: 0}"),
    ],
    ids=["runs down", "far goal", "luck", "rare bad luck", "counted", "pass", "counted pass"],
)
def test_what_a_counter_or_luck_can_stop_is_no_loop_and_nor_is_a_pass(rules):
    assert loops(rules) == []


@pytest.mark.parametrize(
    ("answers", "gain"),
    [
        ("dig: p.gold += 2", "dig: +2 gold each time"),
        ("dig: p.gold += roll(2)", "dig: +1 or more gold each time"),
        ("dig: p.gold = 2 * p.gold + 1", "or more gold each time"),
        ("rob: (p + 1).gold -= 1", "rob: -1 gold for B each time"),
    ],
)
def test_a_gain_may_vary_overflow_or_be_another_player_s_loss(answers, gain):
    [found] = loops(turn(answers))
    assert found.kind == "combo"
    assert str(found.diagnostic.message).endswith(gain)


def test_a_combo_may_be_a_function_that_keeps_calling_itself():
    [found] = loops("""
        state: {player.gold: 0}
        functions:
          echo(p):
            - p.gold += 1
            - echo(p) if agrees(p, "Again?")
        play: echo(players.first)
        score: p.gold
    """)
    assert str(found.diagnostic.message).endswith("“Again?” yes: +1 gold each time")


def test_an_exchange_is_a_combo_only_if_it_makes_a_profit():
    trade = "buy: {if: p.gold >= 2, do: p.gold -= 2; fish += 1}, "
    trade += "sell: {if: fish > 0, do: fish -= 1; p.gold += PRICE}"
    kinds = [
        [
            found.kind
            for found in loops(turn(trade, "{player.gold: 4, fish: 0}").replace("PRICE", n))
        ]
        for n in "123"
    ]
    assert kinds == [[], ["stalemate"], ["combo"]]


DRAWS = """
    pieces:
      card:
        rows: [{id: red}, {id: blue}, {id: dud, copies: DUDS}]
    zones: {deck: {holds: card, seen_by: nobody}, hand: card}
    state: {player.gold: 0}
    play:
      - move(cards, deck); shuffle(deck); deal(deck, hand)
      - repeat: forever
        do:
          ask: players.first
          choose: {card: c in hand if c != dud}
          optional: stop
          then: players.first.gold += 1; move(card, deck); shuffle(deck); deal(deck, hand)
          else: break
    score: p.gold
"""


def test_a_deck_that_always_draws_a_live_card_is_a_combo_but_not_one_that_may_fail():
    assert [found.kind for found in loops(DRAWS.replace("DUDS", "0"))] == ["combo"]
    assert loops(DRAWS.replace("DUDS", "1")) == []


WALK = """
    state: {player.at: 1, turn_number: 0}
    play:
      turns: p in players
      do:
        - turn_number += 1
        - ask: p
          answers:
            forward: p.at += 1
            back: {if: p.at > 1, do: p.at -= 1}
        - win(p) if p.at == 5
"""


def test_moving_to_and_fro_is_one_warning_though_the_turns_are_counted():
    [found] = loops(WALK)
    assert (found.kind, found.diagnostic.code) == ("stalemate", "stalemate")
    assert not found.is_error
    assert {told.seat for told in found.answers} == {0, 1}


def test_a_limit_on_turns_ends_the_stalemate():
    assert loops(WALK + "        - win(p) if turn_number >= 3000\n") == []


@pytest.mark.parametrize(
    ("rules", "entry", "left"),
    [
        (WALK, "back", []),
        (WALK, "[forward, back]", []),
        (TAKE_BACK, "{uses: mate, gains: pearls}", []),
        (TAKE_BACK, "mate", ["combo"]),
        (TAKE_BACK, "{uses: [mate, stop], gains: pearls}", ["combo"]),
    ],
)
def test_a_mark_covers_only_loops_with_all_its_names_and_no_other_gain(rules, entry, left):
    marked = f"{rules}    meant_loops: {{it is meant: {entry}}}\n"
    assert diagnostics(marked) == []
    assert [found.kind for found in loops(marked)] == left


def test_the_hint_gives_the_mark_that_silences_it():
    [found] = loops(TAKE_BACK)
    entry = found.diagnostic.hint.arguments["entry"]
    assert loops(f"{TAKE_BACK}    meant_loops: {{it is meant: {entry}}}\n") == []


def test_a_misspelt_mark_is_pointed_out():
    found = diagnostics(TAKE_BACK + "    meant_loops: {fine: {uses: matte, gains: perls}}\n")
    assert [(fault.code, "mate" in str(fault.hint)) for fault in found] == [
        ("unknown-in-loop", True),
        ("unknown-gain", False),
    ]


PASSES = """
    constants: {fee: 2, wage: 1}
    state: {player.gold: 3, passes: 0}
    play:
      turns: p in players
      until: passes >= 2
      do: turn(p)
    phases:
      turn(p):
        ask: p
        answers:
          work: {if: p.gold >= fee, do: p.gold += wage - fee}
          pass:
            - id: count_pass
              do: passes += 1
          resign: end gold
    endings: {gold: {rank: [most: p.gold]}}
"""


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ("constants:\n  fee: 3\n  wage: 4 # fault\n", "combo"),
        ("steps:\n  count_pass: remove # fault\n", "stalemate"),
    ],
)
def test_an_edit_that_leaves_no_step_of_its_own_is_blamed(tmp_path, changes, kind):
    [found] = loops(variant(tmp_path, PASSES, changes))
    assert found.kind == kind
    assert is_marked(found)


@pytest.mark.parametrize(
    ("name", "code", "cards"),
    [
        ("cove_parrot_comes_back", "endless-combo", ["Parrot"]),
        ("hedgehog_boomerang", "endless-combo", ["Boomerang"]),
        ("hedgehog_recall_recalls_itself", "endless-turn", ["Recall (3)"]),
    ],
)
def test_a_variant_s_loop_is_found_at_its_marked_line(name, code, cards):
    most = 40_000 if code == "endless-combo" else 4_000
    [found] = loops(read_game(FAULTY / f"{name}.yaml"), most)
    assert found.diagnostic.code == code
    assert is_marked(found)
    assert [n.message.arguments["card"] for n in found.notes if n.message.arguments] == cards


@pytest.mark.parametrize("name", ["pig", "kungfu_hedgehog"])
def test_a_bundled_game_has_no_loop(name):
    assert loops(read_game(name)) == []


@pytest.mark.parametrize(("duds", "is_loop"), [("0", True), ("1", False)])
def test_c_hands_over_only_a_lap_that_lasts(duds, is_loop):
    program = build(document(DRAWS.replace("DUDS", duds))).program
    try:
        search = NativeSearch(program, {}, 1, 500)
    except Unavailable as refusal:
        pytest.skip(str(refusal.reason))
    search.add_setup(program.option_values)
    reasons = set()
    while search.tally.work < 20_000:
        reasons.update(find.reason for find in search.explore(2_000))
    assert (Reason.LOOP in reasons) == is_loop


def test_the_command_fails_for_a_combo_and_gives_the_loop_as_json(tmp_path):
    path = write_game(tmp_path / "game.yaml", TAKE_BACK)
    result = run("verify", path, "--games=500", "--seed=1", "--json", f"--out={tmp_path}")
    [found] = result.json["games"][0]["findings"]
    assert (result.status, found["kind"], found["loop"]["gains"]) == (1, "combo", ["pearls"])
    assert {each["answer"] for each in found["loop"]["answers"]} == {"play mate", "mate"}
    assert Path(found["records"][0]).exists()


def test_of_a_phase_that_a_variant_rewrote_the_changed_line_is_blamed(tmp_path):
    base = """
        state: {player.gold: 0, digs: 0}
        play: turn(players.first)
        score: p.gold
    """
    phase = """
        phases:
          turn(p):
            repeat: forever
            do:
              ask: p
              answers:
                dig:
                  if: digs < 3
                  do: p.gold += 1; digs += 1
                stop: break
    """
    changed = phase.replace("digs < 3", "digs < 3 or p.gold > 2 # fault")
    [found] = loops(variant(tmp_path, base + phase, changed))
    assert is_marked(found)


def test_a_reward_for_what_the_base_lets_players_repeat_is_blamed(tmp_path):
    base = """
        pieces: {card: {rows: [{id: ball}]}}
        zones: {box: card, player.hand: card}
        state: {player.gold: 0}
        play:
          - move(cards, players.first.hand)
          - turns: p in players
            do:
              ask: p
              answers:
                throw: move(p.hand.top, (p + 1).hand)
                stop: break
        score: p.gold
    """
    changes = """
        add:
          triggers:
            - after: move
              when: from != to and piece.holder == players.last
              do: piece.holder.gold += 1 # fault
    """
    [found] = loops(variant(tmp_path, base, changes))
    assert found.kind == "combo" and is_marked(found)


def test_the_number_that_makes_an_even_exchange_pay_is_blamed(tmp_path):
    trade = "buy: {if: p.gold >= 2, do: p.gold -= 2; fish += 1}, "
    trade += "sell: {if: fish > 0, do: fish -= 1; p.gold += price}"
    base = turn(trade, "{player.gold: 4, fish: 0}", "constants: {price: 2}")
    [found] = loops(variant(tmp_path, base, "constants:\n  price: 3 # fault\n"))
    assert found.kind == "combo" and is_marked(found)


ONE_TURN = """
    pieces: {card: {fields: {value: 0}, rows: [{id: low, value: 1}, {id: high, value: 2}]}}
    zones: {hand: card, table: card}
    state: {player.gold: 4}
    play: move(cards, hand)
    score: p.gold
"""


@pytest.mark.parametrize(
    ("price", "sale"), [("1 if stall else 3 # fault", "2"), ("1", "2 # fault")]
)
def test_of_a_new_exchange_the_price_that_varies_is_blamed(tmp_path, price, sale):
    changes = f"""
        add:
          state: {{fish: 0, stall: false}}
          functions:
            price(): {price}
        play:
          - let p = players.first
          - repeat: forever
            do:
              ask: p
              answers:
                build: {{if: not stall, do: stall = true}}
                buy: {{if: p.gold >= price and fish == 0, do: p.gold -= price; fish = 1}}
                sell:
                  if: fish > 0
                  do: fish = 0; p.gold += {sale}
                stop: break
    """
    found = loops(variant(tmp_path, ONE_TURN, changes))[0]
    assert found.kind == "combo" and is_marked(found)


@pytest.mark.parametrize(
    ("test", "last_step"),
    [(" # fault", "nothing"), (" and tries > 0", "tries -= 1 if table.top.value > 1 # fault")],
    ids=["no limit", "a limit that is skipped"],
)
def test_a_new_while_is_blamed_only_if_it_has_no_limit(tmp_path, test, last_step):
    changes = f"""
        add:
          state: {{tries: 3}}
        play:
          - let p = players.first
          - move(cards, hand); move(choose(p, hand, "Show which?"), table)
          - while: table.top.value == 1{test}
            do:
              - p.gold += 1
              - move(table.top, hand)
              - move(choose(p, hand, "Show which now?"), table)
              - {last_step}
    """
    [found] = loops(variant(tmp_path, ONE_TURN, changes))
    assert found.kind == "combo" and is_marked(found)


def test_a_step_copied_with_the_rest_of_a_card_is_not_blamed(tmp_path):
    base = """
        pieces:
          card:
            fields: {effect(): nothing}
            rows: [{id: oar, effect: "move(this, hand)"}]
        zones: {hand: card, played: card}
        state: {turns_left: 5}
        play:
          - move(cards, hand)
          - while: turns_left > 0
            do:
              - turns_left -= 1
              - ask: players.first
                answers:
                  row: {choose: {card: hand}, do: "move(card, played); card.effect()"}
                  drift: nothing
        score: 0
    """
    changes = """
        pieces:
          card:
            rows:
              - id: oar
                effect:
                  - move(this, hand)
                  - turns_left += 1 # fault
    """
    [found] = loops(variant(tmp_path, base, changes))
    assert is_marked(found)
