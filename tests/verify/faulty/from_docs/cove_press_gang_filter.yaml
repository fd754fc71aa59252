# A leak in a choice: the Press Gang now picks one victim, but only among rivals whose hidden hand has crew.
extends: wreckers_cove
add:
  functions:
    press(user, gang):
      ask: user
      prompt: Press whose crew?
      choose:
        victim: q in others(user) if any(c.kind == crew for c in q.hand) # fault
      optional: true
      then: raid(user, victim, gang)
pieces:
  card:
    rows:
      - id: press_gang
        text: "+2 coins. You may raid one rival: they discard down to 4 cards."
        effect: coins += 2; press(user, this)
