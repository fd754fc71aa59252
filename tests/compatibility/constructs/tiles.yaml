format: 1
name: Streams and woods
players: 2
boards:
  place: {kind: squares, grows: true, tiles: tile, features: [river, wood]}
pieces:
  tile:
    rows:
      - {id: spring, copies: 5, sides: [river, field, field, field]}
      - {id: reach, copies: 3, sides: [river, field, river, field]}
      - {id: bend, copies: 4, sides: [river, river, field, wood]}
      - {id: copse, copies: 4, sides: [wood, field, field, field]}
      - {id: clearing, copies: 2, sides: [wood, field, wood, field], parts: [1, 0, 2, 0]}
  keeper: {per: player, copies: 3}
zones:
  pile: {holds: tile, seen_by: nobody}
  drawn: tile
  box: tile
  player.supply: keeper
  part.keepers: keeper
state:
  player.score: 0
functions:
  can_be_laid(t): any(fits(t, c, r) for c in frontier(places) for r in turns(t))
  score_feature(f):
    for: k in f.keepers
    do: k.owner.score += count(f.tiles); move(k, k.owner.supply)
play:
  - lay(first(pile, reach), centre); shuffle(pile)
  - turns: p in players
    until: not pile
    do:
      - deal(pile, drawn); let t = drawn.top
      - if: not can_be_laid(t)
        then: move(t, box); continue
      - ask: p
        prompt: Where do you lay the {t}?
        choose: {place: frontier(places), turn: turns(t)}
        where: fits(t, place, turn)
        then: lay(t, place, turn)
      - ask: p
        if: p.supply
        prompt: Put a keeper on it?
        choose: {part: x in t.parts if not feature(x).keepers}
        optional: true
        then: move(p.supply.top, part.keepers)
      - score_feature(f) for f in features(t.parts) if f.closed
layout:
  river: {colour: blue}
  wood: {colour: green}
