format: 1
name: Kalah
about: Sow the seeds of one of your pits round the board. The most seeds wins.
players: 2
boards:
  pit: {kind: loop, size: 14}
state:
  pit.seeds: 4
  mover: no player
functions:
  store(p): pit_7 if p == players.first else pit_14
  houses(p): between(store(p + 1), store(p))
  facing(house): pit[14 - house.number]
phases:
  sow(p):
    - ask: p
      prompt: Sow which pit?
      choose:
        start: h in houses(p) if h.seeds > 0
    - let in_hand = start.seeds
    - let here = start
    - start.seeds = 0
    - while: in_hand > 0
      do:
        - here = ahead(here)
        - if: here != store(p + 1)
          then: here.seeds += 1; in_hand -= 1
    - if: here in houses(p) and here.seeds == 1 and facing(here).seeds > 0
      then:
        - store(p).seeds += 1 + facing(here).seeds
        - here.seeds = 0
        - facing(here).seeds = 0
    - mover = p + 1 if here != store(p)
play:
  - store(p).seeds = 0 for p in players
  - mover = players.first
  - while: all(any(h.seeds > 0 for h in houses(p)) for p in players)
    do: sow(mover)
score: store(p).seeds + sum(h.seeds for h in houses(p))
