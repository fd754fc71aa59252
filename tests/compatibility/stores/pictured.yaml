format: 1
name: Pictured
players: 2
pieces:
  card:
    rows:
      - {id: ant, value: 1, image: ant.png}
      - {id: bee, value: 2, image: bee.png}
      - {id: cat, value: 3, image: cat.png}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: card
play:
  - shuffle(deck)
  - for: p in players
    do:
      ask: p
      answers:
        draw: move(deck.top, p.hand)
        pass: nothing
score: sum(c.value for c in p.hand)
