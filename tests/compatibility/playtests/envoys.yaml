format: 1
name: {en: Envoys, zh: 使节}
players: {min: 2, max: 3}
options:
  rounds: {default: 1, min: 1, max: 9}
translations:
  zh: {wait: 等待, boast: 夸口}
pieces:
  card:
    rows: [{id: amber}, {id: beryl}, {id: coral}, {id: garnet}, {id: jasper}]
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  player.gold: 0
  player.errands: {start: 0, values: 0..3, seen_by: owner}
play:
  - shuffle(deck); deal(deck, p.hand) for p in players
  - repeat: rounds
    do:
      - together: p in players
        do:
          - p.errands = choose(p, 0..3, "How many errands?")
          - repeat: p.errands
            do: {ask: p, id: road, answers: {north: nothing, south: nothing}}
      - for: p in players
        do:
          ask: p
          id: speech
          answers:
            wait: nothing
            boast: p.gold += 1
            gamble: p.gold += roll(6)
            blunder: p.gold = 6 // (p.gold - p.gold)
  - end richest
score: p.gold
endings:
  richest: {rank: [most: p.gold]}
