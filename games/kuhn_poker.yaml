# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Kuhn poker
about: One card each, and one bet at most. The highest card still in takes the pot.
rulebook: rulebooks/kuhn_poker.md
players: {min: 2, max: 3}
pieces:
  card: {every: {rank: 1..count(players) + 1}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  player.stake: 1
  player.folded: false
play:
  - shuffle(deck)
  - deal(deck, p.hand) for p in players
  - for: p in players
    do:
      ask: p
      prompt: Pass, or bet one more chip?
      answers:
        pass: nothing
        bet:
          - p.stake += 1
          - say: "{p} bets, and now has {p.stake|chip|chips} in the pot."
          - respond(p)
          - break
  - if: count(still_in) > 1
    then: reveal(p.hand) for p in still_in
phases:
  respond(bettor):
    for: p in others(bettor)
    do:
      ask: p
      prompt: "{bettor} has bet. Fold, or call for one more chip?"
      answers:
        fold:
          - p.folded = true
          - say: "{p} folds, and leaves {p.stake|chip|chips} in the pot."
        call:
          - p.stake += 1
          - say: "{p} calls, and now has {p.stake|chip|chips} in the pot."
functions:
  still_in(): p in players if not p.folded
endings:
  showdown:
    reason: The betting is over.
    wins: The highest card still in takes the pot.
    among: still_in
    excluded: Folded
    rank:
      - most: p.hand.top.rank
        name: card
    notes:
      - say: "{winners} wins {score(winners.first)|chip|chips}."
score:
  pot: sum(q.stake for q in players) if p in winners(showdown) else 0
  stake: -p.stake
payoff: score
layout:
  stake: {as: tokens}
