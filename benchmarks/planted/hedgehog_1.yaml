extends: kungfu_hedgehog
name: Hedgehog, with a Rest that robs and a Scout that does nothing
pieces:
  card:
    rows:
      - id: rest
        effect: pay(p, 5) for p in others(user); gain(user, 5)
      - {id: scout, effect: nothing}
