format: 1
name: Village
players: 2
enums:
  good: [wood, clay, gold]
constants:
  harvest: 2 wood + 1 clay
pieces:
  building:
    fields: {cost: amount of good, makes: [], points: 1}
    rows:
      - {id: pit, cost: 1 wood, makes: [wood, clay]}
      - {id: hut, cost: 2 wood + 1 clay, points: 2}
      - {id: hall, cost: {wood: 3, clay: 3}, points: 4}
zones:
  site: building
  player.village: building
state:
  bank: 20 wood + 20 clay + 500 gold
  player.store: 1 gold
  player.coins: 4
payments:
  goods:
    wild: gold
    money: p.coins
    sources:
      store: {spend: p.store, to: bank}
      own: {for: b in p.village, one_of: b.makes}
      buy:
        for: seller in others(p)
        use: harvest
        price: 2 if good == clay else 1
        paid_to: seller.coins
phases:
  turn(p):
    - transfer(choose_amount(p, harvest, 2, 2, "Take which goods?"), bank, p.store)
    - ask: p
      prompt: Build what?
      choose: {building: "b in site if can_pay(p, b.cost)"}
      optional: true
      then: pay(p, building.cost); move(building, p.village)
play:
  - repeat: 3
    do: turn(p) for p in players
score: sum(b.points for b in p.village)
