# Each prize won is marked with one of the player's ten flags, but a player can win eleven or twelve.
extends: goofspiel
name: Goofspiel with flags
add:
  pieces:
    flag: {per: player, copies: 10, start: player.spare}
  zones:
    player.spare: flag
    player.planted: flag
play:
  - shuffle(deck)
  - while: deck
    do:
      - deal(deck, turned)
      - together: p in players
        do: move(choose(p, p.hand, "Bid what for prize {turned.top}?"), p.spent)
      - for: p in players if p.spent.top.value > (p + 1).spent.top.value
        do:
          - announce: "{p} bid more, and plants a flag on prize {turned.top}."
          - p.points += turned.top.value
          - deal(p.spare, p.planted) # fault
endings:
  prizes_gone:
    rank:
      - most: p.points
      - most: count(p.planted)
