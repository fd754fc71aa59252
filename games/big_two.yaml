# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Big Two
about: >-
  Be the first to play all 13 of your cards, as singles, pairs, triples or poker hands.
  Each play must beat the last one. Twos are high.
rulebook: rulebooks/big_two.md
players: 4
narrate: [answers]
enums:
  # Each list goes from low to high.
  rank: [three, four, five, six, seven, eight, nine, ten, jack, queen, king, ace, two]
  suit: [diamonds, clubs, hearts, spades]
  combination: [single, pair, triple, straight, flush, full_house, four_of_a_kind, straight_flush]
pieces:
  card: # Cards compare by rank, and then by suit.
    every: {rank: ranks, suit: suits}
    label: "{rank} of {suit}"
zones:
  deck: {holds: card, seen_by: nobody}
  table: card
  played: {holds: card, seen_by: nobody, covered: true}
  player.hand: {holds: card, seen_by: owner}
state:
  last_to_play: no player
play:
  - shuffle(deck)
  - deal(deck, p.hand, 13) for p in players
  - move(sorted(p.hand), p.hand) for p in players
  - let starter = first(p in players if three_diamonds in p.hand)
  - announce: "{starter} holds the three of diamonds, and leads."
  - turns: p in players_from(starter)
    do: turn(p)
phases:
  turn(p):
    - if: p == last_to_play
      then:
        - say: "Everyone else has passed, so {p} leads."
        - move(table, played)
    - ask: p
      prompt: Play which cards?
      answers:
        play:
          choose: {cards: "subsets(p.hand, 1, 5)"}
          where: is_combination(cards) and may_come_next(cards)
          say: "{p} plays {kind_of(cards)}: {cards}."
          do:
            - move(table, played)
            - move(cards, table)
            - last_to_play = p
            - end gone_out if not p.hand
        pass: {if: table, do: nothing}
functions:
  ranks_in(cards): count(distinct(c.rank for c in cards))
  is_flush(cards): all(c.suit == cards.first.suit for c in cards)
  is_straight(cards):
    - let lowest = min(position(c.rank) for c in cards)
    - let highest = max(position(c.rank) for c in cards)
    - return highest - lowest == 4 and ranks_in(cards) == 5
  is_combination(cards):
    - return ranks_in(cards) == 1 if count(cards) <= 3
    - return false if count(cards) == 4
    # Five cards of two ranks are a full house, or four of a kind and one more.
    - return is_flush(cards) or is_straight(cards) or ranks_in(cards) == 2
  may_come_next(cards):
    - return (three_diamonds in cards) if last_to_play == none
    - return true if not table
    - return count(cards) == count(table) and strength(cards) > strength(table)
  # The most cards of one rank. Of equal groups, the highest.
  main_group(cards): with_most([count(g), g.first.rank] for g in group_by(c.rank for c in cards))
  kind_of(cards):
    - return [single, pair, triple][count(cards)] if count(cards) <= 3
    - return straight_flush if is_straight(cards) and is_flush(cards)
    - return straight if is_straight(cards)
    - return flush if is_flush(cards)
    - return four_of_a_kind if count(main_group(cards)) == 4 else full_house
  strength(cards): keys(kind_of(cards), max(main_group(cards)))
  penalty(p):
    - let left = count(p.hand)
    - return 3 * left if left == 13
    - return 2 * left if left >= 10
    - return left
score: penalty(p)
endings:
  gone_out:
    reason: "{winners} has no cards left."
    rank:
      - fewest: score(p)
labels:
  last_to_play: last to play
  played: earlier plays
  single: a single
  pair: a pair
  triple: a triple
  straight: a straight
  flush: a flush
  full_house: a full house
  four_of_a_kind: four of a kind
  straight_flush: a straight flush
layout:
  deck: {place: nowhere}
  hand: {as: row}
  diamonds: {symbol: diamond, colour: red}
  clubs: {symbol: club, colour: black}
  hearts: {symbol: heart, colour: red}
  spades: {symbol: spade, colour: black}
  three: {symbol: 3}
  four: {symbol: 4}
  five: {symbol: 5}
  six: {symbol: 6}
  seven: {symbol: 7}
  eight: {symbol: 8}
  nine: {symbol: 9}
  ten: {symbol: 10}
  jack: {symbol: J}
  queen: {symbol: Q}
  king: {symbol: K}
  ace: {symbol: A}
  two: {symbol: 2}
