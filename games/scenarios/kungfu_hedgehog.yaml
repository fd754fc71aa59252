# yaml-language-server: $schema=../../schemas/scenarios.schema.json
# Unless a scenario says otherwise, three players hold 10 tokens each and the supply has 12.
players: 3
before: set_up(A)
scenarios:
  # Set-up
  There are 13 meadows and 12 wolves, and one card is removed unseen:
    rule: H1
    script:
      - expect:
          - count(deck) == 24
          - count(box) == 1
          - count(c in cards if c == meadow and c.value == 0) == 13
          - count(c in cards if c == scout and c.value == 1) == 3
          - count(c in cards if c == rest and c.value == 2) == 3
          - count(c in cards if c == recall and c.value == 3) == 2
          - count(c in cards if c == feint and c.value == 4) == 2
          - count(c in cards if c == reinforce and c.value == 5) == 2
      - does_not_know: {A: [deck, box], B: [deck, box], C: [deck, box]}
  With 2 players, each has 12 tokens and the supply has 12:
    rule: H2
    players: 2
    script:
      - expect: [all(p.tokens == 12 for p in players), supply == 12]
      - knows: {A: [B.tokens, supply]}
  With 3 players, each has 10 tokens and the supply has 12:
    rule: H2
    players: 3
    script:
      - expect: [all(p.tokens == 10 for p in players), supply == 12]
  With 4 players, each has 9 tokens and the supply has 12:
    rule: H2
    players: 4
    script:
      - expect: [all(p.tokens == 9 for p in players), supply == 12]
  With 5 players, each has 8 tokens and the supply has 10:
    rule: H2
    players: 5
    script:
      - expect: [all(p.tokens == 8 for p in players), supply == 10]
  With 6 players, each has 7 tokens and the supply has 8:
    rule: H2
    players: 6
    script:
      - expect: [all(p.tokens == 7 for p in players), supply == 8]
  A goes first, and turns go clockwise:
    rule: H3
    cards: {deck: [scout, meadow, meadow, meadow]}
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: no, asked: B}
      - {B: 1 sheep, A: stay_out, C: stay_out}
      - {B: no, asked: C}
      - {C: 1 sheep, A: stay_out, B: stay_out}
      - {C: no, asked: A}
      - expect: [count(discard) == 3, not meadows, flips == 3]

  # Sending and following
  Send one to three of a kind, even when the supply is empty:
    rule: H4
    set: {supply: 0}
    start: turn(A)
    script:
      - legal: {A: [1 sheep, 2 sheep, 3 sheep, 1 hedgehog, 2 hedgehog, 3 hedgehog]}
      - A: 2 hedgehog
      - told: {B: A sends 2 × hedgehog.}
  Nobody sends more than they hold:
    rule: H4
    set: {A.tokens: 2}
    start: turn(A)
    script:
      - legal: {A: [1 sheep, 2 sheep, 1 hedgehog, 2 hedgehog]}
  The others decide at once, unseen:
    rule: H5
    set: {deck.top: meadow}
    start: turn(A)
    script:
      - A: 1 sheep
      - asked: [B, C]
      - legal: {B: [sheep, hedgehog, stay_out]}
      - B: hedgehog
      - asked: C
      - not_told: {A: B follows, C: B follows}
      - C: stay_out
      - told: {A: C stays out., C: B follows with a hedgehog.}

  # The flip
  "Example 1: two sheep pay 2 to a wolf 1":
    rule: H6
    set: {deck.top: scout}
    start: turn(A)
    script:
      - {A: 2 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 8, B.tokens == 10, C.tokens == 10, supply == 14]
  "Example 1: two sheep pay 2 to a wolf 2":
    rule: H6
    set: {deck.top: rest}
    start: turn(A)
    script:
      - {A: 2 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 8, B.tokens == 10, C.tokens == 10, supply == 14]
  "Example 1: two sheep pay 5 to a wolf 5":
    rule: H6
    set: {deck.top: reinforce}
    start: turn(A)
    script:
      - {A: 2 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 5, B.tokens == 10, C.tokens == 10, supply == 17]
  "Example 1: two sheep gain 2 in a meadow":
    rule: H6
    set: {deck.top: meadow}
    start: turn(A)
    script:
      - {A: 2 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 12, B.tokens == 10, C.tokens == 10, supply == 10]
  "Example 2: three hedgehogs gain 2 from a wolf 1":
    rule: H6
    set: {deck.top: scout}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: stay_out, C: stay_out}
      - expect: [A.tokens == 12, B.tokens == 10, C.tokens == 10, supply == 10]
  "Example 2: three hedgehogs draw with a wolf 3":
    rule: H6
    set: {deck.top: recall}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: stay_out, C: stay_out}
      - expect: [A.tokens == 10, B.tokens == 10, C.tokens == 10, supply == 12]
      - not_told: {A: [pays, gains]}
  "Example 2: three hedgehogs pay 2 to a wolf 5":
    rule: H6
    set: {deck.top: reinforce}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: stay_out, C: stay_out}
      - expect: [A.tokens == 8, B.tokens == 10, C.tokens == 10, supply == 14]
  "Example 2: three hedgehogs pay 3 in a meadow":
    rule: H6
    set: {deck.top: meadow}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: stay_out, C: stay_out}
      - expect: [A.tokens == 7, B.tokens == 10, C.tokens == 10, supply == 15]
  Three hedgehogs gain 1 from a wolf 2:
    rule: H6
    set: {deck.top: rest}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: stay_out, C: stay_out}
      - expect: [A.tokens == 11, B.tokens == 10, C.tokens == 10, supply == 11]
  In a meadow a following sheep gains 1, and a hedgehog pays 1:
    rule: H6
    set: {deck.top: meadow}
    start: turn(A)
    script:
      - {A: 1 sheep, B: sheep, C: hedgehog}
      - expect: [A.tokens == 11, B.tokens == 11, C.tokens == 9, supply == 11]
  Whatever the wolf, a following sheep pays 1, and a hedgehog gains 1:
    rule: H6
    set: {deck.top: feint}
    start: turn(A)
    script:
      - {A: 3 hedgehog, B: sheep, C: hedgehog}
      - expect: [A.tokens == 9, B.tokens == 9, C.tokens == 11, supply == 13]
  "Example 3: payments come first, then gains from the first player":
    rule: H7
    set: {supply: 1, deck.top: meadow}
    start: turn(B)
    script:
      - {B: 3 sheep, A: sheep, C: hedgehog}
      - expect: [A.tokens == 11, B.tokens == 11, C.tokens == 9, supply == 0]
      - told: {A: [C pays 1 token., A gains 1 token., B gains 1 token., the supply ran out]}
  With an option, gains start from the active player:
    rule: H7
    options: {gains_from: active}
    set: {supply: 1, deck.top: meadow}
    start: turn(B)
    script:
      - {B: 3 sheep, A: sheep, C: hedgehog}
      - expect: [A.tokens == 10, B.tokens == 12, C.tokens == 9, supply == 0]
  Following lasts for one adventure:
    rule: [H5, H7]
    set: {deck.top: [meadow, meadow]}
    start: turn(A)
    script:
      - {A: 1 sheep, B: sheep, C: hedgehog}
      - expect: all(p.sent == 0 and p.face == none for p in players)
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - expect: [A.tokens == 12, B.tokens == 11, C.tokens == 9]

  # After a wolf
  The wolf is kept face up, and the turn ends:
    rule: H8
    set: {deck.top: feint}
    start: turn_after_turn
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - expect: [count(A.techniques) == 1, A.techniques.top == feint, count(deck) == 23]
      - knows: {B: A.techniques}
      - told: {B: "It is a wolf: Feint (4)."}
      - asked: B
  "Example 4: the rescue":
    rule: [H7, H8, H14]
    set: {A.tokens: 2, supply: 5, deck.top: reinforce}
    start: &play_on [turn_after_turn, finish_deal, end match]
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 0, supply == 7]
      - A: yes
      - expect: [A.tokens == 3, supply == 4, not A.techniques, discard.top == reinforce]
      - expect: [rescues == 1, techniques_played == 1]
      - {ending: none, asked: B}
  "Example 4: no rescue":
    rule: [H8, H15]
    set: {A.tokens: 2, supply: 5, deck.top: reinforce}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - A: no
      - {ending: bust, scores: [0, 10, 10], winners: [B, C]}
      - metrics: {flips: 1, techniques_played: 0, streaks: 0, rescues: 0}
  One token left means no rescue:
    rule: H8
    set: {A.tokens: 6, deck.top: reinforce}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {expect: A.tokens == 1, asked: B}
  A wolf 1 cannot rescue, nor can a 5 held from before:
    rule: H8
    set: {A.tokens: 1, A.techniques: reinforce, deck.top: scout}
    start: *play_on
    script:
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - ending: bust
  A wolf 2 cannot rescue, nor can a 5 held from before:
    rule: H8
    set: {A.tokens: 1, A.techniques: reinforce, deck.top: rest}
    start: *play_on
    script:
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - ending: bust
  A wolf 3 cannot rescue, nor can a 5 held from before:
    rule: H8
    set: {A.tokens: 1, A.techniques: reinforce, deck.top: recall}
    start: *play_on
    script:
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - ending: bust
  A wolf 4 cannot rescue, nor can a 5 held from before:
    rule: H8
    set: {A.tokens: 1, A.techniques: reinforce, deck.top: feint}
    start: *play_on
    script:
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - ending: bust
  A follower has no rescue:
    rule: H8
    set: {B.tokens: 1, deck.top: reinforce}
    start: *play_on
    script:
      - {A: 1 sheep, B: sheep, C: stay_out}
      - {ending: bust, scores: [5, 0, 10]}
  A rescue that gains nothing saves nobody:
    rule: H8
    set: {A.tokens: 1, supply: 0, deck.top: reinforce}
    start: *play_on
    script:
      - {A: 1 sheep, B: hedgehog, C: stay_out}
      - A: yes
      - {ending: bust, scores: [0, 11, 10], winners: B}
  The last card can rescue:
    rule: [H8, H15]
    set: {A.tokens: 1, deck: reinforce}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - A: yes
      - {ending: deck, scores: [3, 10, 10], winners: A}

  # After a meadow
  A third meadow can gain 3:
    rule: H9
    set: {deck.top: [meadow, meadow, meadow]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - legal: {A: [gain, pay]}
      - expect: [count(meadows) == 3, not discard]
      - A: gain
      - expect: [A.tokens == 16, supply == 6, streaks == 1, count(discard) == 3, not meadows]
      - asked: B
  A third meadow can pay 3:
    rule: H9
    set: {deck.top: [meadow, meadow, meadow]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - A: pay
      - {expect: [A.tokens == 10, supply == 12], asked: B}
  The third meadow gains only what the supply has:
    rule: H9
    set: {supply: 4, deck.top: [meadow, meadow, meadow]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - A: gain
      - expect: [A.tokens == 14, supply == 0]
  The third meadow pays only what the player has:
    rule: [H9, H14]
    set: {A.tokens: 1, deck.top: [meadow, meadow, meadow]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 1 hedgehog], B: stay_out, C: stay_out}
      - A: pay
      - {ending: bust, expect: [A.tokens == 0, supply == 13]}
  A player on 0 still has the third meadow's choice:
    rule: H14
    set: {A.tokens: 1, deck.top: [meadow, meadow, meadow]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 3 hedgehog], B: stay_out, C: stay_out}
      - expect: A.tokens == 0
      - A: gain
      - {expect: A.tokens == 3, ending: none, asked: B}
  A wolf after two meadows is no streak:
    rule: [H8, H9]
    set: {deck.top: [meadow, meadow, scout]}
    start: *play_on
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {A: [yes, 1 sheep], B: stay_out, C: stay_out}
      - {A: [yes, 1 hedgehog], B: stay_out, C: stay_out}
      - expect: [streaks == 0, count(discard) == 2, A.tokens == 12]
      - asked: B
  The end is checked before the player may go on:
    rule: H14
    set: {B.tokens: 1, deck.top: meadow}
    start: *play_on
    script:
      - {A: 1 sheep, B: hedgehog, C: stay_out}
      - {ending: bust, scores: [11, 0, 10], winners: A}

  # Techniques
  The opening offers every technique, each value once, to the active player alone:
    rule: H10
    set: {A.techniques: [scout, scout, rest, recall, feint, reinforce], B.techniques: scout}
    start: turn(A)
    script:
      - asked: A
      - legal: {A: [scout, rest, recall, feint, reinforce, pass]}
      - A: [scout, scout, reinforce]
      - legal: {A: [rest, recall, feint, pass]}
      - expect: [techniques_played == 3, A.tokens == 13, supply == 9, count(discard) == 3]
  There is one opening a turn:
    rule: H10
    set: {A.techniques: reinforce, deck.top: meadow}
    start: turn(A)
    script:
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - A: [yes, 1 sheep]
      - asked: [B, C]
  Rest ends the turn at once, and only that turn:
    rule: [H10, H13]
    set: {A.techniques: [rest, reinforce]}
    start: *play_on
    script:
      - A: rest
      - expect: [flips == 0, discard.top == rest, count(A.techniques) == 1]
      - B: 1 sheep
  Reinforce gains only what the supply has:
    rule: [H7, H13]
    set: {A.techniques: reinforce, supply: 2}
    start: turn(A)
    script:
      - A: reinforce
      - expect: [A.tokens == 12, supply == 0]
  Scout shows the top card to its player alone:
    rule: [H12, H13]
    set: {A.techniques: scout}
    start: turn(A)
    script:
      - A: scout
      - knows: {A: deck.top, B: discard}
      - does_not_know: {A: deck.bottom, B: deck.top, C: deck.top}
      - told: {B: A plays Scout (1)}
  Feint puts the top card at the bottom, unseen:
    rule: H13
    set: {A.techniques: feint, deck.top: [rest, meadow]}
    start: turn(A)
    script:
      - A: feint
      - expect: [deck.top == meadow, deck.bottom == rest, discard.top == feint]
      - does_not_know: {A: deck, B: deck}
  Only a 1, 3 or 4 is a reaction:
    rule: H11
    set: {B.techniques: [scout, rest, recall, feint, reinforce], deck.top: meadow}
    start: turn(A)
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - legal: {B: [scout, recall, feint, pass]}
      - B: pass
      - expect: [flips == 1, A.tokens == 11]
  Reactions go clockwise from the active player:
    rule: H11
    set: {A.techniques: scout, B.techniques: scout, C.techniques: scout}
    start: turn(B)
    script:
      - {B: [pass, 1 sheep], A: stay_out, C: stay_out}
      - {asked: B, B: pass}
      - {asked: C, C: pass}
      - {asked: A, A: pass}
      - expect: flips == 1
  "Example 5: Scout, then Feint, then everyone decides afresh":
    rule: [H11, H13]
    set: {A.techniques: recall, B.techniques: feint, C.techniques: scout, deck.top: [rest, meadow]}
    start: turn(A)
    script:
      - {A: [pass, 3 sheep], B: sheep, C: hedgehog}
      - {A: pass, B: pass, C: scout}
      - {A: pass, B: feint}
      - A: pass
      - knows: {C: deck.bottom}
      - does_not_know: {A: deck, B: deck, C: deck.top}
      - expect: [flips == 0, all(p.sent == 0 for p in players)]
      - {A: 1 hedgehog, asked: [B, C]}
      - {B: stay_out, C: sheep, A: pass}
      - expect: [flips == 1, A.tokens == 9, B.tokens == 10, C.tokens == 11]
  "Example 6: Recall takes a 5, which is then played":
    rule: [H12, H13]
    set: {A.techniques: recall, box: meadow, discard: [reinforce, meadow, scout, scout]}
    start: turn(A)
    script:
      - A: recall
      - legal: {A: [scout, reinforce, pass]}
      - A: reinforce
      - told: {B: A takes Reinforce (5) back.}
      - A: reinforce
      - expect: [A.tokens == 13, not A.techniques, count(discard) == 4, discard.top == reinforce]
      - expect: [count(box) == 2, box.top == recall]
  Recall may take nothing:
    rule: [H12, H13]
    set: {A.techniques: recall, discard: scout}
    start: turn(A)
    script:
      - A: [recall, pass]
      - expect: [not A.techniques, count(discard) == 1, box.top == recall]

  # The end
  "Example 7: at the last card the fewest tokens win, but not none":
    rule: H15
    set: {A.tokens: 1, B.tokens: 4, C.tokens: 9, deck: meadow}
    start: *play_on
    script:
      - {A: 1 hedgehog, B: stay_out, C: stay_out}
      - {ending: deck, winners: B, scores: [0, 4, 9]}
  "Example 7: in a match, the winner scores the others' tokens":
    rule: H17
    options: {deals: 3}
    set: {A.tokens: 1, B.tokens: 4, C.tokens: 9, deck: meadow}
    start: *play_on
    script:
      - {A: 1 hedgehog, B: stay_out, C: stay_out}
      - {ending: match, winners: B, scores: [0, 9, 0]}
  "Example 8: a bust tie goes to the higher techniques":
    rule: [H15, H16]
    set: {A.tokens: 1, B.tokens: 8, C.tokens: 8, deck.top: meadow,
          B.techniques: [scout, rest], C.techniques: feint}
    start: *play_on
    script:
      - {A: 1 hedgehog, B: stay_out, C: stay_out}
      - {B: pass, C: pass}
      - {ending: bust, winners: C, scores: [0, 8, 8]}
  "Example 8: in a match both score, and share the win":
    rule: H17
    options: {deals: 3}
    set: {A.tokens: 1, B.tokens: 8, C.tokens: 8, deck.top: meadow,
          B.techniques: [scout, rest], C.techniques: feint}
    start: *play_on
    script:
      - {A: 1 hedgehog, B: stay_out, C: stay_out}
      - {B: pass, C: pass}
      - {ending: match, winners: [B, C], scores: [0, 8, 8]}
  Tokens count before techniques in a bust:
    rule: [H15, H16]
    set: {A.tokens: 0, B.tokens: 11, C.techniques: reinforce}
    start: finish_deal
    script:
      - {ending: bust, winners: B}
  Tokens count before techniques at the last card:
    rule: [H15, H16]
    set: {B.tokens: 1, C.techniques: reinforce, deck: []}
    start: finish_deal
    script:
      - {ending: deck, winners: B}
  A tie at the last card goes to the higher techniques:
    rule: H16
    set: {A.techniques: feint, B.techniques: [rest, recall], deck: []}
    start: finish_deal
    script:
      - {ending: deck, winners: B}
  A tie after techniques is shared:
    rule: H16
    set: {A.techniques: recall, B.techniques: [scout, rest], deck: []}
    start: finish_deal
    script:
      - {ending: deck, winners: [A, B]}
  A bust can be won with no tokens:
    rule: H15
    set: {A.tokens: 0, B.tokens: 0, C.tokens: 0, C.techniques: scout}
    start: finish_deal
    script:
      - {ending: bust, winners: C}
  If the deck ends and nobody has a token, nobody wins:
    rule: H16
    set: {A.tokens: 0, B.tokens: 0, C.tokens: 0, deck: []}
    start: finish_deal
    script:
      - {ending: deck, winners: []}
  Each of a deal's winners scores in full, on top of their total:
    rule: H17
    options: {deals: 3}
    set: {A.tokens: 4, B.tokens: 4, C.tokens: 9, A.total: 1, C.total: 20, deck: []}
    start: [finish_deal, end match]
    script:
      - {ending: match, scores: [14, 13, 20], winners: C}
  A deal that nobody wins scores nothing:
    rule: H17
    options: {deals: 3}
    set: {A.tokens: 0, B.tokens: 0, C.tokens: 0, deck: []}
    start: [finish_deal, end match]
    script:
      - scores: [0, 0, 0]
  "Example 9: in the second deal, B gains first":
    rule: [H7, H17]
    options: {deals: 3}
    before: set_up(B)
    set: {supply: 1, deck.top: meadow}
    start: turn_after_turn
    script:
      - {B: 1 sheep, A: sheep, C: stay_out}
      - expect: [A.tokens == 10, B.tokens == 11, supply == 0]
  A match is three fresh deals, each begun one seat on:
    rule: H17
    players: 2
    options: {deals: 3}
    cards:
      deck: [&bust [meadow, reinforce, rest, reinforce, rest, rest], *bust, *bust]
    script:
      - {A: 3 sheep, B: stay_out}
      - {B: 3 hedgehog, A: stay_out}
      - {A: [pass, 3 sheep], B: stay_out}
      - {B: [pass, 3 hedgehog], A: stay_out}
      - {A: [pass, 2 sheep], B: stay_out}
      - expect:
          - A.total == 0
          - B.total == 14
          - first == B
          - A.tokens == 12
          - B.tokens == 12
          - supply == 12
      - expect: [count(deck) == 24, not A.techniques, not B.techniques]
      - {B: 3 sheep, A: stay_out}
      - {A: 3 hedgehog, B: stay_out}
      - {B: [pass, 3 sheep], A: stay_out}
      - {A: [pass, 3 hedgehog], B: stay_out}
      - {B: [pass, 2 sheep], A: stay_out}
      - expect: [A.total == 14, B.total == 14, first == A]
      - {A: 3 sheep, B: stay_out}
      - {B: 3 hedgehog, A: stay_out}
      - {A: [pass, 3 sheep], B: stay_out}
      - {B: [pass, 3 hedgehog], A: stay_out}
      - {A: [pass, 2 sheep], B: stay_out}
      - {ending: match, scores: [14, 28], winners: B}
      - metrics: {flips: 15}
  With three players, the second deal begins clockwise from the first:
    rule: H17
    options: {deals: 3}
    cards: {deck: [meadow, reinforce, rest, rest, reinforce]}
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - {B: 1 sheep, A: stay_out, C: stay_out}
      - {C: 1 sheep, A: stay_out, B: stay_out}
      - {A: [pass, 1 sheep], B: stay_out, C: stay_out}
      - {A: no, asked: B}
      - expect: [first == B, A.total == 0, B.total == 8, C.total == 8]
  A match may be four deals:
    rule: H17
    options: {deals: 4}
    script:
      - expect: deals == 4
  A match may be five deals:
    rule: H17
    options: {deals: 5}
    script:
      - expect: deals == 5
