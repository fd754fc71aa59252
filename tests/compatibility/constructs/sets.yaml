format: 1
name: Sevens
players: 2
pieces:
  card: {every: {value: 1..6}, copies: 2}
zones:
  market: card
  player.won: card
play:
  repeat: 2
  do:
    for: p in players
    do:
      ask: p
      prompt: Take which cards that add up to 7?
      choose: {cards: "subsets(market, 2, 4)"}
      where: sum(c.value for c in cards) == 7
      optional: true
      then: move(cards, p.won)
score: count(p.won)
