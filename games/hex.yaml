# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Hex
about: Take turns to place a stone. The first to join their two sides of the board wins.
rulebook: rulebooks/hex.md
players: 2
narrate: [answers]

options:
  size: {default: 11, min: 2, max: 19, about: The number of cells along each side}
  swap_rule: {default: false, about: The second player may take over the first stone}

boards:
  cell: {kind: hexes, shape: rhombus, size: size}

state:
  cell.stone: no player

functions:
  first_side(p): side(cells, north) if p == players.first else side(cells, west)
  other_side(p): side(cells, south) if p == players.first else side(cells, east)
  has_chain(p): joined(first_side(p), other_side(p), c in cells if c.stone == p)

play:
  - place_stone(players.first)
  - second_turn(players.last)
  - turns: p in players
    do: place_stone(p)

phases:
  place_stone(p):
    - ask: p
      prompt: Place a stone on which cell?
      choose:
        cell: c in cells if not c.stone
      say: "{p} places a stone on {cell}."
    - cell.stone = p
    - end chain if has_chain(p)

  second_turn(p):
    if: swap_rule and agrees(p, "Take over the first stone?")
    then:
      # The sides stay as they are, so the stone is mirrored in the board's diagonal.
      - let old = first(c in cells if c.stone)
      - let mirrored = cell[old.row, old.column]
      - old.stone = none
      - mirrored.stone = p
      - say: "{p} takes over the stone, which moves from {old} to {mirrored}."
    else: place_stone(p)

endings:
  chain:
    among: has_chain(p)
    reason: A chain of stones reaches across the board.
    wins: The first to join their two sides wins.
    excluded: No chain

invariants:
  only one player can have a chain: count(p in players if has_chain(p)) <= 1

layout:
  A: {colour: red}
  B: {colour: blue}
  north: {colour: red}
  south: {colour: red}
  west: {colour: blue}
  east: {colour: blue}
