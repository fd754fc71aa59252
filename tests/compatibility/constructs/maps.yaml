format: 1
name: Surveyors
players: 2
constants:
  prize: {2: 10, 3: 8}
boards:
  land: {kind: map, links: borders}
  cell: {kind: squares, size: 3, holes: [b2]}
  plot:
    kind: squares
    picture: |
      FM
      MF
    key:
      F: {height: 1}
      M: {height: 3}
tables:
  land:
    rows:
      - {id: moor, x: 0, y: 0, borders: [fen]}
      - {id: fen, x: 1, y: 0, borders: [moor, dale]}
      - {id: dale, x: 2, y: 1, borders: [fen]}
pieces:
  card:
    every: {value: 1..3}
    except: [{id: card_2, copies: 3}]
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: card
state:
  player.camp: moor
  player.gold: 0
  player.resting: false
position: {counts: [player.camp], memory: 2}
phases:
  turn(p):
    - p.camp = choose(p, p.camp.adjacent)
    - remember_position(p)
    - deal(deck, p.hand)
    - if: times_seen(p) > 1
      then: p.resting = true
    - elif: p.camp == dale
      then: p.gold += prize[count(players)]
    - else: p.gold += choose(p, plots).height + count(choose(p, cells).neighbours)
play:
  - shuffle(deck)
  - repeat: 2
    do: turn(p) for p in players
score: p.gold + sum(c.value for c in p.hand)
labels:
  gold: {name: gold coins, one: gold coin}
  resting: {name: at rest, if_true: "{p} rests.", if_false: "{p} gets up."}
rulebook: maps.md
