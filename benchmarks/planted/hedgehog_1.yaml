extends: kungfu_hedgehog
name: Hedgehog, with a Feint that robs and a Scout that does nothing
pieces:
  card:
    rows:
      - id: feint
        effect: pay(p, min(3, p.tokens - 1)) for p in others(user); gain(user, 6)
      - {id: scout, effect: nothing}
