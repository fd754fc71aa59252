# Format 1 merged the two guards into one answer, and so skipped the question.
format: 1
name: Twin Guards
players: 2
pieces:
  card:
    rows:
      - {id: guard, copies: 2}
      - {id: captain}
zones: {line: card}
state: {player.score: 0}
play:
  - for: p in players
    do:
      - p.score += position(choose(p, [c in line if c == guard], "Which guard?"))
      - p.score += position(choose(p, line, "And which card?"))
