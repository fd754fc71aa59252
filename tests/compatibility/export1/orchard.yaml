format: 1
name: Orchard
players: 2
pieces:
  card:
    rows:
      - {id: apple, name: Apple, worth: 1, copies: 3}
      - {id: pear, name: Pear, worth: 2, copies: 2}
      - {id: plum, name: Plum, worth: 3, text: Sweet.}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  basket: 10
  player.points: 0
play:
  - shuffle(deck); deal(deck, p.hand, 2) for p in players
  - for: p in players
    do:
      - p.points += choose(p, p.hand).worth
      - basket -= 1
endings:
  picked: {rank: [most: p.points]}
layout:
  deck: {colour: green}
  basket: {as: tokens}
translations:
  de: {Apple: Apfel, Pear: Birne, Plum: Pflaume}
