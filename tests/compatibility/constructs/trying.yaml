format: 1
name: Not too high
players: 2
state: {total: 0}
functions:
  climb(n): total += n
play:
  turns: p in players
  do:
    - ask: p
      choose: {n: 1..4}
      where: try(climb(n), total <= 10)
    - climb(n)
    - win(p) if total == 10
