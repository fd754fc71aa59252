extends: wreckers_cove
name: Wreckers' Cove, with a Tavern that earns pearls and an idle Navigator
pieces:
  card:
    rows:
      - id: tavern
        triggers: after dawn in harbour when p == this.holder do earn(p, 4)
      - {id: navigator, effect: nothing}
