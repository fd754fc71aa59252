"""Copies of a piece are one answer exactly when no rule can tell them apart."""

import pytest
from helpers import document, game, keys

from ruleengine.loading import build

TABLE = """
players: 1
pieces:
  card:
    fields: {effect(): nothing}
    rows:
      - {id: boar, copies: 3, n: 1, effect: BOAR}
      - {id: wolf, n: 2, effect: total *= 2}
zones: {box: card, line: card, pile: card, deck: {holds: card, seen_by: nobody}}
state: {total: 0, held: no card, kept: list of card}
functions:
  me(): players.first
  pick(): return choose(me, c in line if c == boar)
  drop(): move(choose(me, c in line if c == boar), box)
  place(c): position(c)
  dig(n):
    - let a = pick()
    - dig(n - 1) if n > 1 else drop
    - total = total * 2 + (1 if a in line else 0)
  second(cs): cs[2]
  remembered(): held
  peek(): total = 1 if held in line else 0
  forget(): held = none
  tally(c): total += 1; total *= 2 if c == wolf
score: total
play:
  - move(first(box, boar), line); move(wolf, line); move(box, line)
  - STEPS
"""
DIFFER = [
    "total = position(pick())",
    "total = place(pick())",
    "drop; total = line[1].n",
    "drop; total = second(line).n",
    "drop; total = line.bottom.n",
    "drop; total = first(c in line if c.n > 0).n",
    "drop; total = sum(c.n for c in take(line, 1))",
    "drop; total = reversed(line).last.n",
    "drop; let ns = [c.n for c in line]; total = ns[1]",
    "drop; move(line, pile); total = pile[1].n",
    "drop; move(line, deck); deal(deck, pile, 2); total = count(pile, wolf)",
    "drop; total = total * 3 + c.n for c in line",
    "drop; c.effect for c in line",
    "{do: [drop, {for: c in line, do: [break if c == wolf, total += 1]}]}",
    "{do: [drop, {for: c in line, do: ['move(c, pile) if not pile']}, total = pile.top.n]}",
    "drop; kept += c for c in line; total = kept[1].n",
    "held = first(line, boar); drop; total = 1 if held in line else 0",
    "kept = [first(line, boar)]; drop; total = count(c in kept if c in line)",
    "held = first(cards, boar); drop; peek",
    "held = first(cards, boar); drop; forget if total > 0; peek",
    "held = first(cards, boar); drop; let a = remembered; total = 1 if a in line else 0",
    "held = first(cards, boar); drop; kept += held; total += 1 for c in kept if c in line",
    "held = first(cards, boar); drop; total = 1 if held in box else 0",
    "held = pick(); total = position(held)",
    "drop; tally(c) for c in line if c.n > 0",
    "let a = pick(); total = 1 if pick() == a else 0",
    "total = 1 if pick() == first(line, boar) else 0",
    "let a = pick(); drop; total = 1 if a in line else 0",
    "dig(2)",
    "let some = [pick()]; drop; total = count(c in some if c in line)",
    "let a = pick(); let b = choose(me, line); total = b.n if a != b else 0",
    "{ask: me, choose: {a: line, b: line}, then: 'total = a.n * b.n if a != b else 0'}",
    "{ask: me, choose: {a: line, b: line, k: 1..2}, where: a != b, then: total = a.n * b.n}",
]
ALIKE = [
    "drop; total = count(line)",
    "drop; total = sum(c.n for c in line if c in line)",
    "drop; total += c.n for c in line",
    "drop; c.effect for c in line if c == boar",
    "drop; move(line, deck); shuffle(deck); total = deck.top.n",
    "drop; move(first(line, boar), pile); total = count(line)",
    "drop; total = count(line - wolf) + count(distinct(line))",
    "drop; move(take(c in line if c.n == 1, 1), pile); total = count(pile)",
    "drop; shuffle(line); deal(line, pile, 2); total = count(pile, wolf)",
    "drop; say('{line.top}')",
    "total = pick().n + line[1].n",
    "let a = pick(); drop; total = a.n",
    "held = first(cards, boar); drop; total = held.n",
    "held = first(cards, boar); drop; total = 1 if held == wolf else remembered.n",
    "held = first(cards, boar); peek; drop",
    "held = first(cards, boar); drop; forget; peek",
    "held = first(cards, boar); drop; total = 1 if held in pile else 0",
    "held = pick(); total = held.n + line[1].n",
    "kept = [first(cards, boar)]; drop; kept += held if held; "
    "total = count(kept, boar) + kept[1].n",
    "drop; tally(c) for c in line if c == boar",
    "drop; total = total * 3 + c.n for c in line if c != boar",
    "move(choose_some(me, [c in line if c == boar], 2, 2), pile); total = count(pile)",
]


def table(steps):
    return TABLE.replace("STEPS", steps).replace("BOAR", "total += 1")


def outcomes(state):
    """Every score that some answers lead to, by brute force."""
    if state.is_over:
        return {tuple(state.scores)}
    found = set()
    for action in state.legal_actions(state.to_act[0]):
        after = state.clone()
        after.apply(state.to_act[0], action)
        found |= outcomes(after)
    return found


def unmerged(text):
    """The oracle: the engine never merges a piece that has a zone of its own."""
    return game(text.replace("zones: {", "zones: {card.pocket: card, "))


