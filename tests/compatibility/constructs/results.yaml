format: 1
name: Harbour
players: 2
state:
  player.gold: 0
  player.ships: 0
  player.debt: 0
play:
  - p.gold = roll(6) for p in players
  - p.ships = roll(3) for p in players
  - p.debt = roll(4) for p in players
score:
  gold: p.gold
  ships at sea: 3 * p.ships
  unpaid debt: -p.debt
endings:
  winter:
    reason: Winter has closed the harbour.
    wins: The richest merchant who is not ruined wins.
    among: p.debt < 4
    excluded: Ruined by debt
    rank:
      - most: score(p)
      - most: p.ships
        name: ships at sea
    notes:
      - say: Each ship is worth 3.
      - if: not winners
        say: The bank takes the harbour.
