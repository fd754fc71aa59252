# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Goofspiel
about: Bid in secret for each prize, using each of your cards once. The most prize points win.
rulebook: rulebooks/goofspiel.md
players: 2
narrate: [changes]
options:
  cards: {default: 13, min: 2, max: 13, about: "Prizes, and cards in each hand"}
pieces:
  prize: {every: {value: 1..cards}}
  bid: {per: player, every: {value: 1..cards}}
zones:
  deck: {holds: prize, seen_by: nobody}
  turned: prize
  player.hand: {holds: bid, seen_by: owner}
  player.spent: {holds: bid, seen_by: owner}
state:
  player.points: 0
play:
  - shuffle(deck)
  - while: deck
    do:
      - deal(deck, turned)
      - say: "Prize {turned.top.value} is turned up."
      - together: p in players
        do: move(choose(p, p.hand, "Bid what for prize {turned.top}?"), p.spent)
      - for: p in players
        do: {say: "{p} bids {p.spent.top.value}.", to: p}
      - if: all(p.spent.top.value == (p + 1).spent.top.value for p in players)
        announce: The bids are equal, so nobody takes the prize.
      - for: p in players if p.spent.top.value > (p + 1).spent.top.value
        do:
          - announce: "{p} bid more, and takes prize {turned.top}."
          - p.points += turned.top.value
endings:
  prizes_gone:
    reason: The last prize has been bid for.
    rank:
      - most: p.points
payoff: score
labels:
  turned: prizes turned up
  spent: used bids
layout:
  prize: {symbol: gem, colour: purple}
  turned: {as: pile}
