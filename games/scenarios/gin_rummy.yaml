# yaml-language-server: $schema=../../schemas/scenarios.schema.json
scenarios:
  A card that fits a set and a run goes where it saves more:
    set:
      A.hand: [seven_clubs, seven_hearts, seven_spades, eight_spades, nine_spades]
    start: nothing
    script:
      - expect: deadwood(A.hand) == 14

  Aces are low:
    set:
      A.hand: [queen_clubs, king_clubs, ace_clubs, ace_hearts, two_hearts, three_hearts]
    start: nothing
    script:
      - expect: deadwood(A.hand) == 21

  When both refuse the first card, the player who did not deal draws:
    script:
      - A: pass
      - B: pass
      - asked: A
      - expect: [count(A.hand) == 11, count(discards) == 1]

  The card just taken cannot go straight back, and a knock needs 10 or less:
    cards:
      stock: [
        ace_clubs, two_clubs, three_clubs, five_hearts, five_spades, five_diamonds,
        jack_spades, queen_spades, nine_hearts, ace_hearts,
        two_diamonds, four_diamonds, six_diamonds, eight_diamonds, ten_diamonds,
        two_spades, four_spades, six_spades, eight_spades, ten_hearts,
        king_spades]
    script:
      - A: take
      - legal:
          A: [
            discard ace_clubs, discard two_clubs, discard three_clubs, discard five_hearts,
            discard five_spades, discard five_diamonds, discard jack_spades, discard queen_spades,
            discard nine_hearts, discard ace_hearts, knock]
      - A: knock
      - legal: {A: [nine_hearts, ace_hearts]}

  The defender lays off, and the knocker scores the difference:
    set:
      A.hand: [four_clubs, five_clubs, six_clubs, three_hearts]
      B.hand: [seven_clubs, eight_clubs, king_hearts]
    start: showdown(A)
    script:
      - A: lay_down [four_clubs, five_clubs, six_clubs]
      - B: ["seven_clubs A.meld[1]", "eight_clubs A.meld[1]"]
      - expect: [A.score == 7, B.score == 0, dealer == A]

  Equal deadwood is an undercut:
    set:
      A.hand: [three_hearts]
      B.hand: [ace_spades, two_diamonds]
    start: showdown(A)
    script:
      - told: {A: B undercuts A!}
      - expect: [A.score == 0, B.score == 25]

  Nothing is laid off after gin:
    set:
      A.hand: [four_clubs, five_clubs, six_clubs]
      B.hand: [seven_clubs]
    start: showdown(A)
    script:
      - A: lay_down [four_clubs, five_clubs, six_clubs]
      - expect: [A.score == 32, count(B.hand) == 1]

  A match ends with bonuses for the target and for each hand won:
    options: {hands: 20}
    set: {A.score: 104, A.hands_won: 3, B.score: 40, B.hands_won: 2}
    start: add_bonuses
    script:
      - expect: [A.score == 279, B.score == 90]
