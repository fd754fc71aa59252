# yaml-language-server: $schema=../../schemas/scenarios.schema.json
scenarios:
  the first play must include the three of diamonds:
    set: {A.hand: [three_diamonds, three_spades, four_clubs, four_hearts]}
    start: turn(A)
    script:
      - legal: {A: [play three_diamonds, play three_spades]}
      - A: play three_spades three_diamonds
      - expect: count(table) == 2

  the holder of the three of diamonds leads:
    cards: {deck: [three_diamonds]}
    script:
      - asked: A
      - expect: all(count(p.hand) == 13 for p in players)
      - A: play three_diamonds
      - {B: pass, C: pass, D: pass}
      - told: {B: "Everyone else has passed, so A leads."}
      - expect: [not table, count(played) == 1]

  a pair is beaten only by a higher pair:
    set:
      last_to_play: D
      table: [nine_clubs, nine_hearts]
      A.hand: [five_clubs, five_hearts, nine_diamonds, nine_spades, two_spades]
    start: turn(A)
    script:
      - legal: {A: [play nine_diamonds, play nine_spades, pass]}
      - A: play nine_diamonds nine_spades
      - told: {B: "A plays a pair: nine of diamonds, nine of spades."}

  a triple goes by its rank:
    set:
      last_to_play: D
      table: [six_clubs, six_hearts, six_spades]
      A.hand: [four_clubs, four_hearts, four_spades, ten_diamonds, ten_clubs, ten_hearts]
    start: turn(A)
    script:
      - legal: {A: [play ten_diamonds, play ten_clubs, play ten_hearts, pass]}
      - A: play ten_diamonds ten_clubs ten_hearts
      - told: {B: A plays a triple}

  a flush beats any straight:
    set:
      last_to_play: D
      table: [jack_clubs, queen_hearts, king_clubs, ace_spades, two_spades]
      A.hand: [three_hearts, four_hearts, six_hearts, eight_hearts, nine_hearts, ten_clubs]
    start: turn(A)
    script:
      - A: play three_hearts four_hearts six_hearts eight_hearts nine_hearts
      - expect: kind_of(table) == flush

  a full house goes by its three cards, and not by its pair:
    set:
      last_to_play: D
      table: [four_clubs, four_hearts, six_diamonds, six_clubs, six_hearts]
      A.hand: [five_diamonds, five_clubs, five_hearts, two_hearts, two_spades]
    start: turn(A)
    script:
      - legal: {A: [pass]}

  four of a kind needs a fifth card:
    set:
      last_to_play: A
      A.hand: [five_diamonds, five_clubs, five_hearts, five_spades, king_clubs, ace_clubs]
    start: turn(A)
    script:
      - A: [play five_diamonds, play five_clubs, play five_hearts, play five_spades]
      - legal: {A: [play king_clubs, play ace_clubs]}
      - A: play king_clubs
      - expect: kind_of(table) == four_of_a_kind

  going out wins, and a large hand costs more for each card:
    before: deal(deck, B.hand, 13); deal(deck, C.hand, 10); deal(deck, D.hand, 9)
    set:
      last_to_play: A
      A.hand: [three_clubs, four_clubs, five_clubs, six_clubs, seven_clubs]
    start: turn(A)
    script:
      - A: play three_clubs four_clubs five_clubs six_clubs seven_clubs
      - told: {B: a straight flush}
      - {ending: gone_out, winners: [A], scores: [0, 39, 20, 9]}
