format: 1
name: Hamlets
players: 2
boards:
  hex:
    kind: hexes
    picture: |
      . F M
       F F M
      . M F
    key: {F: {crop: 2}, M: {crop: 1}}
    edges: path
    corners: corner
state:
  corner.house: no player
  path.builder: no player
functions:
  is_free(c): not c.house and not any(n.house for n in c.adjacent)
play:
  for: p in players + reversed(players)
  do:
    - ask: p
      prompt: Build a house and a path.
      choose: {site: c in corners if is_free(c), way: site.paths}
    - site.house = p; way.builder = p
score: sum(h.crop for c in corners if c.house == p for h in c.hexes)
