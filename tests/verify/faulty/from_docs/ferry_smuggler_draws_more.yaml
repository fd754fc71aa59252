# A leak in a branch: smugglers start with an extra card, and anyone can count a hand.
extends: night_ferry
phases:
  set_up:
    - shuffle(badges); deal(badges, p.role) for p in players
    - shuffle(deck); draw(p, 3) for p in players
    - for: p in players
      do:
        if: p.is_smuggler # fault
        then: draw(p, 1)
