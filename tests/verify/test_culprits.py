"""Which line a finding names. In each game, `# fault` marks the line to mend."""

from pathlib import Path
from textwrap import dedent

import pytest
from helpers import document

from ruleengine.definition import read_game
from ruleengine.verify import Budget, verify

CULPRITS = Path(__file__).parent / "faulty" / "culprits"


def finding(game, **setup):
    [found] = verify(game, 1, Budget(games=400, shrinks=False, is_native=False), **setup).findings
    return found


def is_marked(place):
    return place is not None and place.source.rstrip().endswith("# fault")


def noted(found):
    return [note.place.source.split(" #")[0].strip(" -") for note in found.notes]


@pytest.mark.parametrize(
    "name",
    [
        "goofspiel_prize_comes_back",
        "hearts_copied_phase_miscounts",
        "hearts_trick_is_hidden",
        "hedgehog_option_allows_nothing",
        "hedgehog_stake_is_too_high",
        "hedgehog_step_is_removed",
        "kuhn_seats_too_many",
        "leduc_burns_the_deck",
    ],
)
def test_the_error_is_at_the_variant_s_line_and_the_base_s_is_a_note(name):
    found = finding(
        read_game(CULPRITS / f"{name}.yaml"), players=2 if name.startswith("hedgehog") else None
    )
    assert is_marked(found.diagnostic.place)
    assert Path(found.notes[0].place.file).parent.name == "games"


def test_an_invariant_about_the_score_names_the_score_that_changed():
    found = finding(read_game(CULPRITS / "hearts_score_is_off.yaml"))
    assert (found.kind, is_marked(found.cause)) == ("invariant", True)


SHOP = """
    pieces:
      card:
        fields: {effect(p): nothing}
        start: hand
        rows:
          - {id: bystander, triggers: after pay in table do seen += 1}
          - {id: onlooker, triggers: after move in table do seen += 1}
          ROWS
    zones: {hand: card, table: card, bin: card}
    state: {player.gold: 1, seen: 0}
    functions:
      pay(p, n): p.gold -= n
      tip(p): seen += 1
    play:
      - while: hand
        do: let c = choose(players.first, hand); move(c, table); c.effect(players.first)
      - pay(players.last, 0)
    invariants:
      no debts: all(p.gold >= 0 for p in players)
      the bin is empty: not bin
"""


def shop(*rows):
    return document(SHOP.replace("ROWS", "\n          ".join(rows)))


def test_a_cycle_names_its_cards_and_no_bystander():
    found = finding(
        shop(
            "- {id: ping, name: Ping, triggers: after pay in table do tip(p)} # fault",
            "- {id: pong, name: Pong, triggers: 'after tip in table do pay(p, 0)'} # fault",
        )
    )
    assert found.diagnostic.code == "calls-too-deep"
    assert str(found.diagnostic.message).endswith(("off: Ping, Pong", "off: Pong, Ping"))
    assert [is_marked(p) for p in (found.diagnostic.place, *(n.place for n in found.notes))] == [
        True,
        True,
    ]


def test_a_write_in_a_shared_function_names_the_card_that_called_it():
    found = finding(
        shop(
            "- {id: fine, effect: 'pay(p, 1)'}",
            "- {id: tax, effect: 'pay(p, 0); pay(p, -1); pay(p, 9)'} # fault",
        )
    )
    assert noted(found)[0] == "pay(p, n): p.gold -= n"
    assert is_marked(found.notes[1].place)


def test_a_move_that_has_triggers_is_blamed_and_not_a_trigger():
    assert is_marked(finding(shop("- {id: litter, effect: 'move(this, bin)'} # fault")).cause)


def test_a_debt_that_was_repaid_is_not_the_cause():
    found = finding(
        document("""
        state: {gold: 0, other: 0}
        play:
          - gold -= 1
          - gold += 2
          - gold -= 2 # fault
          - gold -= 1
          - other -= 1
        invariants: {no debt: gold >= 0}
        """)
    )
    assert is_marked(found.cause)


def test_an_invariant_that_never_held_names_the_score_that_it_reads():
    found = finding(
        document("""
        state: {player.gold: 0}
        play: p.gold += 2 for p in players
        score: p.gold + 1 # fault
        invariants: {it adds up: {after: end, holds: sum(score(p) for p in players) == 4}}
        """)
    )
    assert is_marked(found.cause)


BASE = """
    format: 1
    name: Base
    players: 2
    constants: {step: 1}
    state: {n: 0, tally: 0}
    phases:
      turn:
        - tally += 1
        - n += step * choose(players.first, 1..2)
        - tally += 10 // (DIVISOR)
    play: {repeat: 3, do: turn}
"""


def variant(folder, divisor, text):
    (folder / "base.yaml").write_text(dedent(BASE).replace("DIVISOR", divisor))
    (folder / "variant.yaml").write_text("extends: base.yaml" + dedent(text))
    return read_game(folder / "variant.yaml")


def test_a_fault_that_the_base_has_by_itself_stays_there(tmp_path):
    text = """
        state: {n: 1}
        add: {triggers: [after turn do n += 0]}
    """
    found = finding(variant(tmp_path, "4 - n", text))
    assert (Path(found.diagnostic.place.file).name, found.cause) == ("base.yaml", None)


def test_in_a_copied_phase_the_changed_line_is_the_cause(tmp_path):
    text = """
        phases:
          turn:
            - tally += 2
            - n += step * choose(players.first, 1..3) # fault
            - tally += 10 // (7 - n)
    """
    assert is_marked(finding(variant(tmp_path, "7 - n", text)).cause)


def test_a_constant_is_blamed_before_a_step_that_only_ran(tmp_path):
    text = """
        constants: {step: 7} # fault
        add: {triggers: [after turn do n += 0]}
    """
    assert is_marked(finding(variant(tmp_path, "14 - n", text)).diagnostic.place)


@pytest.mark.parametrize(
    "change",
    [
        "pieces: {card: {rows: [{id: oak, size: 3}, \n {id: elm, size: 0}]}} # fault",
        "pieces: {card: {from: trees.csv}}",
    ],
)
def test_of_two_changed_cells_the_one_that_was_read_is_blamed(tmp_path, change):
    base = """
        format: 1
        name: Trees
        players: 2
        pieces: {card: {rows: [{id: oak, size: 1}, {id: elm, size: 2}]}}
        zones: {wood: card}
        state: {n: 0}
        play: n = 6 // choose(players.first, wood).size
    """
    (tmp_path / "base.yaml").write_text(dedent(base))
    (tmp_path / "trees.csv").write_text("id,size\noak,3\nelm,0\n")
    (tmp_path / "variant.yaml").write_text(f"extends: base.yaml\n{change}")
    place = finding(read_game(tmp_path / "variant.yaml")).diagnostic.place
    assert (Path(place.file).stem in ("variant", "trees"), place.line) == (True, 3)


def test_a_game_that_a_variant_made_endless(tmp_path):
    (tmp_path / "base.yaml").write_text(
        dedent(BASE).replace("DIVISOR", "1").replace("repeat: 3", "repeat: forever, until: n > 5")
    )
    text = "extends: base.yaml\nconstants: {step: 0} # fault\nstate: {tally: 3}"
    (tmp_path / "variant.yaml").write_text(text)
    found = finding(read_game(tmp_path / "variant.yaml"))
    assert (found.kind, is_marked(found.diagnostic.place)) == ("endless", True)
