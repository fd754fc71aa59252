format: 1
name: Trumps
about: One hand of a strict trick game. Follow suit, trump if you cannot, and win the trick if you can.
players: 4
enums:
  suit: [clubs, diamonds, spades, hearts]
pieces:
  card:
    every: {suit: suits, rank: 1..10}
zones:
  deck: {holds: card, seen_by: nobody}
  trick: card
  played: card
  player.hand: {holds: card, seen_by: owner}
state:
  trump: clubs
  leader: players.first
  player.tricks: 0
play:
  - shuffle(deck)
  - deal(deck, p.hand, 10) for p in players
  - trump = roll(suits)
  - repeat: 10
    do: play_trick
phases:
  play_trick:
    - for: p in players_from(leader)
      do:
        ask: p
        choose: {card: allowed(p)}
        then: move(card, trick)
    - leader += position(with_most(strength(c) for c in trick)) - 1
    - leader.tricks += 1
    - move(trick, played)
functions:
  strength(c): 100 + c.rank if c.suit == trump else c.rank if c.suit == trick.first.suit else 0
  of_suit(p, wanted): "[c in p.hand if c.suit == wanted]"
  allowed(p):
    - return [c for c in p.hand] if not trick
    - let options = of_suit(p, trick.first.suit) or of_suit(p, trump) or p.hand
    - let best = max(strength(c) for c in trick)
    - return [c in options if strength(c) > best] or options
score: p.tricks
endings:
  hand_over:
    rank:
      - most: score(p)
