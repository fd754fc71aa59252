# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Gin Rummy
about: >-
  Draw and discard to make sets and runs. Knock when your other cards add up to 10 or less,
  and score the difference.
rulebook: rulebooks/gin_rummy.md
players: 2
options:
  hands:
    default: 1
    min: 1
    max: 100
    about: The most hands to play. With more than one, it is a match to 100 points
  knock_limit: {default: 10, min: 0, max: 10, about: The most deadwood with which a player may knock}
constants:
  gin_bonus: 25
  undercut_bonus: 25
  target: 100
  match_bonus: 100
  hand_bonus: 25
  most_turns: 100 # Without a limit, both players could take the top discard for ever.
enums:
  suit: [clubs, diamonds, spades, hearts]
  rank: [ace, two, three, four, five, six, seven, eight, nine, ten, jack, queen, king]
pieces:
  card:
    every: {rank: ranks, suit: suits}
    label: "{rank} of {suit}"
    fields:
      points(): min(position(this.rank), 10)
zones:
  stock: {holds: card, seen_by: nobody}
  discards: card
  player.hand: {holds: card, seen_by: owner}
  player.meld[1..3]: card
state:
  dealer: players.last
  player.score: 0
  player.hands_won: 0
functions:
  melds(held): sets(c.rank for c in held, 3) + runs([c.suit, c.rank] for c in held, 3)
  total(held): sum(c.points for c in held)
  deadwood(held): total(left_over(c.points for c in held, melds(held)))
  knocking_cards(p): # The discards with which the player could knock.
    - return [] if deadwood(p.hand) > knock_limit + 10 # A shortcut: no card counts more than 10.
    - return [c in p.hand if deadwood(p.hand - c) <= knock_limit]
play:
  - repeat: hands
    until: any(p.score >= target for p in players)
    do: play_hand
  - if: hands > 1
    then: add_bonuses
phases:
  play_hand:
    - move(cards, stock); shuffle(stock)
    - deal(stock, p.hand, 10) for p in players
    - deal(stock, discards)
    - let p = opening_draw
    - let taken = no card if discards else p.hand.top
    - repeat: most_turns
      do:
        - ask: p
          prompt: Discard which card?
          answers:
            discard:
              choose: {card: p.hand - taken}
              do: move(card, discards)
            knock:
              if: knocking_cards(p) - taken
              say: "{p} knocks!"
              do:
                - move(choose(p, knocking_cards(p) - taken, "Discard which card?"), discards)
                - showdown(p)
                - return
        - break if count(stock) == 2
        - p += 1
        - taken = draw_card(p)
    - say: Nobody has knocked, so nobody scores for this hand.
  opening_draw:
    - for: p in players_from(dealer + 1)
      do:
        ask: p
        prompt: Take the {discards.top}?
        answers:
          take:
            say: "{p} takes the {discards.top}."
            do: deal(discards, p.hand); return p
          pass: nothing
    - deal(stock, (dealer + 1).hand)
    - return dealer + 1
  draw_card(p): # Gives the card if it came from the discards, since it may not go straight back.
    ask: p
    prompt: Draw from the stock, or take the {discards.top}?
    answers:
      draw: deal(stock, p.hand); return no card
      take:
        say: "{p} takes the {discards.top}."
        do: let card = discards.top; move(card, p.hand); return card
  showdown(knocker):
    - let defender = knocker + 1
    - knocks += 1
    - lay_melds(knocker, true); reveal(knocker.hand)
    - lay_melds(defender, false)
    - lay_off(defender, knocker) if knocker.hand
    - reveal(defender.hand)
    - let margin = total(defender.hand) - total(knocker.hand)
    - say: "{knocker} has {total(knocker.hand)} deadwood, and {defender} has {total(defender.hand)}."
    - if: not knocker.hand
      then: [say: "Gin for {knocker}!", "win_hand(knocker, margin + gin_bonus)"]
    - elif: margin > 0
      then: win_hand(knocker, margin)
    - else: [say: "{defender} undercuts {knocker}!", "win_hand(defender, undercut_bonus - margin)"]
  lay_melds(p, has_knocked):
    for: n in 1..3
    do:
      ask: p
      prompt: Lay down a meld?
      answers:
        lay_down:
          choose:
            meld: m in melds(p.hand) if not has_knocked or deadwood(p.hand - m) <= knock_limit
          say: "{p} lays down {meld}."
          do: move(meld, p.meld[n])
        stop:
          if: not has_knocked or total(p.hand) <= knock_limit
          do: break
  lay_off(defender, knocker):
    repeat: forever
    do:
      ask: defender
      prompt: Add a card to one of {knocker}'s melds?
      choose:
        card: defender.hand
        onto: knocker.meld[n] for n in 1..3
      where: deadwood(onto + card) == 0
      optional: stop
      then: move(card, onto)
      else: break
  win_hand(p, points):
    - p.score += points
    - p.hands_won += 1
    - dealer = p
  add_bonuses:
    - p.score += match_bonus for p in players if p.score >= target
    - p.score += hand_bonus * p.hands_won for p in players
lead: 10 * p.score - deadwood(p.hand)
endings:
  last_hand:
    reason: The last hand has been played.
    rank:
      - most: p.score
metrics:
  knocks: 0
labels:
  hands_won: {name: hands won, one: hand won}
layout:
  discards: {as: pile}
  clubs: {symbol: club, colour: black}
  diamonds: {symbol: diamond, colour: red}
  spades: {symbol: spade, colour: black}
  hearts: {symbol: heart, colour: red}
  ace: {symbol: A}
  two: {symbol: 2}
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
