extends: kungfu_king
name: King, with house rules
pieces:
  boxer:
    rows:
      - id: baji
        strength: 5
        ability: this.power += count(b in here if b.owner != this.owner)
  location:
    rows:
      - {id: emei, front: [none, 2], colours: [red, green]}
functions:
  worth: sum(t.worth for t in tokens) + count(tokens)
  might: p.bonus + p.honour + sum(b.power for b in boxers_at(g) if b.owner == p)
  guard: (place.front if place.turned else place.back)[position(half)]
phases:
  take_tokens:
    - move(tokens_at(g), p.reputation)
    - p.honour += 1 if count(halves(g)) == 1 and count(present(g)) == 1
steps:
  each_round: {change: {for: next_round in reversed(rounds)}}
  lay_out: {change: {do: shuffle(row)}}
  first_stock: {after: stock(gates.last)}
  round_rule: {before: first.honour += next_round.limit}
  turn_cards: {change: {do: card.turned = not card.turned for card in row}}
  shift: remove
  restock: {change: {do: stock(g)}}
  retiring: {replace: go_home(b) for p in order for b in out(p)}
