# yaml-language-server: $schema=../../schemas/scenarios.schema.json
# A scenario with a `start` has the cards in the table's order, and one token on each gate:
#
#   card       1 Huashan   2 Kongtong   3 Emei   4 Kunlun   5 Wudang   6 Shaolin
#   gate     1           2            3        4          5          6           7
#   guards   2           3            2        2 + ?      2          ? + 2       6
#   token    green       green        green    blue       blue       yellow      yellow
players: 3
before: stock(g) for g in gates
scenarios:
  # Components and set-up
  Each player starts with four boxers and 2 honour, and A goes first:
    rule: [K1, K8]
    script:
      - expect:
          - all(count(p.hand) == 4 and p.honour == 2 and p.focus for p in players)
          - first == A
          - round == round_1
          - baji.strength == 4 and mantis.strength == 3
          - taichi.strength == 2 and drunken.strength == 1
      - knows: {B: [row, A.hand, A.honour]}
      - told: {C: "Round 1: Fresh from the Hut. A goes first."}
  The guards and colours on the fronts:
    rule: K2
    start: card.turned = false for card in row
    script:
      - expect:
          - guard(row[1], left) == 1 and guard(row[1], right) == 1 and row[1].colour == green
          - guard(row[2], left) == 2 and guard(row[2], right) == 1 and row[2].colour == green
          - guard(row[3], left) == 1 and guard(row[3], right) == 2 and row[3].colour == blue
          - guard(row[4], left) == none and guard(row[4], right) == 1 and row[4].colour == blue
          - guard(row[5], left) == 1 and guard(row[5], right) == none and row[5].colour == yellow
          - guard(row[6], left) == 2 and guard(row[6], right) == 3 and row[6].colour == yellow
  The guards and colours on the backs:
    rule: [K2, K16]
    start: card.turned = true for card in row
    script:
      - expect:
          - guard(row[1], left) == 2 and guard(row[1], right) == 2 and row[1].colour == blue
          - guard(row[2], left) == 3 and guard(row[2], right) == 2 and row[2].colour == blue
          - guard(row[3], left) == 2 and guard(row[3], right) == 3 and row[3].colour == yellow
          - guard(row[4], left) == none and guard(row[4], right) == 2 and row[4].colour == yellow
          - guard(row[5], left) == 2 and guard(row[5], right) == none and row[5].colour == red
          - guard(row[6], left) == 3 and guard(row[6], right) == 4 and row[6].colour == red
  The supply of reputation:
    rule: K3
    script:
      - expect:
          - count(t in tokens if t == green and t.worth == 3) == 12
          - count(t in tokens if t == blue and t.worth == 4) == 16
          - count(t in tokens if t == yellow and t.worth == 5) == 14
          - count(t in tokens if t == red and t.worth == 6) == 10
  With 3 players, six shuffled cards make seven gates:
    rule: [K5, K6, K8]
    players: 3
    cards: {row: emei}
    script:
      - expect:
          - count(row) == 6
          - not box
          - count(gates) == 7
          - count(supply) == 45
          - row.last == emei
          - all(count(tokens_at(g)) == 1 for g in gates)
          - not any(card.turned for card in row)
  With 4 players, six shuffled cards make seven gates:
    rule: [K5, K6, K8]
    players: 4
    cards: {row: emei}
    script:
      - expect:
          - count(row) == 6
          - not box
          - count(gates) == 7
          - count(supply) == 45
          - row.last == emei
          - all(count(tokens_at(g)) == 1 for g in gates)
          - not any(card.turned for card in row)
  With 2 players, five cards make six gates:
    rule: [K5, K6]
    players: 2
    script:
      - expect: [count(row) == 5, count(box) == 1, count(gates) == 6, count(supply) == 46]
  A token has the colour of the gate's right half, and lies there:
    rule: K7
    before: []
    set:
      row: [emei, huashan, kongtong, kunlun, wudang, shaolin]
    start: stock(g) for g in gates
    script:
      - expect:
          - row[1].tokens[left].top == blue
          - row[1].tokens[right].top == blue
          - row[2].tokens[right].top == green
          - row[6].tokens[right].top == yellow
          - count(card in row if card.tokens[left]) == 1
  "Example 6: with no green or blue, a green gate gets a yellow":
    rule: K7
    before: move(t, A.reputation) for t in supply if t.worth <= 4
    start: stock(2)
    script:
      - expect: worth(tokens_at(2)) == 5
  "Example 6: with no red, a red gate gets nothing":
    rule: K7
    before: move(t, A.reputation) for t in supply if t == red
    set:
      row[6].turned: true
    start: stock(7)
    script:
      - expect: [not tokens_at(7), count(supply) == 42]
  Gates are stocked left to right, and the next dearer colour follows:
    rule: [K7, K8]
    before: move(take((t in supply if t == green), 11), A.reputation)
    start: stock(g) for g in gates
    script:
      - expect: [worth(tokens_at(1)) == 3, worth(tokens_at(2)) == 4, worth(tokens_at(3)) == 4]

  # Dispatch and travel
  All send in secret, strongest first, none or several to one place:
    rule: K9
    start: dispatch
    script:
      - asked: [A, B, C]
      - legal: {A: [huashan, kongtong, emei, kunlun, wudang, shaolin, stay]}
      - {A: [emei, stay, emei, kunlun], B: [stay, stay, stay, stay], asked: C}
      - not_told: {B: goes to, C: goes to}
      - C: [stay, stay, stay, huashan]
      - told: {B: ["A's Baji goes to Emei.", "A's Tai Chi goes to Emei.", "C's Drunken goes"]}
      - expect:
          - count(row[3].station) == 2
          - A.hand.top == mantis
          - count(B.hand) == 4
  Round 1 allows 3 boxers out:
    rule: K4
    set:
      round: round_1
    start: dispatch
    script:
      - A: [emei, emei, emei]
      - asked: [B, C]
  Round 2 allows 3 boxers out:
    rule: K4
    set:
      round: round_2
    start: dispatch
    script:
      - A: [emei, emei, emei]
      - asked: [B, C]
  Round 3 allows 4 boxers out:
    rule: K4
    set:
      round: round_3
    start: dispatch
    script:
      - A: [emei, emei, emei, emei]
      - asked: [B, C]
  Round 4 allows 4 boxers out:
    rule: K4
    set:
      round: round_4
    start: dispatch
    script:
      - A: [emei, emei, emei, emei]
      - asked: [B, C]
  "Example 7: with two out in round 2, A may send one more":
    rule: [K4, K9]
    set:
      round: round_2
      row[1].boxers[left]: [A.baji, A.mantis]
    start: &send
      - b.place = card for card in row for h in sides for b in card.boxers[h]
      - dispatch
      - travel
    script:
      - A: emei
      - asked: [B, C]
  "Example 7: with two out in round 3, A may send both others":
    rule: [K4, K9]
    set:
      round: round_3
      row[1].boxers[left]: [A.baji, A.mantis]
    start: *send
    script:
      - A: emei
      - asked: [A, B, C]
      - A: emei
      - asked: [B, C]
  With three out in round 2, A is not asked, and all are told why:
    rule: [K4, K9]
    set:
      round: round_2
      row[1].boxers[left]: [A.baji, A.mantis, A.taichi]
    start: *send
    script:
      - asked: [B, C]
      - told: {B: "A can send nobody, with 3 boxers still out."}
  Players pick gates in turn, for new and old boxers, skipping those with none:
    rule: K10
    set:
      first: B
      row[1].boxers[left]: A.drunken
    start: *send
    script:
      - {A: [stay, stay, stay], B: [emei, emei, kunlun], C: [wudang, stay, stay, stay]}
      - legal: {B: [baji left, baji right, mantis left, mantis right, taichi left, taichi right]}
      - {asked: B, B: mantis right, C: baji left}
      - legal: {A: [drunken left, drunken right]}
      - {A: drunken right, B: [taichi left, baji left], asked: []}
      - expect:
          - row[1].boxers[right].top == drunken and not row[1].boxers[left]
          - row[3].boxers[right].top == mantis and row[3].boxers[left].top == baji
          - count(boxers_at(4)) == 2
          - not any(card.station for card in row)

  # Guards
  Gates are fought left to right, and empty ones are skipped:
    rule: [K11, K14]
    set:
      row[1].boxers[left]: B.drunken
      row[4].boxers[right]: C.mantis
      row[6].boxers[right]: A.baji
    start: &fight
      - b.place = card for card in row for h in sides for b in card.boxers[h]
      - combat
    script:
      - {asked: B, B: no, A: no}
      - expect: [guard_wins == 2, duels == 0, worth(C.reputation) == 4, C.honour == 2]
      - told: {A: ["Gate 1: B's Drunken, with strength 1, against guards of 2.", C takes blue 4.]}
      - not_told: {A: Gate 2}
  "Example 1: equalling the guards is not enough":
    rule: K12
    set:
      row[1].turned: true
      row[1].boxers[left]: A.baji
    start: *fight
    script:
      - told: {A: against guards of 4.}
      - legal: {A: [yes, no]}
      - A: no
      - expect:
          - count(A.hand) == 4
          - not out(A)
          - count(tokens_at(1)) == 1
          - not A.reputation
          - A.honour == 2
          - guard_wins == 1
      - expect: [A.focus, focus_rolls == 0]
  "Example 2: a focus roll of 6 adds nothing":
    rule: [K12, K15]
    dice: 6
    set:
      row[1].turned: true
      row[1].boxers[left]: A.baji
    start: *fight
    script:
      - A: yes
      - expect:
          - count(A.hand) == 4
          - not out(A)
          - count(tokens_at(1)) == 1
          - not A.reputation
          - A.honour == 2
          - guard_wins == 1
      - expect: [not A.focus, focus_rolls == 1]
  "Example 2: a focus roll of 1 takes the tokens":
    rule: [K12, K14, K15]
    dice: 1
    set:
      row[1].turned: true
      row[1].boxers[left]: A.baji
    start: *fight
    script:
      - A: yes
      - expect:
          - worth(A.reputation) == 3
          - not tokens_at(1)
          - count(boxers_at(1)) == 1
          - guard_wins == 0
          - duels == 0
          - A.honour == 2
  "Example 3: focus against the guards does not carry into the duel":
    rule: [K12, K13, K14, K15]
    dice: [3, 2, 1]
    set:
      row[3].boxers[right]: A.mantis
      row[4].boxers[left]: B.taichi
    start: *fight
    script:
      - told: {A: "with strength 5, against guards of 5."}
      - A: yes
      - legal: {B: [A.mantis, pass]}
      - {B: pass, A: pass, asked: B}
      - B: yes
      - told: {C: A wins the duel with 3. Honour goes to B.}
      - expect:
          - worth(A.reputation) == 4
          - not B.reputation
          - A.honour == 2
          - B.honour == 3
          - C.honour == 2
          - count(boxers_at(4)) == 2
          - duels == 1
          - focus_rolls == 2
  In a small gate one die is doubled, and a 6 is 6:
    rule: [K6, K12]
    dice: [6, 5]
    set:
      row: [kunlun, huashan, kongtong, emei, wudang, shaolin]
      row[1].boxers[left]: A.baji
    start: *fight
    script:
      - told: {A: against guards of 12.}
      - A: yes
      - told: {A: "rolls 5, which adds 5."}
      - expect: guard_wins == 1
  A guard's die has six sides:
    rule: K12
    set:
      row: [kunlun, huashan, kongtong, emei, wudang, shaolin]
    start: beat_guards(1) for n in 1..60
    script:
      - told: {A: [guards of 2., guards of 12.]}
      - not_told: {A: guards of 14.}
  Two question marks are two dice:
    rule: K12
    dice: [1, 2]
    set:
      row: [wudang, kunlun, huashan, kongtong, emei, shaolin]
      row[1].boxers[right]: A.baji
    start: *fight
    script:
      - told: {A: against guards of 3.}
      - expect: [guard_wins == 0, A.focus]
  Focus rolls add up against the guards, in turn order:
    rule: [K12, K15]
    dice: [2, 2]
    set:
      first: B
      row[6].boxers[right]: [A.drunken, B.drunken, C.drunken]
    start: *fight
    script:
      - {B: yes, C: yes}
      - legal: {B: [A.drunken, C.drunken, pass]}
      - expect: [A.focus, guard_wins == 0]
  When the guards hold, every boxer goes home and nobody gains honour:
    rule: [K12, K15]
    set:
      A.focus: false
      row[6].boxers[right]: [A.baji, B.taichi]
    start: *fight
    script:
      - {B: no, asked: []}
      - expect: [not out(A), not out(B), A.honour == 2, B.honour == 2, duels == 0]
  Focus is once a round:
    rule: K15
    dice: 5
    set:
      row[1].boxers[left]: A.drunken
      row[6].boxers[right]: A.baji
    start: *fight
    script:
      - {A: yes, asked: []}
      - expect: [guard_wins == 1, worth(A.reputation) == 3]
  The focus die has six sides:
    rule: K15
    seed: 1
    start: nothing
    script: [&focus {run: "A.focus = true; offer_focus(A, 1, 0, 0)", A: yes},
             *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus,
             *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus, *focus,
             told: {A: rolls 6}, not_told: {A: rolls 7}]
  A new round gives focus back:
    rule: [K15, K20]
    set:
      A.focus: false
    start: begin(round_2)
    script:
      - expect: [A.focus, round == round_2]

  # Duels
  "Example 4: Drunken swaps with Baji, and Mantis sends it home":
    rule: [K1, K13, K14, K15]
    set:
      row[2].boxers[right]: [A.drunken, A.mantis, B.baji]
    start: *fight
    script:
      - legal: {A: [B.baji, pass]}
      - A: B.baji
      - expect: [sum(b.power for b in out(A)) == 7, out(B).first.power == 1]
      - {A: B.baji, asked: []}
      - expect:
          - worth(A.reputation) == 3
          - A.honour == 2
          - B.honour == 3
          - count(B.hand) == 4
          - not out(B)
          - duels == 1
          - all(b.power == b.strength for b in boxers)
  "Example 9: a weakened Mantis has no target":
    rule: [K1, K13]
    set:
      row[2].boxers[right]: [A.drunken, B.mantis]
    start: *fight
    script:
      - A: B.mantis
      - legal: {A: [yes, no]}
      - {A: no, B: no}
      - told: {C: A wins the duel with 3.}
  Baji alone gains 2:
    rule: [K1, K13]
    set:
      row[2].boxers[right]: [A.baji, B.baji]
      A.focus: false
      B.focus: false
    start: *fight
    script:
      - {A: no, B: yes}
      - told: {C: B wins the duel with 6.}
      - expect: [worth(B.reputation) == 3, A.honour == 3, B.honour == 2]
  Baji with a friend gains nothing:
    rule: K1
    set:
      row[2].boxers[right]: [A.baji, A.drunken, B.taichi]
      A.focus: false
      B.focus: false
    start: *fight
    script:
      - {A: pass, B: pass, asked: []}
      - told: {C: A wins the duel with 5.}
  Baji may gain 2 once its friend has been sent home:
    rule: [K1, K13]
    set:
      row[2].boxers[right]: [A.baji, A.drunken, B.mantis]
      A.focus: false
      B.focus: false
    start: *fight
    script:
      - {A: pass, B: A.drunken}
      - A: yes
      - told: {C: A wins the duel with 6.}
  Mantis sends home only a weaker opponent:
    rule: K1
    set:
      row[2].boxers[right]: [A.mantis, A.drunken, B.taichi, B.mantis, B.baji]
    start: *fight
    script:
      - {A: pass, B: pass}
      - legal: {A: [B.taichi, pass]}
  Tai Chi takes 1 from an opponent above 0:
    rule: K1
    set:
      row[2].boxers[right]: [A.taichi, B.taichi, C.drunken]
    start: *fight
    script:
      - C: pass
      - A: C.drunken
      - expect: [out(A).first.power == 3, out(C).first.power == 0]
      - legal: {B: [A.taichi, pass]}
      - B: A.taichi
      - expect: [out(A).first.power == 2, out(B).first.power == 3]
  Tai Chi cannot take from its own side:
    rule: K1
    set:
      row[2].boxers[right]: [A.taichi, A.mantis, B.baji]
    start: *fight
    script:
      - legal: {A: [B.baji, pass]}
  Abilities go weakest first, then in turn order:
    rule: K13
    set:
      first: C
      row[2].boxers[right]: [B.taichi, C.taichi, A.drunken]
    start: *fight
    script:
      - {asked: A, A: pass}
      - {asked: C, C: pass}
      - {asked: B, B: pass}
      - legal: {C: [yes, no]}
  A tied duel goes to the earliest in turn order, and every loser gains honour:
    rule: K14
    set:
      first: C
      row[2].tokens[right]: [green, red]
      row[3].tokens[left]: yellow
      row[2].boxers[right]: A.baji
      row[3].boxers[left]: [B.baji, C.baji]
      C.focus: false
      A.focus: false
      B.focus: false
    start: *fight
    script:
      - {C: no, A: no, B: no}
      - expect:
          - worth(C.reputation) == 14
          - not tokens_at(3)
          - A.honour == 3
          - B.honour == 3
          - C.honour == 2
          - count(boxers_at(3)) == 3
  A boxer sent away neither focuses nor wins, and focus decides the rest:
    rule: [K14, K15]
    dice: [4, 2]
    set:
      row[2].boxers[right]: [A.drunken, B.mantis, C.baji]
    start: *fight
    script:
      - {A: pass, B: A.drunken, C: no}
      - {asked: B, B: yes}
      - {asked: C, C: yes}
      - told: {A: "B wins the duel with 7. Honour goes to A, C."}
      - expect: [A.focus, all(p.bonus == 0 for p in players)]
  Focus is offered even when no roll could help:
    rule: K15
    dice: 6
    set:
      row: [kunlun, huashan, kongtong, emei, wudang, shaolin]
      row[1].boxers[left]: [A.drunken, B.drunken]
    start: *fight
    script:
      - {A: no, B: no}
      - expect: guard_wins == 1
  One player's boxers have no duel and no abilities:
    rule: [K13, K14]
    set:
      row[2].boxers[right]: [A.baji, A.drunken]
    start: *fight
    script:
      - asked: []
      - expect: [duels == 0, worth(A.reputation) == 3, A.honour == 2]

  # Rest
  Cards with a boxer turn to their backs, and the rest to their fronts:
    rule: [K16, K17, K18]
    set:
      row[1].turned: true
      row[6].boxers[right]: A.baji
      row[2].boxers[left]: B.mantis
    start: &rest
      - b.place = card for card in row for h in sides for b in card.boxers[h]
      - rest
    script:
      - expect:
          - row[1] == shaolin and row[2] == huashan and row[6] == wudang
          - row[1].turned and row[3].turned and count(card in row if card.turned) == 2
          - row[1].boxers[right].top == baji and row[3].boxers[left].top == mantis
          - worth(tokens_at(1)) == 6 + 6
          - worth(tokens_at(2)) == 5 + 3 + 6
          - worth(tokens_at(3)) == 3 + 3
          - worth(tokens_at(4)) == 3 + 4 + 4
          - worth(tokens_at(7)) == 5 + 5 + 5
  "Example 5: the end gates' tokens meet, and two more are added":
    rule: [K17, K18]
    set:
      row[6].tokens[right]: red
    start: *rest
    script:
      - expect:
          - row[1] == shaolin and row[2] == huashan
          - row[1].tokens[right].bottom == red and row[2].tokens[left].top == green
          - count(tokens_at(2)) == 4
          - count(t in tokens_at(2) if t == yellow) == 2
  In turn order, boxers come back for 1 honour each:
    rule: K19
    set:
      first: B
      C.honour: 0
      row[1].boxers[left]: [A.baji, A.mantis, A.taichi, B.baji, C.baji]
    start: *rest
    script:
      - {asked: B, B: stop}
      - legal: {A: [baji, mantis, taichi, stop]}
      - A: [taichi, baji]
      - legal: {B: [A, B, C]}
      - expect:
          - A.honour == 0
          - B.honour == 2
          - count(A.hand) == 3
          - out(A).first == mantis
          - retirements == 2
  The least reputation, by value, names the first player:
    rule: K20
    set:
      A.reputation: [green, green]
      B.reputation: yellow
      C.reputation: red
    start: *rest
    script:
      - legal: {B: [A, B, C]}
      - B: B
      - expect: first == B
  A tie for least reputation goes to the earliest in turn order:
    rule: K20
    set:
      first: B
      B.reputation: green
    start: *rest
    script:
      - {asked: C, C: A}
      - expect: first == A

  # The end
  "Example 8: a tie for the most honour leaves a second":
    rule: K21
    players: 4
    set:
      A.honour: 5
      B.honour: 5
      C.honour: 3
      D.honour: 1
    start: end four_rounds
    script:
      - scores: [8, 8, 6, 0]
  "Example 8: a tie for second":
    rule: K21
    players: 4
    set:
      A.honour: 4
      B.honour: 2
      C.honour: 2
      D.honour: 0
    start: end four_rounds
    script:
      - scores: [8, 6, 6, 0]
  With an option, a tie for the most honour leaves no second:
    rule: K21
    players: 4
    options: {second_after_tie: false}
    set:
      A.honour: 5
      B.honour: 5
      C.honour: 3
      D.honour: 1
    start: end four_rounds
    script:
      - scores: [8, 8, 0, 0]
  With that option, one leader still leaves a second:
    rule: K21
    players: 4
    options: {second_after_tie: false}
    set:
      A.honour: 4
      B.honour: 2
      C.honour: 2
      D.honour: 0
    start: end four_rounds
    script:
      - scores: [8, 6, 6, 0]
  No honour can be second, and reputation is added:
    rule: [K3, K21, K22]
    set:
      A.honour: 1
      B.honour: 0
      C.honour: 0
      B.reputation: [green, blue, yellow, red]
    start: end four_rounds
    script:
      - {scores: [8, 24, 6], winners: B}
      - metrics: {honour_held: 1, tokens_left: 41}
  "Example 10: a tie goes to the earliest in the last turn order":
    rule: K22
    players: 4
    set:
      first: C
      A.reputation: green
      D.reputation: green
    start: end four_rounds
    script:
      - {ending: four_rounds, scores: [11, 8, 8, 11], winners: D}
  A round is dispatch, travel, combat and rest:
    rule: [K9, K10, K11, K14, K20]
    cards: {row: [huashan, kongtong]}
    script:
      - {A: [huashan, stay, stay, stay], B: [stay, stay, stay, stay], C: [stay, stay, stay, stay]}
      - A: baji left
      - told: {B: "A's Baji, with strength 4, against guards of 2."}
      - expect: worth(A.reputation) == 3
      - {A: stop, asked: B}
  A game is four rounds, with no rest after the last:
    rule: [K4, K18, K20, K22]
    players: 2
    script:
      - {A: [stay, stay, stay, stay], B: [stay, stay, stay, stay]}
      - {A: B, expect: round == round_2}
      - {A: [stay, stay, stay, stay], B: [stay, stay, stay, stay]}
      - {B: A, expect: round == round_3}
      - {A: [stay, stay, stay, stay], B: [stay, stay, stay, stay]}
      - {A: B, expect: round == round_4}
      - {A: [stay, stay, stay, stay], B: [stay, stay, stay, stay]}
      - {ending: four_rounds, scores: [8, 8], winners: B}
      - metrics: {guard_wins: 0, duels: 0, focus_rolls: 0, retirements: 0, honour_held: 4}
