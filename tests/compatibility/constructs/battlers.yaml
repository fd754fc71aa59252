format: 1
name: Wolves
players: 2
pieces:
  beast:
    rows: [{id: wolf, copies: 0, attack: 1}]
zones:
  player.pack: beast
state:
  beast.damage: 0
  player.damage: 0
functions:
  hurt(x, n):
    - x.damage += n
    - destroy(x) if not is_player(x) and x.damage >= 2
phases:
  turn(p):
    - ask: p
      answers:
        summon: create(wolf, p.pack)
        howl: w.attack += 1 until end of turn for w in p.pack
        spark:
          choose: {target: (p + 1).pack + players}
          do: hurt(target, 2)
    - hurt(p + 1, w.attack) for w in p.pack
play:
  - repeat: 6
    do: turn(p) for p in players
score: -p.damage