@pytest.mark.parametrize("steps", DIFFER + ALIKE)
def test_merging_copies_loses_no_outcome(steps):
    assert outcomes(game(table(steps)).start(1)) == outcomes(unmerged(table(steps)).start(1))


@pytest.mark.parametrize("steps", DIFFER)
def test_format_1_still_merges_what_it_merged(steps):
    released = build(document(table(steps)), format=1)
    assert outcomes(released.start(1)) < outcomes(unmerged(table(steps)).start(1))


@pytest.mark.parametrize("steps", ALIKE)
def test_interchangeable_copies_are_one_answer_so_nothing_is_asked(steps):
    assert game(table(steps)).start(1).is_over


def test_a_piece_that_a_caller_holds_is_the_only_copy_set_apart():
    state = game(table("let a = pick(); drop; total = 1 if a in line else 0")).start(1)
    assert len(keys(state, 0)) == 2
    assert len(keys(state.sample(0), 0)) == 2


@pytest.mark.parametrize(("ending", "is_asked"), [("total = 1", False), ("total = trace", True)])
def test_the_order_of_updates_to_a_metric_counts_only_if_a_rule_reads_it(ending, is_asked):
    steps = f"drop; trace = trace * 3 + c.n for c in line; {ending}"
    state = game(table(steps) + "metrics: {trace: 0}").start(1)
    assert state.is_over != is_asked


TRIGGERS = """
players: 1
pieces:
  card:
    rows:
      - {id: boar, copies: 2, triggers: "FIRST"}
      - {id: wolf, triggers: "SECOND"}
zones: {box: card, line: card}
state: {total: 1}
functions: {worth(): total, tick(): nothing}
score: worth
play:
  - move(first(box, boar), line); move(wolf, line); move(box, line)
  - move(choose(players.first, c in line if c == boar), box); tick
"""


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        ("modify worth in line to value + 1", "modify worth in line to value * 2", {3, 4}),
        ("modify worth in line to value + 1", "modify worth in line to value + 2", {4}),
        ("after tick in line do total += 1", "after tick in line do total *= 2", {3, 4}),
        ("after tick in line do total += 1", "after tick in line do total += 2", {4}),
        ("instead of tick in line do total = 5", "instead of tick in line do total = 6", {5, 6}),
    ],
)
def test_copies_differ_only_among_triggers_whose_order_matters(first, second, scores):
    state = game(TRIGGERS.replace("FIRST", first).replace("SECOND", second)).start(1)
    assert outcomes(state) == {(score,) for score in scores}
    assert state.is_over == (len(scores) == 1)


@pytest.mark.parametrize(("row", "scores"), [("wolf", {4}), ("boar", {3, 4})])
def test_a_trigger_orders_a_loop_only_if_it_is_for_a_piece_that_the_loop_keeps(row, scores):
    state = game(f"""
        players: 1
        pieces:
          card: {{rows: [{{id: boar, copies: 2}}, {{id: fox}}, {{id: wolf}}]}}
        zones: {{box: card, line: card}}
        state: {{total: 2}}
        functions: {{use(c): total += 1 if c == fox or {row} == wolf}}
        triggers: [after use when c == {row} do total = total * 2 - 2]
        score: total
        play:
          - move(first(box, boar), line); move(fox, line); move(box, line)
          - move(choose(players.first, c in line if c == boar), box)
          - use(c) for c in line if c != wolf
    """).start(1)
    assert outcomes(state) == {(score,) for score in scores}
    assert state.is_over == (len(scores) == 1)


def test_a_column_that_a_neighbour_modifies_tells_copies_apart():
    rules = game("""
        players: 1
        pieces:
          card:
            rows:
              - {id: pup, copies: 2, bite: 2}
              - id: chief
                bite: 3
                triggers: modify bite in den when position(it) + 1 == position(this) to value * 5
        zones: {den: card}
        state: {total: 0}
        play: total = choose(players.first, c in den if c == pup).bite
        score: total
    """)
    assert outcomes(rules.start(1)) == {(2,), (10,)}


def test_the_answers_do_not_tell_which_piece_was_marked_in_secret():
    rules = game("""
        pieces: {card: {rows: [{id: boar, copies: 2}, {id: wolf, copies: 2}]}}
        zones: {line: card}
        state: {player.score: 0}
        play:
          - {ask: players.first, choose: {mark: line}, secret: true}
          - players.last.score = 1 if choose(players.last, line) == mark
    """)
    offered = set()
    for action in rules.start(1).legal_actions(0):
        state = rules.start(1)
        state.apply(0, action)
        offered.add(tuple(keys(state, 1)))
    assert [len(answers) for answers in offered] == [4]


def test_looking_through_a_pile_does_not_tell_its_order():
    rules = game("""
        players: 1
        pieces: {card: {rows: [{id: boar, copies: 3}, {id: wolf, copies: 2}]}}
        zones: {deck: {holds: card, seen_by: nobody}, table: card}
        play:
          - shuffle(deck)
          - {ask: players.first, choose: {c: deck}, look: true, then: "move(c, table)"}
          - deal(deck, table)
    """)
    assert {tuple(keys(rules.start(seed), 0)) for seed in range(8)} == {("boar", "wolf")}
