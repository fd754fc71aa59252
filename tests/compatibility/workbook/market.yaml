format: 1
name: {en: Night Market, zh-Hant: 夜市}
about: Bid in secret for a card, then work or gamble. The richest wins.
players: {min: 2, max: 3, default: 2}
options:
  rounds: {default: 2, min: 1, max: 3, about: Cards that are sold}
  wage: {default: 2, min: 0, max: 5}
enums:
  kind: [food, toy]
pieces:
  card:
    from: market.csv
    start: deck
    fields: {worth: 0, effect(user): nothing}
grids:
  stall: {columns: 2, rows: 2}
zones:
  deck: {holds: card, seen_by: nobody}
  offer: card
  unsold: card
  player.hand: {holds: card, seen_by: owner}
state:
  player.gold: 3
  player.bid: {start: 0, values: 0..1, seen_by: owner}
  stall.keeper: no player
functions:
  gain(p, n): p.gold += n
triggers:
  - after move when to == unsold do passed_over += 1
phases:
  set_up: shuffle(deck)
  sale:
    - deal(deck, offer)
    - together: p in players
      do: {ask: p, id: bid, prompt: "Bid how much?", choose: {amount: 0..1}, then: p.bid = amount}
    - reveal(p.bid) for p in players
    - if: count(p in players if p.bid == 1) == 1
      then: sell(p) for p in players if p.bid == 1
      else: move(offer, unsold)
  sell(p): p.gold -= 1; offer.top.effect(p); move(offer, p.hand)
  turn(p):
    ask: p
    id: evening
    prompt: {en: "Work or gamble?", zh-Hant: 工作還是賭博？}
    answers:
      work: gain(p, wage)
      gamble: gain(p, roll(6) - 1)
      rent:
        choose: {stall: s in stalls if not s.keeper}
        do: stall.keeper = p
play:
  - set_up
  - id: nights
    repeat: rounds
    do: [sale, turn(p) for p in players]
  - end richest
score: p.gold + sum(c.worth for c in p.hand) + count(s in stalls if s.keeper == p)
endings:
  richest: {rank: [most: score(p)]}
metrics:
  passed_over: 0
invariants:
  nobody is in debt: all(p.gold >= 0 for p in players)
layout:
  card: {corner: worth}
  toy: {colour: teal}
