format: 1
name: No limit
players: 2
pieces:
  card: {every: {rank: 1..13}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  pot: 0
  player.chips: 1000000
  player.bet: 0
play:
  - shuffle(deck)
  - for: p in players
    do: deal(deck, p.hand); put_in(p, 10000)
  - turns: p in players
    do: betting(p, others(p).first)
phases:
  betting(p, rival):
    - let owed = rival.bet - p.bet
    - ask: p
      prompt: The pot is {pot}. Your move?
      answers:
        fold:
          if: owed > 0
          do: rival.chips += pot; end over
        call:
          - put_in(p, owed)
          - showdown if owed > 0 or p == players.last
        raise:
          choose: {amount: owed + 1..p.chips}
          where: (amount % 100 == 0 and amount >= 2 * owed) or amount == p.chips
          do: put_in(p, amount)
  put_in(p, amount): p.chips -= amount; p.bet += amount; pot += amount
  showdown:
    - reveal(p.hand) for p in players
    - let best = with_most(p.hand.top.rank for p in players)
    - best.chips += pot
    - end over
score: p.chips
payoff: p.chips - 1000000
endings:
  over: {rank: [most: p.chips]}
