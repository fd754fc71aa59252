format: 1
name: Explorers
players: 2
boards:
  cell: {kind: squares, columns: 8, rows: 8}
  space: {kind: loop, size: 12}
  town: {kind: map, routes: road}
tables:
  town:
    rows:
      - {id: port, x: 0, y: 0}
      - {id: mill, x: 4, y: 1}
      - {id: peak, x: 2, y: 3}
  road:
    rows:
      - {id: coast, from: port, to: mill, length: 4}
      - {id: slide, from: peak, to: mill, length: 2, one_way: yes}
state:
  cell.flag: no player
  road.builder: no player
  player.camp: space_1
play:
  - d6.flag = players.first
  - for: p in players
    do:
      - choose(p, before_first(c in ray(d4, straight) if c.flag)).flag = p
      - choose(p, r in roads if not r.builder).builder = p
      - p.camp = ahead(p.camp, roll(6))
score: p.camp.number + sum(r.length for r in roads if r.builder == p)
