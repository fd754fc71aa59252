format: 1
name: Find the green
players: 2
enums:
  colour: [red, green, blue]
pieces:
  card: {every: {colour: colours, number: 1..3}, label: "{colour} {number}"}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: others}
  player.played: card
play:
  - shuffle(deck); deal(deck, p.hand, 3) for p in players
  - for: p in players
    do:
      - let hue = choose(others(p).first, colours, "Give a hint about which colour?")
      - reveal(c.colour == hue) for c in p.hand
      - move(choose(p, p.hand, "Play which card?"), p.played)
score: sum(c.number for c in p.played if c.colour == green)
