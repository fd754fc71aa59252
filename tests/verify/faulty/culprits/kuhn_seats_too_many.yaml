extends: kuhn_poker
about: The deck no longer grows with the players.
players: {max: 3}
state: {player.stake: 2}
pieces:
  card:
    every: {rank: 1..2} # fault
