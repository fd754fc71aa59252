extends: hearts
about: Rare. A bonus for a long suit divides by zero for a hand with ten hearts.
add:
  state:
    player.bonus: {start: 0, seen_by: owner, values: 0..60}
play:
  - shuffle(deck); deal(deck, p.hand, 13) for p in players
  - p.bonus = 60 // (10 - count(c in p.hand if c.suit == hearts)) for p in players # fault
  - leader = first(p in players if two_clubs in p.hand)
  - announce: "{leader} leads."
  - {repeat: 13, do: play_trick}
