# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Leduc poker
about: One card each and one on the table, with a round of betting before and after it is turned.
rulebook: rulebooks/leduc_poker.md
players: 2
pieces:
  card:
    every: {rank: [jack, queen, king], suit: [hearts, spades]}
    label: "{rank} of {suit}"
zones:
  deck: {holds: card, seen_by: nobody}
  board: card
  player.hand: {holds: card, seen_by: owner}
state:
  player.stake: 1
play:
  - shuffle(deck)
  - deal(deck, p.hand) for p in players
  - betting(2)
  - deal(deck, board)
  - say: "The {board.top} is turned up on the board."
  - betting(4)
  - reveal(p.hand) for p in players
  - end showdown
phases:
  betting(size):
    - let raises = 0
    - let answered = 0
    - turns: p in players
      until: answered >= 2 and all(q.stake == highest for q in players)
      do:
        - answered += 1
        - ask: p
          prompt: "To call costs you {highest - p.stake|chip|chips}, and a raise is {size} more."
          answers:
            fold:
              if: p.stake < highest
              say: "{p} folds, and leaves {p.stake|chip|chips} in the pot."
              do: end fold
            call:
              - p.stake = highest
              - say: "{p} calls, and has {p.stake|chip|chips} in the pot."
            raise:
              if: raises < 2
              do:
                - p.stake = highest + size
                - raises += 1
                - say: "{p} raises by {size}, and has {p.stake|chip|chips} in the pot."
functions:
  highest(): max(p.stake for p in players)
  net(p, best):
    - if: count(best) == 2
      then: return 0
    - elif: p in best
      then: return (p + 1).stake
    - else: return -p.stake
endings:
  fold:
    reason: A player folded.
    wins: The player who is still in takes the pot.
    rank:
      - most: p.stake
    score:
      chips: net(p, winners(fold))
    notes:
      - say: "{winners} wins {(winners.first + 1).stake|chip|chips}."
  showdown:
    reason: The betting is over, and both cards are shown.
    wins: A pair with the card on the table takes the pot, or else the higher card does.
    rank:
      - most: count(c in p.hand if c.rank == board.top.rank)
        name: pairs
      - most: position(p.hand.top.rank)
        name: card
    score:
      chips: net(p, winners(showdown))
    notes:
      - if: count(winners) == 1
        say: "{winners} wins {(winners.first + 1).stake|chip|chips}."
payoff: score
layout:
  hearts: {symbol: heart, colour: red}
  spades: {symbol: spade, colour: black}
  jack: {symbol: J}
  queen: {symbol: Q}
  king: {symbol: K}
  stake: {as: tokens}
