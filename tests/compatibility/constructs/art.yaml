format: 1
name: Woodland
players: 2
pieces:
  card:
    rows:
      - {id: fox, copies: 3, gold: 2, text: "Gain 2 [gold].", picture: art/fox.png}
      - {id: owl, copies: 3, gold: 1, text: "Gain [gold] by [moon] light.", picture: art/owl.jpg}
zones:
  deck: {holds: card, seen_by: nobody}
  shown: card
  player.hand: {holds: card, seen_by: owner}
state:
  player.gold: 0
play:
  - shuffle(deck); deal(deck, p.hand, 2) for p in players
  - for: p in players
    do: move(choose(p, p.hand, "Play which card for [gold]?"), shown); p.gold += shown.top.gold
endings:
  last_card: {rank: [most: p.gold]}

icons:
  gold: {symbol: coin, colour: orange}
  moon: moon
layout:
  card: {back: art/back.png}
