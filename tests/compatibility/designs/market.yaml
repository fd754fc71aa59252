format: 1
name: Night market
players: 2
pieces:
  card:
    rows:
      - {id: lantern, name: Lantern, copies: 4, cost: 2, suit: light, text: "Gain 2 [coin].", flavour: It never goes out., picture: art/lantern.png}
      - {id: thief, name: Thief, copies: 2, cost: 3, suit: shadow, text: "Take 1 [coin] from each other player.", picture: art/thief.png}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
play:
  - shuffle(deck); deal(deck, p.hand, 3) for p in players
endings:
  richest: {rank: [most: sum(c.cost for c in p.hand)]}

icons:
  coin: {symbol: coin, colour: orange}
layout:
  lantern: {colour: yellow}
  thief: {colour: purple}

designs:
  card:
    size: poker
    background: art/paper.png
    boxes:
      art: {x: 0, y: 0, width: 63, height: 48, picture: own}
      cost: {x: 4, y: 4, width: 11, height: 11, text: "{cost}", font_size: 20, bold: true, fill: white, radius: 5.5}
      title: {x: 4, y: 43, width: 55, height: 9, text: "{name}", font_size: 15, bold: true, fill: own, radius: 2}
      suit: {x: 4, y: 55, width: 5, height: 28, text: "{suit}", rotate: 270, colour: grey}
      rules: {x: 11, y: 55, width: 48, height: 20, text: "{text}", font_size: 12, align: left, vertical: top}
      flavour: {x: 11, y: 76, width: 48, height: 7, text: "{flavour}", font_size: 9, italic: true, align: left}
