format: 1
name: Tolls
players: 2
enums:
  good: [wood, clay, generic]
pieces:
  stone:
    reserve: {cairn: 4}
    rows: [{id: cairn, copies: 0}]
zones:
  player.land: stone
state:
  player.store: 3 wood + 2 clay
  player.coins: 2
payments:
  goods:
    any: generic
    discount: 1 clay
    money: p.coins
    fee: 1
    sources:
      store: {spend: p.store}
phases:
  turn(p):
    ask: p
    answers:
      build:
        if: can_pay(p, 1 generic + 2 clay)
        do: pay(p, 1 generic + 2 clay); create(cairn, p.land)
      rest: nothing
play:
  - repeat: 3
    do: turn(p) for p in players
score: 10 * count(p.land) + p.store.wood + p.coins
meant_loops:
  players may rest: rest
