# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Hearts
about: >-
  One hand. Each heart taken costs 1 and the queen of spades 13, unless you take them all.
  The lowest score wins.
rulebook: rulebooks/hearts.md
players: 4
enums:
  suit: [clubs, diamonds, spades, hearts]
  rank: [two, three, four, five, six, seven, eight, nine, ten, jack, queen, king, ace]
  direction: [nowhere, left, across, right]
pieces:
  card:
    every: {rank: ranks, suit: suits}
    label: "{rank} of {suit}"
    fields:
      points(): 13 if this == queen_spades else 1 if this.suit == hearts else 0
zones:
  deck: {holds: card, seen_by: nobody}
  trick: card
  played: {holds: card, seen_by: nobody, covered: true}
  player.hand: {holds: card, seen_by: owner}
  player.passing: {holds: card, seen_by: owner}
state:
  leader: no player
  broken: false
  player.taken: 0
play:
  - shuffle(deck)
  - deal(deck, p.hand, 13) for p in players
  - pass_cards(roll(directions))
  - leader = first(p in players if two_clubs in p.hand)
  - announce: "{leader} holds the two of clubs, and leads."
  - repeat: 13
    do: play_trick
phases:
  pass_cards(direction):
    - say: "In this hand, cards are passed {direction}."
    - return if direction == nowhere
    - together: p in players
      do:
        repeat: 3
        do: move(choose(p, p.hand, "Pass which card {direction}?"), p.passing)
    - move(p.passing, (p + (position(direction) - 1)).hand) for p in players
  play_trick:
    - for: p in players_from(leader)
      do:
        - move(choose(p, playable(p), "Play which card?"), trick)
        - say: "{p} plays the {trick.top}."
    - let best = with_most(c.rank for c in trick if c.suit == trick.first.suit)
    - leader += position(best) - 1
    - let points = sum(c.points for c in trick)
    - leader.taken += points
    - broken = true if points > 0
    - say: "{leader} takes the trick with the {best}, for {points|point|points}."
    - move(trick, played)
functions:
  playable(p):
    - if: not trick and not played # The first lead
      then: return [c in p.hand if c == two_clubs]
    - elif: not trick # Any other lead
      then: return [c in p.hand if broken or c.suit != hearts] or p.hand
    - let led = trick.first.suit
    - let following = [c in p.hand if c.suit == led]
    - return following if following
    # No points may be thrown on the first trick, unless the hand has nothing else.
    - return [c in p.hand if played or c.points == 0] or p.hand
  moon(): any(p.taken == 26 for p in players)
score: 26 - p.taken if moon else p.taken
endings:
  hand_over:
    reason: The last trick has been played.
    rank:
      - fewest: score(p)
    notes:
      - if: moon
        say: >-
          {winners} took all 26 points. That is shooting the moon:
          {winners} scores 0, and everyone else scores 26.
metrics:
  moons: moon
labels:
  moon: shooting the moon
  taken: {name: points taken, one: point taken}
  broken: {name: hearts broken, if_true: "Hearts are broken, and may now be led."}
  played: past tricks
  left: to the left
  right: to the right
layout:
  deck: {place: nowhere}
  clubs: {symbol: club, colour: black}
  diamonds: {symbol: diamond, colour: red}
  spades: {symbol: spade, colour: black}
  hearts: {symbol: heart, colour: red}
  broken: {symbol: heart}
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
  ace: {symbol: A}
